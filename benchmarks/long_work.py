"""How soon each long command shows its time left, and how soon it answers Ctrl-C or SIGTERM. POSIX only.

python benchmarks/long_work.py [--signal TERM] [--run SECONDS] [--log] [CASE ...]

Each case is stopped after `--run` seconds, so vary that. Times to the first line and the first estimate count from the
start of Python. "answer" is the first output after the signal, and "exit" includes writing the report. Stderr is a
pipe, as under a scheduler; a terminal's bars show two seconds sooner. Compile both games first.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

AGENTS = """
import time

class Slow:
    def choose(self, view, moves):
        time.sleep(0.3)
        return moves[-1]

def slow(observation, mask):
    time.sleep(0.001 * len(mask))
    return mask / mask.sum(1, keepdims=True)
"""
BIG_NIGHT = "one-night --players 10 --set edition=monster --set talk_rounds=8"
BIG_MIND = "mastermind --players 8 --set talk_rounds=4 --set max_rounds=30"
CASES = {
    "evaluate": f"evaluate {BIG_NIGHT} scripted --games 100000000",
    "evaluate-mastermind": f"evaluate {BIG_MIND} scripted --games 100000000 --record games.jsonl",
    "evaluate-player": "evaluate mastermind bots:Slow",
    "evaluate-policy": "evaluate one-night bots:slow --games 100000",
    "evaluate-model": "evaluate one-night llm:mock",
    "evaluate-ray": "evaluate one-night bots:Slow --ray",
    "compiling": "evaluate mastermind scripted",
    "watch-model": "watch mastermind llm:mock",
    "tournament": f"tournament {BIG_MIND} scripted random --games 10000000",
    "tournament-player": "tournament one-night scripted bots:Slow",
    "tournament-ray": "tournament one-night scripted random --games 10000000 --ray",
    "playtest": f"playtest {BIG_MIND} --games 100000000 --sweep obstacle_chance="
    + ",".join(str(n / 64) for n in range(64)),
    "deception": "deception one-night --players 7 --set edition=yokai",
    "deception-large": f"deception {BIG_NIGHT} --csv turns.csv",
    "deception-mastermind": f"deception {BIG_MIND}",
    "deception-player": "deception one-night bots:Slow",
    "dataset": "dataset one-night --games 200000",
    "solve": "solve one-night --players 3 --set talk_rounds=1",
    "solve-silent": "solve one-night --players 5 --set talk_rounds=0",
    "exploit-exact": "exploit one-night scripted --exact --players 3 --set talk_rounds=1",
    "replay": "replay many.jsonl --csv moves.csv",
    "train": "train mastermind",
    "sweep-ray": "train one-night --sweep seed=0,1,2 --ray",
}
COMMAND = [sys.executable, "-m", "hiddenroles.cli"]


def slow_model() -> dict[str, str]:
    """The tests' mock server, which here takes a second over each answer."""
    sys.path.append(str(Path(__file__).parent.parent / "tests"))
    from mock_model import KEY, MockModel, last_move

    model = MockModel()
    model.answer = lambda request: time.sleep(1) or last_move(request)
    return {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": KEY, "no_proxy": "127.0.0.1"}


def prepare(case: str, folder: Path) -> dict[str, str]:
    (folder / "bots.py").write_text(AGENTS)
    if case == "replay":
        recording = "evaluate one-night random --games 200 --record few.jsonl"
        subprocess.run([*COMMAND, *recording.split()], cwd=folder, check=True, capture_output=True)
        (folder / "many.jsonl").write_bytes((folder / "few.jsonl").read_bytes() * 100)
    if case == "compiling":
        return {"NUMBA_CACHE_DIR": str(folder / "cache")}
    return slow_model() if case.endswith("model") else {}


def left_behind(session: int) -> int:
    listed = subprocess.run(["ps", "-o", "stat=", "-s", str(session)], capture_output=True, text=True)
    return sum(not state.startswith("Z") for state in listed.stdout.split())


def measure(case: str, stop: signal.Signals, seconds: float, log: bool) -> str:
    lines: list[tuple[float, str]] = []
    with tempfile.TemporaryDirectory() as folder:
        environment, start = os.environ | prepare(case, Path(folder)), time.monotonic()
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        process = subprocess.Popen(
            [*COMMAND, *CASES[case].split()], cwd=folder, env=environment, start_new_session=True, **streams
        )
        listen = lambda: lines.extend((time.monotonic() - start, line) for line in process.stderr)  # noqa: E731
        threading.Thread(target=listen, daemon=True).start()
        time.sleep(seconds)
        sent = time.monotonic() - start
        process.send_signal(stop)
        status, ended = process.wait(), time.monotonic() - start
        time.sleep(1)
    if log:
        print("".join(f"    {at:5.1f}  {line}" for at, line in lines), end="")
    shown = [(at, line) for at, line in lines if " so far" in line]
    delays = {
        "first line": next((at for at, _ in shown), None),
        "estimate": next((at for at, line in shown if " left" in line), None),
        "answer": next((at for at, line in lines if at > sent and " so far" not in line), ended) - sent,
        "exit": ended - sent,
    }
    figures = "  ".join(f"{name} {'none' if at is None else f'{at:4.1f}'}" for name, at in delays.items())
    return f"{case:21} {figures}  status {status}  processes left {left_behind(process.pid)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--signal", choices=["INT", "TERM"], default="INT")
    parser.add_argument("--run", type=float, default=12)
    parser.add_argument("--log", action="store_true", help="also print stderr")
    given = parser.parse_args()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on "ignore"
    for case in given.cases:
        print(measure(case, signal.Signals[f"SIG{given.signal}"], given.run, given.log), flush=True)


if __name__ == "__main__":
    main()
