import os

import pytest

from hiddenroles.cli import main
from mock_model import KEY, MockModel


def pytest_addoption(parser):
    parser.addoption("--rewrite", action="store_true", help="rewrite the pinned texts and the docs' generated tables")
    parser.addoption("--repin", action="store_true", help="pin suite v1 again, which only a new release may do")


def pytest_configure():
    """Idle BLAS and OpenMP threads spin, on the cores that the other workers need. Subprocesses inherit this."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    os.environ["HIDDENROLES_PROGRESS"] = "0"  # or what stderr holds would depend on the machine's speed


@pytest.fixture
def rewrite(request):
    return request.config.getoption("--rewrite")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


@pytest.fixture
def run(capsys):
    def run(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def plain_tracer(monkeypatch):
    """The scripted player of Ultimate runs as plain Python, which checks its indices and spares a long compile."""
    from hiddenroles.agents.scripted.one_night.tracer.policy import _kernel

    monkeypatch.setattr(_kernel, "dispatcher", _kernel._plain)


@pytest.fixture(autouse=True)
def no_real_model(monkeypatch):
    """A developer's own key must never be spent by a test."""
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    """They are most of a small tournament's time. The tests of the ratings' intervals name their own number."""
    monkeypatch.setattr("hiddenroles.evaluation.tournaments.ratings.RESAMPLES", 20)


@pytest.fixture
def model(monkeypatch):
    """A mock server that `llm:` agents reach. `model.waits` lists the back-offs, which are not waited out."""
    mock = MockModel()
    mock.waits = []
    monkeypatch.setenv("OPENAI_BASE_URL", mock.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("hiddenroles.agents.llm.client.sleep", mock.waits.append)
    yield mock
    mock.stop()
