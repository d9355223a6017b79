"""The quick part of scripts/check_installs.py, which needs no network."""

import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
FOLDERS = ["common", "envs", "agents", "wrappers", "ui", "evaluation", "training", "cli"]


def build(kind, source):
    code = f"from setuptools import build_meta; build_meta.build_{kind}('dist')"
    subprocess.run([sys.executable, "-c", code], cwd=source, check=True)
    return next((source / "dist").iterdir())


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="it compares the package with git's list of files")
def test_the_sdist_holds_the_project_and_its_wheel_holds_just_the_code(tmp_path):
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8").split("\0")
    tracked = {name for name in listed if (ROOT / name).is_file()}
    strays = {"envs/__pycache__/a.pyc", "tests/__pycache__/a.pyc", "notebooks/runs/a.json", "cli/notes.txt", "a.html"}
    for name in tracked | strays:
        (copy := tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy) if name in tracked else copy.touch()

    with tarfile.open(build("sdist", tmp_path / "source")) as sdist:
        held = {member.name.partition("/")[2] for member in sdist if member.isfile()}
        sdist.extraction_filter = getattr(tarfile, "data_filter", None)  # new in Python 3.11.4
        sdist.extractall(tmp_path / "sdist")
    assert {name for name in tracked - held if not name.startswith(".")} == set()
    assert ".ci/run" in held
    assert not held & strays

    with zipfile.ZipFile(build("wheel", next((tmp_path / "sdist").iterdir()))) as wheel:
        installed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert installed == {f"hiddenroles/{name}" for name in tracked if name.split("/")[0] in FOLDERS}
    assert {f"hiddenroles/{name}/py.typed" for name in FOLDERS} <= installed  # a namespace has one in each part


def test_a_users_own_packages_may_have_our_folders_names(tmp_path):
    for name in FOLDERS:
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("def policy(_, mask):\n    return mask / mask.sum(1)[:, None]\n")
    line = ["watch", "one-night", "--players", str(len(FOLDERS)), *(f"{name}:policy" for name in FOLDERS)]
    assert b"Winners" in subprocess.check_output([sys.executable, "-m", "hiddenroles.cli", *line], cwd=tmp_path)


def test_every_help_imports_only_click_and_the_standard_library(tmp_path):
    code = """if True:
        import sys
        before = set(sys.modules)
        from hiddenroles import cli
        for line in ["--version", "--help", *(f"{name} --help" for name in cli._commands.commands)]:
            assert cli.main(line.split()) == 0
        print(*set(sys.modules) - before)
    """
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.startswith("hiddenroles, version ")
    assert "Usage: hiddenroles train" in printed
    loaded = {name for name in printed.splitlines()[-1].split() if not name.startswith("hiddenroles.cli")}
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names <= {"click", "colorama", "hiddenroles"}
