"""SB3's rollout buffer, for whole trajectories."""

import numpy as np
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer

from hiddenroles.common.arrays import Array
from hiddenroles.training.algorithm.rollout import Rollout
from hiddenroles.training.recipes import UpdateConfig


class TrajectoryBuffer(MaskableRolloutBuffer):
    """It is filled at once, with however many decisions the games had. Its arrays have SB3's names, and are flat."""

    def reset(self) -> None:
        self.pos, self.full = 0, False

    def fill(
        self,
        rollout: Rollout,
        inputs: tuple[Array, Array],
        values: Array,
        config: UpdateConfig,
        generator: np.random.Generator,
    ) -> None:
        self.actor_inputs, self.critic_inputs = inputs
        self.rollout, self.config, self.generator = rollout, config, generator
        self.observations, self.action_masks, self.actions = rollout.observation, rollout.legal, rollout.action
        self.rewards, self.log_probs, self.values = rollout.reward, rollout.log_probability, values
        self.episode_starts = np.roll(rollout.last, 1)
        self.advantages = rollout.advantages(values, self.gae_lambda, self.gamma)
        self.returns = self.advantages + values
        self.pos = self.buffer_size = len(values)
        self.mask_dims, self.full, self.generator_ready = rollout.legal.shape[1], True, True

    def minibatches(self, size: int) -> list[Array]:
        """The rows of each, shuffled. They are about equal, since a small last one would make a noisy step."""
        return np.array_split(self.generator.permutation(self.buffer_size), max(1, round(self.buffer_size / size)))
