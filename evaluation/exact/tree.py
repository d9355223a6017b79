"""A small One Night game in sequence form.

Talk is public and moves no card. So the rules are walked once in silence, and that walk is crossed with every way
for the talk to go. What a seat then observes and may do is read by replaying one game that it cannot tell from the
rest.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hiddenroles.agents.beliefs.deals import estimate_size, talk_actions
from hiddenroles.agents.runner.probing import Probe
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.common.progress import Meter, metered
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.branching import impose, resume
from hiddenroles.envs.engine.jit.compiled import Kernel
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.one_night import state
from hiddenroles.envs.one_night.game import OneNight
from hiddenroles.evaluation.exact.silent import InfoState, SilentGame

MAX_SILENT_GAMES = 30_000_000
MAX_GAMES = 2_000_000_000
MAX_SEQUENCES = 20_000_000  # so that a solved table fits in a weights file
_ROWS_AT_ONCE = 8192
_GAMES_AT_ONCE = 30_000_000  # in one call of the kernel, which Ctrl-C cannot break into


@dataclass
class Layer:
    """One seat's decisions at one point of the game. Its part of a vector is [case, action, talk].

    A talk is a number whose digits index `Tree.words`, with the first statement as the lowest digit.
    """

    seat: int
    phase: int
    turns: int  # of talk so far
    starts: Array  # [case] a state from which to replay
    paths: Array  # [case, moves after the talk]
    actions: Array
    parents: Array  # [case, talk] where the seat's last sequence lies in a vector
    first: int  # where this layer's sequences begin

    @property
    def stop(self) -> int:
        return self.first + self.parents.size * len(self.actions)

    def of(self, vector: Array) -> Array:
        return vector[self.first : self.stop].reshape(len(self.starts), len(self.actions), -1)

    def fill(self, vector: Array, cells: Array, values: Array) -> None:
        """`values` is [cell, every action id], and a cell is `case * talks + talk`."""
        cases, talks = np.divmod(cells, self.parents.shape[1])
        self.of(vector)[cases, :, talks] = values[:, self.actions]


def _add_endings(endings: Array, rewards: Array, seat: int, reach: Array, scratch: Array, out: Array) -> None:
    """For each way to end in silence, and every talk at once: the reward, times the others' chances of playing so."""
    for ending in range(len(endings)):
        for talk in range(len(scratch)):
            scratch[talk] = rewards[ending]
        for other in range(endings.shape[1]):
            if other != seat:
                chances = reach[endings[ending, other]]
                for talk in range(len(scratch)):
                    scratch[talk] *= chances[talk]
        total = out[endings[ending, seat]]
        for talk in range(len(scratch)):
            total[talk] += scratch[talk]


_add_endings_kernel = Kernel(_add_endings, "", [Path(__file__).parent])


def _too_large(size: str) -> InputError:
    return InputError(
        f"this game is too large for exact analysis: it has {size}. Use fewer players, --set talk_rounds=0 or "
        "--set vocabulary=roles; or get a lower bound from the learned exploiter, "
        "`hiddenroles exploit` without --exact"
    )


def _check_size(game: Game) -> None:
    if not isinstance(game, OneNight):
        raise InputError(
            f"exact analysis covers only one-night, not {game.name}. "
            "For a lower bound, use the learned exploiter, `hiddenroles exploit` without --exact"
        )
    size = estimate_size(game)
    if (games := size.silent_games * size.talks) > MAX_GAMES:
        raise _too_large(f"about {games:.1e} ways to play, and the limit is {MAX_GAMES:.0e}")
    if size.silent_games > MAX_SILENT_GAMES:
        raise _too_large(
            f"about {size.silent_games:.1e} ways to play apart from talk, and the limit is {MAX_SILENT_GAMES:.0e}"
        )


class Tree:
    """A vector has an entry for each sequence of one seat's moves. Entry k < `players` is seat k's empty sequence."""

    def __init__(self, game: Game) -> None:
        _check_size(game)
        self.game = game
        self.words = talk_actions(game)
        self.talks: int = len(self.words) ** game.max_statements
        self.layers: list[Layer] = []
        self.size = game.players
        silent = SilentGame(game)
        self.deals = silent.deals
        self._lay_out(silent)
        self.legal = np.zeros(self.size, bool)
        for layer, cells, tables in self.situations("listing decisions"):
            layer.fill(self.legal, cells, tables.legal)

    def _lay_out(self, silent: SilentGame) -> None:
        game, decisions = self.game, silent.decisions

        def point(number: int) -> tuple[int, int]:
            return decisions[number].depth, decisions[number].seat

        groups = [list(group) for _, group in itertools.groupby(sorted(range(len(decisions)), key=point), point)]
        by_night = [group for group in groups if decisions[group[0]].phase < state.TALKING]
        by_day = groups[len(by_night) :]
        sequences = self.talks * sum(int(each.legal.sum()) for each in decisions if each.phase > state.TALKING)
        if sequences > MAX_SEQUENCES:
            raise _too_large(f"{sequences:.1e} sequences of one seat's moves, and the limit is {MAX_SEQUENCES:.0e}")
        places = np.zeros((len(decisions), len(game.action_names)), np.int64)  # of each silent sequence, at talk 0

        def parents(group: list[int]) -> Array:
            own = np.array([decisions[number].parent for number in group])
            return np.where(own == NONE, decisions[group[0]].seat, places.ravel()[own])[:, None]

        def add(group: list[int], before: Array, turns: int) -> None:
            cases = [decisions[number] for number in group]
            layer = self._add(cases, cases[0].phase, np.flatnonzero(sum(case.legal for case in cases)), before, turns)
            spots = np.arange(layer.first, layer.stop, layer.parents.shape[1])
            places[np.ix_(np.array(group), layer.actions)] = spots.reshape(len(group), -1)

        for group in by_night:
            add(group, parents(group), 0)
        # After a silent day, a seat has one decision at the vote for each thing that it can know at dawn.
        voters = by_day[: game.players]
        spoken = [parents(group) for group in voters]
        for turn in range(game.max_statements):
            seat = turn % game.players
            layer = self._add([decisions[n] for n in voters[seat]], state.TALKING, self.words, spoken[seat], turn)
            spoken[seat] = np.arange(layer.first, layer.stop).reshape(len(layer.starts), -1)
        self._first_ballot = self.size
        for index, group in enumerate(by_day):
            before = spoken[index] if index < game.players else parents(group) + np.arange(self.talks)
            add(group, before, game.max_statements)
        rows = ((places.ravel() - self._first_ballot) // self.talks).astype(np.int32)
        self._endings = np.concatenate([rows[block] for block in silent.endings])
        self._rewards = np.concatenate(silent.rewards).T.copy()

    def _add(self, cases: list[InfoState], phase: int, actions: Array, before: Array, turns: int) -> Layer:
        """`before` is [case, talk as it stood after the seat's last move]."""
        starts = np.frombuffer(bytearray().join(case.start for case in cases), self.game.rules.state)
        paths = np.array([case.path for case in cases])[:, : 0 if phase == state.TALKING else None]
        parents = np.tile(before.astype(np.int32), len(self.words) ** turns // before.shape[1])
        layer = Layer(cases[0].seat, phase, turns, starts, paths, actions, parents, self.size)
        self.layers.append(layer)
        self.size = layer.stop
        return layer

    @property
    def games(self) -> int:
        """The ways to play, counting any that a ban on lies rules out."""
        return len(self._endings) * self.talks

    @property
    def decisions(self) -> int:
        return sum(layer.parents.size for layer in self.layers)

    def statements(self, talks: Array, turns: int) -> Array:
        """[turn, talk] the actions that make up each of `talks`."""
        said: Array = self.words[talks // len(self.words) ** np.arange(turns)[:, None] % len(self.words)]
        return said

    def situations(self, what: str) -> Iterator[tuple[Layer, Array, Tables]]:
        """Every decision, a block of one layer's cells at a time, as games in which its seat is to move.

        `what` names this stage of the work.
        """
        with Meter(self.decisions, what) as meter:
            for layer in self.layers:
                for first in range(0, layer.parents.size, _ROWS_AT_ONCE):
                    cells = np.arange(first, min(first + _ROWS_AT_ONCE, layer.parents.size))
                    meter.take(len(cells))
                    cases, talks = np.divmod(cells, layer.parents.shape[1])
                    tables = resume(self.game, layer.starts.take(cases))
                    for actions in (*self.statements(talks, layer.turns), *layer.paths[cases].T):
                        impose(tables, tables.rows, actions)
                    yield layer, cells, tables

    def tabulate(self, probe: Probe) -> Array:
        """A strategy: for each sequence, the chance of its last move."""
        strategy = np.ones(self.size)
        for layer, cells, tables in self.situations("asking the agent"):
            layer.fill(strategy, cells, probe.probabilities(tables, tables.rows))
        return strategy

    def own(self, seat: int) -> list[Layer]:
        return [layer for layer in self.layers if layer.seat == seat]

    def spread(self, strategy: Array, reach: Array, layers: list[Layer]) -> None:
        """Set `reach` to the chance that a seat, for its part, plays the whole of each sequence in `layers`."""
        for layer in layers:
            np.multiply(reach[layer.parents][:, None], layer.of(strategy), out=layer.of(reach))

    def reach(self, strategy: Array) -> Array:
        reach = np.ones(self.size)
        self.spread(strategy, reach, self.layers)
        return reach

    def payoffs(self, seat: int, reach: Array, *, counting: bool = False) -> Array:
        """What the seat gets from the games that each of its sequences ends, weighted by chance and the others' reach.

        When `counting`, every game pays 1.
        """
        out, first = np.zeros(self.size), self._first_ballot
        rewards = np.ones_like(self._rewards[seat]) if counting else self._rewards[seat]
        by_talk = [vector[first:].reshape(-1, self.talks) for vector in (reach, out)]
        step, scratch = _GAMES_AT_ONCE // self.talks + 1, np.empty(self.talks)
        for low in metered(range(0, len(rewards), step)):
            part = slice(low, low + step)
            _add_endings_kernel(self._endings[part], rewards[part], seat, by_talk[0], scratch, by_talk[1])
        out /= self.deals
        return out

    def back_up(self, seat: int, values: Array, worth: Callable[[Layer, Array], Array]) -> float:
        """Add what follows each sequence to its payoff in `values`, and return the value of the whole game.

        `worth` turns a layer's [case, action, talk] values into [case, talk].
        """
        for layer in reversed(self.own(seat)):
            np.add.at(values, layer.parents.ravel(), worth(layer, layer.of(values)).ravel())
        return float(values[seat])
