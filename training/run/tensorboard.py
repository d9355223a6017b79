"""A run's figures, for TensorBoard.

Its public writers write from a thread, which on a full disk dies with a traceback of its own. A full disk must be one
line that names the file, so this uses TensorBoard's internal event and record classes. pyproject.toml caps its version,
and a test reads the file back.
"""

import os
import time
from collections.abc import Mapping
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from hiddenroles.common.files.atomic import writing


class TensorBoardLog:
    def __init__(self, folder: Path) -> None:
        self._path = folder / f"events.out.tfevents.{int(time.time())}.{os.getpid()}"

    def add(self, step: int, figures: Mapping[str, float]) -> None:
        if not figures:
            return
        summary = Summary(value=[Summary.Value(tag=name, simple_value=figure) for name, figure in figures.items()])
        with writing(self._path):
            self._path.parent.mkdir(exist_ok=True)
            with self._path.open("ab") as file:
                records, now = RecordWriter(file), time.time()
                if not file.tell():
                    records.write(Event(wall_time=now, file_version="brain.Event:2").SerializeToString())
                records.write(Event(wall_time=now, step=step, summary=summary).SerializeToString())
