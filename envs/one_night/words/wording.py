"""Statements, events and the rules in force, in English and Japanese."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from hiddenroles.envs.core.arithmetic import has
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.phrases import Phrase, listing, pick, quotation
from hiddenroles.envs.one_night.cast import Cast
from hiddenroles.envs.one_night.roles import JAPANESE_ROLES
from hiddenroles.envs.one_night.words import lexicon
from hiddenroles.envs.one_night.words.abilities import describe_role

_STATEMENTS: dict[str, Phrase] = {
    "role": ("I was dealt the {0}.", "配られたカードは{0}です"),
    "saw": ("I looked at {0} and saw the {1}.", "{0}を見たら{1}でした"),
    "spares": ("Among the spares I saw: {all}.", "余り札に{all}が見えました"),
    "took": ("I swapped with {0} and got the {1}.", "{0}と交換して{1}を受け取りました"),
    "awake": ("I woke with the wolves and saw {0} awake.", "狼と一緒に起きたら{0}も起きていました"),
    "switched": ("I exchanged the cards of {0} and {1}.", "{0}と{1}のカードを入れ替えました"),
    "partner": ("I woke as a mason and saw {0}.", "共有者として起きたら{0}も起きていました"),
    "became": ("At the end of the night I saw that I held the {0}.", "夜の最後に見た自分のカードは{0}でした"),
    "accuse": ("{0} holds a wolf.", "今の{0}は狼です"),
    "vouch": ("{0} holds no wolf.", "今の{0}は狼ではありません"),
    "vote": ("I will vote for {0}.", "{0}に投票します"),
    "peace": (
        "There is no wolf. Let's each vote for the next seat.",
        "狼はいません。全員が次の席に投票しましょう",
    ),
}
_NO_PARTNER: Phrase = ("I woke as a mason and saw nobody.", "共有者として起きたら1人でした")
# In a deck with a minion, who may say it too.
_WATCHED: Phrase = ("I saw {0} awake with the wolves.", "{0}が狼と一緒に起きているのを見ました")
_UNSEEN_SWAP: Phrase = ("{agent} swaps with {place}, without looking.", "{agent}が{place}と見ずに交換した。")

_EVENTS: dict[str, Phrase] = {
    "dealt": ("{place} is dealt the {role}.", "{place}に{role}が配られた。"),
    "hour": ("== Night: {hour} ==", "== 夜：{hour} =="),
    "decline": ("{agent} does nothing.", "{agent}は何もしなかった。"),
    "hide": ("{agent} hides {place}.", "{agent}が{place}を隠した。"),
    "missing": ("{agent} notices what is missing: {places}.", "{agent}は{places}がないことに気づいた。"),
    "look": ("{agent} looks at {place}: the {role}.", "{agent}が{place}を見た：{role}。"),
    "awake": ("Awake: {agents}.", "起きている席：{agents}。"),
    "swap": ("{agent} swaps with {place} and gets the {role}.", "{agent}が{place}と交換し、{role}を得た。"),
    "watch": ("{agent} sees who woke with the wolves: {agents}.", "{agent}は狼と起きた席を見た：{agents}。"),
    "masons": ("Awake as masons: {agents}.", "共有者として起きている席：{agents}。"),
    "switch": (
        "{agent} exchanges two cards, without looking: {agents}.",
        "{agent}が2人のカードを見ずに入れ替えた：{agents}。",
    ),
    "own_card": ("{agent} looks at its own card: the {role}.", "{agent}が自分のカードを見た：{role}。"),
    "lap": ("== Day: talk, lap {lap} ==", "== 昼：議論 {lap}周目 =="),
    "pass": ("{agent} says nothing.", "{agent}は何も言わない。"),
    "voting": ("== The vote ==", "== 投票 =="),
    "vote": ("{agent} votes for {target}.", "{agent}は{target}に投票。"),
    "no_execution": ("One vote each: nobody is executed.", "全員が1票ずつなので処刑なし。"),
    "executed": ("{agent} is executed, and shows the {role}.", "{agent}が処刑された。カードは{role}。"),
    "shoot": ("{agent} shoots {target}.", "{agent}が{target}を道連れにした。"),
    "hold_fire": ("{agent} shoots nobody.", "{agent}は誰も道連れにしなかった。"),
    "reveal": ("{place} ends as the {role}.", "{place}の最後のカードは{role}。"),
    "end": ("== {ending}. Winners: {winners} ==", "== {ending}。勝者：{winners} =="),
}
_RULES: list[Phrase] = [
    (
        "One night, {talk_rounds} lap(s) of talk, then a sealed vote. All seats tied for most votes are "
        "executed, unless every seat has one vote.",
        "夜が1回、議論が{talk_rounds}周、その後に秘密投票。最多得票者は全員処刑。全員が1票なら処刑なし。",
    ),
    (
        "Sides go by final cards. The village wins by executing a wolf or, if none is seated, nobody.",
        "陣営は最後のカードで決まる。村は狼を処刑すれば勝ち。狼がいなければ、誰も処刑しなければ勝ち。",
    ),
]
_ULTIMATE_ENDINGS: Phrase = (
    "The first of these that applies ends the game. A wolf dies: the village wins, and so does a tanner that died. "
    "A tanner dies: it wins, and so does the wolves' side if no wolf is seated. A wolf is seated: the wolves' side wins. "
    "Nobody dies: the village wins. One seat is on the wolves' side, and one that is not dies: the wolves' side wins. "
    "Otherwise all lose.",
    "勝敗は次のうち最初に当てはまるもので決まる。狼が死ねば、村と死んだ吊人の勝ち。"
    "吊人が死ねばその吊人の勝ちで、狼がいなければ人狼陣営も勝つ。狼がいれば人狼陣営の勝ち。"
    "誰も死ななければ村の勝ち。人狼陣営の席があり、他の陣営の席が死ねば人狼陣営の勝ち。それ以外は全員の負け。",
)
_NIGHT_ORDER: Phrase = ("The night, in order: {}.", "夜の順番：{}。")
_VARIANTS: dict[tuple[str, object], Phrase] = {  # by an option and its value
    ("lone_wolf", True): (
        "A wolf that wakes alone, and has no other ability, may look at one spare.",
        "1人だけで起きた狼は、他に能力がなければ余り札を1枚見てもよい。",
    ),
    ("vocabulary", "roles"): ("Talk is limited to role claims.", "発言は役職の宣言のみ。"),
    ("talk", "honest"): ("Lies are illegal.", "嘘はつけない。"),
    ("scattered_vote", "draw"): (
        "With a wolf seated and no execution, the game is a draw.",
        "狼がいて処刑がなければ引き分け。",
    ),
}


class Wording:
    """The words of one edition in one language."""

    def __init__(self, options: Mapping[str, Any], language: str) -> None:
        self.language = language
        self.title = pick(lexicon.TITLES[options["edition"]], language)
        self._options = options
        self.cast = cast = Cast(options)
        self._deck = Counter(cast.keys[role] for role in cast.deck)
        names = {key: (role.name, role.name_ja) for key, role in cast.roles.items()}
        names |= lexicon.RENAMED.get(options["edition"], {})
        self._names = {key: pick(name, language) for key, name in names.items()}

    def role(self, role: str) -> str:
        name = self._names[role]
        # Halloween's seer and Monster's witch share a name, and one deck can hold both.
        shared = role in self._deck and sum(self._names[other] == name for other in self._deck) > 1
        return name + (f" ({role})" if shared else "")

    def ability(self, role: str) -> str:
        written = lexicon.ULTIMATE_ABILITIES if self.cast.ultimate else lexicon.ABILITIES
        if role in written:
            return pick(written[role], self.language)
        return describe_role(self.cast.roles[role], self.language, ultimate=self.cast.ultimate)

    def deck(self) -> str:
        cards = (f"{self.role(role)} ×{n}" if n > 1 else self.role(role) for role, n in self._deck.items())
        return listing(cards, self.language)

    def hour(self, hour: str) -> str:
        if hour in lexicon.HOURS:
            return pick(lexicon.HOURS[hour], self.language)
        awake = self.cast.awake_in(self.cast.phases.index(hour))
        acting = [self.role(role) for role in self._deck if has(awake, self.cast.keys.index(role))]
        return pick(("the {}'s hour", "{}の時間"), self.language).format(
            pick((" and ", "と"), self.language).join(acting)
        )

    def ending(self, ending: str) -> str:
        return pick((lexicon.ULTIMATE_ENDINGS if self.cast.ultimate else lexicon.ENDINGS)[ending], self.language)

    def statement(self, move: str) -> str:
        if move == "say partner nobody":
            return pick(_NO_PARTNER, self.language)
        _, kind, *words = move.split()
        phrase = _WATCHED if kind == "awake" and self.cast.holds(self.cast.groups.sees_wolves) else _STATEMENTS[kind]
        spare = pick(("a spare", "余り札"), self.language)
        words = [self.role(word) if word in self._names else spare if word == "spare" else word for word in words]
        return pick(phrase, self.language).format(*words, all=listing(words, self.language))

    def event(self, event: Event) -> str | None:
        kind = event["kind"]
        if kind == "start":
            opening = pick(("{}, {} players. Deck: {}.", "{}、{}人。カード：{}。"), self.language)
            return opening.format(self.title, self._options["players"], self.deck())
        if kind == "say":
            return quotation(event, self.statement(event["move"]), self.language)
        if kind not in _EVENTS:
            return None
        words = {name: self._field(name, value) for name, value in event.items()}
        phrase = _UNSEEN_SWAP if kind == "swap" and event["role"] is None else _EVENTS[kind]
        return pick(phrase, self.language).format(**words)

    def _field(self, name: str, value: Any) -> Any:
        if name == "role" and value is not None:
            return self.role(value)
        if name == "hour":
            return self.hour(value)
        if name == "ending":
            return self.ending(value)
        return listing(value, self.language) if isinstance(value, list) else value

    def summary(self) -> list[str]:
        options = self._options
        lines = [str(self.event({"kind": "start"}))]
        lines += [f"{self.role(role)} [{role}]: {self.ability(role)}" for role in self._deck]
        rules = [*_RULES, *[_ULTIMATE_ENDINGS] * self.cast.ultimate]
        rules += [phrase for (name, value), phrase in _VARIANTS.items() if options.get(name) == value]
        rules += [] if options["fixed_deal"] is None else [("Everyone knows the deal.", "配役は全員に公開される。")]
        lines += [pick(phrase, self.language).format(**options) for phrase in rules]
        if self.cast.night and (self.cast.ultimate or self._deck.keys() - JAPANESE_ROLES):
            lines.append(self.night_order())
        return lines

    def night_order(self) -> str:
        hours = (self.hour(self.cast.phases[hour]) for hour in self.cast.night)
        return pick(_NIGHT_ORDER, self.language).format(listing(hours, self.language))
