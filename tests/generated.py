"""Hypothesis's settings for every test: the same examples on each run, nothing stored, and nothing timed."""

from hypothesis import HealthCheck, settings

REPEATABLE = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
