"""What somebody who has not read the rules meets, in real Chromium on a small phone."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import app_for, deal, play_out, serving, settle, sticks_out

BARRICADE_UNTIL_DEAD = """() => {
  document.querySelector("[data-move='act barricade'], [data-move=pass], [data-move='consent no']")?.click();
  return document.querySelector("#next-round");
}"""


@pytest.fixture
def page(new_page):
    return new_page(320)


def deck_on(page):
    counts = page.locator(".stepper b").evaluate_all("all => all.map(b => [b.id.slice(6), Number(b.textContent)])")
    return {card: count for card, count in counts if count}


def test_the_start_screen_keeps_a_deck_the_last_click_and_each_games_settings(page):
    app = app_for("one-night", record="games.jsonl", talk_rounds=0)
    with serving(app) as address:
        page.goto(address)
        expect(page.locator(".about-bot")).to_contain_text("written rules")
        page.wait_for_selector("#deal")
        clicks = ["more-hunter", "fewer-seer", "players-9", "players-4", "talk_rounds-3", "players-6", "talk_rounds-0"]
        page.evaluate("ids => ids.forEach(id => document.getElementById(id).click())", clicks)  # before any answer
        expect(page.locator(".form .notice")).to_have_text("Your deck is kept, and topped up with: Villager ×2.")
        deck = {"villager": 4, "werewolf": 2, "thief": 1, "hunter": 1}
        assert deck_on(page) == deck
        page.fill("#name", "ＲＥＮ")
        page.reload()
        page.wait_for_selector("#players-6[aria-pressed=true]")
        assert (deck_on(page), page.input_value("#name"), sticks_out(page)) == (deck, "ＲＥＮ", False)

        page.click("#deal")
        play_out(page)
        assert page.locator(".seat .who .name").all_text_contents().count("Ren") == 0
        older = page.url
        page.click("#new-game")
        page.click("#players-3")
        page.click("#deal")
        settle(page)
        page.goto(older)
        page.click("#again")
        page.wait_for_selector(".question")
        play_out(page)
    first, again = (json.loads(line) for line in Path("games.jsonl").read_text("utf-8").splitlines())
    assert (again["options"], again["agents"]) == (first["options"], first["agents"])
    assert again["options"]["players"] == 6


@pytest.mark.parametrize("language", ["en", "ja"])
def test_one_night_says_what_a_swapped_card_does_keeps_own_words_and_explains_the_end(page, language):
    def reads(selector, english, japanese):
        expect(page.locator(selector).first).to_contain_text(english if language == "en" else japanese)
        assert not sticks_out(page)

    cards = ["thief", "seer", "werewolf", "villager", "villager"]
    with serving(app_for("one-night", seed=11, players=3, deck=cards, talk_rounds=1)) as address:
        deal(page, address)
        if language == "ja":
            page.click("#language")
        expect(page.locator("[data-place=player_0] .you")).to_be_in_viewport()
        page.click("[data-move='swap player_1']")
        settle(page)
        reads(".own-cards", "not its night action", "夜の能力は使えない")
        assert not any(words in page.inner_text(".own-cards") for words in ("you may look", "見てもよい"))
        page.fill(".own-words", "trust me")
        page.click("[data-move=pass]")
        reads(".unheard", "only with a statement", "発言に添えた時だけ")
        page.locator(".choice").first.click()
        page.click("[data-move='say role villager']")
        play_out(page)
        assert page.text_content("[role=log] .speech") == "trust me"
        reads(".why", "nobody should have died", "狼はいなかったのに死者が出た")
        reads(".revealed .key", "goes against what the speaker knew", "知っていたことに反する")
        reads("[data-reveal=player_0] .in-truth", "Aoi was dealt the Thief", "アオイに配られたのは怪盗")
        page.click("#next-lie")
        expect(page.locator(".now .in-truth")).to_be_in_viewport()


def test_mastermind_names_a_gift_and_lets_the_dead_follow_round_by_round(page):
    with serving(app_for("mastermind", ["random"], seed=34, max_rounds=3)) as address:
        deal(page, address)
        expect(page.locator(".hand .role .card")).to_be_in_viewport(ratio=0.9)
        page.click(".choice:has([data-card=rope])")
        page.click("[data-move='show rope']")
        settle(page)
        page.click(".choice:has([data-card=rope])")
        expect(page.locator(".asking")).to_contain_text("Give Rope away. Who gets it?")
        assert not sticks_out(page)
        page.keyboard.press("Escape")
        page.wait_for_function(BARRICADE_UNTIL_DEAD, polling=20)
        expect(page.locator(".tray .notice")).to_contain_text("You are dead, but still win")
        page.click("#next-round")
        expect(page.locator(".tray .recent")).to_contain_text("Round 2")
        assert not settle(page)
        rounds = page.locator(".revealed .round h3").all_text_contents()
        assert [heading.partition(":")[0] for heading in rounds] == [f"Round {number}" for number in range(1, 7)]
        expect(page.locator(".revealed .round").first).to_contain_text("Aoi dies")
        assert not page.locator(".track").count()  # no countdown
        page.click("#language")
        expect(page.locator(".revealed .round").first).to_be_visible()
