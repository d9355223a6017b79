"""How many deals a report card takes, and what they would cost a language model."""

import numpy as np

from hiddenroles.agents.lookup import BuiltIn
from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.runner.transcript import TranscribedTables
from hiddenroles.common.notices import notify
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.assessment.parts import card_parts

MAX_GAMES = 10**6
_USUAL_DEALS, _USUAL_PLAYERS = 1000, 5
_TALK_PER_DEAL, _MOST_TALK = 3, 20_000  # the classifier holds all its deals in memory
_SLOWER_WITH_VIEWS, _SHORTER = 20, 10
_USUAL_CALLS = 8000  # below a model's default `max_calls`, with room for asking again
_SAMPLE = 8  # games


def talk_deals(deals: int, short: bool) -> int:
    """A short card leans on talk, which shows much in few games."""
    return min((_SHORTER if short else _TALK_PER_DEAL) * deals, _MOST_TALK)


def _policy_deals(game: Game) -> int:
    """A deal's games, and the moves in each, both grow with the seats."""
    deals = parts.deals if (parts := card_parts(game)) else _USUAL_DEALS
    return round(deals * min(1, _USUAL_PLAYERS / game.players) ** 2 / 10) * 10


def _calls_per_deal(game: Game, tables: int) -> float:
    """If the model makes as many decisions in a seat as `scripted` does."""
    sample = TranscribedTables(game, _SAMPLE, logged=False)
    stand_in = Seated(BuiltIn("scripted" if game.parts.scripted else "random"), game)
    Runner(sample, [stand_in]).start(sample.rows, 0, sample.rows).play()
    per_seat = float(np.mean([len(sample.decisions(row)) for row in range(_SAMPLE)])) / game.players
    return per_seat * (tables * (2 * game.players - 1) + _TALK_PER_DEAL * game.players)


def default_deals(game: Game, agent: Seated, tables: int) -> int:
    if not agent.reads_views:
        return _policy_deals(game)
    deals = _policy_deals(game) // _SLOWER_WITH_VIEWS
    return max(1, min(deals, int(_USUAL_CALLS / _calls_per_deal(game, tables))) if agent.clients else deals)


def short_deals(game: Game, evaluated: int) -> int:
    """For the card that ends training, after an evaluation on so many deals."""
    return max(1, min(_policy_deals(game) // _SHORTER, evaluated // (2 * _SHORTER)))


def state_cost(game: Game, agent: Seated, tables: int, deals: int) -> None:
    """Before any call is paid for."""
    for name, client in agent.clients:
        calls, cap = round(deals * _calls_per_deal(game, tables)), client.settings.max_calls
        beyond = f"; it will stop at max_calls={cap}, so raise that or play fewer deals" if calls > cap else ""
        notify(f"{deals:,} deal(s) at each of {tables} tables will take about {calls:,} calls to {name}{beyond}")
