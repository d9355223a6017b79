"""Game records: writing them, checking them against the rules, and reading them as data."""

from hiddenroles.agents.records.games import read_games

__all__ = ["read_games"]
