"""Exact answers for One Night games that are small enough to list."""

from hiddenroles.evaluation.exact.response import Exploitability, exploitability
from hiddenroles.evaluation.exact.solver import Solution, solve

__all__ = ["Exploitability", "Solution", "exploitability", "solve"]
