"""Measuring agents. Every figure comes with a 95% interval."""

from hiddenroles.common.intervals import Estimate
from hiddenroles.evaluation.assessment.card import Assessment
from hiddenroles.evaluation.assessment.running import assess
from hiddenroles.evaluation.leaks.check import LeakError, check_leaks
from hiddenroles.evaluation.lift import Report, evaluate
from hiddenroles.evaluation.playtests.running import playtest
from hiddenroles.evaluation.tournaments.running import tournament

__all__ = [
    "Assessment",
    "Estimate",
    "LeakError",
    "Report",
    "assess",
    "check_leaks",
    "evaluate",
    "playtest",
    "tournament",
]
