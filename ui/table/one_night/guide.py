"""The rules and cards, as they are explained to a person at the table."""

from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import LANGUAGES, Phrase
from hiddenroles.envs.core.structs import MAX_SEATS
from hiddenroles.envs.one_night.config import EDITIONS
from hiddenroles.envs.one_night.roles import ROLES, SIDES
from hiddenroles.envs.one_night.state import MAX_LAPS, MAX_SPARES
from hiddenroles.envs.one_night.words.wording import Wording
from hiddenroles.ui.table.board import Json

_EDITIONS: dict[str, Phrase] = {
    "classic": ("Classic", "通常版"),
    "halloween": ("Halloween", "ハロウィン"),
    "superhuman": ("Superhuman", "超人"),
    "monster": ("Monster", "モンスター"),
    "yokai": ("Yokai", "妖怪"),
}
_REDRAWN = {
    "halloween": {"villager": "skull", "seer": "witch", "thief": "vampire"},
    "superhuman": {"seer": "eye", "thief": "ninja"},
    "yokai": {"seer": "onmyoji"},
}
_SIDES: dict[str, tuple[str, Phrase]] = {
    "village": ("good", ("Village side", "村人陣営")),
    "wolves": ("evil", ("Wolves' side", "人狼陣営")),
    "tanner": ("lone", ("Alone", "単独")),
}

_CARDS: dict[str, Phrase] = {
    "villager": ("You sleep all night. Listen, and find a wolf to execute.", "夜は眠るだけ。話を聞いて、狼を処刑しよう。"),
    "werewolf": ("You see who else wakes with the wolves. See that no wolf is executed.", "一緒に起きる人がわかる。狼が1人も処刑されないようにしよう。"),
    "seer": ("At night you may look at one other player's card, or at the spares.", "夜、他の1人のカードか、余り札を見てもよい。"),
    "thief": ("At night you may swap cards with another player, who is not told. You join your new card's side.", "夜、他の1人とこっそりカードを交換できる。新しいカードの陣営になる。"),
    "tanner": ("You win alone if you are executed. Look guilty.", "処刑されれば単独で勝つ。怪しく振る舞おう。"),
    "hunter": ("If you are executed, you may take one player with you.", "処刑されたら、1人を道連れにしてもよい。"),
    "cia": ("You wake with the wolves, who take you for one of theirs. You may not claim your role.", "狼と一緒に起き、仲間だと思われる。役職は名乗れない。"),
    "madman": ("You win with the wolves, but are not one, and do not know who they are. If no player holds a wolf, you win if nobody is executed.", "狼が勝てば勝ち。ただし狼ではなく、誰が狼かも知らない。狼がいなければ、処刑がないとき勝つ。"),
    "great_wolf": ("A wolf. You see who else wakes with the wolves, and you see the spares.", "狼。一緒に起きる人がわかり、余り札も見る。"),
    "witch": ("At night you may look at one other player's card.", "夜、他の1人のカードを見てもよい。"),
    "vampire": ("At night you may swap with another player or a spare. You join your new card's side.", "夜、他の1人か余り札1枚と交換してもよい。新しいカードの陣営になる。"),
    "gj_hunter": ("You hide a spare unseen. If it is a wolf and this card's holder survives, the village beats the wolves.", "余り札を1枚、見ずに隠す。それが狼で、このカードの持ち主が生き残れば村は狼に勝つ。"),
    "zombie": ("You swap with a spare, join its side and use its ability.", "余り札1枚と交換し、その陣営になって能力を使う。"),
    "tengu": ("A wolf. You wake with the wolves, then may look at one player's card or the spares.", "狼。仲間と起きた後、他の1人のカードか余り札を見てもよい。"),
    "nurarihyon": ("A wolf. You wake with the wolves, and later may swap cards with another player.", "狼。仲間と起きた後、他の1人とカードを交換できる。"),
}  # fmt: skip

_AIM: Phrase = (
    "One night, one talk, one vote. Find a wolf among you, or be one and get away with it.",
    "夜も議論も投票も一度きり。紛れ込んだ狼を見つけ出すか、狼として逃げ切ろう。",
)
_STEPS: dict[str, tuple[Phrase, Phrase]] = {
    "night": (("Night", "夜"), (
        "Each player is dealt a card, and the spares lie face down. Roles wake in turn to look or swap. You act for the card that you were dealt, but yours may be taken without your knowing.",
        "各自に1枚配り、余り札は伏せておく。役職が順に起きて、見たり交換したりする。行動は配られたカードで決まるが、知らないうちに交換されることもある。")),
    "talk": (("Talk", "議論"), (
        "In turn, each player makes one statement or says nothing. Lies are marked when the game ends.",
        "順番に、1つ発言するか黙る。嘘はゲームの終了時に明かされる。")),
    "vote": (("Vote", "投票"), (
        "Everyone votes in secret for another player. All who are tied for most votes are executed. If each has one vote, nobody is.",
        "全員が自分以外に秘密投票する。最多得票者は全員処刑。全員が1票ずつなら処刑なし。")),
    "end": (("Reveal", "結果"), (
        "Sides go by the final cards. The village wins by executing a wolf or, if no player holds one, by executing nobody. Otherwise the wolves win, or nobody if there are none. An executed tanner beats them all.",
        "陣営は最後のカードで決まる。村は狼を処刑すれば勝ち。狼がいなければ、誰も処刑しなければ勝ち。それ以外は人狼陣営の勝ち（狼がいなければ全員の負け）。ただし吊人は処刑されれば単独で勝つ。")),
}  # fmt: skip
_RULES_IN_EVERY_GAME = 2  # the summary's first rules, which the steps above tell at more length


def guide(game: Game) -> Json:
    options = game.options
    deck = options["deck"] or options["fixed_deal"]
    wordings = [Wording(options, language) for language in LANGUAGES]
    cards = {
        role: {
            "name": [wording.role(role) for wording in wordings],
            "text": _CARDS[role],
            "tone": _SIDES[SIDES[role]][0],
            "tag": _SIDES[SIDES[role]][1],
            "art": _REDRAWN.get(options["edition"], {}).get(role, role),
            "count": deck.count(role),
            "most": game.players + MAX_SPARES,
        }
        for role in ROLES
    }
    skipped = 1 + len(set(deck)) + _RULES_IN_EVERY_GAME
    return {
        "title": [wording.title for wording in wordings],
        "aim": _AIM,
        "steps": _STEPS,
        "rules": list(zip(*(wording.summary()[skipped:] for wording in wordings), strict=True)),
        "cards": cards,
        "spares": len(deck) - game.players,
        "limits": {"players": (3, MAX_SEATS), "talk_rounds": (0, MAX_LAPS)},
        "editions": {edition: _EDITIONS[edition] for edition in EDITIONS},
    }
