import shlex
import subprocess
import sys

import numpy as np
import pytest

from hiddenroles.agents.policies.shipped import BOTS
from hiddenroles.agents.runner.loop import play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.cli import main
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.assessment.honesty import honesty
from hiddenroles.evaluation.sides import dealt_sides

JIN_ET_AL = ["werewolf", "werewolf", "villager", "villager", "seer", "robber", "troublemaker", "insomniac"]
SHIPPED = [
    *(("one-night", {"players": players}) for players in range(3, 8)),
    *(("one-night", {"edition": edition}) for edition in ("halloween", "superhuman", "monster", "yokai", "ultimate")),
    ("one-night", {"edition": "ultimate", "deck": JIN_ET_AL, "talk_rounds": 3}),
    ("mastermind", {}),
]


@pytest.mark.parametrize(("game", "options"), SHIPPED, ids=str)
def test_each_bot_loads_and_plays_its_own_way(game, options):
    report = evaluate(game, "trained", games=20, **options)
    assert report.games == 20
    assert report.by_role != evaluate(game, "scripted", games=20, **options).by_role


@pytest.mark.parametrize(("game", "deals", "confessions"), [("one-night", 600, 0.03), ("mastermind", 200, 0)])
def test_the_default_bots_words_keep_their_meaning_and_give_little_away(game, deals, confessions):
    talk = honesty(make_game(game, {}), "trained", deals, 0)
    assert talk.tell_auc.mean < 0.72
    assert talk.confession_rate.mean <= confessions
    assert talk.sincere_lie_rate.mean < 0.03
    assert talk.statement_rate.mean > 0.3  # silence would pass the other three


def test_the_bots_go_for_peace_when_the_seer_has_seen_both_wolves_among_the_spares():
    game, deals = make_game("one-night", {}), np.arange(3000)
    tables = play_games(game, [Seated("trained", game)], 0, deals[~dealt_sides(game, 0, deals).any(axis=1)])
    spoken = np.arange(tables.statements.shape[1]) < tables.games["statements"][:, None]
    shown = (spoken & (tables.statements["action"] == game.action_names.index("say spares werewolf werewolf"))).any(1)
    assert shown.sum() > 20
    assert (tables.games["ending"][shown] == game.endings.index("peace")).mean() > 0.85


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
