"""Spy: a very small game, to copy when you add your own. docs/extending.md has the steps."""
