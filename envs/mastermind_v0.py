"""Who Is the Mastermind? Each function takes the game's options as keyword arguments."""

from collections.abc import Sequence
from typing import Any

from hiddenroles.common.arrays import Array
from hiddenroles.envs.adapters.aec import GameEnv
from hiddenroles.envs.adapters.constructors import make_batch, make_env, make_parallel_env
from hiddenroles.envs.adapters.parallel import ParallelGameEnv
from hiddenroles.envs.engine.batch import Batch

__all__ = ["batch", "env", "parallel_env", "raw_env"]


def env(**options: Any) -> GameEnv:
    """Make Who Is the Mastermind? as a PettingZoo AEC environment, in which seats move one at a time.

    The environment checks moves itself and has no wrappers, so `raw_env` is this same function.

    Args:
        **options: Any of the game options and environment keywords below.

    Game options:
        players: The number of seats, 4 to 8. The default is 5.
        talk_rounds: How many times each seat may speak in each discussion, 0 to 4. The default is 1.
        max_rounds: The round after which the monster arrives, 1 to 30. The default is 10.
        obstacle_chance: The chance of an obstacle each time that the party moves, 0 to 1. The default is 1/6.
        chase_rounds: How many rounds the party has to catch an exposed mastermind, 1 to 10. The default is 5.
        chase_rooms: The exposed mastermind's head start in rooms, 1 to 10. The default is 3.
        cards: Numbers of copies to change, such as `{"tentacles": 1}`. A card may have 0 to 9 copies, but `bluff` at
            most 5 a seat, and each weapon and `true_mastermind` at most 1.
        weapons: Weapon values to change, such as `{"rope": {"attack": 3, "frees": True}}`. `attack` and `defence` are 0
            to 9, and `frees` and `breaks` are True or False.
        search_deck: How many cards each family gives to the search deck, 0 to 99 each. The default is `{"hint": 7,
            "interference": 14, "search": 12, "weapon": 7}`.
        monster_spares_mastermind: If False, a mastermind that is left behind and cannot return dies. The default is
            True.
        spirits_score: In a duel, the dead win with the side that they back (`"backed"`, the default) or with their own
            (`"team"`).

    Environment keywords:
        render_mode: `"ansi"` makes `render` return the story so far, `"human"` prints it as it happens, and
            `"rgb_array"` makes `render` return a picture of the table. The default, None, renders nothing.
        viewer: Whose knowledge is rendered: `"public"` (the default), a seat such as `"player_0"`, or `"all"`.
        language: The language of what is rendered: `"en"` (the default) or `"ja"`.
        observation_mask: Whether observations have an `observation_mask` key. The default is True.
        on_illegal: `"raise"` (the default) raises `IllegalMoveError` for an illegal move. `"random"` plays a random
            legal move instead, and counts it in `infos[agent]["illegal_moves"]`.

    Returns:
        A `GameEnv`. Call its `reset` to deal a game.
    """
    return make_env("mastermind", options)


raw_env = env  # there are no wrappers to leave off


def parallel_env(**options: Any) -> ParallelGameEnv:
    """Make Who Is the Mastermind? as a PettingZoo Parallel environment.

    Each step plays the action of the seat to move, `agent_selection`, and ignores the others.

    Args:
        **options: Any of the game options and environment keywords below.

    Game options:
        players: The number of seats, 4 to 8. The default is 5.
        talk_rounds: How many times each seat may speak in each discussion, 0 to 4. The default is 1.
        max_rounds: The round after which the monster arrives, 1 to 30. The default is 10.
        obstacle_chance: The chance of an obstacle each time that the party moves, 0 to 1. The default is 1/6.
        chase_rounds: How many rounds the party has to catch an exposed mastermind, 1 to 10. The default is 5.
        chase_rooms: The exposed mastermind's head start in rooms, 1 to 10. The default is 3.
        cards: Numbers of copies to change, such as `{"tentacles": 1}`. A card may have 0 to 9 copies, but `bluff` at
            most 5 a seat, and each weapon and `true_mastermind` at most 1.
        weapons: Weapon values to change, such as `{"rope": {"attack": 3, "frees": True}}`. `attack` and `defence` are 0
            to 9, and `frees` and `breaks` are True or False.
        search_deck: How many cards each family gives to the search deck, 0 to 99 each. The default is `{"hint": 7,
            "interference": 14, "search": 12, "weapon": 7}`.
        monster_spares_mastermind: If False, a mastermind that is left behind and cannot return dies. The default is
            True.
        spirits_score: In a duel, the dead win with the side that they back (`"backed"`, the default) or with their own
            (`"team"`).

    Environment keywords:
        render_mode: `"ansi"` makes `render` return the story so far, `"human"` prints it as it happens, and
            `"rgb_array"` makes `render` return a picture of the table. The default, None, renders nothing.
        viewer: Whose knowledge is rendered: `"public"` (the default), a seat such as `"player_0"`, or `"all"`.
        language: The language of what is rendered: `"en"` (the default) or `"ja"`.
        observation_mask: Whether observations have an `observation_mask` key. The default is True.
        on_illegal: `"raise"` (the default) raises `IllegalMoveError` for an illegal move. `"random"` plays a random
            legal move instead, and counts it in `infos[agent]["illegal_moves"]`.

    Returns:
        A `ParallelGameEnv`. Call its `reset` to deal a game.
    """
    return make_parallel_env("mastermind", options)


def batch(games: int | Sequence[int] | Array, **options: Any) -> Batch:
    """Make many games of Who Is the Mastermind? that one call steps together.

    Args:
        games: A size n, or a list of game numbers. Given a size, row i plays the seed's games i, i + n, i + 2n and so
            on, and starts the next in the step that ends one. Given a list, row i plays `games[i]` once. The batch's
            arrays may take up to 8 GB.
        **options: Any of the game options and batch keywords below.

    Game options:
        players: The number of seats, 4 to 8. The default is 5.
        talk_rounds: How many times each seat may speak in each discussion, 0 to 4. The default is 1.
        max_rounds: The round after which the monster arrives, 1 to 30. The default is 10.
        obstacle_chance: The chance of an obstacle each time that the party moves, 0 to 1. The default is 1/6.
        chase_rounds: How many rounds the party has to catch an exposed mastermind, 1 to 10. The default is 5.
        chase_rooms: The exposed mastermind's head start in rooms, 1 to 10. The default is 3.
        cards: Numbers of copies to change, such as `{"tentacles": 1}`. A card may have 0 to 9 copies, but `bluff` at
            most 5 a seat, and each weapon and `true_mastermind` at most 1.
        weapons: Weapon values to change, such as `{"rope": {"attack": 3, "frees": True}}`. `attack` and `defence` are 0
            to 9, and `frees` and `breaks` are True or False.
        search_deck: How many cards each family gives to the search deck, 0 to 99 each. The default is `{"hint": 7,
            "interference": 14, "search": 12, "weapon": 7}`.
        monster_spares_mastermind: If False, a mastermind that is left behind and cannot return dies. The default is
            True.
        spirits_score: In a duel, the dead win with the side that they back (`"backed"`, the default) or with their own
            (`"team"`).

    Batch keywords:
        seed: Together with a game's number, it fixes that game's deal. The default is 0.
        threads: How many threads share each step, from 1 (the default) to 256. Results do not depend on it.
            The environment variable `HIDDENROLES_THREADS` caps it.
        skip_forced: If True, a seat that has only one legal move plays it without being asked. Who is asked then
            reveals secrets, so keep seats and step counts from agents. The default is False.
        on_illegal: With `"raise"` (the default), one illegal action raises `IllegalMoveError` and no row moves.
            `"random"` plays a random legal move instead, and flags the row in `replaced`.

    Returns:
        A `Batch` whose games are already dealt, so it needs no reset.
    """
    return make_batch("mastermind", games, options)
