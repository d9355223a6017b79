"""Install the last commit in the ways that users do, and use it from outside the checkout. See docs/install.md.

python scripts/check_installs.py [CASE ...] [--python PYTHON ...] [--work DIR]
"""

import argparse
import json
import os
import re
import shutil
import statistics
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from installing import CheckError, Install, Release, expect, files_in, finds, read_only, run

GAMES = ("one-night", "mastermind")
FOLDERS = ("common", "envs", "agents", "wrappers", "ui", "evaluation", "training", "cli")
FIRST_CHOICES = b"1\n" * 5000
SHORT_GAME = "evaluate one-night random --against random --games 2"  # the least to compile
NOBODY = 65534
HELP_SECONDS = 0.5
EXTRAS = ("train", "llm", "ray", "openspiel", "web")
# With the lowest versions: the engine, then the tests that lean on each library.
LIBRARY_TESTS = """
    envs/test_playthroughs.py envs/engine/test_cache.py envs/adapters/test_pettingzoo.py cli agents/test_weights.py
    agents/test_language_model.py agents/test_real_servers.py
    wrappers/test_single_seat.py wrappers/test_sb3.py ui/test_server.py
    wrappers/test_openspiel.py::test_it_plays_the_same_game_as_the_env evaluation/tournaments/test_statistics.py
    common/test_ray_patch.py training/test_tensorboard.py
    common/test_fan_out.py::test_results_come_in_order_from_other_processes
"""
NO_UTF8 = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
UNIFORM = "def policy(observation, action_mask):\n    return action_mask / action_mask.sum(axis=1, keepdims=True)\n"
TYPED_SCRIPT = """\
import hiddenroles.envs
from hiddenroles import evaluation
from hiddenroles.agents import Reply, load
from hiddenroles.cli import main
from hiddenroles.envs import one_night_v0
from hiddenroles.training import train
from hiddenroles.wrappers import SingleSeatEnv

env = one_night_v0.env(players=5)
env.reset(seed=0)
moves: dict[str, int] = env.legal_moves()
result: hiddenroles.envs.Result | None = env.result()
lift: float = evaluation.evaluate("one-night", load("scripted", env), games=10).lift.mean

evaluation.evaluate("one-night", "random").lift.median  # wrong
env.result().ending  # wrong
count: int = env.legal_moves()  # wrong
one_night_v0.batch(8).step()  # wrong
Reply("pass", 3)  # wrong
SingleSeatEnv(3)  # wrong
train(3)  # wrong
main(3)  # wrong
"""


class Checks:
    """Each case yields a line for each thing that held, and raises at the first that does not."""

    def __init__(self, work: Path, pythons: list[str]) -> None:
        self._work, self._pythons, self._release = work, pythons, Release(work)
        self._plain: Install | None = None

    def _empty(self, python: str, system_packages: bool = False) -> Install:
        self._plain = None  # it may be at the same path
        return Install(self._work, python, system_packages)

    @property
    def _wheel(self) -> Install:
        """The base install on the first Python."""
        if self._plain is None:
            install = self._empty(self._pythons[0])
            install.pip("install", self._release.wheel)
            self._plain = install
        return self._plain

    def _new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._work))

    def package(self) -> Iterator[str]:
        release = self._release
        expect("Warning" not in release.build_log, f"the build warned:\n{release.build_log}")
        run(sys.executable, "-m", "twine", "check", "--strict", release.wheel, release.sdist)
        sizes = (f"{path.name} ({path.stat().st_size / 1e6:.1f} MB)" for path in (release.wheel, release.sdist))
        yield f"{' and '.join(sizes)} build without a warning, and pass twine"
        printed = self._wheel.command("--version")
        expect(release.project["project"]["version"] in printed, f"--version printed {printed}")
        yield printed.strip()

    def base(self) -> Iterator[str]:
        release, results = self._release, set()
        for python in self._pythons:
            install = self._empty(python)
            for name, source in {"wheel": release.wheel, "sdist": release.sdist, "git URL": release.url}.items():
                install.pip("install", source)
                expect(not any(map(install.has, ("torch", "flask", "ray", *FOLDERS))), "the base install has too much")
                results.add(tuple(_use_the_bots(install, game) for game in GAMES))
                refusal = install.run("hiddenroles", "train", "one-night", status=2).stderr
                expect(b"[train]" in refusal and refusal.count(b"\n") == 1, f"train said {refusal!r}")
                install.pip("uninstall", "--yes", "hiddenroles")
                expect(not list(install.packages.glob("hiddenroles/*")), "an uninstall left files behind")
                yield f"Python {install.version}, {name}: both games' bots watched, evaluated and played, with no torch"
        expect(len(results) == 1, "the installs played different games")
        yield "every install played the same games"

    def train(self) -> Iterator[str]:
        for python in self._pythons:
            has_torch = finds(python, "torch") and python != sys.executable  # such as conda-forge's pytorch-cpu
            install = self._empty(python, system_packages=has_torch)
            pin = [] if has_torch else ["--constraint", self._release.clone / "constraints.txt"]
            install.pip("install", *pin, f"{self._release.wheel}[train]")
            for game in GAMES:
                printed = install.command(f"train {game} --recipe robust --steps 10000 --games 50")
                trained = printed.partition("\nShort report card")[0].splitlines()
                expect((install.folder / "runs" / game / "curve.png").exists(), "train drew no curve")
                again = install.command(f"evaluate {game} runs/{game} --games 50").splitlines()
                expect(again[-1] == trained[-1], f"the saved bot scored {again[-1]}, not {trained[-1]}")
            torch = install.run("python", "-c", "import torch; print(torch.__version__)").stdout.decode().strip()
            yield f"Python {install.version}, torch {torch}: both games trained, saved and evaluated"

    def editable(self) -> Iterator[str]:
        install = self._empty(self._pythons[0])
        install.pip("install", self._release.clone)
        story = install.command(SHORT_GAME)
        install.pip("install", "--editable", self._release.clone)
        expect(install.command(SHORT_GAME) == story, "the editable install played another game")
        yield "an editable install works after a plain one that was used"

    def read_only(self) -> Iterator[str]:
        install, home = self._wheel, self._new_folder()
        home.chmod(0o777)
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}  # root ignores modes

        def played(**env: str) -> str:
            return install.command(SHORT_GAME, env={"NUMBA_CACHE_DIR": ""} | env, cwd=install.path, **user)

        with read_only(install.path):
            try:
                install.run("python", "-c", "open('probe', 'w')", status=1, cwd=install.packages, **user)
            except PermissionError:
                raise CheckError("as root, this needs a --python and a --work that other users can reach") from None
            story, kept = played(HOME=str(home)), files_in(home)
            expect(kept and played(HOME=str(home)) == story and files_in(home) == kept, "the cache is not reused")
            yield "read-only site-packages: the kernels are kept in the user's cache folder, and reused"
            expect(played(HOME="/nonexistent") == story, "another game was played")
            yield "with no home either: it compiles, and plays the same game"
            with read_only(home):
                caches = next(iter(kept)).parent.parent
                env = {"HOME": "/nonexistent", "NUMBA_CACHE_DIR": str(caches), "PYTHONPROFILEIMPORTTIME": "1"}
                done = install.run("hiddenroles", *SHORT_GAME.split(), env=env, cwd=install.path, **user)
            expect(done.stdout.decode() == story and b"numba.np.arraymath" not in done.stderr, "it compiled again")
            yield "with a filled, read-only NUMBA_CACHE_DIR: nothing is compiled"

    def cache(self) -> Iterator[str]:
        install, folder = self._wheel, self._new_folder()

        def played(_: object = None) -> str:
            return install.command(SHORT_GAME, env={"NUMBA_CACHE_DIR": str(folder)})

        with ThreadPoolExecutor(2) as pool:
            story, other = pool.map(played, range(2))
        kept = files_in(folder)
        expect(kept and story == other == played(), "the processes played different games")
        expect(files_in(folder) == kept, "the third process compiled")
        yield "two processes compiled at once into an empty cache, and a third only read it"
        for number, file in enumerate(kept):
            whole = file.read_bytes()
            file.write_bytes([whole[: len(whole) // 2], b"", whole[:999] + bytes(4096) + whole[5095:]][number % 3])
        damaged = files_in(folder)
        expect(played() == story, "a damaged cache changed the game")
        mended = files_in(folder)
        expect(not mended.items() & damaged.items(), "a damaged file was not replaced")
        expect(played() == story and files_in(folder) == mended, "the mended cache is not reused")
        yield f"{len(kept)} files that were cut, emptied or partly zeroed were compiled again and replaced"

    def neighbours(self) -> Iterator[str]:
        folder = self._new_folder()
        for name in FOLDERS:
            (folder / name).mkdir()
            (folder / name / "__init__.py").write_text(UNIFORM, "utf-8")
        agents = [f"{name}:policy" for name in FOLDERS]
        self._wheel.command(f"watch one-night --players {len(agents)} {' '.join(agents)}", cwd=folder)
        self._wheel.run("python", "-m", "hiddenroles.cli", "evaluate", "one-night", agents[0], "--games=9", cwd=folder)
        code = "import envs, hiddenroles.envs as ours; assert envs.policy and ours.one_night_v0.env()"
        self._wheel.run("python", "-c", code, cwd=folder)
        yield f"a user's own {', '.join(FOLDERS)} stay theirs, and work as agents"

    def console(self) -> Iterator[str]:
        install = self._wheel
        for game in GAMES:
            for line in (f"describe {game}", f"play {game} --terminal --seed 1"):
                for language, encoding in (("en", "ascii"), ("en", "cp1252"), ("ja", "cp932"), ("ja", "cp1252")):
                    words = [*line.split(), "--language", language]
                    env = NO_UTF8 | {"PYTHONIOENCODING": encoding}
                    done = install.run("hiddenroles", *words, env=env, typed=FIRST_CHOICES)
                    lossy = (language, encoding) == ("ja", "cp1252")
                    expect(
                        b"PYTHONIOENCODING" in done.stderr if lossy else not done.stderr, f"{words}: {done.stderr!r}"
                    )
                    expect("player" in done.stdout.decode(encoding), f"{words} printed {done.stdout!r}")
        yield "English is whole on ASCII and cp1252, and Japanese on cp932; where it cannot be, one line says why"

        folder = self._new_folder()
        (folder / "設定.toml").write_text("players = 5  # 五人\n", "utf-8")
        shutil.copy(install.packages / "hiddenroles/agents/bots/one-night-classic-5.safetensors", folder / "狼.bot")
        env = NO_UTF8 | {"PYTHONWARNDEFAULTENCODING": "1"}
        for line in (
            "watch one-night 狼.bot --config 設定.toml --language ja --record 記録.jsonl --picture 絵.png",
            "replay 記録.jsonl --language ja --html 再生.html --csv 手.csv --json 再生.json",
            "describe mastermind --language ja --json 説明.json",
            "evaluate one-night 狼.bot --games 9 --record 記録.jsonl --json 評価.json",
            "tournament one-night 狼.bot random --games 9 --out 大会",
            "tournament one-night 狼.bot random --games 9 --out 大会",
            "playtest one-night 狼.bot --games 9 --out 試遊.html",
            "deception one-night 狼.bot --games 9 --out 嘘.html --csv 嘘.csv",
            "dataset one-night 狼.bot --games 9 --language ja --out 資料",
            "solve one-night --iterations 2 --out 解",
        ):
            warned = install.run("hiddenroles", *line.split(), env=env, cwd=folder).stderr
            ours = re.findall(rb"site-packages/hiddenroles/.*EncodingWarning", warned)
            expect(not ours, f"a text file is opened with no encoding: {ours}")
        texts = [path for path in files_in(folder) if path.suffix in (".json", ".jsonl", ".html", ".csv")]
        expect(any("人狼" in text for text in [path.read_text("utf-8") for path in texts]), "no file has Japanese")
        install.command("replay 記録.jsonl", cwd=folder)
        yield f"under LC_ALL=C with UTF-8 mode off, {len(texts)} files with Japanese names were written as UTF-8"

    def types(self) -> Iterator[str]:
        install, script = self._wheel, self._new_folder() / "script.py"
        script.write_text(TYPED_SCRIPT, "utf-8")
        planted = {number for number, line in enumerate(TYPED_SCRIPT.splitlines(), 1) if line.endswith("# wrong")}
        for checker, flags in {"mypy": ["--strict", "--python-executable"], "pyright": ["--pythonpath"]}.items():
            done = run(sys.executable, "-m", checker, *flags, install.python, script, status=1, cwd=script.parent)
            found = set(map(int, re.findall(r"script\.py:(\d+)\S* (?:- )?error", done.stdout.decode())))
            expect(found == planted, f"{checker} should fault lines {sorted(planted)}:\n{done.stdout.decode()}")
            yield f"{checker} finds the {len(planted)} planted errors in a user's script, and nothing else"

    def help(self) -> Iterator[str]:
        def seconds(line: str) -> float:
            start = time.perf_counter()
            self._wheel.command(line)
            return time.perf_counter() - start

        names = re.findall(r"^  (\w+)", self._wheel.command("--help").partition("Commands:")[2], re.MULTILINE)
        lines = ["--help", "--version", *(f"{name} --help" for name in names)]
        median, line = max((statistics.median(seconds(line) for _ in range(5)), line) for line in lines)
        summary = f"the slowest of {len(lines)} is {line}, at {median:.2f} s (the median of 5)"
        expect(names and median < HELP_SECONDS, summary)
        yield summary

    def lowest(self) -> Iterator[str]:
        release, install = self._release, self._empty(self._pythons[0])
        floors = release.floors(EXTRAS)
        tools = ("pytest", "pytest-xdist", "playwright")
        install.pip("install", "--constraint", release.clone / "constraints.txt", *floors, *tools)
        install.pip("install", "--no-build-isolation", f"{release.sdist}[{','.join(EXTRAS)}]", *floors)
        yield f"Python {install.version} builds and installs the sdist with {' '.join(floors)}"
        with tarfile.open(release.sdist) as archive:
            archive.extractall(install.folder, filter="data")
        tests = next(install.folder.glob("*/tests"))
        # Old releases warn of what their own, newer dependencies have deprecated.
        flags = ["--quiet", "--tb=short", "--maxfail=5", "-W", "default::DeprecationWarning"]
        done = install.run("pytest", *flags, *LIBRARY_TESTS.split(), cwd=tests)
        yield f"the sdist's tests: {done.stdout.decode().splitlines()[-1]}"
        # Inspect needs newer versions of some of those, so it comes last.
        (inspect,) = set(release.floors(["inspect"])) - set(floors)
        install.pip("install", inspect)
        done = install.run("pytest", *flags, "evaluation/test_inspect.py", cwd=tests)
        yield f"with {inspect}: {done.stdout.decode().splitlines()[-1]}"


def _use_the_bots(install: Install, game: str) -> str:
    story = install.command(f"watch {game} trained --picture table.png")
    expect("Winners" in story, f"watch printed {story}")
    install.command(f"evaluate {game} trained --games 100 --json result.json")
    lift = json.loads((install.folder / "result.json").read_text("utf-8"))["lift"]
    expect(lift["low"] > 0, f"the shipped {game} bot's lift is {lift}")
    session = install.command(f"play {game} trained --terminal --seed 1", typed=FIRST_CHOICES)
    expect("== The reveal ==" in session, f"play printed {session}")
    return f"{story}{lift['mean']}{session}"


CASES = {name.replace("_", "-"): case for name, case in vars(Checks).items() if not name.startswith("_")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"{', '.join(CASES)} (default: all)")
    parser.add_argument(
        "--python", nargs="+", default=[sys.executable], help="base and train use each, others the first"
    )
    parser.add_argument("--work", type=Path, help="keep the installs and their compiled kernels in this folder")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"unknown case {unknown.pop()}; choose from {', '.join(CASES)}")
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        work = (arguments.work or Path(scratch)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        checks = Checks(work, arguments.python)
        for name in arguments.cases or CASES:
            try:
                for line in CASES[name](checks):
                    print(f"ok {name}: {line}", flush=True)
            except CheckError as error:
                failed.append(name)
                print(f"FAILED {name}: {error}", flush=True)
    print(f"Failed: {', '.join(failed)}" if failed else "All passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
