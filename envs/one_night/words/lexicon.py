"""The names of things, and the roles in brief, in English and Japanese."""

from hiddenroles.envs.core.phrases import Phrase

TITLES: dict[str, Phrase] = {
    "classic": ("One Night Werewolf", "ワンナイト人狼"),
    "halloween": ("Halloween Night Werewolf", "ハロウィンナイト人狼"),
    "superhuman": ("One Night Werewolf: Superhuman", "ワンナイト人狼 超人ver"),
    "monster": ("One Night Werewolf: Monster", "ワンナイト人狼 モンスターver"),
    "yokai": ("One Night Yokai", "ワンナイト妖怪"),
    "ultimate": ("One Night Ultimate Werewolf", "ワンナイト・アルティメット人狼"),
}

RENAMED: dict[str, dict[str, Phrase]] = {
    "halloween": {
        "villager": ("Skeleton", "骸骨"),
        "seer": ("Witch", "魔女"),
        "werewolf": ("Wolf Man", "狼男"),
        "thief": ("Vampire", "吸血鬼"),
    },
    "superhuman": {"seer": ("Psychic", "超能力者"), "thief": ("Ninja", "忍者")},
    "yokai": {"seer": ("Onmyoji", "陰陽師"), "thief": ("Goemon", "五右衛門")},
}

# Any other role is put into words by `abilities.py`.
ABILITIES: dict[str, Phrase] = {
    "villager": ("village side; no ability", "村人陣営。能力なし"),
    "werewolf": ("a wolf; wakes at night and sees who else is awake", "狼。一緒に目を覚ます席がわかる"),
    "seer": ("village side; may look at another seat or at the spares", "村人陣営。他の1人か余り札を見てもよい"),
    "thief": ("village side; may swap with another seat", "村人陣営。他の1人とカードを交換できる"),
    "tanner": ("wins alone if executed, whoever else dies", "処刑されれば、他に誰が死んでも単独で勝つ"),
    "hunter": ("village side; if executed, may shoot one seat", "村人陣営。処刑されたら1人を撃ってもよい"),
    "cia": (
        "village side; wakes with the wolves; may not claim its role",
        "村人陣営。狼と一緒に起きる。役職は名乗れない",
    ),
    "madman": (
        "wins with the wolves, but is not one and does not know them; with none seated, it wins if nobody dies",
        "人狼陣営だが狼ではなく、狼が誰かも知らない。狼がいなければ、処刑がないとき勝つ",
    ),
    "great_wolf": ("a wolf; wakes with the wolves and sees the spares", "狼。仲間と起き、余り札も見る"),
    "witch": ("village side; may look at another seat", "村人陣営。他の1人のカードを見てもよい"),
    "vampire": ("village side; may swap with a seat or a spare", "村人陣営。他の1人か余り札1枚と交換してもよい"),
    "gj_hunter": (
        "village side; hides a spare, and if that is a wolf and this card's holder survives, the village beats the wolves",
        "村人陣営。余り札を1枚隠す。それが狼で、このカードの持ち主が生き残れば村は狼に勝つ",
    ),
    "zombie": (
        "village side until it swaps with a spare, whose side and ability it takes",
        "村人陣営。余り札と交換し、その陣営になって能力を使う",
    ),
    "tengu": (
        "a wolf; after waking with the others, may look at a seat or at the spares",
        "狼。仲間と起きた後、1人か余り札を見てもよい",
    ),
    "nurarihyon": (
        "a wolf; after waking with the others, may swap with a seat",
        "狼。仲間と起きた後、1人と交換してもよい",
    ),
}

# Ultimate uses these, and no others of the above, since they speak of the Japanese boxes' spares and endings.
ULTIMATE_ABILITIES: dict[str, Phrase] = {
    **{role: ABILITIES[role] for role in ("villager", "werewolf", "cia", "zombie")},
    "hunter": (
        "village side; if executed, takes along the seat that it voted for",
        "村人陣営。処刑されたら、投票した相手を道連れにする",
    ),
}

ENDINGS: dict[str, Phrase] = {
    "tanner": ("The tanner wins", "吊人の勝ち"),
    "peace": ("No wolf, no execution: peace", "狼も処刑もない平和な村"),
    "all_lose": ("An execution with no wolf seated: all lose", "狼がいないのに処刑したので全員の負け"),
    "village": ("The village wins", "村人陣営の勝ち"),
    "good_job": ("Good job: the hidden spare was a wolf", "グッジョブ。隠した札は狼だった"),
    "draw": ("A draw", "引き分け"),
    "wolves": ("The wolves win", "人狼陣営の勝ち"),
}

# In Ultimate, a minion can win with no wolf at the table.
ULTIMATE_ENDINGS: dict[str, Phrase] = ENDINGS | {"wolves": ("The wolves' side wins", "人狼陣営の勝ち")}

# The other hours are named after their roles.
HOURS: dict[str, Phrase] = {
    "wolves": ("the wolves wake", "狼が目を覚ます"),
    "zombie_draw": ("the Zombie draws", "ゾンビが札を引く"),
    "zombie_use": ("the Zombie uses what it drew", "ゾンビが引いた札の能力を使う"),
}
