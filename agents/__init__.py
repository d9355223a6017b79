"""Players: random, scripted, saved networks and your own."""

from hiddenroles.agents.lookup import load
from hiddenroles.agents.runner.seated import AgentError
from hiddenroles.agents.speech import Reply

__all__ = ["AgentError", "Reply", "load"]
