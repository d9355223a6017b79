"""Training bots with MaskablePPO. Needs the `train` extra, which is loaded only when a run starts."""

from hiddenroles.training.api import exploit, train, train_many

__all__ = ["exploit", "train", "train_many"]
