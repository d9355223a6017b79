"""The One Night league with one thing changed at a time: lift against `scripted`, and the village's lie rate.

python benchmarks/ablations.py [NAME ...]
"""

import sys

from hiddenroles.agents.runner.seated import Seated
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation import evaluate
from hiddenroles.training.algorithm.ppo import make_model
from hiddenroles.training.lies import lie_rates
from hiddenroles.training.recipes import Iteration, Recipe, UpdateConfig, league
from hiddenroles.training.settings import check_settings

STEPS, DEALS, DEAL_SEED = 1_500_000, 4000, 1000


def without(weight: str) -> Recipe:
    return lambda now: league(now)._replace(**{weight: 0.0})


def without_cloning(now: Iteration) -> UpdateConfig:
    return league(now._replace(progress=max(now.progress, 0.06)))


VARIANTS: dict[str, tuple[Recipe, dict[str, object]]] = {
    "league": (league, {}),
    "constant-entropy": (league, {"entropy": 0.02}),
    "unshared-weights": (league, {"network": {"shared_seats": False}}),
    "blind-critic": (league, {"network": {"state_critic": False}}),
    "role-loss": (league, {"network": {"role_loss": 0.5}}),
    "no-anchor": (without("sincere_imitation"), {}),
    "no-fine": (without("lie_fine"), {}),
    "no-cloning": (without_cloning, {}),
}


def main() -> None:
    game = make_game("one-night", {})
    for name in sys.argv[1:] or VARIANTS:
        recipe, settings = VARIANTS[name]
        bot = make_model(game, check_settings(game.name, {"recipe": recipe, **settings})).learn(STEPS).agent()
        lift = evaluate(game.name, bot, games=DEALS, seed=DEAL_SEED).lift
        lies = lie_rates(game, Seated(bot, game), Seated("scripted", game), DEAL_SEED, DEALS)["village"]
        print(f"{name}: lift {lift:+.3f}, village lies {lies}", flush=True)


if __name__ == "__main__":
    main()
