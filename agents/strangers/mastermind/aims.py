"""What a seat wants, given its mind's suspicions and its own side."""

from functools import cached_property

import numpy as np

from hiddenroles.agents.strangers.mastermind.minds import Mind
from hiddenroles.agents.strangers.mastermind.table import Table
from hiddenroles.agents.strangers.policy import Features, favour
from hiddenroles.common.arrays import Array

_PROOF = 80  # points of suspicion
_ALIBI = 40  # less, since a seat that was clear can become the convert


class Aims(Table):
    def __init__(self, features: Features, mind: Mind) -> None:
        super().__init__(features)
        self.mind = mind

    @cached_property
    def enmity(self) -> Array:
        """An explorer's suspicion. A deceiver joins in against any scapegoat but its ally."""
        own = np.where(self.sincere, _PROOF * self.guilty - _ALIBI * self.learned["clear"], -2 * _PROOF * self.guilty)
        enmity: Array = self.mind.judge(self) + own
        return enmity

    @cached_property
    def target(self) -> Array:
        """Its shares of a vote."""
        return favour(self.enmity, self.companions)

    @cached_property
    def against_victim(self) -> Array:
        """[row] its enmity to this round's victim."""
        enmity: Array = (self.enmity * self.mark["victim"]).sum(axis=0)
        return enmity

    @cached_property
    def spares_victim(self) -> Array:
        """[row] the chance that it wants the victim to live."""
        doubts = self.mind.merciful * (self.sincere & (self.against_victim <= 0))
        return np.where(self.against_victim <= -_ALIBI // 2, 1.0, doubts)

    @cached_property
    def may_execute(self) -> Array:
        """[row] whether an execution could do it any good. A deceiver shuns one that it would be the victim of."""
        likeliest = np.where(self.companions, self.enmity, -_PROOF).max(axis=0)
        safe = self.sincere | (self.enmity[0] <= likeliest)
        may: Array = safe & (self.companions.sum(axis=0) >= 2) & (self.number("chase exposed") == 0)
        return may

    @cached_property
    def wants_execution(self) -> Array:
        """[row] It has a suspect, or time is running out."""
        mind = self.mind
        suspect = (self.companions & (self.enmity >= mind.convinced)).any(axis=0)
        late = self.number("clock rounds_left") <= self.mark["party"].sum(axis=0) + mind.slack
        wants: Array = (suspect | late) & self.may_execute
        return wants

    @cached_property
    def intention(self) -> Array:
        """[barricade, search or execute; row] chances."""
        mind, others = self.mind, self.companions
        called = (self.plan["execute"] & others).any(axis=0) & self.may_execute
        execute = np.where(self.wants_execution, 1, mind.follows / 2 * called)
        # A barricade doubles the others' draws, and two of them draw as well. One deceiver's door can kill both.
        joins = np.where((self.plan["barricade"] & others).sum(axis=0) == 1, mind.follows / 2, mind.barricade)
        barricade = (1 - execute) * joins * (self.number("deck_size search") > 0)
        return np.array([barricade, 1 - execute - barricade, execute])
