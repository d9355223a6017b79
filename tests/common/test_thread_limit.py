import multiprocessing
import os
import threading

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from hiddenroles import cli
from hiddenroles.agents import load
from hiddenroles.agents.beliefs.logit import Logit
from hiddenroles.agents.policies import network
from hiddenroles.common import threads
from hiddenroles.common.threads import limited_threads, thread_limit
from hiddenroles.envs import one_night_v0
from hiddenroles.envs.engine import threads as engine
from hiddenroles.evaluation import evaluate
from variants import each_known_game, module

VARIABLE = "HIDDENROLES_THREADS"


@pytest.fixture(autouse=True)
def no_limit(monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)


@pytest.fixture
def helpers(monkeypatch):
    """The numbers of the helper threads that have been given work."""
    asked, helper = set(), engine._helper
    monkeypatch.setattr(engine, "_helper", lambda process, thread: asked.add(thread) or helper(process, thread))
    return asked


def blas_threads():
    return {info["num_threads"] for info in threadpool_info() if info["user_api"] == "blas"}


def positions(game, size=1100):
    batch = module(game).batch(size, skip_forced=True, on_illegal="random")
    for _ in range(9):
        batch.step(np.full(size, -1))
    return batch, *batch.observe()[:2]


@pytest.mark.parametrize(("quota", "cores"), [("max 100000\n", 6), ("150000 100000\n", 2), (None, 6)])
def test_the_default_is_the_cores_that_the_process_may_use(quota, cores, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: set(range(6)), raising=False)
    monkeypatch.setattr(threads, "_CPU_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(threads, "_quota", threads._quota.__wrapped__)
    if quota:
        (tmp_path / "cpu.max").write_text(quota)
    assert thread_limit() == cores


@pytest.mark.parametrize("value", ["0", "-1", "257", "two", "1.5", pytest.param("9" * 5000, id="huge")])
def test_a_bad_limit_is_refused_and_no_agent_is_blamed(value, monkeypatch, run):
    monkeypatch.setenv(VARIABLE, value)
    assert run("evaluate one-night random", 2).err.startswith(f"hiddenroles: {VARIABLE} must be a whole number from 1")
    with pytest.raises(ValueError, match=f"^{VARIABLE} must be"):
        evaluate("one-night", "scripted", games=200)


def test_every_long_command_takes_the_flag():
    commands = cli._commands.commands
    without = {name for name, command in commands.items() if "threads" not in [one.name for one in command.params]}
    assert without <= {"describe", "play", "replay", "watch"}


@pytest.mark.parametrize("limit", [1, 3])
def test_the_flag_beats_the_variable_for_one_command(limit, monkeypatch, helpers, run):
    monkeypatch.setenv(VARIABLE, "2")
    run(f"evaluate one-night trained --games 200 --threads {limit}")
    assert helpers == set(range(1, limit))
    assert "--games" in run("evaluate one-night random --threads 5 --games many", 2).err
    assert thread_limit() == 2


def test_the_flag_reaches_libraries_that_are_loaded_later(folder, run, monkeypatch):
    monkeypatch.delenv("MKL_NUM_THREADS", raising=False)
    (folder / "noting.py").write_text(
        "import os\nprint('BLAS', os.environ['OPENBLAS_NUM_THREADS'])\nbot = lambda _, m: m / m.sum(1, keepdims=True)"
    )
    assert "BLAS 5" in run("evaluate one-night noting:bot --games 2 --threads 5").out
    assert "MKL_NUM_THREADS" not in os.environ


def test_a_model_is_fitted_on_one_blas_thread(monkeypatch):
    during, invert = set(), np.linalg.inv
    threads._blas_libraries.cache_clear()
    monkeypatch.setattr(np.linalg, "inv", lambda matrix: during.update(blas_threads()) or invert(matrix))
    with threadpool_limits(2, "blas"):
        Logit(np.random.default_rng(0).random((9, 3, 2)), np.ones((9, 3), bool), np.arange(9) % 3, np.arange(9))
    assert during == {1}


def test_the_limit_caps_a_batch(helpers):
    with limited_threads(2):
        one_night_v0.batch(500, threads=4)
    assert helpers == {1}


@each_known_game
@pytest.mark.parametrize("agent", ["scripted-noisy", "trained"])
def test_a_policy_gives_the_same_bits_on_any_number_of_threads(game, agent, helpers):
    batch, observation, mask = positions(game)
    policy, answers = load(agent, batch), set()
    for limit in (1, 2, 3, 7):
        with limited_threads(limit), threadpool_limits(limit, "blas"):
            answers.add(policy(observation, mask).tobytes())
        assert helpers == set(range(1, limit))
    assert len(answers) == 1


def test_a_network_uses_one_blas_thread_and_puts_the_setting_back(monkeypatch):
    batch, observation, mask = positions("one-night", 2)
    policy, during = load("trained", batch), set()
    threads._blas_libraries.cache_clear()  # SciPy may have brought its own since
    monkeypatch.setitem(network.ACTIVATIONS, policy.activation, lambda values: during.update(blas_threads()) or values)
    with threadpool_limits(2, "blas"):
        policy(observation, mask)
        assert (during, blas_threads()) == ({1}, {2})


@pytest.mark.parametrize("games", [100, 600], ids=["rows are shared", "games are shared"])
def test_an_evaluation_is_the_same_on_any_number_of_threads(games, helpers):
    reports = []
    for limit in (1, 3):
        with limited_threads(limit):
            reports.append(evaluate("one-night", "trained", against="scripted-bold", games=games))
    assert reports[0] == reports[1]
    assert helpers == {1, 2}


def test_a_users_policy_is_asked_only_on_the_calling_thread():
    asking = set()

    def bot(observation, mask):
        asking.add(threading.current_thread())
        return mask / mask.sum(axis=1, keepdims=True)

    with limited_threads(3):
        evaluate("one-night", bot, against="random", games=600)
    assert asking == {threading.current_thread()}


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_policies_share_their_rows_in_a_forked_child():
    batch, observation, mask = positions("one-night")
    policies = [load(agent, batch) for agent in ("scripted", "trained")]

    def again():
        assert [policy(observation, mask).tobytes() for policy in policies] == answers
        assert threading.active_count() == 2

    with limited_threads(2):
        answers = [policy(observation, mask).tobytes() for policy in policies]
        child = multiprocessing.get_context("fork").Process(target=again, daemon=True)
        child.start()
    child.join(60)
    assert child.exitcode == 0
