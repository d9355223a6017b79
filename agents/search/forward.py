"""The forward model: from a view alone to games that can be stepped and played out."""

from collections.abc import Sequence
from typing import Self, cast

import numpy as np

from hiddenroles.agents.beliefs.evidence import DEFAULT_NOISE, NoisyModel
from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.agents.beliefs.worlds import any_world, world_source
from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.search_name import MAX_WORLDS
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.batch import Batch, largest_batch
from hiddenroles.envs.engine.branching import copy_rows, without_log
from hiddenroles.envs.engine.tables import Tables


def observation_of(view: list[Event]) -> dict[str, Array]:
    """Work out a seat's observation from its view, so that a player class can ask a policy.

    Args:
        view: A seat's whole view, from `env.view(seat)`.

    Returns:
        The `"observation"` and the `"action_mask"` that `env.observe(seat)` gives at that moment.

    Raises:
        ValueError: This is the public's view, or no game gives it.
    """
    if (checked := CheckedView(view)).seat == NONE:
        raise InputError("only a seat has an observation, and this is the public's view")
    world = any_world(checked)
    return {
        "observation": world.features(world.rows, np.array([checked.seat]), OBSERVATION)[0],
        "action_mask": world.legal[0] * (world.seats[0] == checked.seat),
    }


class Worlds(Batch):
    """A batch of games that fit a view, each at the moment at which the view ends.

    It has all the methods of a `Batch` whose rows play one game each. The worlds are drawn as by `sample_worlds`.

    Args:
        view: A seat's view or the public's, from `env.view(...)` at any point in a game.
        count: The number of worlds, from 1 to 10,000.
        model: The policy that every seat is supposed to have played so far, or its name or path.
        noise: The share of those moves that are supposed to have been random instead, from 0 to 1.
        seed: Fixes which worlds are drawn, and their luck from here on.

    Attributes:
        seat: The number of the viewer's seat, or -1 for the public.
        feature_names: A name for each position of an observation.
        action_names: A name for each action id. Seats are counted from the mover, as in `"vote +2"`.
        replaced: As in any batch, but always False, since an illegal action raises an error.

    Raises:
        ValueError: No game gives this view, or the model could not have played that way.
    """

    def __init__(
        self,
        view: list[Event],
        count: int,
        *,
        model: AgentSpec = "scripted",
        noise: float = DEFAULT_NOISE,
        seed: int = 0,
    ) -> None:
        count, generator = check_whole("count", count, 1, MAX_WORLDS), np.random.default_rng(check_seed(seed))
        checked = CheckedView(view)
        source = world_source(checked.game, NoisyModel(model, checked.game, noise))
        self._start(without_log(source.draw(checked, count, generator)), checked.seat)

    def _start(self, tables: Tables, seat: int) -> None:
        self.seat, tables.skip_forced = seat, False
        self._hold(tables, 0, False, 1, "raise")

    def branch(self, moves: Sequence[str]) -> Self:
        """Try each of some moves in every world, and leave these worlds as they are.

        Args:
            moves: The names of moves that are legal in every world, such as `"vote player_2"`.

        Returns:
            New `Worlds` with n rows for each move: first all that follow the first move, and so on. A world has the
            same luck after each move, so that differences between moves show in fewer worlds.
        """
        tables, most = self._tables, largest_batch(self._game) // len(self)
        if isinstance(moves, str) or not isinstance(moves, Sequence) or not 1 <= len(moves) <= most:
            raise InputError(f"moves must be a list of 1 to {most:,} names of moves, not {quote(moves)}")
        if tables.seats[0] == NONE or (tables.seats != tables.seats[0]).any():
            raise InputError("to branch, the same seat must be to move in every world; otherwise, use step")
        legal = tables.legal_moves(0)
        for move in moves:
            if not isinstance(move, str) or move not in legal:
                raise tables.refusal(0, move)
            if not (allowed := tables.legal[:, legal[move]]).all():
                raise tables.refusal(row := int(allowed.argmin()), legal[move], f"row {row}: ")
        branched = object.__new__(type(self))
        branched._start(after_each(tables, np.array([legal[move] for move in moves])), self.seat)
        return branched

    def play_out(self, policies: AgentSpec | Sequence[AgentSpec]) -> Array:
        """Play a copy of each world to its end, and leave these worlds as they are.

        Args:
            policies: The policy for all seats, or a list with one for each seat. A name or a path will do.

        Returns:
            The float32 rewards [n, players], also of worlds that had ended already.
        """
        game, listed = self._game, policies if isinstance(policies, list | tuple) else [policies]
        if listed is policies and len(listed) != game.players:
            raise InputError(f"give one policy, or one for each of the {game.players} seats, not {len(listed)}")
        agents = [Seated(cast(AgentSpec, policy), game) for policy in listed]
        if readers := [agent.name for agent in agents if agent.reads_views]:
            raise InputError(f"{readers[0]} reads views, which a batch does not keep; for that, use sample_worlds")
        tables = without_log(copy_rows(self._tables, self._tables.rows))
        Runner(tables, agents, np.tile(np.arange(game.players) % len(agents), (len(self), 1))).play(_going(tables))
        return np.asarray(tables.games["reward"][:, : game.players], np.float32)


def _going(tables: Tables) -> Array:
    """The rows whose games go on, once forced moves are played: a policy is not asked about those."""
    tables.move(tables.rows, np.full(len(tables.rows), NONE))
    return np.flatnonzero(tables.seats != NONE)


def after_each(worlds: Tables, actions: Array) -> Tables:
    """Row `k * n + i` is world i after action k."""
    branched = copy_rows(worlds, np.tile(worlds.rows, len(actions)))
    branched.move(branched.rows, actions.repeat(len(worlds.rows)))
    return branched
