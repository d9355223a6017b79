"""On a real local Ray, which stays on the loopback interface."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from hiddenroles.common.fan_out import fan_out, ray_running
from hiddenroles.common.progress import Meter, Watch, stage, watching
from hiddenroles.common.threads import thread_limit
from hiddenroles.evaluation import evaluate, playtest, tournament
from hiddenroles.training import train, train_many

pytestmark = [
    pytest.mark.xdist_group("ray"),
    # Ray leaves its log files and processes to the garbage collector.
    pytest.mark.filterwarnings(
        "ignore::ResourceWarning", "ignore::FutureWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
    ),
]


@pytest.fixture(scope="module")
def cluster():
    with ray_running(True) as ray:
        yield ray.get_runtime_context().gcs_address


def dying_once(marker, after_rows):
    """A uniform policy that kills the first worker to ask it about that many rows."""
    driver, rows = os.getpid(), [0]

    def bot(observation, mask):
        rows[0] += len(mask)
        if os.getpid() != driver and rows[0] > after_rows and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return mask / mask.sum(1, keepdims=True)

    return bot


def test_results_come_in_order_from_other_processes(cluster):
    results = list(fan_out(lambda number: (number, os.getpid()), range(20), True))
    assert [number for number, _ in results] == list(range(20))
    assert os.getpid() not in {process for _, process in results}
    assert cluster.startswith("127.0.0.1:")


def test_each_worker_keeps_to_one_thread(cluster):
    assert set(fan_out(lambda _: thread_limit(), range(4), True)) == {1}


def test_an_evaluation_is_the_same_on_ray_even_if_a_worker_is_killed(cluster, tmp_path):
    bot = dying_once(tmp_path / "killed", 3000)
    assert evaluate("one-night", bot, games=3000, seed=2, ray=True) == evaluate("one-night", bot, games=3000, seed=2)
    assert (tmp_path / "killed").exists()


def test_a_playtest_is_the_same_on_ray(cluster):
    settings = {"games": 1100, "sweep": {"talk_rounds": [0, 1]}}
    assert playtest("one-night", "random", ray=True, **settings) == playtest("one-night", "random", **settings)


def test_a_tournament_and_its_records_are_the_same_on_ray_even_if_a_worker_is_killed(cluster, folder):
    class Last:
        def choose(self, view, moves):
            return moves[-1]

    agents, settings = {"bot": dying_once(folder / "killed", 100), "last": Last}, {"against": "random", "players": 3}
    spread = tournament("one-night", agents, games=80, ray=True, out="a", record="a.jsonl", **settings)
    assert spread == tournament("one-night", agents, games=80, out="b", record="b.jsonl", **settings)
    assert Path("a.jsonl").read_bytes() == Path("b.jsonl").read_bytes()
    assert (folder / "killed").exists()


def test_runs_are_the_same_on_ray_even_if_a_worker_is_killed(cluster, folder):
    settings = {"against": dying_once(folder / "killed", 2000), "steps": 4000, "games": 20, "players": 3}
    assert list(train_many("one-night", out="all", sweep={"seed": [1, 2]}, ray=True, **settings)) == [
        "seed=1",
        "seed=2",
    ]
    assert (folder / "killed").exists()
    for seed in (1, 2):
        train("one-night", out=f"alone-{seed}", seed=seed, **settings)
        weights = (folder / run / "weights.safetensors" for run in (f"all/seed={seed}", f"alone-{seed}"))
        assert len({path.read_bytes() for path in weights}) == 1


def test_an_agents_fault_on_a_worker_is_still_one_line(cluster):
    with pytest.raises(ValueError, match=r"^the agent <lambda> returned NaN[^\n]*$"):
        evaluate("one-night", lambda observation, mask: mask * float("nan"), games=5, ray=True)


def test_a_piece_on_a_worker_moves_the_meter_before_it_ends(cluster, tmp_path):
    seen = tmp_path / "seen"

    def work(_):
        with Meter(4).take(1).take(1):
            while not seen.exists():
                time.sleep(0.05)

    def look():
        deadline = time.monotonic() + 120
        while not any(share for _, share in watch.stages()) and time.monotonic() < deadline:
            time.sleep(0.05)
        shares.extend(share for _, share in watch.stages())
        seen.touch()

    with watching(Watch()) as watch, stage("all"):
        shares = []
        threading.Thread(target=look).start()
        list(fan_out(work, [0], True, total=2))
    assert shares == [0.125]


def test_ray_leaves_sigterm_alone_and_accepts_its_own_address(cluster):
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    assert list(fan_out(abs, [-1], cluster.replace("127.0.0.1", "localhost"))) == [1]


def command(line):
    arguments = [sys.executable, "-m", "hiddenroles.cli", *line.split()]
    return subprocess.run(arguments, capture_output=True, text=True, timeout=180)


def test_the_command_joins_a_cluster_by_address(cluster):
    line = "evaluate one-night random --games 50"
    assert command(f"{line} --ray {cluster}").stdout == command(line).stdout != ""


def test_an_address_where_nothing_listens_is_refused():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        refused = command(f"evaluate one-night random --ray 127.0.0.1:{unheard.getsockname()[1]}")
    assert refused.returncode == 2
    assert "cannot reach a Ray cluster" in refused.stderr
