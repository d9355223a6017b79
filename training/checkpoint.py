"""The one file from which a run goes on: safetensors with JSON metadata, replaced atomically."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hiddenroles.agents.lookup import BUILT_IN
from hiddenroles.agents.weights import check_purpose, checksum, read_tensors, write_tensors
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.errors import InputError, quote
from hiddenroles.envs.game import Game
from hiddenroles.envs.records import Array
from hiddenroles.training.settings import SETTINGS, Settings, check_settings

_PARTS = ("settings", "counters", "curve", "seconds")


@dataclass
class Checkpoint:
    settings: dict[str, Any]
    counters: dict[str, int] = field(default_factory=dict)  # empty until training has begun
    curve: list[dict[str, Any]] = field(default_factory=list)
    seconds: float = 0.0
    tensors: dict[str, Array] = field(default_factory=dict)

    def write(self, path: Path, game: Game) -> None:
        write_tensors(path, self.tensors, game, {part: getattr(self, part) for part in _PARTS})


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever goes wrong inside is the file's fault."""
    try:
        yield
    except (InputError, OSError) as error:
        raise InputError(f"cannot resume from {path}: {error}") from None
    except (KeyError, TypeError, ValueError, AttributeError, RuntimeError) as error:
        raise InputError(f"cannot resume from {path}: it is damaged ({type(error).__name__}: {error})") from None


def read_checkpoint(path: Path, name: str, options: Mapping[str, Any]) -> tuple[Game, Checkpoint]:
    """Any `options` must be the run's own."""
    game = make_game(name, options)
    with reading(path):
        about, tensors = read_tensors(path)
        if not options and about.get("game") == game.id:
            game = make_game(name, about["options"])
        check_purpose(about, game)
        if about["checksum"] != checksum(tensors):
            raise InputError("it is damaged: its checksum does not match")
        return game, Checkpoint(*(about[part] for part in _PARTS), tensors)  # type: ignore[call-arg]


def resumed_settings(path: Path, game: Game, saved: Mapping[str, Any], given: Mapping[str, Any]) -> Settings:
    given = {name: value for name, value in given.items() if value is not None}
    with reading(path):
        settings = check_settings(game.name, {**saved, **given})
        # A file must not be able to make us import a module, so only the caller can name one.
        if "against" not in given and saved["against"].lower() not in BUILT_IN:
            raise InputError(f"it was trained against {quote(saved['against'])}; give that agent again")
        now = settings.to_json()
        if differences := [f"{name}={quote(saved[name])}" for name in SETTINGS if saved[name] != now[name]]:
            raise InputError(f"it was started with {', '.join(differences)}, which cannot be changed")
    return settings
