"""How soon the play page shows a move, in headless Chromium. Needs the `dev` extra.

python benchmarks/play_page.py [AGENT]
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from browsing import app_for, chromium, click_a_move, serving

GAMES = {"one-night": 8, "mastermind": 2}

# Notes when each click happens, and the first paint after each new line or question.
WATCH = """() => {
  window.moments = [];
  const painted = (what) => requestAnimationFrame(() => setTimeout(() => moments.push([what, performance.now()])));
  addEventListener("click", (event) => moments.push(["click", event.timeStamp]), true);
  new MutationObserver((changes) => {
    if (document.querySelector(".verdict")) return; // the end draws the whole story again
    for (const node of changes.flatMap((change) => [...change.addedNodes])) {
      if (node.matches?.("[role=log] li")) painted(node.querySelector("span > .own:first-child") ? "own" : "line");
      if (node.matches?.(".question")) painted("question");
    }
  }).observe(document.body, { childList: true, subtree: true });
}"""


def waits(moments: list[tuple[str, float]]) -> tuple[list[float], list[float]]:
    """From a move's last click to the first line that is not the person's own, and from one line to the next."""
    first, between, since, clicked = [], [], 0.0, False
    for what, when in moments:
        if what == "line":
            (first if clicked else between).append(when - since)
        if what != "own" or not clicked:
            since, clicked = when, what == "click"
    return first, between


def main(agent: str) -> None:
    with chromium() as browser:
        for game, games in GAMES.items():
            first, between, generator = [], [], np.random.default_rng(0)
            with serving(app_for(game, [agent], seat=None)) as address:
                for _ in range(games):
                    page = browser.new_page()
                    page.goto(address)
                    page.click("#deal")
                    page.wait_for_selector(".question, .verdict", timeout=300_000)
                    page.evaluate(WATCH)
                    while page.locator(".question").count():
                        click_a_move(page, generator)
                        page.wait_for_selector(".question, .verdict", timeout=300_000)
                    for found, more in zip((first, between), waits(page.evaluate("moments")), strict=True):
                        found += more
                    page.close()
            for name, found in (("click to first answer", first), ("line to line", between)):
                median, high, most = np.percentile(found, [50, 95, 100])
                print(f"{game}, {name}: median {median:.0f} ms, 95% {high:.0f}, most {most:.0f} ({len(found)} times)")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "scripted")
