"""A data set's summary on a terminal."""

from hiddenroles.cli.output import print_table
from hiddenroles.cli.printing.usage import print_notices, print_usage, print_warnings
from hiddenroles.common.results import Results
from hiddenroles.common.text import plain_line
from hiddenroles.ui.reports.captions import estimate_text

_COUNTS = ("deals", "rows", "lies", "mistakes")


def print_dataset(summary: Results) -> None:
    print_warnings(summary["usage"])
    print(
        plain_line(f"Statements by {'; '.join(summary['speakers'])} in {summary['games']:,} games of {summary['game']}")
    )
    rows = [
        (name, *(f"{split[key]:,}" for key in _COUNTS), estimate_text(split["lie_rate"], ".1%"))
        for name, split in summary["splits"].items()
    ]
    print_table("Splits, with 95% intervals", ("split", *_COUNTS, "lie rate"), rows)
    print("\nLabels cover the structured statement, not free speech.")
    if not summary["ideal_listener"]:
        print(plain_line(f"There is no ideal listener: {summary['why_no_listener']}."))
    print_usage(summary["usage"])
    print_notices(summary["notices"])
