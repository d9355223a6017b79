import json
from pathlib import Path

import pytest

from hiddenroles.agents import Reply
from hiddenroles.agents.records import read_games
from hiddenroles.agents.records.replaying import read_records
from hiddenroles.agents.runner.transcript import Decision, own_moves
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation.watching import play_one
from variants import each_game

pytestmark = pytest.mark.usefixtures("folder")
FILE = Path("games.jsonl")
PEOPLE = Path(__file__).parent.parent / "data" / "people-v1.jsonl"


class Talker:
    def choose(self, view, moves):
        move = moves[len(view) % len(moves)]
        return Reply(move, f"word {len(view)}" if move.startswith("say") else "")


@each_game
def test_any_view_at_any_turn_is_the_one_that_was_seen_then(game):
    play_one(make_game(game, {"players": 4}), [Talker, "scripted"], 3, "all", FILE)
    (read,), (record,) = read_games(FILE), read_records(FILE, pytest.fail)
    for turn, tables in enumerate(record.steps()):
        if turn < 12 or turn % 15 == 0 or turn == len(read.turns):
            for viewer in ("all", "public", "player_0", "player_3"):
                assert read.view(viewer, turn) == tables.view(0, viewer)
    assert read.view("all") == tables.view(0, "all")
    assert [(t.seat, t.move, t.label) for t in read.turns if t.label] == [
        (said.agent, said.move, said.label) for said in read.result.statements
    ]
    assert all(turn.move in turn.legal_moves for turn in read.turns)
    read.view("public")[1].clear()
    assert read.view("public")[1]


def test_a_game_of_people_says_who_really_moved():
    (game,) = read_games(PEOPLE)
    person, stand_in = game.turns[2:4]
    assert (person.agent, person.speech, person.seconds) == ("person: Guest 0", "たぶん平和村", 0.037)
    assert (stand_in.agent, stand_in.seconds, game.agents[stand_in.seat]) == ("scripted", None, "person: Guest 2")
    assert game.guesses == {"player_1": [], "player_0": []}


def test_a_promise_is_not_the_agents_own_if_another_hand_settled_it():
    moves = ["say plan search", "say vouch player_1", "act barricade", "say plan search", "act search"]
    decisions = [Decision("player_0", move, replaced=at == 2) for at, move in enumerate(moves)]
    assert own_moves(decisions) == [False, True, False, True, True]
    assert own_moves(decisions[3:], {1: "scripted"}) == [False, True]
    assert own_moves(decisions[3:], {0: "scripted", 1: "scripted"}) == [True, True]


def test_bad_input_is_named():
    (game,) = read_games(PEOPLE)
    for call, reason in [
        (lambda: game.view("player_9"), "unknown viewer"),
        (lambda: game.view("all", 12), "turn must be a whole number from 0 to 11"),
        (lambda: game.chat("public"), "unknown seat"),
        (lambda: read_games(PEOPLE, traces=PEOPLE), "line 1: it is not a trace"),
    ]:
        with pytest.raises(ValueError, match=reason):
            call()
    record = json.loads(PEOPLE.read_text("utf-8"))
    FILE.write_text(json.dumps(record | {"number": 1}))
    with pytest.raises(ValueError, match="line 1"):
        list(read_games(FILE))
