"""Playtests: how a game goes with one agent in every seat."""
