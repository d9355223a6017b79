"""The moves that exist under a deck and a vocabulary."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.actions import Action, at_pairs, at_seats
from hiddenroles.envs.core.structs import MAX_ACTIONS, NONE
from hiddenroles.envs.one_night.cast import Cast
from hiddenroles.envs.one_night.roles import HUNTER

# The kinds of move, in the order of the action table.
PASS, LOOK, LOOK_SPARES, LOOK_SPARE, SWAP, SWAP_SPARE, SWITCH, HIDE = range(8)
SAY_ROLE, SAY_SAW, SAY_SPARES, SAY_TOOK, SAY_TOOK_SPARE, SAY_AWAKE = range(8, 14)  # reports of the night
SAY_ACCUSE, SAY_VOUCH, SAY_VOTE, SAY_PEACE = range(14, 18)
SAY_SWITCHED, SAY_PARTNER, SAY_BECAME = range(18, 21)  # reports that came with Ultimate
VOTE, SHOOT = range(21, 23)
PASS_ACTION = 0

# What a seat can do on its turn in the talk, by the name that the features use. These have a column in every deck.
TALK_KINDS = {
    PASS: "pass",
    SAY_ROLE: "role",
    SAY_SAW: "saw",
    SAY_SPARES: "spares",
    SAY_TOOK: "took",
    SAY_TOOK_SPARE: "took_spare",
    SAY_AWAKE: "awake",
    SAY_ACCUSE: "accuse",
    SAY_VOUCH: "vouch",
    SAY_VOTE: "vote",
    SAY_PEACE: "peace",
}
EXTRA_TALK_KINDS = {SAY_SWITCHED: "switched", SAY_PARTNER: "partner", SAY_BECAME: "became"}  # only in decks with them
ALL_TALK_KINDS = TALK_KINDS | EXTRA_TALK_KINDS


def _with_roles(actions: Sequence[Action], cast: Cast) -> list[Action]:
    return [
        action._replace(name=f"{action.name} {cast.keys[role]}", subject=role)
        for action in actions
        for role in sorted(set(cast.deck))
    ]


def _at_spares(kind: int, verb: str, cast: Cast) -> list[Action]:
    return [Action(kind, f"{verb} spare_{spare}", NONE, spare) for spare in range(cast.spares)]


def _night_moves(players: int, cast: Cast) -> Iterator[Action]:
    groups = cast.groups
    if cast.holds(groups.looks_at_seat):
        yield from at_seats(LOOK, "look", players)
    if cast.holds(groups.looks_at_spares) and cast.ultimate:
        for first, second in itertools.combinations(range(cast.spares), 2):
            yield Action(LOOK_SPARES, f"look spare_{first} spare_{second}", NONE, first, second)
    elif cast.holds(groups.looks_at_spares):
        yield Action(LOOK_SPARES, "look spares")
    if cast.holds(groups.looks_at_spare | groups.lone_wolves):
        yield from _at_spares(LOOK_SPARE, "look", cast)
    if cast.holds(groups.swaps_with_seat):
        yield from at_seats(SWAP, "swap", players)
    if cast.holds(groups.swaps_with_spare):
        yield from _at_spares(SWAP_SPARE, "swap", cast)
    if cast.holds(groups.switches):
        yield from at_pairs(SWITCH, "switch", players)
    if cast.holds(groups.hides_spare):
        yield from _at_spares(HIDE, "hide", cast)


def _spares_reports(cast: Cast) -> Iterator[Action]:
    groups, sizes = cast.groups, set()
    if cast.holds(groups.sees_spares):
        sizes.add(1 if cast.holds(groups.hides_spare) else min(cast.spares, 2))
    if cast.holds(groups.looks_at_spare | groups.lone_wolves):
        sizes.add(1)
    for size in sorted(sizes, reverse=True):
        for cards in itertools.combinations_with_replacement(sorted(set(cast.deck), key=cast.keys.__getitem__), size):
            if Counter(cards) <= Counter(cast.deck):
                yield Action(SAY_SPARES, " ".join(["say spares", *(cast.keys[card] for card in cards)]), NONE, *cards)


def _statements_beyond_roles(players: int, cast: Cast) -> Iterator[Action]:
    groups = cast.groups
    if cast.holds(groups.looks_at_seat):
        yield from _with_roles(at_seats(SAY_SAW, "say saw", players), cast)
    yield from _spares_reports(cast)
    if cast.holds(groups.swaps_with_seat & ~groups.swaps_unseen):
        yield from _with_roles(at_seats(SAY_TOOK, "say took", players), cast)
    if cast.holds(groups.swaps_with_spare & ~groups.swaps_unseen):
        yield from _with_roles([Action(SAY_TOOK_SPARE, "say took spare")], cast)
    if sum(groups.wakers >> card & 1 for card in cast.deck) >= 2 or cast.holds(groups.sees_wolves):
        yield from at_seats(SAY_AWAKE, "say awake", players)
    yield from at_seats(SAY_ACCUSE, "say accuse", players)
    yield from at_seats(SAY_VOUCH, "say vouch", players)
    yield from at_seats(SAY_VOTE, "say vote", players)
    yield Action(SAY_PEACE, "say peace")
    if cast.holds(groups.switches):
        yield from at_pairs(SAY_SWITCHED, "say switched", players)
    if cast.holds(groups.masons):
        yield from at_seats(SAY_PARTNER, "say partner", players)
        yield Action(SAY_PARTNER, "say partner nobody")
    if cast.holds(groups.sees_own_card):
        yield from _with_roles([Action(SAY_BECAME, "say became")], cast)


def action_table(options: Mapping[str, Any], cast: Cast) -> list[Action]:
    players = options["players"]
    actions = [Action(PASS, "pass"), *_night_moves(players, cast)]
    if options["talk_rounds"]:
        actions += _with_roles([Action(SAY_ROLE, "say role")], cast)
        if options["vocabulary"] == "full":
            actions += _statements_beyond_roles(players, cast)
    actions += at_seats(VOTE, "vote", players)
    if HUNTER in cast.deck and not cast.ultimate:
        actions += at_seats(SHOOT, "shoot", players)
    if len(actions) > MAX_ACTIONS:
        raise InputError(
            f"{len(set(cast.deck))} different roles at {players} players make {len(actions)} moves, and the most is "
            f"{MAX_ACTIONS}; use fewer different roles"
        )
    return actions
