"""Who takes part: a name of its own for each agent, and a way to tell whether it has changed."""

import os
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import NamedTuple, TypeAlias

from hiddenroles.agents.llm.settings import names_a_model, parse_settings
from hiddenroles.agents.lookup import AgentSpec, is_built_in, name_of
from hiddenroles.agents.provenance import fingerprint
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.text import plain_line
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.tournaments.suites import prompt_of

MAX_AGENTS = 32
Agents: TypeAlias = Sequence[AgentSpec] | Mapping[str, AgentSpec]  # a mapping names them


class Entrants(NamedTuple):
    agents: list[Seated]
    hosts: list[int]
    fingerprints: dict[str, str | None]  # by name


def _named(what: str, agents: Agents, suite: str | None = None) -> list[tuple[str, AgentSpec]]:
    if isinstance(agents, Mapping):
        return [(str(name), _with_prompt(agent, suite)) for name, agent in agents.items()]
    if isinstance(agents, str | os.PathLike) or callable(agents):
        agents = [agents]
    if not isinstance(agents, Sequence):
        raise InputError(f"{what} must be a list of agents, or a dict that names them, not {quote(agents)}")
    return [(name_of(agent), agent) for agent in (_with_prompt(given, suite) for given in agents)]


def _with_prompt(agent: AgentSpec, suite: str | None) -> AgentSpec:
    is_open = isinstance(agent, str) and names_a_model(agent) and parse_settings(agent).prompt is None
    return f"{agent},prompt={prompt_of(suite)}" if suite and is_open else agent


def _check_prompts(seated: Seated, suite: str) -> None:
    for name, client in seated.clients:
        if client.style.version != (wanted := prompt_of(suite)):
            raise InputError(
                f"the suite {suite} fixes the prompt at {wanted}, and {name} has {client.style.version}; "
                f"give it prompt={wanted}, or leave out the suite"
            )


def enter(game: Game, agents: Agents, against: Agents, suite: str | None = None) -> Entrants:
    """Those in `against` take part too, and are the only hosts. Without any, every agent hosts a table."""
    entries, hosts = _named("agents", agents, suite), []
    if not entries:
        raise InputError("a tournament needs at least one agent")
    for entry in _named("against", against):
        # A saved bot may bear the name of a suite's opponent.
        same = (at for at, one in enumerate(entries) if one == entry and is_built_in(one[1]) == is_built_in(entry[1]))
        if (place := next(same, len(entries))) == len(entries):
            entries.append(entry)
        hosts += [] if place in hosts else [place]
    if not 2 <= len(entries) <= MAX_AGENTS:
        raise InputError(f"a tournament takes 2 to {MAX_AGENTS} agents, opponents included, not {len(entries)}")
    entrants = Entrants([], hosts or list(range(len(entries))), {})
    for name, given in entries:
        seated, plain = Seated(given, game), plain_line(name) or "unnamed"
        if suite:
            _check_prompts(seated, suite)
        names = (plain, *(f"{plain} #{number}" for number in range(2, MAX_AGENTS + 2)))
        seated.name = next(name for name in names if name not in entrants.fingerprints)
        entrants.agents.append(seated)
        entrants.fingerprints[seated.name] = fingerprint(given, seated.agent, salt=version("hiddenroles"))
    return entrants
