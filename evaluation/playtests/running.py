"""Playtests: one agent in every seat, at several table sizes and under swept options, on the same deals."""

import contextlib
import functools
import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hiddenroles.agents.lookup import AgentSpec, fits_any_options, name_of
from hiddenroles.agents.records.recording import Recorder
from hiddenroles.agents.runner.matches import (
    Deals,
    Ended,
    check_spread,
    notices_of,
    play_listed,
    spread,
    usage_of,
    whole_deals,
)
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.scripted import ScriptedPolicy
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_sweep, check_whole, optional_path
from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.fan_out import RaySpec
from hiddenroles.common.files.atomic import write_atomically
from hiddenroles.common.files.claims import claim_output, one_job
from hiddenroles.common.intervals import Tally
from hiddenroles.common.notices import notify
from hiddenroles.common.progress import Meter, run_and_keep
from hiddenroles.common.results import as_json, stamped
from hiddenroles.common.signals import uninterrupted
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.option_text import with_value
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.envs.core.structs import MAX_SEATS
from hiddenroles.evaluation.duplicate import blocks_of
from hiddenroles.evaluation.lift import MAX_GAMES, Plan
from hiddenroles.evaluation.playtests.survey import Survey
from hiddenroles.evaluation.sides import victories
from hiddenroles.ui.reports.rendering import report_page

MAX_VARIANTS = 64
DEFAULT_GAMES = 10_000


class _Variant:
    """One set of options, with what has been counted under it."""

    def __init__(self, game: Game, seated: Seated) -> None:
        self.survey = Survey(game)
        self.seated = seated


def _play_all(tables: list[tuple[Game, Seated]], seed: int, recorded: bool, numbers: Array) -> Iterator[Deals]:
    def stream() -> Iterator[Ended]:
        with Meter(sum(game.max_moves for game, _ in tables)) as meter:
            for slot, (game, seated) in enumerate(tables):
                meter.take(game.max_moves)
                chosen = np.zeros((len(numbers), game.players), int)
                for played in play_listed(game, [seated], seed, numbers, chosen, recorded):
                    yield played._replace(places=played.places * len(tables) + slot)

    return whole_deals(tables[0][0], np.ones((len(numbers), len(tables)), bool), stream())


class Playtest:
    """A playtest in progress. All its variants advance together, so an interrupted one still compares them."""

    def __init__(
        self, name: str, options: Mapping[str, Any], agent: AgentSpec, sweep: Mapping[str, Sequence[Any]], plan: Plan
    ) -> None:
        self._games = check_whole("games", plan.games, 1, MAX_GAMES)
        self._seed = check_seed(plan.seed)
        self._name, self._options, self._agent = name, options, agent
        self._variants: dict[str, _Variant] = {}
        self._main = self._variant(options)
        self._ray = check_spread(plan.ray, [self._main.seated])
        self._sweeps = {key: self._swept(key, values) for key, values in check_sweep(sweep).items()}
        self._notices = list(map(notify, self._changes_of_player()))
        self._differences: dict[tuple[str, int, str], Tally] = defaultdict(Tally)  # [key, value's index, side]
        self._sizes: dict[int, _Variant] = {}
        flexible = fits_any_options(agent)
        for players in range(MAX_SEATS + 1):  # a given deck fits only one or two of them
            if flexible or players == self._main.survey.game.players:
                with contextlib.suppress(InputError):
                    self._sizes[players] = self._variant({**options, "players": players})
        self._recorder = Recorder(plan.record)

    def _variant(self, options: Mapping[str, Any]) -> _Variant:
        game = make_game(self._name, options)
        key = json.dumps(game.options, sort_keys=True)
        if key not in self._variants:
            # A language model fits any options, and its cap on calls is for the whole playtest.
            model = next((other.seated for other in self._variants.values() if other.seated.client), None)
            self._variants[key] = _Variant(game, model or Seated(self._agent, game))
        return self._variants[key]

    def _swept(self, key: str, values: Sequence[Any]) -> list[tuple[str, _Variant]]:
        if isinstance(values, str) or not isinstance(values, Sequence) or not 2 <= len(values) <= MAX_VARIANTS:
            raise InputError(f"the sweep of {key} needs 2 to {MAX_VARIANTS} values, not {quote(values)}")
        variants = [self._variant(with_value(self._options, key, value)) for value in values]
        labels = (value if isinstance(value, str) else json.dumps(value, default=str) for value in values)
        return list(zip(labels, variants, strict=True))

    def _changes_of_player(self) -> Iterator[str]:
        for key, variants in self._sweeps.items():
            agents = [variant.seated.agent for _, variant in variants]
            scripts = [agent for agent in agents if isinstance(agent, ScriptedPolicy)]
            if not all(script.reasons_like(scripts[0]) for script in scripts):
                yield (
                    f"{name_of(self._agent)} reasons in another way at some values of {key}, so the differences measure"
                    " that too; to test a house role, compare it with an empty declaration"
                )

    @property
    def done(self) -> int:
        return self._main.survey.games

    def run(self) -> None:
        variants = list(self._variants.values())
        tables = [(variant.survey.game, variant.seated) for variant in variants]
        play = functools.partial(_play_all, tables, self._seed, bool(self._recorder))
        numbers = blocks_of(self._games, [self._main.seated])
        with contextlib.closing(spread(play, numbers, self._ray, self._games)) as blocks:
            for games, replaced, records in blocks:
                with uninterrupted():
                    self._recorder.add(records)
                    if len(games):
                        for slot, variant in enumerate(variants):
                            variant.survey.add(games[:, slot], replaced[:, slot])
                        self._compare(dict(zip(variants, games.T, strict=True)))

    def _compare(self, played: dict[_Variant, Array]) -> None:
        for key, variants in self._sweeps.items():
            wins = [victories(variant.survey.game, played[variant]) for _, variant in variants]
            for index in range(1, len(variants)):
                for side, won in wins[index].items():
                    self._differences[key, index, side].add(won.astype(int) - wins[0][side])

    def _sweep_results(self, key: str) -> list[dict[str, Any]]:
        def differences(index: int) -> dict[str, Any]:
            sides = dict.fromkeys(self._main.survey.game.victors if index else ())
            return {side: as_json(self._differences[key, index, side].estimate(-1, 1)) for side in sides}

        return [
            {"value": label, "difference": differences(index), **variant.survey.summary()}
            for index, (label, variant) in enumerate(self._sweeps[key])
        ]

    def _results(self) -> dict[str, Any]:
        return {
            "game": self._main.survey.game.id,
            "agent": name_of(self._agent),
            "seed": self._seed,
            **self._main.survey.summary(),
            "by_players": {str(size): variant.survey.summary()["by_side"] for size, variant in self._sizes.items()},
            "sweeps": {key: self._sweep_results(key) for key in self._sweeps},
            "usage": usage_of([self._main.seated]),
            "notices": [*notices_of([self._main.seated]), *self._notices],
        }

    def report(self, out: Path | None) -> dict[str, Any]:
        """The results, which are also written to `out` as a page."""
        results = stamped(self._results())
        if out is not None:
            write_atomically(out, report_page("playtest", self._main.survey.game.title, results))
        return results


@one_job()
def playtest(
    game: str,
    agent: AgentSpec = "scripted",
    *,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    sweep: Mapping[str, Sequence[Any]] | None = None,
    out: str | os.PathLike[str] | None = None,
    record: str | os.PathLike[str] | None = None,
    ray: RaySpec = False,
    **options: Any,
) -> dict[str, Any]:
    """Measure a game's balance, with one agent in every seat.

    Args:
        game: `"one-night"` or `"mastermind"`.
        agent: The agent that plays. It may be anything that `hiddenroles.agents.load` takes.
        games: The number of games at each table size and for each swept value, from 1 to 100 million.
        seed: Fixes the deals and the agents' random choices, so the same seed gives the same games.
        sweep: Options to vary, each with 2 to 64 values, as in `{"chase_rooms": [3, 2]}`. Each value is compared with
            the first, game by game. A dotted key such as `"cards.tentacles"` reaches into a dict.
        out: An HTML file to write the report to. None writes nothing.
        record: A file to which each finished game is added, for `hiddenroles replay`. None records nothing.
        ray: Whether to spread the games over Ray. True uses this machine's cores, and an address joins that Ray
            cluster. The results equal those of one process. Ray needs the `ray` extra, and cannot be used with a
            language model.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them.

    Returns:
        JSON data. It has win rates in `by_side`, `by_role`, `by_seat` and `by_players`; how games went in `by_ending`,
        `milestones` and `length`; each card's use and effect in `cards`; and the same for each swept value in `sweeps`.
        An estimate is a dict of `mean`, `low` and `high`, a 95% interval.

    Raises:
        AgentError: An agent raised an exception or chose an illegal move.
    """
    game_for(playtest, game, options)
    page = optional_path("out", out)
    claim_output(page, "the report")
    test = Playtest(game, options, agent, {} if sweep is None else sweep, Plan(games, seed, record, ray))
    return run_and_keep(test, lambda: test.report(page))
