"""What a seat has seen and heard. These are facts; the minds decide what they are worth."""

from functools import cached_property

import numpy as np

from hiddenroles.agents.strangers.policy import Features
from hiddenroles.common.arrays import Array


class Table:
    """Each block is read when it is first wanted. Arrays are [seat, row] unless marked otherwise."""

    def __init__(self, features: Features) -> None:
        self.features = features
        self.rows = features.rows

    def _by_name(self, axis: str, values: Array) -> dict[str, Array]:
        return dict(zip(self.features.layout.axes[axis], values, strict=True))

    @cached_property
    def role(self) -> dict[str, Array]:
        """Where it is known."""
        return self._by_name("role", self.features.block("role").view(bool).swapaxes(0, 1))

    @cached_property
    def sincere(self) -> Array:
        """[row]"""
        sincere: Array = self.role["explorer"][0]
        return sincere

    @cached_property
    def mark(self) -> dict[str, Array]:
        return self._by_name("mark", self.features.block("mark").view(bool))

    @cached_property
    def companions(self) -> Array:
        """The rest of the party."""
        companions = self.mark["party"].copy()
        companions[0] = False
        return companions

    @cached_property
    def learned(self) -> dict[str, Array]:
        return self._by_name("lesson", self.features.own("learned").view(bool))

    @cached_property
    def guilty(self) -> Array:
        """Other seats that it knows to be on the mastermind's side."""
        guilty: Array = self.learned["guilty"] | self.role["mastermind"]
        guilty[0] = False
        return guilty

    @cached_property
    def claim(self) -> dict[str, Array]:
        """Each [speaker, seat named, row], as 0 or 1."""
        return self._by_name("claim", self.features.block("claim").swapaxes(0, 1))

    @cached_property
    def deed(self) -> dict[str, Array]:
        """How often."""
        return self._by_name("deed", self.features.block("deed").astype(np.int16).swapaxes(0, 1))

    @cached_property
    def votes(self) -> Array:
        """[voter, seat, row] whether it has ever voted for that seat."""
        return self.features.block("votes") > 0

    @cached_property
    def plan(self) -> dict[str, Array]:
        """The action card that each has announced."""
        return self._by_name("plan", self.features.block("plan").view(bool).swapaxes(0, 1))

    @cached_property
    def action(self) -> dict[str, Array]:
        return self._by_name("plan", self.features.block("action").view(bool).swapaxes(0, 1))

    @cached_property
    def hand(self) -> Array:
        """[card, row]"""
        return self.features.own("hand") > 0

    def number(self, feature: str) -> Array:
        """[row] one feature, by its full name."""
        return self.features.column(feature)

    @cached_property
    def spare_cards(self) -> Array:
        """Cards that it has laid in step 4, less those that its reports would have taken. Below 0 it has lied."""
        checks = (self.claim["guilty"] | self.claim["clear"]).sum(axis=1, dtype=np.int16)
        spare: Array = self.deed["laid_card"] - checks
        return spare

    @cached_property
    def impossible(self) -> Array:
        """Has reported checks that it had no card down for, the death of a seat that still walks, or the life of one
        that was left behind. An explorer that found that would have begun the chase."""
        party, gone = self.mark["party"], ~(self.mark["party"] | self.mark["victim"])
        unexposed = gone & ~self.role["mastermind"] & (self.deed["was_bound"] == 0)
        bodies = (self.claim["dead"] & party | self.claim["alive"] & unexposed).any(axis=1)
        impossible: Array = (self.spare_cards < 0) | bodies
        return impossible

    @cached_property
    def caught(self) -> Array:
        """Has reported a finding that the observer knows to be false."""
        claim, innocent = self.claim, self.learned["clear"].copy()
        innocent[0] = self.sincere & ~self.learned["cured_by"].any(axis=0)
        false = claim["guilty"] & innocent | claim["clear"] & self.role["mastermind"]
        return np.asarray((false | claim["dead"] & self.learned["alive"] & self.guilty).any(axis=1))

    @cached_property
    def contradicts_itself(self) -> Array:
        claim = self.claim
        return np.asarray((claim["guilty"] & claim["vouch"] | claim["clear"] & claim["accuse"]).any(axis=1))

    @cached_property
    def silent(self) -> Array:
        """Has said nothing about anyone."""
        claim = self.claim
        return np.asarray(~(claim["accuse"] | claim["vouch"] | claim["guilty"] | claim["clear"]).any(axis=1))
