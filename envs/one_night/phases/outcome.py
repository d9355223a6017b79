"""The endings and the points."""

from hiddenroles.envs.core.arithmetic import has, only
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.structs import EVERYONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import events, roles, state
from hiddenroles.envs.one_night.config import Config
from hiddenroles.envs.one_night.state import State


@rule
def holders(game: State, config: Config, cards: int) -> int:
    """The seats whose card is in the group `cards`."""
    seats = 0
    for seat in range(config.players):
        if has(cards, game.role[seat]):
            seats |= only(seat)
    return seats


@rule
def _hid_a_wolf(game: State, config: Config) -> bool:
    for spare in range(config.spares):
        if has(game.hidden, spare) and has(config.groups.wolves, game.role[config.players + spare]):
            return True
    return False


@rule
def _outcome(game: State, config: Config) -> tuple[int, int]:
    """The ending and its winners: the first that applies."""
    wolves, tanners = holders(game, config, config.groups.wolves), holders(game, config, config.groups.tanners)
    if tanners & game.executed:
        return state.TANNER_WINS, tanners & game.executed
    if not wolves and not game.executed:
        return state.PEACE, holders(game, config, ~config.groups.tanners)
    if not wolves:
        return state.ALL_LOSE, 0
    if wolves & game.executed:
        return state.VILLAGE_WINS, holders(game, config, config.groups.village_side)
    if holders(game, config, only(roles.GJ_HUNTER)) & ~game.executed and _hid_a_wolf(game, config):
        return state.GOOD_JOB, holders(game, config, config.groups.village_side)
    if not game.executed and config.scatter_draws:
        return state.DRAW, 0
    return state.WOLVES_WIN, holders(game, config, config.groups.wolf_side)


@rule
def _ultimate_outcome(game: State, config: Config) -> tuple[int, int]:
    groups, dead = config.groups, game.executed
    wolves, dead_tanners = holders(game, config, groups.wolves), holders(game, config, groups.tanners) & dead
    village, minions = holders(game, config, groups.village_side), holders(game, config, groups.wolf_side) & ~wolves
    if wolves & dead:
        return state.VILLAGE_WINS, village | dead_tanners
    if dead_tanners:
        return state.TANNER_WINS, dead_tanners | (0 if wolves else minions)
    if wolves and not dead and config.scatter_draws:
        return state.DRAW, 0
    if wolves:
        return state.WOLVES_WIN, wolves | minions
    if not dead:
        return state.PEACE, village
    if minions and dead & ~minions:
        return state.WOLVES_WIN, minions
    return state.ALL_LOSE, 0


@rule
def finish(game: State, config: Config, log: Log) -> None:
    ending, winners = _ultimate_outcome(game, config) if config.ultimate else _outcome(game, config)
    game.phase = state.OVER
    game.ending = ending
    for seat in range(config.players):
        game.reward[seat] = 0 if ending == state.DRAW else 1 if has(winners, seat) else -1
    for place in range(config.players + config.spares):
        emit(game, log, events.REVEAL, EVERYONE, place, game.role[place])
    emit(game, log, events.END, EVERYONE, ending, winners)
