"""Players: random, scripted, saved networks and your own."""

from hiddenroles.agents.lookup import load
from hiddenroles.agents.seating import AgentError

__all__ = ["AgentError", "load"]
