"""Players: random, scripted, saved networks and your own."""

from hiddenroles.agents.lookup import load
from hiddenroles.agents.policies.weights import saved_options
from hiddenroles.agents.speech import Reply
from hiddenroles.common.errors import AgentError

__all__ = ["AgentError", "Reply", "load", "saved_options"]
