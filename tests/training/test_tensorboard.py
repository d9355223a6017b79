"""The log is written with TensorBoard's internals. If these fail on a new release, see training/run/tensorboard.py."""

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from hiddenroles.training.run.tensorboard import TensorBoardLog
from support import room_for


def test_tensorboard_reads_what_we_write_with_its_internals(tmp_path):
    log = TensorBoardLog(tmp_path)
    log.add(10, {"loss": 0.5, "lift": -1})
    log.add(20, {"loss": 0.25})
    read = EventAccumulator(str(tmp_path)).Reload()
    found = {tag: [(point.step, point.value) for point in read.Scalars(tag)] for tag in read.Tags()["scalars"]}
    assert found == {"loss": [(10, 0.5), (20, 0.25)], "lift": [(10, -1)]}
    assert read.file_version == 2


def test_a_full_disk_is_one_error_that_names_the_log(tmp_path):
    with pytest.raises(OSError, match=r"^cannot write .*tfevents.*: File too large$"), room_for(10):
        TensorBoardLog(tmp_path).add(10, {"loss": 0.5})
