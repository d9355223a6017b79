"""What a game's roles and statements mean, worked out from their names. A set of roles is an integer's bits."""

import itertools
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from hiddenroles.envs.one_night.game import OneNight
from hiddenroles.envs.one_night.roles import Role

# The reports that each built-in role could make, its usual one first.
REPORTS = {
    **dict.fromkeys(("villager", "tanner", "hunter", "madman", "gj_hunter", "drunk"), ""),
    **dict.fromkeys(("cia", "minion"), "awake"),
    **dict.fromkeys(("thief", "robber"), "took"),
    "seer": "saw spares",
    "witch": "saw",
    "vampire": "took took_spare",
    "werewolf": "awake",
    "great_wolf": "awake spares",
    "tengu": "awake saw spares",
    "nurarihyon": "awake took",
    "zombie": "took_spare saw spares took",
    "mason": "partner",
    "troublemaker": "switched",
    "insomniac": "became",
}
MOVES_LAST = ("troublemaker", "drunk")  # after every built-in role that reports a swap
NIGHT_REPORTS = ("saw", "spares", "took", "took_spare", "partner", "switched", "became")
TELLS_ROLE = (*NIGHT_REPORTS, "awake")
KINDS = ("unknown", "pass", "role", *TELLS_ROLE, "accuse", "vouch", "vote", "peace")

T = TypeVar("T")


class Meaning(NamedTuple, Generic[T]):
    """What a statement says. The first six are about the seat that it names."""

    finds_wolf: T  # a first-hand report that the seat holds a wolf
    finds_none: T
    accuses: T
    vouches: T
    promises: T
    switches: T  # it names two
    passes: T
    confesses: T  # that the speaker was dealt a wolf, or took one
    calls_peace: T
    empties_table: T  # a report that every wolf is a spare
    reports: T  # tells of its night
    only_act: T  # and that would have been the speaker's whole night
    spare_wolves: T
    claims: T  # set: the one role that a listener would take the speaker for, if any
    spares: T  # set: the roles that it puts among the spares
    story: T  # set: the dealt roles that could say it truly
    names: T  # set: the roles that the named seat can have been dealt, if it is true


class Statement(NamedTuple):
    kind: str
    seat: int = 0  # the seat that it names, if any
    cards: tuple[str, ...] = ()


def parse(move: str) -> Statement:
    words = move.replace("took spare ", "took_spare ").removeprefix("say ").split()
    if words[0] not in KINDS or not (move == "pass" or move.startswith("say ")):
        return Statement("unknown")
    seat = next((int(word) for word in words if word.startswith("+")), 0)
    return Statement(words[0], seat, tuple(word for word in words[1:] if not word.startswith("+") and word != "nobody"))


def _declared_reports(role: Role, one_spare: str) -> str:
    """Those of a house role. `one_spare` is the word for a report of a single spare."""
    able = {
        "saw": "seat" in role.looks_at,
        "spares": "spares" in role.looks_at or "spares" in role.sees,
        "took": "seat" in role.swaps_with and role.sees_new_card,
        "took_spare": "spare" in role.swaps_with and role.sees_new_card,
        "switched": role.switches,
        "became": "own_card" in role.sees,
        "partner": role.wakes_with == "masons",
        "awake": role.wakes_with == "wolves" or "wolves" in role.sees,
    }
    return " ".join([kind for kind, can in able.items() if can] + [one_spare] * ("spare" in role.looks_at))


class Deck:
    def __init__(self, game: OneNight) -> None:
        options, axes = game.options, game.layout.axes
        cards = options["deck"] or options["fixed_deal"]
        self.players, self.roles = game.players, list(axes["role"])
        self.bits = (1 << np.arange(len(self.roles), dtype=np.int16))[:, None]  # [role, 1]
        self.copies = np.array([cards.count(role) for role in self.roles], np.int8)[:, None]  # [role, 1]
        self.anyone = self.group(self.roles)
        self.wolves = self.group(game.parts.hunt.roles if game.parts.hunt else ())
        self.village = self.group(role for role in self.roles if game.sides.get(role, "village") == "village")
        self.wolf_side = self.group(role for role in self.roles if game.sides.get(role) == "wolves")
        self.tanners = self.anyone & ~self.village & ~self.wolf_side
        self.wolf_cards = sum(self.is_wolf(card) for card in cards)
        self.ultimate, declared = game.cast.ultimate, game.cast.roles
        self._one_spare = "spare" if self.ultimate else "spares"
        self.reports = {
            role: REPORTS.get(role, _declared_reports(declared[role], self._one_spare)) for role in self.roles
        }
        for role in self.roles:
            self.reports[role] += " spare" * bool(game.cast.groups.lone_wolves >> game.roles.index(role) & 1)
        self.witnesses = self.village & self.group(role for role in self.roles if "wolves" in declared[role].sees)
        movers = [card for card in cards if declared[card].moves_cards]
        # After another card has moved some, the card that a swap brings need not be the one that was dealt there.
        self.swaps_show_deal = len(movers) == 1 or [card for card in movers if card not in MOVES_LAST] == ["robber"]
        self._spares = len(cards) - game.players

        self.moves = [parse(move) for move in game.action_names]
        self.of_move = Meaning(*np.array([self._meaning(move.kind, move.cards) for move in self.moves], np.int16).T)

        # The features of a statement, times `codes`, add up to its column in `by_code`.
        slots: list[tuple[str, ...]] = [(), *((role,) for role in self.roles)]
        every = itertools.product(KINDS, slots, slots)
        self.by_code = np.array([self._meaning(kind, one + two) for kind, one, two in every], np.int16).T.copy()
        codes = {kind: number * len(slots) ** 2 for number, kind in enumerate(KINDS)}
        for number, role in enumerate(self.roles, 1):
            codes |= {f"role {role}": number * len(slots), f"second {role}": number}
        self.codes = np.array([codes.get(word, 0) for word in axes["word"]], np.int16)
        self.seat_words = [number for number, word in enumerate(axes["word"]) if word.startswith("seat +")]

    def group(self, roles: Iterable[str]) -> int:
        return sum(1 << self.roles.index(role) for role in set(roles) if role in self.roles)

    def is_wolf(self, role: str) -> bool:
        return bool(self.group([role]) & self.wolves)

    def _speakers(self, kind: str) -> list[str]:
        """The roles that could make such a report, the likeliest first."""
        able = {role: kinds for role in self.roles if kind in (kinds := self.reports[role].split())}
        return sorted(able, key=lambda role: (self.is_wolf(role), role not in REPORTS, able[role].index(kind)))

    def _meaning(self, kind: str, cards: tuple[str, ...]) -> Meaning[int]:
        named, wolves = self.group(cards), sum(map(self.is_wolf, cards))
        report = self._one_spare if kind == "spares" and len(cards) == 1 else kind
        speakers = list(cards) if kind == "role" else self._speakers(report) if kind in TELLS_ROLE else []
        wolves_only = (kind == "awake" and not self.witnesses) or (
            report == "spare" and all(map(self.is_wolf, speakers))
        )
        spare_wolves = wolves if kind == "spares" else 0
        return Meaning(
            finds_wolf=kind == "awake" or (kind == "saw" and wolves > 0),
            finds_none=kind in ("took", "partner") or (kind == "saw" and not wolves),
            accuses=kind == "accuse",
            vouches=kind == "vouch",
            promises=kind == "vote",
            switches=kind == "switched",
            passes=kind == "pass",
            confesses=wolves_only or (kind in ("role", "took", "took_spare", "became") and wolves > 0),
            calls_peace=kind == "peace",
            empties_table=0 < spare_wolves == self.wolf_cards,
            reports=kind in NIGHT_REPORTS or (kind == "awake" and self.witnesses != 0),
            only_act=kind in ("saw", "took", "switched") or (kind == "spares" and len(cards) == min(2, self._spares)),
            spare_wolves=spare_wolves,
            claims=self.group(speakers[:1]),
            spares=named if kind == "spares" else 0,
            story=self.group(speakers) or self.anyone,
            names=named if kind == "saw" or (kind == "took" and self.swaps_show_deal) else self.anyone,
        )
