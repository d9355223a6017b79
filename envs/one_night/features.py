"""The features, and the one function that writes them. They forget nothing that a seat has witnessed."""

from collections.abc import Mapping, Sequence
from typing import Any

from hiddenroles.envs.core.actions import Action
from hiddenroles.envs.core.arithmetic import has, lowest, offset_of, only, seat_at
from hiddenroles.envs.core.feature_writer import FeatureWriter, seat_rows, secret, show
from hiddenroles.envs.core.layout import STATE, Layout, position
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.one_night import moves, roles, state
from hiddenroles.envs.one_night.blocks import Blocks
from hiddenroles.envs.one_night.cast import Cast
from hiddenroles.envs.one_night.config import WORDS, Config
from hiddenroles.envs.one_night.state import State


def phases_held(cast: Cast, laps: int) -> list[int]:
    """The phases that an observer can find a game in, which are those in which seats are asked."""
    day = {
        state.TALKING: laps > 0,
        state.VOTING: True,
        state.SHOOTING: roles.HUNTER in cast.deck and not cast.ultimate,
        state.OVER: True,
    }
    return cast.asked + [phase for phase, held in day.items() if held]


def layout(options: Mapping[str, Any], cast: Cast, actions: Sequence[Action]) -> Layout:
    players, laps, full = options["players"], options["talk_rounds"], options["vocabulary"] == "full"
    deck, kinds = cast.deck, {action.kind for action in actions}
    seats = [f"+{offset}" for offset in range(players)]
    spares = [f"spare_{spare}" for spare in range(cast.spares)]
    names = [cast.keys[role] for role in sorted(set(deck))]
    names_two = any(action.kind == moves.SAY_SPARES and action.second_subject != NONE for action in actions)
    hiding = cast.holds(cast.groups.hides_spare)
    axes = {
        "agent": [f"player_{seat}" for seat in range(players)],
        "phase": [cast.phases[phase] for phase in phases_held(cast, laps)],
        "lap": [f"lap_{lap + 1}" for lap in range(laps)],
        "seat": seats,
        "spare": spares,
        "place": seats + spares,
        "role": names,
        "sight": ["none", *names],
        "answer": ["no", "yes"],
        "act": ["first", "second"] if roles.ZOMBIE in deck else [""],
        "night_move": ["none", *(action.name for action in actions if action.kind <= moves.HIDE)],
        "presence": ["unseen", "no", "yes"] if hiding else [],
        "word": [
            *list(moves.TALK_KINDS.values())[: None if full else 2],
            *(f"role {name}" for name in names),
            *(f"seat {seat}" for seat in seats if full),
            *(f"second {name}" for name in names if names_two),
            *(word for kind, word in moves.EXTRA_TALK_KINDS.items() if kind in kinds),
        ],
        "choice": ["none", *seats],
        "hunter": seats if roles.HUNTER in deck else [],
        "mason": seats if cast.holds(cast.groups.masons) else [],
        "hideable": spares if hiding else [],
        "ending": state.ENDINGS,
    }
    return Layout(Blocks, axes)


def store_columns(cast: Cast, actions: Sequence[Action], layout: Layout, config: Config) -> None:
    """Work out once each phase's column, and which features each statement sets, from the start of its lap."""
    phases = [cast.phases.index(phase) for phase in layout.axes["phase"]]
    config.phase_column[phases] = range(len(phases))
    config.column_phase[: len(phases)] = phases
    column = {word: index for index, word in enumerate(layout.axes["word"])}
    players = len(layout.axes["seat"])
    for number, action in enumerate(actions):
        for offset in range(players if action.kind in moves.ALL_TALK_KINDS else 0):
            words = [moves.ALL_TALK_KINDS[action.kind]] * WORDS
            if action.target != NONE:
                words[1] = f"seat +{(offset + action.target) % players}"
            if action.second_target != NONE:
                words[2] = f"seat +{(offset + action.second_target) % players}"
            if action.subject != NONE:
                words[2] = f"role {cast.keys[action.subject]}"
            if action.second_subject != NONE:
                words[3] = f"second {cast.keys[action.second_subject]}"
            config.words[number, offset] = [offset * len(column) + column[word] for word in words]


@inlined
def acts_in(config: Config) -> int:
    return 2 if has(config.roles, roles.ZOMBIE) else 1


@inlined
def _sight(config: Config, role: int) -> int:
    return 0 if role == NONE else int(config.role_column[role]) + 1


@inlined
def _write_memory(game: State, config: Config, seat: int, row: int, writer: FeatureWriter) -> None:
    at, own = config.at, row == 0
    secret(writer, at.own_card, row, config.role_column[game.own_card[seat]], 1, own)
    for spare in range(config.spares):
        sight = _sight(config, game.spares_seen[seat, spare])
        secret(writer, at.spares_seen, row * config.spares + spare, sight, 1, own)
    for act in range(acts_in(config)):
        act_row = row * acts_in(config) + act
        secret(writer, at.night_move, act_row, game.night_move[seat, act] + 1, 1, own)
        secret(writer, at.night_card, act_row, _sight(config, game.night_card[seat, act]), 1, own)
        missing = game.missing[seat, act]
        for spare in range(config.spares if at.missing.width else 0):
            presence = 0 if missing == NONE else 1 + has(missing, spare)
            secret(writer, at.missing, act_row * config.spares + spare, presence, 1, own)


@inlined
def _write_talk(game: State, config: Config, observer: int, writer: FeatureWriter) -> None:
    players = config.players
    for lap in range(min(game.lap + 1, config.laps)):
        first = position(config.at.said, lap * players, 0)
        for speaker in range(players if lap < game.lap else game.seat):
            words = config.words[game.said[lap, speaker], offset_of(observer, speaker, players)]
            writer.out[first + words[0]] = writer.out[first + words[1]] = 1
            writer.out[first + words[2]] = writer.out[first + words[3]] = 1


@inlined
def _write_dealt(game: State, config: Config, observer: int, writer: FeatureWriter) -> None:
    players, seen = config.players, game.seen_dealt[observer]
    places = (EVERYONE if writer.mode == STATE else seen) & (only(players + config.spares) - 1)
    while places:
        place = lowest(places)
        places &= places - 1
        row = offset_of(observer, place, players) if place < players else place
        secret(writer, config.at.dealt, row, config.role_column[game.dealt[place]], 1, has(seen, place))


@rule
def _write_masons(game: State, config: Config, observer: int, writer: FeatureWriter) -> None:
    woke = has(game.masons, observer)
    for row in range(seat_rows(writer, config.players, woke)):
        is_mason = has(game.masons, seat_at(observer, row, config.players))
        secret(writer, config.at.masons, row, is_mason, 1, row == 0 or woke)


@rule
def _write_cards(game: State, config: Config, observer: int, writer: FeatureWriter) -> None:
    """What only the execution and the ending show."""
    at, players = config.at, config.players
    for row in range(players + config.spares):
        place = seat_at(observer, row, players) if row < players else row
        shown = game.phase == state.OVER or has(game.executed, place)
        secret(writer, at.card, row, config.role_column[game.role[place]], 1, shown)
        if has(game.executed, place):
            show(writer, at.executed, 0, row, 1)
            if game.shot[place] != NONE:
                show(writer, at.shot, row, offset_of(observer, game.shot[place], players), 1)
    for spare in range(config.spares if at.hidden.width else 0):
        secret(writer, at.hidden, spare, has(game.hidden, spare), 1, False)


@rule
def write_features(game: State, config: Config, observer: int, writer: FeatureWriter) -> None:
    at, players, counted = config.at, config.players, game.phase > state.VOTING
    show(writer, at.place, 0, observer, 1)
    show(writer, at.phase, 0, config.phase_column[game.phase], 1)
    if game.phase == state.TALKING:
        show(writer, at.lap, 0, game.lap, 1)
    if game.phase == state.OVER:
        show(writer, at.ending, 0, game.ending, 1)
    else:
        show(writer, at.to_move, 0, offset_of(observer, game.seat, players), 1)
    _write_dealt(game, config, observer, writer)
    woke = has(game.awake | game.watchers, observer)
    for row in range(seat_rows(writer, players, woke)):
        secret(writer, at.awake, row, has(game.awake, seat_at(observer, row, players)), 1, row == 0 or woke)
    if at.masons.width:
        _write_masons(game, config, observer, writer)
    for row in range(seat_rows(writer, players, counted)):
        ballot = game.ballot[seat_at(observer, row, players)]
        choice = 0 if ballot == NONE else 1 + offset_of(observer, ballot, players)
        secret(writer, at.ballot, row, choice, 1, row == 0 or counted)
    for row in range(seat_rows(writer, players, False)):
        _write_memory(game, config, seat_at(observer, row, players), row, writer)
    if game.phase >= state.TALKING:
        _write_talk(game, config, observer, writer)
    if counted or writer.mode == STATE:
        _write_cards(game, config, observer, writer)
