"""What a Mastermind view fixes about the game: its moves, its obstacles and the viewer's luck."""

import functools
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.mastermind import cards, events, moves, roles, state
from hiddenroles.envs.mastermind.phases import effects
from hiddenroles.envs.mastermind.phases.chance import reshuffle_occasion, reshuffle_turn, seat_occasion

UNCHOSEN = 2**15 - 1  # no action has this id, so a replay stops there
Pick = tuple[int, int]  # the occasion and the turn of a random pick of a card

_SECRET_KINDS = {
    state.INSTANT: (moves.PLAY,),
    state.CARD: (moves.PLAY,),
    state.ARMOUR: (moves.PASS, moves.USE),
    state.UNTIE: (moves.PASS, moves.USE),
    state.RETURN: (moves.PASS, moves.LURK),
}


class Secret(NamedTuple):
    """A move that the viewer has not seen."""

    move: int
    seat: int
    phase: int
    options: list[int]  # the actions that the view leaves open


def picks_in(numbers: Array) -> Iterator[tuple[int, Pick, int]]:
    """The random picks among these events: each one's index, its `Pick` and its card."""
    kinds = numbers[:, 0]
    move = np.cumsum((kinds == events.SAY) | (kinds == events.MOVE) | (kinds == events.ACTED)) - 1
    gained = (kinds == events.GAIN) & (
        (numbers[:, 3] == events.FROM_DISCARDS) | (numbers[:, 3] == events.FROM_RESHUFFLE)
    )
    at = np.flatnonzero(gained | (kinds == events.DROP) | (kinds == events.CONFISCATE) | (kinds == events.RESHUFFLE))
    reshuffles, turns = 0, Counter[tuple[int, int]]()
    for index, when, (kind, seat, card, source, _) in zip(
        at.tolist(), move[at].tolist(), numbers[at].tolist(), strict=True
    ):
        if kind == events.RESHUFFLE:
            reshuffles += 1
            continue
        pooled = kind == events.GAIN and source == events.FROM_RESHUFFLE
        occasion = reshuffle_occasion(when, reshuffles) if pooled else seat_occasion(when, seat)
        turn, card = turns[occasion, seat], source if kind == events.CONFISCATE else card
        turns[occasion, seat] += 1
        if card != NONE:
            yield index, (occasion, reshuffle_turn(seat, turn) if pooled else turn), card


def plays_of(game: Game, card: int, seat: int = NONE, target: int = NONE) -> list[int]:
    """The actions that play a card. With a `seat`, only those by which it aims at `target`."""
    config = game.config
    plays = [a for a in range(*config.first[moves.PLAY : moves.PLAY + 2]) if config.subject[a] == card]
    return plays if seat == NONE else [a for a in plays if config.target[a] == (target - seat) % game.players]


@functools.lru_cache(maxsize=256)
def _options(game: Game, phase: int, blow: int) -> list[int]:
    """The secret moves of that phase that some hand would allow. Leaving the others out only saves time."""
    config, found = game.config, []
    for kind in _SECRET_KINDS.get(phase, ()):
        for action in range(*config.first[kind : kind + 2]):
            card = int(config.subject[action])
            if kind == moves.PLAY:
                fits = (effects.INSTANTS if phase == state.INSTANT else effects.STEP_4_CARDS) >> card & 1
            else:
                fits = kind != moves.USE or (
                    config.freeing >> card & 1 if phase == state.UNTIE else config.defence[card] >= blow
                )
            found += [action] if fits else []
    return found


class Story:
    """The view up to the moves that are still sealed, which cannot contradict anything."""

    def __init__(self, view: CheckedView) -> None:
        self.game, self.viewer, self.seat = view.game, view.viewer, view.seat
        open_events = np.flatnonzero(~np.isin(view.numbers[:, 0], (events.SECRET_MOVE, events.ACTED)))
        self.numbers, sealed = np.split(view.numbers, [open_events.max(initial=-1) + 1])
        own = iter(sealed[sealed[:, 0] == events.SECRET_MOVE, 2].tolist())
        movers = sealed[sealed[:, 0] == events.ACTED, 1].tolist()
        self.sealed = [next(own, UNCHOSEN) if seat == self.seat else NONE for seat in movers]  # NONE for another's
        self.picks = {pick: card for _, pick, card in picks_in(self.numbers)}
        self.obstacles = 0  # set of rounds
        self.masterminds = [seat for seat in range(self.game.players) if seat != self.seat]  # who may be
        self.secrets: dict[int, Secret] = {}  # by move
        self.steps: list[list[int]] = []  # for each step of face-down cards, the moves that laid them
        self._actions: list[int] = []
        self._latest: dict[tuple[int, int], int] = {}  # by seat and phase: its latest secret move
        self._blow = 0  # the latest strike's attack
        self._phase = self._round = self._own = self._laying = NONE
        for kind, *fields in self.numbers.tolist():
            self._read_move(kind, *fields)
            self._read_fact(kind, *fields)
        self.actions = np.array(self._actions, np.int64)

    def _narrow(self, seat: int, phase: int, options: list[int]) -> None:
        if (move := self._latest.get((seat, phase), NONE)) not in self.secrets:
            return
        if len(options) == 1:
            self._actions[move] = options[0]
            del self.secrets[move]
        else:
            self.secrets[move] = self.secrets[move]._replace(options=options)

    def _read_move(self, kind: int, seat: int, value: int, phase: int, _: int) -> None:
        if kind == events.PHASE:
            self._phase = seat
            if seat in (state.ACT, state.CARD):  # a seat that has left the party lays no card in this step
                self._latest.clear()
        elif kind in (events.SAY, events.MOVE):
            self._actions.append(value)
        elif kind == events.SECRET_MOVE:
            self._own = value
        elif kind == events.ACTED:
            move = len(self._actions)
            self._actions.append(self._own if seat == self.seat else UNCHOSEN)
            self._latest[seat, self._phase] = move
            if seat != self.seat:
                self.secrets[move] = Secret(move, seat, self._phase, _options(self.game, self._phase, self._blow))
            if self._phase in (state.INSTANT, state.CARD):
                self._laying = self._phase
            self._phase = {state.ACT: state.INSTANT, state.INSTANT: state.ACT}.get(self._phase, self._phase)
        elif kind == events.UNSEALED:
            self._narrow(seat, phase, [value])

    def _read_fact(self, kind: int, first: int, second: int, third: int, _: int) -> None:
        game, seats = self.game, range(self.game.players)
        if kind == events.ROUND:
            self._round = first
        elif kind == events.STRIKE:
            self._blow = int(game.config.attack[third])
        elif kind == events.OBSTACLE:
            self.obstacles |= 1 << max(self._round, 0)
        elif kind == events.FACE_DOWN:
            for seat in seats:
                if not first >> seat & 1:
                    self._narrow(seat, self._laying, [moves.PASS_ACTION])
            self.steps.append([self._latest.get((seat, self._laying), NONE) for seat in seats if first >> seat & 1])
        elif kind in (events.CONFISCATE, events.HERO):
            card = cards.HERO if kind == events.HERO else cards.CONFISCATE
            self._narrow(first, self._laying, plays_of(game, card, first, second))
        elif kind == events.RESCUE:
            self._narrow(first, self._laying, plays_of(game, cards.MERCY))
        elif kind in (events.EXPOSED, events.SHOWDOWN) or (
            kind in (events.ROLE, events.REVEAL) and second == roles.MASTERMIND
        ):
            self.masterminds = [first] if first in seats else self.masterminds
