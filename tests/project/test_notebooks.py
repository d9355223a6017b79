import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parent.parent.parent
each_notebook = pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
SMALL = {"GAMES": 60, "STEPS": 1, "ITERATIONS": 10, "SUITE": "v0-small"}


def pictures(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return sum("image/png" in output.get("data", {}) for output in outputs)


@each_notebook
def test_a_notebook_runs_at_a_small_size_and_draws_its_plots(path, tmp_path):
    notebook = nbformat.read(path, 4)
    saved = pictures(notebook)
    (sizes,) = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    sizes.source = "\n".join(f"{name} = {SMALL[name]!r}" for name in re.findall(r"^\w+", sizes.source, re.MULTILINE))
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": tmp_path}}).execute()
    assert pictures(notebook) == saved > 0


@each_notebook
def test_a_notebook_uses_only_public_modules_and_its_links_lead_somewhere(path):
    text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    manual = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert all(f"`{module}`" in manual for module in re.findall(r"from (hiddenroles\S*) import", text))
    assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (path.parent / link).exists()] == []
