"""A training run on disk: its folder, checkpoints, curves and sweeps."""
