"""A One Night policy that looks its moves up in a table, and the file that holds one."""

import contextlib
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from hiddenroles.agents.policies.inputs import policy_inputs
from hiddenroles.agents.policies.keys import observation_keys
from hiddenroles.agents.policies.weights import (
    WEIGHTS_NAME,
    check_intact,
    check_purpose,
    load_weights,
    read_tensors,
    write_tensors,
)
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.agent import Policy
from hiddenroles.envs.core.game import Game

_KIND = "table"
SB3_CURE = 'convert it with hiddenroles.wrappers.sb3.save_weights(model, env, "bot.safetensors"), and give that file'


class TabularPolicy:
    """Row i of the table is for the observation `keys[i]`, and has `sizes[i]` of `actions` and `chances`."""

    def __init__(self, game: Game, keys: Array, sizes: Array, actions: Array, chances: Array) -> None:
        self.game = game
        self.tensors = {"keys": keys, "sizes": sizes, "actions": actions, "chances": chances}
        self._order = np.argsort(keys)
        self._sorted = keys[self._order]
        self._starts = np.cumsum(sizes, dtype=np.int64) - sizes

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        """An observation that is not in the table, such as that of a forced move, gets uniform chances."""
        seen, legal = policy_inputs(self.game, observation, action_mask)
        keys = observation_keys(seen)
        places = np.searchsorted(self._sorted, keys).clip(max=len(self._sorted) - 1)
        entries = self._order[places]
        sizes = np.where(self._sorted[places] == keys, self.tensors["sizes"][entries], 0).astype(np.int64)
        cells = np.repeat(self._starts[entries] - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
        odds = np.zeros(legal.shape)
        odds[np.repeat(np.arange(len(seen)), sizes), self.tensors["actions"][cells]] = self.tensors["chances"][cells]
        odds *= legal
        odds = np.where(odds.any(axis=1, keepdims=True), odds, legal)
        probabilities: Array = odds / odds.sum(axis=1, keepdims=True)
        return probabilities


def save_table(policy: TabularPolicy, path: Path) -> None:
    write_tensors(path, policy.tensors, policy.game, {"kind": _KIND})


def _table(tensors: dict[str, Array], game: Game) -> TabularPolicy:
    types = {"keys": np.uint64, "sizes": np.int16, "actions": np.int16, "chances": np.float32}
    expected = {name: (np.dtype(kind), 1) for name, kind in types.items()}
    if {name: (array.dtype, array.ndim) for name, array in tensors.items()} != expected:
        raise InputError("it is damaged: it does not hold the four lists of a table")
    keys, sizes, actions, chances = (tensors[name] for name in types)
    if not (0 < len(keys) == len(sizes) and sizes.min() > 0 and sizes.sum() == len(actions) == len(chances)):
        raise InputError("it is damaged: the lengths of its lists do not agree")
    if not ((actions >= 0) & (actions < len(game.action_names)) & (chances >= 0) & (chances <= 1)).all():
        raise InputError("it is damaged: it holds an impossible action or probability")
    return TabularPolicy(game, keys, sizes, actions, chances)


def _is_sb3_model(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return "policy.pth" in archive.namelist()
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return False


def load_saved(path: Path, game: Game, *, any_options: bool = False) -> Policy:
    """The table or the network in a file or run folder. `any_options` applies only to a network."""
    file = path / WEIGHTS_NAME if path.is_dir() else path
    about: dict[str, Any] = {}
    with contextlib.suppress(InputError, OSError):  # `load_weights` will say what is wrong
        about, tensors = read_tensors(file)
    if not about and file.is_file() and _is_sb3_model(file):
        raise InputError(
            f"{file} is a Stable-Baselines3 model, which is a pickle and so is not loaded here; "
            f"if you trust it, run model = MaskablePPO.load({str(file)!r}), {SB3_CURE}"
        )
    if about.get("kind") != _KIND:
        return load_weights(path, game, any_options=any_options)
    try:
        check_purpose(about, game)
        check_intact(about, tensors)
        return _table(tensors, game)
    except InputError as error:
        raise InputError(f"cannot use the table {file}: {error}") from None
