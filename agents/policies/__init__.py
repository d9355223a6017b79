"""Agents that turn observations into probabilities: random, networks and solved tables, with their files."""
