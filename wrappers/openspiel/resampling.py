"""Another history that one seat cannot tell from the true one."""

import functools

import numpy as np

from hiddenroles.agents.beliefs.evidence import NoisyModel
from hiddenroles.agents.beliefs.observed import Observed
from hiddenroles.agents.beliefs.one_night import NightWorlds
from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.agents.lookup import BuiltIn
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.events import agent_name
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.one_night import state
from hiddenroles.wrappers.openspiel.positions import Position, position_after


@functools.lru_cache(maxsize=16)  # a search asks about one position many times
def _nights(position: Position, tables: Tables, seat: int) -> tuple[Array, Array, Array]:
    """The deals and night moves that fit, and their cumulative chances if every seat moves at random."""
    observed = Observed(CheckedView(tables.view(0, agent_name(seat))))
    worlds = NightWorlds(NoisyModel(BuiltIn("random"), position.game, 0))
    dealt, paths, weights = worlds.nights(observed, np.random.default_rng(0))
    return dealt, paths, np.arange(1, len(dealt) + 1) if weights is None else weights.cumsum()


def _after_night(true: Position, seat: int, dealt: Array, path: Array, generator: np.random.Generator) -> Position:
    """The true day after another night. Who moves when is public, so the two histories keep in step."""
    game, night_moves = true.game, iter(path.tolist())
    position = position_after(game, tuple(dealt.tolist()) if game.config.shuffled else ())
    for action in true.history[len(position.history) :]:
        phase = position.tables.games["phase"][0] if position.tables else NONE
        if phase < state.TALKING:
            action = position.legal[0] if len(position.legal) == 1 else next(night_moves)
        elif phase > state.TALKING and position.seat != seat and true.seat != NONE:  # a sealed ballot
            action = int(generator.choice(position.legal))
        position = position_after(game, (*position.history, action))
    return position


def resampled(true: Position, seat: int, generator: np.random.Generator) -> Position:
    game, viewer = true.game, agent_name(seat)
    if true.tables is None:  # no card has been looked at yet
        cards = generator.permutation(game.config.cards[: game.players + game.config.spares])
        return position_after(game, tuple(cards[: len(true.history)].tolist()))
    dealt, paths, ends = _nights(true, true.tables, seat)
    for night in np.searchsorted(ends, generator.random(30) * ends[-1], side="right").tolist():
        position = _after_night(true, seat, dealt[night], paths[night], generator)
        if true.seat != NONE or position.story(viewer) == true.story(viewer):  # an ending can hang on a hidden card
            return position
    return true
