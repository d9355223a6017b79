"""The fast way into Stable-Baselines3. Needs the `train` extra."""

from hiddenroles.wrappers.extras import require_training

require_training()

from hiddenroles.wrappers.networks import ppo_preset, save_weights  # noqa: E402
from hiddenroles.wrappers.sb3_env import BatchVecEnv  # noqa: E402

__all__ = ["BatchVecEnv", "ppo_preset", "save_weights"]
