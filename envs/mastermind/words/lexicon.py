"""The names of things, and the rules in brief, in English and Japanese."""

from hiddenroles.envs.core.phrases import Phrase
from hiddenroles.envs.mastermind.cards import JOKER

TITLE: Phrase = ("Who Is the Mastermind?", "黒幕は誰だ")

ROLES: dict[str, Phrase] = {
    "explorer": ("Explorer", "探索者"),
    "mastermind": ("Mastermind", "黒幕"),
    "convert": ("Convert", "真の黒幕"),
}

_BY_VALUES: Phrase = ("", "")  # a weapon's effect is put together from its values
WEAPON_PROPERTIES: tuple[Phrase, ...] = (
    ("attack {}", "攻撃力{}"),
    ("defence {}", "防御力{}"),
    ("frees", "拘束解除"),
    ("breaks", "破壊"),
)

# Each card's name, and its effect.
CARDS: dict[str, tuple[Phrase, Phrase]] = {
    "suspect": (("Suspect", "怪しい奴め!"), ("learn a seat's side", "1人の陣営がわかる")),
    "check_body": (
        ("Check Body", "本当にあいつだったのか?"),
        ("learn whether a seat that was left behind lives", "置き去りにした席の生死がわかる"),
    ),
    "mercy": (
        ("Mercy", "お前は悪い奴じゃないと思うんだ"),
        ("stop a strike and take its weapon, or untie the victim", "武器を奪って確殺を止めるか、縄を解く"),
    ),
    "true_mastermind": (
        ("True Mastermind", "真の黒幕は僕だ"),
        ("its holder joins the mastermind's side; a joker for the mastermind", "持つと黒幕側になる。黒幕には万能札"),
    ),
    "hero": (
        ("Hero", "主人公(オレ)を呼んだかい?"),
        (
            "cure the convert, advance a room, or keep it for a bonus; a joker for the mastermind",
            "真の黒幕を打ち消すか、1部屋進むか、残して加点。黒幕には万能札",
        ),
    ),
    "close_door": (
        ("Close Door", "ドアを閉める"),
        ("lock in the barricaders, the rescuers and the victim", "バリケード役、救助役、処刑対象を閉じ込める"),
    ),
    "break_obstacle": (("Break Obstacle", "障害物の破壊"), ("break a door or an obstacle", "ドアか障害物を壊す")),
    "confiscate": (("Confiscate", "これは皆の物"), ("take a hidden weapon from a seat", "1人の隠し武器を1枚奪う")),
    "reshuffle": (
        ("Reshuffle", "ちょっと貸してみろよ"),
        ("shuffle the party's hands together", "一行の手札を混ぜて配り直す"),
    ),
    "smart_search": (("Smart Search", "賢い探索"), ("draw a hint or a weapon", "ヒントか武器を1枚引く")),
    "quick_search": (("Quick Search", "迅速な探索"), ("draw from the search deck", "探索山札から1枚引く")),
    "desperate_search": (("Desperate Search", "決死の探索"), ("draw from the discards", "捨て札から1枚引く")),
    "pistol": (("Pistol", "拳銃"), _BY_VALUES),
    "hammer": (("Hammer", "ハンマー"), _BY_VALUES),
    "knife": (("Knife", "ナイフ"), _BY_VALUES),
    "golf_club": (("Golf Club", "ゴルフクラブ"), _BY_VALUES),
    "ice_pick": (("Ice Pick", "アイスピック"), _BY_VALUES),
    "brick": (("Brick", "レンガ"), _BY_VALUES),
    "glass_shard": (("Glass Shard", "ガラスの破片"), _BY_VALUES),
    "rope": (("Rope", "ロープ"), _BY_VALUES),
    "iron_plate": (("Iron Plate", "鉄板"), _BY_VALUES),
    "pot_lid": (("Pot Lid", "鍋のふた"), _BY_VALUES),
    "magazine": (("Magazine", "分厚い雑誌"), _BY_VALUES),
    "bluff": (("Bluff", "最大の切り札"), ("does nothing; each seat takes this many", "効果なし。各自にこの枚数を配る")),
    "obstacles": (
        ("Obstacles", "障害の召喚"),
        ("the party breaks two obstacles or loses an advance", "2つの障害物を壊せなければ前進を1回失う"),
    ),
    "tentacles": (
        ("Tentacles", "怪物の触手"),
        ("each seat uses a weapon of 3 or more, or dies", "各自、値が3以上の武器を使えなければ死ぬ"),
    ),
    "heal": (("Heal", "傷の回復"), ("it can fight a lone explorer", "1人の探索者となら戦えるようになる")),
    "weight_limit": (("Weight Limit", "重量制限"), ("each seat drops half its hand", "各自、手札の半分を失う")),
    "nothing": (("Nothing", "しかし何も起こらなかった!"), ("does nothing", "効果なし")),
    "redo": (("Redo", "やり直し!"), ("takes back one room", "進んだ部屋を1つ戻す")),
}

ENDINGS: dict[str, Phrase] = {
    "slain": ("The mastermind is slain", "黒幕は倒れた"),
    "caught": ("The mastermind is caught", "黒幕を捕らえた"),
    "duel_explorer": ("The explorer wins the duel", "探索者がサシに勝った"),
    "wipeout": ("Only the mastermind is left", "黒幕だけが残った"),
    "monster": ("The monster arrives", "怪物に追いつかれた"),
    "escape": ("The mastermind escapes", "黒幕は逃げ切った"),
    "outnumbered": ("The last explorer is outnumbered", "黒幕側が数で上回った"),
    "duel_mastermind": ("The mastermind wins the duel", "黒幕がサシに勝った"),
    "usurped": ("The convert kills the mastermind", "真の黒幕が黒幕を倒した"),
}

RULES: tuple[Phrase, ...] = (
    (
        "One seat is secretly the mastermind. The explorers must kill or catch it before the monster arrives, "
        "after round {max_rounds}.",
        "1人が密かに黒幕。探索者は、第{max_rounds}ラウンドの後に怪物が来る前に、黒幕を倒すか捕らえれば勝ち。",
    ),
    (
        "A round: discuss for {talk_rounds} lap(s); barricade, search or propose an execution, with one card face "
        "down; resolve; put down another card; move on, past an obstacle {obstacle_chance:.0%} of the time.",
        "1ラウンド：議論{talk_rounds}周、行動と伏せ札1枚、その解決、もう1枚の伏せ札、移動（障害物の確率{obstacle_chance:.0%}）。",
    ),
    (
        "If an explorer finds the mastermind playing dead, it flees {chase_rooms} room(s), wounded. The round limit "
        "lapses, and the party has {chase_rounds} round(s) to reach it.",
        "死んだフリを探索者に見破られた黒幕は、傷を負って{chase_rooms}部屋先へ逃げる。ラウンドの上限はなくなり、追跡は{chase_rounds}ラウンド。",
    ),
    (
        "When one other seat is left to face the mastermind, a convert kills it and wins alone. An explorer duels it, "
        "or simply wins by reaching it while it is wounded.",
        "黒幕と2人きりになったのが真の黒幕なら、黒幕を倒して単独で勝つ。探索者ならサシで戦うが、傷を負ったままの黒幕に追いつけば戦わずに勝つ。",
    ),
    (
        f"A joker serves once as attack {JOKER.attack} or defence {JOKER.defence}, to free, or to break. Played in "
        "the open, it gives the mastermind away.",
        f"万能札は、攻撃力{JOKER.attack}、防御力{JOKER.defence}、拘束解除、破壊のうち1つに1回だけ使える。人前で出せば黒幕だとばれる。",
    ),
)
MONSTER: dict[bool, Phrase] = {
    True: (
        "Seats that are left behind die, but the mastermind plays dead.",
        "置き去りの席は死ぬが、黒幕は死んだフリをする。",
    ),
    False: ("Seats that cannot return die, the mastermind too.", "戻れない席は、黒幕でも死ぬ。"),
}
SPIRITS: dict[str, Phrase] = {
    "backed": (
        "After a duel, the dead win with the side that they backed.",
        "サシの後、死者はついた側と勝敗を共にする。",
    ),
    "team": ("After a duel, the dead win with their own side.", "サシの後も、死者は自分の陣営と勝敗を共にする。"),
}
