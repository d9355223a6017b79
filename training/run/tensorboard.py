"""A run's figures, for TensorBoard.

Its public writers write from a thread, which on a full disk dies with a traceback of its own. A full disk must be one
line that names the file, so this uses TensorBoard's internal event and record classes. pyproject.toml caps its version,
and a test reads the file back.
"""

import os
import time
from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import Any

from stable_baselines3.common.logger import KVWriter
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from hiddenroles.common.files.atomic import writing


class TensorBoardLog(KVWriter):
    def __init__(self, folder: Path) -> None:
        self._path = folder / f"events.out.tfevents.{int(time.time())}.{os.getpid()}"

    def write(self, key_values: dict[str, Any], key_excluded: dict[str, tuple[str, ...]], step: int = 0) -> None:
        """For SB3's logger. Only numbers are kept."""
        wanted = {name: value for name, value in key_values.items() if "tensorboard" not in key_excluded[name]}
        self.add(step, {name: float(value) for name, value in wanted.items() if isinstance(value, Real)})

    def close(self) -> None:
        pass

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
