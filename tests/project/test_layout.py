import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from hiddenroles.envs.catalog import GAMES

ROOT = Path(__file__).parent.parent.parent
LAYERS = ["common", "envs", "agents", "wrappers", "ui", "evaluation", "training", "cli"]
RULE_FILES = {"config", "deal", "events", "features", "game", "moves", "outcome", "roles", "rules", "state", "talk"}
GAME_FILES = RULE_FILES | {"lexicon", "scene", "staging", "wording"}
# A closing tag, a tag with an attribute, or one that needs neither. `think` is a language model's tag.
MARKUP = re.compile(r"""</(?!think>)[a-z]\w*>|<[a-z]\w* [\w-]+=|<(!doctype|br|hr|p)\b""", re.IGNORECASE)


def imported_layers(source):
    for node in ast.walk(ast.parse(source.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [(prefix + alias.name).split(".") for alias in node.names]
            yield from (name[1] for name in names if name[0] == "hiddenroles")


@pytest.mark.parametrize("layer", LAYERS)
def test_a_folder_imports_only_from_those_above_it(layer):
    for source in (ROOT / layer).rglob("*.py"):
        assert set(imported_layers(source)) <= set(LAYERS[: LAYERS.index(layer) + 1]), source


@pytest.mark.parametrize("layer", LAYERS)
def test_markup_comes_only_from_templates(layer):
    for source in (ROOT / layer).rglob("*.py"):
        nodes = ast.walk(ast.parse(source.read_text("utf-8")))
        texts = [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
        assert not list(filter(MARKUP.search, texts)), source


@pytest.mark.parametrize("folder", GAMES.values())
def test_every_game_has_the_same_files(folder):
    assert {path.stem for path in (ROOT / "envs" / folder).rglob("*.py")} >= GAME_FILES


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import hiddenroles.cli as cli; cli.main(['--help'])", ["numpy"]),
        ("import hiddenroles.cli as cli; assert cli.main(['watch', 'one-night']) == 0", ["scipy.special"]),
        (
            "import hiddenroles.cli as cli, hiddenroles.wrappers, hiddenroles.training;"
            "assert cli.main(['evaluate', 'one-night', 'random', '--games', '2']) == 0",
            ["torch", "matplotlib", "openai", "choix", "jinja2", "hiddenroles.envs.mastermind"],
        ),
    ],
)
def test_heavy_modules_load_only_when_used(code, unwanted, folder):
    printed = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert not set(unwanted) & set(printed.splitlines()[-1].split())


def sources():
    return [source for layer in LAYERS for source in (ROOT / layer).rglob("*.py")]


def test_shared_code_names_no_game():
    """A suite is a list of games, and each game's own modules may say who they are."""
    for source in sources():
        if source.name != "suites.py" and not any(folder in str(source.relative_to(ROOT)) for folder in GAMES.values()):
            texts = {
                node.value for node in ast.walk(ast.parse(source.read_text("utf-8"))) if isinstance(node, ast.Constant)
            }
            assert not texts & {*GAMES, *GAMES.values()}, source


def test_only_the_runner_asks_agents_for_moves():
    """`NoisyModel` draws one move from a policy, for a caller that is not playing a game out."""
    asks = re.compile(r"\.choose\((self\.)?_?tables,")
    asking = {source.relative_to(ROOT).as_posix() for source in sources() if asks.search(source.read_text("utf-8"))}
    assert asking == {"agents/runner/loop.py", "agents/runner/probing.py", "agents/beliefs/evidence.py"}


def test_numbas_internals_are_used_in_one_folder():
    using = {
        source.parent for source in sources() if re.search(r"numba\.(core|misc)|llvmlite", source.read_text("utf-8"))
    }
    assert using == {ROOT / "envs" / "engine" / "jit"}


def test_every_folder_says_what_belongs_there():
    for folder in {source.parent for source in sources()}:
        assert ast.get_docstring(ast.parse((folder / "__init__.py").read_text("utf-8"))), folder
