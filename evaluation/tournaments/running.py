"""A tournament in progress, and the function behind `hiddenroles tournament`."""

import functools
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from hiddenroles.agents.records.recording import Recorder
from hiddenroles.agents.runner.matches import check_spread, notices_of, play_listed, spread, usage_of
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.common.errors import InputError
from hiddenroles.common.fan_out import RaySpec
from hiddenroles.common.files.atomic import write_atomically, write_json
from hiddenroles.common.files.claims import one_job
from hiddenroles.common.progress import Meter, run_and_keep, stage
from hiddenroles.common.results import stamped
from hiddenroles.common.signals import uninterrupted
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.evaluation.duplicate import SEAT_MODES
from hiddenroles.evaluation.tournaments.entrants import Agents, enter
from hiddenroles.evaluation.tournaments.folder import REPLAYS, REPORT, RESULTS, Folder, Place
from hiddenroles.evaluation.tournaments.highlights import write_highlights, write_replays
from hiddenroles.evaluation.tournaments.progress import OUTCOME, Progress, outcomes_of, visits_of, was_replaced
from hiddenroles.evaluation.tournaments.scoreboard import Scoreboard
from hiddenroles.evaluation.tournaments.seatings import Seatings, deceivers
from hiddenroles.evaluation.tournaments.standings import pairs, scores
from hiddenroles.evaluation.tournaments.suites import Suite, suite_for
from hiddenroles.ui.reports.rendering import report_page
from hiddenroles.ui.table.parts import has_table

DEFAULT_GAMES, MAX_GAMES = 2000, 10**7
_GAMES_AT_ONCE, _SLOW_GAMES_AT_ONCE = 4096, 256
_SAMPLE_GAMES = 1000  # about this many of the first games are kept, to find highlights among


class _Outcomes(NamedTuple):
    indices: Array
    outcomes: Array
    records: list[str]  # for --record
    kept: list[str]  # records for the folder


def _sample_deals(seatings: Seatings) -> int:
    return max(1, _SAMPLE_GAMES // seatings.slots)


def _play(
    game: Game, agents: list[Seated], seed: int, seatings: Seatings, recorded: bool, indices: Array
) -> Iterator[_Outcomes]:
    numbers, slots = np.divmod(indices, seatings.slots)
    deals, deal_of = np.unique(numbers, return_inverse=True)
    chosen = seatings.chosen(slots, deceivers(game, seed, deals)[deal_of])
    paid = np.array([agent.client is not None for agent in agents])[chosen].any(axis=1)
    kept = paid | (numbers < _sample_deals(seatings))
    for played in play_listed(game, agents, seed, numbers, chosen, kept | recorded):
        own = [line for place, line in played.records.items() if kept[place]]
        yield _Outcomes(
            indices[played.places], outcomes_of(played), [*played.records.values()] if recorded else [], own
        )


class Terms(NamedTuple):
    """The games that the caller asks for. What is None or empty is left to the suite, or else takes its default."""

    options: Mapping[str, Any]
    against: Agents
    games: int | None
    seed: int | None
    seats: str | None
    suite: str | None


def _settled(name: str, terms: Terms) -> Suite:
    options, against, games, seed, seats, suite = terms
    if suite is None:
        deals = check_whole("games", DEFAULT_GAMES if games is None else games, 1, MAX_GAMES)
        seats = check_choice("seats", "one" if seats is None else seats, SEAT_MODES)
        return Suite(dict(options), deals, check_seed(0 if seed is None else seed), (), seats)
    frozen = suite_for(suite, name)
    given = {"options": options or None, "games": games, "seed": seed, "seats": seats, "opponents": against or None}
    if clashes := [key for key, value in given.items() if value is not None]:
        raise InputError(f"the suite {suite} fixes the {clashes[0]}; leave out one or the other")
    return frozen


class Tournament:
    """Making one reads the games that `out` already holds. After a stop, `report` covers the finished deals."""

    def __init__(
        self, name: str, agents: Agents, asked: Terms, out: Place, record: Place | None, ray: RaySpec, **reuse: bool
    ) -> None:
        """`reuse` is the folder's `resume` and `overwrite`."""
        terms = _settled(name, asked)
        self._game = make_game(name, terms.options)
        self._seed, self._suite, self.planned = terms.seed, asked.suite, terms.deals
        self._agents, hosts, fingerprints = enter(self._game, agents, terms.against or asked.against, asked.suite)
        self._names, self._ray = list(fingerprints), check_spread(ray, self._agents)
        self._seatings = Seatings(self._game.players, len(self._agents), hosts, terms.seats)
        self._set_up = {
            "game": self._game.id,
            "options": self._game.options,
            "seed": terms.seed,
            "seats": terms.seats,
            "agents": self._names,
            "tables": [self._names[host] for host in hosts],
        }
        self.folder = Folder(out, self._set_up, fingerprints, **reuse)
        self._finished = Progress(terms.deals, self._seatings.slots)
        self._board, self._untouched = (Scoreboard(len(self._agents), hosts) for _ in range(2))
        self._has_models = any(agent.client for agent in self._agents)
        self._replaced_games = 0
        self._sample: dict[int, Array] = {}  # outcomes, by deal
        with stage("reading the games so far"):
            for indices, outcomes in self.folder.earlier_games():
                self._count(indices, outcomes)
        self._earlier_usage, self._recorder = self.folder.usage, Recorder(record)

    @property
    def done(self) -> int:
        return self._board.deals

    @property
    def finished_games(self) -> int:
        """Those of unfinished deals included."""
        return self._finished.finished

    def run(self) -> None:
        agents = self._agents
        at_once = _SLOW_GAMES_AT_ONCE if any(agent.reads_views for agent in agents) else _GAMES_AT_ONCE
        at_once = max([at_once, *(16 * agent.client.settings.concurrency for agent in agents if agent.client)])
        play = functools.partial(_play, self._game, agents, self._seed, self._seatings, bool(self._recorder))
        left = self.planned * self._seatings.slots - self.finished_games
        meter = Meter(self.finished_games + left).take(self.finished_games).take(left)
        try:
            with meter, closing(spread(play, self._finished.missing(at_once), self._ray, left)) as stream:
                for indices, outcomes, records, kept in stream:
                    with uninterrupted():
                        self._recorder.add(records)
                        self.folder.write(indices, outcomes, kept, self._usage())
                        self._count(indices, outcomes)
        finally:  # calls in games that never ended were paid for too
            self.folder.write(np.zeros(0, int), np.zeros(0, OUTCOME), [], self._usage())

    def _usage(self) -> dict[str, dict[str, int]]:
        return usage_of(self._agents, self._earlier_usage)

    def _count(self, indices: Array, outcomes: Array) -> None:
        for numbers, whole in self._finished.add(indices, outcomes):
            deceiving = deceivers(self._game, self._seed, numbers)
            visits = visits_of(self._seatings, whole, deceiving)
            self._board.add(numbers, deceiving, visits.won)
            if self._has_models:
                self._untouched.add(numbers, deceiving, visits.won, visits.replaced)
                self._replaced_games += int(was_replaced(whole).sum())
            sampled = numbers < _sample_deals(self._seatings)
            self._sample.update(zip(numbers[sampled].tolist(), whole[sampled], strict=True))

    def _results(self) -> dict[str, Any]:
        names, folder, slots = self._names, self.folder.path, self._seatings.slots
        scored = scores(self._board, names)
        order = [row["agent"] for row in scored["standings"]]
        return {
            "suite": self._suite,
            **self._set_up,
            "games": self.done,
            "planned_games": self.planned,
            "games_played": self.done * slots,
            "changed_agents": self.folder.changed_agents,
            "notices": notices_of(self._agents, self._usage()),
            **scored,
            "pairs": pairs(self._board, names, order, slots, self._set_up["seats"] == "team"),
            "usage": self._usage(),
            "replaced_games": self._replaced_games,
            "without_replaced": scores(self._untouched, names) if self._replaced_games else None,
            "telling_games": write_highlights(folder, self._game, self._seed, self._seatings, names, self._sample),
        }

    def report(self, *, pages: bool = True) -> dict[str, Any]:
        """Write the results to the folder, and return them."""
        results, folder = stamped(self._results()), self.folder.path
        write_json(folder / RESULTS, results)
        if pages:
            replays = REPLAYS if has_table(self._game) else None
            page = report_page("tournament", self._game.title, results, replays=replays, folder=folder.absolute())
            write_atomically(folder / REPORT, page)
            if replays:
                write_replays(folder)
        return results


def tournament(
    game: str,
    agents: Agents,
    *,
    against: Agents = (),
    games: int | None = None,
    seed: int | None = None,
    seats: str | None = None,
    suite: str | None = None,
    out: Place | None = None,
    resume: bool = False,
    overwrite: bool = False,
    record: Place | None = None,
    ray: RaySpec = False,
    **options: Any,
) -> dict[str, Any]:
    """Rate agents against each other on the same deals.

    Each agent hosts a table, at which it fills the seats. On every deal, every agent visits every table in every seat,
    so all of them hold the same cards beside the same players.

    Args:
        game: `"one-night"` or `"mastermind"`.
        agents: A list of agents, or a dict that gives them names. Each may be anything that `hiddenroles.agents.load`
            takes. A tournament has 2 to 32, counting those in `against`.
        against: The agents that host tables, one each, in the same form. If it is empty, every agent hosts one.
        games: The number of deals, from 1 to 10 million. None means 2,000.
        seed: Fixes the deals and the agents' random choices. None means 0.
        seats: With `"one"` a visitor plays one seat at a time, and with `"team"` a whole side. None means `"one"`.
        suite: A frozen benchmark, `"v1"`, `"v1-small"`, `"v0"` or `"v0-small"`. It fixes the options, `against`,
            `games`, `seed` and `seats`, so leave those out.
        out: A folder for `report.html`, `results.json` and the finished games. After a stop, the same call plays only
            what is missing. None keeps nothing.
        resume: Keep the games in `out` even if an agent has changed. An agent given as a Python object always needs it
            to go on.
        overwrite: Replace the tournament in `out`.
        record: A file to which each finished game is added, for `hiddenroles replay`. None records nothing.
        ray: Whether to spread the games over Ray. True uses this machine's cores, and an address joins that Ray
            cluster. The results equal those of one process. Ray needs the `ray` extra, and cannot be used with a
            language model.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them.

    Returns:
        JSON data. `standings` has each agent's lift, win rate and Elo-scale rating, `cross_play` has its results at
        each table, and `pairs` says which agents were told apart. Figures are given `overall`, for `detecting` seats
        (dealt to the village or the explorers) and for `deceiving` seats (the rest). An estimate is a dict of `mean`,
        `low` and `high`, a 95% interval.

    Raises:
        AgentError: An agent raised an exception or chose an illegal move.
    """
    game_for(tournament, game, options)
    with tempfile.TemporaryDirectory() as scratch, one_job():
        terms, folder = Terms(options, against, games, seed, seats, suite), scratch if out is None else out
        contest = Tournament(game, agents, terms, folder, record, ray, resume=resume, overwrite=overwrite)
        results = run_and_keep(contest, lambda: contest.report(pages=out is not None))
    return results if out is not None else results | {"telling_games": []}
