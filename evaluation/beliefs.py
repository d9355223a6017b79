"""What a seat or the public should believe, given a model of how the seats play."""

from hiddenroles.agents.beliefs.sides import SideBeliefs
from hiddenroles.agents.beliefs.views import Posterior, posterior, sample_worlds

__all__ = ["Posterior", "SideBeliefs", "posterior", "sample_worlds"]
