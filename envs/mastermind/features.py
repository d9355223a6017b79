"""The features, and the one function that writes them. The past is summarised; only a view keeps all of it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hiddenroles.envs.core.arithmetic import has, only, seat_at
from hiddenroles.envs.core.feature_writer import (
    FeatureWriter,
    disclose,
    seat_rows,
    secret,
    show,
    show_all,
    show_few,
    show_rows,
    show_set,
)
from hiddenroles.envs.core.layout import MASK, STATE, Layout, position
from hiddenroles.envs.core.structs import NONE, Names
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.mastermind import cards, moves, roles, state
from hiddenroles.envs.mastermind.blocks import Blocks
from hiddenroles.envs.mastermind.config import Config
from hiddenroles.envs.mastermind.phases import showdown, turns
from hiddenroles.envs.mastermind.state import State

_MANY = state.MAX_TALLY
_POSSESSIONS, _CLAIMS, _FINDINGS = len(moves.POSSESSIONS), len(state.CLAIMS), len(state.FINDINGS)
_POWERS = len(cards.MASTERMIND_CARDS)

_marks = Names()
TO_MOVE = _marks.add("to_move")
LEADER = _marks.add("leader")
PARTY = _marks.add("party")
VICTIM = _marks.add("victim")
STRIKER = _marks.add("striker")
BARRICADING = _marks.add("barricading")
RESCUING = _marks.add("rescuing")
LOCKED_IN = _marks.add("locked_in")
LAID_INSTANT = _marks.add("laid_instant")
LAID_CARD = _marks.add("laid_card")
MARKS = tuple(_marks)
CLOCKS = ("round", "rounds_left", "lap", "handled", "reshuffles")
ROUND, ROUNDS_LEFT, LAP, HANDLED, RESHUFFLES = range(len(CLOCKS))
PURSUIT = ("exposed", "rooms", "wounded", "setbacks", "summoned", "obstacles")
EXPOSED, ROOMS, WOUNDED, SETBACKS, SUMMONED, BARRIERS = range(len(PURSUIT))


def layout(options: Mapping[str, Any]) -> Layout:
    seats = [f"+{offset}" for offset in range(options["players"])]
    plays = [action.name.removeprefix("play ") for action in moves.action_table(options) if action.kind == moves.PLAY]
    axes = {
        "agent": [f"player_{seat}" for seat in range(options["players"])],
        "phase": state.PHASES,
        "clock": CLOCKS,
        "mark": MARKS,
        "seat": seats,
        "role": roles.ROLES,
        "answer": ["no", "yes"],
        "card": cards.CARDS[: cards.HAND_CARDS],
        "weapon": list(cards.WEAPONS),
        "deck": cards.DECKS[: cards.MASTERMIND_DECK],
        "plan": ["none", *state.PLANS],
        "play": ["none", *plays],
        "consent": ["none", "no", "yes"],
        "choice": ["none", *seats],
        "strike": ["none", *seats, "bind"],
        "claim": state.CLAIMS,
        "boast": moves.POSSESSIONS,
        "deed": state.DEEDS,
        "lesson": state.FINDINGS,
        "pursuit": PURSUIT,
        "power": list(cards.MASTERMIND_CARDS),
        "duellist": ["explorer", "mastermind"],
        "backing": ["none", "explorer", "mastermind"],
        "pile": [*cards.DECKS[: cards.MASTERMIND_DECK], "discards"],
        "ending": state.ENDINGS,
    }
    return Layout(Blocks, axes)


def store_seat_rows(config: Config) -> None:
    """Work out once how each observer sees each set of seats: most features are such rows."""
    seats = (np.arange(config.players)[:, None] + np.arange(config.players)) % config.players
    sets = np.arange(state.ALL_SEATS + 1)
    config.seat_row[: config.players, :, : config.players] = sets[:, None] >> seats[:, None, :] & 1


@inlined
def _one(seat: int) -> int:
    return 0 if seat == NONE else only(seat)


@rule
def _write_table(game: State, config: Config, observer: int, writer: FeatureWriter) -> None:
    at = config.at
    show(writer, at.place, 0, observer, 1)
    show(writer, at.phase, 0, game.phase, 1)
    left = config.chase_rounds - game.chase_round if game.exposed else config.max_rounds - game.round_number
    for clock, value in enumerate((game.round_number, left, game.lap, game.handled, min(game.reshuffles, _MANY))):
        show(writer, at.clock, 0, clock, value)
    parts = (_one(game.seat), only(game.leader), game.party, turns.victims(game), _one(game.striker))
    deeds = (game.barricaders, game.rescuers, game.locked, game.laid_instant, game.laid_card)
    for mark, seats in enumerate(parts + deeds):  # in the order of MARKS
        show_few(writer, at.mark, mark, config.seat_row[observer, seats])
    for deck in range(cards.MASTERMIND_DECK):
        show(writer, at.deck_size, 0, deck, game.public_deck_size[deck])
    pursuit = (game.exposed, game.rooms, game.wounded, game.setbacks, game.summoned, game.barriers)
    for column, value in enumerate(pursuit):
        show(writer, at.chase, 0, column, value)
    for power in range(_POWERS if game.exposed or writer.mode == MASK else 0):  # none is drawn before the chase
        show(writer, at.summoned, 0, power, game.used[cards.OBSTACLES + power])
        secret(writer, at.powers, 0, power, game.powers[cards.OBSTACLES + power], observer == game.mastermind)
    secret(writer, at.bound, 0, game.bound, 1, game.victim == NONE or observer == game.victim)
    if game.rival != NONE and game.role[game.rival] != roles.CONVERT:  # a convert wins with no weapon shown
        show(writer, at.strength, 0, 0, showdown.strength(game, config, game.rival))
        show(writer, at.strength, 0, 1, showdown.strength(game, config, game.mastermind))
    if game.phase == state.OVER:
        show(writer, at.ending, 0, game.ending, 1)


@inlined
def _write_choices(game: State, config: Config, row: int, seat: int, writer: FeatureWriter) -> None:
    """A `pass` has no subject, so it lands on each block's `none`."""
    at, phase, own, choice = config.at, game.phase, row == 0, game.choice
    planning = phase == state.ACT or phase == state.INSTANT
    secret(writer, at.action, row, config.subject[choice[state.ACTION_CARD, seat]] + 1, 1, own or not planning)
    consent = config.subject[choice[state.CONSENT_BALLOT, seat]] + 1
    secret(writer, at.consent, row, consent, 1, own or phase != state.CONSENT)
    secret(writer, at.backing, row, config.subject[choice[state.BACKING, seat]] + 1, 1, own or phase != state.BACK)
    vote, strike = choice[state.VICTIM_BALLOT, seat], choice[state.STRIKE_BALLOT, seat]
    offer = choice[state.OFFERING, seat]
    target = 1 + seat_at(row, config.target[vote], config.players) if vote else 0
    secret(writer, at.ballot, row, target, 1, own or phase != state.VOTE)
    target = 1 + seat_at(row, config.target[strike], config.players) if strike else 0
    target = at.strike.width - 1 if config.kind[strike] == moves.BIND else target
    secret(writer, at.strike, row, target, 1, own or phase != state.STRIKE_VOTE)
    if offer:
        show(writer, at.offer, 0, row, config.attack[config.subject[offer]])


@inlined
def _write_seat(game: State, config: Config, observer: int, row: int, seat: int, writer: FeatureWriter) -> None:
    at = config.at
    in_party, knows_all = has(game.party, seat), row == 0 or game.phase == state.OVER
    unmasked = game.unmasked != 0 and seat == game.mastermind
    secret(writer, at.role, row, game.role[seat], 1, knows_all or unmasked or seat == game.rival)
    seen = has(game.party | game.seen_dead, seat) or (unmasked and (game.exposed != 0 or game.rival != NONE))
    secret(writer, at.alive, row, has(game.alive, seat), 1, knows_all or seen)
    show(writer, at.hand_size, 0, row, min(game.public_size[seat], _MANY) if in_party else 0)
    if disclose(writer, at.shown, row, in_party or row == 0):
        show_set(writer, at.shown, row, game.shown[seat] >> cards.FIRST_WEAPON)
    show(writer, at.plan, row, game.plan[seat] + 1, 1)
    for thing in range(_POSSESSIONS):
        show(writer, at.boast, row, thing, has(game.said_have[seat], thing))
    show_rows(writer, at.claim, row * _CLAIMS, config.seat_row[observer], game.claims[seat])
    show_all(writer, at.deed, row, game.deeds[seat])
    show_few(writer, at.votes, row, game.votes[seat, observer:])


@inlined
def _write_private(game: State, config: Config, observer: int, row: int, seat: int, writer: FeatureWriter) -> None:
    at, own = config.at, row == 0
    secret(writer, at.dealt, row, game.dealt[seat], 1, own)
    if disclose(writer, at.hand, row, own):
        show_all(writer, at.hand, row, game.hand[seat])
    action = game.choice[state.FACE_DOWN, seat]
    secret(writer, at.face_down, row, action - config.first[moves.PLAY] + 1 if action else 0, 1, own)
    secret(writer, at.closing, row, has(game.closers, seat), 1, own)
    if disclose(writer, at.learned, row * _FINDINGS, own, _FINDINGS):
        show_rows(writer, at.learned, row * _FINDINGS, config.seat_row[observer], game.learned[seat])


@rule
def _write_piles(game: State, config: Config, writer: FeatureWriter) -> None:
    for deck in range(cards.MASTERMIND_DECK):
        for place in range(game.deck_size[deck]):
            writer.out[position(config.at.pile, deck, game.deck[deck, place])] += 1
    show_all(writer, config.at.pile, cards.MASTERMIND_DECK, game.discards)


@rule
def write_features(game: State, config: Config, observer: int, writer: FeatureWriter) -> None:
    _write_table(game, config, observer, writer)
    for row in range(config.players):
        seat = seat_at(observer, row, config.players)
        _write_seat(game, config, observer, row, seat, writer)
        _write_choices(game, config, row, seat, writer)
    for row in range(seat_rows(writer, config.players, False)):
        _write_private(game, config, observer, row, seat_at(observer, row, config.players), writer)
    if writer.mode == STATE:
        _write_piles(game, config, writer)
