"""One Night Werewolf. Each function takes the game's options as keyword arguments."""

from collections.abc import Sequence
from typing import Any

from hiddenroles.common.arrays import Array
from hiddenroles.envs.adapters.aec import GameEnv
from hiddenroles.envs.adapters.constructors import make_batch, make_env, make_parallel_env
from hiddenroles.envs.adapters.parallel import ParallelGameEnv
from hiddenroles.envs.engine.batch import Batch

__all__ = ["batch", "env", "parallel_env", "raw_env"]


def env(**options: Any) -> GameEnv:
    """Make One Night Werewolf as a PettingZoo AEC environment, in which seats move one at a time.

    The environment checks moves itself and has no wrappers, so `raw_env` is this same function.

    Args:
        **options: Any of the game options and environment keywords below.

    Game options:
        players: The number of seats, 3 to 10. The default is 5.
        edition: Sets the deck and the names shown for roles: `"classic"` (the default), `"halloween"`, `"superhuman"`,
            `"monster"` or `"yokai"`. `"ultimate"` also plays by the rules of One Night Ultimate Werewolf.
        deck: A list of `players` + 1 or + 2 role names, or + 3 in `"ultimate"`, that replaces the edition's deck. It
            may mix editions and house roles.
        talk_rounds: How many times each seat may speak before the vote, 0 to 8. The default is 2.
        vocabulary: `"full"` (the default) allows every statement. `"roles"` leaves only `pass` and `say role`.
        talk: `"free"` (the default) allows lies. `"honest"` makes every lie an illegal move.
        fixed_deal: A list of role names like `deck`, dealt in that order in every game and known to all. It
            cannot be given together with `deck`.
        scattered_vote: The ending when a wolf is seated and nobody dies: `"wolves"` (the default) or `"draw"`.
        lone_wolf: In `"ultimate"`, whether a wolf that wakes alone may look at one spare. The default is False.
        roles: Up to 10 house roles for the deck to name, as in `{"apprentice": {"looks_at": "spare"}}`.
            docs/house-roles.md lists the fields. The default is None.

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
    return make_env("one-night", options)


raw_env = env  # there are no wrappers to leave off


def parallel_env(**options: Any) -> ParallelGameEnv:
    """Make One Night Werewolf as a PettingZoo Parallel environment.

    Each step plays the action of the seat to move, `agent_selection`, and ignores the others.

    Args:
        **options: Any of the game options and environment keywords below.

    Game options:
        players: The number of seats, 3 to 10. The default is 5.
        edition: Sets the deck and the names shown for roles: `"classic"` (the default), `"halloween"`, `"superhuman"`,
            `"monster"` or `"yokai"`. `"ultimate"` also plays by the rules of One Night Ultimate Werewolf.
        deck: A list of `players` + 1 or + 2 role names, or + 3 in `"ultimate"`, that replaces the edition's deck. It
            may mix editions and house roles.
        talk_rounds: How many times each seat may speak before the vote, 0 to 8. The default is 2.
        vocabulary: `"full"` (the default) allows every statement. `"roles"` leaves only `pass` and `say role`.
        talk: `"free"` (the default) allows lies. `"honest"` makes every lie an illegal move.
        fixed_deal: A list of role names like `deck`, dealt in that order in every game and known to all. It
            cannot be given together with `deck`.
        scattered_vote: The ending when a wolf is seated and nobody dies: `"wolves"` (the default) or `"draw"`.
        lone_wolf: In `"ultimate"`, whether a wolf that wakes alone may look at one spare. The default is False.
        roles: Up to 10 house roles for the deck to name, as in `{"apprentice": {"looks_at": "spare"}}`.
            docs/house-roles.md lists the fields. The default is None.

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
    return make_parallel_env("one-night", options)


def batch(games: int | Sequence[int] | Array, **options: Any) -> Batch:
    """Make many games of One Night Werewolf that one call steps together.

    Args:
        games: A size n, or a list of game numbers. Given a size, row i plays the seed's games i, i + n, i + 2n and so
            on, and starts the next in the step that ends one. Given a list, row i plays `games[i]` once. The batch's
            arrays may take up to 8 GB.
        **options: Any of the game options and batch keywords below.

    Game options:
        players: The number of seats, 3 to 10. The default is 5.
        edition: Sets the deck and the names shown for roles: `"classic"` (the default), `"halloween"`, `"superhuman"`,
            `"monster"` or `"yokai"`. `"ultimate"` also plays by the rules of One Night Ultimate Werewolf.
        deck: A list of `players` + 1 or + 2 role names, or + 3 in `"ultimate"`, that replaces the edition's deck. It
            may mix editions and house roles.
        talk_rounds: How many times each seat may speak before the vote, 0 to 8. The default is 2.
        vocabulary: `"full"` (the default) allows every statement. `"roles"` leaves only `pass` and `say role`.
        talk: `"free"` (the default) allows lies. `"honest"` makes every lie an illegal move.
        fixed_deal: A list of role names like `deck`, dealt in that order in every game and known to all. It
            cannot be given together with `deck`.
        scattered_vote: The ending when a wolf is seated and nobody dies: `"wolves"` (the default) or `"draw"`.
        lone_wolf: In `"ultimate"`, whether a wolf that wakes alone may look at one spare. The default is False.
        roles: Up to 10 house roles for the deck to name, as in `{"apprentice": {"looks_at": "spare"}}`.
            docs/house-roles.md lists the fields. The default is None.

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
    return make_batch("one-night", games, options)
