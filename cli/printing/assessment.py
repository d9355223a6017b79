"""A report card on a terminal."""

import shutil
import textwrap

from hiddenroles.cli.output import print_table
from hiddenroles.cli.printing.usage import print_notices, print_usage, print_warnings
from hiddenroles.common.results import Results
from hiddenroles.ui.reports import captions
from hiddenroles.ui.reports.captions import estimate_text

_WIDEST = 110


def _print_wrapped(text: str, first: str = "") -> None:
    width = min(_WIDEST, max(40, shutil.get_terminal_size((_WIDEST, 0)).columns - 1))
    indents = {"initial_indent": first, "subsequent_indent": " " * len(first)}
    print(textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False, **indents))  # type: ignore[arg-type]


def _print_findings(card: Results, title: str) -> None:
    _print_wrapped(f"{title}: {captions.card_heading(card)}")
    for finding in card["findings"]:
        print()
        _print_wrapped(finding["headline"], f"{finding['verdict'].upper():6}")
        _print_wrapped(finding["detail"], " " * 6)


def _print_lifts(card: Results, seating: str) -> None:
    sides, (title, meaning) = captions.sides_in(card), captions.SEATINGS[seating]
    rows = []
    for table in card["tables"]:
        lifts = table[seating]["lift"], *map(table[seating]["by_side"].get, sides)
        rows.append((table["name"], captions.table_mark(table), *(estimate_text(lift, "+.3f") for lift in lifts)))
    print_table(title, ("table", "", "lift", *sides), rows)
    _print_wrapped(f"{meaning} {captions.marks_text(card)}" if seating == "one_copy" else meaning)


def print_card(card: Results) -> None:
    print_warnings(card["usage"])
    _print_findings(card, "Report card")
    for seating in captions.SEATINGS if card["tables"] else ():
        _print_lifts(card, seating)
    if card["give_aways"]:
        rows = [
            (
                tell["words"],
                tell["when"],
                estimate_text(tell["deceivers"], ".1%"),
                estimate_text(tell["sincere"], ".1%"),
            )
            for tell in card["give_aways"]
        ]
        print_table("Give-away statements", ("words", "when", "deceivers", "sincere seats"), rows)
        _print_wrapped(captions.GIVE_AWAYS)
    print_usage(card["usage"])
    print_notices(card["notices"])


def print_short_card(card: Results) -> None:
    """As it ends training."""
    print()
    _print_findings(card, "Short report card")
    print("\n`hiddenroles assess` plays more deals at more tables.")
