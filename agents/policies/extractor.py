"""A network that begins with a user's own torch module. Only the caller names its class: a file never does."""

import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np

from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError, brief, quote
from hiddenroles.envs.adapters import spaces
from hiddenroles.envs.core.game import Game


def extractor_keywords(kind: type, game: Game, given: dict[str, Any]) -> dict[str, Any]:
    """A class that asks for `feature_names` gets the game's."""
    asks = "feature_names" in inspect.signature(kind).parameters
    return ({"feature_names": list(game.layout.names)} if asks else {}) | given


def make_extractor(kind: Any, game: Game, keywords: dict[str, Any]) -> Any:
    import torch

    if not (isinstance(kind, type) and issubclass(kind, torch.nn.Module)):
        raise InputError(f"features_extractor_class must be a subclass of BaseFeaturesExtractor, not {quote(kind)}")
    try:
        with torch.random.fork_rng(devices=[]):  # its first weights are drawn, only to be replaced
            extractor: Any = kind(spaces.feature_space(game), **extractor_keywords(kind, game, keywords))
            shape = tuple(extractor.eval()(torch.zeros(2, len(game.layout.names))).shape)
        if shape != (2, extractor.features_dim):
            raise ValueError(f"for 2 observations it returned shape {list(shape)}, not [2, features_dim]")
    except Exception as error:
        raise InputError(f"cannot use {kind.__name__}: {type(error).__name__}: {brief(error)}") from error
    return extractor


class ExtractorPolicy(NeuralPolicy):
    """The dense layers read what `extractor`, a module on the CPU that was made with `keywords`, gives."""

    def __init__(
        self,
        game: Game,
        extractor: Any,
        keywords: dict[str, Any],
        layers: Sequence[tuple[Array, Array]],
        activation: str,
    ) -> None:
        super().__init__(game, np.arange(extractor.features_dim), layers, activation)
        self.extractor, self.keywords = extractor.eval().requires_grad_(False), keywords

    def extractor_tensors(self) -> dict[str, Array]:
        """Views of its weights and buffers."""
        return {name: tensor.numpy() for name, tensor in self.extractor.state_dict().items()}

    def _extract(self, seen: Array) -> Array:
        import torch

        threads = torch.get_num_threads()
        torch.set_num_threads(1)  # more would round differently
        try:
            features: Array = self.extractor(torch.from_numpy(seen.astype(np.float32))).numpy()
        finally:
            torch.set_num_threads(threads)
        return features
