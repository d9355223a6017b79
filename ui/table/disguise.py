"""Making bots take about as long as people do, at a table where they are hidden."""

import random
import time
from collections import defaultdict

_FIRST_GUESS = (2.0, 8.0)  # seconds, until a person has moved in that phase
_SPREAD = (0.6, 1.4)
_LONGEST = 30.0


class Pauses:
    """A bot's time is one that a person at this table took in the same phase, give or take."""

    def __init__(self) -> None:
        self._random = random.SystemRandom()  # the game's seed must not be readable from the pauses
        self._times: dict[str, list[float]] = defaultdict(list)
        self._moment, self._began = -1, 0.0
        self._due: dict[int, float] = {}  # by seat

    def note(self, phase: str, seconds: float) -> None:
        self._times[phase].append(seconds)

    def begin(self, moment: int) -> None:
        """`moment` changes whenever the table learns something. All seats think from then, side by side."""
        if moment != self._moment:
            self._moment, self._began, self._due = moment, time.monotonic(), {}

    def is_thinking(self, seat: int, phase: str) -> bool:
        if seat not in self._due:
            self._due[seat] = self._began + min(self._draw(phase), _LONGEST)
        return time.monotonic() < self._due[seat]

    def _draw(self, phase: str) -> float:
        if times := self._times[phase]:
            return self._random.choice(times) * self._random.uniform(*_SPREAD)
        return self._random.uniform(*_FIRST_GUESS)
