"""The weights file: safetensors, with one JSON metadata entry that says what the network is for."""

import contextlib
import hashlib
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from hiddenroles.agents.policies.extractor import ExtractorPolicy, make_extractor
from hiddenroles.agents.policies.network import ACTIVATIONS, NeuralPolicy
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice, check_path
from hiddenroles.common.errors import InputError, brief, check_version, quote
from hiddenroles.common.extras import require_training
from hiddenroles.common.files.atomic import write_atomically
from hiddenroles.common.files.json_text import parse_json
from hiddenroles.envs.core.game import Game

FORMAT_VERSION = 1
WEIGHTS_NAME = "weights.safetensors"  # in a run folder
MAX_WEIGHTS_BYTES = 256 * 2**20
MAX_METADATA = 2**20  # characters
MAX_LAYERS, MAX_UNITS = 64, 16_384  # a small file could otherwise ask for any amount of memory
MAX_MAGNITUDE = 1e6  # of one weight
_METADATA_KEY = "hiddenroles"
_EXTRACTOR = "extractor."  # before the names of its tensors


def layout_hash(game: Game) -> str:
    return hashlib.sha256(json.dumps([game.layout.names, game.action_names]).encode()).hexdigest()[:16]


def checksum(tensors: dict[str, Array]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(tensors[name].tobytes())
    return digest.hexdigest()[:16]


def write_tensors(path: Path, tensors: dict[str, Array], game: Game, more: dict[str, Any]) -> None:
    tensors = {name: np.require(array, requirements="C") for name, array in tensors.items()}  # safetensors assumes it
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
    about: dict[str, Any] = {"activation": policy.activation}
    if isinstance(policy, ExtractorPolicy):
        tensors |= {_EXTRACTOR + name: array for name, array in policy.extractor_tensors().items()}
        about["extractor"] = {"class": type(policy.extractor).__name__, "keywords": policy.keywords}
    write_tensors(path, tensors, policy.game, about)


def _metadata(text: str) -> dict[str, Any]:
    if len(text) > MAX_METADATA:
        raise InputError(f"its metadata is longer than the limit of {MAX_METADATA // 2**20} MB")
    about = parse_json(text)
    if not isinstance(about, dict) or "format_version" not in about:
        raise InputError("it has no hiddenroles metadata")
    check_version(about["format_version"], FORMAT_VERSION)
    return about


def holds_weights(path: Path) -> bool:
    """Whether it is a run folder, or a file in this format. It may still be damaged."""
    with contextlib.suppress(OSError, ValueError):
        if path.is_dir():
            return (path / WEIGHTS_NAME).is_file()
        if path.is_file():
            with path.open("rb") as file:
                return file.read(10)[8:] == b'{"'  # after the length of the header
    return False


def read_tensors(path: Path) -> tuple[dict[str, Any], dict[str, Array]]:
    if not path.is_file():
        raise InputError("there is no such file")
    if path.stat().st_size > MAX_WEIGHTS_BYTES:
        raise InputError(f"it is larger than the limit of {MAX_WEIGHTS_BYTES // 2**20} MB")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            about = _metadata((file.metadata() or {}).get(_METADATA_KEY, "null"))
            return about, {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except InputError:
        raise
    except (safetensors.SafetensorError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"it is damaged, or not a safetensors file ({brief(error)})") from None


def check_intact(about: dict[str, Any], tensors: dict[str, Array]) -> None:
    if about.get("checksum") != checksum(tensors):
        raise InputError("it is damaged: its checksum does not match")


def option_differences(about: dict[str, Any], game: Game) -> list[str]:
    if about.get("game") != game.id:
        raise InputError(f"it is for the game {quote(about.get('game'))}, not {game.id!r}")
    saved = about.get("options")
    if not isinstance(saved, dict):
        raise InputError("it is damaged: its metadata has no options")
    # Read through the game, so that an option added after the file was written takes its default.
    saved = type(game)(saved).options
    here = game.options
    return [
        f"{name}={quote(saved.get(name))} (here {quote(here.get(name))})"
        for name in here | saved
        if saved.get(name) != here.get(name)
    ]


def saved_options(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Read the game options that a bot was saved with, including the declarations of any house roles.

    Args:
        path: A run folder or a weights file.

    Returns:
        The options, as in `one_night_v0.env(**saved_options("runs/bot"))`.

    Raises:
        ValueError: There is no such file, or it is damaged.
    """
    options: dict[str, Any] = saved_purpose(check_path("path", path))["options"]
    return options


def saved_purpose(path: Path) -> dict[str, Any]:
    """The metadata of a weights file or a run folder, which names the `game`, its `options` and their `layout`."""
    try:
        about = read_tensors(path / WEIGHTS_NAME if path.is_dir() else path)[0]
        if not isinstance(about.get("options"), dict):
            raise InputError("it is damaged: its metadata has no options")
    except (InputError, OSError) as error:
        raise InputError(f"cannot use the weights {path}: {error}") from None
    return about


def check_purpose(about: dict[str, Any], game: Game, *, any_options: bool = False) -> str:
    """`any_options` allows those that give the same features and moves. Returns how the options differ."""
    differences, fits = ", ".join(option_differences(about, game)), about.get("layout") == layout_hash(game)
    if differences and not (any_options and fits):
        why = ", which give other features or moves" * any_options
        raise InputError(f"it was trained with other options: {differences}{why}")
    if not fits:
        raise InputError("it was trained on another layout of features or actions")
    return differences


def _extractor(about: Any, tensors: dict[str, Array], game: Game, kind: type | None) -> Any:
    if not isinstance(about, dict) or not isinstance(about.get("keywords"), dict):
        raise InputError("it is damaged: its metadata does not describe its features extractor")
    if kind is None:
        raise InputError(
            f"it needs its features extractor, the class {quote(about.get('class'))}; "
            "name that after the path, as PATH@module:Class, or pass features_extractor_class"
        )
    require_training()
    import torch

    extractor = make_extractor(kind, game, about["keywords"])
    if kind.__name__ != about.get("class"):
        raise InputError(f"its features extractor is {quote(about.get('class'))}, not {kind.__name__!r}")
    try:
        extractor.load_state_dict({name: torch.tensor(array) for name, array in tensors.items()})
    except (RuntimeError, TypeError) as error:
        raise InputError(f"it does not fit {kind.__name__} as that is written: {brief(error)}") from None
    return extractor


def _network(about: dict[str, Any], stored: dict[str, Array], game: Game, kind: type | None) -> NeuralPolicy:
    tensors, extractor = dict(stored), None
    if "extractor" in about:
        own = {name.removeprefix(_EXTRACTOR): tensors.pop(name) for name in stored if name.startswith(_EXTRACTOR)}
        extractor = _extractor(about["extractor"], own, game, kind)
    elif kind is not None:
        raise InputError("it was trained without a features extractor")
    inputs = tensors.get("inputs", np.zeros(0))
    features = len(game.layout.names) if extractor is None else extractor.features_dim
    listed = inputs.dtype == np.int32 and inputs.ndim == 1 and len(inputs) <= features
    if not listed or not ((inputs >= 0) & (inputs < features)).all():
        raise InputError("it is damaged: `inputs` is not a list of feature numbers")
    layers, width = [], len(inputs) if extractor is None else extractor.features_dim
    for index in range(max(1, len(tensors) // 2)):
        weight, bias = tensors.get(f"layers.{index}.weight"), tensors.get(f"layers.{index}.bias")
        if weight is None or bias is None or bias.ndim != 1 or weight.shape != (len(bias), width):
            raise InputError(f"it is damaged: layer {index} is missing or has the wrong shape")
        if index >= MAX_LAYERS or len(bias) > MAX_UNITS:
            raise InputError(f"its network is larger than the limit of {MAX_LAYERS} layers of {MAX_UNITS:,} units")
        if weight.dtype.kind != "f" or bias.dtype.kind != "f":
            raise InputError(f"it is damaged: layer {index} does not hold floating-point numbers")
        if not all(float(np.abs(part).max(initial=0)) <= MAX_MAGNITUDE for part in (weight, bias)):
            raise InputError(f"layer {index} holds NaN, or a number beyond {MAX_MAGNITUDE:,.0f}")
        layers.append((weight.astype(np.float32), bias.astype(np.float32)))
        width = len(bias)
    if width != len(game.action_names):
        raise InputError(f"it is damaged: it has {width} outputs for {len(game.action_names)} actions")
    activation = check_choice("activation", about.get("activation"), ACTIVATIONS)
    if extractor is None:
        return NeuralPolicy(game, inputs, layers, activation)
    return ExtractorPolicy(game, extractor, about["extractor"]["keywords"], layers, activation)


def load_weights(path: Path, game: Game, extractor: type | None = None, *, any_options: bool = False) -> NeuralPolicy:
    """`path` is a weights file or a run folder, and `extractor` the class of its features extractor, if it has one."""
    if path.is_dir():
        path = path / WEIGHTS_NAME
    try:
        about, tensors = read_tensors(path)
        differences = check_purpose(about, game, any_options=any_options)
        policy = _network(about, tensors, game, extractor)
        policy.other_options = differences
        check_intact(about, tensors)
    except (InputError, OSError) as error:
        raise InputError(f"cannot use the weights {path}: {error}") from None
    return policy
