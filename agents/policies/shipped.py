"""The bots that come with the package, as the agent `trained`."""

import contextlib
import functools
import json
import shlex
from pathlib import Path
from typing import Any

from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.policies.weights import layout_hash, load_weights, option_differences, read_tensors
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.game import Game

BOTS = Path(__file__).parent.parent / "bots"


def option_flags(game: Game) -> list[str]:
    """The fewest flags that give this game: options whose value would follow anyway are left out."""
    options = game.options
    for name in reversed(game.options):
        fewer = {key: value for key, value in options.items() if key != name}
        with contextlib.suppress(InputError):
            options = fewer if type(game)(fewer).options == game.options else options
    values = {name: json.dumps(value, separators=(",", ":")).strip('"') for name, value in options.items()}
    return [word for name, value in values.items() for word in ("--set", f"{name}={value}")]


@functools.cache  # a search may name `trained` at every decision
def _about(path: Path) -> dict[str, Any]:
    return read_tensors(path)[0]


def shipped_file(folder: Path, game: Game, *, any_options: bool = False) -> Path | None:
    """The folder's bot for this game and options, if it has one.

    With `any_options`, the bot that has the game's features and moves and the most of its options.
    """
    bots = {path: _about(path) for path in sorted(folder.glob(f"{game.name}-*.safetensors"))}
    layout = layout_hash(game)
    unlike = {path: len(option_differences(about, game)) for path, about in bots.items() if about["layout"] == layout}
    return min((path for path in unlike if any_options or not unlike[path]), key=unlike.__getitem__, default=None)


def shipped_bot(game: Game, *, any_options: bool = False) -> NeuralPolicy:
    if path := shipped_file(BOTS, game, any_options=any_options):
        return load_weights(path, game, any_options=any_options)
    command = shlex.join(["hiddenroles", "train", game.name, "--recipe", "robust", *option_flags(game)])
    raise InputError(f"no trained bot is shipped for these options; to train one, run: {command}")
