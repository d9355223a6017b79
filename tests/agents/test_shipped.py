import shlex
import subprocess
import sys

import pytest

from hiddenroles.agents.policies.shipped import BOTS
from hiddenroles.cli import main
from hiddenroles.evaluation import evaluate

SHIPPED = [
    *(("one-night", {"players": players}) for players in range(3, 8)),
    *(("one-night", {"edition": edition}) for edition in ("halloween", "superhuman", "monster", "yokai")),
    ("mastermind", {}),
]


@pytest.mark.parametrize(("game", "options"), SHIPPED, ids=str)
def test_each_bot_loads_and_plays_its_own_way(game, options):
    report = evaluate(game, "trained", games=20, **options)
    assert report.games == 20
    assert report.by_role != evaluate(game, "scripted", games=20, **options).by_role


def test_the_bots_are_small():
    sizes = [path.stat().st_size for path in BOTS.glob("*.safetensors")]
    assert len(sizes) == len(SHIPPED)
    assert sum(sizes) < 10e6
    assert sum(path.stat().st_size for path in BOTS.rglob("*.safetensors")) < 20e6  # with the held-out networks


def test_a_bot_plays_without_torch():
    code = "import sys; sys.modules['torch'] = None; from hiddenroles.cli import main; sys.exit(main(sys.argv[1:]))"
    story = subprocess.check_output([sys.executable, "-c", code, "watch", "one-night", "trained"], text=True)
    assert "votes for" in story


def test_the_command_offered_for_other_options_trains_a_bot_for_them(folder):
    options = {"players": 3, "talk_rounds": 1, "deck": ["werewolf", "seer", "tanner", "villager"]}
    with pytest.raises(ValueError, match="no trained bot is shipped") as refusal:
        evaluate("one-night", "trained", **options)
    command = shlex.split(str(refusal.value).split("run: hiddenroles ")[1])
    assert main([*command, "--steps", "1", "--games", "2"]) == 0
    assert evaluate("one-night", "runs/one-night", games=2, **options).games == 2
