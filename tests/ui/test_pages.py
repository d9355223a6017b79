"""What the templates make. Whatever a name or a speech holds, it stays text in every page."""

import json
from html.parser import HTMLParser
from pathlib import Path

import jinja2
import pytest

from browsing import app_for
from hiddenroles.agents.speech import Reply
from hiddenroles.envs.catalog import game_type
from hiddenroles.evaluation import playtest, tournament
from hiddenroles.evaluation.deception import measure_deception
from hiddenroles.evaluation.exact import solve
from hiddenroles.evaluation.exact.listing import Branch, Playbook
from hiddenroles.ui.reports.rendering import report_page
from hiddenroles.ui.table.page import document

pytestmark = pytest.mark.usefixtures("folder")
HOSTILE = "'></script><img src=x onerror=f()>&lt;{{ 7 * 7 }}"
SMALL = {"players": 3, "talk_rounds": 1}


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(page.decode())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name == "href"]

    def handle_data(self, data):
        self.texts.append(data)


class Talker:
    """Always claims to be the seer, and votes for whoever does not."""

    def choose(self, view, moves):
        if "say role seer" in moves:
            return Reply("say role seer", f"speech{HOSTILE}")
        return moves[0] if sum("speech" in event for event in view) == 3 else moves[-1]


Talker.__name__ = f"name{HOSTILE}"


def text_of(page):
    parsed = Parsed(page)
    assert not {"img", "script"} & set(parsed.tags)
    return "".join(parsed.texts)


def test_a_name_stays_text_in_a_playtest():
    playtest("one-night", Talker, games=2, out="page.html", **SMALL)
    assert Talker.__name__ in text_of(Path("page.html").read_bytes())


def test_a_name_stays_text_in_a_tournament():
    tournament("one-night", [Talker, "random"], games=4, out="cup", **SMALL)
    text = text_of(Path("cup/report.html").read_bytes())
    assert f"at {Talker.__name__}" in text
    assert f": {Talker.__name__}" in text  # in a link to a replay


def test_a_name_a_speech_and_a_file_name_stay_text_in_a_study():
    out = Path('"><img> #1.html')
    measure_deception("one-night", Talker, games=8, out=out, **SMALL)
    text = text_of(out.read_bytes())
    assert Talker.__name__ in text
    assert "speech'\\u003e\\u003c/script\\u003e\\u003cimg src=x onerror=f()\\u003e&lt;{{ 7 * 7 }}" in text
    assert Parsed(out.read_bytes()).links[0].startswith("%22%3E%3Cimg%3E%20%231-replays.html#game=1&statement=")


def test_a_title_and_a_strategy_stay_text_in_a_solution():
    results = solve("one-night", iterations=1, players=3, talk_rounds=0).to_dict()
    branch = Branch(1, {HOSTILE: Branch(1, plays=[(HOSTILE, 1, {HOSTILE: 1})])})
    text = text_of(report_page("solution", HOSTILE, results, playbook=Playbook({f"{HOSTILE}: \ud800": branch}, 1, 1)))
    assert text.count(HOSTILE) == 6  # the title shows twice
    assert f"{HOSTILE}: ?" in text


def test_a_missing_field_is_an_error_and_not_a_blank():
    results = playtest("one-night", games=2, **SMALL)
    del results["hiddenroles"]
    with pytest.raises(jinja2.UndefinedError, match="hiddenroles"):
        report_page("playtest", "title", results)


def test_the_tables_data_comes_back_as_it_was_given():
    data = {"z": f'"{HOSTILE}<!--<script>', "a": "人狼 \ud800"}
    parsed = Parsed(document(data, []))
    assert (parsed.tags.count("script"), parsed.tags.count("img")) == (2, 0)
    embedded = next(text for text in parsed.texts if text.startswith('{"z"'))
    assert "<" not in embedded
    assert json.loads(embedded) == data


def test_the_start_screen_lists_the_games_that_have_a_table(monkeypatch):
    def listed():
        texts = Parsed(app_for("one-night").test_client().get("/").data).texts
        return json.loads(next(text for text in texts if text.startswith('{"language"')))["games"]

    one_night = {"name": "one-night", "title": ["One Night Werewolf", "ワンナイト人狼"], "emblem": "werewolf"}
    mastermind = {"name": "mastermind", "title": ["Who Is the Mastermind?", "黒幕は誰だ"], "emblem": "mastermind"}
    assert listed() == [one_night, mastermind]
    game = game_type("mastermind")
    monkeypatch.setattr(game, "parts", game.parts._replace(table=None))
    assert listed() == [one_night]
