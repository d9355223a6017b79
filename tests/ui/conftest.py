import os

import pytest

from browsing import chromium, find_chromium


@pytest.fixture(scope="module")
def browser():
    if not find_chromium() and not os.environ.get("CI"):
        pytest.skip("Chromium is not on the path; CHROMIUM can name it")
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_page(browser, folder):
    """Each page has a context of its own, as on another device.

    Any script error, blocked content or request to another address fails the test.
    """
    contexts, faults, own = [], [], ("http://127.0.0.1:", folder.as_uri())

    def new_page(width=None, **settings):
        settings |= {"viewport": {"width": width, "height": 640}} if width else {}
        contexts.append(context := browser.new_context(reduced_motion="reduce", **settings))
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda note: "Failed to load resource" in note.text or faults.append(note.text))
        context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
