"""Several people at one table, each in a browser context of their own."""

import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import app_for, serving, sticks_out
from hiddenroles.agents.records.replaying import read_records
from hiddenroles.ui.table import disguise, lobby
from seated_people import play_on, seat_guests

SLOW = {"timeout": 60_000}
# Makes the last move on offer, which is to pass where one may. Returns whether the game is over.
ANSWER = """() => {
  document.querySelector("#skip")?.click();
  while (document.querySelector(".question")) [...document.querySelectorAll(".question .choice")].at(-1).click();
  return Boolean(document.querySelector(".verdict, #guess"));
}"""
# Makes a night move, and returns what the page says while it waits. One call, since day may break between two.
ANSWER_AT_NIGHT = """() => {
  if (document.body.dataset.step !== "night" || document.querySelector(".own-words")) return null;
  [...document.querySelectorAll(".choice")].at(-1)?.click();
  return document.querySelector(".waiting")?.innerText;
}"""


def sit_down(pages, links):
    for number, (page, link) in enumerate(zip(pages, links, strict=True)):
        page.goto(link)
        page.fill("#name", f"Guest {number}")
        page.click("#join")
    for page in pages:
        page.wait_for_selector(".room")


def answer_until(pages, done=all):
    deadline = time.monotonic() + 120
    while not done([page.evaluate(ANSWER) for page in pages]):
        assert not any(map(sticks_out, pages))
        assert time.monotonic() < deadline, "the game is stuck"
        time.sleep(0.05)


def play_the_night(pages):
    """Returns what the pages said while they waited in the dark."""
    said, deadline = set(), time.monotonic() + 120
    while not any(page.locator(".own-words").count() for page in pages):
        assert time.monotonic() < deadline, "the night is stuck"
        said.update(page.evaluate(ANSWER_AT_NIGHT) for page in pages)
    return [words for words in said if words]


def links_on(host, people):
    expect(host.locator("input.address")).to_have_count(people, **SLOW)
    return [field.input_value() for field in host.locator("input.address").all()]


def test_three_phones_play_at_the_32nd_table_through_a_reload_a_lost_connection_and_a_restart(new_page):
    settings = {"record": "games.jsonl", "state": Path("state"), "warn": pytest.fail, "talk_rounds": 1}
    app, host = app_for("one-night", **settings), new_page()
    phones = first, second, third = new_page(320), new_page(390, locale="ja-JP"), new_page(360)
    small = {"players": 3, "talk_rounds": 0}
    others = [seat_guests(app, "one-night", 2, options=small)[1] for _ in range(lobby.MAX_OPEN_GAMES - 1)]
    with serving(app) as address:
        host.goto(address)
        host.click("#people-3")
        host.click("#deal")
        links = links_on(host, 3)
        expect(host.locator(".links img")).to_have_count(3, **SLOW)
        for code in host.locator(".links img").all():
            expect(code).not_to_have_js_property("naturalWidth", 0, **SLOW)
        assert app.lobby.host_key not in host.url
        sit_down(phones, links)
        expect(host.locator(".chip.present")).to_have_count(3, **SLOW)
        assert [page.inner_text(".seat.viewer .you") for page in phones] == ["you", "あなた", "you"]
        for page in phones:
            expect(page.locator(".seat .card.back")).to_have_count(4, **SLOW)
        assert not host.locator(".card, .chip.hot").count()

        waits = play_the_night(phones)
        assert waits
        assert not any("Guest" in words for words in waits)
        speaker = next(page for page in phones if page.locator(".own-words").count())
        speaker.fill(".own-words", "信じて")
        speaker.click("[data-move='say peace']")
        for page in phones:
            expect(page.locator("[role=log] .speech")).to_have_text("信じて", **SLOW)

        card = first.get_attribute(".own-cards .card", "data-card")
        first.reload()
        expect(first.locator(".own-cards .card")).to_have_attribute("data-card", card, **SLOW)
        second.context.set_offline(True)
        expect(second.locator(".offline")).to_contain_text("席はそのまま", **SLOW)
        second.context.set_offline(False)
        play_on(others[0])

    expect(third.locator(".offline")).to_be_visible(**SLOW)
    restarted = app_for("one-night", seed=1, **settings)
    with serving(restarted, app.lobby.port):
        answer_until(phones)
        assert len(restarted.lobby.overviews()) == lobby.MAX_OPEN_GAMES
        host.click("#again")
        third.click("#next-game")
        expect(third.locator("#name")).to_have_value("Guest 2", **SLOW)
    _, record = read_records(Path("games.jsonl"), pytest.fail)
    people = [seat for seat, name in zip(record.game.agents, record.agents, strict=True) if name.startswith("person")]
    assert len(people) == 3
    assert [record.moves[at].agent for at in record.people.seconds] == [
        m.agent for m in record.moves if m.agent in people
    ]
    assert [move.speech for move in record.moves if move.speech] == ["信じて"]


def test_hidden_bots_a_seat_handed_over_and_a_guess(new_page, monkeypatch):
    monkeypatch.setattr(disguise, "_LONGEST", 0)
    host, stayer, leaver = new_page(320), new_page(320), new_page(320)
    with serving(app_for("mastermind", record="games.jsonl", players=4, max_rounds=1)) as address:
        host.goto(address)
        for button in ("people-2", "hide-bots-true", "deal"):
            host.click(f"#{button}")
        sit_down([stayer, leaver], links_on(host, 2))
        assert not any(word in stayer.inner_text(".table") for word in ("Guest", "bot", "person"))
        left = leaver.get_attribute(".seat.viewer .plate", "data-place")
        leaver.close()
        host.click("[data-hand-over='1']")
        host.select_option("#stand-in", label="Random bot (random)")
        host.click("#confirm")
        answer_until([stayer])
        assert not stayer.locator(".verdict, .revealed article").count()
        suspect = stayer.locator(f"[data-guess]:not([data-guess={left}])").first
        guess = suspect.get_attribute("data-guess")
        suspect.click()
        stayer.click("#guess")
        expect(stayer.locator("[data-guesser]")).to_contain_text("1 of 2 right", **SLOW)
        assert "Guest 1, then random" in stayer.inner_text(f"[data-reveal={left}] h3")
        assert not sticks_out(host)
    (record,) = read_records(Path("games.jsonl"), pytest.fail)
    assert ([*record.people.guesses.values()], record.people.stand_ins) == ([[guess]], {left: "random"})
