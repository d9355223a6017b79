"""What the table is drawn from: frames, choices and replay pages."""

import itertools
import json
import re

import numpy as np
import pytest

from hiddenroles.cli import main
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation.beliefs import posterior
from hiddenroles.ui.table.one_night.beliefs import is_quick
from hiddenroles.ui.table.page import ASSETS
from hiddenroles.ui.table.parts import guide_to, table_parts
from hiddenroles.ui.table.review import review_of
from hiddenroles.ui.table.session import Session
from one_night_staging import skip_to, stage
from variants import each_known_game, each_known_variant

ART = set(re.findall(r'id="art-(\w+)"', (ASSETS / "art.svg").read_text("utf-8")))


def questions(session, seed=0):
    """Play the person's seat at random, yielding each question."""
    generator, (person,) = np.random.default_rng(seed), session.people
    while not session.over:
        if question := person.question:
            yield question
            session.play(person, str(generator.choice(person.moves)))
        session.advance()


def seated(game, options, number, agent="random"):
    game = make_game(game, options)
    return Session(game, [agent] * (game.players - 1), 0, number, None)


def finished(game, options, number=0, agent="scripted"):
    session = seated(game, options, number, agent)
    list(questions(session, number))
    return session


def added_up(frames):
    board = {}
    for frame in frames:
        for place, fields in frame["set"].items():
            board.setdefault(place, {}).update(fields)
    return board


def page_data(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text("utf-8"))[1])


@each_known_variant
def test_each_legal_move_has_its_own_path_of_at_most_three_clicks(game, options):
    guide = guide_to(make_game(game, options))
    cards = guide["cards"]
    assert {guide["emblem"], guide["card_back"], *(card["art"] for card in cards.values())} <= ART
    for number in range(12):
        session = seated(game, options, number)
        for question in questions(session, number):
            assert sorted(choice.move for choice in question.choices) == sorted(session.people[0].moves)
            assert len(session.people[0].moves) > 1
            paths = [tuple(path) for choice in question.choices for path in (choice.path, *choice.shortcuts)]
            assert len(set(paths)) == len(paths)
            assert max(map(len, paths)) <= 3
            assert not set(paths) & {path[:length] for path in paths for length in range(len(path))}
            for step in {step for path in paths for step in path}:
                assert step.art in ART if step.kind == "words" else step.kind == "place" or step.value in cards


@each_known_variant
def test_every_view_of_a_replay_ends_on_the_true_table(game, options):
    session = finished(game, options)
    result, frames = session.to_record()["result"], review_of(session.replay())["frames"]
    told = {frame["at"]: frame.get("line") for frame in frames["all"]}
    for own in frames.values():
        board = added_up(own)
        assert {agent: board[agent]["card"] for agent in result["roles"]} == result["roles"]
        assert all(board[agent].get("winner", False) == (reward > 0) for agent, reward in result["rewards"].items())
        assert all(told[frame["at"]] == frame["line"] for frame in own if "line" in frame)
    assert added_up(frames[session.people[0].agent]).keys() == session.people[0].board.places.keys()
    labels = [event["label"] for event in session.replay().replayed().view(0, "all") if event["kind"] == "say"]
    assert [f["line"]["label"] for f in frames["public"] if f.get("line", {}).get("style") == "say"] == labels


def cards_seen(env, viewer):
    board = table_parts(env._game).board(env._game, viewer)
    for event in env.view(viewer):
        board.see(event)
    secrets = [frame["line"]["kind"] for frame in board.frames if frame.get("line", {}).get("style") == "secret"]
    return " ".join(board.get(agent, "card", "?") for agent in env.possible_agents), secrets, board


def test_the_table_follows_unseen_swaps_and_marks_what_a_seat_saw():
    deal = "troublemaker drunk insomniac minion werewolf | tanner villager villager"
    env = skip_to(stage(deal, "switch player_2 player_4", "swap spare_0", edition="ultimate"), "talk")
    assert cards_seen(env, "all")[0] == "troublemaker tanner werewolf minion insomniac"
    assert cards_seen(env, "player_0")[:2] == ("troublemaker ? ? ? ?", ["dealt", "switch"])
    assert cards_seen(env, "player_1")[:2] == ("? ? ? ? ?", ["dealt", "swap"])
    assert cards_seen(env, "player_2")[:2] == ("? ? werewolf ? ?", ["dealt", "own_card"])
    marks = {viewer: cards_seen(env, viewer)[2].get("player_4", "marks") for viewer in ("player_3", "all")}
    assert [mark[0] for mark in marks["player_3"]] == ["woke with the wolves"]
    assert [mark[0] for mark in marks["all"]] == ["woke with the wolves", "switched"]


@pytest.mark.parametrize("edition", ["classic", "ultimate"])
def test_no_way_to_one_night_move_begins_another_whatever_a_role_declares(edition):
    abilities = [("looks_at", "seat"), ("looks_at", "spare"), ("looks_at", "spares")]
    abilities += [("swaps_with", "seat"), ("swaps_with", "spare"), ("switches", True)]
    for pair in itertools.combinations(abilities, 2):
        fields = {field: [value for name, value in pair if name == field] for field in ("looks_at", "swaps_with")}
        roles = {"x": fields | {"switches": ("switches", True) in pair}}
        spares = " villager" * (2 + (edition == "ultimate"))
        env = stage(f"x villager villager |{spares}", edition=edition, roles=roles, talk_rounds=0)
        choices = table_parts(env._game).ask(env._game, "x", list(env.legal_moves())).choices
        paths = [tuple(path) for choice in choices for path in (choice.path, *choice.shortcuts)]
        assert len(set(paths)) == len(paths)
        assert not set(paths) & {path[:length] for path in paths for length in range(len(path))}


def test_the_guide_gives_ultimates_own_rules_and_a_plain_card_for_a_house_role():
    guide = guide_to(make_game("one-night", {"edition": "ultimate", "roles": {"ninja": {"switches": True}}}))
    assert {role: card["art"] for role, card in guide["cards"].items() if card["art"] != role} == {"ninja": "house"}
    assert guide["cards"]["ninja"]["text"][0] == "Village side; may exchange two other seats' cards, unseen."
    assert "two spares" in guide["cards"]["seer"]["text"][0]
    assert "手下" in guide["steps"]["end"][1][1]
    assert "gj_hunter" not in guide["cards"]
    assert [rule[0].split(":")[0] for rule in guide["rules"]] == ["The night, in order"]


def test_the_hand_on_the_table_is_the_hand_that_the_rules_hold():
    checked = 0
    for number in range(25):
        session = seated("mastermind", {}, number)
        for question in questions(session, number):
            played = {choice.path[0].value for choice in question.choices if choice.path[0].kind == "hand"}
            hand, count = (
                session.people[0].board.get(session.people[0].agent, "hand", []),
                session.people[0].board.get(session.people[0].agent, "count"),
            )
            assert played <= set(hand)
            if count and question.prompt[0].startswith("Choose this round's action"):
                assert count == len(hand)
                checked += 1
    assert checked > 25


@each_known_game
def test_replay_writes_one_page_that_names_no_address(game, folder):
    for seed in "12":
        assert main(["watch", game, "--seed", seed, "--record", "games.jsonl"]) == 0
    assert (
        main(
            ["replay", "games.jsonl", "--game", "2", "--viewer", "player_1", "--language", "ja", "--html", "out/a.html"]
        )
        == 0
    )
    page = folder / "out" / "a.html"
    assert set(re.findall(r"https?://[^\"']*", page.read_text("utf-8"))) == {"http://www.w3.org/2000/svg"}
    data, second = page_data(page), json.loads((folder / "games.jsonl").read_text().splitlines()[1])
    assert (data["language"], data["viewer"]) == ("ja", "player_1")
    board = added_up(data["replays"][0]["frames"]["all"])
    assert {agent: board[agent]["dealt"] for agent in second["result"]["roles"]} == second["result"]["dealt_roles"]
    assert main(["replay", "games.jsonl", "--html", "games.jsonl"]) == 2
    assert main(["replay", "games.jsonl", "--model", "random"]) == 2
    assert main(["replay", "games.jsonl", "--model", "random", "--html", "b.html"]) == (0 if game == "one-night" else 2)


def test_beliefs_are_each_listeners_posterior_after_each_turn():
    record = finished("one-night", {}, agent="scripted-bold").replay()
    review = review_of(record)
    moments, lines = review["beliefs"]["moments"], {f["at"]: f.get("line") for f in review["frames"]["all"]}
    assert [lines[moment["at"]].get("agent") for moment in moments] == [None, *record.game.agents * 2]
    for viewer in ("player_3", "public"):
        expected = posterior(record.replayed().view(0, viewer), model="scripted-bold").wolves[:, :5]
        assert np.array([moment["wolves"][viewer] for moment in moments]) == pytest.approx(expected, abs=1e-3)


def test_ultimates_usual_table_gets_beliefs_unasked():
    assert is_quick(make_game("one-night", {"edition": "ultimate"}))


def test_a_large_table_gets_beliefs_only_when_asked():
    assert review_of(finished("one-night", {"players": 7, "edition": "monster"}).replay())["beliefs"] == {"moments": []}


def test_a_name_in_a_record_loads_nothing(folder):
    (folder / "planted.py").write_text("open('ran', 'w').close()")
    record = finished("one-night", {"players": 3}).to_record() | {"agents": ["planted:bot"] * 3, "checksum": None}
    (folder / "game.jsonl").write_text(json.dumps(record))
    assert main(["replay", "game.jsonl", "--html", "a.html"]) == 0
    assert page_data(folder / "a.html")["replays"][0]["beliefs"]["model"] == "scripted"
    assert not (folder / "ran").exists()
