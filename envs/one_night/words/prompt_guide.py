"""What a prompt adds to One Night's summary and narration."""

from hiddenroles.envs.core.parts import PromptGuide
from hiddenroles.envs.core.phrases import Phrase
from hiddenroles.envs.one_night.cast import Cast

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

PROMPT_GUIDE = PromptGuide(_RULES, _MOVES)


def prompt_guide(cast: Cast) -> PromptGuide:
    """Without what the game's own roles and endings would make untrue."""
    moves = _MOVES | ({"swap": _UNSEEN_SWAP} if cast.holds(cast.groups.swaps_unseen) else {})
    moves |= {"say awake": _WATCHED} if cast.holds(cast.groups.sees_wolves) else {}
    return PromptGuide((_RULES[0], _ULTIMATE_RULE) if cast.ultimate else _RULES, moves)
