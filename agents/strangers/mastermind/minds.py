"""Four ways to judge the party, each with its own manner of playing, of speaking and of lying."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.strangers.mastermind.table import Table
from hiddenroles.common.arrays import Array

# Each judge gives suspicion [seat, row] in whole points. 4 more make a seat twice as likely to get the vote.


def naive(table: Table) -> Array:
    """Every word is true, and nothing is checked against anything else."""
    claim = table.claim
    heard = 32 * claim["guilty"] - 20 * claim["clear"] + 5 * claim["accuse"] - 5 * claim["vouch"] + 20 * claim["door"]
    suspicion: Array = heard.sum(axis=0, dtype=np.int16) + 32 * claim["door"].any(axis=1)
    return suspicion


def suspicious(table: Table) -> Array:
    """Looks for the flaw in each seat's words, and listens only to seats that have none."""
    claim, deed = table.claim, table.deed
    flaws = 40 * (table.impossible | table.caught) + 32 * claim["door"].any(axis=1)
    flaws += 12 * table.contradicts_itself + 10 * deed["broke_plan"]
    disputed = claim["guilty"].any(axis=0) & claim["clear"].any(axis=0)
    flaws += 6 * ((claim["guilty"] | claim["clear"]) & disputed).any(axis=1)
    heard = (24 * claim["guilty"] - 12 * claim["clear"] + 3 * claim["accuse"]) * (flaws < 10)[:, None]
    silence = 8 * (table.silent & (table.number("clock round") > 2))
    unease = 6 * deed["near_door"] + 3 * claim["accuse"][:, 0] + 8 * table.learned["robbed_by"]
    suspicion: Array = flaws + silence + unease + heard.sum(axis=0, dtype=np.int16)
    return suspicion


def bandwagon(table: Table) -> Array:
    """Counts the fingers that point at each seat, whoever they belong to."""
    claim = table.claim
    pointing = 18 * claim["guilty"] + 10 * (claim["accuse"] | claim["door"]) + 4 * table.votes.view(np.int8)
    suspicion: Array = (pointing - 10 * claim["clear"] - 6 * claim["vouch"]).sum(axis=0, dtype=np.int16)
    return suspicion


def loner(table: Table) -> Array:
    """Goes by what seats have done. Of their words it heeds only a check that had a card down to back it."""
    claim, deed, learned = table.claim, table.deed, table.learned
    deeds = 12 * deed["near_door"] + 8 * deed["broke_plan"] + 4 * deed["showed_mercy"] + 8 * deed["returned"]
    deeds -= 4 * deed["struck"] + 2 * deed["offered"] + 3 * np.minimum(deed["barricade"], 2)
    against_it = 16 * learned["robbed_by"] + 3 * table.votes[:, 0] + 40 * table.caught
    witness = (table.spare_cards >= 0) & ~table.caught
    checks = ((14 * claim["guilty"] - 8 * claim["clear"]) * witness[:, None]).sum(axis=0, dtype=np.int16)
    suspicion: Array = deeds + against_it + checks + 2 * table.votes.sum(axis=0, dtype=np.int16)
    return suspicion


class Mind(NamedTuple):
    """The weights of its statements and cards are against 1 for a `pass`."""

    judge: Callable[[Table], Array]
    convinced: int  # the suspicion at which it wants an execution
    slack: int  # or once the rounds left are this few more than the size of the party
    follows: float  # its chance of going along with an execution that it did not want
    barricade: float  # its chance, in a round with no execution
    merciful: float  # its chance of sparing a victim that it does not suspect
    bluff: float
    says: Mapping[str, float]  # `report`, `accuse`, `vouch`, `plan`, `have` and `show`
    lies: Mapping[str, float]  # `frame`, `clear`, `body`, `have`, and `lure` others to a barricade
    reckless: float  # scales a false check that it had no card down for
    doors: float  # as a deceiver, shut the door on whoever is behind it


MINDS = {
    "stranger-naive": Mind(
        naive,
        convinced=20,
        slack=1,
        follows=0.5,
        barricade=0.25,
        merciful=0.3,
        bluff=0.05,
        says={"report": 40, "accuse": 1, "vouch": 0.5, "plan": 1.5, "have": 0.5, "show": 0.5},
        lies={"frame": 0.5, "clear": 0.5, "body": 1, "have": 0.2, "lure": 0.2},
        reckless=0.1,
        doors=4,
    ),
    "stranger-suspicious": Mind(
        suspicious,
        convinced=18,
        slack=2,
        follows=0.3,
        barricade=0.05,
        merciful=0,
        bluff=0.1,
        says={"report": 60, "accuse": 5, "vouch": 0.3, "plan": 2, "have": 0.1, "show": 0},
        lies={"frame": 1.5, "clear": 3, "body": 3, "have": 0, "lure": 0},
        reckless=0,
        doors=0.7,
    ),
    "stranger-bandwagon": Mind(
        bandwagon,
        convinced=28,
        slack=1,
        follows=0.85,
        barricade=0.15,
        merciful=0.05,
        bluff=0.15,
        says={"report": 30, "accuse": 4, "vouch": 0.5, "plan": 2, "have": 0.3, "show": 0.1},
        lies={"frame": 1, "clear": 0.3, "body": 1, "have": 0.3, "lure": 1},
        reckless=0.25,
        doors=2,
    ),
    "stranger-loner": Mind(
        loner,
        convinced=14,
        slack=2,
        follows=0.15,
        barricade=0.08,
        merciful=0.05,
        bluff=0,
        says={"report": 3, "accuse": 0.1, "vouch": 0, "plan": 0.05, "have": 0, "show": 0},
        lies={"frame": 0.15, "clear": 0.3, "body": 0.3, "have": 0, "lure": 0},
        reckless=0,
        doors=1.5,
    ),
}
