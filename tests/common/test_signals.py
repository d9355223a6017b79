import json
import signal
import subprocess
import sys
import threading

import pytest

from hiddenroles.common import signals
from hiddenroles.common.signals import in_background, sigterm_as_ctrl_c, stop_notice, uninterrupted

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture(autouse=True)
def usual_handlers():
    """A test runner's worker, or a job in the background, may have others."""
    usual = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}
    before = {number: signal.signal(number, handler) for number, handler in usual.items()}
    yield
    assert {number: signal.signal(number, handler) for number, handler in before.items()} == usual


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_waits_for_the_saving_and_says_so(number):
    notices = []

    def save():
        with uninterrupted(), uninterrupted():
            signal.raise_signal(number)
            signal.raise_signal(number)
            notices.append(stop_notice())

    with sigterm_as_ctrl_c() as terminated, pytest.raises(KeyboardInterrupt):
        save()
    assert notices == ["Stopping once the results are saved."]
    assert terminated() == (number == signal.SIGTERM)


def test_a_second_ctrl_c_gives_up_a_long_saving_but_a_second_sigterm_does_not():
    steps = []

    def save():
        with uninterrupted(long=True):
            for number in (signal.SIGTERM, signal.SIGTERM, signal.SIGINT, signal.SIGINT):
                signal.raise_signal(number)
                steps.append(number)

    with sigterm_as_ctrl_c():
        with pytest.raises(KeyboardInterrupt):
            save()
        signal.raise_signal(signal.SIGTERM)
    assert steps == [signal.SIGTERM, signal.SIGTERM, signal.SIGINT]


def test_a_programs_own_handler_for_sigterm_is_kept():
    heard = []
    signal.signal(signal.SIGTERM, lambda number, frame: heard.append(number))
    with sigterm_as_ctrl_c():
        signal.raise_signal(signal.SIGTERM)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    assert heard == [signal.SIGTERM]


def test_a_background_call_is_awaited_in_short_waits_and_can_be_left(monkeypatch):
    assert in_background(lambda: 7) == 7
    with pytest.raises(TimeoutError, match="its own"):
        in_background(lambda: (_ for _ in ()).throw(TimeoutError("its own")))
    released, waits = threading.Event(), []

    def interrupted(future, timeout=None):
        waits.append(timeout)
        raise KeyboardInterrupt

    monkeypatch.setattr(signals.Future, "exception", interrupted)
    with pytest.raises(KeyboardInterrupt):
        in_background(released.wait)
    released.set()
    assert 0 < waits[0] < 1


def stopping_bot(folder, rows):
    name = f"stop_{folder.name}".replace("-", "_")
    (folder / f"{name}.py").write_text(
        "import signal\n"
        "rows = 0\n"
        "def bot(observation, mask):\n"
        "    global rows\n"
        "    rows += len(mask)\n"
        f"    if rows > {rows}:\n"
        "        signal.raise_signal(signal.SIGTERM)\n"
        "    return mask / mask.sum(1, keepdims=True)\n"
    )
    return f"{name}:bot"


@pytest.mark.parametrize(
    ("line", "rows", "kept"),
    [
        ("evaluate one-night {} --against random", 15_000, "part.json"),
        ("playtest one-night {}", 15_000, "playtest-one-night.html"),
        ("tournament one-night {} random --out t", 25_000, "t/progress.jsonl"),
        ("deception one-night {} --model random --set talk_rounds=1 --replay-share 0 --csv t.csv", 4000, "t.csv"),
    ],
)
def test_sigterm_keeps_the_finished_deals(run, folder, line, rows, kept):
    printed = run(f"{line.format(stopping_bot(folder, rows))} --players 3 --games 9000 --json part.json", status=143)
    games = json.loads((folder / "part.json").read_text())["games"]
    assert 0 < games < 9000
    assert f"Interrupted after {games:,} of 9,000 deals" in printed.err
    assert (folder / kept).stat().st_size


def test_sigterm_leaves_a_checkpoint_to_resume_from(run, folder):
    line = f"train one-night --players 3 --steps 100000 --games 5 --against {stopping_bot(folder, 25_000)} --out bot"
    assert "--out bot --resume" in run(line, status=143).err
    assert json.loads((folder / "bot" / "run.json").read_text())["steps_done"] > 0


@pytest.mark.skipif(sys.platform == "win32", reason="there SIGTERM has no status of its own")
def test_in_a_program_sigterm_saves_the_report_and_then_ends_the_process(folder):
    call = f"playtest('one-night', {stopping_bot(folder, 15_000)!r}, players=3, out='page.html')"
    code = f"from hiddenroles.evaluation import playtest\ntry: {call}\nexcept BaseException: print('went on')"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (-signal.SIGTERM, "")
    assert "Wins by seat" in (folder / "page.html").read_text("utf-8")


STUCK_COMPILER = """
import atexit, os, signal, sys, threading
from numba.core.dispatcher import Dispatcher
from hiddenroles.cli import main

def stuck(dispatcher, signature):
    assert threading.current_thread() is not threading.main_thread()
    atexit.register(print, "cleaned up")  # as the play server's compiling process is
    os.kill(os.getpid(), signal.SIGTERM)
    threading.Event().wait()

Dispatcher.compile = stuck
sys.argv[1:] = "evaluate one-night random".split()
sys.exit(main())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="there SIGTERM cannot be caught")
def test_a_command_does_not_wait_for_the_compiler_and_still_cleans_up():
    done = subprocess.run([sys.executable, "-c", STUCK_COMPILER], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (143, "cleaned up\n")


def test_sigterm_closes_the_play_server(run, monkeypatch):
    monkeypatch.setattr("waitress.server.BaseWSGIServer.readable", lambda _: signal.raise_signal(signal.SIGTERM))
    assert "The table is at" in run("play one-night random --no-browser", status=143).out
