"""Tournaments: every agent at every table, on the same deals."""
