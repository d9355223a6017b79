"""Training bots with MaskablePPO. Needs the `train` extra, which is loaded only when a run starts."""

from hiddenroles.training.job import train

__all__ = ["train"]
