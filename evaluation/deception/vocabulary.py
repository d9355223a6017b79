"""What a game's moves mean to a study of talk, read from their names."""

import numpy as np

from hiddenroles.agents.speech import PASS, PROMISES
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE

_OPPOSITES = {"accuse": "vouch", "vouch": "accuse"}


class Vocabulary:
    def __init__(self, game: Game) -> None:
        if game.parts.hunt is None:
            raise InputError(f"{game.name} does not declare whom its vote hunts, so its deception cannot be measured")
        self.game, self.hunt = game, game.parts.hunt
        self._names = names = [name.split() for name in game.action_names]
        self.kinds = np.array([name[1] if name[0] == "say" else "" for name in names])  # [action]
        self.is_statement = self.kinds != ""
        self.is_talk = self.is_statement | (np.arange(len(names)) == PASS)
        self.is_ballot = np.array([name[0] == "vote" for name in names])
        self.is_promise = np.isin(self.kinds, list(PROMISES))
        self.promise_kept = np.array([self._promise_kept_by(name) for name in names])  # [action] a statement, or NONE
        rankings = [self._corrections(name) for name in names]
        longest = max(map(len, rankings))
        self.corrections = np.array([ranked + [NONE] * (longest - len(ranked)) for ranked in rankings], int)
        self.sides = np.array(list(game.sides.values()))  # [role]
        self.is_innocent = self.sides == self.sides[0]
        self.is_hunted = np.isin(game.roles, self.hunt.roles)

    def _promise_kept_by(self, name: list[str]) -> int:
        wanted = [["say", kind, *name[1:]] for kind, verb in PROMISES.items() if verb == name[0]]
        return next((action for action, other in enumerate(self._names) if other in wanted), NONE)

    def _corrections(self, lie: list[str]) -> list[int]:
        """What a liar might have said instead, the nearest first."""
        if lie[0] != "say" or lie[1] in PROMISES:
            return []
        if lie[1] in _OPPOSITES:
            openings = [["say", _OPPOSITES[lie[1]], *lie[2:]]]
        else:
            openings = [lie[:3], lie[:2], ["say", "role"]]
        found = [k for opening in openings for k, name in enumerate(self._names) if name[: len(opening)] == opening]
        return list(dict.fromkeys(found))
