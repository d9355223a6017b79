"""A playtest on a terminal."""

from hiddenroles.cli.output import print_table
from hiddenroles.cli.printing.usage import print_notices, print_usage, print_warnings
from hiddenroles.common.results import Results
from hiddenroles.common.text import plain_line
from hiddenroles.ui.reports.captions import estimate_text, self_play_text, without_replaced
from hiddenroles.ui.reports.findings import sweep_changes


def print_playtest(results: Results) -> None:
    print_warnings(results["usage"])
    print(self_play_text(results))
    tables = {"Games won, by table size": ("players", list(results["by_players"].items()))}
    for key, variants in results["sweeps"].items():
        tables[f"Games won, by {key}"] = (key, [(variant["value"], variant["by_side"]) for variant in variants])
    if rows := without_replaced(results):
        tables["Games won, without those that had a replaced move"] = ("games", rows)
    for title, (column, rows) in tables.items():
        sides = [side for side in results["by_side"] if any(rates[side]["mean"] for _, rates in rows)]
        print_table(
            title, (column, *sides), [(name, *(estimate_text(rates[s]) for s in sides)) for name, rates in rows]
        )
    for key, (first, *variants) in results["sweeps"].items():
        for variant in variants:
            heading = plain_line(f"With {key} = {variant['value']}, in place of {first['value']}:")
            print(f"\n{heading}", *sweep_changes(first, variant), sep="\n  ")
    print_usage(results["usage"])
    print_notices(results["notices"])
