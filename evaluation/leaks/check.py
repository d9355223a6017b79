"""Comparing what twin games hand to a seat."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.evaluation.leaks.drivers import Driver, ToAction, driver_for
from hiddenroles.evaluation.leaks.twins import Deviations, Twin, Twins
from hiddenroles.evaluation.leaks.values import Leaves, describe, differing, leaves_of, same

CHANNELS = ("turn", "observation", "action_mask", "reward", "done", "info", "view", "rendering")
MAX_PAIRS = 1_000_000
_TRIES_A_PAIR = 50  # in a row, since a seat may tell two games apart before it is first handed anything
_STORY_EVERY = 8  # moves, beside the seat's own turns


class LeakError(AssertionError):
    """A seat was handed something that depends on a secret."""


@dataclass(frozen=True)
class LeakCheck:
    """What `check_leaks` compared without finding a leak.

    Attributes:
        pairs: The number of pairs of games that differed in a secret and should have looked the same to a seat.
        moments: The number of points in those games at which the two were compared.
        channels: The kinds of output that were compared, such as `"observation"` and `"info"`.
    """

    pairs: int
    moments: int
    channels: tuple[str, ...]

    def __str__(self) -> str:
        return f"no leak in {self.pairs:,} pairs of twin games, at {self.moments:,} moments: {', '.join(self.channels)}"


def _channel(path: str) -> str:
    return re.split(r"[.\[]", path)[0]


def twin_games(make_env: Callable[[], Any], seed: int, to_action: ToAction | None = None) -> Iterator[Twins]:
    """Endless pairs, for each seat in turn. Every game gets a new env, so that it owes nothing to the last."""
    probe, deviations = driver_for(make_env()), Deviations()
    for number in itertools.count():
        generator = np.random.default_rng([seed, number])
        game_seed = int(generator.integers(2**31))
        drivers = driver_for(make_env()), driver_for(make_env())
        if drivers[0].tables is drivers[1].tables:
            raise InputError("make_env must build a new env each time that it is called")
        seats = probe.seats(game_seed)
        yield Twins(drivers, seats[number % len(seats)], generator, deviations, game_seed, to_action)


@dataclass(frozen=True)
class Checker:
    make_env: Callable[[], Any]
    ignored: tuple[str, ...] = ()
    told: Callable[[Any, str], Any] | None = None
    to_action: ToAction | None = None

    def look(self, twin: Twin) -> Leaves | None:
        driver, own_turn = twin.driver, twin.driver.mover == twin.agent
        if "turn" in self.ignored and not own_turn:
            return None
        handed = {"turn": " ".join(twin.asked)} | driver.handed(twin.agent)
        parts = self._parts(handed)
        if own_turn or twin.moves % _STORY_EVERY == 0:
            parts |= self._parts(driver.stories(twin.agent))
        return parts

    def _parts(self, handed: dict[str, Any]) -> Leaves:
        return {path: part for name, value in handed.items() for path, part in leaves_of(value, name, self.ignored)}

    def compare(self, twins: Twins) -> Iterator[Leaves]:
        """Yields what the seat was handed, each time that it was the same although a secret differed."""
        looks: list[list[int]] = []  # each game's steps so far
        for _ in twins.moments():
            if self.told:
                told = (self._parts({"told": self.told(twin.driver.env, twin.agent)}) for twin in twins.games)
                if differing(*told):
                    return
            looks.append([len(twin.actions) for twin in twins.games])
            first, second = (self.look(twin) for twin in twins.games)
            if first is None or second is None:
                continue
            if paths := differing(first, second):
                for twin, steps, parts in zip(twins.games, zip(*looks, strict=True), (first, second), strict=True):
                    self._check_repeatable(twin, steps, paths[0], parts.get(paths[0]))
                raise _leak(twins, paths, first, second)
            if twins.differ():
                yield first

    def _check_repeatable(self, twin: Twin, looks: Sequence[int], path: str, part: Any) -> None:
        """Noise is no leak, but it would hide one."""
        for _ in range(3):
            again = Twin(driver_for(self.make_env()), twin.agent, twin.seed, twin.deal, self.to_action)
            for steps, action in enumerate(twin.actions):
                if steps in looks:
                    self.look(again)
                again.play(action)
            if not same(part, (self.look(again) or {}).get(path)):
                raise InputError(
                    f"{path} changes when the same game is played again, so it cannot be checked; "
                    "draw its randomness from reset's seed, or list it in `ignore`"
                )


def _names(driver: Driver, path: str) -> Sequence[str]:
    name = "action_names" if "action_mask" in path else "feature_names"
    return list(getattr(driver.env, name, None) or getattr(driver.env.unwrapped, name))


def _leak(twins: Twins, paths: list[str], first: Leaves, second: Leaves) -> LeakError:
    twin, path = twins.games[0], paths[0]
    channels = ", ".join(dict.fromkeys(map(_channel, paths)))
    difference = describe(path, first.get(path), second.get(path), _names(twin.driver, path))
    lines = [
        f"a secret leaks to {twin.agent} through: {channels}",
        f"Two games look the same to that seat, but {difference}.",
        "To see it, give each of two new envs its reset and then step through its actions:",
    ]
    for twin in twins.games:
        lines += [f"  reset(seed={twin.seed}, options={twin.options})", f"    actions: {twin.actions}"]
    return LeakError("\n".join(lines))


def check_leaks(
    make_env: Callable[[], Any],
    *,
    pairs: int = 200,
    seed: int = 0,
    ignore: Sequence[str] = (),
    told: Callable[[Any, str], Any] | None = None,
    action: ToAction | None = None,
) -> LeakCheck:
    """Check that your wrapper or variant of an environment tells no seat what the rules hide from it.

    It plays pairs of games that differ only in things that one seat has not witnessed. Everything that the environment
    hands to that seat must then be the same in both.

    Args:
        make_env: A function with no arguments that builds a new wrapper or subclass of a game's AEC environment, its
            Parallel environment or `SingleSeatEnv`.
        pairs: The number of pairs of games to compare, from 1 to a million. Rare secrets need more.
        seed: Fixes the games and their random moves.
        ignore: Outputs that no player is given, such as `["info.critic_state"]`. Each starts with a channel: `turn`,
            `observation`, `action_mask`, `reward`, `done`, `info`, `view` or `rendering`.
        told: A function `told(env, agent)` that returns what your variant tells a seat on purpose. Games are compared
            only while they agree in that too.
        action: A function `action(env, move)` that turns a move's name into your environment's action. It is needed
            only if your actions are not the game's action ids.

    Returns:
        A `LeakCheck` that says how much was compared.

    Raises:
        LeakError: A secret leaks. The message names the seat and the output, and gives the moves that show it.
        ValueError: The environment cannot be checked, for example because it is random apart from its seed.
    """
    pairs, seed = check_whole("pairs", pairs, 1, MAX_PAIRS), check_seed(seed)
    for name, function in {"make_env": make_env, "told": told, "action": action}.items():
        if not callable(function) and (function is not None or name == "make_env"):
            raise InputError(f"{name} must be a function, not {quote(function)}")
    if not isinstance(ignore, list | tuple) or not all(isinstance(path, str) for path in ignore):
        raise InputError(f'ignore must be a list of paths such as "info.critic_state", not {quote(ignore)}')
    for path in ignore:
        check_choice("channel in ignore:", _channel(path), CHANNELS)

    checker, games = Checker(make_env, tuple(ignore), told, action), twin_games(make_env, seed, action)
    moments, paths = 0, set[str]()
    for done in range(pairs):
        before = moments
        for twins in itertools.islice(games, _TRIES_A_PAIR):
            for parts in checker.compare(twins):
                moments += 1
                paths |= parts.keys()
            if moments > before:
                break
        else:
            raise InputError(
                f"after {done:,} of {pairs:,} pairs, {_TRIES_A_PAIR} tries gave no two games that differ in a secret "
                "and look the same to a seat, so there is nothing to check"
            )
    if all(path.endswith(".keys()") for path in paths if _channel(path) == "observation"):
        raise InputError("ignore leaves nothing of the observation, so there is nothing to check")
    return LeakCheck(pairs, moments, tuple(sorted(set(map(_channel, paths)), key=CHANNELS.index)))
