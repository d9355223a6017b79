"""What each use of Numba's internals buys: take it out of a copy of the engine, and measure that copy.

python benchmarks/internals.py [NAME ...]

Each copy compiles from nothing in a process of its own. The processes then take turns at stepping a batch, and a
ratio to the whole engine is taken within each round. Above 1, a time or a speed is larger without the part.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 15
# For each part: a file of envs/engine, text in it, and what takes its place.
CUTS = {
    "linker": (
        "jit/compiled.py",
        "link(function, lambda first: function, inline)",
        'numba.extending.overload(function, {"_nrt": False, "forceinline": inline}, strict=False)(lambda *_: function)',
    ),
    "plain loops": ("jit/linking.py", "keep_loops_plain(module, function)", "pass"),
    "unsigned indices": ("jit/passes.py", "if in_engine(self.state.func_id.modname)", "if False"),
    "prefetch": ("jit/intrinsics.py", "@_lowered(_prefetch)", "@inlined"),
    "byte copies": ("jit/intrinsics.py", "else _lowered(_copy)", "else compiled_as(_copy_loop)"),
    "no reference counts": ("jit/*.py", "nrt = False", "nrt = True", '"_nrt": False', '"_nrt": True'),
    "bound calls": (
        "jit/compiled.py",
        "self.dispatcher.compile(tuple(map(numba.typeof, (*fixed, *like))))",
        "self.dispatcher",
    ),
}
WORKER = """
import json, sys, time
from contestants import aec_loop
from random_batch import make_batch, our_batch
from hiddenroles.envs import one_night_v0

def rate(stepper):
    stepper()
    began, moves = time.perf_counter(), 0
    while time.perf_counter() - began < 0.1:
        moves += stepper()
    return moves / (time.perf_counter() - began)

began = time.process_time()
steppers = {
    f"{game} {size:,}": our_batch(make_batch(game, size, 1))
    for game in ("one-night", "mastermind")
    for size in (4096, 50_000)
}
print(time.process_time() - began, flush=True)
steppers["AEC"] = aec_loop(one_night_v0.env())
for _ in sys.stdin:
    print(json.dumps({name: rate(stepper) for name, stepper in steppers.items()}), flush=True)
"""


def start(folder: Path, cut: tuple[str, ...]) -> subprocess.Popen[str]:
    for part in ("common", "envs"):
        shutil.copytree(ROOT / part, folder / "hiddenroles" / part)
    for old, new in zip(cut[1::2], cut[2::2], strict=True):
        (file,) = (path for path in (folder / "hiddenroles/envs/engine").glob(cut[0]) if old in path.read_text("utf-8"))
        file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    paths = {"PYTHONPATH": os.pathsep.join(map(str, [folder, ROOT / "benchmarks"])), "NUMBA_CACHE_DIR": str(folder)}
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, "-c", WORKER], env=os.environ | paths, stdin=pipe, stdout=pipe, text=True)


def measure(worker: subprocess.Popen[str]) -> dict[str, float]:
    print(file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())


def main() -> None:
    cuts = {"whole": (), **{name: CUTS[name] for name in sys.argv[1:] or CUTS}}
    with tempfile.TemporaryDirectory() as scratch:
        workers, compiling = {}, {}
        for number, (name, cut) in enumerate(cuts.items()):
            workers[name] = start(Path(scratch, str(number)), cut)
            compiling[name] = float(workers[name].stdout.readline())
            measure(workers[name])
        rounds = [{name: measure(worker) for name, worker in workers.items()} for _ in range(ROUNDS)]
        for worker in workers.values():
            worker.communicate()
    print(f"The whole engine compiles both batches in {compiling['whole']:.0f} s. Medians, with quartiles:")
    for name in list(cuts)[1:]:
        print(f"without {name}: compile time {compiling[name] / compiling['whole']:.2f}")
        for work in rounds[0]["whole"]:
            ratios = [each[name][work] / each["whole"][work] for each in rounds]
            print("    {}: speed {:.2f} ({:.2f} to {:.2f})".format(work, *np.percentile(ratios, (50, 25, 75))))


if __name__ == "__main__":
    main()
