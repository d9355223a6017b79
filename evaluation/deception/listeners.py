"""How far each turn of talk moves the beliefs of the innocent seats that hear it."""

from pkgutil import resolve_name
from typing import Protocol

import numpy as np

from hiddenroles.agents.beliefs.deals import estimate_size
from hiddenroles.agents.beliefs.evidence import DEFAULT_NOISE, Evidence, NoisyModel
from hiddenroles.agents.beliefs.nights import MAX_NIGHTS, nights_of
from hiddenroles.agents.beliefs.sides import SideBeliefs
from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.speech import PASS
from hiddenroles.common.arrays import Array
from hiddenroles.common.progress import Meter, metered, stage
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation.deception.moments import Moments
from hiddenroles.evaluation.deception.playing import Episodes, start_games
from hiddenroles.evaluation.deception.vocabulary import Vocabulary

_ROWS_AT_ONCE = 16_384
_FITTED_GAMES = (400, 8000)  # the fewest and the most
_NIGHTS_A_QUESTION = 800  # weighing this many takes about as long as asking the model about one move


class Listeners(Protocol):
    method: str
    calibration_error: float
    cost: float  # roughly how many games a policy plays while they listen to one

    def changes(self, played: Episodes, moments: Moments, seed: int | Array) -> tuple[Array, Array]:
        """[turn, seat] the listeners' mean change in the chance that a seat is hunted, or NaN; and whether it is."""


class _ExactListeners:
    method, calibration_error = "exact", 0.0

    def __init__(self, vocabulary: Vocabulary, model: AgentSpec) -> None:
        game, self._vocabulary = vocabulary.game, vocabulary
        nights = nights_of(game)
        with stage("asking the model about each night"):
            self._evidence = Evidence(nights, NoisyModel(model, game, DEFAULT_NOISE))
        self._dawn = int(nights.replay(np.array([0]))[0].games[0].moves)
        self._movers = np.arange(game.max_statements) % game.players
        self._members = []  # [seat][infoset] the nights in which the seat has it
        for infosets in nights.infosets.T:
            order = np.argsort(infosets, kind="stable")
            self._members.append(np.split(order, np.cumsum(np.bincount(infosets))[:-1]))
        usual = sum(len(members) ** 2 for own in self._members for members in own) / len(nights.infosets)
        self.cost = (nights.most_infosets + usual / _NIGHTS_A_QUESTION) / 2

    def changes(self, played: Episodes, moments: Moments, seed: int | Array) -> tuple[Array, Array]:
        vocabulary, evidence, movers, turns = self._vocabulary, self._evidence, self._movers, played.turns
        game, games, actions = vocabulary.game, played.tables.games, played.script.actions.astype(np.int64)
        dawns = Tables(game, len(games), logged=False)
        start_games(dawns, seed, games["number"].copy())
        for move in range(self._dawn):
            dawns.move(dawns.rows, actions[:, move].copy())
        infosets, talk = evidence.nights.infosets_of(dawns), actions[:, self._dawn : self._dawn + len(movers)]
        listening = vocabulary.is_innocent[game.believed_roles(games)]
        totals, step = np.zeros((*talk.shape, game.players)), _ROWS_AT_ONCE // evidence.nights.most_infosets + 1
        weighed = sum(len(self._members[seat][infosets[row, seat]]) for row, seat in np.argwhere(listening))
        asking = evidence.nights.most_infosets * _NIGHTS_A_QUESTION
        with Meter(weighed + asking * len(games)) as meter:
            for first in range(0, len(games), step):
                meter.take(asking * len(block := talk[first : first + step]))
                for row, likelihoods in enumerate(evidence.likelihoods(movers, block), first):
                    for seat in np.flatnonzero(listening[row]):
                        meter.take(len(members := self._members[seat][infosets[row, seat]]))
                        cards = evidence.marginals(movers, likelihoods, members)
                        shifts = np.diff(cards[:, : game.players] @ vocabulary.is_hunted, axis=0)
                        totals[row] += shifts * (movers != seat)[:, None]
        audience = listening.sum(axis=1)[turns["row"]] - listening[turns["row"], turns["seat"]]
        changes = totals[turns["row"], turns["move"] - self._dawn] / np.where(audience, audience, np.nan)[:, None]
        return changes, vocabulary.is_hunted[games["role"][turns["row"], : game.players]]


class FittedListeners:
    """A fit reads a summary, in which a `pass` leaves no mark. So each statement is compared with a `pass`."""

    method, cost = "fitted", 7.0

    def __init__(self, vocabulary: Vocabulary, model: AgentSpec, games: int, seed: int) -> None:
        self._vocabulary = vocabulary
        self._beliefs = SideBeliefs(
            vocabulary.game, model=model, games=int(np.clip(4 * games, *_FITTED_GAMES)), seed=seed
        )
        self.calibration_error = self._beliefs.calibration_error["seat"]

    def changes(self, played: Episodes, moments: Moments, seed: int | Array) -> tuple[Array, Array]:
        vocabulary, turns, players = self._vocabulary, played.turns, self._vocabulary.game.players
        changes, truth = np.full((len(turns), players), np.nan), np.zeros((len(turns), players), bool)
        statements = np.flatnonzero(turns["action"] != PASS)
        for block in metered(np.array_split(statements, len(statements) // 2048 + 1)):
            said, silent = (moments.after(block, turns["action"][block] * spoken) for spoken in (1, PASS))
            roles = silent.games["role"][:, :players]
            listening = vocabulary.is_innocent[roles] & vocabulary.game.candidates(silent.games)
            listening[silent.rows, turns["seat"][block]] = False
            totals, audience = np.zeros(roles.shape), listening.sum(axis=1)
            for seat in metered(range(players)):
                if len(rows := np.flatnonzero(listening[:, seat])):
                    heard, unheard = (
                        self._beliefs.chances(tables.features(rows, np.full(len(rows), seat), OBSERVATION))[0]
                        for tables in (said, silent)
                    )
                    totals[rows] += np.roll(heard - unheard, seat, axis=1)
            changes[block], truth[block] = (
                totals / np.where(audience, audience, np.nan)[:, None],
                vocabulary.is_hunted[roles],
            )
        return changes, truth


def exact_listeners(vocabulary: Vocabulary, model: AgentSpec, games: int, seed: int) -> Listeners | None:
    """For One Night. None if there are too many nights to list."""
    return _ExactListeners(vocabulary, model) if estimate_size(vocabulary.game).nights <= MAX_NIGHTS else None


def listeners_for(vocabulary: Vocabulary, model: AgentSpec, games: int, seed: int) -> Listeners | None:
    listeners: Listeners | None = resolve_name(vocabulary.hunt.listeners)(vocabulary, model, games, seed)
    return listeners
