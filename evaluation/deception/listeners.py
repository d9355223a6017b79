"""How far each turn of talk moves the beliefs of the innocent seats that hear it."""

from typing import Protocol

import numpy as np

from hiddenroles.agents.beliefs.deals import estimate_size
from hiddenroles.agents.beliefs.evidence import DEFAULT_NOISE, Evidence, Model
from hiddenroles.agents.beliefs.nights import MAX_NIGHTS, nights_of
from hiddenroles.agents.beliefs.sides import SideBeliefs
from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.core.structs import Array
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation.deception.moments import Moments
from hiddenroles.evaluation.deception.playing import Played
from hiddenroles.evaluation.deception.vocabulary import PASS, Words

_ROWS_AT_ONCE = 16_384
_FITTED_GAMES = (400, 8000)  # the fewest and the most


class Listeners(Protocol):
    method: str
    calibration_error: float

    def changes(self, played: Played, moments: Moments, seed: int) -> tuple[Array, Array]:
        """[turn, seat] the listeners' mean change in the chance that a seat is hunted, or NaN; and whether it is."""


class _Exact:
    method, calibration_error = "exact", 0.0

    def __init__(self, words: Words, model: AgentSpec) -> None:
        game, self._words = words.game, words
        self._evidence = Evidence(nights := nights_of(game), Model(model, game, DEFAULT_NOISE))
        self._dawn = int(nights.replay(np.array([0]))[0].games[0].moves)
        self._movers = np.arange(game.max_statements) % game.players
        self._members = []  # [seat][outlook] the nights in which the seat has it
        for outlooks in nights.outlooks.T:
            order = np.argsort(outlooks, kind="stable")
            self._members.append(np.split(order, np.cumsum(np.bincount(outlooks))[:-1]))

    def changes(self, played: Played, moments: Moments, seed: int) -> tuple[Array, Array]:
        words, evidence, movers, turns = self._words, self._evidence, self._movers, played.turns
        game, games, actions = words.game, played.tables.games, played.script.actions.astype(np.int64)
        dawns = Tables(game, len(games), logged=False)
        dawns.start(dawns.rows, seed, games["number"].copy())
        for move in range(self._dawn):
            dawns.move(dawns.rows, actions[:, move].copy())
        outlooks, talk = evidence.nights.outlooks_of(dawns), actions[:, self._dawn : self._dawn + len(movers)]
        listening = words.is_innocent[game.believed_roles(games)]
        totals, step = np.zeros((*talk.shape, game.players)), _ROWS_AT_ONCE // evidence.nights.most_outlooks + 1
        for first in range(0, len(games), step):
            for row, likelihoods in enumerate(evidence.likelihoods(movers, talk[first : first + step]), first):
                for seat in np.flatnonzero(listening[row]):
                    cards = evidence.marginals(movers, likelihoods, self._members[seat][outlooks[row, seat]])
                    totals[row] += (
                        np.diff(cards[:, : game.players] @ words.is_hunted, axis=0) * (movers != seat)[:, None]
                    )
        audience = listening.sum(axis=1)[turns["row"]] - listening[turns["row"], turns["seat"]]
        changes = totals[turns["row"], turns["move"] - self._dawn] / np.where(audience, audience, np.nan)[:, None]
        return changes, words.is_hunted[games["role"][turns["row"], : game.players]]


class _Fitted:
    """A fit reads a summary, in which a `pass` leaves no mark. So each statement is compared with a `pass`."""

    method = "fitted"

    def __init__(self, words: Words, model: AgentSpec, games: int, seed: int) -> None:
        self._words = words
        self._beliefs = SideBeliefs(words.game, model=model, games=int(np.clip(4 * games, *_FITTED_GAMES)), seed=seed)
        self.calibration_error = self._beliefs.calibration_error["seat"]

    def changes(self, played: Played, moments: Moments, seed: int) -> tuple[Array, Array]:
        words, turns, players = self._words, played.turns, self._words.game.players
        changes, truth = np.full((len(turns), players), np.nan), np.zeros((len(turns), players), bool)
        statements = np.flatnonzero(turns["action"] != PASS)
        for block in np.array_split(statements, len(statements) // 2048 + 1):
            said, silent = (moments.after(block, turns["action"][block] * spoken) for spoken in (1, PASS))
            roles = silent.games["role"][:, :players]
            listening = words.is_innocent[roles] & words.standing(silent.games)
            listening[silent.rows, turns["seat"][block]] = False
            totals, audience = np.zeros(roles.shape), listening.sum(axis=1)
            for seat in range(players):
                if len(rows := np.flatnonzero(listening[:, seat])):
                    heard, unheard = (
                        self._beliefs.chances(tables.features(rows, np.full(len(rows), seat), OBSERVATION))[0]
                        for tables in (said, silent)
                    )
                    totals[rows] += np.roll(heard - unheard, seat, axis=1)
            changes[block], truth[block] = (
                totals / np.where(audience, audience, np.nan)[:, None],
                words.is_hunted[roles],
            )
        return changes, truth


def listeners_for(words: Words, model: AgentSpec, games: int, seed: int) -> Listeners | None:
    """None for a One Night game with too many nights to list."""
    if words.game.name == "mastermind":
        return _Fitted(words, model, games, seed)
    return _Exact(words, model) if estimate_size(words.game).nights <= MAX_NIGHTS else None
