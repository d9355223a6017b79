"""An agent in a seat: asking it for moves, and checking its answers."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from hiddenroles.agents.factories import SeededFactory, is_player, makes_players
from hiddenroles.agents.llm.player import ModelPlayer
from hiddenroles.agents.llm.traces import deciding_at
from hiddenroles.agents.llm.usage import ModelError, NoLegalAnswerError
from hiddenroles.agents.lookup import AgentSpec, load, name_of
from hiddenroles.agents.mixture import Mixture, draw_members
from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.policies.uniform import UniformPolicy
from hiddenroles.agents.provenance import examine
from hiddenroles.agents.runner.sampling import draw_actions, fault_in
from hiddenroles.agents.runner.transcript import TranscribedTables
from hiddenroles.agents.scripted import ScriptedPolicy
from hiddenroles.agents.simple import SimplePolicy
from hiddenroles.agents.speech import Reply, notices_about
from hiddenroles.common.arrays import Array, as_array, plain_array
from hiddenroles.common.errors import AgentError, quote
from hiddenroles.common.threads import chosen_limit
from hiddenroles.envs.core.agent import Player, Policy
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables

if TYPE_CHECKING:
    from hiddenroles.agents.llm.client import ModelClient


def _own_seed(key: int, seat: int) -> int:
    """The game's key gives away the deal, so a seat gets only a one-way hash of it."""
    return int.from_bytes(hashlib.blake2b(f"{key} {seat}".encode(), digest_size=7).digest(), "little")


class Seated:
    """An agent of any form, ready to be asked for moves. A mixture passes each question on to one of its `members`."""

    def __init__(self, agent: AgentSpec, game: Game) -> None:
        chosen_limit()  # a bad limit is refused here, and not blamed on the first agent to read it
        self.name = name_of(agent)
        self.agent = load(agent, game)
        self.notices = examine(agent)  # what a reader of its figures should know
        self.reads_views = makes_players(self.agent)  # if so, its tables must keep a log
        is_model = isinstance(self.agent, type) and issubclass(self.agent, ModelPlayer)
        self.client = cast(ModelPlayer, self.agent).client if is_model else None
        self._players: dict[int, dict[int, Player]] = {}  # by row, then seat
        self._newest: Player | None = None
        self._once = notices_about(f"the agent {self.name}")
        self.members: list[Seated] = []  # none of them is a mixture
        self._shares = np.ones(1)
        if isinstance(self.agent, Mixture):
            self._seat_members(self.agent, game)

    def _seat_members(self, mixture: Mixture, game: Game) -> None:
        parts = [Seated(member, game) for member in mixture.members]
        self.members = [member for part in parts for member in part.members or [part]]
        self._shares = np.concatenate([share * part._shares for part, share in zip(parts, mixture.shares, strict=True)])
        self._limits = self._shares.cumsum()[:-1]
        self.notices += [notice for part in parts for notice in part.notices]
        self.reads_views = any(part.reads_views for part in parts)
        for member in self.members if mixture.name else ():
            member.name = self.name

    @property
    def clients(self) -> list[tuple[str, "ModelClient"]]:
        """Of the language model that it is, or those among its members, each with its name."""
        return [(agent.name, agent.client) for agent in self.members or [self] if agent.client]

    @property
    def is_thread_safe(self) -> bool:
        """Only our own policies are known to be. A subclass, of them or of this class, may keep notes."""
        ours = ScriptedPolicy, SimplePolicy, UniformPolicy, NeuralPolicy
        return type(self) is Seated and all(type(each.agent) in ours for each in self.members or [self])

    def member_in(self, tables: Tables, row: int, seat: int) -> "Seated":
        """Who plays that seat of that game."""
        if not self.members:
            return self
        return self.members[int(draw_members(self._limits, tables.games["key"][[row]], np.array([seat]))[0])]

    def name_in(self, tables: Tables, row: int, seat: int) -> str:
        """For a record. A mixture with a name of its own, such as `crowd`, goes by that."""
        unnamed = isinstance(self.agent, Mixture) and not self.agent.name
        return self.member_in(tables, row, seat).name if unnamed else self.name

    def forget(self, rows: Array) -> None:
        """Drop the players of the games in `rows`, whose memories must not reach the next."""
        if self._players:
            for row in rows.tolist():
                self._players.pop(row, None)
        for member in self.members if self.reads_views else ():
            member.forget(rows)

    def choose(self, tables: Tables, rows: Array) -> Array:
        """A legal action for the seat to move in each of `rows`."""
        return self._ask_members(tables, rows) if self.members else self._ask(tables, rows)

    def _ask(self, tables: Tables, rows: Array) -> Array:
        if self.reads_views:
            return np.array([self.accept(tables, row, self.question(tables, row)()) for row in rows.tolist()], np.int64)
        return self._ask_policy(tables, rows)

    def _ask_members(self, tables: Tables, rows: Array) -> Array:
        drawn = draw_members(self._limits, tables.games["key"][rows], tables.seats[rows])
        actions = np.empty(len(rows), np.int64)
        for index in np.bincount(drawn).nonzero()[0].tolist():
            own = (drawn == index).nonzero()[0]
            actions[own] = self.members[index]._ask(tables, rows[own])
        return actions

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except ModelError as error:
            raise AgentError(f"the agent {self.name} cannot go on: {error}") from None
        except (Exception, SystemExit) as error:
            raise AgentError(f"the agent {self.name} raised {type(error).__name__}: {error}") from error

    def _refusal(self, tables: Tables, row: int, fault: str) -> AgentError:
        state, game = tables.games[row], tables.game
        return AgentError(
            f"the agent {self.name} {fault} "
            f"(as {game.agents[state.seat]}, in the {game.phases[state.phase]} phase of game {state.number})"
        )

    def probabilities_for(self, observation: Array, legal: Array) -> Array:
        """A policy's answer, as floats of the right shape. Their values are still to be checked."""
        with self._blamed():
            answer = cast(Policy, self.agent)(observation, legal.copy())
        if (probabilities := as_array(answer)).dtype.kind not in "biuf":
            raise AgentError(f"the agent {self.name} returned {quote(answer)}, not probabilities")
        if probabilities.shape != legal.shape:
            raise AgentError(
                f"the agent {self.name} returned shape {list(probabilities.shape)}, "
                f"not {list(legal.shape)}: a probability for each action of each row"
            )
        return plain_array(probabilities, np.float64)

    def _ask_policy(self, tables: Tables, rows: Array) -> Array:
        seats, legal = tables.seats[rows], tables.legal.take(rows, axis=0)
        observation = tables.features(rows, seats, OBSERVATION)
        probabilities, actions = self.probabilities_for(observation, legal), np.empty(len(rows), np.int64)
        keys, moves = tables.games["key"][rows], tables.games["moves"][rows]
        bad = draw_actions(probabilities, legal, keys, seats, moves, actions)
        if bad != NONE:
            fault = fault_in(probabilities[bad], legal[bad], tables.game.move_names[seats[bad]])
            raise self._refusal(tables, rows[bad], fault)
        self._decided(tables, rows, observation, legal, probabilities, actions)
        return actions

    def _decided(
        self, tables: Tables, rows: Array, observation: Array, legal: Array, probabilities: Array, actions: Array
    ) -> None:
        """Where a trainer records a policy's decisions."""

    def _new_player(self, key: int, seat: int) -> Player:
        with self._blamed():
            if isinstance(self.agent, SeededFactory):
                return self.agent(_own_seed(key, seat))
            player = cast(Callable[[], Player], self.agent)()
        if not is_player(player):
            raise AgentError(f"the agent {self.name} made {quote(player)}, not a player with choose(view, moves)")
        if player is self._newest:
            self._once.give("gives every seat one player, so what it remembers leaks between them")
        self._newest = player
        return player

    def question(self, tables: Tables, row: int, place: dict[str, Any] | None = None) -> Callable[[], object]:
        """For a player class: a call that asks the seat to move. It touches no table, so any thread may make it.

        `place` is for a language model's trace.
        """
        seat, moves = int(tables.seats[row]), list(tables.legal_moves(row))
        view = tables.view(row, tables.game.agents[seat])
        players, key = self._players.setdefault(row, {}), int(tables.games["key"][row])

        def ask() -> object:
            if seat not in players:
                players[seat] = self._new_player(key, seat)
            with self._blamed(), deciding_at(place):
                try:
                    return players[seat].choose(view, moves)
                except NoLegalAnswerError as error:
                    if self.client and isinstance(tables, TranscribedTables):  # other tables could not count it
                        return error
                    raise

        return ask

    def accept(self, tables: Tables, row: int, answer: object) -> int:
        """The action for the answer to a `question`."""
        if self.client and isinstance(answer, NoLegalAnswerError) and isinstance(tables, TranscribedTables):
            return tables.replacement(row)
        moves = tables.legal_moves(row)
        if not isinstance(answer, str) or answer not in moves:
            raise self._refusal(tables, row, f"chose {quote(answer)}, which is not one of its legal moves")
        if isinstance(answer, Reply):
            self._once.give(*answer._lost)
            if isinstance(tables, TranscribedTables):
                tables.remark(row, answer.speech)
            elif answer.speech:
                self._once.give("gave speech, which nobody hears in games for training")
        return moves[answer]
