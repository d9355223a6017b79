"""Where an agent came from: which files it needs, whether its training had ended, and whether it has changed."""

import functools
import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from hiddenroles.agents.llm.player import ModelPlayer
from hiddenroles.agents.llm.prompts import Style
from hiddenroles.agents.llm.settings import names_a_model
from hiddenroles.agents.lookup import (
    AgentSpec,
    Loaded,
    find,
    is_built_in,
    is_built_in_name,
    name_of,
    policy_behind,
    search_in,
    split_extractor,
)
from hiddenroles.agents.mixture import Mixture
from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.policies.tabular import TabularPolicy
from hiddenroles.agents.policies.weights import MAX_METADATA, WEIGHTS_NAME
from hiddenroles.common.files.claims import claim_input
from hiddenroles.common.files.json_text import parse_json
from hiddenroles.common.notices import notify
from hiddenroles.envs.core.agent import Agent
from hiddenroles.envs.core.game import Game

if TYPE_CHECKING:
    from hiddenroles.agents.search.player import Search

RUN, CHECKPOINT = "run.json", "checkpoint.safetensors"  # in a run folder
ASIDE = "unfinished"  # the subfolder for a run that is to replace it


def _is_named(given: AgentSpec) -> bool:
    return is_built_in(given) or (isinstance(given, str) and names_a_model(given))


def _weights_file(given: AgentSpec) -> Path | None:
    if not isinstance(given, str | os.PathLike) or _is_named(given):
        return None
    with suppress(OSError):  # a name that is too long for a path
        for path in (Path(given), Path(split_extractor(os.fspath(given))[0])):
            if path.exists():
                return path / WEIGHTS_NAME if path.is_dir() else path
    return None


def _source_file(module: str) -> Path | None:
    source = getattr(sys.modules.get(module), "__file__", None)
    return Path(source) if source else None


def examine(given: AgentSpec) -> list[str]:
    """Keep the job's outputs off the files of an agent that has just been loaded, and return any notices about it."""
    if isinstance(given, Loaded):
        return list(given.notices)
    given = policy_behind(given)
    what = f"the agent {name_of(given)}"
    if not (weights := _weights_file(given)):
        if isinstance(given, str) and not _is_named(given) and (source := _source_file(given.partition(":")[0])):
            claim_input(source, what)
        return []
    claim_input(weights, what)
    notices = []
    if isinstance(given, str) and is_built_in_name(given):
        notices.append(f"{what} is the bot that is saved here under that name, not the built-in agent")
    if weights.name != WEIGHTS_NAME:
        return list(map(notify, notices))
    for name in (RUN, CHECKPOINT):
        claim_input(weights.with_name(name), what)
    if (weights.parent / ASIDE / CHECKPOINT).exists():
        notices.append(f"{what} is the earlier run in its folder; the one that is to replace it is unfinished")
    with suppress(OSError, ValueError, KeyError, TypeError), weights.with_name(RUN).open("rb") as file:
        if (run := parse_json(file.read(MAX_METADATA)))["finished"] is False:
            progress = f"{run['steps_done']:,} of {run['steps']:,} steps"
            notices.append(f"{what} is from an unfinished run, which has trained for {progress}")
    return list(map(notify, notices))


def run_record(given: AgentSpec) -> dict[str, Any]:
    """The `run.json` of an agent that is a run's folder or weights. It is empty if there is none that can be read."""
    if (weights := _weights_file(given)) and weights.name == WEIGHTS_NAME and weights.with_name(RUN).is_file():
        with suppress(OSError, ValueError), weights.with_name(RUN).open("rb") as file:
            return run if isinstance(run := parse_json(file.read(MAX_METADATA)), dict) else {}
    return {}


def examine_loaded(given: AgentSpec, agent: Agent) -> list[str]:
    """As `examine`, for an agent that may have been loaded under other options than its own."""
    notices = examine(given)
    if search_in(given):
        agent = cast("Search", agent).policy.agent
    if isinstance(agent, NeuralPolicy) and agent.other_options and not isinstance(given, Loaded):
        notices.append(notify(f"the agent {name_of(given)} was trained with other options: {agent.other_options}"))
    return notices


def under_any_options(given: AgentSpec, game: Game) -> Loaded:
    """A saved network need only have the game's features and moves. If its options differ, a notice says how."""
    if isinstance(given, Mixture):
        members = tuple(under_any_options(member, game) for member in given.members)
        return Loaded(Mixture(members, given.shares, given.name), name_of(given))
    agent = find(given, game, any_options=True)
    return Loaded(agent, name_of(given), examine_loaded(given, agent))


def _content(given: AgentSpec, agent: Agent) -> bytes | None:
    if search := search_in(given):
        policy = _content(search.policy, cast("Search", agent).policy.agent)
        return policy and search.name.encode() + policy
    if isinstance(agent, NeuralPolicy):
        return b"".join(array.tobytes() for layer in agent.layers for array in layer)
    if isinstance(agent, TabularPolicy):
        return b"".join(array.tobytes() for array in agent.tensors.values())
    if _is_named(given):
        style = agent.client.style if isinstance(agent, type) and issubclass(agent, ModelPlayer) else Style()
        return (name_of(given) + style.system + style.persona).encode()
    if isinstance(given, str) and (source := _source_file(given.partition(":")[0])):
        return given.encode() + (source.read_bytes() if source.is_file() else b"")
    return None


def fingerprint(given: AgentSpec, agent: Agent, salt: str = "") -> str | None:
    """None if there is no telling. For `module:object` it covers that module's file, and not what the module loads."""
    content = _content(given, agent)
    return None if content is None else hashlib.sha256(salt.encode() + content).hexdigest()[:16]


def module_fingerprint(agent: object) -> str | None:
    """Of the file that defines a Python object. It can show that the object has changed, but not that it has not."""
    module = getattr(agent.func if isinstance(agent, functools.partial) else agent, "__module__", None)
    # The caller's own script changes with the very edit that resumes a run.
    if not isinstance(module, str) or module == "__main__" or module.startswith("hiddenroles."):
        return None
    source = _source_file(module)
    return hashlib.sha256(source.read_bytes()).hexdigest()[:16] if source and source.is_file() else None
