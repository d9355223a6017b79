"""Fuzz the parsers and the routes into compiled code, under caps on time and memory. It needs Linux.

python scripts/fuzz.py                    # every target, for 30 CPU-seconds each
python scripts/fuzz.py records --seed 17  # one seed's cases again, with a finding shrunk and its traceback
"""

import argparse
import contextlib
import multiprocessing
import resource
import signal
import sys
import tempfile
import traceback
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from hypothesis import Phase, seed
from numba.core import event

from fuzzing import TARGETS, damage, hypothesis_test, is_accepted

CASE_SECONDS = 10  # of CPU; the alarm kills the process, so it also ends a loop in compiled code
STALL_SECONDS = 600  # by the clock, for a case that waits for ever
CASE_BYTES = 2**30  # beyond what the process holds once it is set up
CASES_A_SEED = 200
damage.LARGEST = 5_000_000


class _OutOfTime(BaseException):
    """Hypothesis lets it through, where it would take an `Exception` for a finding."""


class _Compiling(event.Listener):
    """Compiling is not the case's fault, so its clock starts again."""

    depth = 0

    def on_start(self, compilation):
        self.depth += 1
        signal.setitimer(signal.ITIMER_PROF, 0)

    def on_end(self, compilation):
        self.depth -= 1
        signal.setitimer(signal.ITIMER_PROF, 0 if self.depth else CASE_SECONDS)


def _cap_memory():
    held = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_DATA, (held + CASE_BYTES, held + CASE_BYTES))


def _work(name, seconds, counts):
    """`counts` is shared with the parent, which names the seed if this process dies."""
    event.register("numba:compile", _Compiling())
    places, spent = set(), 0.0

    def capped(draw):
        nonlocal spent
        signal.alarm(STALL_SECONDS)
        signal.setitimer(signal.ITIMER_PROF, CASE_SECONDS)
        try:
            counts["accepted"].value += is_accepted(case, draw)
        finally:
            spent += max(0, CASE_SECONDS - signal.setitimer(signal.ITIMER_PROF, 0)[0])
            counts["cases"].value += 1
        if spent >= seconds:  # only after a case that passed, so that a last finding is still reported
            raise _OutOfTime

    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), TARGETS[name]() as case:
        _cap_memory()
        while spent < seconds:
            try:
                seed(counts["seed"].value)(hypothesis_test(capped, CASES_A_SEED, phases=[Phase.generate]))()
            except _OutOfTime:
                return
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # a panic in a Rust library is no Exception
                counts["findings"].value += 1
                frame = traceback.extract_tb(error.__traceback__)[-1]
                if (place := f"{Path(frame.filename).name}:{frame.lineno}") not in places:
                    places.add(place)
                    print(f"  {name} --seed {counts['seed'].value}: {place}: {error!r:.200}", flush=True)
            counts["seed"].value += 1


def fuzz(name, seconds, first):
    """Returns the number of findings."""
    context = multiprocessing.get_context("fork")
    counts = {key: context.RawValue("q") for key in ("seed", "cases", "accepted", "findings")}
    counts["seed"].value = first
    worker = context.Process(target=_work, args=(name, seconds, counts))
    worker.start()
    worker.join()
    if worker.exitcode:
        counts["findings"].value += 1
        reason = signal.strsignal(-worker.exitcode) if worker.exitcode < 0 else "it failed"
        print(f"  {name} --seed {counts['seed'].value}: {reason}")
    _, cases, accepted, findings = (count.value for count in counts.values())
    print(f"{name}: {cases:,} cases, {accepted:,} accepted, {findings:,} findings", flush=True)
    return findings


def repeat(name, number):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), TARGETS[name]() as case:
        seed(number)(hypothesis_test(lambda draw: is_accepted(case, draw), CASES_A_SEED))()
    print(f"{name}: no finding")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=30, help="of CPU, for each target")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seed", type=int, help="run only this seed's cases, with no caps")
    arguments = parser.parse_args()
    names = arguments.targets or list(TARGETS)
    if unknown := set(names) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}")
    if arguments.seed is None:
        return int(sum(fuzz(name, arguments.seconds, arguments.first) for name in names) > 0)
    for name in names:
        repeat(name, arguments.seed)
    return 0


if __name__ == "__main__":
    sys.exit(main())
