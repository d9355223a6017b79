"""The held-out opponents: no recipe trains with them, and they share no reasoning with any other agent.

A benchmark suite pins how they play, so add a new one rather than changing one.
"""

import pkgutil
from collections.abc import Callable, Mapping

from hiddenroles.agents.policies.shipped import BOTS, shipped_file
from hiddenroles.agents.policies.weights import load_weights
from hiddenroles.common.errors import InputError, unknown
from hiddenroles.envs.core.agent import Policy
from hiddenroles.envs.core.game import Game

PREFIX = "stranger-"
RULE_BASED = tuple(PREFIX + mind for mind in ("naive", "suspicious", "bandwagon", "loner"))
# Each folder here is an agent, with a weights file for each set of options that it can play.
NETWORKS = {PREFIX + folder.name: folder for folder in sorted((BOTS / "strangers").glob("*")) if folder.is_dir()}
STRANGER_NAMES = (*RULE_BASED, *NETWORKS)


def _rule_based(game: Game) -> Mapping[str, Callable[[Game], Policy]]:
    return pkgutil.resolve_name(game.parts.strangers) if game.parts.strangers else {}


def held_out(game: Game) -> tuple[str, ...]:
    """The names of all the held-out agents that can play this game with its options."""
    return (*_rule_based(game), *(name for name, folder in NETWORKS.items() if shipped_file(folder, game)))


def stranger(name: str, game: Game, *, any_options: bool = False) -> Policy:
    """With `any_options`, a network need only have the game's features and moves."""
    if name in _rule_based(game):
        return _rule_based(game)[name](game)
    if name in NETWORKS and (path := shipped_file(NETWORKS[name], game, any_options=any_options)):
        return load_weights(path, game, any_options=any_options)
    if name not in STRANGER_NAMES:
        raise unknown("held-out agent", name, STRANGER_NAMES)
    others = f"; these can: {', '.join(names)}" if (names := held_out(game)) else ""
    raise InputError(f"{name} cannot play {game.name} with these options{others}")
