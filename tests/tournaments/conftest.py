import pytest


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch, folder):
    monkeypatch.setattr("hiddenroles.evaluation.tournaments.ratings.RESAMPLES", 20)
