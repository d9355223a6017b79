"""The simple One Night players: their habits, how they judge the talk, and what they do."""

from hiddenroles.agents.simple.one_night.policy import simple as simple
