"""MaskablePPO for whole tables: it is handed each seat's trajectories in place of stepping an env."""

from collections import defaultdict

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from torch.nn import Linear, functional

from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.adapters import spaces
from hiddenroles.envs.core.game import Game
from hiddenroles.training.network import share_across_seats, unit_names
from hiddenroles.training.recipes import UpdateConfig
from hiddenroles.training.rollout import Rollout
from hiddenroles.training.settings import Network
from hiddenroles.wrappers.sb3.networks import VisibleFeatures, ppo_preset

_ILLEGAL_LOGIT = -1e8


def check_device(name: str) -> torch.device:
    """SB3 would fall back to the CPU without a word."""
    try:
        device = torch.device(name)
        torch.ones(1, device=device).item()
    except Exception as error:  # torch raises a different type for each backend
        raise InputError(f"torch cannot use the device {quote(name)}: {str(error).splitlines()[0][:200]}") from None
    return device


def _fresh(inputs: int, outputs: int, gain: float) -> Linear:
    layer = Linear(inputs, outputs)
    torch.nn.init.orthogonal_(layer.weight, gain)
    torch.nn.init.zeros_(layer.bias)
    return layer


def _scaled(features: torch.Tensor, extractor: torch.nn.Module) -> torch.Tensor:
    """What the extractor gives, for features that were already picked out: NumPy does that much faster."""
    return features.float().mul_(extractor.get_buffer("scale"))


class TablePPO(MaskablePPO):
    """The stock policy and loss, with a critic that sees the state and a term for imitation."""

    def __init__(self, game: Game, seed: int, device: torch.device, network: Network) -> None:
        units = unit_names(game.players, network.seat_units, network.table_units)
        settings = ppo_preset(game)
        settings.update(batch_size=network.minibatch, gae_lambda=network.gae_lambda)
        settings["policy_kwargs"] |= {"net_arch": [len(units)] * 2, "share_features_extractor": False}
        super().__init__("MlpPolicy", None, seed=seed, device="cpu", _init_setup_model=False, **settings)  # type: ignore[arg-type]
        self.observation_space, self.action_space = spaces.feature_space(game), spaces.action_space(game)
        self.n_envs = 1
        self._setup_model()
        self._network = network
        self._seen = np.flatnonzero(game.layout.visible)
        self._judged = np.arange(len(game.layout.names)) if network.state_critic else self._seen
        self._extend_policy(game, units)
        self.device = device
        self.policy.to(device)
        self.policy.optimizer = torch.optim.Adam(self.policy.parameters(), eps=1e-5, fused=device.type == "cpu")

    def _extend_policy(self, game: Game, units: list[str]) -> None:
        policy, layout, names = self.policy, game.layout, np.array(game.layout.names)
        actor, critic = policy.mlp_extractor.policy_net, policy.mlp_extractor.value_net
        seen, judged = names[self._seen].tolist(), names[self._judged].tolist()
        critic[0] = _fresh(len(judged), len(units), 2**0.5)
        policy.vf_features_extractor = VisibleFeatures(
            spaces.feature_space(game), self._judged.tolist(), layout.typical[self._judged].tolist()
        )
        layers = [(actor[0], units, seen), (actor[2], units, units), (policy.action_net, game.action_names, units)]
        layers += [(critic[0], units, judged), (critic[2], units, units), (policy.value_net, ["value"], units)]
        if self._network.role_loss:
            block = game.parts.training.role_block
            self._roles, self._roles_shape = layout.slices[block], layout.shapes[block]
            policy.role_net = self._role_net = _fresh(len(units), len(names[self._roles]), 0.01)
            layers.append((self._role_net, names[self._roles].tolist(), units))
        for layer, outputs, inputs in layers if self._network.shared_seats else ():
            assert isinstance(layer, Linear)
            share_across_seats(layer, outputs, inputs)

    def _values(self, judged: torch.Tensor) -> torch.Tensor:
        hidden = self.policy.mlp_extractor.forward_critic(_scaled(judged, self.policy.vf_features_extractor))
        values: torch.Tensor = self.policy.value_net(hidden).squeeze(1)
        return values

    def _losses(self, batch: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        policy = self.policy
        hidden = policy.mlp_extractor.forward_actor(_scaled(batch["seen"], policy.pi_features_extractor))
        logs = policy.action_net(hidden).masked_fill(batch["legal"] == 0, _ILLEGAL_LOGIT).log_softmax(1)
        ratio = (logs.gather(1, batch["action"][:, None]).squeeze(1) - batch["log_probability"]).exp()
        advantage = batch["advantage"]
        advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8) if len(advantage) > 1 else advantage
        clip = self.clip_range(1.0)  # type: ignore[operator]
        losses = {
            "policy": -torch.min(advantage * ratio, advantage * ratio.clamp(1 - clip, 1 + clip)).mean(),
            "value": functional.mse_loss(self._values(batch["judged"]), batch["return"]),
            "entropy": (logs.exp() * logs).sum(1).mean(),
        }
        if "teacher" in batch:
            divergence = functional.kl_div(logs, batch["teacher"], reduction="none").sum(1)
            losses["imitation"] = divergence.mean()
            losses["sincere_imitation"] = (divergence * batch["sincere"]).mean()
        if "roles" in batch:
            guesses = self._role_net(hidden).view(-1, *self._roles_shape).log_softmax(2).flatten(1)
            losses["roles"] = -(guesses * batch["roles"]).sum(1).mean() / self._roles_shape[0]
        return losses

    def update(
        self, rollout: Rollout, config: UpdateConfig, teacher: Array | None, generator: np.random.Generator
    ) -> dict[str, float]:
        """One pass, since new games are cheaper than a second. `teacher` is its probabilities. Returns mean losses."""
        arrays = {name: getattr(rollout, name) for name in ("legal", "action", "log_probability")}
        arrays["seen"] = rollout.observation.take(self._seen, axis=1)
        arrays["judged"] = rollout.state if self._network.state_critic else arrays["seen"]
        with torch.no_grad(), torch.nn.utils.parametrize.cached():
            parts = torch.split(torch.from_numpy(arrays["judged"]).to(self.device), self._network.minibatch)
            values = torch.cat([self._values(part) for part in parts]).cpu().numpy()
        arrays["advantage"] = rollout.advantages(values, self.gae_lambda)
        arrays["return"] = arrays["advantage"] + values
        if teacher is not None:
            arrays |= {"teacher": teacher.astype(np.float32), "sincere": rollout.sincere}
        if self._network.role_loss:
            arrays["roles"] = rollout.state[:, self._roles]
        weights = {"policy": config.reinforcement, "value": self.vf_coef, "roles": self._network.role_loss}
        weights |= {name: getattr(config, name) for name in ("entropy", "imitation", "sincere_imitation")}
        optimizer, totals = self.policy.optimizer, defaultdict[str, float](float)
        optimizer.param_groups[0]["lr"] = config.learning_rate
        count = max(1, round(len(values) / self._network.minibatch))
        for rows in np.array_split(generator.permutation(len(values)), count):
            losses = self._losses(
                {name: torch.from_numpy(array[rows]).to(self.device) for name, array in arrays.items()}
            )
            optimizer.zero_grad()
            torch.stack([weights[name] * loss for name, loss in losses.items()]).sum().backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(optimizer.param_groups[0]["params"], self.max_grad_norm, foreach=True)
            optimizer.step()
            for name, loss in losses.items():
                totals[name] += loss.item() / count
        return dict(totals)
