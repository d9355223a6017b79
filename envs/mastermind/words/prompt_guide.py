"""What a prompt adds to Mastermind's summary and narration."""

from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.parts import PromptGuide
from hiddenroles.envs.core.phrases import Phrase, listing, pick
from hiddenroles.envs.mastermind.words.scene import known_hands

_RULES: tuple[Phrase, ...] = (
    (
        "An execution needs the consent of more than half the party, and cancels the round's actions and face-down "
        "cards. The seat with most votes is bound, or nobody on a tie. The party may then strike it with an offered "
        "weapon, which kills unless it secretly uses a defence at least as high. A victim that is not freed is left "
        "behind.",
        "処刑には一行の過半数の賛成が必要で、そのラウンドの行動と伏せ札は無効になる。最多得票者は縛られる（同票なら誰も縛られない）。"
        "差し出された武器で攻撃すると、同じ値以上の防具を密かに使わない限り死ぬ。縄を解けなければ置き去りになる。",
    ),
    (
        "Seats that are locked in are left behind unless one of them uses a card that breaks. An obstacle that nobody "
        "breaks costs the next round's discussion and actions. The party cannot tell the dead from a mastermind that "
        "plays dead, except by checking the body.",
        "閉じ込められた席は、誰かが破壊のカードを使わなければ置き去りになる。障害物を壊せないと次のラウンドの議論と行動を失う。"
        "死んだフリの黒幕は、死体を調べない限り死者と区別できない。",
    ),
    (
        "In a chase the party advances one room a round. Two or more seats that arrive catch the mastermind, unless it "
        "and the convert outnumber the living explorers. In a duel each of the dead gives one side a weapon, and the "
        "higher sum of best attack and best defence wins.",
        "追跡では毎ラウンド1部屋進む。2人以上で追いつけば探索者の勝ち。ただし生存者が黒幕側の方が多ければ負け。"
        "サシでは死者がそれぞれ片方に武器を1枚与え、最高の攻撃力と防御力の合計が高い方が勝つ。",
    ),
    (
        "The mastermind's side wins if the monster arrives, the mastermind escapes or only it is left. A winner, dead "
        "or alive, gets 1 point and a loser -1. A convert that wins alone gets 2, as does a winning explorer that "
        "lives and holds Hero. A used card is discarded.",
        "怪物が来るか、黒幕が逃げ切るか、黒幕だけが残れば黒幕側の勝ち。勝者は生死を問わず1点、敗者は-1点。"
        "単独で勝った真の黒幕と、主人公のカードを持って生き残り勝った探索者は2点。使ったカードは捨てる。",
    ),
)

_MORE_RULES: tuple[Phrase, ...] = (
    (
        "Whoever else comes to hold True Mastermind is the convert. It and the mastermind are not told of each other, "
        "and Suspect finds both guilty. The explorers win at once if the mastermind is killed by a strike.",
        "黒幕以外で「真の黒幕は僕だ」を手にした者は真の黒幕になる。黒幕と真の黒幕は互いを知らされず、調べるとどちらも黒と出る。"
        "確殺で黒幕を殺せば、その場で探索者の勝ち。",
    ),
    (
        "A searcher draws 1 card, or 2 if anyone barricades. Barricaders draw 1 each if there are several. Only a "
        "party of 3 or more can propose an execution. Hands and face-down cards are secret; actions and ballots are "
        "shown once all are in.",
        "探索すると1枚、バリケードがあれば2枚引く。バリケードが2人以上なら、その席も1枚ずつ引く。処刑を提案できるのは一行が3人以上のとき。"
        "手札と伏せ札は非公開で、行動と投票は出そろってから公開される。",
    ),
    (
        "A living victim may secretly use a card that frees, and then returns to the party; the mastermind may play "
        "dead instead. In each round of a chase, the mastermind draws two of its own cards and plays up to two.",
        "生きている処刑対象は、縄抜けのカードを密かに使えば一行に戻る。黒幕は戻らずに死んだフリをしてもよい。"
        "追跡中、黒幕は毎ラウンド黒幕カードを2枚引き、2枚まで使える。",
    ),
)

_MOVES: dict[str, Phrase] = {  # by their first words
    "pass": ("Do or say nothing", "何もしない"),
    "show": ("Show a weapon, then go on with your turn", "武器を見せる（手番は続く）"),
    "give": ("Give a shown weapon, then go on with your turn", "見せた武器を渡す（手番は続く）"),
    "say accuse": ("Say that a seat is on the mastermind's side", "その席は黒幕側だと主張する"),
    "say vouch": ("Say that a seat is not on the mastermind's side", "その席は黒幕側ではないと主張する"),
    "say checked": ("Say that you checked a seat's side", "陣営を調べた結果を報告する"),
    "say body": ("Say that you saw a seat dead or alive", "見た生死を報告する"),
    "say door": ("Say that you closed a door together", "一緒にドアを閉めたと報告する"),
    "say plan": ("Say what your next action will be", "次の行動を予告する"),
    "say have": ("Say that you hold a weapon, or a card that breaks", "武器か破壊のカードを持っていると言う"),
    "act barricade": (
        "Let each searcher draw 2, and draw 1 if another seat barricades too; a closed door would lock you in",
        "探索する席が2枚引ける。2人以上なら自分も1枚引く。ドアを閉められると閉じ込められる",
    ),
    "act search": ("Draw 1 card, or 2 if anyone barricades", "1枚引く。バリケードがあれば2枚"),
    "act execute": ("Propose an execution", "処刑を提案する"),
    "play": ("Play a card", "カードを出す"),
    "consent": ("Vote on whether to hold an execution", "処刑を行うかどうかに投票する"),
    "vote": ("Vote for the victim", "処刑対象に投票する"),
    "offer": ("Openly offer a card to strike the victim with", "確殺に使うカードを差し出す"),
    "strike": ("Vote to strike the victim with that seat's offer", "その席のカードでの確殺に投票する"),
    "bind": ("Vote only to bind the victim", "縛るだけに投票する"),
    "use": ("Use a card", "カードを使う"),
    "return": ("Rejoin the party", "一行に戻る"),
    "lurk": ("Play dead", "死んだフリをする"),
    "back": ("As a spirit, give one side of the duel another weapon", "守護霊として、サシの片方に武器を1枚与える"),
}

_STEPS: dict[str, Phrase] = {  # by phase, where the moves alone do not say what is going on
    "discuss": ("the round's discussion", "ラウンドの議論"),
    "act": ("sealed actions", "行動の選択"),
    "instant": ("one card face down, with your action", "行動と一緒に出す伏せ札"),
    "consent": ("an execution has been proposed", "処刑の提案"),
    "debate": ("the discussion of whom to execute", "処刑対象の議論"),
    "strike_debate": ("the discussion of whether to strike", "確殺するかどうかの議論"),
    "mercy": ("a last chance to stop the strike", "確殺を止める最後の機会"),
    "armour": ("the victim may defend itself", "処刑対象の防御"),
    "card": ("one card face down, before the party moves on", "移動前の伏せ札"),
    "untie": ("the victim may free itself", "処刑対象の縄抜け"),
    "door": ("those locked in may break the door", "閉じ込められた席によるドアの破壊"),
    "summon": ("the mastermind plays up to two of its cards", "黒幕カードの使用（2枚まで）"),
    "barrier": ("breaking the summoned obstacles", "召喚された障害物の破壊"),
    "tentacles": ("tentacles: use a card or die", "触手（カードを使わなければ死ぬ）"),
    "hero": ("the hero card may advance the party", "主人公カードによる前進"),
    "obstacle_debate": ("the discussion of the obstacle", "障害物の議論"),
    "obstacle": ("breaking the obstacle", "障害物の破壊"),
}


def _sealed_choices(view: list[Event]) -> list[str]:
    """The narration tells of them only once they are unsealed."""
    choices: list[str] = []
    for event in view:
        if event["kind"] in ("unsealed", "showdown"):
            choices = []
        elif event["kind"] == "secret_move" and event["phase"] in ("act", "consent", "vote", "strike_vote", "back"):
            choices.append(event["move"])
    return choices


def _situation(game: Game, view: list[Event], language: str) -> list[str]:
    """The table as it stands, which would be hard to add up from the story."""
    scene, viewer = game.scene(view, language), view[0]["viewer"]
    lines = []
    for card in (*scene.centre, *scene.seats):
        facts = [fact for fact in (card.label, card.stamp, *card.notes) if fact not in ("", "?")]
        lines.append(f"{card.caption}: {'; '.join(facts)}" if facts else card.caption)
    hand = [f"{card} ×{count}" for card, count in sorted(known_hands(view).get(viewer, {}).items())]
    lines.append(pick(("Your hand: {}", "あなたの手札：{}"), language).format(listing(hand, language) if hand else "-"))
    if choices := _sealed_choices(view):
        lines.append(pick(("Your sealed choice: {}", "あなたが伏せた選択：{}"), language).format(", ".join(choices)))
    phase = next(event["phase"] for event in reversed(view) if event["kind"] == "phase")
    if phase == "act" and choices:
        phase = "instant"  # no event announces it, since each seat has it straight after its own action card
    if phase in _STEPS:
        lines.append(pick(("This step: {}", "今の段階：{}"), language).format(pick(_STEPS[phase], language)))
    return lines


def _more_rules(game: Game, language: str) -> list[str]:
    return [pick(phrase, language) for phrase in _MORE_RULES]


PROMPT_GUIDE = PromptGuide(_RULES, _MOVES, _situation, _more_rules)
