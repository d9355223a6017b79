"""How varied, quick and exact sampled worlds are. These are docs/beliefs.md's figures on sampling.

python benchmarks/worlds.py [--games 6] [CASE ...]
"""

import argparse
import itertools
import resource
import time
from collections.abc import Iterator

import numpy as np

from hiddenroles.agents.beliefs.evidence import DEFAULT_NOISE, NoisyModel
from hiddenroles.agents.beliefs.observed import Observed
from hiddenroles.agents.beliefs.one_night import marginals
from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation.beliefs import sample_worlds

TWELVE = "gj_hunter zombie seer thief vampire tengu nurarihyon witch great_wolf hunter cia tanner"
CASES = {
    "monster-10": ("one-night", {"edition": "monster", "players": 10}),
    "monster-5": ("one-night", {"edition": "monster"}),  # its nights are listed, so it shows what variety is right
    "twelve-roles": ("one-night", {"players": 10, "deck": TWELVE.split()}),
    "mastermind": ("mastermind", {}),
}


def views_of(game: Game, number: int) -> Iterator[list[Event]]:
    """One seat's views of a game of `scripted`, at each of its decisions."""
    tables, agent, seat = (
        Tables(game, 1, logged=True, skip_forced=True),
        Seated("scripted", game),
        number % game.players,
    )
    tables.start(tables.rows, 0, np.array([number]))
    while tables.seats[0] != NONE:
        if tables.seats[0] == seat:
            yield tables.view(0, game.agents[seat])
        tables.move(tables.rows, agent.choose(tables, tables.rows))


def variety(name: str, games: int) -> None:
    """Worlds are distinct if their secrets differ now: in One Night the cards and what each seat knows of them."""
    game, found = make_game(*CASES[name]), []
    sample_worlds(next(views_of(game, 0)), 1)  # compiles
    for number in range(games):
        views = list(views_of(game, number))
        for view in (views[0], views[len(views) // 2], views[-1]):
            started = time.process_time()
            worlds = sample_worlds(view, 100, seed=number)
            seconds = time.process_time() - started
            secrets = {
                (w.state().tobytes(), *(w.observe(a)["observation"].tobytes() for a in game.agents)) for w in worlds
            }
            found.append((len(secrets), seconds))
    for moment, (distinct, seconds) in zip(
        ("first", "middle", "last"), np.reshape(found, (-1, 3, 2)).transpose(1, 2, 0), strict=True
    ):
        print(
            f"{name}, {moment} decision: median {np.median(distinct):.0f} of 100, fewest {distinct.min():.0f};",
            end=" ",
        )
        print(f"median {np.median(seconds):.2f} s, longest {seconds.max():.2f} s", flush=True)
    print(f"  the process has peaked at {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def exactness(games: int) -> None:
    """The sampler is made to answer where the nights can be listed too."""
    for edition, players in (("classic", 7), ("monster", 5), ("ultimate", 5)):
        game, gaps, errors = make_game("one-night", {"edition": edition, "players": players}), [], []
        for number, moment in itertools.product(range(games), (-2, -1)):
            observed = Observed(CheckedView(list(views_of(game, number))[moment]), talk_only=True)
            model = NoisyModel("scripted", game, DEFAULT_NOISE)
            (exact, _), (sampled, error) = marginals(observed, model), marginals(observed, model, limit=0)
            gaps.append(np.abs(sampled[-1] - exact[-1]).max())
            errors.append(error)
        worst = np.argmax(gaps)
        print(f"{edition}, {players} players: the largest gap to the exact posterior, and the stated error:")
        print(f"  median {np.median(gaps):.3f}, {np.median(errors):.3f}; worst {gaps[worst]:.3f}, {errors[worst]:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", default=[*CASES, "exact"])
    parser.add_argument("--games", type=int, default=6)
    given = parser.parse_args()
    for case in given.cases:
        exactness(given.games) if case == "exact" else variety(case, given.games)
