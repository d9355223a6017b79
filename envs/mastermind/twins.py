"""Pairs of staged deals in which one seat starts with the same cards, for the leak check."""

from collections.abc import Mapping
from typing import Any

from numpy.random import Generator

from hiddenroles.envs.mastermind.cards import FAMILIES, MASTERMIND_CARDS
from hiddenroles.envs.mastermind.config import counts_of

_SWAPS = (0, 1, 1, 2, 4, 100)  # near twins stay alike for longest, and far ones differ in most


def twin_deals(options: Mapping[str, Any], seat: int, generator: Generator) -> tuple[Any, Any]:

    players, families = options["players"], FAMILIES | {"mastermind": MASTERMIND_CARDS}
    counts, shares = counts_of(options), options["search_deck"]
    family_of = {card: family for family, cards in families.items() for card in cards}
    piles: dict[str, list[str]] = {"search_deck": [], "hint_deck": [], "weapon_deck": [], "mastermind_deck": []}
    unused: list[str] = []
    for family, cards in families.items():
        copies = [card for card in cards for _ in range(counts[card])]
        generator.shuffle(copies)
        share = shares.get(family, 0)
        piles["search_deck"] += copies[:share]
        (unused if family in ("interference", "search") else piles[f"{family}_deck"]).extend(copies[share:])
    generator.shuffle(piles["search_deck"])

    twin = {name: list(pile) for name, pile in piles.items()}
    deck = twin["search_deck"]  # each seat in turn draws two from its top
    free = [
        (pile, place)
        for pile in (*twin.values(), unused)
        for place in range(len(pile))
        if pile is not deck or place // 2 != seat
    ]
    hands = [index for index, (pile, place) in enumerate(free) if pile is deck and place // 2 < players]
    converting = [index for index, (pile, place) in enumerate(free) if pile[place] == "true_mastermind"]
    swaps = generator.integers(len(free), size=(3 * generator.choice(_SWAPS), 2)).tolist() if free else []
    if hands and converting and generator.random() < 0.5:
        swaps.insert(0, [generator.choice(hands), converting[0]])
    for (pile, place), (other, there) in ((free[one], free[two]) for one, two in swaps):
        if pile is other or family_of[pile[place]] == family_of[other[there]]:  # each deck keeps its make-up
            pile[place], other[there] = other[there], pile[place]

    masterminds = generator.choice(players, 2, replace=False).tolist()
    if seat in masterminds or generator.random() < 0.2:
        masterminds[1] = masterminds[0]
    return piles | {"mastermind": masterminds[0]}, twin | {"mastermind": masterminds[1]}
