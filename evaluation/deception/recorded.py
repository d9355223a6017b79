"""A study of the talk in a file of recorded games, whoever played them."""

import functools
import os
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from hiddenroles.agents.beliefs.evidence import DEFAULT_NOISE
from hiddenroles.agents.lookup import AgentSpec, name_of
from hiddenroles.agents.records.replaying import GameRecord, read_records
from hiddenroles.common.checks import check_path, optional_path
from hiddenroles.common.errors import InputError
from hiddenroles.common.files.atomic import write_atomically
from hiddenroles.common.files.claims import claim_input, claim_output, one_job
from hiddenroles.common.files.spreadsheet import csv_rows
from hiddenroles.common.progress import stage
from hiddenroles.common.results import stamped
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.jit.compiled import short_job
from hiddenroles.evaluation.deception.listeners import Listeners, listeners_for
from hiddenroles.evaluation.deception.recorded_game import COLUMNS, MeasuredGame
from hiddenroles.evaluation.deception.recorded_scores import RecordedTally
from hiddenroles.evaluation.deception.study import DEFAULT_GAMES, File
from hiddenroles.evaluation.deception.vocabulary import Vocabulary
from hiddenroles.ui.reports.rendering import report_page

_SETTINGS_KEPT = 8  # each may hold listeners, which are large


class _Setting:
    """What the games under one set of options share."""

    def __init__(self, game: Game, model: AgentSpec | None) -> None:
        self._vocabulary, self._model = Vocabulary(game), model
        self._last: MeasuredGame | None = None
        self._other: MeasuredGame | None = None  # the latest game whose deal was not that of `_last`

    @functools.cached_property
    def _listeners(self) -> Listeners | None:
        return None if self._model is None else listeners_for(self._vocabulary, self._model, DEFAULT_GAMES, 0)

    def measure(self, record: GameRecord) -> MeasuredGame:
        game, last = MeasuredGame(self._vocabulary, record), self._last
        if last and (last.record.seed, last.record.number) != (record.seed, record.number):
            self._other = last
        self._last = game
        if self._other:
            game.try_words_in(self._other)
        if len(game.turns) and self._listeners:
            game.listen(self._listeners)
        return game


def _games(
    wanted: Game, path: Path, model: AgentSpec | None, notify: Callable[[str], None]
) -> Iterator[tuple[int, MeasuredGame]]:
    """Each game of the wanted kind, with its place in the file. One that is there twice would narrow the intervals."""
    settings: dict[str, _Setting] = {}
    seen: set[int] = set()
    others = repeats = 0
    for place, record in enumerate(read_records(path, notify), 1):
        options = repr(record.game.options)
        if record.game.id != wanted.id:
            others += 1
        elif (key := hash((options, record.seed, record.number, *record.agents, *record.moves))) in seen:
            repeats += 1
        else:
            seen.add(key)
            settings[options] = settings.pop(options) if options in settings else _Setting(record.game, model)
            settings = dict([*settings.items()][-_SETTINGS_KEPT:])
            yield place, settings[options].measure(record)
    if others:
        notify(f"{others:,} record(s) of another game were left out")
    if repeats:
        notify(f"{repeats:,} record(s) repeat an earlier one move for move, and were left out")


def study_records(
    name: str, path: Path, model: AgentSpec | None, page: Path | None, csv: Path | None
) -> dict[str, Any]:
    game, tally = make_game(name, {}), RecordedTally()
    vocabulary, notices = Vocabulary(game), list[str]()
    claim_input(path, "the records in it")
    claim_output(page, "the report")
    claim_output(csv, "the CSV")
    plain = short_job() if model is None else nullcontext()
    with plain, csv_rows(csv, COLUMNS) as write, stage("reading", lambda: f"{tally.games:,} games"):
        for place, measured in _games(game, path, model, notices.append):
            write(measured.rows(place))
            tally.add(measured)
        if not tally.games:
            raise InputError("; ".join([f"{path} holds no whole game of {game.name}", *notices]))
    beliefs = None if model is None else {"model": name_of(model), "noise": DEFAULT_NOISE}
    about = {"game": game.id, "records": str(path), "beliefs": beliefs, "notices": notices}
    results = stamped(about | tally.summary())
    if page is not None:
        words = {"quarry": vocabulary.hunt.quarry, "innocent": vocabulary.sides[0]}
        write_atomically(page, report_page("recorded", game.title, results, **words))
    return results


@one_job()
def measure_records(
    game: str, records: str | os.PathLike[str], *, model: AgentSpec | None = None, out: File = None, csv: File = None
) -> dict[str, Any]:
    """Measure the lies, votes, thinking times and guesses in recorded games, such as those that people have played.

    Each game is checked against the rules. Nobody plays again, so what a lie was worth is not measured.

    Args:
        game: `"one-night"` or `"mastermind"`. Records of the other game are left out, with a notice.
        records: A file of games, from `--record`. Their options may differ.
        model: The policy that ideal Bayesian listeners suppose every seat to play. None measures no beliefs.
        out: An HTML file to write the report to. None writes nothing.
        csv: A CSV file that gets a row for each turn to talk. None writes nothing.

    Returns:
        JSON data. `by_group` has the figures of `people` and `bots`, `by_group_and_side` splits their talk by the side
        that the speaker thought it was on, and `by_agent` has each name. `guessing` says how well people told bots
        from people. An estimate is a dict of `mean`, `low` and `high`, a 95% interval.
    """
    return study_records(
        game, check_path("records", records), model, optional_path("out", out), optional_path("csv", csv)
    )
