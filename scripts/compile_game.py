"""Fill the disk cache with a game's larger kernels, so that no two of pytest's workers compile the same one.

python scripts/compile_game.py GAME
"""

import importlib
import sys

import numpy as np

from hiddenroles.agents.runner.loop import play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.envs.catalog import game_of


def main(name: str) -> None:
    module = importlib.import_module(f"hiddenroles.envs.{name.replace('-', '_')}_v0")
    env = module.env()
    env.reset(seed=0)
    env.last()
    game = game_of(env)
    play_games(game, [Seated("crowd", game)], 0, np.arange(8))
    batch = module.batch(2, on_illegal="random")
    batch.observe()
    batch.step(np.full(2, -1))


if __name__ == "__main__":
    main(sys.argv[1])
