import ast
import subprocess
import sys
from pathlib import Path

import pytest

from hiddenroles.envs.catalog import GAMES

ROOT = Path(__file__).parent.parent.parent
LAYERS = ["common", "envs", "agents", "wrappers", "ui", "evaluation", "training", "cli"]
GAME_FILES = {
    "config", "deal", "events", "features", "game", "lexicon", "moves", "outcome", "roles", "rules", "scene", "staging",
    "state", "talk", "wording",
}  # fmt: skip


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


@pytest.mark.parametrize("folder", GAMES.values())
def test_every_game_has_the_same_files(folder):
    assert {path.stem for path in (ROOT / "envs" / folder).rglob("*.py")} >= GAME_FILES


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import hiddenroles.cli as cli; cli.main(['--help'])", ["numpy"]),
        (
            "import hiddenroles.cli as cli, hiddenroles.wrappers, hiddenroles.training;"
            "assert cli.main(['evaluate', 'one-night', 'random', '--games', '2']) == 0",
            ["torch", "matplotlib", "openai", "choix", "hiddenroles.envs.mastermind"],
        ),
    ],
)
def test_heavy_modules_load_only_when_used(code, unwanted, folder):
    printed = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert not set(unwanted) & set(printed.splitlines()[-1].split())
