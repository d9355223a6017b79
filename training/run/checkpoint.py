"""The one file from which a run goes on: safetensors with JSON metadata, replaced atomically."""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from hiddenroles.agents.lookup import RESERVED, BuiltIn, find, is_built_in_name
from hiddenroles.agents.policies.weights import check_intact, check_purpose, read_tensors, write_tensors
from hiddenroles.agents.provenance import fingerprint
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice, check_number, check_whole
from hiddenroles.common.errors import InputError, brief, quote
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.game import Game
from hiddenroles.training.settings import Settings, check_settings, is_code

_PARTS = ("settings", "counters", "curve", "seconds")
_OPPONENTS = ("fingerprints", "changed_agents")
_MOST = 2**50  # of any count
_LARGEST = 1e12  # of any figure


def _checksum(parts: list[Any]) -> str:
    """The file's own checksum covers only its tensors."""
    return f"{zlib.crc32(json.dumps(parts).encode()):08x}"


@dataclass
class Checkpoint:
    settings: dict[str, Any]
    counters: dict[str, int] = field(default_factory=dict)  # empty until training has begun
    curve: list[dict[str, Any]] = field(default_factory=list)
    seconds: float = 0.0
    tensors: dict[str, Array] = field(default_factory=dict)
    fingerprints: dict[str, str | None] = field(default_factory=dict)  # of the opponents; an older file has none
    changed_agents: list[str] = field(default_factory=list)

    def write(self, path: Path, game: Game) -> None:
        parts = {part: getattr(self, part) for part in _PARTS}
        more = {"metadata_checksum": _checksum([*parts.values()])} | {part: getattr(self, part) for part in _OPPONENTS}
        write_tensors(path, self.tensors, game, parts | more)

    def note_opponents(self, fingerprints: Mapping[str, str | None]) -> None:
        """Add to `changed_agents` those that are not what the run has trained against so far."""
        for name, now in fingerprints.items():
            if self.counters and self.fingerprints.get(name) not in (None, now) and name not in self.changed_agents:
                self.changed_agents.append(name)
        self.fingerprints = dict(fingerprints)

    def check(self, game: Game) -> None:
        """Call it inside `reading`. The model checks the tensors' names and shapes."""
        if not (isinstance(self.settings, dict) and isinstance(self.curve, list)):
            raise InputError("it is damaged: its settings or its curve are of the wrong type")
        names = self.changed_agents
        if not (isinstance(self.fingerprints, dict) and isinstance(names, list) and set(names) <= {*self.fingerprints}):
            raise InputError("it is damaged: what it says of its opponents is of the wrong type")
        check_number("seconds", self.seconds, 0, _LARGEST)
        for name, count in self.counters.items():
            check_whole(f"the counter {quote(name)}", count, 0, _MOST)
        for point in self.curve:
            check_whole("a point's steps", point["steps"], 0, _MOST)
            for side in point["lie_rate"]:
                check_choice("side", side, dict.fromkeys(game.sides.values()))
            for estimate in (point["lift"], *point["lie_rate"].values()):
                for part in ("mean", "low", "high"):
                    check_number(f"a point's {part}", estimate[part], -_LARGEST, _LARGEST)
        for name, tensor in self.tensors.items():
            if name.startswith("buffer/") or "/extractor/" in name:  # a user's network may hold anything
                continue
            if tensor.dtype != np.float32 or not (np.abs(tensor) <= _LARGEST).all():
                raise InputError(f"it is damaged: the tensor {quote(name)} does not hold ordinary float32 numbers")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever goes wrong inside is the file's fault."""
    try:
        yield
    except (InputError, OSError) as error:
        raise InputError(f"cannot resume from {path}: {error}") from None
    except KeyError as error:
        raise InputError(f"cannot resume from {path}: it is damaged: {brief(error)} is missing") from None
    except (TypeError, ValueError, AttributeError, RuntimeError) as error:
        raise InputError(f"cannot resume from {path}: it is damaged ({brief(error)})") from None


def read_checkpoint(path: Path, name: str, options: Mapping[str, Any]) -> tuple[Game, Checkpoint]:
    """Any `options` must be the run's own."""
    game = make_game(name, options)
    with reading(path):
        about, tensors = read_tensors(path)
        if not options and about.get("game") == game.id:
            game = make_game(name, about["options"])
        check_purpose(about, game)
        check_intact(about, tensors)
        parts = [about[part] for part in _PARTS]
        expected = _checksum(parts)
        if about.get("metadata_checksum", expected) != expected:
            raise InputError("it is damaged: the checksum of its metadata does not match")
        opponents = {part: about[part] for part in _OPPONENTS if part in about}
        checkpoint = Checkpoint(**dict(zip(_PARTS, parts, strict=True)), tensors=tensors, **opponents)
        checkpoint.check(game)
        return game, checkpoint


def _again(saved: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The two together. A file must not be able to make us import a module, so only the caller can give code."""
    for name, value in saved.items():
        if name != "against" and is_code(value) and name not in given:
            raise InputError(f"it was trained with {name}={quote(value)}, which is code; give that again")
    return {**saved, **given}


def _was_built_in(name: str, game: Game, checkpoint: Checkpoint) -> bool:
    """A run folder may have borne the name of a built-in agent. The fingerprint tells which of them it was."""
    if name.lower() in RESERVED:
        return True
    ours = BuiltIn(name)
    return is_built_in_name(name) and checkpoint.fingerprints.get(name) == fingerprint(ours, find(ours, game))


def resumed_settings(path: Path, game: Game, checkpoint: Checkpoint, given: Mapping[str, Any]) -> Settings:
    """`given` is from `from_caller`. It may repeat the run's settings, and raise its `steps`."""
    saved, keywords = checkpoint.settings, given.get("policy_kwargs", {})
    with reading(path):
        merged, opponents = _again(saved, given), saved.get("opponents") or [[saved["against"], 1]]
        if isinstance(keywords, Mapping):
            merged["policy_kwargs"] = _again(saved.get("policy_kwargs", {}), keywords)
        if "against" not in given:
            if own := [name for name, _ in opponents if not _was_built_in(name, game, checkpoint)]:
                again = "that agent" if len(opponents) == 1 else "all its opponents"
                raise InputError(f"it was trained against {quote(own[0])}; give {again} again")
            merged["against"] = [(BuiltIn(name), share) for name, share in opponents]
        start = saved.get("start_from")
        if start not in (None, "trained") and not checkpoint.counters and "start_from" not in given:
            raise InputError(f"it had not yet started from {quote(start)}; give that agent again")
        settings = check_settings(game.name, merged)
        if settings.steps < check_whole("steps", saved["steps"], 1, _MOST):
            raise InputError(f"it was started with steps={saved['steps']}, which can only be raised")
        now = settings.to_json()
        compared = (saved.keys() | now.keys()) - {"steps", "network", *(() if "against" in given else ["opponents"])}
        if changed := sorted(name for name in compared if saved.get(name) != now.get(name)):
            then = (f"{name}={quote(saved[name])}" if name in saved else f"the default {name}" for name in changed)
            raise InputError(f"it was started with {', '.join(then)}, which cannot be changed")
    return settings
