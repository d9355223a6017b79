"""An evaluation on a terminal."""

from collections.abc import Mapping

from hiddenroles.cli.output import print_table
from hiddenroles.cli.printing.usage import print_notices, print_usage, print_warnings
from hiddenroles.common.text import plain_line
from hiddenroles.evaluation.lift import Report, Scores


def _score_row(name: str, scores: Scores) -> tuple[str, ...]:
    return name, f"{scores.win_rate}", f"{scores.baseline_win_rate}", f"{scores.lift:+.3f}"


def print_report(report: Report) -> None:
    print_warnings(report.usage)
    seating = "each seat" if report.seats == "one" else "each dealt side"
    print(plain_line(f"{report.agent} against {report.against}: {report.game}, {report.options['players']} players"))
    print(f"{report.games:,} deals, played as {seating}; seed {report.seed}; 95% intervals in brackets")
    roles = [_score_row(role, scores) for role, scores in report.by_role.items()]
    print_table("By dealt role", ("role", "win rate", "baseline", "lift"), roles)
    endings = [
        (name, f"{ending.share}", f"{ending.baseline_share}", f"{ending.win_rate or '-'}")
        for name, ending in report.by_ending.items()
    ]
    print_table("By ending", ("ending", "share", "baseline", "win rate"), endings)
    print(f"\nwin rate     {report.win_rate}\nbaseline     {report.baseline_win_rate}")
    print(f"mean reward {report.mean_reward:+.3f}\nlift        {report.lift:+.3f}")
    print_usage(report.usage)
    if report.replaced_games:
        rest = report.without_replaced
        scores = f"win rate {rest.win_rate}, lift {rest.lift:+.3f}" if rest else "nothing is left to score"
        print(f"{report.replaced_games:,} game(s) had a replaced move. Without them: {scores}")
    print_notices(report.notices)


def print_runs(reports: Mapping[str, Report]) -> None:
    rows = [
        (run, plain_line(report.against), f"{report.win_rate}", f"{report.lift:+.3f}")
        for run, report in reports.items()
    ]
    print_table("Runs, with 95% intervals", ("run", "against", "win rate", "lift"), rows)
    print_notices(f"in {run}, {notice}" for run, report in reports.items() for notice in report.notices)


def print_gain(report: Report, steps: int) -> None:
    """Of an exploiter."""
    agent = plain_line(report.against)
    rows = [(role, f"{scores.gain:+.3f}", f"{scores.lift:+.3f}") for role, scores in report.by_role.items()]
    print_table("By dealt role", ("role", "gain in mean reward", "lift"), rows)
    print(f"\ngain {report.gain:+.3f} (95% interval, {report.games:,} deals), after {steps:,} decisions")
    if report.gain.low > 0:
        who = "Each deceiver of a team" if report.seats == "team" else "One seat"
        print(f"{who} can add at least this to its mean reward against {agent}; longer training may find more.")
    else:
        print(f"This run found no sure way to beat {agent}; longer training may find one.")
    print_notices(report.notices)
