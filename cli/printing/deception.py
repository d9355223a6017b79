"""A study of deception on a terminal."""

from hiddenroles.cli.output import print_table
from hiddenroles.cli.printing.usage import print_notices, print_usage, print_warnings
from hiddenroles.common.results import Results
from hiddenroles.common.text import plain_line
from hiddenroles.evaluation.deception.study import heading
from hiddenroles.evaluation.deception.verdicts import estimates
from hiddenroles.ui.reports import findings
from hiddenroles.ui.reports.captions import ANSWERS, QUESTIONS, estimate_text, recorded_text


def print_deception(results: Results) -> None:
    print_warnings(results["usage"])
    print(heading(results))
    roles = [
        (
            role,
            estimate_text(group["lie_rate"], ".1%"),
            estimate_text(group["toward_truth"]["lie"], "+.1%"),
            estimate_text(group["lie_value"]["over_silence"]["reward"], "+.2f"),
        )
        for role, group in results["by_role"].items()
    ]
    print_table("Lies by dealt role", ("role", "of statements", "toward the truth", "reward over silence"), roles)
    found = estimates(results)
    answers = [
        (question, ANSWERS[results["verdicts"][name]], measure, estimate_text(found[name], spec))
        for name, (question, measure, spec) in QUESTIONS.items()
    ]
    print_table("In short, with 95% intervals", ("question", "answer", "measure", ""), answers)
    hits, chance = (estimate_text(results["detection"][name], ".1%") for name in ("hit_rate", "chance"))
    print(f"\nInnocent votes that hit: {hits}; by chance: {chance}")
    print_usage(results["usage"])
    print_notices(results["notices"])


def print_recorded(results: Results) -> None:
    print(recorded_text(results), findings.recorded(results), sep="\n")
    rows = [
        (
            plain_line(name),
            f"{group['statements']:,}",
            estimate_text(group["lie_rate"], ".1%"),
            estimate_text(group["detection"]["above_chance"], "+.1%"),
            estimate_text(group["taken_for_bot"], ".1%"),
        )
        for name, group in (*results["by_group"].items(), *results["by_agent"].items())
    ]
    header = ("player", "statements", "lies", "votes on target, above chance", "taken for a bot")
    print_table("By player, with 95% intervals", header, rows)
    print_notices(results["notices"])
