"""A stranger's move in each phase of Mastermind."""

import itertools

import numpy as np

from hiddenroles.agents.strangers.mastermind.aims import Aims
from hiddenroles.agents.strangers.mastermind.minds import Mind
from hiddenroles.agents.strangers.mastermind.moves import Moves, Weights
from hiddenroles.agents.strangers.mastermind.speech import speak
from hiddenroles.agents.strangers.policy import Choice, Decision, Features, Stranger, favour, normalised
from hiddenroles.envs.core.game import Game

_DECEIVER_BLUFFS = 0.25  # more than an explorer, so that it has a card down to back a false check
_SUMMONS = {"play tentacles": 64, "play obstacles": 16, "play weight_limit": 4, "pass": 0.01}


class MastermindStranger(Stranger):
    def __init__(self, game: Game, mind: Mind) -> None:
        decisions: dict[Decision, list[str]] = {
            self._talk: ["discuss", "debate", "strike_debate", "obstacle_debate"],
            self._lay_instant: ["instant"],
            self._lay_card: ["card"],
            self._deliberate: ["act", "consent", "vote", "offer", "strike_vote", "mercy"],
            self._summon: ["summon"],
        }
        super().__init__(game, decisions, self._react)
        self._mind, self._moves = mind, Moves(game)
        self._head_start = game.options["chase_rooms"]
        self._attack = np.array([[weapon.attack] for weapon in self._moves.weapons.values()])
        phases, roles = game.layout.axes["phase"], game.layout.axes["role"]
        self._reactions = np.zeros((len(game.action_names), len(phases), len(roles)))
        for (row, phase), (column, role) in itertools.product(enumerate(phases), enumerate(roles)):
            actions, weights = self._moves.weigh(1, self._reaction(game, phase, role))
            self._reactions[actions, row, column] = weights[:, 0]

    def _reaction(self, game: Game, phase: str, role: str) -> Weights:
        """For a phase in which only its role matters. It spends the cheapest card that will do."""
        weapons = self._moves.weapons
        use = {f"use {name}": 2.0 ** (3 - max(weapon.attack, weapon.defence)) for name, weapon in weapons.items()}
        use["use break_obstacle"] = 64
        jokers = {"use hero": 1e-3, "use true_mastermind": 1e-3}  # in the open, these give the mastermind away
        plays_dead = role == "mastermind" and game.options["monster_spares_mastermind"]
        if phase == "back":
            return {"back explorer" if role == "explorer" else "back mastermind": 1}
        if phase == "return":
            return {"return": 1, "lurk": 4}
        if phase == "obstacle":
            return use | {"pass": 2 if role == "explorer" else 64}
        if (phase in ("barrier", "hero") and role != "explorer") or (phase in ("door", "untie") and plays_dead):
            return {"pass": 1}
        return use | jokers

    def _react(self, features: Features) -> Choice:
        weights = self._reactions[:, features.block("phase").argmax(axis=0), features.own("role").argmax(axis=0)]
        return Choice(np.arange(len(weights)), weights)

    def _talk(self, features: Features) -> Choice:
        return speak(Aims(features, self._mind), self._moves)

    def _deliberate(self, features: Features) -> Choice:
        """These phases share most of their work, and each has moves of its own."""
        aims = Aims(features, self._mind)
        return self._moves.weigh(aims.rows, {**self._plan(aims), **self._execution(aims), **self._blow(aims)})

    def _plan(self, aims: Aims) -> Weights:
        """It keeps its word, unless that was a lure."""
        promised = np.array([aims.plan["barricade"][0], aims.plan["search"][0], aims.plan["execute"][0]])
        weights = np.where(promised.any(axis=0), promised, aims.intention)
        if self._mind.lies["lure"]:
            traps = ~aims.sincere & (aims.number("hand +0 close_door") > 0)
            weights[1] += traps * weights[0]
            weights[0] *= ~traps
        return {"act PLAN": weights}

    def _execution(self, aims: Aims) -> Weights:
        agrees = np.where(aims.wants_execution | aims.action["execute"][0], 1, self._mind.follows * aims.may_execute)
        return {"consent yes": agrees, "consent no": 1 - agrees, "vote +K": aims.target}

    def _blow(self, aims: Aims) -> Weights:
        """Its strongest weapon, and the strongest offer. It never offers a joker."""
        spares, offers = aims.spares_victim, aims.features.block("offer")
        held = aims.hand[self._moves.weapon_cards] & (self._attack > 0)
        return {
            "offer WEAPON": (1 - spares) * favour(16 * self._attack, held),
            "strike +K": (1 - spares) * favour(16 * offers.astype(np.int16), offers > 0),
            "bind": spares,
            "play mercy": spares,
            "pass": np.where(aims.number("phase mercy"), 1 - spares, spares),
        }

    def _lay_instant(self, features: Features) -> Choice:
        """It draws what it can, unless it hopes for an execution, which would throw the card away."""
        aims = Aims(features, self._mind)
        draws = 20.0 * ~aims.action["execute"][0]
        wants_hint = aims.sincere & aims.hand[self._moves.weapon_cards].any(axis=0)
        weights: Weights = {
            "pass": 1,
            "play smart_search hint": draws * (aims.number("deck_size hint") > 0) * (aims.sincere + 3 * wants_hint),
            "play smart_search weapon": draws * (aims.number("deck_size weapon") > 0),
            "play quick_search": draws * (aims.number("deck_size search") > 0),
            "play desperate_search": draws * (aims.number("clock round") > 1),
            "play bluff": self._mind.bluff / 2,
        }
        return self._moves.weigh(aims.rows, weights)

    def _lay_card(self, features: Features) -> Choice:
        aims, mind = Aims(features, self._mind), self._mind
        mark, learned, sincere, deceives = aims.mark, aims.learned, aims.sincere, ~aims.sincere
        hunts = sincere & (aims.number("chase exposed") == 0)
        unknown = ~(aims.guilty | learned["clear"])
        bodies = ~(mark["party"] | mark["victim"] | learned["dead"] | learned["clear"])
        buried = (aims.claim["dead"] & (aims.enmity < mind.convinced)[:, None]).any(axis=0)
        # A seat that was struck is seldom alive, and nor is one whose body a trusted seat has checked.
        lurking = aims.enmity - 8 * aims.deed["was_struck"] - 40 * buried
        behind_door = (mark["barricading"] | mark["rescuing"]) & aims.companions
        trapped = behind_door.any(axis=0) & ~(behind_door & aims.guilty).any(axis=0)
        suspect = aims.companions & (aims.enmity >= mind.convinced)
        unhurt = ~mark["striker"].any(axis=0)
        weights: Weights = {
            "pass": 1,
            "play check_body +K": 200 * hunts * favour(lurking, bodies & ~(buried & (lurking < -20))),
            "play suspect +K": np.where(sincere, 40, 1) * favour(aims.enmity // 2, aims.companions & unknown),
            "play hero +K": 3 * (sincere & aims.guilty),
            "play mercy": 8 * aims.spares_victim * unhurt,
            "play confiscate +K": np.where(sincere, 2 * normalised(1.0 * suspect), 0.3 * aims.target),
            "play close_door": mind.doors * (deceives & trapped),
            "play reshuffle": 0.1 * deceives,
            "play bluff": mind.bluff + _DECEIVER_BLUFFS * deceives,
        }
        return self._moves.weigh(aims.rows, weights)

    def _summon(self, features: Features) -> Choice:
        weights: Weights = {
            **_SUMMONS,
            "play heal": 2 * features.column("chase wounded"),
            "play redo": 32 * (features.column("chase rooms") < self._head_start),
        }
        return self._moves.weigh(features.rows, weights)
