"""The bot that a run starts from."""

from typing import Any

from hiddenroles.agents.lookup import find
from hiddenroles.agents.policies.extractor import ExtractorPolicy
from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.policies.weights import load_weights
from hiddenroles.common.checks import check_path
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.core.game import Game
from hiddenroles.training.settings import check_policy_kwargs


def starting_bot(name: str, game: Game, policy_kwargs: dict[str, Any]) -> tuple[NeuralPolicy, dict[str, Any]]:
    """The bot, and `policy_kwargs` with its shape filled in."""
    kind = policy_kwargs.get("features_extractor_class")
    if kind is None or "@" in name:
        bot: object = find(name, game, any_options=True)
    else:
        bot = load_weights(check_path("start_from", name), game, kind, any_options=True)
    if not isinstance(bot, NeuralPolicy):
        raise InputError(f"start_from must be a network, and {quote(name)} is not; the recipe fixed copies any agent")
    widths = [len(bias) for _, bias in bot.layers[:-1]]
    shape: dict[str, Any] = {"net_arch": widths, "activation_fn": bot.activation}
    if isinstance(bot, ExtractorPolicy):
        shape |= {"features_extractor_class": type(bot.extractor), "features_extractor_kwargs": bot.keywords}
    for key in (*shape, "features_extractor_class"):
        given = policy_kwargs.get(key, shape.get(key))
        actors = given.get("pi", []) if key == "net_arch" and isinstance(given, dict) else given
        if actors != shape.get(key):
            raise InputError(f"cannot start from {name}: its {key} is {quote(shape.get(key))}, not {quote(actors)}")
    return bot, check_policy_kwargs(shape | policy_kwargs)
