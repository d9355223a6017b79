"""MaskablePPO for whole tables: it plays whole games in place of stepping an env."""

import dataclasses
import functools
import os
import random
from typing import Any, ClassVar, Self

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import MaybeCallback
from stable_baselines3.common.utils import explained_variance, update_learning_rate
from torch.nn import functional

from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.policies.weights import MAX_MAGNITUDE, save_weights
from hiddenroles.agents.provenance import examine_loaded
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice, check_number, check_path, check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.catalog import game_type, make_game
from hiddenroles.envs.core.agent import Policy
from hiddenroles.envs.core.game import Game
from hiddenroles.training.algorithm.buffer import TrajectoryBuffer
from hiddenroles.training.algorithm.collector import SNAPSHOTS_KEPT, Collector, tensors_of
from hiddenroles.training.algorithm.policy import TablePolicy
from hiddenroles.training.algorithm.rollout import Rollout
from hiddenroles.training.algorithm.threads import two_threads
from hiddenroles.training.isolation import check_device, one_thread, seed_torch
from hiddenroles.training.settings import PPO, SETTINGS, Settings, check_settings, from_caller
from hiddenroles.training.start import starting_bot
from hiddenroles.wrappers.sb3.vec_env import BatchVecEnv

_ILLEGAL_LOGIT = -1e8
_AS_IN_SB3 = ("verbose", "tensorboard_log", "stats_window_size")
_TINY = 1e-30
_RARE_ENOUGH = 1e-5

State = tuple[dict[str, int], dict[str, Array]]  # counters and tensors


def _back_propagate(terms: dict[str, tuple[float, torch.Tensor]]) -> dict[str, float]:
    """Each term is a weight and a loss. With no weight at all there is no gradient, so the optimizer does nothing."""
    if weighted := [weight * loss for weight, loss in terms.values() if weight]:
        functools.reduce(torch.add, weighted).backward()  # type: ignore[no-untyped-call]
    losses = {name: loss.item() for name, (_, loss) in terms.items()}
    return losses | {"loss": sum(weight * losses[name] for name, (weight, _) in terms.items())}


class RolloutCallback(BaseCallback):
    """A callback that need not be told of each decision."""

    def _on_step(self) -> bool:
        return True


class TablePPO(MaskablePPO):
    """The algorithm under `train`: sb3-contrib's `MaskablePPO`, for games in which it may hold several seats.

    Each seat's decisions form one trajectory, the critic sees the secrets in `state()`, and the loss has a term for
    imitation. All else is SB3's: `learn`, `predict`, callbacks, the logger, and `save` and `load`, which use pickle.
    A step is one decision of the learner's, as if there were one env. A rollout is whole games, of about `n_steps`.

    Args:
        policy: `"MlpPolicy"`.
        env: `"one-night"` or `"mastermind"`. It deals its own games, so it takes no environment.
        device: The torch device for the networks. The games always run on the CPU.
        **settings: The game's options, such as `players=5`; SB3's `verbose`, `tensorboard_log` and `stats_window_size`;
            and those keywords of `train` that decide the weights, such as `recipe`, `against`, `start_from`, `seed`,
            `learning_rate` and `policy_kwargs`. `help(train)` explains them.

    Attributes:
        num_timesteps: The learner's decisions so far.
        policy: The actor and the critic, as a `MaskableActorCriticPolicy`.
        policy_aliases: The policies that can be named.
        rollout_buffer: The latest rollout. Its arrays have SB3's names, and a row for each decision.
    """

    policy_aliases: ClassVar[dict[str, type[BasePolicy]]] = {"MlpPolicy": TablePolicy}
    policy: TablePolicy
    rollout_buffer: TrajectoryBuffer

    def __init__(self, policy: str, env: str, *, device: str | torch.device = "cpu", **settings: Any) -> None:
        if env is None and "_init_setup_model" in settings:  # SB3's `load` fills in the rest
            super().__init__(policy, env, device=device, **settings)
            return
        check_choice("policy", policy, self.policy_aliases)
        if not isinstance(env, str):
            raise InputError(f"TablePPO deals its own games, so give it a game's name, not {quote(env)}")
        declared = [option.name for option in game_type(env).declared_options]
        for name in settings:
            check_choice("keyword", name, [*declared, *_AS_IN_SB3, *(name for name in SETTINGS if name != "steps")])
        options, stock = (
            {key: settings.pop(key) for key in keys if key in settings} for keys in (declared, _AS_IN_SB3)
        )
        game, checked, bot = make_game(env, options), check_settings(env, from_caller(settings)), None
        if checked.start_from is not None:
            bot, policy_kwargs = starting_bot(checked.start_from, game, checked.policy_kwargs)
            examine_loaded(checked.start_from, bot)
            checked = dataclasses.replace(checked, policy_kwargs=policy_kwargs)
        self._set_up(game, checked, device, bot, **stock)

    def _set_up(self, game: Game, settings: Settings, device: Any, bot: NeuralPolicy | None, **stock: Any) -> None:
        policy_kwargs, network = settings.policy_kwargs, settings.network
        ppo = {name: default for name, (_, default) in PPO.items()}
        ppo |= {"batch_size": network.minibatch, "gae_lambda": network.gae_lambda}
        ppo |= {"n_steps": game.parts.training.steps_per_iteration, "learning_rate": 0.0, **settings.ppo}
        self._own_rate = "learning_rate" in settings.ppo
        self._collector = Collector(game, settings, ppo["n_steps"])
        with one_thread():
            super().__init__(
                "MlpPolicy",
                _spaces_env(game),
                policy_kwargs=policy_kwargs | {"game": game, "network": network},
                rollout_buffer_class=TrajectoryBuffer,
                seed=settings.seed,
                device=check_device(device),
                **ppo | stock,
            )
        if bot is not None:
            self.policy.set_actor(bot)

    def set_random_seed(self, seed: int | None = None) -> None:
        """Seed the global generators as SB3 does, but no GPU's other than the model's own.

        Args:
            seed: From 0 to 2**32 - 1. None changes nothing. The games keep the seed that the model was made with.
        """
        if seed is not None:
            random.seed(seed)
            np.random.seed(seed)  # noqa: NPY002
            seed_torch(seed, self.device)

    def learn(self, total_timesteps: int, callback: MaybeCallback = None, *arguments: Any, **keywords: Any) -> Self:
        """Train, as `MaskablePPO.learn` does. Return the model.

        Args:
            total_timesteps: The decisions to train on. The recipe's schedules run over them.
            callback: An SB3 callback, or a list. `on_step` is called for each decision once the rollout is played, and
                finds that decision's `actions`, `rewards`, `dones` and `infos` in `locals`.
            *arguments: SB3's others, in its order.
            **keywords: SB3's others. With `reset_num_timesteps=False`, the cloning and the schedules do not start over.
        """
        names = ("log_interval", "tb_log_name", "reset_num_timesteps", "use_masking", "progress_bar")
        keywords = dict(zip(names[: len(arguments)], arguments, strict=True), **keywords)
        if not keywords.get("use_masking", True):
            raise InputError("use_masking must be true: an illegal move cannot be played")
        afresh, collector = keywords.get("reset_num_timesteps", True), self._collector
        steps = check_whole("total_timesteps", total_timesteps, 0, 10**11)
        collector.plan(steps if afresh else self.num_timesteps + steps, afresh=afresh)
        callbacks = callback if isinstance(callback, list) else [] if callback is None else [callback]
        self._watched = keywords.get("progress_bar") or not all(isinstance(one, RolloutCallback) for one in callbacks)
        if self.env is None:  # after `load`
            self.set_env(_spaces_env(collector.game))
        with one_thread():
            return super().learn(steps, callback, **keywords)

    def collect_rollouts(self, env: Any, callback: BaseCallback, rollout_buffer: Any, *unused: Any, **_: Any) -> bool:
        """Play an iteration's games, as `learn` asks. Return False if the callback stopped training.

        Args:
            env: Not stepped. The recipe says who sits at the tables.
            callback: It is told of the rollout and its decisions.
            rollout_buffer: The buffer to fill.
            *unused: SB3's other arguments.
            **_: The same.
        """
        self.policy.set_training_mode(False)
        rollout_buffer.reset()
        callback.on_rollout_start()
        rollout, config, generator = self._collector.play(self.policy.actor())
        inputs = self.policy.inputs(rollout.observation, rollout.state)
        with two_threads(self.policy.separable) as both, torch.nn.utils.parametrize.cached():
            halves = (functools.partial(self._values, half) for half in np.array_split(inputs[1], 2))
            values = np.concatenate(both(*halves)) if len(inputs[1]) > 1 else self._values(inputs[1])
        rollout_buffer.fill(rollout, inputs, values, config, generator)
        episodes = rollout.episodes()
        if not self._watched:
            self.num_timesteps += len(values)
        elif not self._replay(rollout, episodes, callback):
            return False
        assert self.ep_info_buffer is not None
        self.ep_info_buffer.extend(episodes)
        self.logger.record("train/mean_return", float(rollout.reward.sum() / len(episodes)))
        callback.update_locals({"rollout_buffer": rollout_buffer})
        callback.on_rollout_end()
        return True

    def _replay(self, rollout: Rollout, episodes: list[dict[str, float]], callback: BaseCallback) -> bool:
        """Show the callback each decision, as if one env had played the trajectories in turn."""
        ended, following = iter(episodes), np.roll(rollout.observation, -1, axis=0)
        columns = {"actions": rollout.action, "rewards": rollout.reward, "dones": rollout.last, "new_obs": following}
        for row, last in enumerate(rollout.last.tolist()):
            self.num_timesteps += 1
            step = {name: column[row : row + 1] for name, column in columns.items()}
            callback.update_locals(step | {"infos": [{"episode": next(ended)} if last else {}]})
            if not callback.on_step():
                return False
        return True

    def _values(self, inputs: Array) -> Array:
        with torch.no_grad():
            parts = np.array_split(inputs, len(inputs) // 512 + 1)  # which fit the processor's cache
            return torch.cat([self.policy.critic_values(part) for part in parts]).cpu().numpy()

    def _column(self, array: Array, rows: Array) -> torch.Tensor:
        return torch.from_numpy(array.take(rows, axis=0)).to(self.device)

    def _actor_gradients(self, rows: Array, clip: float) -> dict[str, float]:
        buffer, policy, column = self.rollout_buffer, self.policy, functools.partial(self._column, rows=rows)
        rollout, config = buffer.rollout, buffer.config
        latent = policy.actor_latent(buffer.actor_inputs.take(rows, axis=0))
        logits = policy.action_net(latent).add((1 - column(buffer.action_masks)).float(), alpha=_ILLEGAL_LOGIT)
        logs, chances = logits.log_softmax(1), logits.softmax(1)  # `logs.exp()` is very slow on illegal moves
        log_ratio = logs.gather(1, column(buffer.actions)[:, None]).squeeze(1) - column(buffer.log_probs)
        ratio, advantages = log_ratio.exp(), column(buffer.advantages)
        if self.normalize_advantage and len(rows) > 1:
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        surrogate = torch.min(advantages * ratio, advantages * ratio.clamp(1 - clip, 1 + clip))
        terms = {
            "policy_gradient_loss": (config.reinforcement, -surrogate.mean()),
            "entropy_loss": (config.entropy, (chances * logs).sum() / len(rows)),
        }
        if rollout.teacher is not None:
            teacher = column(rollout.teacher)
            divergence = (teacher * (teacher.clamp_min(_TINY).log_() - logs)).sum(1)
            if config.imitation:
                terms["imitation_loss"] = config.imitation, divergence.mean()
            if config.sincere_imitation:
                sincerely = (divergence * column(rollout.sincere)).mean()
                terms["sincere_imitation_loss"] = config.sincere_imitation, sincerely
        if rollout.confessions is not None:
            # With a log, the push does not weaken as such moves become rare.
            confessing = (chances * column(rollout.confessions)).sum(1)
            terms["confession_loss"] = config.confession_fine, (confessing / _RARE_ENOUGH).log1p().mean()
        if policy.network.role_loss:
            layout = policy.game.layout
            shape, roles = layout.shapes[policy.role_block], column(rollout.state)[:, layout.slices[policy.role_block]]
            guesses = policy.role_net(latent).view(-1, *shape).log_softmax(2).flatten(1)
            terms["role_loss"] = policy.network.role_loss, -(guesses * roles).sum(1).mean() / shape[0]
        change, log_change = (tensor.detach().cpu().numpy() for tensor in (ratio, log_ratio))
        drift = {"approx_kl": (change - 1 - log_change).mean(), "clip_fraction": (abs(change - 1) > clip).mean()}
        return _back_propagate(terms) | drift

    def _critic_gradients(self, rows: Array, clip: float | None) -> dict[str, float]:
        buffer = self.rollout_buffer
        values = self.policy.critic_values(buffer.critic_inputs.take(rows, axis=0))
        if clip is not None:
            values = (old := self._column(buffer.values, rows)) + (values - old).clamp(-clip, clip)
        loss = functional.mse_loss(values, self._column(buffer.returns, rows))
        return _back_propagate({"value_loss": (self.vf_coef, loss)})

    def _learn_from_buffer(self, clip: float, clip_values: float | None) -> list[dict[str, float]]:
        """Returns each minibatch's figures."""
        buffer, optimizer, figures = self.rollout_buffer, self.policy.optimizer, []
        most_kl = 1.5 * self.target_kl if self.target_kl and buffer.config.reinforcement else np.inf
        with two_threads(self.policy.separable) as both:
            for _ in range(self.n_epochs):
                for rows in buffer.minibatches(self.batch_size or buffer.buffer_size):
                    optimizer.zero_grad()
                    actor, critic = both(
                        functools.partial(self._actor_gradients, rows, clip),
                        functools.partial(self._critic_gradients, rows, clip_values),
                    )
                    figures.append(actor | critic | {"loss": actor["loss"] + critic["loss"]})
                    if actor["approx_kl"] > most_kl:
                        return figures
                    torch.nn.utils.clip_grad_norm_(
                        optimizer.param_groups[0]["params"], self.max_grad_norm, foreach=True
                    )
                    optimizer.step()
        return figures

    def train(self) -> None:
        """Learn from the rollout buffer, as `learn` asks, and log SB3's figures and the imitation losses."""
        buffer, collector, remaining = self.rollout_buffer, self._collector, 1 - self._collector.progress
        rate = self.lr_schedule(remaining) if self._own_rate else buffer.config.learning_rate
        update_learning_rate(self.policy.optimizer, check_number("the learning rate", float(rate), 0, 1))
        clip = self.clip_range(remaining)  # type: ignore[operator]
        self.policy.set_training_mode(True)
        figures = self._learn_from_buffer(clip, self.clip_range_vf(remaining) if callable(self.clip_range_vf) else None)
        self.policy.set_training_mode(False)
        if not all(float(part.detach().abs().max()) < MAX_MAGNITUDE / 10 for part in self.policy.parameters()):
            raise InputError("training diverged: a weight has become NaN or huge; try a lower learning_rate")
        collector.advance(buffer.buffer_size)
        if buffer.config.reinforcement and collector.wants_snapshot:
            collector.add_snapshot(self.policy.actor())
        means = {name: float(np.mean([each[name] for each in figures])) for name in figures[0]}
        means |= {"entropy": -means["entropy_loss"], "ent_coef": buffer.config.entropy, "learning_rate": rate}
        means |= {"clip_range": clip, "explained_variance": explained_variance(buffer.values, buffer.returns)}
        for name, figure in means.items():
            self.logger.record(f"train/{name}", figure)

    def agent(self) -> Policy:
        """Return a copy of the actor, which works as an agent in `evaluate` or as an opponent."""
        return self.policy.actor()

    def save_weights(self, path: str | os.PathLike[str]) -> None:
        """Save the actor as a weights file, whose path then works as an agent. It holds no pickle.

        Args:
            path: The file to write, such as `"bot.safetensors"`.
        """
        save_weights(self.policy.actor(), check_path("path", path))


def _spaces_env(game: Game) -> BatchVecEnv:
    """SB3 takes the spaces from an env, and callbacks may ask for it. It is never stepped."""
    return BatchVecEnv(game.name, 1, against="random", **game.options)


def make_model(game: Game, settings: Settings, device: str = "cpu", bot: NeuralPolicy | None = None) -> TablePPO:
    """From settings that are already checked. `bot` is their `start_from`, unless `restore` is to follow."""
    model = TablePPO.__new__(TablePPO)
    model._set_up(game, settings, device, bot)
    return model


def state_of(model: TablePPO) -> State:
    """Between iterations, all that it takes to go on with the same result."""
    counters, snapshots = model._collector.state()
    return counters, model.policy.tensors() | snapshots


def largest_state(model: TablePPO) -> int:
    """About the most bytes that `state_of` can give: the weights with Adam's two moments, and the snapshots."""
    weights = sum(tensor.nbytes for tensor in model.policy.state_dict().values())
    return 3 * weights + SNAPSHOTS_KEPT * sum(array.nbytes for array in tensors_of(model.policy.actor()).values())


def restore(model: TablePPO, state: State, steps: int) -> None:
    """`steps` is what the run then aimed at. Raises KeyError, ValueError or RuntimeError if `state` is damaged."""
    model.policy.restore(state[1])
    model._collector.restore(*state, steps, model.policy.actor)
    model.num_timesteps = model._collector.steps_done
