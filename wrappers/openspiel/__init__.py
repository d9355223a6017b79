"""One Night as an OpenSpiel game. Importing this module registers `hiddenroles_one_night`."""

import functools
import json
import urllib.parse
from collections.abc import Callable
from typing import Any

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.runner.probing import Probe
from hiddenroles.common.checks import check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.extras import require_openspiel
from hiddenroles.envs.core.events import agent_name
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.core.option_text import parse_value
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import ALL_SEEING
from hiddenroles.envs.one_night.game import OneNight
from hiddenroles.wrappers.openspiel.positions import position_after
from hiddenroles.wrappers.openspiel.resampling import resampled

require_openspiel()

import pyspiel  # noqa: E402
from open_spiel.python.policy import Policy  # noqa: E402

__all__ = ["load_game", "to_policy"]

_NAME = "hiddenroles_one_night"
_LISTS = ("deck", "fixed_deal")  # OpenSpiel has no list parameters, so these are roles with spaces between
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_MOST_ANSWERS = 100_000
_TYPE = pyspiel.GameType(
    short_name=_NAME,
    long_name=OneNight.title,
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.GENERAL_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=10,
    min_num_players=3,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification={
        option.name: "" if option.default is None else option.default for option in OneNight.declared_options
    },
)


def _parameter(name: str, value: Any) -> Any:
    if name == "roles":  # as JSON, without the commas and brackets that mean something in a game's string
        return urllib.parse.quote(json.dumps(value, ensure_ascii=False), safe="") if value else ""
    return " ".join(value or ()) if name in _LISTS else value


def _option(name: str, parameter: Any) -> Any:
    if name == "roles":
        return parse_value(urllib.parse.unquote(parameter)) if parameter else None
    return (parameter.split() or None) if name in _LISTS else parameter


@functools.lru_cache(maxsize=16)
def _rules(**parameters: Any) -> OneNight:
    return OneNight({name: _option(name, value) for name, value in parameters.items()})


class _Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        self.rules = rules = _rules(**parameters or {})
        info = pyspiel.GameInfo(
            num_distinct_actions=len(rules.action_names),
            max_chance_outcomes=len(rules.roles),
            num_players=rules.players,
            min_utility=-1.0,
            max_utility=1.0,
            max_game_length=rules.max_moves,
        )
        super().__init__(_TYPE, info, parameters or {})

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own pickling brings back only the C++ half of a game."""
        return _loaded, (self.get_parameters(),)

    def new_initial_state(self) -> "_State":
        return _State(self)

    def max_chance_nodes_in_history(self) -> int:
        return int(self.rules.players + self.rules.config.spares)

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> "_Observer":
        own = not kind or (kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER)
        if parameters or not own:
            raise InputError(f"{_NAME} has one observer: all that one seat has witnessed")
        return _Observer(self.rules)


def _loaded(parameters: dict[str, Any]) -> Any:
    return pyspiel.load_game(_NAME, parameters)


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self.position = position_after(game.rules, ())

    def current_player(self) -> int:
        if self.position.tables is None:
            return _CHANCE
        return _TERMINAL if self.position.seat == NONE else self.position.seat

    def is_terminal(self) -> bool:
        return self.current_player() == _TERMINAL

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(self.position.draws.items())

    def _legal_actions(self, player: int) -> list[int]:
        return self.position.legal

    def _apply_action(self, action: int) -> None:
        self.position = position_after(self.position.game, (*self.position.history, action))

    def _action_to_string(self, player: int, action: int) -> str:
        game = self.position.game
        return f"deal {game.roles[action]}" if player == _CHANCE else game.move_names[player][action]

    def returns(self) -> list[float]:
        return self.position.rewards

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "_State":
        """A state that `player` cannot tell from this one, as likely as it would be if all seats moved at random."""
        player = check_whole("player", player, 0, self.position.game.players - 1)
        state = _State(self.get_game())
        for action in resampled(self.position, player, np.random.default_rng(int(sampler() * 2**53))).history:
            state.apply_action(action)
        return state

    def __str__(self) -> str:
        return self.position.story(ALL_SEEING)


class _Observer:
    """The string is the seat's view, and the tensor its observation. Neither forgets anything."""

    def __init__(self, rules: OneNight) -> None:
        self.tensor = np.zeros(len(rules.layout.names), np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: _State, player: int) -> None:
        tables, player = state.position.tables, check_whole("player", player, 0, state.position.game.players - 1)
        self.tensor[:] = tables.features(tables.rows, np.array([player]), OBSERVATION)[0] if tables else 0

    def string_from(self, state: _State, player: int) -> str:
        return state.position.story(agent_name(player))


class _AgentPolicy(Policy):  # type: ignore[misc]
    def __init__(self, game: _Game, agent: AgentSpec) -> None:
        super().__init__(game, list(range(game.num_players())))
        self._probe = Probe(agent, game.rules)
        self._answers: dict[str, dict[int, float]] = {}  # by information state

    def action_probabilities(self, state: _State, player_id: int | None = None) -> dict[int, float]:
        position = state.position
        if position.tables is None or not position.legal or player_id not in (None, position.seat):
            raise InputError("a policy can be asked only about the seat to move")
        story = position.story(agent_name(position.seat))
        if story not in self._answers:
            if len(self._answers) == _MOST_ANSWERS:
                self._answers.clear()
            chances = self._probe.probabilities(position.tables, position.tables.rows)[0].tolist()
            self._answers[story] = {action: chances[action] for action in position.legal}
        return dict(self._answers[story])


def load_game(**options: Any) -> Any:
    """Make One Night Werewolf as an OpenSpiel game, with the same action ids as the environment.

    Args:
        **options: The game's options, such as `players=3`. `help(one_night_v0.env)` lists them.

    Returns:
        A `pyspiel.Game`. An information state's string is the seat's view, and its tensor is the seat's observation.
    """
    checked = OneNight(options).options
    return pyspiel.load_game(_NAME, {name: _parameter(name, checked[name]) for name in options if name in checked})


def to_policy(agent: AgentSpec, game: Any) -> Any:
    """Turn an agent into an OpenSpiel policy, for algorithms such as OpenSpiel's `nash_conv`.

    Args:
        agent: A `Policy`, or the name or path of one. Player classes and language models give no probabilities.
        game: A game from `load_game`.

    Returns:
        An OpenSpiel policy that plays every seat.
    """
    if not isinstance(game, _Game):
        raise InputError(f"expected a game from load_game, not {quote(game)}")
    return _AgentPolicy(game, agent)


pyspiel.register_game(_TYPE, _Game)
