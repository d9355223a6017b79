import re
import shlex
from pathlib import Path

import pytest

from hiddenroles.cli import main
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.rendering import manual
from variants import each_game

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_python_examples_run(page, folder, capsys):
    code = re.sub(r"\b\d+(_000)+\b", "64", "\n".join(blocks(page, "python")))  # long runs are cut short
    exec(compile(code, page.name, "exec"), {"__name__": "example"})
    assert capsys.readouterr().out


def test_the_readmes_commands_run(folder, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "1")
    lines = re.findall(r"(?:^|&& )hiddenroles ([^#\n]*)", "".join(blocks(PAGES[0], "sh")), re.MULTILINE)
    assert len(lines) > 3
    small = {"train": ["--steps", "1", "--games", "4"], "evaluate": ["--games", "4"], "playtest": ["--games", "20"]}
    small |= {"play": ["--terminal"], "solve": ["--iterations", "10"]}
    small |= {"tournament": ["--games", "4"], "deception": ["--games", "10"]}
    for arguments in map(shlex.split, lines):
        assert main(arguments + small.get(arguments[0], [])) == 0


def test_ci_runs_the_readmes_test_command():
    for path in (ROOT / "README.md", ROOT / ".ci" / "run"):
        assert "python scripts/check.py" in path.read_text("utf-8")


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text("utf-8")):
        headings = re.findall(r"^#+ (.*)", (page.parent / (file or page.name)).read_text("utf-8"), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], file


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
