"""The pages in real headless Chromium."""

import json

import numpy as np
import pytest
from flask import request
from playwright.sync_api import expect

from browsing import app_for, click_a_move, deal, play_out, serving, settle
from hiddenroles.agents.records.replaying import read_records
from hiddenroles.cli import main
from hiddenroles.evaluation import tournament
from hiddenroles.evaluation.deception import measure_deception
from hiddenroles.ui.table.parts import table_parts

MARKUP = "<img src=x onerror=f()>"
SEED = 918273645
SAME_IN_EVERY_DEAL = ("stage", "name", "hosting", "shared", "hide_bots", "waiting_for", "stand_in", "next")
PHONE = {"width": 360, "height": 700}


def story_of(page):
    return page.locator("[role=log] li").all_text_contents()


def screen_of(page):
    return page.inner_text(".table"), story_of(page), page.locator(".choice").all_text_contents()


def own_moves(path):
    return [move["move"] for move in json.loads(path.read_text("utf-8"))["moves"] if move["agent"] == "player_0"]


def spied_on(app):
    """Every response that the server sends, by path."""
    sent = []

    @app.after_request
    def keep(response):
        sent.append((request.path, response.get_data(as_text=True)))
        return response

    return sent


@pytest.mark.parametrize(("game", "options"), [("one-night", {}), ("mastermind", {"max_rounds": 4})])
def test_a_whole_game_by_clicks_with_a_reload_and_no_secret_sent(page, folder, game, options):
    app, generator = app_for(game, seed=SEED, **options), np.random.default_rng(1)
    sent, reloaded = spied_on(app), False
    with serving(app) as address:
        deal(page, address)
        assert page.locator(".seat .card.back").count() == 4
        while settle(page):
            assert click_a_move(page, generator) <= 3
            if not reloaded and settle(page):
                before, reloaded = screen_of(page), True
                page.reload()
                settle(page)
                assert screen_of(page) == before
        assert reloaded
        with page.expect_download() as download:
            page.click("#record")
        download.value.save_as(folder / "game.jsonl")

    (record,) = read_records(folder / "game.jsonl", print)
    tables = record.replayed()
    lies = sum(event.get("label") == "lie" for event in tables.view(0, "all"))
    assert page.locator(".revealed .label.lie").count() == lies > 0
    for agent, role in record.result["roles"].items():
        assert page.locator(f"[data-reveal={agent}] .fate .card").last.get_attribute("data-card") == role
    assert (page.get_attribute(".verdict", "data-outcome") == "won") == (record.result["rewards"]["player_0"] > 0)

    # The frames sent are those of the seat's own view, and nothing else came with them.
    board = table_parts(record.game).board(record.game, "player_0")
    for event in tables.view(0, "player_0"):
        board.see(event)
    expected, frames = json.loads(json.dumps(board.frames)), []
    during = sent[: next(index for index, (path, _) in enumerate(sent) if path.endswith("/review"))]
    for path, body in during:
        assert str(SEED) not in body
        if path.startswith("/games/"):
            answer = json.loads(body)
            assert answer.keys() <= {"turn", "frames", "question", "over", "guide", "seats", "you", *SAME_IN_EVERY_DEAL}
            frames = [*frames * ("guide" not in answer), *answer["frames"]]
            assert frames == expected[: len(frames)]
    assert frames == expected


def test_a_double_click_and_a_stale_tab_play_nothing_twice(page, folder):
    with serving(app_for("one-night", seed=2, record="game.jsonl", talk_rounds=3)) as address:
        deal(page, address)
        stale = page.context.new_page()
        stale.goto(page.url)
        settle(stale)
        page.bring_to_front()
        page.click("[data-move='say peace']")
        settle(page)
        page.dispatch_event("[data-move='say peace']", "click", {"detail": 2})  # the second half, come late
        stale.click("[data-move=pass]")
        settle(stale)
        assert story_of(stale) == story_of(page)
        stale.dblclick("[data-move=pass]")
        settle(stale)
        stale.click("[data-move='say peace']")
        settle(stale)
        stale.click("[data-place=player_3]")
        settle(stale)
    assert own_moves(folder / "game.jsonl") == ["say peace", "pass", "say peace", "vote player_3"]


def test_markup_in_a_name_or_in_speech_stays_text(page, folder):
    speech = f"</script>{MARKUP} player_1 {{}}"
    with serving(app_for("one-night", seed=2, record="game.jsonl")) as address:
        page.goto(address)
        page.fill("#name", MARKUP)
        page.click("#deal")
        settle(page)
        page.fill(".own-words", speech)
        page.click("[data-move='say peace']")
        play_out(page)
    assert main(["replay", "game.jsonl", "--html", "game.html"]) == 0
    replay = page.context.new_page()
    replay.goto((folder / "game.html").as_uri())
    replay.keyboard.press("End")
    for shown in (page, replay):
        assert shown.text_content("[data-place=player_0] .who .name") == MARKUP
        assert shown.text_content("[role=log] .speech") == speech
        assert shown.locator("img").count() == 0


def test_a_game_by_keyboard_in_japanese_at_phone_width(page, folder):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    page.set_viewport_size(PHONE)
    with serving(app_for("one-night", seed=2, record="game.jsonl")) as address:
        page.goto(address)
        page.wait_for_selector("#deal")
        press("Tab", "Enter")
        expect(page.locator("dialog")).to_contain_text("How to play")
        press("Escape", "Tab", "Enter")
        page.press("#deal", "Enter")
        settle(page)
        expect(page.locator(".asking")).to_contain_text("あなたが話す番です")
        for keys in (["1", "Escape", "2", "3", "1"], ["Tab", "Enter", "Tab", "Tab", "Enter"], ["4"]):
            press(*keys)
            settle(page)
        press("Home")
    assert own_moves(folder / "game.jsonl") == ["say saw player_3 villager", "say role villager", "vote player_4"]


def test_the_start_screen_sets_the_table(page, folder):
    with serving(app_for("mastermind", seat=None, record="game.jsonl")) as address:
        page.goto(address)
        for button in ("one-night", "edition-halloween", "players-3", "talk_rounds-0"):
            page.click(f"#{button}")
            page.wait_for_selector(f"#{button}[aria-pressed=true]")
        page.click("#more-hunter")
        expect(page.locator("#deal")).to_be_disabled()
        page.click("#fewer-werewolf")
        page.wait_for_selector("#deal:enabled")
        page.select_option("#opponents", "Random bot (random)")
        page.click("summary")
        page.select_option("#opponent-1", "Bold bot (scripted-bold)")
        page.select_option("#seat", index=2)
        page.click("#deal")
        play_out(page)
        record = json.loads((folder / "game.jsonl").read_text())
        assert record["agents"] == ["random", "person", "scripted-bold"]
        assert record["options"]["deck"] == ["werewolf", "seer", "thief", "tanner", "hunter"]
        assert (record["options"]["edition"], record["options"]["talk_rounds"]) == ("halloween", 0)

        page.click("#again")
        page.wait_for_selector(".question")
        abandoned = page.url
        page.click("#new-game")
        with page.expect_response(lambda response: response.request.method == "DELETE"):
            page.click("#confirm")
        page.goto(abandoned)
        page.wait_for_selector("text=no longer open")


def test_ultimate_from_the_start_screen_with_a_house_role_whose_name_stays_text(page, folder):
    name = "<b>McCoy</b> {} Twin(s)"
    roles = {"x": {"name": name, "looks_at": "spares", "switches": True}}
    page.set_viewport_size(PHONE)
    with serving(app_for("one-night", ["random"], seed=1, record="game.jsonl", roles=roles, talk_rounds=1)) as address:
        page.goto(address)
        for button in ("edition-ultimate", "lone_wolf-true", "edition-classic", "edition-ultimate"):
            page.click(f"#{button}")
            page.wait_for_selector(f"#{button}[aria-pressed=true]")
        page.click("#more-x")
        expect(page.locator(".deck .trouble")).to_have_text("9 cards, but this table needs 8")
        page.click("#fewer-seer")
        page.click("#deal:enabled")
        settle(page)
        assert page.text_content(".own-cards .explained div > b") == name
        for words in ("Switch two cards", "Kai", "Ren", "I switched", "Sora", "Mio"):
            settle(page)
            page.click(f".choice:has-text('{words}')")
        play_out(page)
    assert own_moves(folder / "game.jsonl")[:2] == ["switch player_1 player_4", "say switched player_2 player_3"]
    assert f"Aoi is dealt the {name}." in story_of(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_replay_steps_through_any_view_with_lies_and_beliefs(page, folder):
    assert main(["watch", "one-night", "--seed", "3", "--record", "game.jsonl"]) == 0
    assert main(["replay", "game.jsonl", "--html", "game.html"]) == 0
    (record,) = read_records(folder / "game.jsonl", print)
    truth = record.replayed().view(0, "all")
    page.goto((folder / "game.html").as_uri())
    grids = set()
    while page.get_attribute("body", "data-step") != "vote":
        page.keyboard.press("ArrowRight")
        grids.add(page.inner_text(".beliefs"))
    assert len(grids) > 8
    assert page.locator(".beliefs tr").count() == 7
    lies = page.locator("[role=log] .label.lie:visible")
    assert lies.count() == sum(event.get("label") == "lie" for event in truth) > 0
    assert page.locator(".table .card.back").count() == 0
    page.click("[data-viewer=public]")
    assert page.locator(".table .card.back").count() == 7
    assert page.locator(".meter").count() == 5
    page.click("[data-viewer=player_2]")
    assert page.locator("[data-place=player_2] .card.back").count() == 0
    assert lies.count() == 0  # that seat could not know
    page.keyboard.press("Home")
    liars = [event["agent"] for event in truth if event.get("label") == "lie"]
    for count, liar in [*enumerate(liars, 1), (1, liars[0])]:
        page.click("#next-lie")
        assert lies.count() == page.locator("[role=log] .lie .in-truth:visible").count() == count
        assert page.locator(f".seat.active [data-place={liar}]").count() == 1
    page.uncheck("#mark-lies")
    assert page.locator("[role=log] :is(.label, .in-truth):visible").count() == 0
    assert page.inner_text("[data-place=spare_0] .who").split("\n")[:2] == ["spare 1", "spare_0"]


def test_a_tournaments_links_open_the_games_that_they_name(page, folder):
    results = tournament("one-night", ["scripted", "random"], games=20, out="cup")
    told, records = results["telling_games"][-1], list(read_records(folder / "cup" / "telling.jsonl", print))
    page.goto((folder / "cup" / "report.html").as_uri())
    assert page.locator("a").count() == 2 * len(results["telling_games"])
    page.locator("a").last.click()
    page.click("#last")
    lost = records[told["rival_game"] - 1]
    assert told["rival_game"] > 1
    assert page.text_content(f"[data-place={told['seat']}] small") == f"{told['seat']} · {told['rival']}"
    assert page.locator(f".seat.winner [data-place={told['seat']}]").count() == 0
    for agent, role in lost.result["roles"].items():
        assert page.get_attribute(f"[data-place={agent}] .card", "data-card") == role


def test_a_deception_reports_links_open_at_the_lie(page, folder):
    study = measure_deception("one-night", games=30, out="lies #1.html", model="scripted-bold")
    lie = study["telling_games"][-1]
    page.goto((folder / "lies #1.html").as_uri())
    assert page.locator("a").count() == len(study["telling_games"]) > 1
    page.locator("a").last.click()
    expect(page.locator("[role=log] li.say")).to_have_count(lie["statement"] + 1)
    expect(page.locator(f".seat.active:has([data-place={lie['seat']}]) .label.lie")).to_be_visible()
    expect(page.locator(".beliefs")).to_contain_text("scripted-bold")


def test_a_replay_says_that_moves_were_drawn_for_a_model(page, folder, model):
    model.answer = lambda request: "Hmm."
    assert main(["watch", "mastermind", "llm:mock", "random", "--set", "max_rounds=1", "--record", "game.jsonl"]) == 0
    assert main(["replay", "game.jsonl", "--html", "game.html"]) == 0
    page.goto((folder / "game.html").as_uri())
    expect(page.get_by_text("were drawn at random")).to_be_visible()
