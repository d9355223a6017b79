"""MaskablePPO's policy, with a critic that sees the state and weights that are shared across seats."""

import copy
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box, Discrete
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch.nn import Linear

from hiddenroles.agents.policies.extractor import ExtractorPolicy, extractor_keywords, make_extractor
from hiddenroles.agents.policies.network import ACTIVATIONS, NeuralPolicy
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError, brief
from hiddenroles.envs.core.game import Game
from hiddenroles.training.algorithm.acting import SparsePolicy
from hiddenroles.training.algorithm.sharing import assign, share_across_seats, unit_names
from hiddenroles.training.settings import Network
from hiddenroles.wrappers.sb3.networks import VisibleFeatures

_ACTIVATION_CLASSES = {name.lower(): kind for name, kind in vars(torch.nn).items() if name.lower() in ACTIVATIONS}


def _fresh(inputs: int, outputs: int, gain: float) -> Linear:
    layer = Linear(inputs, outputs)
    torch.nn.init.orthogonal_(layer.weight, gain)
    torch.nn.init.zeros_(layer.bias)
    return layer


def _numpy(tensor: torch.Tensor) -> Array:
    return tensor.detach().cpu().numpy().copy()


def _dense(*modules: torch.nn.Module) -> list[Linear]:
    return [module for module in modules if isinstance(module, Linear)]


class TablePolicy(MaskableActorCriticPolicy):
    """`keywords` are SB3's. A user's features extractor gets whole observations, and in the critic whole states."""

    def __init__(
        self, observations: Box, actions: Discrete, schedule: Schedule, game: Game, network: Network, **keywords: Any
    ) -> None:
        self.game, self.network, layout = game, network, game.layout
        self.own_extractor = "features_extractor_class" in keywords
        self._has_counts = bool((layout.typical != 1).any())
        self._seen = np.flatnonzero(layout.visible)
        self._judged = np.arange(len(layout.names)) if network.state_critic else self._seen
        self._extractor_keywords = keywords.pop("features_extractor_kwargs", {})
        if self.own_extractor:
            kind = keywords["features_extractor_class"]
            make_extractor(kind, game, self._extractor_keywords)  # for its checks
            keywords["features_extractor_kwargs"] = extractor_keywords(kind, game, self._extractor_keywords)
        else:
            reading = {"features_extractor_kwargs": self._reading(self._seen), "share_features_extractor": False}
            keywords |= {"features_extractor_class": VisibleFeatures, **reading}
        keywords["activation_fn"] = _ACTIVATION_CLASSES[keywords.get("activation_fn", "relu")]
        width = network.seat_units * (game.players - 1) + network.table_units
        defaults: dict[str, Any] = {"net_arch": [width, width], "share_features_extractor": False}
        optimizer = {name: keywords.pop(name) for name in ("optimizer_class", "optimizer_kwargs") if name in keywords}
        super().__init__(observations, actions, schedule, **defaults | keywords)
        if not self.own_extractor:
            self._show_critic_the_state(observations)
        if network.role_loss:
            self.role_block = game.parts.training.role_block
            roles = layout.names[layout.slices[self.role_block]]
            self.role_net = _fresh(self.mlp_extractor.latent_dim_pi, len(roles), 0.01)
        if network.shared_seats and not self.own_extractor:  # whose outputs have no names to go by
            self._share_across_seats(width)
        self._make_optimizer(**optimizer)

    def _reading(self, inputs: Array) -> dict[str, Any]:
        return {"inputs": inputs.tolist(), "typical": self.game.layout.typical[inputs].tolist()}

    def _show_critic_the_state(self, space: Box) -> None:
        self.vf_features_extractor = VisibleFeatures(space, **self._reading(self._judged))
        if critic := self.mlp_extractor.value_net:
            critic[0] = _fresh(len(self._judged), _dense(*critic)[0].out_features, 2**0.5)
        else:
            self.value_net = _fresh(len(self._judged), 1, 1)

    def _share_across_seats(self, usual_width: int) -> None:
        game, names = self.game, np.array(self.game.layout.names)

        def chain(inputs: list[str], layers: list[Linear], outputs: list[str]) -> list[str]:
            for layer in layers[:-1]:
                per_seat = layer.out_features * self.network.seat_units // usual_width
                units = unit_names(game.players, per_seat, layer.out_features - per_seat * (game.players - 1))
                share_across_seats(layer, units, inputs)
                inputs = units
            share_across_seats(layers[-1], outputs, inputs)
            return inputs

        latent = chain(names[self._seen].tolist(), self._actor_layers(), list(game.action_names))
        chain(names[self._judged].tolist(), _dense(*self.mlp_extractor.value_net, self.value_net), ["value"])
        if self.network.role_loss:
            share_across_seats(self.role_net, names[game.layout.slices[self.role_block]].tolist(), latent)

    def _actor_layers(self) -> list[Linear]:
        return _dense(*self.mlp_extractor.policy_net, self.action_net)

    def _make_optimizer(self, optimizer_class: Any = torch.optim.Adam, optimizer_kwargs: Any = None) -> None:
        """The one that SB3 made does not know the parameters that were added since."""
        if optimizer_kwargs is None:
            optimizer_kwargs = {"eps": 1e-5, "fused": True} if optimizer_class is torch.optim.Adam else {}
        self.optimizer_class, self.optimizer_kwargs = optimizer_class, optimizer_kwargs
        try:
            self.optimizer = optimizer_class(self.parameters(), lr=0.0, **optimizer_kwargs)
        except (TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"cannot make the optimizer: {brief(error)}") from error

    @property
    def separable(self) -> bool:
        """Whether the actor and the critic may run at once. A user's network need not be thread-safe."""
        return not self.own_extractor and self.device.type == "cpu"

    def inputs(self, observations: Array, states: Array) -> tuple[Array, Array]:
        """What `actor_latent` and `critic_values` take rows of. NumPy picks features much faster than torch."""
        seen = observations if self.own_extractor else observations.take(self._seen, axis=1)
        return seen, states if self.network.state_critic else seen

    def _features(self, inputs: Array, extractor: torch.nn.Module) -> torch.Tensor:
        values = torch.from_numpy(inputs).to(self.device).float()
        if self.own_extractor:
            values = extractor(values)
        elif self._has_counts:
            values.mul_(extractor.get_buffer("scale"))
        return values

    def actor_latent(self, inputs: Array) -> torch.Tensor:
        """The actor's last hidden layer."""
        return self.mlp_extractor.forward_actor(self._features(inputs, self.pi_features_extractor))

    def critic_values(self, inputs: Array) -> torch.Tensor:
        latent = self.mlp_extractor.forward_critic(self._features(inputs, self.vf_features_extractor))
        values: torch.Tensor = self.value_net(latent).squeeze(1)
        return values

    def actor(self) -> NeuralPolicy:
        """A copy of the actor, on the CPU."""
        layers = [(_numpy(layer.weight), _numpy(layer.bias)) for layer in self._actor_layers()]
        activation, extractor = self.activation_fn.__name__.lower(), self.pi_features_extractor
        if self.own_extractor:
            frozen = copy.deepcopy(extractor).cpu()
            return ExtractorPolicy(self.game, frozen, self._extractor_keywords, layers, activation)
        layers[0] = (layers[0][0] * _numpy(extractor.get_buffer("scale")), layers[0][1])
        if activation == "relu":
            return SparsePolicy(self.game, self._seen, layers)
        return NeuralPolicy(self.game, self._seen, layers, activation)

    def set_actor(self, bot: NeuralPolicy) -> None:
        """The bot must have the actor's shape."""
        (weight, bias), *rest = bot.layers
        if isinstance(bot, ExtractorPolicy):
            self.pi_features_extractor.load_state_dict(bot.extractor.state_dict())
        else:
            whole = np.zeros((len(bias), len(self.game.layout.names)), np.float32)
            np.add.at(whole.T, bot.inputs, weight.T)
            weight = (whole * self.game.layout.typical)[:, self._seen]
        for layer, parts in zip(self._actor_layers(), [(weight, bias), *rest], strict=True):
            for name, part in zip(("weight", "bias"), parts, strict=True):
                assign(layer, name, torch.tensor(part))

    def _buffers_to_save(self) -> dict[str, torch.Tensor]:
        return dict(self.named_buffers()) if self.own_extractor else {}

    def tensors(self) -> dict[str, Array]:
        """Copies of all that training changes, the optimizer's state included."""
        tensors = {f"buffer/{name}": _numpy(buffer) for name, buffer in self._buffers_to_save().items()}
        for name, parameter in self.named_parameters():
            for part, tensor in {"policy": parameter, **self.optimizer.state.get(parameter, {})}.items():
                if tensor is not None:
                    tensors[f"{part}/{name}"] = _numpy(torch.as_tensor(tensor))
        return tensors

    def restore(self, tensors: dict[str, Array]) -> None:
        """Raises KeyError, ValueError or RuntimeError if they are not what `tensors` gave."""
        for name, buffer in self._buffers_to_save().items():
            buffer.copy_(torch.tensor(tensors[f"buffer/{name}"].reshape(buffer.shape)))
        parts = {key.partition("/")[0] for key in tensors} - {"policy", "buffer", "pool"}
        is_adam = isinstance(self.optimizer, torch.optim.Adam)
        moments: dict[int, dict[str, torch.Tensor]] = {}
        for index, (name, parameter) in enumerate(self.named_parameters()):
            parameter.data.copy_(torch.tensor(tensors[f"policy/{name}"].reshape(parameter.shape)))
            if not (saved := {part for part in parts if f"{part}/{name}" in tensors}):
                continue  # it has had no gradient yet
            moments[index] = state = {}
            for part in saved | ({"step", "exp_avg", "exp_avg_sq"} if is_adam else set()):
                # Fused Adam trusts these shapes, and would write beyond a tensor that is too small.
                array = tensors[f"{part}/{name}"]
                scalar = part == "step" if is_adam else not array.ndim
                state[part] = torch.tensor(array.reshape(() if scalar else parameter.shape))
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
