"""The moves that exist under a deck and a vocabulary."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hiddenroles.envs.core.actions import Action, at_seats
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.one_night import roles
from hiddenroles.envs.one_night.roles import ROLES

# The kinds of move, in the order of the action table.
PASS, LOOK, LOOK_SPARES, SWAP, SWAP_SPARE, HIDE = range(6)
SAY_ROLE, SAY_SAW, SAY_SPARES, SAY_TOOK, SAY_TOOK_SPARE, SAY_AWAKE = range(6, 12)  # reports of the night
SAY_ACCUSE, SAY_VOUCH, SAY_VOTE, SAY_PEACE, VOTE, SHOOT = range(12, 18)
PASS_ACTION = 0

# What a seat can do on its turn in the talk, by the name that the features use.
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


def _with_roles(actions: Sequence[Action], deck: Sequence[int]) -> list[Action]:
    return [
        action._replace(name=f"{action.name} {ROLES[role]}", subject=role)
        for action in actions
        for role in sorted(set(deck))
    ]


def _night_moves(players: int, deck: Sequence[int]) -> Iterator[Action]:
    in_deck, spares = roles.group(*deck), range(len(deck) - players)
    if in_deck & roles.LOOKS_AT_SEAT:
        yield from at_seats(LOOK, "look", players)
    if in_deck & roles.LOOKS_AT_SPARES:
        yield Action(LOOK_SPARES, "look spares")
    if in_deck & roles.SWAPS_WITH_SEAT:
        yield from at_seats(SWAP, "swap", players)
    if in_deck & roles.SWAPS_WITH_SPARE:
        yield from (Action(SWAP_SPARE, f"swap spare_{spare}", NONE, spare) for spare in spares)
    if in_deck & roles.HIDES_SPARE:
        yield from (Action(HIDE, f"hide spare_{spare}", NONE, spare) for spare in spares)


def _spares_reports(players: int, deck: Sequence[int]) -> Iterator[Action]:
    named = 1 if roles.group(*deck) & roles.HIDES_SPARE else len(deck) - players
    for cards in itertools.combinations_with_replacement(sorted(set(deck), key=ROLES.__getitem__), named):
        if Counter(cards) <= Counter(deck):
            yield Action(SAY_SPARES, " ".join(["say spares", *(ROLES[card] for card in cards)]), NONE, *cards)


def _statements_beyond_roles(players: int, deck: Sequence[int]) -> Iterator[Action]:
    in_deck = roles.group(*deck)
    if in_deck & roles.LOOKS_AT_SEAT:
        yield from _with_roles(at_seats(SAY_SAW, "say saw", players), deck)
    if in_deck & roles.SEES_SPARES:
        yield from _spares_reports(players, deck)
    if in_deck & roles.SWAPS_WITH_SEAT:
        yield from _with_roles(at_seats(SAY_TOOK, "say took", players), deck)
    if in_deck & roles.SWAPS_WITH_SPARE:
        yield from _with_roles([Action(SAY_TOOK_SPARE, "say took spare")], deck)
    if sum(roles.WAKERS >> card & 1 for card in deck) >= 2:
        yield from at_seats(SAY_AWAKE, "say awake", players)
    yield from at_seats(SAY_ACCUSE, "say accuse", players)
    yield from at_seats(SAY_VOUCH, "say vouch", players)
    yield from at_seats(SAY_VOTE, "say vote", players)
    yield Action(SAY_PEACE, "say peace")


def action_table(options: Mapping[str, Any], deck: Sequence[int]) -> list[Action]:
    players = options["players"]
    actions = [Action(PASS, "pass"), *_night_moves(players, deck)]
    if options["talk_rounds"]:
        actions += _with_roles([Action(SAY_ROLE, "say role")], deck)
        if options["vocabulary"] == "full":
            actions += _statements_beyond_roles(players, deck)
    actions += at_seats(VOTE, "vote", players)
    if roles.HUNTER in deck:
        actions += at_seats(SHOOT, "shoot", players)
    return actions
