"""Beliefs and possible worlds from one view of a game. They never see the game itself."""

from dataclasses import dataclass

import numpy as np

from hiddenroles.agents.beliefs.evidence import DEFAULT_NOISE, NoisyModel
from hiddenroles.agents.beliefs.observed import Observed
from hiddenroles.agents.beliefs.one_night import marginals
from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.agents.beliefs.worlds import world_source
from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.search_name import MAX_WORLDS
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_whole
from hiddenroles.common.errors import InputError
from hiddenroles.envs.adapters.aec import GameEnv
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.branching import copy_row
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.one_night.game import OneNight


@dataclass(frozen=True)
class Posterior:
    """What one viewer should believe about the final cards of a One Night game, as the talk goes on.

    Step 0 is dawn, before any talk. Step k follows the kth turn of talk, and a `pass` counts as a turn.

    Attributes:
        viewer: Whose belief it is: a seat's name, or `"public"`.
        places: The names of the places that hold a card: the seats, and then the spare cards.
        roles: The names of the roles in the deck.
        turns: The speaker and the move's name, for each turn of talk.
        cards: [step, place, role] The probability that the place holds that role once the night is over.
        wolves: [step, place] The probability that the place holds any kind of wolf.
        error: 0 if the result is exact, as it is for the Japanese editions at up to 7 players and Ultimate at up to 6.
            Larger games are sampled, and this is then the largest standard error at the last step. Above 0.1, the
            probabilities mean little.
    """

    viewer: str
    places: list[str]
    roles: list[str]
    turns: list[tuple[str, str]]
    cards: Array
    wolves: Array
    error: float

    def at(self, step: int = -1) -> dict[str, dict[str, float]]:
        """Look up one step of `cards` by name.

        Args:
            step: 0 for dawn, k for after the kth turn of talk, or -1 for the latest.

        Returns:
            The probabilities by place and then by role, as in `belief.at()["player_1"]["seer"]`.
        """
        rows = self.cards[step].tolist()
        return {place: dict(zip(self.roles, row, strict=True)) for place, row in zip(self.places, rows, strict=True)}


def posterior(view: list[Event], *, model: AgentSpec = "scripted", noise: float = DEFAULT_NOISE) -> Posterior:
    """Work out by Bayes' rule what a viewer of a One Night game should believe about the final cards.

    Args:
        view: A seat's view or the public's, from `env.view(...)`. Free speech, and whatever follows the talk, is
            ignored.
        model: The policy that every seat is supposed to play, or its name or path. Player classes and language models
            give no probabilities, so they cannot be used.
        noise: The share of moves that are supposed to be random instead, from 0 to 1. It keeps a move that `model`
            never makes from ruling out every possibility.

    Returns:
        A `Posterior` with the beliefs at dawn and after each turn of talk.

    Raises:
        ValueError: This is not a whole One Night view, or the model could not have played that way.
    """
    checked = CheckedView(view)
    if not isinstance(game := checked.game, OneNight):
        raise InputError("this needs the whole of a One Night view; for Mastermind, use SideBeliefs")
    observed = Observed(checked, talk_only=True)
    cards, error = marginals(observed, NoisyModel(model, game, noise))
    roles, turns = (
        np.unique(game.config.cards[: len(observed.places)]),
        zip(observed.movers, observed.actions, strict=True),
    )
    return Posterior(
        viewer=checked.viewer,
        places=observed.places,
        roles=[game.roles[role] for role in roles],
        turns=[(game.agents[seat], game.move_names[seat][move]) for seat, move in turns],
        cards=cards[:, :, roles],
        wolves=cards @ (game.config.groups.wolves >> np.arange(len(game.roles)) & 1),
        error=error,
    )


def _env_of(tables: Tables, row: int, seed: int) -> GameEnv:
    env = GameEnv(tables.game)
    env.reset(seed)
    copy_row(tables, row, env._tables, 0)
    if tables.seats[row] == NONE:
        env._finish()
    else:
        env.agent_selection = tables.game.agents[tables.seats[row]]
    return env


def sample_worlds(
    view: list[Event], count: int, *, model: AgentSpec = "scripted", noise: float = DEFAULT_NOISE, seed: int = 0
) -> list[GameEnv]:
    """Draw games that fit what a viewer has seen, for example to search over them.

    Args:
        view: A seat's view or the public's, from `env.view(...)` at any point in the game.
        count: The number of games to draw, from 1 to 10,000.
        model: The policy that every seat is supposed to play, or its name or path. Player classes and language models
            give no probabilities, so they cannot be used.
        noise: The share of moves that are supposed to be random instead, from 0 to 1. It keeps a move that `model`
            never makes from ruling out every possibility.
        seed: Fixes which games are drawn.

    Returns:
        `count` AEC environments, in each of which the viewer has had exactly this view, and the game can be played on.
        One Night's come from the viewer's posterior. Mastermind's follow an estimate of who is guilty.

    Raises:
        ValueError: No game gives this view, or the model could not have played that way.
    """
    count, generator = check_whole("count", count, 1, MAX_WORLDS), np.random.default_rng(check_seed(seed))
    checked = CheckedView(view)
    tables = world_source(checked.game, NoisyModel(model, checked.game, noise)).draw(checked, count, generator)
    return [_env_of(tables, row, int(generator.integers(2**63))) for row in range(count)]
