"""MaskablePPO for whole tables, as a Stable-Baselines3 algorithm. Needs the `train` extra."""

from hiddenroles.common.extras import require_training

require_training()

from hiddenroles.training.algorithm.ppo import TablePPO  # noqa: E402

__all__ = ["TablePPO"]
