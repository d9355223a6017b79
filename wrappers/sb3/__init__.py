"""The fast way into Stable-Baselines3. Needs the `train` extra."""

from hiddenroles.common.extras import require_training

require_training()

from hiddenroles.wrappers.sb3.export import save_weights  # noqa: E402
from hiddenroles.wrappers.sb3.networks import ppo_preset  # noqa: E402
from hiddenroles.wrappers.sb3.vec_env import BatchVecEnv  # noqa: E402

__all__ = ["BatchVecEnv", "ppo_preset", "save_weights"]
