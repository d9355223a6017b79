"""Pairs of staged deals in which one seat starts with the same cards, for the leak check."""

from collections.abc import Mapping
from typing import Any

from numpy.random import Generator

_SWAPS = (0, 1, 1, 2, 4, 100)  # near twins stay alike for longest, and far ones differ in most


def twin_deals(options: Mapping[str, Any], seat: int, generator: Generator) -> tuple[Any, Any]:
    deck = options["deck"]
    if deck is None:  # a fixed deal, so only secret moves can differ
        return None, None
    first = generator.permutation(deck).tolist()
    second, others = list(first), [place for place in range(len(deck)) if place != seat]
    for here, there in generator.choice(others, (generator.choice(_SWAPS), 2)).tolist():
        second[here], second[there] = second[there], second[here]
    return first, second
