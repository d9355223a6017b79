"""Rule-based players. Each is a compiled function of one observation, so it has no memory and no secrets."""

from pkgutil import resolve_name
from typing import Any

import numpy as np

from hiddenroles.agents.policies.inputs import policy_inputs
from hiddenroles.agents.scripted.reading import pack_bits
from hiddenroles.agents.scripted.repeats import distinct_rows
from hiddenroles.agents.scripted.styles import Style
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.agent import Policy
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.jit.compiled import Kernel
from hiddenroles.envs.engine.threads import share_rows

_WORTH_COMPARING = 32  # rows
_WORTH_COPYING = 0.85  # the share of them that are distinct


class ScriptedPolicy:
    """Calls a game's kernel, `decide(observations, bits, masks, configs, minds, out, slices, thread)`.

    `mind` is the type of its scratch space. `out` arrives zeroed, and so does `minds` but for its style.
    """

    def __init__(self, decide: Kernel[None], mind: np.dtype[Any], game: Game, style: Style) -> None:
        self._decide, self._mind, self._game, self._style = decide, mind, game, style
        minds = np.zeros(1, mind)
        minds["style"][0] = tuple(style)
        self._blank = minds.tobytes()  # much quicker to copy than a struct is to make

    def __reduce__(self) -> tuple[Any, ...]:
        return scripted_policy, (self._game, self._style)

    def reasons_like(self, other: "ScriptedPolicy") -> bool:
        """One name may stand for different players at different decks."""
        return self._decide is other._decide

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        seen, legal = policy_inputs(self._game, observation, action_mask)
        if len(seen) >= _WORTH_COMPARING:
            distinct, places = distinct_rows(seen, legal)
            if len(distinct) < _WORTH_COPYING * len(seen):
                return self._answer(seen.take(distinct, axis=0), legal.take(distinct, axis=0)).take(places, axis=0)
        return self._answer(seen, legal)

    def _answer(self, seen: Array, legal: Array) -> Array:
        bits, probabilities = pack_bits(seen), np.zeros(legal.shape)

        def work(slices: Array, thread: int) -> None:
            minds = np.frombuffer(bytearray(self._blank), self._mind)
            self._decide(seen, bits, legal, self._game.configs, minds, probabilities, slices, thread)

        share_rows(work, len(seen))
        return probabilities


def scripted_policy(game: Game, style: Style) -> Policy:
    if game.parts.scripted is None:
        raise InputError(f"{game.name} has no scripted player; name another agent, such as random")
    policy: Policy = resolve_name(game.parts.scripted)(game, style)
    return policy
