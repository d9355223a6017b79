"""The one interface through which everything else reaches a game."""

import copy
import functools
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.actions import Action, absolute_name, store_actions
from hiddenroles.envs.core.events import Event, EventKinds, agent_name
from hiddenroles.envs.core.layout import Layout
from hiddenroles.envs.core.options import Option
from hiddenroles.envs.core.parts import Parts
from hiddenroles.envs.core.phrases import LANGUAGES
from hiddenroles.envs.engine.kernels import Kernels, Rules
from hiddenroles.envs.rendering.scene import Scene


class CardUse(NamedTuple):
    drawn: Array  # [game] times
    used: Array  # [game] times
    opening: Array  # [game, seat] whether the seat held it from the start


class Game(ABC):
    """A game with its options fixed. It holds nothing about any game in progress, and never changes."""

    name: ClassVar[str]  # as the command spells it
    id: ClassVar[str]  # as the registry and saved files spell it
    title: ClassVar[str]
    declared_options: ClassVar[tuple[Option, ...]]
    endings: ClassVar[tuple[str, ...]]
    victors: ClassVar[tuple[str, ...]]  # [ending] who has won
    highest_reward: ClassVar[int]  # the lowest is -1
    rules: ClassVar[Rules]

    # Set on the class. A game whose options can add roles replaces them before `_set_up`.
    sides: Mapping[str, str]  # each role in order, and its side; the first side needs no lies
    phases: tuple[str, ...]
    events: EventKinds
    parts: Parts

    max_moves: int  # no game under these options is longer
    max_events: int
    max_statements: int
    max_votes = 1  # times that the table may vote on whom to execute

    @abstractmethod
    def __init__(self, given: Mapping[str, Any]) -> None:
        """Check a user's options, and call `_set_up`."""

    def _set_up(
        self, options: dict[str, Any], actions: Sequence[Action], layout: Layout, config: np.dtype[Any]
    ) -> None:
        self._options = options
        self.players: int = options["players"]
        self.agents = tuple(agent_name(seat) for seat in range(self.players))
        self.roles = tuple(self.sides)
        self.layout = layout
        self._words = {language: self.parts.wording(options, language) for language in LANGUAGES}
        self.action_names = tuple(action.name for action in actions)
        self.configs = np.zeros(1, config)  # compiled code takes arrays, so this is an array of one
        self.config.players = self.players
        layout.store(self.config.at)
        store_actions(actions, self.config)

    @property
    def config(self) -> Any:
        """The game's own `Config` struct."""
        return self.configs[0]

    @property
    def options(self) -> dict[str, Any]:
        """The options, with defaults filled in, as JSON data. One that does not apply may be left out."""
        return copy.deepcopy(self._options)

    @functools.cached_property
    def move_names(self) -> tuple[tuple[str, ...], ...]:
        """[seat][action]: the move's name with absolute seats."""
        return tuple(
            tuple(absolute_name(name, seat, self.players) for name in self.action_names) for seat in range(self.players)
        )

    @classmethod
    @functools.cache
    def kernels(cls) -> Kernels:
        return Kernels(cls.title, cls.rules)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._options,), self._sizes()

    def __setstate__(self, sizes: tuple[Any, ...]) -> None:
        """Games in progress are pickled beside this one, and compiled code trusts their buffers."""
        if sizes != self._sizes():
            raise InputError("this pickle is from a release whose games are stored differently; use a game record")

    def _sizes(self) -> tuple[Any, ...]:
        limits = self.max_moves, self.max_events, self.max_statements
        return self.rules.state, len(self.layout.names), len(self.action_names), *limits

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def staged(self, deal: Any) -> Array:
        """A copy of `configs` under which a game starts with a user's deal. Raises if it is impossible."""
        configs = self.configs.copy()
        self.parts.store_deal(self._options, deal, configs[0])
        return configs

    def summary(self, language: str) -> list[str]:
        return self._words[language].summary()

    def narrate(self, event: Event, language: str) -> str | None:
        return self._words[language].event(event)

    def scene(self, view: list[Event], language: str) -> Scene:
        """The table as someone who has witnessed only `view` would draw it."""
        return self.parts.build_scene(view, self._words[language], self._options)

    # What training and playtests read from the `State` structs of finished games.

    def believed_roles(self, games: Array) -> Array:
        """[game, seat] the role that each seat last knew itself to have."""
        return games["role"][:, : self.players]

    def candidates(self, games: Array) -> Array:
        """[game, seat] whether the seat can still be voted for."""
        return np.ones((len(games), self.players), bool)

    def card_use(self, games: Array) -> dict[str, CardUse]:
        """For each card in the game."""
        return {}

    def holder_groups(self, games: Array) -> dict[str, Array]:
        """Sets of seats [game, seat] within which holding a card is compared with not holding it."""
        return {"all seats": np.ones((len(games), self.players), bool)}

    def milestones(self, games: Array) -> dict[str, Array]:
        """Things that may happen in a game, and whether each did [game]."""
        return {}

    def lengths(self, games: Array) -> dict[str, Array]:
        return {"moves": games["moves"], "statements": games["statements"]}
