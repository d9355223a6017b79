"""House roles and Ultimate through the commands, and in the files that they save."""

import json
import subprocess
import sys

import pytest

from hiddenroles.agents import load, saved_options
from hiddenroles.envs import one_night_v0

CONFIG = """
players = 3
talk_rounds = 0
deck = ["werewolf", "gossip", "villager", "villager"]
[roles.gossip]
name = "<b>McCoy</b>"
looks_at = "seat"
"""


@pytest.fixture
def solved(folder, run):
    """A bot that was saved under a config, which is then deleted."""
    (folder / "house.toml").write_text(CONFIG)
    run("solve one-night --config house.toml --iterations 2 --out bot")
    (folder / "house.toml").unlink()
    return folder / "bot"


def test_a_bot_and_its_record_open_in_another_process_with_no_options(solved):
    lines = ["watch one-night bot/weights.safetensors --record games.jsonl", "replay games.jsonl"]
    code = f"from hiddenroles.cli import main; raise SystemExit(sum(main(line.split()) for line in {lines}))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True)
    assert done.stdout.count("is dealt the <b>McCoy</b>.") == 2
    assert "those that bot/weights.safetensors was saved with are used" in done.stderr


def test_a_bots_options_can_be_read_and_never_replace_those_that_were_given(solved, run):
    options = saved_options(solved)
    assert options["roles"] == {"gossip": {"name": "<b>McCoy</b>", "side": "village", "looks_at": ["seat"]}}
    assert callable(load(solved, one_night_v0.env(**options)))
    assert "other options" in run("watch one-night bot --players 5", 2).err
    assert "is for the game" in run("watch mastermind bot", 2).err
    with pytest.raises(ValueError, match="cannot use the weights nowhere: there is no such file"):
        saved_options("nowhere")


def test_a_playtest_sweeps_a_field_and_its_report_keeps_the_name_as_text(folder, run):
    (folder / "house.toml").write_text(CONFIG)
    run("playtest one-night random --config house.toml --games 300 --sweep roles.gossip.side=village,tanner --json a")
    village, tanner = json.loads((folder / "a").read_text())["sweeps"]["roles.gossip.side"]
    assert village["by_side"]["tanner"]["mean"] == 0 < tanner["difference"]["tanner"]["low"]
    assert village["cards"]["gossip"]["used"]["mean"] == pytest.approx(3 / 4 * 2 / 3, abs=0.1)
    assert "&lt;b&gt;McCoy&lt;/b&gt;" in (folder / "playtest-one-night.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("en", ["<b>McCoy</b> [x]: village side; may look at two spares", "look spare_0 spare_1"]),
        ("ja", ["<b>McCoy</b> [x]: 村人陣営。余り札を2枚見ることができる", "夜の順番"]),
    ],
)
def test_describe_puts_a_declaration_into_the_editions_words(run, language, lines):
    flags = "--set edition=ultimate --set roles.x.looks_at=spares --set roles.x.name=<b>McCoy</b>"
    printed = run(f"describe one-night {flags} --language {language}").out
    assert [line for line in lines if line not in printed] == []


@pytest.mark.parametrize(("sweep", "warned"), [("edition=classic,ultimate", True), ("talk_rounds=0,1", False)])
def test_a_playtest_warns_if_its_sweep_changes_the_player_too(folder, run, plain_tracer, sweep, warned):
    printed = run(f"playtest one-night --set talk_rounds=0 --games 2 --sweep {sweep}")
    for text in (printed.out + printed.err, (folder / "playtest-one-night.html").read_text("utf-8")):
        assert ("reasons in another way" in text) == warned
