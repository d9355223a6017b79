"""A tournament's folder, and the journal in it from which the tournament resumes.

The journal's first line is the set-up. Each later line may have `games` (runs of indices) with their `outcomes`
and a `checksum` of both, the language models' `usage` so far, or the new fingerprints of agents that have `changed`.
"""

import base64
import os
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from hiddenroles.agents.llm.usage import Usage
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_flag, check_path, check_whole
from hiddenroles.common.errors import InputError, check_version, quote
from hiddenroles.common.files.atomic import replacing
from hiddenroles.common.files.claims import JSON_RESULT, claim_output, lock_folder
from hiddenroles.common.files.json_lines import append_lines, json_line, mend_end, read_lines
from hiddenroles.evaluation.tournaments.progress import OUTCOME

FORMAT_VERSION = 1
REPORT, RESULTS, REPLAYS = "report.html", "results.json", "replays.html"
JOURNAL, KEPT, HIGHLIGHTS = "progress.jsonl", "kept.jsonl", "telling.jsonl"
_FILES = (REPORT, RESULTS, KEPT, HIGHLIGHTS, REPLAYS, JOURNAL)
_GAMES_AT_ONCE = 4096
_MOST = 2**53  # of any index or count

Costs = dict[str, dict[str, int]]  # by language model
Place = str | os.PathLike[str]


def _runs(indices: Array) -> list[list[int]]:
    """As [first, count]."""
    starts = np.flatnonzero(np.diff(indices, prepend=-2) != 1)
    runs: list[list[int]] = np.stack([indices[starts], np.diff(starts, append=len(indices))], axis=1).tolist()
    return runs


def _checksum(runs: list[list[int]], outcomes: Array) -> str:
    return f"{zlib.crc32(str(runs).encode() + outcomes.tobytes()):08x}"


def _games_in(line: Mapping[str, Any]) -> tuple[Array, Array]:
    outcomes = np.frombuffer(base64.b64decode(line.get("outcomes", ""), validate=True), OUTCOME)
    runs = [
        [check_whole("first", first, 0, _MOST), check_whole("count", count, 1, len(outcomes))]
        for first, count in line.get("games", [])
    ]
    firsts, counts = np.array(runs, np.int64).reshape(-1, 2).T
    expected = _checksum(runs, outcomes)
    if counts.sum() != len(outcomes) or (outcomes < 0).any() or line.get("checksum", expected) != expected:
        raise ValueError
    return np.repeat(firsts - np.cumsum(counts) + counts, counts) + np.arange(len(outcomes)), outcomes


def _usage_in(line: Mapping[str, Any]) -> Costs:
    return {
        model: Usage(**{name: check_whole(name, count, 0, _MOST) for name, count in counts.items()}).to_dict()
        for model, counts in line.get("usage", {}).items()
    }


class Folder:
    """Nothing in it changes until the first game has ended."""

    def __init__(
        self, path: Place, set_up: dict[str, Any], fingerprints: dict[str, str | None], resume: bool, overwrite: bool
    ) -> None:
        resume, overwrite = check_flag("resume", resume), check_flag("overwrite", overwrite)
        self.path = check_path("out", path)
        self._journal = self.path / JOURNAL
        self._set_up, self._fingerprints, self._resume = set_up, dict(fingerprints), resume
        self._opened = False
        self.usage: Costs = {}
        self.changed_agents: list[str] = []  # that played some of their games in another form
        self._opening = [{"format_version": FORMAT_VERSION, **set_up, "fingerprints": self._fingerprints}]
        if resume and overwrite:
            raise InputError("--resume cannot go with --overwrite")
        nearest = next(place for place in (self.path, *self.path.absolute().parents) if place.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise InputError(f"cannot write to the folder {path}")
        for name in _FILES:
            claim_output(self.path / name, JSON_RESULT if name == RESULTS else "the tournament")
        lock_folder(self.path)
        self._fresh = overwrite or not self._journal.exists() or next(self._lines(), None) is None
        taken = [name for name in _FILES if name != JOURNAL and (self.path / name).exists()]
        if self._fresh and taken and not overwrite:
            raise self._refusal(f"already holds {taken[0]}")

    def _refusal(self, reason: str) -> InputError:
        return InputError(f"{self.path} {reason}; choose another --out, or start again with --overwrite")

    def _lines(self) -> Iterator[tuple[int, Any]]:
        return read_lines(self._journal, lambda warning: None)  # the games of a line that was cut off are played again

    def _check_set_up(self, first: Any) -> None:
        versioned = isinstance(first, dict) and "format_version" in first
        if versioned:
            try:
                check_version(first["format_version"], FORMAT_VERSION)
            except InputError as error:
                raise InputError(f"cannot go on from {self._journal}: {error}") from None
        if not versioned or not isinstance(first.get("fingerprints"), dict):
            raise self._refusal(f"holds a {JOURNAL} that is not a tournament's")
        for key, value in self._set_up.items():
            if (held := first.get(key)) != value:
                if isinstance(held, dict) and isinstance(value, dict):  # only what differs
                    held = {name: part for name, part in held.items() if value.get(name) != part} or held
                raise self._refusal(f"holds another tournament, with the {key} {quote(held)}")

    def earlier_games(self) -> Iterator[tuple[Array, Array]]:
        """The indices and outcomes of the games in the journal. Raises if they belong to another tournament."""
        if self._fresh:
            return
        lines = self._lines()
        self._check_set_up(first := next(lines)[1])
        known, batch, size = first["fingerprints"], [], 0
        for number, line in lines:
            try:
                batch.append(_games_in(line))
                self.usage |= _usage_in(line)
                if not (changed := line.get("changed", {})).keys() <= self._fingerprints.keys():
                    raise ValueError
                known |= changed
                self._note_changes(changed)
            except (ValueError, TypeError, AttributeError):
                raise InputError(f"{self._journal}, line {number}: it is damaged; delete it to play it again") from None
            if (size := size + len(batch[-1][0])) >= _GAMES_AT_ONCE:
                yield _joined(batch)
                batch, size = [], 0
        if size:
            yield _joined(batch)
        self._check_agents(known)

    def _note_changes(self, changed: Mapping[str, object]) -> None:
        self.changed_agents += [name for name in changed if name not in self.changed_agents]

    def _check_agents(self, known: Mapping[str, object]) -> None:
        for name, now in self._fingerprints.items():
            if (now is None or now != known.get(name)) and not self._resume:
                raise InputError(
                    f"the agent {name} {'has' if now else 'may have'} changed since it played the games in "
                    f"{self.path}; keep them with --resume, or start again with --overwrite"
                )
        changed = {name: now for name, now in self._fingerprints.items() if now != known.get(name)}
        self._opening = [{"changed": changed}] if changed else []
        self._note_changes(changed)

    def write(self, indices: Array, outcomes: Array, kept: list[str], usage: Costs) -> None:
        """`kept` are records. `usage` is the total so far, that of earlier runs included."""
        if not len(indices) and (self._fresh or usage == self.usage):
            return
        self._open()
        if kept:
            append_lines(self.path / KEPT, kept)
        runs = _runs(indices)
        games = {"games": runs, "outcomes": base64.b64encode(outcomes.tobytes()).decode()}
        line = (games | {"checksum": _checksum(runs, outcomes)} if runs else {}) | ({"usage": usage} if usage else {})
        append_lines(self._journal, map(json_line, [*self._opening, line]))
        self._opening, self.usage = [], usage

    def _open(self) -> None:
        if self._opened:
            return
        if self._fresh:
            # The set-up comes before any other file, and an earlier tournament goes only once there is room for it.
            with replacing(self._journal) as journal:
                journal.write(json_line(self._opening[0]).encode())
                journal.flush()
                for name in set(_FILES) - {JOURNAL}:
                    (self.path / name).unlink(missing_ok=True)
            self._opening = []
        for name in (JOURNAL, KEPT):
            if (self.path / name).exists():
                mend_end(self.path / name)
        self._opened, self._fresh = True, False


def _joined(batch: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    indices, outcomes = map(np.concatenate, zip(*batch, strict=True))
    return indices, outcomes
