import os

import pytest

from hiddenroles.envs.files import write_atomically


def test_a_failed_write_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError("No space left on device")

    write_atomically(tmp_path / "result", b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_atomically(tmp_path / "result", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"result": b"old"}
