"""Reading a policy's probabilities in place of drawing its moves."""

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.mixture import Mixture
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.tables import Tables


class Probe(Seated):
    """A policy whose checked probabilities are wanted, not its moves."""

    def __init__(self, agent: AgentSpec, game: Game) -> None:
        super().__init__(agent, game)
        if isinstance(self.agent, Mixture):
            raise self.agent.not_a_policy()
        if self.reads_views:
            raise InputError(
                f"{self.name} chooses moves from views and gives no probabilities; "
                "this needs a policy, such as scripted or a run folder"
            )

    def probabilities(self, tables: Tables, rows: Array) -> Array:
        """[rows, actions] for the seats to move. As in play, it is not asked about forced moves."""
        chances = tables.legal[rows].astype(np.float64)
        asked = np.flatnonzero(chances.sum(axis=1) > 1)
        if len(asked):
            self.choose(tables, rows[asked])
            chances[asked] *= self._answer
        chances /= chances.sum(axis=1, keepdims=True)
        return chances

    def _decided(
        self, tables: Tables, rows: Array, observation: Array, legal: Array, probabilities: Array, actions: Array
    ) -> None:
        self._answer = probabilities
