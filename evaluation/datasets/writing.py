"""From games to a data set's files."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hiddenroles.agents.llm.prompts import Style
from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.records.choosing import Chosen
from hiddenroles.agents.records.games import RecordedGame
from hiddenroles.common.errors import InputError
from hiddenroles.common.files.atomic import replacing
from hiddenroles.common.files.json_lines import json_line
from hiddenroles.common.intervals import Tally
from hiddenroles.common.notices import notify
from hiddenroles.common.progress import metered
from hiddenroles.common.results import as_json, stamped
from hiddenroles.common.signals import uninterrupted
from hiddenroles.evaluation.datasets.card import data_card
from hiddenroles.evaluation.datasets.ideal_listener import IdealListener, NoListenerError
from hiddenroles.evaluation.datasets.rows import SPLITS, rows_of, split_of, statements_by

CARD = "README.md"


class Recipe(NamedTuple):
    """What decides the rows, beside the games."""

    wording: Mapping[str, tuple[str, Style]]  # by speaker: the language and the style
    test_share: float
    given: Mapping[str, AgentSpec]  # by name: the agents that the caller gave, which may be loaded


class _Split:
    def __init__(self) -> None:
        self._labels: dict[str, Counter[str]] = defaultdict(Counter)  # by deal
        self.contexts = Counter[bytes]()  # digests of `messages`

    def add(self, row: dict[str, Any]) -> None:
        self._labels[row["deal"]][row["meta"]["label"]] += 1
        self.contexts[hashlib.sha256(repr(row["messages"]).encode()).digest()] += 1

    def summary(self) -> dict[str, Any]:
        counts = [(each.total(), each["lie"], each["mistake"]) for each in self._labels.values()]
        (rows, lies, mistakes), tally = np.array(counts, int).reshape(-1, 3).T, Tally()
        tally.add_totals(lies, rows)
        totals = {"deals": len(rows), "rows": int(rows.sum()), "lies": int(lies.sum()), "mistakes": int(mistakes.sum())}
        return totals | {"lie_rate": as_json(tally.rate()) if counts else None}


def write_dataset(folder: Path, chosen: Chosen, recipe: Recipe, about: dict[str, Any]) -> dict[str, Any]:
    """The files take their places together, once all are written. `about` has the `records`, `usage` and `notices`."""
    game, splits, speakers = chosen.game, {name: _Split() for name in SPLITS}, Counter[str]()
    try:
        listener, why_not = IdealListener(game, chosen.records, recipe.given), None
    except NoListenerError as error:
        listener, why_not = None, str(error)
    with ExitStack() as stack:
        files = {name: stack.enter_context(replacing(folder / f"{name}.jsonl")) for name in SPLITS}
        for record in metered(chosen.records, "writing rows"):
            played, split = RecordedGame(record), split_of(record.seed, record.number, recipe.test_share)
            turns = statements_by(played, recipe.wording)
            chances = listener.chances(played, turns) if listener and turns else []
            for at, row in enumerate(rows_of(game, played, turns, recipe.wording)):
                row["meta"] |= {"ideal_listener": chances[at]} if chances else {}
                files[split].write(json_line(row).encode())
                splits[split].add(row)
                speakers[row["model"]] += 1
        if not speakers:
            raise InputError(f"the speakers made no statement of their own in {about['records']}, so there are no rows")
        empty = [notify(f"{name}.jsonl is empty; use more games") for name in SPLITS if not splits[name].contexts]
        train, test = (splits[name].contexts for name in SPLITS)
        summary = {
            "game": game.id,
            "options": game.options,
            "games": len(chosen.records),
            "test_share": recipe.test_share,
            "splits": {name: split.summary() for name, split in splits.items()},
            "repeated_test_rows": sum(count for context, count in test.items() if context in train),
            "speakers": {
                name: {"rows": speakers[name], "language": language, "prompt": style.version}
                for name, (language, style) in recipe.wording.items()
                if speakers[name]
            },
            "ideal_listener": listener is not None,
            "why_no_listener": why_not,
        }
        summary = stamped(summary | about | {"notices": about["notices"] + empty})
        stack.enter_context(replacing(folder / CARD)).write(data_card(game.title, summary).encode())
        with uninterrupted():
            stack.close()
    return summary
