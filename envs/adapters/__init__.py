"""A game behind PettingZoo's AEC and Parallel interfaces."""
