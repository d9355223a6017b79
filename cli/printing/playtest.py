"""A playtest on a terminal."""

from typing import Any

from hiddenroles.agents.speech import plain_line
from hiddenroles.cli.output import print_table
from hiddenroles.cli.printing.parts import print_usage
from hiddenroles.evaluation.intervals import Estimate
from hiddenroles.evaluation.playtests.page import without_replaced


def print_playtest(results: dict[str, Any]) -> None:
    agent = plain_line(results["agent"])
    print(f"{results['games']:,} games of {results['game']} with {agent} in every seat; seed {results['seed']}")
    tables = {"Games won, by table size": ("players", list(results["by_players"].items()))}
    for key, variants in results["sweeps"].items():
        tables[f"Games won, by {key}"] = (key, [(variant["value"], variant["by_side"]) for variant in variants])
    if rows := without_replaced(results):
        tables["Games won, without those that had a replaced move"] = ("games", rows)
    for title, (column, rows) in tables.items():
        sides = [side for side in results["by_side"] if any(rates[side]["mean"] for _, rates in rows)]
        print_table(
            title, (column, *sides), [(name, *(f"{Estimate(**rates[s])}" for s in sides)) for name, rates in rows]
        )
    print_usage(results["usage"])
