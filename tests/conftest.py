import pytest


def pytest_addoption(parser):
    parser.addoption("--rewrite", action="store_true", help="rewrite the playthroughs and the docs' generated tables")


@pytest.fixture
def rewrite(request):
    return request.config.getoption("--rewrite")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path
