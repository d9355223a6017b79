"""The reports say what they found, print what is true, and fit a phone."""

import html
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from hiddenroles.cli import main
from hiddenroles.evaluation import assess, playtest, tournament
from hiddenroles.evaluation.deception import measure_deception, measure_records
from hiddenroles.evaluation.exact import exploitability, solve
from hiddenroles.evaluation.exact.listing import StrategyListing
from hiddenroles.evaluation.exact.solver import as_policy, game_to_solve
from hiddenroles.evaluation.exact.tree import Tree

pytestmark = pytest.mark.usefixtures("folder")
SMALL = {"players": 3, "talk_rounds": 1, "vocabulary": "roles"}
SAMPLE = Path(__file__).parent.parent / "data" / "tables-v1" / "games.jsonl"
# Whatever is drawn past the screen, a box that scrolls, or its own picture.
CLIPPED = """() => {
  document.querySelectorAll("body > details").forEach((fold) => (fold.open = true));
  const outside = (node, frame) => {
    const [inner, outer] = [node.getBoundingClientRect(), frame.getBoundingClientRect()];
    return inner.left < outer.left - 1 || inner.right > outer.right + 1
      || inner.top < outer.top - 2 || inner.bottom > outer.bottom + 2;
  };
  return [
    ...[document.documentElement, ...document.querySelectorAll(".scroll")]
      .filter((box) => box.scrollWidth > box.clientWidth + 1),
    ...[...document.querySelectorAll("svg *")].filter((node) => outside(node, node.ownerSVGElement)),
  ].map((node) => node.outerHTML.slice(0, 200));
}"""
# Each row of the strategy, after the headings of the folds that lead to it.
STRATEGY = """() => [...document.querySelectorAll(".playbook tbody tr")].map((row) => {
  const path = [];
  for (let fold = row.closest("details"); fold; fold = fold.parentNode.closest("details")) {
    path.unshift(fold.querySelector("span").textContent);
  }
  return [[...path, row.cells[0].textContent], row.cells[1].textContent];
})"""


def finding_in(path):
    return html.unescape(re.search(r'</h1>\s*<p class="finding">(.*?)</p>', Path(path).read_text("utf-8"))[1])


def test_every_report_opens_with_two_sentences_and_nothing_is_clipped(page):
    solve("one-night", iterations=3, out="solved")
    tournament("one-night", ["scripted", "random"], games=6, out="cup", **SMALL)
    playtest("mastermind", games=30, max_rounds=4, sweep={"chase_rooms": [1, 4]}, out="playtest.html")
    measure_deception("one-night", games=12, out="deception.html", **SMALL)
    measure_records("one-night", SAMPLE, out="recorded.html")
    assess("one-night", "random", games=20, html="card.html", **SMALL)
    for name in ("solved/report", "cup/report", "playtest", "deception", "recorded", "card"):
        assert len(re.findall(r"\.(?: |$)", finding_in(f"{name}.html"))) == 2, name
        page.goto(Path(f"{name}.html").absolute().as_uri())
        for width in (320, 390, 768, 1280):
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate(CLIPPED) == [], (name, width)
    assert "missed its target" in finding_in("solved/report.html")


def test_the_strategy_played_as_the_page_prints_it_has_the_pages_nash_conv(page):
    solution = solve("one-night", out="solved")
    page.goto(Path("solved/report.html").absolute().as_uri())
    rows = page.evaluate(STRATEGY)
    printed = {tuple(path): dict(re.findall(r"([a-z][^,]*) ([\d.]+)%", plays)) for path, plays in rows}
    assert len(printed) == len(rows)  # so a reader never finds two answers

    tree = Tree(game_to_solve("one-night", {}))
    strategy = tree.legal.astype(float)  # where the page is silent, any move
    listing = StrategyListing(tree, strategy)
    for layer, point, knows, moves in listing._layers():
        chances, talks = layer.of(strategy), np.arange(layer.parents.shape[1])
        for talk, said in zip(talks, tree.statements(talks, layer.turns).T, strict=True):
            for case, known in enumerate(knows):
                heard = (": ".join(each) for each in listing._heard(layer, case, said))
                if plays := printed.get((f"player_{layer.seat}: {point}", *heard, known)):
                    chances[case, :, talk] = [float(plays.get(move, 0)) for move in moves]
        chances /= chances.sum(axis=1, keepdims=True)
    as_printed = exploitability("one-night", as_policy(tree, strategy), **SMALL).nash_conv
    assert as_printed == pytest.approx(solution.exploitability.nash_conv, abs=1e-4)
    assert "reached its target" in finding_in("solved/report.html")


def test_a_tournaments_command_runs_when_pasted_anywhere(folder, monkeypatch, capsys):
    results = tournament("one-night", ["scripted", "random"], games=6, out="Kim's cup", **SMALL)
    command = re.search(r'class="command">(.*?)<', Path("Kim's cup/report.html").read_text("utf-8"))[1]
    monkeypatch.chdir(folder.parent)
    assert main(shlex.split(html.unescape(command))[1:]) == 0
    assert f"That was game {results['telling_games'][0]['game']} of the file" in capsys.readouterr().out


def test_a_sweep_says_who_wins_the_chase(run):
    printed = run("playtest mastermind --games 150 --sweep chase_rooms=1,5").out
    for told in (printed, Path("playtest-mastermind.html").read_text("utf-8")):
        assert "chase_rooms = 5, in place of 1" in told
        assert re.search("Of the games with a chase, those won by the (explorers|mastermind) go from", told)
        assert "Games won by the mastermind rise by" in told
