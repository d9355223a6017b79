"""Fuzz the parsers and the routes into compiled code, under caps on time and memory. It needs Linux.

python scripts/fuzz.py                    # every target, for 30 CPU-seconds each
python scripts/fuzz.py records --case 17  # one case again, with its traceback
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

from numba.core import event

from fuzzing import TARGETS, is_accepted

CASE_SECONDS = 10  # of CPU; the alarm kills the process, so it also ends a loop in compiled code
STALL_SECONDS = 600  # by the clock, for a case that waits for ever
CASE_BYTES = 2**30  # beyond what the process holds once it is set up
LARGEST = 5_000_000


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
    """`counts` is shared with the parent, which names the case if this process dies."""
    event.register("numba:compile", _Compiling())
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), TARGETS[name]() as case:
        places, spent = set(), 0.0
        _cap_memory()
        while spent < seconds:
            signal.alarm(STALL_SECONDS)
            signal.setitimer(signal.ITIMER_PROF, CASE_SECONDS)
            try:
                counts["accepted"].value += is_accepted(name, case, counts["case"].value, LARGEST)
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # a panic in a Rust library is no Exception
                counts["findings"].value += 1
                frame = traceback.extract_tb(error.__traceback__)[-1]
                if (place := f"{Path(frame.filename).name}:{frame.lineno}") not in places:
                    places.add(place)
                    print(f"  {name} --case {counts['case'].value}: {place}: {error!r:.200}", flush=True)
            spent += max(0, CASE_SECONDS - signal.setitimer(signal.ITIMER_PROF, 0)[0])
            counts["case"].value += 1


def fuzz(name, seconds, first):
    """Returns the number of findings."""
    context = multiprocessing.get_context("fork")
    counts = {key: context.RawValue("q") for key in ("case", "accepted", "findings")}
    counts["case"].value = first
    worker = context.Process(target=_work, args=(name, seconds, counts))
    worker.start()
    worker.join()
    if worker.exitcode:
        counts["findings"].value += 1
        reason = signal.strsignal(-worker.exitcode) if worker.exitcode < 0 else "it failed"
        print(f"  {name} --case {counts['case'].value}: {reason}")
    case, accepted, findings = (count.value for count in counts.values())
    print(f"{name}: {case - first:,} cases, {accepted:,} accepted, {findings:,} findings", flush=True)
    return findings


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=30, help="of CPU, for each target")
    parser.add_argument("--first", type=int, default=0, help="the number of the first case")
    parser.add_argument("--case", type=int, help="run only this case, with no caps")
    arguments = parser.parse_args()
    names = arguments.targets or list(TARGETS)
    if unknown := set(names) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}")
    if arguments.case is None:
        return int(sum(fuzz(name, arguments.seconds, arguments.first) for name in names) > 0)
    for name in names:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), TARGETS[name]() as case:
            print("accepted" if is_accepted(name, case, arguments.case, LARGEST) else "refused")
    return 0


if __name__ == "__main__":
    sys.exit(main())
