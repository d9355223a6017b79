"""The recipe: one seat learns, by MaskablePPO, against opponents that never change."""

from collections.abc import Callable

from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.envs.game import Game
from hiddenroles.wrappers.sb3 import BatchVecEnv, ppo_preset

_ENVS = 512


class _BeforeRollouts(BaseCallback):
    def __init__(self, call: Callable[[], None]) -> None:
        super().__init__()
        self._call = call

    def _on_rollout_start(self) -> None:
        self._call()

    def _on_step(self) -> bool:
        return True


def build(game: Game, against: AgentSpec, seed: int) -> MaskablePPO:
    env = BatchVecEnv(game.name, _ENVS, opponents=against, **game.options)
    return MaskablePPO("MlpPolicy", env, seed=seed, device="cpu", **ppo_preset(env))


def learn(model: MaskablePPO, steps: int, between_updates: Callable[[], None]) -> None:
    rollout = model.n_steps * model.n_envs
    # In whole rollouts: SB3 would run past `steps`, and a linear learning rate would turn negative.
    model.learn(-(-steps // rollout) * rollout, _BeforeRollouts(between_updates))
