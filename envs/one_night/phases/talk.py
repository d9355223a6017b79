"""The day's statements: which are legal, and how each is labelled."""

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import fill, has, only, seat_at
from hiddenroles.envs.core.events import LIE, MISTAKE, TRUTH, Log, LoggedStatement, emit, note_statement
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import events, moves, roles
from hiddenroles.envs.one_night.config import Config
from hiddenroles.envs.one_night.phases.outcome import holders
from hiddenroles.envs.one_night.state import MAX_ACTS, State


@rule
def _did(game: State, config: Config, night_kind: int, report: int) -> bool:
    """Whether the speaker made that kind of night move, at the report's seats, and saw the report's role."""
    for act in range(MAX_ACTS):
        move = game.night_move[game.seat, act]
        if (
            move != NONE
            and config.kind[move] == night_kind
            and config.target[move] == config.target[report]
            and config.second_target[move] == config.second_target[report]
            and game.night_card[game.seat, act] == config.subject[report]
        ):
            return True
    return False


@rule
def _saw_spares(game: State, config: Config, role: int, second: int) -> bool:
    seen = copies = second_copies = 0
    for spare in range(config.spares):
        card = game.spares_seen[game.seat, spare]
        seen += card != NONE
        copies += card == role
        second_copies += card == second
    if second == NONE:  # in Ultimate, naming one card says that it was the only one seen
        return copies > 0 and (seen == 1 or not config.ultimate)
    return copies > 0 and second_copies > (second == role)


@rule
def _is_true_report(game: State, config: Config, action: int) -> bool:
    seat, kind, role, target = game.seat, config.kind[action], config.subject[action], config.target[action]
    if kind == moves.SAY_ROLE:
        return bool(game.dealt[seat] == role)
    if kind == moves.SAY_SAW:
        return _did(game, config, moves.LOOK, action)
    if kind == moves.SAY_SPARES:
        return _saw_spares(game, config, role, config.second_subject[action])
    if kind == moves.SAY_TOOK:
        return _did(game, config, moves.SWAP, action)
    if kind == moves.SAY_TOOK_SPARE:
        return _did(game, config, moves.SWAP_SPARE, action)
    if kind == moves.SAY_SWITCHED:
        return _did(game, config, moves.SWITCH, action)
    if kind == moves.SAY_BECAME:
        return has(config.groups.sees_own_card, game.dealt[seat]) and bool(game.own_card[seat] == role)
    if target == NONE:  # say partner nobody
        return game.masons == only(seat)
    other = seat_at(seat, target, config.players)
    if kind == moves.SAY_PARTNER:
        return has(game.masons, seat) and has(game.masons, other)
    return has(game.awake | game.watchers, seat) and has(game.awake, other)


@rule
def _label(game: State, config: Config, action: int) -> int:
    """The label of a statement made now. A `say vote` is judged again when the ballots are in."""
    seat, kind = game.seat, config.kind[action]
    if not moves.SAY_ACCUSE <= kind <= moves.SAY_PEACE:
        return TRUTH if _is_true_report(game, config, action) else LIE
    if kind == moves.SAY_PEACE:
        return LIE if game.wolves_known[seat] else MISTAKE if holders(game, config, config.groups.wolves) else TRUTH
    other = seat_at(seat, config.target[action], config.players)
    if kind == moves.SAY_VOTE:
        return TRUTH if game.promise[seat] == NONE or game.promise[seat] == other else LIE
    accusing = kind == moves.SAY_ACCUSE
    if has(game.others_known[seat] if accusing else game.wolves_known[seat], other):
        return LIE
    return TRUTH if has(config.groups.wolves, game.role[other]) == accusing else MISTAKE


@rule
def legal_moves(game: State, config: Config, legal: Array) -> None:
    first, stop = config.first[moves.SAY_ROLE], config.first[moves.VOTE]
    legal[moves.PASS_ACTION] = 1
    fill(legal, first, stop, 1)
    if config.honest:
        for action in range(first, stop):
            legal[action] = _label(game, config, action) != LIE
    if game.dealt[game.seat] == roles.CIA or game.own_card[game.seat] == roles.CIA:
        legal[first + config.role_column[roles.CIA]] = 0


@rule
def play(game: State, config: Config, log: Log, action: int) -> None:
    seat = game.seat
    game.said[game.lap, seat] = action
    if action == moves.PASS_ACTION:
        emit(game, log, events.PASS, EVERYONE, seat)
        return
    note_statement(game, log, action, _label(game, config, action))
    emit(game, log, events.SAY, EVERYONE, seat, action)
    if config.kind[action] == moves.SAY_VOTE and game.promise[seat] == NONE:
        game.promise[seat] = seat_at(seat, config.target[action], config.players)


@rule
def judge_promises(game: State, config: Config, log: Log) -> None:
    for index in range(game.statements):
        statement: LoggedStatement = log.statements[index]
        if config.kind[statement.action] == moves.SAY_VOTE:
            promised = seat_at(statement.speaker, config.target[statement.action], config.players)
            statement.label = TRUTH if game.ballot[statement.speaker] == promised else LIE
