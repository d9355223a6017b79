import csv
import json
from pathlib import Path

import numpy as np
import pytest

from hiddenroles.agents import load
from hiddenroles.agents.policies.weights import read_tensors, write_tensors
from hiddenroles.agents.runner.probing import Probe
from hiddenroles.cli import main
from hiddenroles.envs import one_night_v0
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.exact import exploitability, solve
from hiddenroles.evaluation.exact.listing import StrategyListing
from hiddenroles.evaluation.exact.regret import RegretMatching
from hiddenroles.evaluation.exact.tree import Tree
from hiddenroles.ui.reports.captions import moves_text

SILENT = {"players": 3, "talk_rounds": 0}
ROLE_CLAIMS = {"players": 3, "talk_rounds": 1, "vocabulary": "roles"}
SILENT_FLAGS = "--players 3 --set talk_rounds=0"
# The three-seat game of Jin et al. (arXiv 2405.19946).
JIN = SILENT | {"scattered_vote": "draw", "fixed_deal": ["werewolf", "werewolf", "thief", "villager"]}
TABLE = Path(__file__).parent.parent / "data" / "table-v1.safetensors"


def jin_profile(keeps, wolves_trade_votes):
    env = one_night_v0.env(**JIN)

    def policy(observation, legal):
        def has(feature):
            return observation[:, env.feature_names.index(feature)] == 1

        def only(move):
            return np.array(env.action_names) == move

        odds = legal.astype(float)
        odds[has("phase thief")] = keeps * only("pass") + only("swap +1") + only("swap +2")
        for offset in (1, 2):
            odds[has(f"night_move +0 swap +{offset}")] = only(f"vote +{offset}")
            if wolves_trade_votes:
                odds[has(f"place player_{offset - 1}")] = only(f"vote +{offset}")
        return odds / odds.sum(axis=1, keepdims=True)

    return policy


@pytest.mark.parametrize(
    ("keeps", "trade", "rewards"), [(False, True, [0, 0, 1]), (True, False, [-1 / 12, -1 / 12, 1 / 4])]
)
def test_the_known_equilibria_cannot_be_exploited(keeps, trade, rewards):
    found = exploitability("one-night", jin_profile(keeps, trade), **JIN)
    assert [seat.reward for seat in found.by_seat.values()] == pytest.approx(rewards, abs=1e-12)
    assert found.nash_conv == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(("scattered_vote", "nash_conv"), [("draw", 1 / 3), ("wolves", 1 / 2)])
def test_uniform_play_has_its_known_nash_conv(scattered_vote, nash_conv):
    found = exploitability("one-night", "random", **JIN | {"scattered_vote": scattered_vote})
    assert (found.nash_conv, found.gain) == pytest.approx((nash_conv, nash_conv / 3), abs=1e-12)


@pytest.mark.parametrize("options", [ROLE_CLAIMS, {"players": 4, "talk_rounds": 0, "edition": "halloween"}])
def test_exact_rewards_agree_with_played_games(options):
    exact = np.mean([seat.reward for seat in exploitability("one-night", "scripted", **options).by_seat.values()])
    played = evaluate("one-night", "scripted", games=8000, **options).mean_reward
    assert played.mean == pytest.approx(exact, abs=played.high - played.low)


@pytest.mark.parametrize(
    ("game", "options", "size"),
    [
        ("one-night", {}, r"about \d.\de\+24 ways to play"),
        ("one-night", {"players": 6, "talk_rounds": 0}, "apart from talk"),
        ("one-night", {"players": 10, "talk_rounds": 8, "edition": "monster"}, "ways to play"),
        ("mastermind", {}, "only one-night"),
    ],
)
def test_a_large_game_is_refused_with_its_size(game, options, size):
    with pytest.raises(ValueError, match=f"{size}.*learned exploiter"):
        exploitability(game, "random", **options)


@pytest.mark.parametrize(("options", "goal"), [(SILENT, 0.005), (ROLE_CLAIMS, 0.02)])
def test_the_solver_finds_a_policy_that_cannot_be_much_exploited(options, goal):
    solution = solve("one-night", target=goal / 2, **options)
    assert solution.curve[0]["best"] > 2 * goal
    assert exploitability("one-night", solution.policy, **options).nash_conv == solution.exploitability.nash_conv < goal


def test_the_printed_strategy_is_what_the_agent_plays():
    solution = solve("one-night", iterations=30, **ROLE_CLAIMS)
    lines = {(line.seat, line.point, line.knows): line for line in solution.strategy}
    line = lines["player_0", "talk, lap 1", "werewolf, awake alone"]
    env = one_night_v0.env(**ROLE_CLAIMS)
    env.reset(options={"deal": ["werewolf", "seer", "thief", "villager", "werewolf"]})
    for _ in range(6):
        env.step(env.legal_moves()["pass"])
    seen = env.observe("player_0")
    chances = solution.policy(seen["observation"][None], seen["action_mask"][None])[0]
    assert line.moves == pytest.approx({move: chances[k] for move, k in env.legal_moves().items() if chances[k]})
    assert line.share == pytest.approx(2 / 5 * 2 / 4)
    assert f"player_0, talk, lap 1, as werewolf, awake alone: {moves_text(line.moves)}" in str(solution)


@pytest.mark.parametrize(
    ("deck", "some"),
    [
        ("werewolf minion mason mason mason mason", {"minion, saw nobody awake", "mason, partner of player_2"}),
        ("werewolf drunk insomniac troublemaker werewolf werewolf", {"insomniac, became drunk"}),
    ],
)
def test_the_listing_tells_apart_all_that_a_seat_can_know_in_ultimate(deck, some):
    tree = Tree(make_game("one-night", SILENT | {"edition": "ultimate", "deck": deck.split()}))
    lines = StrategyListing(tree, tree.tabulate(Probe("random", tree.game))).lines()
    assert len(lines) == tree.decisions
    assert some <= {line.knows for line in lines}


def test_the_commands_save_an_agent_that_other_commands_take(folder, capsys):
    assert main(f"solve one-night {SILENT_FLAGS} --out solved --json solve.json".split()) == 0
    assert main(f"exploit one-night solved --exact {SILENT_FLAGS} --json exact.json".split()) == 0
    assert main(f"evaluate one-night solved {SILENT_FLAGS} --games 5".split()) == 0
    solved, exact = (json.loads((folder / name).read_text()) for name in ("solve.json", "exact.json"))
    assert exact["nash_conv"] == solved["nash_conv"] <= 0.001
    assert exact["gain"] == exact["nash_conv"] / 3
    assert "werewolf, awake alone" in capsys.readouterr().out
    assert "<polyline" in (folder / "solved" / "report.html").read_text()
    with (folder / "solved" / "strategy.csv").open(encoding="utf-8-sig") as sheet:
        votes = [row for row in csv.DictReader(sheet) if (row["seat"], row["point"]) == ("player_1", "vote")]
    assert sum(float(row["share"]) for row in votes) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve one-night --out .", "is in use"),
        ("solve one-night --target nan", "target must be"),
        ("solve one-night --iterations 0", "iterations"),
        ("solve mastermind", "only one-night"),
        ("exploit one-night random --exact --steps 5", "takes no --steps"),
        ("exploit one-night random --exact --record games.jsonl", "takes no --record"),
    ],
)
def test_a_mistake_is_refused_and_writes_nothing(folder, capsys, line, message):
    (folder / "notes.txt").touch()
    assert main(line.split()) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in folder.iterdir()] == ["notes.txt"]


def test_an_interrupted_search_saves_its_best(folder, monkeypatch, capsys):
    def iterate(search, real=RegretMatching.iterate):
        if search.iterations == 7:
            raise KeyboardInterrupt
        real(search)

    monkeypatch.setattr(RegretMatching, "iterate", iterate)
    assert main(["solve", "one-night", "--out", "solved"]) == 130
    assert "did NOT reach" in capsys.readouterr().out
    saved = json.loads((folder / "solved" / "solution.json").read_text())
    assert exploitability("one-night", "solved", **ROLE_CLAIMS).nash_conv == saved["nash_conv"]
    with pytest.raises(KeyboardInterrupt):
        solve("one-night", out="again")
    assert json.loads((folder / "again" / "solution.json").read_text()) == saved | {"agent": "again"}


def test_a_table_of_the_first_format_still_plays_the_same():
    assert exploitability("one-night", TABLE, **SILENT).nash_conv < 1e-6


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda tensors: tensors | {"sizes": tensors["sizes"][1:]}, "lengths"),
        (lambda tensors: tensors | {"actions": tensors["actions"] + 99}, "impossible action"),
        (lambda tensors: tensors | {"chances": tensors["chances"] * np.nan}, "impossible action or probability"),
        (lambda tensors: {"keys": tensors["keys"]}, "four lists"),
    ],
)
def test_a_damaged_table_is_refused(tmp_path, spoil, message):
    game = make_game("one-night", SILENT)
    write_tensors(tmp_path / "bad", spoil(read_tensors(TABLE)[1]), game, {"kind": "table"})
    with pytest.raises(ValueError, match=message):
        load(tmp_path / "bad", game)


def test_a_table_for_other_options_is_refused():
    with pytest.raises(ValueError, match="other options: players=3"):
        load(TABLE, one_night_v0.env(talk_rounds=0))
