"""What a run is asked to do, besides its game. Nothing here loads torch."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from hiddenroles.agents.lookup import IMPORT_NAME, AgentSpec, imported, name_of
from hiddenroles.agents.opponents import check_opponents
from hiddenroles.agents.policies.network import ACTIVATIONS
from hiddenroles.common.checks import check_choice, check_flag, check_number, check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.catalog import game_type
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.result import Result
from hiddenroles.evaluation.duplicate import SEAT_MODES
from hiddenroles.evaluation.lift import DeceiversEvaluation, Evaluation, Plan
from hiddenroles.training.recipes import RECIPES, Recipe

Rate: TypeAlias = float | Callable[[float], float]  # a function is given the share of the run that remains
Shaping: TypeAlias = Callable[[Result], Mapping[str, float]]

MAX_LAYERS, MAX_UNITS = 8, 1024


def _between(low: float, high: float) -> Callable[[str, Any], Any]:
    return lambda name, value: check_number(name, value, low, high)


def _rate(low: float, high: float) -> Callable[[str, Any], Any]:
    return lambda name, value: value if callable(value) else check_number(name, value, low, high)


def _whole(low: int, high: int) -> Callable[[str, Any], Any]:
    return lambda name, value: check_whole(name, value, low, high)


# MaskablePPO's settings: the check on each, and its default here. None leaves it to the recipe or the game, or off.
PPO: dict[str, tuple[Callable[[str, Any], Any], Any]] = {
    "learning_rate": (_rate(0, 1), None),
    "n_steps": (_whole(16, 2**17), None),
    "batch_size": (_whole(2, 2**20), 512),
    "n_epochs": (_whole(1, 100), 1),  # new games are cheaper than a second pass
    "gamma": (_between(0, 1), 1.0),  # any discount would pay a loser to stall
    "gae_lambda": (_between(0, 1), 0.9),
    "clip_range": (_rate(0, 100), 0.2),
    "clip_range_vf": (_rate(1e-6, 100), None),
    "normalize_advantage": (check_flag, True),
    "vf_coef": (_between(0, 100), 0.5),
    "max_grad_norm": (_between(1e-6, 1e6), 0.5),
    "target_kl": (_between(1e-9, 100), None),
}
SETTINGS = (
    *("recipe", "against", "steps", "seed", "entropy", "ent_coef", "start_from", "shape_rewards", "policy_kwargs"),
    *PPO,
)


class Network(NamedTuple):
    """The shape of the built-in networks. Checkpoints store every field, so none may go."""

    seat_units: int = 24
    table_units: int = 32
    minibatch: int = 512  # unless `batch_size` is given
    gae_lambda: float = 0.9  # likewise
    shared_seats: bool = True
    state_critic: bool = True
    role_loss: float = 0.0  # the weight of predicting every seat's role from the actor's last hidden layer


def is_code(saved: object) -> bool:
    """Whether a saved setting stands for a function or class, which only the caller can give."""
    return isinstance(saved, str) and saved.startswith("<")


def _as_json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _as_json(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(part) for part in value]
    return f"<{name_of(value)}>" if callable(value) else value


@dataclass(frozen=True)
class Settings:
    """These decide the weights, so a resumed run must have the same, but for more `steps`."""

    recipe: str | Recipe
    opponents: tuple[tuple[AgentSpec, float], ...]  # with shares that add up to 1
    steps: int
    seed: int
    entropy: float | None  # None leaves it to the recipe
    network: Network
    start_from: str | None
    shape_rewards: Shaping | None
    policy_kwargs: dict[str, Any]
    ppo: dict[str, Any]  # those that differ from the defaults
    seats: str = "one"  # or "team", for an exploiter that plays all the dealt deceivers

    @property
    def against(self) -> AgentSpec:
        """The first opponent, which is the yardstick."""
        return self.opponents[0][0]

    def to_json(self) -> dict[str, Any]:
        """The settings after `network` are left out if they are not set."""
        several = len(self.opponents) > 1
        more = {
            "opponents": [[name_of(agent), round(share, 12)] for agent, share in self.opponents] if several else None,
            "start_from": self.start_from,
            "shape_rewards": self.shape_rewards,
            "policy_kwargs": self.policy_kwargs or None,
            "seats": None if self.seats == "one" else self.seats,
        }
        plain: dict[str, Any] = {
            "recipe": self.recipe,
            "against": name_of(self.against),
            "steps": self.steps,
            "seed": self.seed,
        }
        plain |= {"entropy": self.entropy, "network": self.network._asdict()}
        return dict(_as_json(plain | {name: value for name, value in more.items() if value is not None} | self.ppo))


def evaluation_of(game: Game, bot: AgentSpec, settings: Settings, plan: Plan) -> Evaluation:
    """Of a run's bot, in the seats that it was trained for."""
    kind = DeceiversEvaluation if settings.seats == "team" else Evaluation
    return kind(game, bot, settings.against, plan, settings.seats)


def _check_network(given: Mapping[str, Any]) -> Network:
    """A checkpoint gives these, so they must not be able to ask for any amount of memory."""
    network = Network(**given)
    return Network(
        check_whole("seat_units", network.seat_units, 1, 128),
        check_whole("table_units", network.table_units, 1, 256),
        check_whole("minibatch", network.minibatch, 16, 2**20),
        check_number("gae_lambda", network.gae_lambda, 0, 1),
        check_flag("shared_seats", network.shared_seats),
        check_flag("state_critic", network.state_critic),
        check_number("role_loss", network.role_loss, 0, 100),
    )


def _check_layers(name: str, layers: Any) -> list[int]:
    if not isinstance(layers, list | tuple) or len(layers) > MAX_LAYERS:
        raise InputError(f"{name} must be a list of up to {MAX_LAYERS} layers' widths, not {quote(layers)}")
    return [check_whole(f"a width in {name}", width, 1, MAX_UNITS) for width in layers]


def _check_net_arch(name: str, value: Any) -> Any:
    if not isinstance(value, Mapping):
        return _check_layers(name, value)
    return {check_choice(f"key in {name}:", key, ("pi", "vf")): _check_layers(name, value[key]) for key in value}


def _check_activation(name: str, value: Any) -> str:
    """A class is known by its name, so it must be torch's own."""
    if isinstance(value, type):
        value = value.__name__ if value.__module__.startswith("torch.nn.") else f"{value.__module__}.{value.__name__}"
    return check_choice(name, value.lower() if isinstance(value, str) else value, ACTIVATIONS)


def _check_keywords(name: str, value: Any) -> dict[str, Any]:
    try:
        if isinstance(value, Mapping):
            return dict(json.loads(json.dumps(dict(value), allow_nan=False)))
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} is saved as JSON, so it must be a dict of numbers, strings and lists, not {quote(value)}")


def _check_code(name: str, value: Any) -> Any:
    if not callable(value):
        raise InputError(f"{name} must be a function or class, or its name as module:object, not {quote(value)}")
    return value


_POLICY_KWARGS: dict[str, Callable[[str, Any], Any]] = {
    "net_arch": _check_net_arch,
    "activation_fn": _check_activation,
    "ortho_init": check_flag,
    "features_extractor_class": _check_code,
    "features_extractor_kwargs": _check_keywords,
    "share_features_extractor": check_flag,
    "normalize_images": check_flag,
    "optimizer_class": _check_code,
    "optimizer_kwargs": _check_keywords,
}


def check_policy_kwargs(given: Any) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise InputError(f'policy_kwargs must be like {{"net_arch": [256, 256]}}, not {quote(given)}')
    checks = {key: _POLICY_KWARGS[check_choice("key in policy_kwargs:", key, _POLICY_KWARGS)] for key in given}
    if "features_extractor_kwargs" in given and "features_extractor_class" not in given:
        raise InputError("features_extractor_kwargs needs a features_extractor_class")
    return {key: check(key, given[key]) for key, check in checks.items() if given[key] is not None}


def from_caller(given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that a caller has set, under one name each, with code that is named as module:object imported."""

    def found(name: str, value: Any) -> Any:
        named = name in ("recipe", "shape_rewards", "features_extractor_class") and isinstance(value, str)
        return imported(name, value) if named and IMPORT_NAME.fullmatch(value) else value

    settings = {name: found(name, value) for name, value in given.items() if value is not None}
    if isinstance(keywords := settings.get("policy_kwargs"), Mapping):
        settings["policy_kwargs"] = {name: found(name, value) for name, value in keywords.items()}
    if "ent_coef" in settings:
        if "entropy" in settings:
            raise InputError("entropy and ent_coef are two names for one setting; give only one")
        settings["entropy"] = settings.pop("ent_coef")
    return settings


def check_settings(game: str, given: Mapping[str, Any]) -> Settings:
    """What is missing or None takes its default. This imports nothing, so `given` may come from a file."""
    given = {name: value for name, value in given.items() if value is not None}
    recipe = given.get("recipe", "fixed")
    recipe = next((name for name, function in RECIPES.items() if function is recipe), recipe)
    if not callable(recipe):
        check_choice("recipe", recipe, tuple(RECIPES))
    steps = game_type(game).parts.training.steps["fixed" if callable(recipe) else recipe]
    if not isinstance(start := given.get("start_from", ""), str | os.PathLike):
        raise InputError(f"start_from must be 'trained', a run folder or a weights file, not {quote(start)}")
    ppo = {name: check(name, given[name]) for name, (check, _) in PPO.items() if name in given}
    return Settings(
        recipe,
        check_opponents(given.get("against", "scripted")),
        check_whole("steps", given.get("steps", steps), 1, 10**11),
        check_whole("seed", given.get("seed", 0), 0, 2**32 - 1),  # SB3's limit
        check_number("entropy", given["entropy"], 0, 10) if "entropy" in given else None,
        _check_network(given.get("network", {"minibatch": 1024} if recipe == "robust" else {})),
        os.fspath(start) if "start_from" in given else None,
        _check_code("shape_rewards", given["shape_rewards"]) if "shape_rewards" in given else None,
        check_policy_kwargs(given.get("policy_kwargs", {})),
        {name: value for name, value in ppo.items() if value != PPO[name][1]},
        check_choice("seats", given.get("seats", "one"), SEAT_MODES),
    )
