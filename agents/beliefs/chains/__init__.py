"""Sampling the nights of a One Night game that has too many to list."""
