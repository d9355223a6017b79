"""Weights shared across seats, so that what is learned about one neighbour holds for all.

Inputs, hidden units and outputs have names such as `said +2 role seer` and `vote +2`. Two weights are shared when
their names differ only by a renumbering of the other seats. The result is still a dense layer, and is saved as one.
"""

import re
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.utils import parametrize

from hiddenroles.common.arrays import Array

_OTHER_SEAT = re.compile(r"\+([1-9])")
_MOST_SEATS_NAMED = 2
_OWN_SHARE = 0.3  # seats are not quite alike, since they speak in order, so each weight also has a slower part


def unit_names(players: int, per_seat: int, common: int) -> list[str]:
    """Hidden units: the same few for each other seat, and some for the table as a whole."""
    seats = [f"seat_unit_{unit} +{offset}" for offset in range(1, players) for unit in range(per_seat)]
    return seats + [f"table_unit_{unit}" for unit in range(common)]


def _patterns(names: Sequence[str]) -> tuple[Array, Array]:
    """Each name's number once its other seats are blanked [name], and those seats or 0 [name, 2]."""
    seats = np.array(
        [([int(seat) for seat in _OTHER_SEAT.findall(name)] + [0, 0])[:_MOST_SEATS_NAMED] for name in names]
    )
    blanked = [f"{_OTHER_SEAT.sub('+', name)} {a == b}" for name, (a, b) in zip(names, seats, strict=True)]
    return np.unique(blanked, return_inverse=True)[1], seats


def _groups(outputs: Sequence[str], inputs: Sequence[str]) -> Array:
    """[output, input] equal where weights are shared. An output names at most one other seat."""
    (output_patterns, output_seats), (input_patterns, input_seats) = _patterns(outputs), _patterns(inputs)
    same_seat = (output_seats[:, None, :1] == input_seats[None]) @ (1 << np.arange(_MOST_SEATS_NAMED))
    keys = (output_patterns[:, None] * len(inputs) + input_patterns << _MOST_SEATS_NAMED) + same_seat
    return np.unique(keys, return_inverse=True)[1].reshape(keys.shape)


class _Shared(torch.nn.Module):
    groups: torch.Tensor

    def __init__(self, groups: Array, spread: float) -> None:
        super().__init__()
        self.register_buffer("groups", torch.from_numpy(groups.ravel()).int(), persistent=False)
        self.shared = torch.nn.Parameter(torch.randn(int(groups.max()) + 1) * spread)

    def forward(self, own: torch.Tensor) -> torch.Tensor:
        return self.shared.index_select(0, self.groups).view_as(own).add(own, alpha=_OWN_SHARE)


def share_across_seats(layer: torch.nn.Linear, outputs: Sequence[str], inputs: Sequence[str]) -> None:
    for name, groups in (("weight", _groups(outputs, inputs)), ("bias", _patterns(outputs)[0])):
        own = getattr(layer, name).data
        shared = _Shared(groups, float(own.square().mean().sqrt()))
        own.zero_()
        parametrize.register_parametrization(layer, name, shared)


def assign(layer: torch.nn.Linear, name: str, value: torch.Tensor) -> None:
    """Set a layer's weight or bias, whether or not it is shared."""
    if not parametrize.is_parametrized(layer, name):
        getattr(layer, name).data.copy_(value)
        return
    layer.get_parameter(f"parametrizations.{name}.0.shared").data.zero_()
    layer.get_parameter(f"parametrizations.{name}.original").data.copy_(value / _OWN_SHARE)
