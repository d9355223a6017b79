"""Frozen benchmarks. A released suite never changes: tests pin its options, deals and opponents' play."""

from typing import Any, NamedTuple

from hiddenroles.common.checks import check_choice
from hiddenroles.common.errors import InputError, quote


class Suite(NamedTuple):
    options: dict[str, Any]
    deals: int
    seed: int
    against: tuple[str, ...]
    seats: str


# Only scripted opponents, since shipped networks are retrained. A small suite is the first deals of the full one.
_V0 = Suite({"players": 5}, 0, 20_261_225, ("scripted", "scripted-sceptical", "scripted-methodical"), "one")
SUITES = {
    "v0": {"one-night": _V0._replace(deals=4000), "mastermind": _V0._replace(deals=2000)},
    "v0-small": {"one-night": _V0._replace(deals=40), "mastermind": _V0._replace(deals=12)},
}


def suite_for(suite: str, game: str) -> Suite:
    games = SUITES[check_choice("suite", suite, SUITES)]
    if game not in games:
        raise InputError(f"the suite {suite} covers {' and '.join(games)}, not {quote(game)}")
    return games[game]
