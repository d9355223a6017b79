"""The one loop that seats agents and plays games, and the checks on what the agents answer."""
