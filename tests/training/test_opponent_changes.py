import functools
import json
import shutil
import sys
from pathlib import Path

import pytest

from hiddenroles.envs.core.option_text import read_config
from hiddenroles.training import train
from hiddenroles.training.run.sweep import _combinations

SAMPLES = Path(__file__).parent.parent / "data" / "formats"
SOURCE = "def policy(observation, mask):\n    return mask / mask.sum(axis=1, keepdims=True)\n"


@pytest.mark.parametrize("against", ["rival", "rival_module:policy"])
def test_a_resumed_run_is_marked_for_good_once_its_opponent_has_changed(folder, run, against):
    shutil.copy(SAMPLES / "game.toml", folder)
    shutil.copytree(SAMPLES / "run", "rival")
    Path("rival_module.py").write_text(SOURCE)
    sys.modules.pop("rival_module", None)
    command = f"train one-night --config game.toml --against {against} --steps 1 --games 2 --out bot --json out"
    run(command)
    assert "changed" not in run(f"{command} --resume").out
    shutil.copy(SAMPLES / "solved/weights.safetensors", "rival")
    Path("rival_module.py").write_text(f"{SOURCE}\nBOLD = True\n")
    for _ in range(2):
        printed = run(f"{command} --resume")
        assert f"the opponent {against} changed" in printed.out
        assert f"the opponent {against} changed" in printed.err
        for file in ("out", "bot/evaluation.json", "bot/run.json"):
            assert json.loads(Path(file).read_text())["changed_agents"] == [against]


def test_a_checkpoint_with_no_fingerprint_resumes_unmarked(folder):
    shutil.copytree(SAMPLES / "run", "bot")
    report = train("one-night", out="bot", resume=True, games=2, **read_config(SAMPLES / "game.toml"))
    assert (report.changed_agents, report.notices) == ([], [])


def test_a_sweeps_folders_are_named_alike_in_every_process():
    def cautious(observation, mask, level=0): ...

    agents = [cautious, functools.partial(cautious, level=1), lambda: 0, lambda: 1, "a/b", "A_b", "x" * 300]
    names = list(_combinations({"against": agents}, None))
    assert names[0] == "against=cautious"
    assert len({name.casefold() for name in names}) == len(agents)
    assert not any("0x" in name or len(name) > 255 for name in names)
