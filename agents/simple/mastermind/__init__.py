"""The simple Mastermind players: their habits, how they judge the party, and what they do."""

from hiddenroles.agents.simple.mastermind.policy import simple as simple
