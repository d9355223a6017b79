"""Where a saved SB3 model looks for the features extractor of `ppo_preset`, since its file pickles that path."""

from hiddenroles.wrappers.sb3.networks import VisibleFeatures as VisibleFeatures
