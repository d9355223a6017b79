"""The table says why things happened, and shows nothing that has stopped being true."""

import re

import pytest

import mastermind_staging as mastermind
import one_night_staging as one_night
from hiddenroles.agents.records.replaying import read_records
from hiddenroles.evaluation import evaluate
from hiddenroles.ui.table.board import TABLE
from hiddenroles.ui.table.one_night.decks import refit
from hiddenroles.ui.table.parts import table_parts
from support import play
from variants import each_known_variant

JAPANESE = re.compile("[ぁ-ん]")


def board_of(game, view, viewer):
    board = table_parts(game).board(game, viewer)
    for event in view:
        board.see(event)
    return board


def seen_by(env, viewer):
    return board_of(env._game, env.view(viewer), viewer)


def notes_of(board):
    return " ".join(note["text"][0] for frame in board.frames for note in frame.get("notes", ()))


@each_known_variant
def test_every_ending_and_false_statement_is_explained_in_both_languages(game, options, folder):
    evaluate(game, "random", against="random", games=1, record="games.jsonl", **options)
    for record in read_records(folder / "games.jsonl", pytest.fail):
        tables, parts = record.replayed(), table_parts(record.game)
        truth = tables.view(0, "all")
        why = board_of(record.game, tables.view(0, "player_1"), "player_1").get(TABLE, "why")
        said = [event for event in truth if event["kind"] == "say"]
        facts = zip(said, parts.truths(record.game, truth), strict=True)
        assert why
        for english, japanese in (*why, *(fact for event, fact in facts if event["label"] != "truth")):
            assert english.endswith(".")
            assert JAPANESE.search(japanese)
            assert not set("{}") & set(english + japanese)


def test_the_end_of_one_night_names_the_vote_the_hunters_shot_and_the_rule():
    env = one_night.vote(one_night.stage("hunter werewolf villager | villager seer", talk_rounds=0), 1, 0, 0)
    play(env, "shoot player_1")
    assert [english for english, _ in seen_by(env, "player_2").get(TABLE, "why")] == [
        "player_0 (Hunter) was executed, with 2 votes.",
        "A dying hunter shoots: player_0 killed player_1 (Werewolf).",
        "The village wins because a wolf died: player_1 (Werewolf).",
    ]


@pytest.mark.parametrize(
    ("players", "deck"),
    [
        (6, "werewolf seer hunter hunter villager villager villager villager"),
        (3, "werewolf seer hunter hunter villager"),
    ],
)
def test_a_built_deck_is_kept_when_the_table_changes_size(players, deck):
    built = ["werewolf", "seer", "hunter", "hunter", "villager", "villager", "villager"]
    assert refit({"players": players, "deck": built})["deck"] == deck.split()


def test_a_draw_from_an_empty_pile_is_explained():
    env = mastermind.stage(search="knife")
    mastermind.ask(env, "act")
    assert "The search pile had only 1 left" in notes_of(seen_by(env, "public"))
    told = [f"player_{seat} misses 1 of their draws" in notes_of(seen_by(env, f"player_{seat}")) for seat in range(5)]
    assert sorted(told) == [False, True, True, True, True]


def test_a_seat_that_began_as_the_convert_was_never_an_explorer():
    board = seen_by(mastermind.stage("| true_mastermind"), "player_1")
    assert (board.get("player_1", "dealt"), board.get("player_1", "card")) == ("convert", "convert")


@pytest.mark.parametrize(
    ("drawn", "reason"),
    [
        ("knife brick", "so both drew again, and player_1's Knife beat player_0's Brick."),
        ("brick knife", "so both drew again, and player_0's Knife beat player_1's Brick."),
        ("", "the weapons ran out, so a coin chose player_"),
    ],
)
def test_a_tied_duel_is_explained(drawn, reason):
    deck, weapons = f"glass_shard ice_pick golf_club {drawn}", {"hammer": {"attack": 5}, "pot_lid": {"defence": 5}}
    env = mastermind.duel("hammer pot_lid", "pistol iron_plate", deck=deck, weapons=weapons)
    mastermind.ask(env, "back")
    board = seen_by(env, "player_2")
    assert "A tie, so each draws one weapon at a time" in notes_of(board)
    assert reason in board.get(TABLE, "why")[0][0]


def test_the_heros_bonus_is_explained_and_no_countdown_outlasts_the_game():
    env = mastermind.duel("rope", "pistol hero")
    mastermind.ask(env, "back")
    board = seen_by(env, "player_1")
    assert env.result().rewards["player_1"] == 2
    assert board.get(TABLE, "why")[-1][0] == "player_1 lived and kept Hero, which scores 2 points, not 1."
    assert board.get(TABLE, "round") is board.get(TABLE, "chase") is None


def test_a_stamp_goes_when_it_stops_being_true():
    env = mastermind.stage("| close_door | hammer")
    mastermind.ask(env, "act", {1: "play close_door", 2: "act barricade", 3: "act barricade"})
    mastermind.skip_to(env, "door")
    assert seen_by(env, "public").get("player_3", "status")[0] == "locked in"
    mastermind.ask(env, "door", {2: "use hammer"})
    assert seen_by(env, "public").get("player_3", "status") is None
