"""From the name of an agent to the agent."""

import functools
import importlib
import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

from hiddenroles.agents.crowd import CROWD, crowd
from hiddenroles.agents.factories import callable_name, is_player
from hiddenroles.agents.llm.player import model_player
from hiddenroles.agents.llm.settings import names_a_model, parse_settings
from hiddenroles.agents.mixture import Mixture
from hiddenroles.agents.policies.shipped import shipped_bot
from hiddenroles.agents.policies.tabular import SB3_CURE, load_saved
from hiddenroles.agents.policies.uniform import UniformPolicy
from hiddenroles.agents.policies.weights import holds_weights, layout_hash, load_weights, saved_purpose
from hiddenroles.agents.scripted import scripted_policy
from hiddenroles.agents.scripted.styles import NAMED_STYLES, STYLES
from hiddenroles.agents.search_name import SEARCH, SearchSettings, names_a_search, parse_search
from hiddenroles.agents.strangers import NETWORKS, STRANGER_NAMES, stranger
from hiddenroles.common.checks import check_path
from hiddenroles.common.errors import InputError, quote, unknown
from hiddenroles.common.notices import notify
from hiddenroles.envs.catalog import game_of, make_game
from hiddenroles.envs.core.agent import Agent, Player
from hiddenroles.envs.core.game import Game


@dataclass(frozen=True)
class Loaded:
    """An agent that has been looked up, under the name that it was given by."""

    agent: Agent
    name: str
    notices: Sequence[str] = ()


class BuiltIn(str):
    """A built-in agent's name as we give it ourselves, so that no folder of that name stands in for it."""

    __slots__ = ()


AgentSpec: TypeAlias = str | os.PathLike[str] | Agent | Callable[[], Player] | Loaded
Named = TypeVar("Named")

BUILT_IN = ("random", *NAMED_STYLES, CROWD, "trained", SEARCH, *STRANGER_NAMES)
RESERVED = ("random", *STYLES, "trained")  # the first release's names. A user's run folder may bear any later one
IMPORT_NAME = re.compile(r"[\w.]+:[\w.]+")  # module:object


def load(agent: AgentSpec, env: Any, *, features_extractor_class: type | None = None) -> Agent:
    """Find or build an agent for an environment's game and options.

    Args:
        agent: One of the names `"random"`, `"scripted"` (a rule-based bot), a style of it such as `"scripted-wary"`,
            `"crowd"` (each seat draws one of many rule-based bots), `"trained"` (the network that ships with the
            package), `"search"` (which thinks before it moves, and takes settings: `"search,policy=AGENT,worlds=N"`),
            or a held-out opponent such as `"stranger-naive"`; the path of a run folder or a weights file;
            `"module:object"`, to import your own; or `"llm:MODEL"`, for a language model. A `Policy`, a `Player` class,
            or any other factory that makes a player from no arguments, is returned as it is.
        env: An environment or batch of the game that the agent will play.
        features_extractor_class: For the path of a bot that was trained with your own torch network, that network's
            class. `"PATH@module:Class"` as the agent means the same.

    Returns:
        A `Policy`, which maps observations and action masks to probabilities, or a `Player` class or factory.
        That of `"search"` may be given a `seed`.
        `"crowd"` gives neither: the result can be passed on as an agent, but it cannot be called.

    Raises:
        ValueError: There is no such agent, or it was made for another game or other options.
    """
    if features_extractor_class is not None:
        return load_weights(check_path("agent", agent), game_of(env), features_extractor_class)
    return find(agent, game_of(env))


def find(agent: AgentSpec, game: Game, *, any_options: bool = False) -> Agent:
    """With `any_options`, a saved network need only have the game's features and moves."""
    if isinstance(agent, Loaded):
        return agent.agent
    if isinstance(agent, str):
        return _by_name(agent, game, any_options)
    if isinstance(agent, os.PathLike):
        return load_saved(Path(agent), game, any_options=any_options)
    return _checked(agent, name_of(agent) if is_player(agent) else quote(agent))


def name_of(agent: object) -> str:
    """What reports and errors call it."""
    if isinstance(agent, Loaded):
        return agent.name
    if isinstance(agent, str) and names_a_model(agent):
        return parse_settings(agent).name
    if search := search_in(agent):
        return search.name
    if isinstance(agent, str | os.PathLike):
        return str(os.fspath(agent))
    if isinstance(agent, Mixture):
        parts = zip(agent.members, agent.shares, strict=True)
        return agent.name or " + ".join(f"{100 * share:.3g}% {name_of(member)}" for member, share in parts)
    return callable_name(agent)


def split_extractor(name: str) -> tuple[str, str]:
    """`PATH@module:Class` as its two parts. Any other name is all in the first."""
    saved, _, kind = name.rpartition("@")
    return (saved, kind) if saved and IMPORT_NAME.fullmatch(kind) else (name, "")


def is_built_in_name(name: str) -> bool:
    return name.lower() in BUILT_IN


def is_built_in(agent: object) -> bool:
    """Whether it names one of our agents, and not a user's bot that is saved under such a name."""
    if not isinstance(agent, str) or not is_built_in_name(agent):
        return False
    return isinstance(agent, BuiltIn) or agent.lower() in RESERVED or not holds_weights(Path(agent))


def search_in(agent: object) -> SearchSettings | None:
    """Its settings, if it names `search`, and not a user's bot that is saved under such a name."""
    if isinstance(agent, str) and names_a_search(agent) and (isinstance(agent, BuiltIn) or not _is_saved(agent)):
        return parse_search(agent)
    return None


def _is_saved(name: str) -> bool:
    return holds_weights(Path(split_extractor(name)[0]))


def policy_behind(agent: Named) -> Named | str:
    """The policy that `search` starts from. Any other agent stands for itself."""
    return search.policy if (search := search_in(agent)) else agent


def fits_any_options(agent: object) -> bool:
    policy = policy_behind(agent)
    return is_built_in(policy) and str(policy).lower() not in ("trained", *NETWORKS)


def options_brought_by(agents: Sequence[str], game_name: str) -> dict[str, Any]:
    """The options of the first saved bot that cannot play under the game's defaults, or none."""
    for agent in map(policy_behind, agents):
        if not is_built_in(agent) and holds_weights(path := Path(split_extractor(agent)[0])):
            about, usual = saved_purpose(path), make_game(game_name, {})
            if about.get("game") == usual.id and about.get("layout") != layout_hash(usual):
                notify(f"no game options were given, so those that {agent} was saved with are used")
                return dict(about["options"])
    return {}


def _built_in(name: str, game: Game, any_options: bool) -> Agent:
    if name in NAMED_STYLES:
        return scripted_policy(game, NAMED_STYLES[name])
    if name == CROWD:
        return crowd(game)
    if name in STRANGER_NAMES:
        return stranger(name, game, any_options=any_options)
    return UniformPolicy(game) if name == "random" else shipped_bot(game, any_options=any_options)


def _search(settings: SearchSettings, game: Game, any_options: bool) -> Agent:
    from hiddenroles.agents.search.player import Search  # it plays games, and so needs this module

    policy = Loaded(_by_name(settings.policy, game, any_options), settings.policy)
    return cast(Agent, Search(settings, policy, game))


def _by_name(name: str, game: Game, any_options: bool) -> Agent:
    if search := search_in(name):
        return _search(search, game, any_options)
    if is_built_in(name):
        return _built_in(name.lower(), game, any_options)
    if names_a_model(name):
        return model_player(name)
    path = Path(name)
    if name and os.path.exists(name):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return load_saved(path, game, any_options=any_options)
    if name and os.path.isfile(f"{name}.zip"):  # noqa: PTH113 (SB3's `save` adds the suffix, so this explains it)
        return load_saved(Path(f"{name}.zip"), game)
    if IMPORT_NAME.fullmatch(name):
        return _checked(imported("the agent", name), name)
    saved, kind = split_extractor(name)
    if kind:
        return load_weights(Path(saved), game, imported("the features extractor", kind), any_options=any_options)
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"cannot use the weights {name}: there is no such file or folder")
    raise unknown("agent", name, [*BUILT_IN, "a run folder", "a weights file", "module:object", "llm:MODEL"])


def imported(what: str, name: str) -> Any:
    """`name` is `module:object`. It must come from the caller, and never from a file."""
    module, attributes = name.split(":")
    folder = str(Path.cwd())
    if folder not in sys.path:
        sys.path.insert(0, folder)
    importlib.invalidate_caches()
    try:
        return functools.reduce(getattr, attributes.split("."), importlib.import_module(module))
    except Exception as error:
        raise InputError(f"cannot load {what} {name}: {type(error).__name__}: {error}") from error


def _checked(agent: object, name: str) -> Agent:
    if not isinstance(agent, type) and hasattr(agent, "predict") and hasattr(agent, "policy_class"):
        raise InputError(f"a Stable-Baselines3 model is not an agent; {SB3_CURE}")
    if callable(getattr(agent, "choose", None) if isinstance(agent, type) else agent):
        return cast(Agent, agent)
    if is_player(agent):
        raise InputError(
            f"{name} is one player, and each seat needs its own: "
            f"give the class, or a factory such as functools.partial({type(agent).__name__}, ...)"
        )
    raise InputError(
        f"{name} is not an agent: give a function (observation, action_mask) -> probabilities, "
        "or a class with a method choose(view, moves)"
    )
