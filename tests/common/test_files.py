"""`scripts/check_writes.py` stops every command at every point of its writing; one of its scenarios runs here."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from hiddenroles.common.files.atomic import write_atomically
from hiddenroles.common.files.json_lines import append_lines
from hiddenroles.training.run.folder import RunFolder
from support import room_for


@pytest.mark.parametrize("write", [write_atomically, lambda path, content: append_lines(path, [content.decode()])])
def test_a_failed_write_names_the_file_and_leaves_the_earlier_one_whole(tmp_path, write):
    write(tmp_path / "result", b"old\n")
    with pytest.raises(OSError, match=r"^cannot write .*result: File too large$"), room_for(10):
        write(tmp_path / "result", b"new" * 10)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"result": b"old\n"}


def test_what_a_kill_left_behind_is_in_nobodys_way_and_goes_in_time(tmp_path):
    old, fresh = tmp_path / ".result.0123abcd.partial", tmp_path / ".result.4567abcd.partial"
    old.touch(), fresh.touch(), os.utime(old, (0, 0))
    RunFolder(tmp_path).check_free(overwrite=False)
    write_atomically(tmp_path / "result", b"new")
    assert {path.name for path in tmp_path.iterdir()} == {"result", fresh.name}


def test_a_replaced_file_keeps_its_permissions_and_may_have_any_name(tmp_path):
    (path := tmp_path / ("n" * 255)).touch(0o600)
    write_atomically(path, b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_tournament_survives_a_stop_at_any_point():
    script = Path(__file__).parent.parent.parent / "scripts" / "check_writes.py"
    subprocess.run([sys.executable, script, "tournament"], check=True)
