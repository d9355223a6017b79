"""What a prompt adds to One Night's summary and narration."""

from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.parts import PromptGuide
from hiddenroles.envs.core.phrases import Phrase, listing, pick
from hiddenroles.envs.one_night.cast import Cast
from hiddenroles.envs.one_night.words.wording import Wording

_RULES: tuple[Phrase, ...] = (
    (
        "Each seat is dealt one card, and the rest lie face down as spares. At night a seat has the ability of its "
        "dealt card. A swap moves the card and its side, and the other seat is not told.",
        "各自にカードを1枚配り、残りは余り札として伏せる。夜は配られたカードの能力を使う。"
        "交換するとカードと陣営が入れ替わるが、相手には知らされない。",
    ),
    (
        "If no rule above settles the game, the wolves win when one of them is seated, and all lose when none is. "
        "An executed seat still wins with its side.",
        "以上のルールで決まらないときは、狼がいれば人狼陣営の勝ち、いなければ全員の負け。処刑されても陣営が勝てば勝ち。",
    ),
)

_MOVES: dict[str, Phrase] = {  # by their first words
    "pass": ("Do or say nothing", "何もしない"),
    "look": ("Look at a seat's card, or at the spares", "他の席のカードか余り札を見る"),
    "swap": ("Swap your card, and see the new one", "カードを交換し、新しいカードを見る"),
    "switch": ("Exchange two other seats' cards, without looking at them", "他の2人のカードを見ずに入れ替える"),
    "hide": ("Hide a spare without looking at it", "余り札を見ずに1枚隠す"),
    "say role": ("Say which card you were dealt", "配られたカードを宣言する"),
    "say saw": ("Say that you looked at a seat and saw a card", "ある席のカードを見たと報告する"),
    "say spares": ("Say which spares you saw", "見た余り札を報告する"),
    "say took": ("Say that you swapped and got a card", "交換して受け取ったカードを報告する"),
    "say awake": ("Say that you woke with the wolves and saw a seat awake", "狼と起きたとき、起きていた席を報告する"),
    "say switched": ("Say that you exchanged two seats' cards", "2人のカードを入れ替えたと報告する"),
    "say partner": ("Say that you woke as a mason and saw a seat, or nobody", "共有者として起きたときの相手を報告する"),
    "say became": (
        "Say which card you saw as your own at the end of the night",
        "夜の最後に見た自分のカードを報告する",
    ),
    "say accuse": ("Say that a seat now holds a wolf", "その席は今狼だと主張する"),
    "say vouch": ("Say that a seat now holds no wolf", "その席は今狼ではないと主張する"),
    "say vote": ("Say whom you will vote for", "投票先を予告する"),
    "say peace": (
        "Say that there is no wolf, so each should vote for the next seat",
        "狼はいないので全員が次の席に投票しようと提案する",
    ),
    "vote": ("Vote to execute a seat", "処刑する席に投票する"),
    "shoot": ("Take a seat with you; it counts as executed", "1人を道連れにする（処刑扱い）"),
}

_ULTIMATE_RULE: Phrase = ("An executed seat still wins with its side.", "処刑されても陣営が勝てば勝ち。")
_UNSEEN_SWAP: Phrase = (
    "Swap your card; your role says whether you see the new one",
    "カードを交換する。見るかどうかは役職による",
)
_WATCHED: Phrase = ("Say that you saw a seat awake with the wolves", "狼と起きていた席を見たと報告する")

_MORE: dict[str, Phrase] = {
    "order": (
        "A look or a swap finds the cards as earlier turns have left them, so what a seat saw may be out of date by "
        "morning. An hour is held even if its role lies among the spares.",
        "見るカードも交換するカードも、それまでの手番を経た後のもの。夜に見た内容が朝には変わっていることもある。"
        "余り札になった役職の時間も省略されない。",
    ),
    "new card": (
        "These roles see the card that a swap brings them: {}.",
        "次の役職は、交換で受け取ったカードを見る：{}。",
    ),
    "hidden": (
        "Nobody can see or take a spare once it is hidden.",
        "隠された余り札は、誰も見ることも取ることもできない。",
    ),
    "zombie": (
        "{} draws after the wolves have woken, so drawing a wolf shows it no allies.",
        "{}が引くのは狼が起きた後なので、狼を引いても仲間はわからない。",
    ),
    "shot": ("A seat that a hunter takes with it counts as executed.", "狩人の道連れになった席は処刑扱いになる。"),
    "day": (
        "There are {} spare card(s). In each lap of talk, every seat in turn from player_0 makes one statement or "
        "passes. Everyone must then vote for another seat. A win is worth +1 and a loss -1.",
        "余り札は{}枚。議論の各周では、player_0から順に1回ずつ発言かパスをする。"
        "その後、全員が自分以外の1人に投票する。勝てば+1点、負ければ-1点。",
    ),
}


def _more_rules(game: Game, language: str) -> list[str]:
    words = Wording(game.options, language)
    cast, more = words.cast, {name: pick(phrase, language) for name, phrase in _MORE.items()}
    deck = {cast.keys[number]: cast.roles[cast.keys[number]] for number in cast.deck}
    lines = [words.night_order()] if cast.night and words.night_order() not in words.summary() else []
    lines += [more["order"]] * bool(cast.night)
    if seeing := [words.role(key) for key, role in deck.items() if role.swaps_with and role.sees_new_card]:
        lines.append(more["new card"].format(listing(seeing, language)))
    lines += [more["hidden"]] * cast.holds(cast.groups.hides_spare)
    lines += [more["zombie"].format(words.role("zombie"))] if "zombie" in deck else []
    lines += [more["shot"]] * ("hunter" in deck)
    return [*lines, more["day"].format(cast.spares)]


PROMPT_GUIDE = PromptGuide(_RULES, _MOVES, more_rules=_more_rules)


def prompt_guide(cast: Cast) -> PromptGuide:
    """Without what the game's own roles and endings would make untrue."""
    moves = _MOVES | ({"swap": _UNSEEN_SWAP} if cast.holds(cast.groups.swaps_unseen) else {})
    moves |= {"say awake": _WATCHED} if cast.holds(cast.groups.sees_wolves) else {}
    return PROMPT_GUIDE._replace(rules=(_RULES[0], _ULTIMATE_RULE) if cast.ultimate else _RULES, moves=moves)
