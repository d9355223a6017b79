"""Cards, moves and events in English and Japanese."""

from collections.abc import Mapping
from typing import Any

from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.phrases import Phrase, listing, pick, quotation
from hiddenroles.envs.mastermind.cards import MASTERMIND_CARDS
from hiddenroles.envs.mastermind.config import counts_of, weapons_of
from hiddenroles.envs.mastermind.events import KINDS
from hiddenroles.envs.mastermind.words import lexicon

_STATEMENTS: dict[str, Phrase] = {
    "accuse": ("{0} is on the mastermind's side.", "{0}は黒幕側だ"),
    "vouch": ("{0} is not on the mastermind's side.", "{0}は黒幕側ではない"),
    "checked guilty": ("I checked {0}: guilty.", "{0}を調べたら黒幕側だった"),
    "checked clear": ("I checked {0}: clear.", "{0}を調べたら潔白だった"),
    "body dead": ("I saw {0} dead.", "{0}は確かに死んでいた"),
    "body alive": ("I saw {0} alive.", "{0}は生きていた"),
    "door": ("{0} and I closed a door together.", "{0}と一緒にドアを閉めた"),
    "plan barricade": ("I will build a barricade.", "バリケードを作るつもりだ"),
    "plan search": ("I will search.", "探索するつもりだ"),
    "plan execute": ("I will propose an execution.", "処刑を提案するつもりだ"),
    "have weapon": ("I have a weapon.", "武器を持っている"),
    "have breaker": ("I can break through.", "障害物を壊せる"),
}

# By a move's first word, or by its whole name. The other words fill the gaps.
_MOVES: dict[str, Phrase] = {
    "show": ("shows {0}", "{0}を見せた"),
    "give": ("gives {0} to {1}", "{0}を{1}に渡した"),
    "act barricade": ("builds a barricade", "バリケードを作る"),
    "act search": ("searches", "探索する"),
    "act execute": ("proposes an execution", "処刑を提案する"),
    "play": ("plays {0}", "{0}を出した"),
    "play at": ("plays {0} on {1}", "{1}に{0}を出した"),
    "play smart_search hint": ("plays {0} for a hint", "ヒント狙いで{0}を出した"),
    "play smart_search weapon": ("plays {0} for a weapon", "武器狙いで{0}を出した"),
    "consent yes": ("consents", "賛成した"),
    "consent no": ("objects", "反対した"),
    "vote": ("votes for {0}", "{0}に投票した"),
    "offer": ("offers {0}", "{0}を差し出した"),
    "strike": ("votes to strike with {0}'s offer", "{0}のカードでの確殺に投票した"),
    "bind": ("votes only to bind", "縛るだけに投票した"),
    "use": ("uses {0}", "{0}を使った"),
    "return": ("returns to the party", "一行に戻ってきた"),
    "lurk": ("plays dead", "死んだフリを始めた"),
    "back explorer": ("backs the explorer", "探索者の守護霊になった"),
    "back mastermind": ("backs the mastermind", "黒幕の守護霊になった"),
}

# By kind; or by kind and the truth of its last field. Other events are not worth a sentence.
_EVENTS: dict[str | tuple[str, bool], Phrase] = {
    "role": ("{agent} is {role}.", "{agent}は{role}。"),
    "gain": ("{agent} gets {card}.", "{agent}は{card}を得た。"),
    "drop": ("{agent} drops {card}.", "{agent}は{card}を落とした。"),
    ("round", False): ("== Round {round} ==", "== 第{round}ラウンド =="),
    ("round", True): (
        "== Round {round}: delayed, so no time to search ==",
        "== 第{round}ラウンド：遅れたので探索なし ==",
    ),
    "face_down": ("Face down: {agents}.", "カードを伏せた席：{agents}。"),
    ("execution", True): ("There will be an execution. All plans are lost.", "処刑が決まり、全員の行動が流れた。"),
    ("execution", False): ("The proposal fails.", "提案は否決された。"),
    ("bound", True): ("{agent} is bound.", "{agent}が縛られた。"),
    ("bound", False): ("A tie: nobody is bound.", "同票のため処刑なし。"),
    "strike": ("{agent} strikes {target} with {card}.", "{agent}が{card}で{target}を攻撃した。"),
    "spared": (
        "{agent} takes {card} from {target}. There is no strike.",
        "{agent}が{target}から{card}を取り上げ、確殺を止めた。",
    ),
    "reshuffle": ("All the party's hands are shuffled and dealt back.", "一行の手札が混ぜられ、配り直された。"),
    ("confiscate", True): ("{agent} confiscates {card} from {target}.", "{agent}が{target}から{card}を奪った。"),
    ("confiscate", False): (
        "{agent} finds no hidden weapon on {target}.",
        "{agent}が探ったが、{target}は武器を隠していなかった。",
    ),
    ("suspect", True): (
        "{agent} learns that {target} is on the mastermind's side.",
        "{agent}は{target}が黒幕側だと知った。",
    ),
    ("suspect", False): ("{agent} learns that {target} is an explorer.", "{agent}は{target}が探索者だと知った。"),
    ("body", True): ("{agent} finds {target} alive.", "{agent}は{target}が生きていると知った。"),
    ("body", False): ("{agent} finds {target} dead.", "{agent}は{target}が死んでいると知った。"),
    ("hero", True): (
        "{agent} strips {target} of True Mastermind.",
        "{agent}が{target}の「真の黒幕は僕だ」を打ち消した。",
    ),
    ("hero", False): ("{agent} confronts {target}, to no effect.", "{agent}が{target}に迫ったが、何も起きなかった。"),
    "rescue": ("{agent} goes back to untie {target}.", "{agent}が{target}の縄を解きに戻った。"),
    "closers": ("Closing the door: {agents}.", "ドアを閉めた席：{agents}。"),
    "locked": ("The door slams. Locked in: {agents}.", "ドアが閉まった。閉じ込められた席：{agents}。"),
    "left_behind": ("Left behind: {agents}.", "置き去り：{agents}。"),
    "died": ("{agent} dies.", "{agent}は死んだ。"),
    "lurks": ("The monster spares {agent}, who plays dead.", "怪物は{agent}を襲わない。死んだフリが始まる。"),
    "obstacle": ("An obstacle blocks the way.", "障害物が道をふさいでいる。"),
    "exposed": (
        "== {agent} is alive, and is the mastermind! The chase is on ==",
        "== {agent}は生きていた。黒幕だ！追跡開始 ==",
    ),
    "chase": (
        "The mastermind is {rooms} room(s) away, with {rounds_left} round(s) left.",
        "黒幕まで{rooms}部屋、残り{rounds_left}ラウンド。",
    ),
    "setback": ("An obstacle stands: the party loses an advance.", "障害物が残り、前進を1回失った。"),
    "showdown": (
        "== Showdown: {rival} faces the mastermind, {mastermind} ==",
        "== 白黒つけよう：{rival} 対 黒幕{mastermind} ==",
    ),
    "armed": ("{agent} is armed with {card}.", "{agent}は{card}を構えた。"),
    "duel": (
        "The explorer has {explorer}, and the mastermind {mastermind}.",
        "探索者は{explorer}、黒幕は{mastermind}。",
    ),
    "coin": ("No weapons are left, so a coin decides.", "武器が尽きたのでコインで決める。"),
    ("reveal", True): ("{agent} was {role}, and lives.", "{agent}は{role}だった（生存）。"),
    ("reveal", False): ("{agent} was {role}, and is dead.", "{agent}は{role}だった（死亡）。"),
    "end": ("== {ending}. Winners: {winners} ==", "== {ending}。勝者：{winners} =="),
}
_FORKS = {key[0]: KINDS.fields[key[0]][-1] for key in _EVENTS if isinstance(key, tuple)}


class Wording:
    """The words of one set of options in one language."""

    def __init__(self, options: Mapping[str, Any], language: str) -> None:
        self.language = language
        self.title = pick(lexicon.TITLE, language)
        self._options = options

    def card(self, card: str) -> str:
        return pick(lexicon.CARDS[card][0], self.language)

    def _quoted(self, card: str) -> str:
        return pick(("{}", "「{}」"), self.language).format(self.card(card))

    def statement(self, move: str) -> str:
        words = move.split()[1:]
        seats = [word for word in words if word.startswith("player_")]
        return pick(_STATEMENTS[" ".join(word for word in words if word not in seats)], self.language).format(*seats)

    def move(self, move: str) -> str:
        verb, *words = move.split()
        key = move if move in _MOVES else "play at" if verb == "play" and len(words) == 2 else verb
        return pick(_MOVES[key], self.language).format(*(self._quoted(w) if w in lexicon.CARDS else w for w in words))

    def _turn(self, event: Event) -> str | None:
        secret = event["kind"] == "secret_move"
        if event["move"] == "pass" or (secret and event["move"].split()[0] not in ("play", "use", "lurk")):
            return None  # ballots and action cards are told when they are unsealed
        form = ("{} secretly {}.", "{}は密かに{}。") if secret else ("{} {}.", "{}は{}。")
        return pick(form, self.language).format(event["agent"], self.move(event["move"]))

    def event(self, event: Event) -> str | None:
        kind = event["kind"]
        if kind == "start":
            return pick(("{} {} players.", "{}、{}人。"), self.language).format(self.title, self._options["players"])
        if kind == "say":
            return quotation(event, self.statement(event["move"]), self.language)
        if "move" in event:
            return self._turn(event)
        if (kind == "gain" and event["card"] == "bluff" and event["source"] == "deal") or event.get("agents") == []:
            return None
        phrase = _EVENTS.get((kind, bool(event[_FORKS[kind]])) if kind in _FORKS else kind)
        words = {name: self._field(name, value) for name, value in event.items()}
        return None if phrase is None else pick(phrase, self.language).format(**words)

    def _field(self, name: str, value: Any) -> Any:
        if name == "card" and value:
            return self._quoted(value)
        if name == "role":
            article = pick(("an " if value == "explorer" else "the ", ""), self.language)
            return article + pick(lexicon.ROLES[value], self.language)
        if name == "ending":
            return pick(lexicon.ENDINGS[value], self.language)
        return listing(value, self.language) if isinstance(value, list) else value

    def _effect(self, card: str) -> str:
        weapon = weapons_of(self._options).get(card)
        if weapon is None:
            return pick(lexicon.CARDS[card][1], self.language)
        properties = zip(lexicon.WEAPON_PROPERTIES, weapon, strict=True)
        return listing((pick(name, self.language).format(value) for name, value in properties if value), self.language)

    def summary(self) -> list[str]:
        options = self._options
        rules = [
            *lexicon.RULES,
            lexicon.MONSTER[options["monster_spares_mastermind"]],
            lexicon.SPIRITS[options["spirits_score"]],
        ]
        lines = [str(self.event({"kind": "start"})), *(pick(rule, self.language).format(**options) for rule in rules)]
        for card, count in counts_of(options).items():
            owner = pick((" (the mastermind's)", "（黒幕カード）"), self.language) if card in MASTERMIND_CARDS else ""
            lines += [f"{self.card(card)} [{card}] ×{count}{owner}: {self._effect(card)}"] if count else []
        return lines
