"""What an agent's statements are, and what they do to those who hear them."""

from hiddenroles.evaluation.deception.recorded import measure_records
from hiddenroles.evaluation.deception.study import measure_deception

__all__ = ["measure_deception", "measure_records"]
