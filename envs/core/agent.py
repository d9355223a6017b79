"""The two forms of an agent. Neither is ever handed the environment, the state or the seed."""

from typing import Protocol, TypeAlias

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.events import Event


class Policy(Protocol):
    """An agent that is a function from observations to the probabilities of moves.

    It must treat each row alone and keep no memory, because one call's rows come from many seats, some of them in the
    same deal. It is not asked when a seat has only one legal move.
    """

    def __call__(self, observation: Array, action_mask: Array, /) -> Array:
        """Give the probability of each move, for n decisions at once.

        Args:
            observation: An int8 array [n, features] of what each seat knows.
            action_mask: An int8 array [n, actions] that is 1 for each legal move.

        Returns:
            An array [n, actions]. Each row must sum to 1 within 0.001, and put at most 1e-6 on illegal moves.
        """


class Player(Protocol):
    """An agent that reads events and may keep a memory.

    Pass the class itself as the agent. Each seat of each game gets its own instance, made with no arguments.
    """

    def choose(self, view: list[Event], moves: list[str], /) -> str:
        """Choose a move. It is not called when the seat has only one legal move.

        Args:
            view: The events that this seat has witnessed so far, as `env.view(seat)` returns them.
            moves: The names of the legal moves, such as `"vote player_2"`.

        Returns:
            One of `moves`, or a `Reply` that adds the player's own words to a statement.
        """


Agent: TypeAlias = Policy | type[Player]
