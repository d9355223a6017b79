"""How well a bot plays with strangers, and whether its words keep their meaning. Five players, 95% intervals.

    python benchmarks/bots.py GAME [BOT [TWIN]]

BOT is `trained` unless given. TWIN is the same recipe's bot from another seed, to be mixed with it at one table.
"""

import sys

import numpy as np

from hiddenroles.agents.runner.loop import play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.scripted.styles import HELD_OUT
from hiddenroles.common.arrays import Array
from hiddenroles.common.intervals import Estimate, Tally
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.sides import believed_sides, side_names, victories
from hiddenroles.training.lies import tally_lies

DEALS = 20_000
SEED = 1000  # not a training run's, so that no choice between runs was made on these deals
REPORTS = ("say role", "say saw", "say spares", "say took", "say awake")


def moves_starting(game: Game, prefixes: tuple[str, ...]) -> Array:
    return np.array([name.startswith(prefixes) for name in game.action_names])


def play(game: Game, *bots: object, seats: Array | None = None) -> Tables:
    return play_games(game, [Seated(bot, game) for bot in bots], SEED, np.arange(DEALS), seats)


def muted(game: Game, bot: str) -> object:
    policy, talk = Seated(bot, game).agent, moves_starting(game, ("say",))

    def silent(observation: Array, action_mask: Array) -> Array:
        probabilities = policy(observation, action_mask)
        probabilities[action_mask[:, talk].any(axis=1)] = moves_starting(game, ("pass",))
        return probabilities

    return silent


def village_wins(tables: Tables) -> Array:
    return victories(tables.game, tables.games)["village"].astype(int)


def mean_of(values: Array, lowest: int = 0) -> Estimate:
    tally = Tally()
    tally.add(values)
    return tally.estimate(lowest, 1)


def print_village_reports(where: str, tables: Tables, own: Array) -> None:
    """`own[game, seat]` is true in the bot's seats."""
    game = tables.game
    villagers = own & (believed_sides(game, tables.games) == side_names(game).index("village"))
    tally = tally_lies(tables, villagers, moves_starting(game, REPORTS))
    print(f"village reports that are lies, {where}: {tally.rate()}; {tally.seats / villagers.sum():.2f} reports a seat")


def print_talk(game: Game, bot: str, twin: str | None) -> None:
    own_table = play(game, bot)
    print_village_reports("at its own table", own_table, np.ones((DEALS, game.players), bool))
    seats = np.random.default_rng(SEED).integers(2, size=(DEALS, game.players))
    print_village_reports("mixed with scripted", play(game, "scripted", bot, seats=seats), seats == 1)
    wins = village_wins(own_table)
    print(f"village wins at its own table: {mean_of(wins)}")
    print(f"muted: {mean_of(village_wins(play(game, muted(game, bot))) - wins, -1):+.3f}")
    if twin:
        mixed = village_wins(play(game, bot, twin, seats=seats))
        print(f"mixed with its twin, against its own table: {mean_of(mixed - wins, -1):+.3f}")
        print(f"against the twin's own table: {mean_of(mixed - village_wins(play(game, twin)), -1):+.3f}")


def main() -> None:
    name, bot, twin = (*sys.argv[1:], *("trained", None)[len(sys.argv) - 2 :])
    for against in ("scripted", HELD_OUT):
        report = evaluate(name, bot, against=against, games=DEALS // 2, seed=SEED)
        print(f"lift against {against}: {report.lift:+.3f}")
        for role, scores in report.by_role.items():
            print(f"  as {role}: {scores.lift:+.3f}")
    if name == "one-night":
        print_talk(make_game(name, {}), bot, twin)


if __name__ == "__main__":
    main()
