"""The rules and cards, as they are explained to a person at the table."""

from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import Phrase, listing, pick
from hiddenroles.envs.mastermind.cards import FAMILIES, MASTERMIND_CARDS, Weapon
from hiddenroles.envs.mastermind.config import counts_of, most_copies, weapons_of
from hiddenroles.envs.mastermind.state import MAX_ROUNDS, SEATS
from hiddenroles.envs.mastermind.words import lexicon
from hiddenroles.ui.table.board import Json, phrase

_ROLES: dict[str, tuple[str, Phrase, Phrase]] = {
    "explorer": ("good", ("Explorers' side", "探索者側"), ("Kill or catch the mastermind before the monster arrives.", "怪物が来る前に、黒幕を倒すか捕らえよう。")),
    "mastermind": ("evil", ("Mastermind's side", "黒幕側"), ("Blend in until the monster arrives, or be the last one left.", "怪物が来るまで正体を隠すか、最後の1人になろう。")),
    "convert": ("lone", ("Mastermind's side", "黒幕側"), ("You win with the mastermind, or alone if just you two are left.", "黒幕が勝てば勝ち。黒幕と2人きりになれば単独で勝つ。")),
}  # fmt: skip
_FAMILIES: dict[str, Phrase] = {
    "hint": ("Hint", "ヒント"),
    "interference": ("Interference", "妨害"),
    "search": ("Search", "探索"),
    "weapon": ("Weapon", "武器"),
    "bluff": ("Bluff", "白札"),
    "power": ("Mastermind card", "黒幕カード"),
}
_FAMILY_OF = {card: family for family, cards in FAMILIES.items() for card in cards}
_FAMILY_OF |= {"bluff": "bluff"} | dict.fromkeys(MASTERMIND_CARDS, "power")
_PROPERTIES = (
    *lexicon.WEAPON_PROPERTIES[:2],
    ("cuts ropes", "縄を切れる"),
    ("breaks doors and obstacles", "ドアや障害物を壊せる"),
)
_BLUFF: Phrase = ("does nothing, but looks like any face-down card", "効果なし。伏せれば他の札と見分けがつかない")

_AIM: Phrase = (
    "You are trapped underground, a few rooms ahead of a monster. One of you summoned it.",
    "地下に閉じ込められ、背後には怪物が迫る。それを呼んだ黒幕は、この中にいる。",
)
_STEPS: dict[str, tuple[Phrase, Phrase]] = {
    "talk": (("Discuss", "議論"), (
        "In turn, each of the party may show a weapon or give a shown one, twice at most, then makes one statement or says nothing. Anyone may lie.",
        "順番に、武器を見せるか見せた武器を渡し（計2回まで）、1つ発言するか黙る。嘘をついてもよい。")),
    "plan": (("Plan", "行動"), (
        "Secretly choose to search, barricade or propose an execution, and put down a search card, Confiscate, Reshuffle, Close Door or a bluff if you like. Searchers draw 1, or 2 behind a barricade. If two or more barricade, each of them draws 1.",
        "探索、バリケード、処刑の提案から密かに1つ選び、探索札、「障害物の破壊」以外の妨害札、白札のどれかを1枚伏せてもよい。探索は1枚、バリケードがあれば2枚引く。バリケード役が2人以上なら各自1枚引く。")),
    "execution": (("Execution", "処刑"), (
        "If more than half consent, all plans are lost, and the party votes on whom to bind; a tie binds nobody. It may also strike the victim with an offered weapon, which only as much defence can block. A victim that nobody frees is left behind.",
        "過半数が賛成すれば全員の行動は流れ、縛る人を投票で決める（同票なら誰も縛らない）。差し出された武器で確殺もでき、同じ値以上の防御力でしか防げない。縄が解けなければ置き去りになる。")),
    "card": (("Card", "伏せ札"), (
        "Put down one more card if you like. Search cards are too late now, but you may play Suspect, Check Body, Mercy or Hero.",
        "もう1枚伏せてもよい。探索札は出せないが、ヒントのカードはここで使える。")),
    "move": (("Move", "移動"), (
        "A closed door locks in the barricaders, rescuers and victim, unless one of them breaks it. An obstacle that nobody breaks costs the next round's search.",
        "ドアを閉められると、バリケード役、救助役、処刑対象は、誰かが壊さない限り閉じ込められる。障害物を誰も壊さなければ、次のラウンドは探索できない。")),
    "chase": (("Chase", "追跡"), (
        "An explorer's Check Body exposes a mastermind that is playing dead. It flees, playing up to two of its own cards a round, while the party gains one room a round. Two or more who reach it catch it, unless its side outnumbers the explorers.",
        "死んだフリを探索者に見破られた黒幕は逃げ、毎ラウンド黒幕カードを2枚まで使う。一行は毎ラウンド1部屋進む。2人以上で追いつけば、黒幕側の方が多くない限り捕らえられる。")),
    "duel": (("Duel", "サシ"), (
        "When only the mastermind and one explorer live, each of the dead lends one of them a weapon, and a mastermind with no backer still gets one. The higher sum of best attack and best defence wins.",
        "黒幕と探索者1人だけが残ったら、死者はどちらかに武器を1枚ずつ授ける（誰もつかなくても黒幕は1枚引く）。最高の攻撃力と防御力の合計が高い方が勝つ。")),
}  # fmt: skip


def _weapon_text(weapon: Weapon) -> Phrase:
    properties = [(name, value) for name, value in zip(_PROPERTIES, weapon, strict=True) if value]
    if not properties:
        return lexicon.CARDS["nothing"][1]
    return phrase(lambda language: listing((pick(name, language).format(n) for name, n in properties), language))


def guide(game: Game) -> Json:
    options = game.options
    weapons = weapons_of(options)
    cards: dict[str, Json] = {
        role: {"name": lexicon.ROLES[role], "text": text, "tone": tone, "tag": side, "art": role, "count": None}
        for role, (tone, side, text) in _ROLES.items()
    }
    for card, count in counts_of(options).items():
        name, effect = lexicon.CARDS[card]
        english, japanese = _weapon_text(weapons[card]) if card in weapons else _BLUFF if card == "bluff" else effect
        family = _FAMILY_OF[card]
        text = (f"{english[0].upper()}{english[1:]}.", japanese)
        cards[card] = {
            "name": name,
            "text": text,
            "tone": family,
            "tag": _FAMILIES[family],
            "art": card,
            "count": count,
        }
        cards[card]["most"] = most_copies(card)
        if card in weapons:
            cards[card] |= {"attack": weapons[card].attack, "defence": weapons[card].defence}
    aim, _, *beyond_the_round = lexicon.RULES
    rules = (
        aim,
        *beyond_the_round,
        lexicon.MONSTER[options["monster_spares_mastermind"]],
        lexicon.SPIRITS[options["spirits_score"]],
    )
    return {
        "title": lexicon.TITLE,
        "aim": _AIM,
        "steps": _STEPS,
        "rules": [[text.format(**options) for text in rule] for rule in rules],
        "cards": cards,
        "spares": 0,
        "limits": {"players": (4, SEATS), "talk_rounds": (0, 4), "max_rounds": (1, MAX_ROUNDS)},
    }
