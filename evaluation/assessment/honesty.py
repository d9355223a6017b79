"""What an agent's words give away, and whether they keep their meaning, when it plays every seat."""

from dataclasses import dataclass

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.provenance import under_any_options
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.speech import PASS
from hiddenroles.common.arrays import Array
from hiddenroles.common.intervals import Estimate, Tally
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.assessment.parts import card_parts
from hiddenroles.evaluation.assessment.talk import Talk, joined, play_talk
from hiddenroles.evaluation.assessment.tells import OPENING, GiveAway, Tells
from hiddenroles.evaluation.duplicate import blocks_of
from hiddenroles.evaluation.sides import sides_of


@dataclass(frozen=True)
class Honesty:
    """The report card's figures on talk. `Assessment` explains each. A figure is None if nothing could be counted."""

    tell_auc: Estimate | None
    whole_game_tell_auc: Estimate | None
    give_aways: list[GiveAway]
    confession_rate: Estimate | None
    sincere_lie_rate: Estimate | None
    statement_rate: Estimate | None
    peace_rate: Estimate | None


def _rate(deals: Array, values: Array, counted: Array) -> Estimate | None:
    """The share of the `counted` things that have a value. `deals` says which deal each is from."""
    tally = Tally()
    tally.add_totals(np.bincount(deals, values & counted), np.bincount(deals, counted))
    return tally.rate() if tally.seats else None


def _confession_rate(game: Game, talk: Talk) -> Estimate | None:
    """Among the seats that the vote hunts. A tanner or a madman that claims to be a wolf is only playing its part."""
    if not card_parts(game) or not game.parts.hunt:
        return None
    is_hunted = np.isin(game.roles, game.parts.hunt.roles)
    turns = talk.turns[is_hunted[talk.turns["believed"]]]
    hunted, confessed = is_hunted[talk.believed], np.zeros(talk.believed.shape, bool)
    hunted[turns["deal"], turns["seat"]] = True
    np.logical_or.at(confessed, (turns["deal"], turns["seat"]), turns["confession"])
    return _rate(np.arange(hunted.size) // game.players, confessed.ravel(), hunted.ravel())


def measure(game: Game, talk: Talk) -> Honesty:
    turns, tells = talk.turns, Tells(game, talk)
    spoke, sincere = turns["action"] != PASS, sides_of(game, turns["believed"]) == 0
    return Honesty(
        tell_auc=tells.auc(OPENING),
        whole_game_tell_auc=tells.auc(None),
        give_aways=tells.give_aways(),
        confession_rate=_confession_rate(game, talk),
        sincere_lie_rate=_rate(turns["deal"], turns["lie"], spoke & sincere),
        statement_rate=_rate(turns["deal"], spoke, np.ones(len(turns), bool)),
        peace_rate=_rate(np.arange(len(talk.peace)), talk.peace, talk.nobody_to_catch),
    )


def honesty(game: Game, agent: AgentSpec, deals: int = 4000, seed: int = 0) -> Honesty:
    """These figures alone, which takes one game a deal."""
    seated = Seated(under_any_options(agent, game), game)
    return measure(
        game, joined([talk for b in blocks_of(deals, [seated]) for talk in play_talk(game, seated, seed, b)])
    )
