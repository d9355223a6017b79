import re
import shlex
from pathlib import Path

import pytest

from hiddenroles.cli import main
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.rendering import manual
from variants import each_game

ROOT = Path(__file__).parent.parent.parent
README = ROOT / "README.md"
GUIDES = sorted((ROOT / "docs" / "guides").glob("*.md"))
PAGES = [README, ROOT / "notebooks" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

# Flags that cut a command short. They go last, so they replace the page's own.
SHORT = {
    "train": "--steps 1 --games 4",
    "exploit": "--steps 1 --games 4",
    "evaluate": "--games 4",
    "assess": "--games 4",
    "tournament": "--games 4",
    "playtest": "--games 20",
    "deception": "--games 10",
    "dataset": "--games 10",
    "solve": "--iterations 10",
    "play": "--terminal",
}


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def links(page):
    """Each link and picture within the repository, as a file and an anchor."""
    found = re.findall(r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', page.read_text("utf-8"))
    return [((page.parent / (file or page.name)).resolve(), anchor) for file, anchor in found]


@each_of([page for page in PAGES if blocks(page, "python")])
def test_the_python_examples_run(page, folder, capsys):
    code = re.sub(r"\b\d+(_000)+\b", "64", "\n".join(blocks(page, "python")))  # long runs are cut short
    exec(compile(code, page.name, "exec"), {"__name__": "example"})
    assert capsys.readouterr().out


def test_the_readmes_loop_plays_the_same_game_each_time(capsys):
    first, second = {}, {}
    for names in (first, second):
        exec(blocks(README, "python")[0], names)
    assert first["env"].view("all") == second["env"].view("all")


@each_of([README, *GUIDES])
def test_the_commands_run(page, folder, model, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "1")
    for block in blocks(page, "python"):
        if name := re.match(r"# (\w+\.py)\n", block):  # the reader is told to save it
            (folder / name[1]).write_text(block, "utf-8")
    lines = re.findall(r"(?:^|&& )hiddenroles ([^#\n]*)", "".join(blocks(page, "sh")), re.MULTILINE)
    assert lines
    for line in lines:
        short = "" if re.search("--suite|--from-records", line) else SHORT.get(line.split()[0], "")  # they fix the size
        assert main(shlex.split(f"{line} {short}")) == 0, line


def test_ci_runs_the_readmes_test_command():
    for path in (README, ROOT / ".ci" / "run"):
        assert "python scripts/check.py" in path.read_text("utf-8")


@each_of(PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in links(page):
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], file


def test_the_readme_links_to_every_page():
    assert {page.resolve() for page in PAGES if page != README} - {file for file, _ in links(README)} == set()


@each_game
@pytest.mark.parametrize("name", ["option", "feature", "move", "event"])
def test_the_generated_tables_are_current(game, name, rewrite):
    page = ROOT / "docs" / f"{game}.md"
    _, header, rows = getattr(manual, f"{name}_table")(make_game(game, {}))
    table = "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))
    pattern = rf"(?<=<!-- generated: {name} -->\n)(?:\|.*\n)*(?=<!-- end -->)"
    if rewrite:
        page.write_text(re.sub(pattern, lambda _: table, page.read_text("utf-8")), "utf-8")
    assert re.findall(pattern, page.read_text("utf-8")) == [table], "run pytest --rewrite"
