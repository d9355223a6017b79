"""Who Is the Mastermind? behind the shared interface."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import CardUse, Game
from hiddenroles.envs.core.options import check_options
from hiddenroles.envs.core.parts import Hunt, Parts
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.kernels import Rules
from hiddenroles.envs.mastermind import cards, config, features, roles, state
from hiddenroles.envs.mastermind.events import KINDS
from hiddenroles.envs.mastermind.moves import action_table
from hiddenroles.envs.mastermind.rules import legal_moves, play, start
from hiddenroles.envs.mastermind.staging import store_deal
from hiddenroles.envs.mastermind.twins import twin_deals
from hiddenroles.envs.mastermind.words.prompt_guide import PROMPT_GUIDE
from hiddenroles.envs.mastermind.words.scene import build_scene
from hiddenroles.envs.mastermind.words.wording import Wording

_DISCUSSIONS = 4  # in a round, at most


class Mastermind(Game):
    name = "mastermind"
    id = "mastermind-v0"
    title = "Who Is the Mastermind?"
    declared_options = config.OPTIONS
    sides = roles.SIDES
    phases = state.PHASES
    endings = state.ENDINGS
    victors = ("explorers",) * 3 + ("mastermind",) * 5 + ("convert alone",)
    highest_reward = 2
    events = KINDS
    rules = Rules(state.State.dtype, start, legal_moves, play, features.write_features)
    parts = Parts(
        Wording,
        build_scene,
        store_deal,
        twin_deals=twin_deals,
        prompt_guide=PROMPT_GUIDE,
        hunt=Hunt(
            "the mastermind's side",
            ("mastermind", "convert"),
            "hiddenroles.evaluation.deception.listeners:FittedListeners",
        ),
        scripted="hiddenroles.agents.scripted.mastermind.policy:scripted",
        simple="hiddenroles.agents.simple.mastermind:simple",
        strangers="hiddenroles.agents.strangers.mastermind:STRANGERS",
        table="hiddenroles.ui.table.mastermind:PARTS",
        assessment="hiddenroles.evaluation.assessment.mastermind:PARTS",
    )

    def __init__(self, given: Mapping[str, Any]) -> None:
        options = check_options(config.OPTIONS, given)
        self._set_up(options, action_table(options), features.layout(options), config.Config.dtype)
        config.store_options(options, self.config)
        features.store_seat_rows(self.config)
        players, laps = self.players, options["talk_rounds"]
        rounds = options["max_rounds"] + options["chase_rounds"]
        self.max_votes = options["max_rounds"]
        self.max_statements = rounds * _DISCUSSIONS * laps * players
        # In a round a seat has up to 3 moves a lap of talk, and 15 others; the victim and mastermind have 5.
        self.max_moves = rounds * (players * (3 * max(1, _DISCUSSIONS * laps) + 15) + 5) + players
        counts = config.counts_of(options)
        in_play = sum(counts.values()) + players * (counts["bluff"] + state.MAX_BLUFFS) + rounds
        redeals = 2 + min(2 * players, 2 * counts["reshuffle"])  # a round's reshuffles and weight limits
        self.max_events = 4 * self.max_moves + in_play * (1 + rounds * redeals)

    def candidates(self, games: Array) -> Array:
        in_party: Array = games["party"][:, None] >> np.arange(self.players) & 1 == 1
        return in_party

    def card_use(self, games: Array) -> dict[str, CardUse]:
        opening = games["opening"][:, : self.players]
        return {
            card: CardUse(games["drawn"][:, number], games["used"][:, number], opening >> number & 1 == 1)
            for number, (card, count) in enumerate(config.counts_of(self._options).items())
            if count
        }

    def holder_groups(self, games: Array) -> dict[str, Array]:
        is_mastermind = games["dealt"][:, : self.players] == roles.MASTERMIND
        return {"other seats": ~is_mastermind, "the mastermind": is_mastermind}

    def milestones(self, games: Array) -> dict[str, Array]:
        return {
            "an execution": games["executions"] > 0,
            "a locked door": games["deeds"][:, :, state.WAS_LOCKED_IN].any(axis=1),
            "a convert": games["converts"] > 0,
            "a chase": games["chase_round"] > 0,
            "a chase with tentacles": games["used"][:, cards.TENTACLES] > 0,
            "a showdown": games["rival"] != NONE,
            "an empty search deck": games["deck_size"][:, cards.SEARCH_DECK] == 0,
        }

    def lengths(self, games: Array) -> dict[str, Array]:
        return {"rounds": games["round_number"]} | super().lengths(games)


GAME = Mastermind
