"""Deaths, the endings and the points."""

from hiddenroles.envs.core.arithmetic import has, only
from hiddenroles.envs.core.events import Log, emit
from hiddenroles.envs.core.structs import EVERYONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, events, moves, roles, state
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.state import State

_LOSS, _WIN, _BONUS_WIN = -1, 1, 2


@rule
def _points(game: State, config: Config, seat: int) -> int:
    if game.ending == state.USURPED:
        return _BONUS_WIN if seat == game.rival else _LOSS
    explorers_won = game.ending <= state.DUEL_EXPLORER
    with_explorers = game.role[seat] == roles.EXPLORER
    backing = game.choice[state.BACKING, seat]
    if backing and config.spirits_backed:
        with_explorers = config.subject[backing] == moves.BACK_EXPLORER
    if with_explorers != explorers_won:
        return _LOSS
    return _BONUS_WIN if explorers_won and has(game.alive, seat) and has(game.held[seat], cards.HERO) else _WIN


@rule
def finish(game: State, config: Config, log: Log, ending: int) -> None:
    game.phase, game.ending, game.waiting = state.OVER, ending, 0
    winners = 0
    for seat in range(config.players):
        game.reward[seat] = _points(game, config, seat)
        winners |= only(seat) if game.reward[seat] > 0 else 0
        emit(game, log, events.REVEAL, EVERYONE, seat, game.role[seat], has(game.alive, seat))
    emit(game, log, events.END, EVERYONE, ending, winners)


@rule
def die(game: State, config: Config, log: Log, seat: int, witnesses: int) -> None:
    game.alive &= ~only(seat)
    emit(game, log, events.DIED, witnesses, seat)
    if seat == game.mastermind:
        finish(game, config, log, state.SLAIN)
