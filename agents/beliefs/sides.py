"""Who is on the mastermind's side? The public estimate, with a measure of its own error."""

import itertools
from typing import Any

import numpy as np

from hiddenroles.agents.beliefs.evidence import DEFAULT_NOISE, NoisyModel
from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.agents.beliefs.side_fit import BLOCK, GUILTY_ROLES, OBSERVERS, SideFit
from hiddenroles.agents.beliefs.worlds import any_world
from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.common.errors import InputError
from hiddenroles.common.intervals import Estimate, Z
from hiddenroles.common.progress import Meter, metered
from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.envs.engine.tables import PUBLIC
from hiddenroles.envs.mastermind import roles
from hiddenroles.envs.mastermind.game import Mastermind

DEFAULT_GAMES, FEWEST_GAMES, MAX_GAMES = 8000, 200, 50_000
_BINS = 10


class _Unsaid(str):
    """A default that can be told from the same word when it is given."""

    __slots__ = ()


_OWN = _Unsaid(PUBLIC)


def _game_in(source: Any) -> Game:
    return CheckedView(source).game if isinstance(source, list | tuple) else game_of(source)


class SideBeliefs:
    """Estimates the probability that each seat of a Mastermind game is now on the mastermind's side.

    There are too many hidden hands for an exact answer. So making this object plays many games, and fits a conditional
    logit to what observers saw in them. It then measures its own error on fresh games.

    Args:
        env: A Mastermind environment or view, which gives the options.
        model: The policy that every seat is supposed to play, or its name or path. Player classes and language models
            give no probabilities, so they cannot be used.
        noise: The share of moves that are supposed to be random instead, from 0 to 1. It keeps a move that `model`
            never makes from ruling out every possibility.
        games: The number of games to fit to, from 200 to 50,000.
        seed: Fixes those games.

    Attributes:
        calibration_error: The mean gap between the estimated probability and the true frequency, over ten bins. It is a
            dict with a value for a `"seat"` as the observer and one for the `"public"`.
        brier_score: The mean squared error of the probabilities, as a dict with the same keys.
    """

    def __init__(
        self,
        env: Any,
        *,
        model: AgentSpec = "scripted",
        noise: float = DEFAULT_NOISE,
        games: int = DEFAULT_GAMES,
        seed: int = 0,
    ) -> None:
        self._game = game = _game_in(env)
        if not isinstance(game, Mastermind):
            raise InputError("SideBeliefs is for Mastermind; One Night has exact beliefs, from posterior(view)")
        games, seed = check_whole("games", games, FEWEST_GAMES, MAX_GAMES), check_seed(seed)
        self._fit = fit = SideFit(game, NoisyModel(model, game, noise), games, seed)
        with Meter(
            len(GUILTY_ROLES) * sum(int(fit.examples(kind).sum()) for kind in OBSERVERS), "fitting beliefs"
        ) as meter:
            for observer, role in itertools.product(OBSERVERS, GUILTY_ROLES):
                meter.take(int(fit.examples(observer).sum()))
                fit.logit(observer, role)
        starts = metered(range(games, games + games // 4, BLOCK), "testing beliefs")
        tests = [fit.snapshots(np.arange(first, first + BLOCK)) for first in starts]
        seen, truth, _ = map(np.concatenate, zip(*tests, strict=True))
        self.calibration_error: dict[str, float] = {}
        self.brier_score: dict[str, float] = {}
        for name, public in (("seat", False), (PUBLIC, True)):
            self._score(
                name, self.chances(seen, public=public)[0][:, 1:].ravel(), (truth[:, 1:] != roles.EXPLORER).ravel()
            )

    def chances(self, observations: Array, *, public: bool = False) -> tuple[Array, Array]:
        """Estimate who is on the mastermind's side, for many observations at once.

        Args:
            observations: An array [n, features] of seats' observations.
            public: If True, only the part of each observation that everyone knows is used.

        Returns:
            The probabilities and their standard errors, each [n, players]. Seats are counted from the observer, so
            column 0 is the observer itself.
        """
        observations, features = np.asarray(observations), len(self._game.layout.names)
        if observations.ndim != 2 or observations.shape[1] != features:
            raise InputError(f"observations must have the shape [n, {features}], not {list(observations.shape)}")
        chances, errors = np.sum([self._fit.holders(observations, role, public)[..., :-1] for role in GUILTY_ROLES], 0)
        return chances.clip(0, 1), errors

    def _score(self, name: str, chances: Array, truth: Array) -> None:
        bins = np.minimum(chances * _BINS, _BINS - 1).astype(int)
        self.calibration_error[name] = float(np.abs(np.bincount(bins, chances - truth)).sum() / len(truth))
        self.brier_score[name] = float(np.mean((chances - truth) ** 2))

    def posterior(self, env: Any, viewer: str = _OWN) -> dict[str, Estimate]:
        """Estimate who is on the mastermind's side in a game in progress, from one viewer's observation alone.

        Args:
            env: A seat's view or the public's, or a Mastermind AEC environment. Its options must be those that this
                object was made for.
            viewer: A seat's name, or `"public"`. Left out, it is a view's own viewer, and an environment's public.

        Returns:
            An `Estimate` of the probability for each seat, by the seat's name. Its 95% interval covers the luck of the
            sampled games, but not what the fit cannot express.
        """
        game = self._game
        view = CheckedView(env) if isinstance(env, list | tuple) else None
        if (view.game if view else game_of(env)).options != game.options:
            what = "view" if view else "env"
            raise InputError(f"this {what} has other options than those that the beliefs were sampled for")
        viewers = list(dict.fromkeys([view.viewer, PUBLIC])) if view else [PUBLIC, *game.agents]
        viewer = viewers[0] if viewer is _OWN else check_choice("viewer", viewer, viewers)
        seat = 0 if viewer == PUBLIC else game.agents.index(viewer)
        if view:
            observations = (world := any_world(view)).features(world.rows, np.array([seat]), OBSERVATION)
        else:
            observations = env.unwrapped.observe(game.agents[seat])["observation"][None]
        found = self.chances(observations, public=viewer == PUBLIC)
        chances, errors = (np.roll(values[0], seat).tolist() for values in found)
        return {
            agent: Estimate(chance, max(0.0, chance - Z * error), min(1.0, chance + Z * error))
            for agent, chance, error in zip(game.agents, chances, errors, strict=True)
        }
