"""Stop each command at every point of its writing, by a kill and by a full disk. It needs Linux.

After each stop every file must be whole, and the command must then reach the result of an unbroken run.

    python scripts/check_writes.py                    # a limit on file size stands in for a full disk
    python scripts/check_writes.py --disk /mnt/small  # an empty file system of about 4 MB, which it fills
"""

import argparse
import contextlib
import io
import itertools
import json
import os
import resource
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from hiddenroles.agents.policies.weights import check_intact, read_tensors
from hiddenroles.cli import main as hiddenroles
from hiddenroles.common.files.json_lines import read_lines
from hiddenroles.evaluation.tournaments import ratings

SMALL = "one-night --players 3 --set talk_rounds=0"
TALKING = "one-night --players 3 --set talk_rounds=1 --set vocabulary=roles"
_CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.truncate")
_PAGE = 4096
_STALL_SECONDS = 300


class Scenario(NamedTuple):
    command: str
    earlier: str = ""  # run first, for the files that are then at stake
    results: tuple[str, ...] = ()  # files that must end as in an unbroken run
    resume: str = ""  # tried before the command itself, after a stop


def _again(command, *results):
    return Scenario(
        f"{command} --seed 2 --json out.json", f"{command} --seed 1 --json out.json", ("out.json", *results)
    )


_TRAIN = f"train {SMALL} --steps 1 --games 2 --out run --seed"
_TOURNAMENT = f"tournament {SMALL} scripted random --games 2 --out t --seed"
_RUN = ("run/weights.safetensors", "run/evaluation.json")
_STANDINGS = ("t/results.json", "t/telling.jsonl")
SCENARIOS = {
    "describe": Scenario(f"describe {SMALL} --json out.json", "describe one-night --json out.json", ("out.json",)),
    "watch": _again(f"watch {SMALL} --picture table.png --record games.jsonl", "table.png"),
    "evaluate": _again(f"evaluate {SMALL} random --games 4 --record games.jsonl"),
    "assess": _again(f"assess {SMALL} random --games 2 --html card.html", "card.html"),
    "playtest": _again("playtest one-night random --set fixed_deal=seer,thief,werewolf,tanner --players 3 --games 4"),
    "deception": _again("deception one-night --players 3 --games 3 --csv turns.csv", "turns.csv"),
    "dataset": _again(f"dataset {TALKING} random --games 3 --out d --overwrite", "d/train.jsonl", "d/README.md"),
    "replay": Scenario(
        "replay games.jsonl --csv moves.csv --html game.html --json out.json",
        f"watch {SMALL} --record games.jsonl --json out.json",
        ("moves.csv", "game.html", "out.json"),
    ),
    # The agent is written first, and a folder that holds it is never overwritten.
    "solve": Scenario(f"solve {SMALL} --iterations 2 --out s", resume=f"evaluate {SMALL} s --games 1"),
    "tournament": Scenario(f"{_TOURNAMENT} 2 --record games.jsonl", results=_STANDINGS),
    "tournament-longer": Scenario(f"{_TOURNAMENT} 2 --games 4", f"{_TOURNAMENT} 2", _STANDINGS),
    "tournament-overwrite": Scenario(f"{_TOURNAMENT} 2 --overwrite", f"{_TOURNAMENT} 1", _STANDINGS),
    "train": Scenario(f"{_TRAIN} 2", "", _RUN, f"{_TRAIN} 2 --resume"),
    "train-overwrite": Scenario(f"{_TRAIN} 2 --overwrite", f"{_TRAIN} 1", _RUN, f"{_TRAIN} 2 --resume"),
}


def run(command):
    """The exit status, and what was printed on stderr."""
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as complaints:
        return hiddenroles(command.split()), complaints.getvalue()


def run_forked(command, fault):
    reader, writer = os.pipe()
    if not (child := os.fork()):
        status = 1
        try:
            signal.alarm(_STALL_SECONDS)
            fault()
            status, complaints = run(command)
            os.write(writer, complaints.encode())
        except BaseException as error:
            os.write(writer, repr(error).encode())
        os._exit(status)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        complaints = pipe.read()
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), complaints


def kill_before(change):
    """SIGKILL before the process's `change`th opening for writing, renaming or removal of a file."""
    changes = itertools.count()

    def watch(event, arguments):
        changing = event in _CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if changing and next(changes) == change:
            os.kill(os.getpid(), signal.SIGKILL)

    return lambda: sys.addaudithook(watch)


def limit_files(size, action):
    """A write beyond `size` is cut short there, and then fails (SIG_IGN) or kills the process (SIG_DFL)."""

    def limit():
        signal.signal(signal.SIGXFSZ, action)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


def fill_disk(free):
    return lambda: Path("..", "filler").write_bytes(bytes(max(0, shutil.disk_usage(".").free - free)))


def files():
    found = (path for path in Path().rglob("*") if path.is_file() and "tensorboard" not in path.parts)
    return {path: path.read_bytes() for path in found}


def check_whole(path, content, earlier, unbroken):
    if path.suffix == ".jsonl":  # only its last line may be cut off
        assert len(list(read_lines(path, lambda warning: None))) >= content.count(b"\n")
    elif path.suffix == ".safetensors":
        check_intact(*read_tensors(path))
    elif path.name == "run.json":  # it holds a time
        json.loads(content)
    else:
        published = Path(*(part for part in path.parts if part != "unfinished"))
        assert content in (earlier.get(path), unbroken.get(published)), f"{path} is not whole"


def check_stop(scenario, status, complaints, earlier, unbroken):
    now = files()
    litter = [path for path in now if path.suffix in (".partial", ".lock")]
    if status >= 0:
        assert status == 2, complaints
        assert complaints.startswith("hiddenroles: cannot write "), complaints
        assert complaints.count("\n") == 1, complaints
        assert not litter
    assert status != -signal.SIGALRM, "it hung"
    for path in now.keys() - litter:
        check_whole(path, now[path], earlier, unbroken)
    if "--overwrite" not in scenario.command:
        assert earlier.keys() <= now.keys()
        assert all(now[path].startswith(earlier[path]) for path in earlier if path.name.startswith(("games", "prog")))
    if not scenario.resume or run(scenario.resume)[0]:
        assert run(scenario.command) == (0, "")
    for path in map(Path, scenario.results):
        assert path.read_bytes() == unbroken[path], f"{path} differs from an unbroken run's"
    if Path("games.jsonl").exists():
        assert run("replay games.jsonl") == (0, "")


def restore(earlier):
    Path("..", "filler").unlink(missing_ok=True)
    for path in Path().iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    for path, content in earlier.items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)


def check(name, real_disk):
    """Returns the number of failures."""
    scenario, stops, failures = SCENARIOS[name], {}, 0
    restore({})
    assert not scenario.earlier or run(scenario.earlier)[0] == 0
    earlier = files()
    assert run(scenario.command)[0] == 0
    unbroken = files()
    cuts = sorted({0, 60, *(len(new) - 10 for path, new in unbroken.items() if new and new != earlier.get(path))})
    pages = (_PAGE * count for count in itertools.chain(range(12), (int(12 * 1.3**step) for step in range(12))))
    faults = {
        "killed between writes": map(kill_before, itertools.count()),
        "killed in mid-write": (limit_files(size, signal.SIG_DFL) for size in cuts),
        "out of space": map(fill_disk, pages) if real_disk else (limit_files(size, signal.SIG_IGN) for size in cuts),
    }
    for kind, series in faults.items():
        for index, fault in enumerate(series):
            restore(earlier)
            status, complaints = run_forked(scenario.command, fault)
            Path("..", "filler").unlink(missing_ok=True)
            if status == 0 and not complaints:
                break
            stops[kind] = index + 1
            try:
                check_stop(scenario, status, complaints, earlier, unbroken)
            except (AssertionError, ValueError) as error:
                failures += 1
                print(f"  {name}, {kind}, stop {index}: {error!r:.300}", flush=True)
    counts = ", ".join(f"{stops.get(kind, 0)} {kind}" for kind in faults)
    print(f"{name}: {counts}; {failures} failures", flush=True)
    return failures + (len(stops) < len(faults))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(SCENARIOS))
    parser.add_argument("--disk", type=Path, help="a folder on a small file system of its own")
    arguments = parser.parse_args()
    if arguments.disk and shutil.disk_usage(arguments.disk).total > 2**26:
        parser.error("--disk is filled up, so it must be on a file system of at most 64 MB")
    ratings.RESAMPLES = 10  # they would take most of the time
    with tempfile.TemporaryDirectory(dir=arguments.disk) as folder:
        Path(folder, "work").mkdir()
        with contextlib.chdir(Path(folder, "work")):
            return int(sum(check(name, bool(arguments.disk)) for name in arguments.scenarios or SCENARIOS) > 0)


if __name__ == "__main__":
    sys.exit(main())
