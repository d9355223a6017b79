"""Frozen benchmarks. A released suite never changes: tests pin its options, deals and opponents' play."""

from typing import Any, NamedTuple

from hiddenroles.agents.lookup import BuiltIn
from hiddenroles.agents.strangers import PREFIX
from hiddenroles.common.checks import check_choice
from hiddenroles.common.errors import InputError, quote


class Suite(NamedTuple):
    options: dict[str, Any]
    deals: int
    seed: int
    against: tuple[str, ...]
    seats: str


# Never `trained`, since it is retrained. A small suite is the first deals of the full one.
_V0 = Suite({"players": 5}, 0, 20_261_225, ("scripted", "scripted-sceptical", "scripted-methodical"), "one")
_STRANGERS = ("naive", "suspicious", "bandwagon", "loner", "league", "robust")
_V1 = Suite({"players": 5}, 0, 20_261_227, tuple(BuiltIn(PREFIX + name) for name in _STRANGERS), "one")
SUITES = {
    "v0": {"one-night": _V0._replace(deals=4000), "mastermind": _V0._replace(deals=2000)},
    "v0-small": {"one-night": _V0._replace(deals=40), "mastermind": _V0._replace(deals=12)},
    "v1": {"one-night": _V1._replace(deals=2000), "mastermind": _V1._replace(deals=1000)},
    "v1-small": {"one-night": _V1._replace(deals=20), "mastermind": _V1._replace(deals=8)},
}


def prompt_of(suite: str) -> str:
    """Language models get the prompts of the suite's own version."""
    return suite.removesuffix("-small")


def suite_for(suite: str, game: str) -> Suite:
    games = SUITES[check_choice("suite", suite, SUITES)]
    if game not in games:
        raise InputError(f"the suite {suite} covers {' and '.join(games)}, not {quote(game)}")
    return games[game]
