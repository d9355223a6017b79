"""Playing a list of games, and handing each over as soon as it ends."""

import functools
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple, TypeVar

import numpy as np

from hiddenroles.agents.llm.usage import warnings_in
from hiddenroles.agents.records.recording import record_lines
from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.pace import metering
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.runner.transcript import TranscribedTables
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.common.fan_out import RaySpec, check_ray, fan_out
from hiddenroles.common.progress import Meter
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.tables import Tables

Result = TypeVar("Result")

VIEW_COST = 30  # roughly how many games of policies take as long as one with a quick player class


class Ended(NamedTuple):
    """Some games that have ended."""

    places: Array  # [game] in the list that was asked for
    games: Array  # [game] final states
    replaced: Array  # [game] whether a language model had a move drawn for it
    records: dict[int, str]  # by place


class Deals(NamedTuple):
    """Deals whose games have all ended. There may be none, and only records."""

    games: Array  # [deal, slot]
    replaced: Array  # [deal, slot]
    records: list[str]


def needs_views(agents: Sequence[Seated], chosen: Array) -> Array:
    """[game] whether it seats a player class or a language model. Such games are slow, and may be paid for."""
    return np.asarray(np.array([agent.reads_views for agent in agents])[chosen].any(axis=1))


def play_listed(
    game: Game, agents: list[Seated], seed: int, numbers: Array, chosen: Array, recorded: Array | bool = False
) -> Iterator[Ended]:
    """`chosen[game, seat]` indexes `agents`. Games of policies alone end together, and the others one by one."""
    slow, wanted = needs_views(agents, chosen), np.broadcast_to(recorded, len(numbers))
    costs = np.where(slow, VIEW_COST, 1)
    with Meter(int(costs.sum())) as meter:
        for logged in (False, True):
            if not len(places := np.flatnonzero(slow == logged)):
                continue
            meter.take(int(costs[places].sum()))
            for ended in _play_alike(game, agents, seed, numbers[places], chosen[places], wanted[places], logged):
                records = {int(places[row]): line for row, line in ended.records.items()}
                yield ended._replace(places=places[ended.places], records=records)


def _play_alike(
    game: Game, agents: list[Seated], seed: int, numbers: Array, seating: Array, wanted: Array, logged: bool
) -> Iterator[Ended]:
    transcribed = TranscribedTables(game, len(numbers), logged=logged) if logged or wanted.any() else None
    tables = transcribed or Tables(game, len(numbers), logged=False, skip_forced=True)
    runner = Runner(tables, agents, seating, at_once=1) if logged else Runner(tables, agents, seating)
    runner.start(tables.rows, seed, numbers)
    with metering(tables):
        if not logged:
            runner.play()
        for rows in filter(len, runner.steps()) if logged else [tables.rows]:
            kept = rows[wanted[rows]]
            lines = record_lines(transcribed, kept, seed, agents, seating) if transcribed else ()
            replaced = transcribed.replaced[rows].sum(axis=1) > 0 if transcribed else np.zeros(len(rows), bool)
            games = tables.games[rows] if logged else tables.games
            yield Ended(rows, games, replaced, dict(zip(kept.tolist(), lines, strict=True)))


def whole_deals(game: Game, needed: Array, stream: Iterable[Ended]) -> Iterator[Deals]:
    """`needed[deal, slot]` says which games there are, and a game's place is its flat index in that."""
    # Copied as plain bytes, which is many times quicker than field by field.
    state, raw = game.rules.state, np.dtype((np.void, game.rules.state.itemsize))
    games, replaced, left = np.zeros(needed.shape, raw), np.zeros(needed.shape, bool), needed.sum(axis=1)
    for played in stream:
        deals, slots = np.divmod(played.places, needed.shape[1])
        games[deals, slots], replaced[deals, slots] = played.games.view(raw), played.replaced
        ended = np.bincount(deals, minlength=len(left))
        left -= ended
        whole = (left == 0) & (ended > 0)
        yield Deals((games if whole.all() else games[whole]).view(state), replaced[whole], [*played.records.values()])


def check_spread(ray: RaySpec, agents: Iterable[Seated]) -> RaySpec:
    if check_ray(ray) and any(agent.clients for agent in agents):
        raise InputError(
            "a language model plays from this process, so that its key and its cap on calls stay here; "
            "leave out --ray, and add ,concurrency=N to its name"
        )
    return ray


def _gathered(work: Callable[[Array], Iterator[Result]], block: Array) -> list[Result]:
    return list(work(block))


def spread(
    work: Callable[[Array], Iterator[Result]], blocks: Iterable[Array], ray: RaySpec, total: int
) -> Generator[Result, None, None]:
    """All that `work` yields for each block: at once in this process, and a block at a time from Ray.

    `total` is the sum of the blocks' lengths.
    """
    with closing(fan_out(functools.partial(_gathered, work) if ray else work, blocks, ray, total, len)) as pieces:
        for results in pieces:
            yield from results


def usage_of(agents: Iterable[Seated], before: dict[str, dict[str, int]] | None = None) -> dict[str, dict[str, int]]:
    """What each language model among them has cost, by name, on top of what it had cost `before`."""
    usage = dict(before or {})
    for agent in agents:
        for name, client in agent.clients:
            usage[name] = client.usage.after(usage.get(name, {}))
    return usage


def notices_of(agents: Sequence[Seated], usage: dict[str, dict[str, int]] | None = None) -> list[str]:
    """Warnings about language models come first, so ask once they have played. `usage` stands in for their own."""
    warnings = warnings_in(usage_of(agents) if usage is None else usage)
    return list(dict.fromkeys([*warnings, *(notice for agent in agents for notice in agent.notices)]))
