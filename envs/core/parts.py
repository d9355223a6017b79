"""What a game declares beside its rules. Shared code reads these, and never asks which game it has."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from numpy.random import Generator

from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.phrases import Phrase
from hiddenroles.envs.rendering.scene import Scene


class Words(Protocol):
    """A game's words in one language."""

    def summary(self) -> list[str]:
        """The rules in force, a line at a time."""

    def event(self, event: Event) -> str | None:
        """An event as a sentence, or None if it is not worth one."""


class PromptGuide(NamedTuple):
    """What a language model is told, beside the summary of the rules and the story so far."""

    rules: Sequence[Phrase] = ()
    moves: Mapping[str, Phrase] = {}  # what each kind of move does, by its first words
    situation: Callable[[Any, list[Event], str], list[str]] = lambda game, view, language: []
    more_rules: Callable[[Any, str], list[str]] = lambda game, language: []  # those that prompt v0 leaves out


class Schedule(NamedTuple):
    """The first value of each of training's schedules, which then falls to 0."""

    learning_rate: float
    entropy: float
    imitation: float
    anchor: float  # further imitation for sincere seats
    confession_fine: float = 0.01  # this one stays as it is


class TrainingDefaults(NamedTuple):
    """These values are cautious. They suit a game in which a seat makes dozens of choices, so that noise adds up."""

    schedule: Schedule = Schedule(1.5e-3, 0.004, 0.03, 0.01)
    steps: Mapping[str, int] = {"fixed": 2_000_000, "self-play": 4_000_000, "league": 5_000_000, "robust": 4_000_000}
    steps_per_iteration: int = 16384
    curve_games: int = 500  # deals behind each point of the learning curve
    role_block: str = "role"  # the features that `Network.role_loss` predicts


class Hunt(NamedTuple):
    """What the vote is for, as a study of deception must know."""

    quarry: str  # whom the innocent hope to vote for, in words
    roles: Sequence[str]  # a vote for one of these is a hit
    listeners: str  # "module:name" of a function that makes `Listeners`


class Parts(NamedTuple):
    """A part that needs code from outside `envs` is given as "module:name", and imported when it is first used."""

    wording: Callable[[Mapping[str, Any], str], Words]  # (options, language)
    build_scene: Callable[[list[Event], Any, Mapping[str, Any]], Scene]  # (view, its wording, options)
    store_deal: Callable[[Mapping[str, Any], object, Any], None]  # (options, a user's deal, config)
    twin_deals: Callable[[Mapping[str, Any], int, Generator], tuple[Any, Any]] | None = None  # (options, seat, ...)
    prompt_guide: PromptGuide = PromptGuide()
    training: TrainingDefaults = TrainingDefaults()
    hunt: Hunt | None = None
    scripted: str | None = None  # a function of (game, style) that returns a policy
    table: str | None = None  # a `TableParts`
    simple: str | None = None  # a function of (game, number) that returns one of many simple rule-based policies
    strangers: str | None = None  # a dict of the held-out rule-based players: by name, a function of the game
    assessment: str | None = None  # a `CardParts`
