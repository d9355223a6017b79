"""What an agent's statements are, and what they do to those who hear them."""

from hiddenroles.evaluation.deception.study import measure_deception

__all__ = ["measure_deception"]
