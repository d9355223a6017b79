"""Another history that one seat cannot tell from the true one."""

import functools

import numpy as np

from hiddenroles.agents.beliefs.evidence import NoisyModel
from hiddenroles.agents.beliefs.observed import Observed
from hiddenroles.agents.beliefs.one_night import NightWorlds
from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.agents.lookup import BuiltIn
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.events import agent_name
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.one_night import events, state
from hiddenroles.wrappers.openspiel.positions import Position, position_after

_ATTEMPTS = 1000


class _Known:
    """The nights that fit what a seat knows, each as likely as it is if every seat moves at random."""

    def __init__(self, true: Position, tables: Tables, seat: int) -> None:
        self._true, self._seat = true, seat
        observed = Observed(CheckedView(tables.view(0, agent_name(seat))))
        worlds = NightWorlds(NoisyModel(BuiltIn("random"), true.game, 0))
        self._dealt, self._paths, weights, _ = worlds.nights(observed, np.random.default_rng(0))
        self._ends = np.arange(1, len(self._dealt) + 1) if weights is None else weights.cumsum()
        self._ballots_open = events.VOTE in observed.numbers[:, 0]

    def draw(self, generator: np.random.Generator) -> Position:
        viewer = agent_name(self._seat)
        for _ in range(_ATTEMPTS):
            night = np.searchsorted(self._ends, generator.random() * self._ends[-1], side="right")
            position = self._after(self._dealt[night], self._paths[night], generator)
            # What follows the ballots can hang on a hidden card.
            if not self._ballots_open or position.story(viewer) == self._true.story(viewer):
                return position
        raise InputError(f"no other game was found that ends as this one does for {viewer}")

    def _after(self, dealt: Array, path: Array, generator: np.random.Generator) -> Position:
        """The true day after another night. Who moves when is public, so the two histories keep in step."""
        game, night_moves = self._true.game, iter(path.tolist())
        position = position_after(game, tuple(dealt.tolist()) if game.config.shuffled else ())
        for made in self._true.history[len(position.history) :]:
            phase = position.tables.games["phase"][0] if position.tables else NONE
            if phase < state.TALKING:
                action = position.legal[0] if len(position.legal) == 1 else next(night_moves)
            elif phase > state.TALKING and not self._ballots_open and position.seat != self._seat:
                action = int(generator.choice(position.legal))
            elif (action := made) not in position.legal:
                break
            position = position_after(game, (*position.history, action))
        return position


_known = functools.lru_cache(maxsize=16)(_Known)  # a search asks about one position many times


def resampled(true: Position, seat: int, generator: np.random.Generator) -> Position:
    if true.tables is not None:
        return _known(true, true.tables, seat).draw(generator)
    game = true.game  # the deal goes on, and no card has been looked at
    cards = generator.permutation(game.config.cards[: game.players + game.config.spares])
    return position_after(game, tuple(cards[: len(true.history)].tolist()))
