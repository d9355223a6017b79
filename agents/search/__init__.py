"""Thinking ahead from a view: possible worlds as a batch, and the parts of the agent `search`."""

from hiddenroles.agents.search.forward import Worlds, observation_of

__all__ = ["Worlds", "observation_of"]
