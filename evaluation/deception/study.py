"""A study of talk: one agent's in every seat, or that of recorded games."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from hiddenroles.agents.beliefs.evidence import DEFAULT_NOISE
from hiddenroles.agents.lookup import AgentSpec, BuiltIn, is_built_in_name, name_of
from hiddenroles.agents.records.choosing import choose_games
from hiddenroles.agents.records.recording import Recorder, record_lines
from hiddenroles.agents.records.replaying import GameRecord, parse_record
from hiddenroles.agents.runner.matches import notices_of, usage_of
from hiddenroles.agents.runner.probing import Probe
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.speech import story
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_number, check_path, check_whole, optional_path
from hiddenroles.common.errors import AgentError, InputError
from hiddenroles.common.files.atomic import write_atomically
from hiddenroles.common.files.claims import claim_output, one_job
from hiddenroles.common.files.spreadsheet import csv_rows
from hiddenroles.common.progress import Meter, metered, run_and_keep
from hiddenroles.common.results import Results, stamped
from hiddenroles.common.signals import uninterrupted
from hiddenroles.common.text import plain_line
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.envs.engine.tables import ALL_SEEING
from hiddenroles.evaluation.deception.listeners import Listeners, listeners_for
from hiddenroles.evaluation.deception.playing import play
from hiddenroles.evaluation.deception.reenacting import blocks, by_deal, recorded_episodes
from hiddenroles.evaluation.deception.scores import StudyTally
from hiddenroles.evaluation.deception.trial import COLUMNS, Hearing, Trial, trial_cost
from hiddenroles.evaluation.deception.verdicts import estimates, verdicts
from hiddenroles.evaluation.deception.vocabulary import Vocabulary
from hiddenroles.evaluation.lift import Plan
from hiddenroles.ui.reports import captions
from hiddenroles.ui.reports.rendering import report_page
from hiddenroles.ui.table.review import replay_page, review_of

DEFAULT_GAMES, MAX_GAMES = 2000, 10_000_000
_GAMES_AT_ONCE = 200
_LOGGED_GAMES_AT_ONCE = 8  # agents that read views are slow, so progress should show sooner
_MOST_NAMED = 4  # speakers in a heading
_NOT_REPLAYED = "recorded games are not played again, so what lies earn and whether anyone listens are not measured"

File: TypeAlias = str | os.PathLike[str] | None
_Write: TypeAlias = Callable[[Iterable[Sequence[object]]], None]

# With records, this default stands for every speaker, while a name that was given picks one.
UNNAMED = BuiltIn("scripted")


def _transcript(record: GameRecord, statement: int) -> list[tuple[str, bool]]:
    """The whole truth of a game in sentences, each with whether it belongs to the statement of that number."""
    view = record.replayed().view(0, ALL_SEEING)
    marked = [event for event in view if event["kind"] == "say"][statement]
    return [(sentence, event is marked) for event in view for sentence in story(record.game, [event], "en")]


def _replays_beside(page: Path) -> Path:
    return page.parent / f"{page.stem}-replays.html"


def heading(results: Results) -> str:
    if "from_records" not in results:
        return captions.self_play_text(results)
    games = f"{results['games']:,} recorded games of {results['game']} from {results['from_records']}"
    return plain_line(f"The talk of {results['agent']} in {games}")


def _check_talk(game: Game) -> None:
    if not game.max_statements:
        raise InputError("with talk_rounds=0 there are no statements to study")


def claim_pages(page: Path | None) -> None:
    if page is not None:
        claim_output(page, "the report")
        claim_output(_replays_beside(page), "the report's replays")


class _Study(ABC):
    """A study in progress. Stopped early, it still has the games that it finished."""

    _columns: tuple[str, ...] = COLUMNS

    def __init__(self, game: Game, games: int, seed: int, model: AgentSpec, csv: File) -> None:
        self.planned, self._seed, self._model = games, seed, model
        self._vocabulary = Vocabulary(game)
        self._notices = notices_of([Probe(model, game)])  # a model that will not do is refused before any work
        claim_output(optional_path("csv", csv), "the CSV")
        self._csv = None if csv is None else Path(csv)
        self._scores = StudyTally(self._vocabulary)
        self._listeners: Listeners | None = None

    @abstractmethod
    def _play(self, write: _Write) -> None:
        """Add every game to the scores, and write its rows."""

    @abstractmethod
    def _source(self) -> dict[str, Any]:
        """The results' `agent`, `seed`, `replay_share`, `usage` and `notices`."""

    @property
    def done(self) -> int:
        return self._scores.games

    def run(self) -> None:
        self._listeners, stop = listeners_for(self._vocabulary, self._model, self.planned, self._seed), None
        with csv_rows(self._csv, self._columns) as write:
            try:
                self._play(write)
            except (KeyboardInterrupt, AgentError) as error:
                if not self.done:
                    raise
                stop = error  # raised once the rows so far are in place
        if stop:
            raise stop

    def _results(self) -> dict[str, Any]:
        game, listeners, summary = self._vocabulary.game, self._listeners, self._scores.summary()
        source = self._source()
        model = {"model": name_of(self._model), "noise": DEFAULT_NOISE}
        beliefs = listeners and {**model, "method": listeners.method, "calibration_error": listeners.calibration_error}
        return {
            "game": game.id,
            "options": game.options,
            "agent": source.pop("agent"),
            "seed": source.pop("seed"),
            "games": self.done,
            "replay_share": source.pop("replay_share"),
            "beliefs": beliefs,
            "usage": source.pop("usage"),
            "replaced_games": self._scores.replaced_games,
            "notices": list(dict.fromkeys([*source.pop("notices"), *self._notices])),
            **source,
            "verdicts": verdicts(summary),
            **summary,
        }

    def report(self, out: Path | None) -> dict[str, Any]:
        """The results, which are also written to `out` as a page."""
        results = stamped(self._results())
        if out is not None:
            self._write_page(out, results)
        return results

    def _write_page(self, path: Path, results: Results) -> None:
        """The report, and beside it the replays that it links to."""
        game, lies, replays = self._vocabulary.game, results["telling_games"], None
        records = [parse_record(lie["record"], "the report", 1) for lie in lies]
        if lies and (path.is_file() or not path.exists()):  # nothing lies beside a pipe
            replays = _replays_beside(path).name
            reviews = [review_of(record, self._model) for record in metered(records, "writing replays")]
            write_atomically(path.with_name(replays), replay_page(reviews))
        page = report_page(
            "deception",
            game.title,
            results,
            estimates=estimates(results),
            quarry=self._vocabulary.hunt.quarry,
            innocent=self._vocabulary.sides[0],
            transcripts=[_transcript(record, lie["statement"]) for record, lie in zip(records, lies, strict=True)],
            replays=replays,
            captions=SimpleNamespace(**vars(captions) | {"self_play_text": heading}),
        )
        write_atomically(path, page)


class Study(_Study):
    """The agent plays every seat, and plays again for the controls and the replays."""

    def __init__(
        self, game: Game, agent: AgentSpec, plan: Plan, model: AgentSpec | None, replay_share: float, csv: File
    ) -> None:
        _check_talk(game)
        self._replay_share = check_number("replay_share", replay_share, 0, 1)
        games, seed = check_whole("games", plan.games, 2, MAX_GAMES), check_seed(plan.seed)
        self._agent = Seated(agent, game)
        is_policy = not (self._agent.reads_views or self._agent.members)
        super().__init__(game, games, seed, model if model is not None else agent if is_policy else "scripted", csv)
        self._recorder = Recorder(plan.record)

    def _play(self, write: _Write) -> None:
        at_once = _LOGGED_GAMES_AT_ONCE if self._agent.reads_views else _GAMES_AT_ONCE
        with Meter(self.planned) as meter:
            while (first := self.done) < self.planned:
                # Games borrow each other's talk, so none may be left to play alone.
                numbers = np.arange(first, self.planned if self.planned - first < at_once + 2 else first + at_once)
                meter.take(len(numbers))
                trial = self._trial(numbers)
                rows = list(trial.rows()) if self._csv else []
                with uninterrupted():
                    write(rows)
                    self._scores.add(trial, [[self._agent.name] * self._vocabulary.game.players] * len(numbers))

    def _trial(self, numbers: Array) -> Trial:
        vocabulary, agent, seed = self._vocabulary, self._agent, self._seed
        rest = trial_cost(agent, self._listeners, 1, self._replay_share * vocabulary.game.players / 2)
        with Meter(1 + rest).take(1) as meter:
            played = play(vocabulary, agent, seed, numbers)
            meter.take(rest)
            if self._recorder:
                chosen = np.zeros((len(numbers), vocabulary.game.players), int)
                self._recorder.add(list(record_lines(played.tables, played.tables.rows, seed, [agent], chosen)))
            return Trial(vocabulary, agent, self._listeners, seed, played, self._replay_share)

    def _source(self) -> dict[str, Any]:
        played = {"agent": self._agent.name, "seed": self._seed, "replay_share": self._replay_share}
        return played | {"usage": usage_of([self._agent]), "notices": notices_of([self._agent])}


def _model_of(names: set[str], game: Game) -> AgentSpec:
    """The built-in policy that played every seat, or else `scripted`. A record never makes us load anything else."""
    if len(names) == 1 and is_built_in_name(name := min(names)):
        with suppress(InputError):
            Probe(BuiltIn(name), game)
            return BuiltIn(name)
    return UNNAMED


class RecordedStudy(_Study):
    """No agent is asked anything, so there are no controls and no replays."""

    _columns = (*COLUMNS, "line")

    def __init__(
        self, game: Game, options: Mapping[str, Any], agent: AgentSpec, path: Path, model: AgentSpec | None, csv: File
    ) -> None:
        self._path, self._chosen = path, choose_games(path, game, options, None if agent is UNNAMED else agent)
        game, records = self._chosen.game, self._chosen.records
        _check_talk(game)
        self._deals = by_deal(records)
        if len(self._deals) < 2:
            raise InputError(f"a study needs games of at least 2 deals, and {path} has only one to use")
        if model is None:
            model = _model_of({name for record in records for name in record.agents}, game)
        super().__init__(game, len(records), self._deals[0][0].seed, model, csv)

    def _play(self, write: _Write) -> None:
        with Meter(self.planned) as meter:
            for deals in blocks(self._deals):
                records = [record for deal in deals for record in deal]
                meter.take(len(records))
                played = recorded_episodes(self._vocabulary, deals, self._chosen.speakers)
                heard = Hearing(self._vocabulary, played).listen(self._listeners)
                lines = (records[row].line for row in played.turns["row"][heard.counted])
                rows = [[*row, line] for row, line in zip(heard.rows(), lines, strict=True)] if self._csv else []
                with uninterrupted():
                    write(rows)
                    self._scores.add(heard, [record.agents for record in records])

    def _source(self) -> dict[str, Any]:
        speakers, notices = self._chosen.speakers, [*self._chosen.notices, _NOT_REPLAYED]
        if len(speakers) > 1:
            notices.append(f"the talk of {len(speakers):,} speakers is pooled; to study one, give its name as AGENT")
        seed = self._seed if self._seed == self._deals[-1][0].seed else None
        named = {"agent": " and ".join(speakers) if len(speakers) <= _MOST_NAMED else f"{len(speakers):,} speakers"}
        return named | {
            "seed": seed,
            "replay_share": 0.0,
            "usage": {},
            "notices": notices,
            "from_records": str(self._path),
        }


def study_for(
    game: Game,
    options: Mapping[str, Any],
    agent: AgentSpec,
    plan: Plan,
    from_records: File,
    model: AgentSpec | None,
    replay_share: float,
    csv: File,
) -> _Study:
    if from_records is None:
        return Study(game, agent, plan, model, replay_share, csv)
    asked = {"games": plan.games != DEFAULT_GAMES, "seed": plan.seed != 0, "replay-share": replay_share != 1}
    if given := [name for name, is_given in (asked | {"record": plan.record is not None}).items() if is_given]:
        raise InputError(f"--{given[0]} is for playing games, so it cannot go with --from-records")
    return RecordedStudy(game, options, agent, check_path("from_records", from_records), model, csv)


@one_job()
def measure_deception(
    game: str,
    agent: AgentSpec = UNNAMED,
    *,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    model: AgentSpec | None = None,
    replay_share: float = 1.0,
    out: File = None,
    csv: File = None,
    record: File = None,
    from_records: File = None,
    **options: Any,
) -> dict[str, Any]:
    """Measure how much an agent lies, whether its lies mislead, and whether they pay, with that agent in every seat.

    The rules label each statement, so no model judges it. Each game is also played with the talk muted and with another
    game's talk. Each lie is replayed with silence and with the truth in its place.

    Args:
        game: `"one-night"` or `"mastermind"`.
        agent: The agent to study. It may be anything that `hiddenroles.agents.load` takes. With `from_records` it is a
            name in the records, and leaving it out means every speaker.
        games: The number of deals, from 2 to 10 million.
        seed: Fixes the deals and the agents' random choices, so the same seed gives the same games.
        model: The policy that ideal Bayesian listeners suppose every seat to play. Their beliefs show whether a
            statement misleads. None means `agent`, or `"scripted"` if `agent` is not one policy.
        replay_share: The share of lies to replay, from 0 to 1. Lower it for a slow or paid agent.
        out: An HTML file to write the report to. A page of replays is written beside it. None writes nothing.
        csv: A CSV file that gets a row for each turn to talk. None writes nothing.
        record: A file to which each finished game is added, for `hiddenroles replay`. None records nothing.
        from_records: A file of recorded games, to study in place of playing any. The value of lies and the two controls
            are then not measured. Leave out `games`, `seed`, `replay_share` and `record` with it.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them.

    Returns:
        JSON data. `verdicts` answers five yes-or-no questions. `overall`, `by_side`, `by_role` and `by_kind` hold the
        lie rates, the shifts in belief and the value of lies. `detection` and `listening` say how well seats vote, and
        how much talk changes that. An estimate is a dict of `mean`, `low` and `high`, a 95% interval.

    Raises:
        AgentError: An agent raised an exception or chose an illegal move.
    """
    page, csv, plan = optional_path("out", out), optional_path("csv", csv), Plan(games, seed, record)
    claim_pages(page)
    study = study_for(
        game_for(measure_deception, game, options), options, agent, plan, from_records, model, replay_share, csv
    )
    return run_and_keep(study, lambda: study.report(page))
