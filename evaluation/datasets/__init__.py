"""Statements with exact labels as a data set, and scores for lie detectors on it."""

from hiddenroles.evaluation.datasets.building import make_dataset
from hiddenroles.evaluation.datasets.detectors import score_detector

__all__ = ["make_dataset", "score_detector"]
