import os
import subprocess
import sys
from pathlib import Path

import pytest

import playthrough
from variants import ALL_VARIANTS

FOLDER = Path(playthrough.__file__).parent / "data" / "playthroughs"


@pytest.mark.parametrize("name", ALL_VARIANTS)
def test_games_play_as_committed(name, rewrite):
    if rewrite:
        (FOLDER / f"{name}.txt").write_text(playthrough.transcript(name), "utf-8")
    assert playthrough.transcript(name) == (FOLDER / f"{name}.txt").read_text("utf-8")


@pytest.mark.parametrize("setting", [{"PYTHONHASHSEED": "7"}, {"NUMBA_DISABLE_JIT": "1"}], ids=["jit", "no-jit"])
def test_another_process_plays_the_same_games(setting):
    command = [sys.executable, "-W", "error", playthrough.__file__, *ALL_VARIANTS]
    printed = subprocess.run(command, env=os.environ | setting, capture_output=True, check=True).stdout.decode()
    assert printed == "".join(map(playthrough.transcript, ALL_VARIANTS))
