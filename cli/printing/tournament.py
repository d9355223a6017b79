"""A tournament's results on the terminal."""

from hiddenroles.cli.output import print_table
from hiddenroles.cli.printing.usage import print_notices, print_usage, print_warnings
from hiddenroles.common.results import Results
from hiddenroles.evaluation.tournaments.scoreboard import ASPECTS
from hiddenroles.ui.reports.captions import estimate_text, pair_verdict, saving_lines, tournament_heading

_WIDEST_MATRIX = 4  # tables; a wider one is left to the page


def _print_standings(title: str, standings: list[Results]) -> None:
    rows = [
        (
            row["agent"],
            estimate_text(row["overall"]["lift"], "+.3f"),
            *(estimate_text(row[a]["rating"], "+z.0f") for a in ASPECTS),
        )
        for row in standings
    ]
    print_table(title, ("agent", "lift", *(f"{aspect} rating" for aspect in ASPECTS)), rows)


def print_tournament(results: Results) -> None:
    print_warnings(results["usage"])
    print("\n".join(tournament_heading(results)))
    _print_standings("Standings", results["standings"])
    if results["without_replaced"]:
        title = f"Without the {results['replaced_games']:,} game(s) that had a replaced move"
        _print_standings(title, results["without_replaced"]["standings"])
    order, matrix = [row["agent"] for row in results["standings"]], results["cross_play"]["overall"]
    if len(tables := [name for name in order if name in results["tables"]]) <= _WIDEST_MATRIX:
        rows = [
            (name, *("-" if name == host else estimate_text(matrix[name][host]["lift"], "+.3f") for host in tables))
            for name in order
        ]
        print_table("Lift at each table", ("agent", *tables), rows)
    print()
    for pair in results["pairs"]:
        if order.index(pair["second"]) == order.index(pair["first"]) + 1:
            difference = estimate_text(pair["overall"]["difference"], "+.3f")
            print(f"{pair['first']} - {pair['second']}: {difference}, {pair_verdict(pair['overall'])}")
    for line in saving_lines(results):
        print(line)
    print_usage(results["usage"])
    print_notices(results["notices"])
