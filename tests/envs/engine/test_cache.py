import itertools
import os
import shutil
import subprocess
import sys
import textwrap
import time

import numba
import numpy as np
import pytest

from hiddenroles.envs.engine.jit import cache
from hiddenroles.envs.engine.jit.compiled import Kernel, short_job

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")


def first(values):
    return values[0]


def answer_and_hits(dtype=np.int64):
    """What a new process would do: a new kernel knows only the disk."""
    compiled = Kernel(first, "")
    return compiled(np.array([7, 1], dtype)), sum(compiled.dispatcher.stats.cache_hits.values())


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "kept")
    return tmp_path / "kept"


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-500], lambda data: data[:900] + bytes(900) + data[1800:]],
    ids=["empty", "cut", "hole"],
)
def test_a_damaged_file_is_compiled_again_and_replaced(kept, damage):
    assert answer_and_hits() == (7, 0)
    (file,) = kept.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [answer_and_hits(), answer_and_hits()] == [(7, 0), (7, 1)]


def test_each_argument_type_has_a_file_of_its_own(kept):
    assert [answer_and_hits(dtype) for dtype in (np.int8, np.int64) * 2] == [(7, 0), (7, 0), (7, 1), (7, 1)]
    assert len(list(kept.iterdir())) == 2


def test_a_full_disk_costs_only_the_saving(kept, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert answer_and_hits() == (7, 0)
    assert not list(kept.iterdir())


@pytest.mark.parametrize("home", ["none", "a file"])
def test_with_nowhere_to_save_it_compiles_each_time(kept, home, monkeypatch):
    kept.touch()
    if home == "none":
        monkeypatch.setattr(cache, "cache_folder", lambda: None)
    assert [answer_and_hits(), answer_and_hits()] == [(7, 0), (7, 0)]
    assert not cache.can_save()


def test_it_is_reused_without_the_compiler_until_a_called_file_in_a_subfolder_changes(tmp_path):
    (tmp_path / "outer.py").write_text(
        textwrap.dedent("""
            import sys
            from pathlib import Path
            from hiddenroles.envs.engine.jit.compiled import Kernel
            from rules.inner import answer
            def ask():
                return answer()
            compiled = Kernel(ask, "", [Path(__file__).parent])
            print(compiled(), sum(compiled.dispatcher.stats.cache_hits.values()), "scipy.linalg" in sys.modules)
        """)
    )

    def run(answer):
        source = (
            f"from hiddenroles.envs.engine.jit.compiled import rule\n@rule\ndef answer() -> int:\n    return {answer}\n"
        )
        (tmp_path / "rules").mkdir(exist_ok=True)
        (tmp_path / "rules" / "inner.py").write_text(source)
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "NUMBA_CACHE_DIR": str(tmp_path / "kept")}
        return subprocess.check_output([sys.executable, tmp_path / "outer.py"], env=environment, text=True).split()

    assert [run(1)[:2], run(1), run(2)[:2]] == [["1", "0"], ["1", "1", "False"], ["2", "0"]]
    assert {path.name for path in tmp_path.iterdir()} == {"outer.py", "rules", "kept"}


def test_compiling_is_announced_once_and_loading_is_not(kept, capsys):
    for subject, dtype in (("a test", np.int8), ("a test", np.int16), ("another test", np.int8)):
        Kernel(first, subject)(np.array([7, 1], dtype))
    assert capsys.readouterr().err == "Compiling a test; later runs reuse the result.\n"


def test_a_short_job_compiles_only_for_many_rows_or_once_its_patience_is_gone(kept, monkeypatch):
    def compiles(rows, calls):
        kernel = Kernel(first, "")
        with short_job():
            assert [kernel(np.full(rows, 7)) for _ in range(calls)] == [7] * calls
        shutil.rmtree(kept, ignore_errors=True)
        return bool(kernel.dispatcher.signatures)

    monkeypatch.setattr(time, "thread_time", itertools.count().__next__)  # each call takes a second
    assert [compiles(1, 4), compiles(1, 5), compiles(2, 1)] == [False, True, True]
