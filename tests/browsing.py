"""A play server on loopback, and headless Chromium to click through it."""

import os
import shutil
import threading
from contextlib import contextmanager

import numpy as np
from playwright.sync_api import sync_playwright
from waitress import wasyncore

from hiddenroles.agents.records.recording import Recorder
from hiddenroles.envs.catalog import make_game
from hiddenroles.ui.table.hosting.network import LOOPBACK, Site, bind, serve
from hiddenroles.ui.table.hosting.saving import TableFolder
from hiddenroles.ui.table.lobby import Lobby
from hiddenroles.ui.table.server import host_link, make_app

_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
    "--disable-gpu",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}",
]


def app_for(game, agents=("scripted",), *, seed=0, seat=0, record=None, warn=print, state=None, **options):
    lobby = Lobby(make_game(game, options), agents, seed, Recorder(record), warn, TableFolder(state, warn))
    app = make_app(lobby, {"game": game, "options": options, "seat": seat, "language": "en"})
    app.lobby = lobby
    return app


def host_of(app):
    """A client that has the host's key."""
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {app.lobby.host_key}"
    return client


@contextmanager
def serving(app, port=0):
    """Yields the host's link."""
    with bind(LOOPBACK, port) as bound:
        app.lobby.listening_on(bound.getsockname()[1])
        server = serve(app, bound)
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield host_link(Site().address(app.lobby.port), app.lobby)
        finally:  # Waitress has no way to be stopped from another thread
            server.task_dispatcher.shutdown()
            server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
            thread.join()


def find_chromium():
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_OFFLINE)
        try:
            yield browser
        finally:
            browser.close()


def settle(page):
    """Skip the pauses between lines, and wait for a question or the end. Returns whether there is a question."""
    page.wait_for_function(
        "() => document.querySelector('.question, .verdict') || document.querySelector('#skip')?.click()"
    )
    return page.locator(".question").count() > 0


def deal(page, address):
    page.goto(address)
    page.click("#deal")
    settle(page)


def click_a_move(page, generator):
    """Click at random, on the table and the hand as well as the buttons, until a move is made. Returns the clicks."""
    for clicks in range(1, 10):
        offered = page.locator(".choice, .plate.offered, .held:enabled")
        offered.nth(generator.integers(offered.count())).click()
        if not page.locator(".question .back").count():
            return clicks
    raise AssertionError("the move never ended")


def play_out(page, seed=0):
    generator = np.random.default_rng(seed)
    while settle(page):
        click_a_move(page, generator)


def sticks_out(page):
    """Whether the page scrolls sideways."""
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
