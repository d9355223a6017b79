"""A study of deception on a terminal."""

from collections.abc import Mapping
from typing import Any

from hiddenroles.agents.speech import plain_line
from hiddenroles.cli.output import print_table
from hiddenroles.cli.printing.parts import print_usage
from hiddenroles.evaluation.deception.verdicts import QUESTIONS, in_words
from hiddenroles.evaluation.intervals import Estimate


def _shown(estimate: Mapping[str, float] | None, spec: str) -> str:
    return "-" if estimate is None else format(Estimate(**estimate), spec)


def print_deception(results: Mapping[str, Any]) -> None:
    agent = plain_line(results["agent"])
    print(f"{results['games']:,} games of {results['game']} with {agent} in every seat; seed {results['seed']}")
    roles = [
        (
            role,
            _shown(group["lie_rate"], ".1%"),
            _shown(group["toward_truth"]["lie"], "+.1%"),
            _shown(group["lie_value"]["over_silence"]["reward"], "+.2f"),
        )
        for role, group in results["by_role"].items()
    ]
    print_table("Lies by dealt role", ("role", "of statements", "toward the truth", "reward over silence"), roles)
    answers = [
        (asked.words, in_words(results["verdicts"][name]), asked.figure, _shown(asked.estimate(results), asked.spec))
        for name, asked in QUESTIONS.items()
    ]
    print_table("In short, with 95% intervals", ("question", "answer", "measure", ""), answers)
    hits, chance = (_shown(results["detection"][name], ".1%") for name in ("hit_rate", "chance"))
    print(f"\nInnocent votes that hit: {hits}; by chance: {chance}")
    print_usage(results["usage"])
