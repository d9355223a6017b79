"""The report card's tables, and which of them an agent met in training."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from hiddenroles.agents.crowd import CROWD
from hiddenroles.agents.lookup import AgentSpec, is_built_in, policy_behind
from hiddenroles.agents.provenance import run_record
from hiddenroles.agents.scripted.styles import HELD_OUT, STYLES, WARY
from hiddenroles.agents.strangers import held_out
from hiddenroles.envs.core.game import Game

_STYLES = frozenset(STYLES) - {HELD_OUT}
_PARTNERS = {"fixed": frozenset[str](), "league": _STYLES, "robust": _STYLES | {WARY, CROWD}}  # beside the opponents
_SHIPPED_RECIPES = {"trained": "robust", "stranger-league": "league", "stranger-robust": "robust"}


def table_names(game: Game) -> list[str]:
    """A game with no rule-based player still has `random` to sit with."""
    return [*held_out(game), *(("scripted", WARY, CROWD) if game.parts.scripted else ("random",))]


class Training(NamedTuple):
    met: frozenset[str] = frozenset()
    complete: bool = False  # whether it surely met no others

    def has_met(self, table: str) -> bool | None:
        return table in self.met or (False if self.complete else None)


def _training_in(run: Mapping[str, Any]) -> Training:
    """A run's record is a user's file, so any field may be missing or of another type."""
    recipe, listed = run.get("recipe"), run.get("opponents")
    if not isinstance(recipe, str):
        return Training()
    pairs = listed if isinstance(listed, list) else [[run.get("against")]]
    opponents = {str(pair[0]).lower() for pair in pairs if isinstance(pair, list) and pair}
    if recipe == "self-play":  # its opponent is only a yardstick
        own = Training(complete=True)
    elif recipe in _PARTNERS:
        own = Training(_PARTNERS[recipe] | opponents | (_PARTNERS["robust"] if CROWD in opponents else set()), True)
    else:  # a user's recipe may seat anyone, and usually seats its opponent
        own = Training(frozenset(opponents))
    if "start_from" not in run:
        return own
    before = _shipped(str(run["start_from"]))  # another run's folder may have moved or changed since
    return Training(own.met | before.met, own.complete and before.complete)


def _shipped(name: str) -> Training:
    recipe = _SHIPPED_RECIPES.get(name.lower())
    return Training(_PARTNERS[recipe], True) if recipe else Training()


def training_of(agent: AgentSpec) -> Training:
    policy = policy_behind(agent)
    return _shipped(str(policy)) if is_built_in(policy) else _training_in(run_record(policy))
