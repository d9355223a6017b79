import json
import sys

import pytest
from PIL import Image

from hiddenroles.agents.lookup import BUILT_IN
from hiddenroles.cli.arguments import AGENT_HELP
from hiddenroles.evaluation import evaluate
from variants import each_game, each_known_game

pytestmark = pytest.mark.usefixtures("folder")


@each_known_game
def test_watch_is_seeded_and_saves_a_picture(run, game):
    story = run(f"watch {game} --seed 1 --picture table.png").out
    assert "Winners" in story
    assert run(f"watch {game} --seed 1").out == story != run(f"watch {game} --seed 2").out
    assert run(f"watch {game} random scripted --seed 1").out != story
    assert len(run(f"watch {game} --seed 1 --viewer public").out) < len(story)
    assert "勝者" in run(f"watch {game} --language ja").out
    with Image.open("table.png") as picture:
        assert picture.width > 1000


def test_the_help_names_every_kind_of_built_in_agent():
    kinds = {name.partition("-")[0] for name in BUILT_IN}
    assert {kind for kind in kinds if f" {kind}" not in AGENT_HELP} == set()


def test_describe_shows_the_rules_in_force(run):
    printed = run("describe one-night --players 6 --set edition=yokai --set talk=honest").out
    for part in ("One Night Yokai, 6 players", "Onmyoji [seer]", "Lies are illegal", "night_move", "vote +5"):
        assert part in printed


@each_game
def test_evaluate_prints_and_writes_the_report(run, game, folder):
    printed = run(f"evaluate {game} random --against scripted --games 50 --seed 3 --seats team --json a/b.json").out
    report = evaluate(game, "random", games=50, seed=3, seats="team")
    assert json.loads((folder / "a" / "b.json").read_text()) == report.to_dict()
    assert f"{report.lift:+.3f}" in printed.splitlines()[-1]


@each_game
def test_train_then_evaluate(run, game):
    trained = run(f"train {game} --steps 1 --games 10 --out bot").out
    assert (
        trained.partition("\nShort report card")[0].splitlines()[1:]
        == run(f"evaluate {game} bot --games 10").out.splitlines()
    )


def test_exploit_reports_a_gain_with_its_interval(run, folder):
    printed = run("exploit one-night random --players 3 --steps 1 --games 10 --json gain.json").out
    gain = json.loads((folder / "gain.json").read_text())["gain"]
    assert f"gain {gain['mean']:+.3f} [{gain['low']:+.3f}, {gain['high']:+.3f}]" in printed


def test_train_sweeps_seeds(run, folder):
    printed = run("train one-night --players 3 --steps 1 --games 10 --sweep seed=3,4 --json all.json").out
    assert "seed=4" in printed
    assert json.loads((folder / "all.json").read_text())["runs"]["seed=4"]["agent"] == "runs/one-night-sweep/seed=4"


def test_ctrl_c_keeps_the_finished_deals(run, folder):
    (folder / "impatient.py").write_text(
        "rows = 0\n"
        "def bot(observation, mask):\n"
        "    global rows\n"
        "    rows += len(mask)\n"
        "    if rows > 25_000:\n"
        "        raise KeyboardInterrupt\n"
        "    return mask / mask.sum(1, keepdims=True)\n"
    )
    printed = run("evaluate one-night impatient:bot --games 9000 --json part.json", status=130)
    assert "Interrupted after 1,024 of 9,000 deals" in printed.err
    assert json.loads((folder / "part.json").read_text())["games"] == 1024


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("wach one-night", "No such command"),
        ("watch onenight", "did you mean 'one-night'"),
        ("watch one-night --players many", "'many' is not a valid integer"),
        ("watch one-night --set editon=monster", "did you mean 'edition'"),
        ("watch one-night --set edition", "key=value"),
        ("watch one-night --set deck=seer,thief", "deck has 2 cards, but players=5 needs 6 or 7"),
        ("watch one-night --config none.toml", "cannot read the config none.toml: No such file"),
        ("watch one-night --seed -1", "seed must be"),
        ("watch one-night --players 3 random random random random", "4 agents were given for 3 seats"),
        ("evaluate one-night", "Missing argument 'AGENT'"),
        ("evaluate one-night random --games 0", "games must be"),
        ("evaluate one-night none.safetensors --json out.json", "no such file"),
        ("evaluate one-night random --json /dev/null/out.json", "cannot write to"),
        ("evaluate one-night operator:mul --json out.json", "the agent operator:mul raised ValueError"),
        ("train one-night --steps -5", "steps must be"),
        ("train one-night --resume", "needs the run's folder"),
        ("train one-night --resume --out nowhere", "no run to resume in nowhere"),
        ("train one-night --ray", "name them with --sweep"),
        ("exploit one-night trained --players 9", "hiddenroles train one-night --recipe robust --set players=9"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(run, line, message, folder):
    printed = run(line, status=2)
    assert message in printed.err
    assert printed.err.count("\n") == 1
    assert not printed.out
    assert not any(folder.iterdir())


def test_train_without_its_extra_says_how_to_get_it(run, monkeypatch, folder):
    monkeypatch.setitem(sys.modules, "sb3_contrib", None)
    assert '".[train]"' in run("train one-night", status=2).err
    assert not any(folder.iterdir())


@each_known_game
def test_playtest_writes_its_page(run, game, folder):
    printed = run(f"playtest {game} random --games 20 --sweep talk_rounds=0,1 --json all.json").out
    assert "Games won, by talk_rounds" in printed
    assert "Wins by seat" in (folder / f"playtest-{game}.html").read_text("utf-8")
    assert json.loads((folder / "all.json").read_text())["agent"] == "random"
