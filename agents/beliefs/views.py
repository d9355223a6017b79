"""Beliefs and possible worlds from one view of a One Night game. They never see the game itself."""

import json
from dataclasses import dataclass

import numpy as np

from hiddenroles.agents.beliefs.evidence import DEFAULT_NOISE, Evidence, NoisyModel
from hiddenroles.agents.beliefs.nights import nights_of
from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.common.arrays import Array, plain
from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.common.files.json_text import parse_json
from hiddenroles.envs.adapters.aec import GameEnv
from hiddenroles.envs.catalog import game_by_id
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import PUBLIC
from hiddenroles.envs.one_night.game import OneNight

MAX_WORLDS = 10_000
_TALK = {"say": "{move}", "pass": "pass"}  # the events that show a move, and its name
_BALLOTS = {"vote": "vote {target}"}
_SHOTS = {"shoot": "shoot {target}", "hold_fire": "pass"}  # in Ultimate, a shot follows from the ballot and is no move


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


def _plain_view(view: object) -> list[Event]:
    try:
        events = parse_json(json.dumps(plain(view)))
    except (TypeError, ValueError, RecursionError):
        events = None
    listed = isinstance(events, list) and all(isinstance(event, dict) for event in events)
    if not (listed and events and all(isinstance(event.get("kind"), str) for event in events)):
        raise InputError(f"expected a view, such as env.view('player_0'), not {quote(view)}")
    return list(events)


class _Observed:
    def __init__(self, view: list[Event], model: AgentSpec, noise: float) -> None:
        view = _plain_view(view)
        start = view[0]
        if start.get("game") != OneNight.id or not isinstance(start.get("options"), dict):
            raise InputError("this needs the whole of a One Night view; for Mastermind, use SideBeliefs")
        self.game = game_by_id(OneNight.id, start["options"])
        self.view = [{key: value for key, value in event.items() if key != "speech"} for event in view]
        self.viewer = check_choice("viewer", start.get("viewer"), (PUBLIC, *self.game.agents))
        self.model = NoisyModel(model, self.game, noise)
        self.nights = nights_of(self.game)
        self.places = [*self.game.agents, *(f"spare_{spare}" for spare in range(self.game.config.spares))]
        if self.viewer == PUBLIC:
            self.among = np.arange(len(self.nights.cards))
        else:
            self.among = self.nights.matching(self.game.agents.index(self.viewer), self.view)

    def moves(self, kinds: dict[str, str]) -> tuple[Array, Array]:
        """The seats and actions of the events of those kinds."""
        game, found = self.game, []
        for event in self.view:
            if event.get("kind") in kinds:
                try:
                    seat = game.agents.index(event["agent"])
                    found.append((seat, game.move_names[seat].index(kinds[event["kind"]].format(**event))))
                except (KeyError, ValueError):
                    raise InputError(f"the view holds an event that this game cannot have: {quote(event)}") from None
        movers, actions = np.array(found, np.int64).reshape(-1, 2).T.copy()
        due = np.arange(len(found)) % game.players
        if (movers != due)[: game.max_statements + game.players].any() or len(found) > game.max_moves:
            raise InputError("the view has turns missing or out of order")
        verbs = [("pass", "say")] * game.max_statements + [("vote",)] * game.players
        for action, allowed in zip(actions, verbs + [("pass", "shoot")] * len(actions), strict=False):
            if game.action_names[action].split()[0] not in allowed:
                raise InputError(f"the view has the move {game.action_names[action]!r} in the wrong phase")
        return movers, actions

    def heed_shown_cards(self) -> None:
        for event in self.view:
            if event.get("kind") in ("executed", "reveal"):
                place = self.places.index(check_choice("place", event.get("place", event.get("agent")), self.places))
                role = self.game.roles.index(check_choice("role", event.get("role"), self.game.roles))
                self.among = self.among[self.nights.cards[self.among, place] == role]

    def weigh(self, movers: Array, actions: Array) -> tuple[Evidence, Array, Array]:
        """The evidence, each move's likelihoods, and the chance of each night in `among` after them all."""
        if not len(self.among):
            raise InputError(f"no {'' if self.nights.exact else 'sampled '}night fits this view")
        evidence = Evidence(self.nights, self.model, self.among)
        likelihoods = evidence.likelihoods(movers, actions[None])[0]
        weights = evidence.weights(movers, likelihoods)
        if not weights.any():
            raise InputError(f"{self.model.name} could not have played this way with noise={self.model.noise:g}")
        return evidence, likelihoods, weights / weights.sum()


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
    observed = _Observed(view, model, noise)
    game, (movers, actions) = observed.game, observed.moves(_TALK)
    if len(movers) > game.max_statements:
        raise InputError("the view has more turns of talk than the game")
    evidence, likelihoods, weights = observed.weigh(movers, actions)
    cards = evidence.marginals(movers, likelihoods)
    roles = np.unique(evidence.cards[0])
    return Posterior(
        viewer=observed.viewer,
        places=observed.places,
        roles=[game.roles[role] for role in roles],
        turns=[(game.agents[seat], game.move_names[seat][move]) for seat, move in zip(movers, actions, strict=True)],
        cards=cards[:, :, roles],
        wolves=cards @ (game.config.groups.wolves >> np.arange(len(game.roles)) & 1),
        error=0.0 if observed.nights.exact else 0.5 * float(np.linalg.norm(weights)),
    )


def _world(observed: _Observed, night: int, shown: Array, generator: np.random.Generator) -> GameEnv:
    """Play the night and the day's moves, until the viewer has seen what it has seen."""
    game, nights, env = observed.game, observed.nights, GameEnv(observed.game)
    deal = [game.roles[role] for role in nights.dealt[night]]
    env.reset(int(generator.integers(2**63)), {"deal": deal} if game.config.shuffled else None)
    tables, path, day = env._tables, iter(nights.paths[night]), iter(shown)
    ballots = [event.get("target") for event in observed.view if event.get("kind") == "ballot"]
    while len(env.view(observed.viewer)) < len(observed.view) and (legal := env.legal_moves()):
        if game.phases[tables.games[0].phase] not in ("talk", "vote", "shoot"):
            action = next(path) if len(legal) > 1 else next(iter(legal.values()))
        elif (action := next(day, NONE)) != NONE:
            pass
        elif env.agent_selection == observed.viewer and ballots:
            action = legal.get(f"vote {ballots[0]}", NONE)
        else:  # another seat's ballot, still sealed
            action = observed.model.sample(tables, tables.rows, generator)[0]
        if action not in legal.values():
            break
        env.step(action)
    if env.view(observed.viewer)[1:] != observed.view[1:]:
        raise InputError("no game gives this view; it must be a whole one, as env.view() returns it")
    return env


def sample_worlds(
    view: list[Event], count: int, *, model: AgentSpec = "scripted", noise: float = DEFAULT_NOISE, seed: int = 0
) -> list[GameEnv]:
    """Draw One Night games that fit what a viewer has seen, for example to search over them.

    Args:
        view: A seat's view or the public's, from `env.view(...)` at any point in the game.
        count: The number of games to draw, from 1 to 10,000.
        model: The policy that every seat is supposed to play, or its name or path. Player classes and language models
            give no probabilities, so they cannot be used.
        noise: The share of moves that are supposed to be random instead, from 0 to 1. It keeps a move that `model`
            never makes from ruling out every possibility.
        seed: Fixes which games are drawn.

    Returns:
        `count` AEC environments, drawn from the viewer's posterior. In each, the viewer has had exactly this view, and
        the game can be played on.

    Raises:
        ValueError: No game gives this view, or the model could not have played that way.
    """
    count, generator = check_whole("count", count, 1, MAX_WORLDS), np.random.default_rng(check_seed(seed))
    observed = _Observed(view, model, noise)
    observed.heed_shown_cards()
    movers, actions = observed.moves(_TALK | _BALLOTS | ({} if observed.game.config.ultimate else _SHOTS))
    weights = observed.weigh(movers, actions)[2]
    return [_world(observed, night, actions, generator) for night in generator.choice(observed.among, count, p=weights)]
