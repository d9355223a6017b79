"""Lift: an agent's win rate in a seat, minus its opponents' own win rate in that seat on the same deals."""

import dataclasses
import functools
import os
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hiddenroles.agents.lookup import AgentSpec, name_of
from hiddenroles.agents.opponents import Opponents, as_one_agent
from hiddenroles.agents.provenance import under_any_options
from hiddenroles.agents.records.recording import Recorder
from hiddenroles.agents.runner.matches import check_spread, notices_of, spread, usage_of
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.runner.wrapped import WrappedEnvs
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.common.errors import InputError
from hiddenroles.common.fan_out import RaySpec
from hiddenroles.common.files.claims import one_job
from hiddenroles.common.intervals import Estimate, Tally
from hiddenroles.common.results import stamped
from hiddenroles.common.signals import uninterrupted
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.evaluation.duplicate import SEAT_MODES, Duplicates, blocks_of, play_duplicates
from hiddenroles.evaluation.sides import sides_of

MAX_GAMES = 10**8


@dataclass(frozen=True)
class Scores:
    """How an agent did in some seats. Each figure but `games` is an `Estimate`, with a 95% interval.

    Attributes:
        games: The number of deals behind these figures.
        win_rate: The share of its seats in which the agent won.
        baseline_win_rate: The opponents' own win rate in the same seats of the same deals.
        lift: `win_rate` minus `baseline_win_rate`. Above 0, the agent does better than its opponents would.
        mean_reward: The agent's mean reward in a game.
        gain: `mean_reward` minus the opponents' own mean reward in the same seats of the same deals.
    """

    games: int
    win_rate: Estimate
    baseline_win_rate: Estimate
    lift: Estimate
    mean_reward: Estimate
    gain: Estimate


@dataclass(frozen=True)
class EndingShare:
    """How often games ended in one way. Each figure is an `Estimate`, with a 95% interval.

    Attributes:
        share: The share of the agent's games that ended this way.
        baseline_share: The share of the games among the opponents alone that ended this way.
        win_rate: The agent's win rate in its games that ended this way, or None if there were none.
    """

    share: Estimate
    baseline_share: Estimate
    win_rate: Estimate | None


@dataclass(frozen=True)
class Report(Scores):
    """The result of evaluating an agent. Rates and rewards are `Estimate`s, with 95% intervals.

    Attributes:
        games: The number of deals behind these figures.
        win_rate: The share of its seats in which the agent won.
        baseline_win_rate: The opponents' own win rate in the same seats of the same deals.
        lift: `win_rate` minus `baseline_win_rate`. Above 0, the agent does better than its opponents would.
        mean_reward: The agent's mean reward in a game.
        gain: `mean_reward` minus the opponents' own mean reward in the same seats of the same deals.
        by_role: Those figures as `Scores`, for each role that the agent was dealt. Grouping by the final role would be
            biased, because the agent's own moves can change it.
        by_ending: An `EndingShare` for each ending that came up.
        game: The game's versioned id.
        options: The game's options, with the defaults filled in.
        agent: The name of the agent that was evaluated.
        against: The name of the agent in the other seats, or of several, as in `"75% scripted + 25% random"`.
        seats: `"one"` if the agent played one seat at a time, or `"team"` if it played a whole side.
        seed: The seed of the deals.
        replaced_games: The number of games in which a language model gave no legal answer, so that a random move was
            played for it.
        without_replaced: The `Scores` without those games, or None if there were no such games or no others.
        usage: Each language model's counts of moves, calls and tokens, by its name.
        notices: Sentences on whatever should be known before the figures are quoted, such as that an agent's training
            had not finished.
        changed_agents: After training, the opponents whose weights or module changed while the run was stopped.
    """

    by_role: dict[str, Scores]
    by_ending: dict[str, EndingShare]
    game: str
    options: dict[str, Any]
    agent: str
    against: str
    seats: str
    seed: int
    replaced_games: int
    without_replaced: Scores | None
    usage: dict[str, dict[str, int]]
    notices: list[str] = dataclasses.field(default_factory=list)
    changed_agents: list[str] = dataclasses.field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """Return the report as JSON data, the same that `hiddenroles evaluate --json` writes."""
        return stamped(dataclasses.asdict(self))


class _ScoreTally:
    def __init__(self) -> None:
        self.wins, self.baseline_wins, self.lift, self.reward, self.gain = (Tally() for _ in range(5))

    def add(self, block: Duplicates, counted: Array | None = None) -> None:
        won, baseline_won = block.agent.won, block.baseline.won
        self.wins.add(won, counted)
        self.baseline_wins.add(baseline_won, counted)
        self.lift.add(won.astype(int) - baseline_won, counted)
        self.reward.add(block.agent.rewards, counted)
        self.gain.add(block.agent.rewards - block.baseline.rewards, counted)

    def scores(self, lowest: float, highest: float) -> Scores:
        """Rewards lie between `lowest` and `highest`."""
        lift, reward = self.lift.estimate(-1, 1), self.reward.estimate(lowest, highest)
        gain = self.gain.estimate(lowest - highest, highest - lowest)
        return Scores(self.wins.deals, self.wins.rate(), self.baseline_wins.rate(), lift, reward, gain)


class _EndingTally:
    def __init__(self) -> None:
        self.share, self.baseline_share, self.wins = Tally(), Tally(), Tally()

    def add(self, block: Duplicates, ending: int, counted: Array) -> None:
        self.share.add(block.agent.endings == ending, counted)
        self.baseline_share.add(block.baseline.endings == ending, counted)
        self.wins.add(block.agent.won, counted & (block.agent.endings == ending))

    def shares(self) -> EndingShare:
        return EndingShare(self.share.rate(), self.baseline_share.rate(), self.wins.rate() if self.wins.seats else None)


class Plan(NamedTuple):
    games: int
    seed: int
    record: str | os.PathLike[str] | None = None  # the file to add finished games to
    ray: RaySpec = False


class Evaluation:
    """An evaluation in progress. After an interruption, `report` covers the deals that were finished."""

    def __init__(
        self, played: Game | WrappedEnvs, agent: AgentSpec, against: Opponents, plan: Plan, seats: str = "one"
    ) -> None:
        self._played, self._game = played, (game := played if isinstance(played, Game) else played.game)
        self._range = -1.0, float(game.highest_reward)  # of rewards, which a wrapper may widen
        self._games = check_whole("games", plan.games, 1, MAX_GAMES)
        self._seed = check_seed(plan.seed)
        self._seats = check_choice("seats", seats, SEAT_MODES)
        given = agent, as_one_agent(against)
        self._agent, self._opponent = (Seated(under_any_options(one, game), game) for one in given)
        self._ray = check_spread(plan.ray, [self._agent, self._opponent])
        self._recorder = Recorder(plan.record)
        self._overall, self._untouched, self._replaced_games = _ScoreTally(), _ScoreTally(), 0
        self._roles: dict[str, _ScoreTally] = defaultdict(_ScoreTally)
        self._endings: dict[str, _EndingTally] = defaultdict(_EndingTally)
        self.done = 0  # deals

    def _counted(self, dealt: Array) -> Array:
        return np.ones(dealt.shape, bool)

    def run(self, progress: Callable[[int], None] = lambda deals: None) -> Report:
        agents = self._agent, self._opponent
        play = functools.partial(play_duplicates, self._played, *agents, self._seed, self._seats, bool(self._recorder))
        progress(self.done)
        with closing(spread(play, blocks_of(self._games, [*agents]), self._ray, self._games)) as blocks:
            for block in blocks:
                with uninterrupted():
                    self._add(block)
                progress(self.done)
        return self.report()

    def _add(self, block: Duplicates) -> None:
        self._recorder.add(block.records)
        if not len(block.dealt):
            return
        rewards = block.agent.rewards, block.baseline.rewards
        self._range = min(self._range[0], float(np.min(rewards))), max(self._range[1], float(np.max(rewards)))
        self.done += len(block.dealt)
        counted = self._counted(block.dealt)
        self._overall.add(block, counted)
        self._untouched.add(block, counted & block.untouched)
        self._replaced_games += block.replaced_games
        for number, role in enumerate(self._game.roles):
            self._roles[role].add(block, counted & (block.dealt == number))
        for number, ending in enumerate(self._game.endings):
            self._endings[ending].add(block, number, counted)

    def report(self) -> Report:
        game = self._game
        endings = {ending: tally.shares() for ending, tally in self._endings.items()}
        differs = self._replaced_games and self._untouched.wins.seats
        return Report(
            **vars(self._overall.scores(*self._range)),
            by_role={role: tally.scores(*self._range) for role, tally in self._roles.items() if tally.wins.seats},
            by_ending={name: end for name, end in endings.items() if end.share.mean or end.baseline_share.mean},
            game=game.id,
            options=game.options,
            agent=self._agent.name,
            against=self._opponent.name,
            seats=self._seats,
            seed=self._seed,
            replaced_games=self._replaced_games,
            without_replaced=self._untouched.scores(*self._range) if differs else None,
            usage=usage_of([self._agent, self._opponent]),
            notices=notices_of([self._agent, self._opponent]),
        )


class DeceiversEvaluation(Evaluation):
    """Only the seats that were dealt something to hide count, as for an exploiter that has learned no others."""

    def _counted(self, dealt: Array) -> Array:
        return sides_of(self._game, dealt) > 0

    def report(self) -> Report:
        if not self._overall.wins.seats:
            raise InputError(f"no seat was dealt a deceiver's role in these {self.done:,} deals")
        return super().report()


@one_job()
def evaluate(
    game: str | Callable[[], Any],
    agent: AgentSpec,
    *,
    against: Opponents = "scripted",
    games: int = 2000,
    seed: int = 0,
    seats: str = "one",
    record: str | os.PathLike[str] | None = None,
    ray: RaySpec = False,
    **options: Any,
) -> Report:
    """Measure an agent's lift: its win rate in a seat, minus the opponents' own win rate in that seat.

    A raw win rate mostly reflects the cards. So each deal is played once by the opponents alone, and then again with
    the agent in each seat in turn.

    Args:
        game: `"one-night"` or `"mastermind"`; or a function with no arguments that makes one of our AEC environments
            inside your own wrappers. All seats then play through the wrappers, which is slower. Rewards are the
            wrappers', and the rules still decide who won. Leave out `options` and `record` with a function.
        agent: The agent to measure: a name such as `"scripted"`, a path, a `Policy` or a `Player` class.
            `hiddenroles.agents.load` lists every form. A network that was trained with other options may play, if they
            give the same features and moves; the report's `notices` then say so.
        against: The agent in the other seats. The lift holds for these opponents only. With a list, or a dict of shares
            such as `{"scripted": 3, "random": 1}`, each seat of each deal draws one of them.
        games: The number of deals, from 1 to 100 million.
        seed: Fixes the deals and the agents' random choices, so the same seed gives the same games.
        seats: With `"one"` the agent plays one seat at a time. With `"team"` it plays all the seats dealt to one side.
        record: A file to which each finished game is added, for `hiddenroles replay`. None records nothing.
        ray: Whether to spread the games over Ray. True uses this machine's cores, and an address joins that Ray
            cluster. The results equal those of one process. Ray needs the `ray` extra, and cannot be used with a
            language model.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them.

    Returns:
        A `Report` with the lift, win rates and rewards, overall and by role.

    Raises:
        AgentError: An agent raised an exception or chose an illegal move.
    """
    plan = Plan(games, seed, record, ray)
    if not callable(game):
        return Evaluation(game_for(evaluate, game, options), agent, against, plan, seats).run()
    if options:
        raise InputError(f"{next(iter(options))} cannot be given here: the function that makes the environment decides")
    if record is not None:
        raise InputError("games in a wrapped environment cannot be recorded, since a record replays without wrappers")
    report = Evaluation(WrappedEnvs(game), agent, against, plan, seats).run()
    return dataclasses.replace(report, notices=[*report.notices, f"played in the environment made by {name_of(game)}"])
