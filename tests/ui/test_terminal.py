import io
import json
import subprocess
import sys

import pytest

from hiddenroles.agents.records.replaying import read_records
from hiddenroles.agents.speech import story
from hiddenroles.cli import main
from variants import each_known_game

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def play(capsys, monkeypatch):
    def play(line, answers, status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{answer}\n" for answer in answers)))
        assert main(["play", *line.split(), "--terminal"]) == status
        return capsys.readouterr()

    return play


@each_known_game
@pytest.mark.parametrize(("language", "heading"), [("en", "== The reveal =="), ("ja", "== 種明かし ==")])
def test_a_whole_game_tells_the_seats_view_and_then_the_rest(play, folder, game, language, heading):
    printed = play(f"{game} scripted --seed 2 --seat 1 --language {language} --record a.jsonl", "1" * 999).out
    during, after = (part.splitlines() for part in printed.split(heading))
    (record,) = read_records(folder / "a.jsonl", print)
    own, whole = (story(record.game, record.replayed().view(0, viewer), language) for viewer in ("player_1", "all"))
    assert record.agents[:3] == ["scripted", "person", "scripted"]
    assert [line for line in during if line in {*own, *whole}] == own
    assert len(set(whole) - set(own)) > 5
    assert set(whole) - set(own) <= set(after)


def test_answers_are_numbers_or_names_and_a_slip_is_asked_again(play, folder):
    answers = ["99", "", "r", "t", "6", "b", " Say  Role SEER ", "６", "2", "vote player_4"]
    printed = play("one-night scripted --seed 2 --seat player_0 --record a.jsonl", answers).out
    assert printed.count("That is not one of the choices") == 2
    assert "Everyone votes in secret" in printed
    assert "[player_1: ?]" in printed
    moves = [move["move"] for move in json.loads((folder / "a.jsonl").read_text())["moves"] if "0" in move["agent"]]
    assert moves == ["say role seer", "say accuse player_2", "vote player_4"]


def test_either_of_two_seats_can_be_picked_first(play, folder):
    (folder / "deal.toml").write_text(f'edition = "ultimate"\nfixed_deal = {["troublemaker", *["werewolf"] * 7]}')
    answers = ["4", "1", "say switched player_1 player_4", "pass", "1"]
    printed = play("one-night random --config deal.toml --seat 0 --record a.jsonl", answers).out
    assert "Switch the cards of player_1 and player_4." in printed
    assert json.loads((folder / "a.jsonl").read_text())["moves"][0]["move"] == "switch player_1 player_4"


def test_quitting_records_nothing_and_an_end_of_input_is_an_error(play, folder):
    assert "Winners" not in play("one-night --record a.jsonl", "q").out
    assert "the input ended" in play("one-night --record a.jsonl", [], 2).err
    assert not (folder / "a.jsonl").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [("--seat 5", "unknown seat"), ("--seed -1", "seed must be"), ("random " * 5, "4 seats"), ("scriptd", "scripted")],
)
def test_a_mistake_is_one_line(play, line, cause):
    assert cause in play(f"one-night {line}", [], 2).err


def test_without_the_web_extra_only_the_page_is_missing():
    code = "import sys; sys.modules['flask'] = None; from hiddenroles.cli import main; "
    code += "print(main(['play', 'one-night', '--terminal']), main(['play', 'one-night']))"
    done = subprocess.run([sys.executable, "-c", code], input="q\n", capture_output=True, text=True, check=True)
    assert done.stdout.endswith("0 2\n")
    assert "needs the [web] extra" in done.stderr


def test_a_move_drawn_for_a_model_is_owned_up_to(play, model):
    model.answer = lambda request: "Hmm."
    assert "were drawn at random" in play("one-night llm:mock,retries=0 --players 3 --seed 2", "1" * 99).out


def test_a_models_seats_share_one_cap(play, model):
    assert "cap of 3 calls" in play("one-night llm:mock,max_calls=3 --seed 2", "1" * 99, 2).err
    assert len(model.requests) == 3
