"""The weights file: safetensors, with one JSON metadata entry that says what the network is for."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from hiddenroles.agents.neural import ACTIVATIONS, NeuralPolicy
from hiddenroles.envs.errors import InputError, quote
from hiddenroles.envs.files import write_atomically
from hiddenroles.envs.game import Game
from hiddenroles.envs.options import check_choice
from hiddenroles.envs.records import Array

FORMAT_VERSION = 1
WEIGHTS_NAME = "weights.safetensors"  # in a run folder
MAX_WEIGHTS_BYTES = 256 * 2**20
_METADATA_KEY = "hiddenroles"


def layout_hash(game: Game) -> str:
    return hashlib.sha256(json.dumps([game.layout.names, game.action_names]).encode()).hexdigest()[:16]


def checksum(tensors: dict[str, Array]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(tensors[name].tobytes())
    return digest.hexdigest()[:16]


def write_tensors(path: Path, tensors: dict[str, Array], game: Game, more: dict[str, Any]) -> None:
    about = {
        "format_version": FORMAT_VERSION,
        "game": game.id,
        "options": game.options,
        "layout": layout_hash(game),
        "checksum": checksum(tensors),
    }
    write_atomically(path, safetensors.numpy.save(tensors, {_METADATA_KEY: json.dumps(about | more)}))


def save_weights(policy: NeuralPolicy, path: Path) -> None:
    tensors: dict[str, Array] = {"inputs": policy.inputs.astype(np.int32)}
    for index, (weight, bias) in enumerate(policy.layers):
        tensors[f"layers.{index}.weight"] = np.ascontiguousarray(weight, np.float32)
        tensors[f"layers.{index}.bias"] = np.ascontiguousarray(bias, np.float32)
    write_tensors(path, tensors, policy.game, {"activation": policy.activation})


def read_tensors(path: Path) -> tuple[dict[str, Any], dict[str, Array]]:
    if path.stat().st_size > MAX_WEIGHTS_BYTES:
        raise InputError(f"it is larger than the limit of {MAX_WEIGHTS_BYTES // 2**20} MB")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            about = json.loads((file.metadata() or {}).get(_METADATA_KEY, "null"))
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (safetensors.SafetensorError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"it is damaged, or not a safetensors file ({error})") from None
    if not isinstance(about, dict) or type(about.get("format_version")) is not int:
        raise InputError("it has no hiddenroles metadata")
    return about, tensors


def check_purpose(about: dict[str, Any], game: Game) -> None:
    if about["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"it has format version {quote(about['format_version'])}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade hiddenroles"
        )
    if about.get("game") != game.id:
        raise InputError(f"it is for the game {quote(about.get('game'))}, not {game.id!r}")
    saved = about.get("options")
    if not isinstance(saved, dict):
        raise InputError("it is damaged: its metadata has no options")
    # Read through the game, so that an option added after the file was written takes its default.
    saved = type(game)(saved).options
    differences = [
        f"{name}={quote(saved[name])} (here {quote(value)})"
        for name, value in game.options.items()
        if saved[name] != value
    ]
    if differences:
        raise InputError(f"it was trained with other options: {', '.join(differences)}")
    if about.get("layout") != layout_hash(game):
        raise InputError("it was trained on another layout of features or actions")


def _network(tensors: dict[str, Array], activation: object, game: Game) -> NeuralPolicy:
    inputs = tensors.get("inputs", np.zeros(0))
    in_range = (inputs >= 0) & (inputs < len(game.layout.names))
    if inputs.dtype != np.int32 or inputs.ndim != 1 or not in_range.all():
        raise InputError("it is damaged: `inputs` is not a list of feature numbers")
    layers, width = [], len(inputs)
    for index in range(max(1, len(tensors) // 2)):
        weight, bias = tensors.get(f"layers.{index}.weight"), tensors.get(f"layers.{index}.bias")
        if weight is None or bias is None or bias.ndim != 1 or weight.shape != (len(bias), width):
            raise InputError(f"it is damaged: layer {index} is missing or has the wrong shape")
        if not (np.isfinite(weight).all() and np.isfinite(bias).all()):
            raise InputError(f"layer {index} holds NaN or infinity")
        layers.append((weight.astype(np.float32), bias.astype(np.float32)))
        width = len(bias)
    if width != len(game.action_names):
        raise InputError(f"it is damaged: it has {width} outputs for {len(game.action_names)} actions")
    return NeuralPolicy(game, inputs, layers, check_choice("activation", activation, ACTIVATIONS))


def load_weights(path: Path, game: Game) -> NeuralPolicy:
    """`path` is a weights file or a run folder."""
    if path.is_dir():
        path = path / WEIGHTS_NAME
    try:
        if not path.is_file():
            raise InputError("there is no such file")
        about, tensors = read_tensors(path)
        check_purpose(about, game)
        policy = _network(tensors, about.get("activation"), game)
        if about.get("checksum") != checksum(tensors):
            raise InputError("it is damaged: its checksum does not match")
    except (InputError, OSError) as error:
        raise InputError(f"cannot use the weights {path}: {error}") from None
    return policy
