"""One Night Werewolf behind the shared interface."""

from collections.abc import Mapping
from typing import Any

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import CardUse, Game
from hiddenroles.envs.core.parts import Hunt, Parts, Schedule, TrainingDefaults
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.kernels import Rules
from hiddenroles.envs.one_night import config, features, state
from hiddenroles.envs.one_night.cast import Cast
from hiddenroles.envs.one_night.events import KINDS, kinds_for
from hiddenroles.envs.one_night.moves import action_table
from hiddenroles.envs.one_night.roles import BUILT_IN, SIDES, Role
from hiddenroles.envs.one_night.rules import legal_moves, play, start
from hiddenroles.envs.one_night.staging import store_deal
from hiddenroles.envs.one_night.twins import twin_deals
from hiddenroles.envs.one_night.words.prompt_guide import PROMPT_GUIDE, prompt_guide
from hiddenroles.envs.one_night.words.scene import build_scene
from hiddenroles.envs.one_night.words.wording import Wording

_NIGHT_TURNS = 9  # a seat's turns at night and as a hunter, in any deck of the Japanese boxes


def _hunt(roles: Mapping[str, Role]) -> Hunt:
    wolves = [key for key, role in roles.items() if role.wolf]
    return Hunt("a wolf", wolves, "hiddenroles.evaluation.deception.listeners:exact_listeners")


class OneNight(Game):
    name = "one-night"
    id = "one_night-v0"
    title = "One Night Werewolf"
    declared_options = config.OPTIONS
    sides = SIDES
    phases = state.PHASES
    endings = state.ENDINGS
    victors = ("tanner", "village", "nobody", "village", "village", "nobody", "wolves")
    highest_reward = 1
    events = KINDS
    rules = Rules(state.State.dtype, start, legal_moves, play, features.write_features)
    parts = Parts(
        Wording,
        build_scene,
        store_deal,
        twin_deals=twin_deals,
        prompt_guide=PROMPT_GUIDE,
        # A seat makes only a few choices, and must try unlikely stories.
        training=TrainingDefaults(
            schedule=Schedule(learning_rate=4e-3, entropy=0.15, imitation=0.0, anchor=0.25, confession_fine=0.05),
            steps={"fixed": 2_000_000, "self-play": 2_000_000, "league": 8_000_000, "robust": 3_000_000},
            steps_per_iteration=8192,
            curve_games=1000,
            role_block="card",
        ),
        hunt=_hunt(BUILT_IN),
        scripted="hiddenroles.agents.scripted.one_night.policy:scripted",
        simple="hiddenroles.agents.simple.one_night:simple",
        strangers="hiddenroles.agents.strangers.one_night:STRANGERS",
        table="hiddenroles.ui.table.one_night:PARTS",
        assessment="hiddenroles.evaluation.assessment.one_night:PARTS",
    )

    def __init__(self, given: Mapping[str, Any]) -> None:
        options = config.resolve(given)
        self.cast = cast = Cast(options)
        self.sides = {key: role.side for key, role in cast.roles.items()}
        self.phases = cast.phases
        self.events = kinds_for(cast.keys, cast.phases)
        self.parts = self.parts._replace(prompt_guide=prompt_guide(cast), hunt=_hunt(cast.roles))
        actions = action_table(options, cast)
        self._set_up(options, actions, features.layout(options, cast, actions), config.Config.dtype)
        config.store_options(options, cast, self.config)
        features.store_columns(cast, actions, self.layout, self.config)
        self.max_statements = self.players * options["talk_rounds"]
        self.max_moves = self.players * (max(_NIGHT_TURNS, len(cast.asked) + 1) + 1) + self.max_statements
        self.max_events = 5 * self.max_moves + 2 * len(cast.deck)

    def believed_roles(self, games: Array) -> Array:
        return games["own_card"][:, : self.players]

    def card_use(self, games: Array) -> dict[str, CardUse]:
        """A role is drawn when it is dealt to a seat, and used when that seat looks, swaps, hides or shoots."""
        seats = slice(self.players)
        acted = (games["night_move"][:, seats, 0] > 0) | (games["spares_seen"][:, seats] != NONE).any(axis=2)
        uses = {}
        for role in self.cast.deck:
            dealt = games["dealt"][:, seats] == role
            shot = (games["role"][:, seats] == role) & (games["shot"][:, seats] != NONE)
            uses[self.roles[role]] = CardUse(dealt.sum(axis=1), ((dealt & acted) | shot).sum(axis=1), dealt)
        return uses

    def milestones(self, games: Array) -> dict[str, Array]:
        wolves = self.cast.groups.wolves
        dealt, final = (wolves >> games[cards][:, : self.players].astype(int) & 1 for cards in ("dealt", "role"))
        return {
            "no wolf seated": final.sum(axis=1) == 0,
            "one wolf seated": final.sum(axis=1) == 1,
            "several wolves seated": final.sum(axis=1) > 1,
            "a wolf that changed hands": (dealt != final).any(axis=1),
            "several deaths": games["executed"] & (games["executed"] - 1) > 0,
        }


GAME = OneNight
