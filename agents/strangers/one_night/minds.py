"""Four ways to judge the talk, each with its own manner of speaking and of lying."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.strangers.one_night.table import Table
from hiddenroles.common.arrays import Array


class Verdict(NamedTuple):
    suspicion: Array  # [seat, row] whole points; 4 more make a seat twice as likely to get the vote
    peace: Array  # [row] whether the talk has persuaded it that no wolf is seated
    believed: Array  # [seat, row] whether it would take the seat's word for a switch


def _courts_the_vote(table: Table) -> Array:
    """[seat, row] A wolf keeps to one story, so a seat that tells two is taken for the tanner, if the deck has one."""
    courts: Array = table.changed_story & bool(table.deck.tanners)
    return courts


def naive(table: Table) -> Verdict:
    """Every word is true, and nothing is checked against anything else."""
    ever = table.ever
    heard = 28 * table.found_wolf - 16 * table.found_none + 6 * table.accused - 6 * table.vouched
    suspicion = heard.sum(axis=0) + 48 * ever.confesses - 10 * (ever.claims & table.deck.village != 0)
    suspicion -= 8 * ever.reports * (1 - ever.confesses)
    wolf_named = table.found_wolf.any(axis=(0, 1)) | ever.confesses.any(axis=0)
    return Verdict(suspicion, (ever.calls_peace | ever.empties_table).any(axis=0) & ~wolf_named, table.told)


def suspicious(table: Table) -> Verdict:
    """Looks for the flaw in each story, and listens only to seats whose story has none."""
    ever = table.ever
    flaws = 48 * ever.confesses + 40 * table.caught + 32 * table.changed_story + 3 * table.contested
    flaws += 6 * table.disputes.any(axis=1) + 10 * table.disputes.any(axis=0)
    silence = ~table.told * (8 + 6 * (ever.passes != 0))
    credible = (flaws < 12)[:, None]
    heard = (20 * table.found_wolf - 12 * table.found_none + 2 * table.accused) * credible
    suspicion = flaws + silence + heard.sum(axis=0) - 16 * table.proven - 8 * ever.reports * credible[:, 0]
    suspicion = np.where(_courts_the_vote(table), 12 * ever.confesses, suspicion + 4 * table.accused[:, 0])
    return Verdict(suspicion, ever.empties_table.any(axis=0) & (flaws < 6).all(axis=0), flaws < 12)


def bandwagon(table: Table) -> Verdict:
    """Counts the fingers that point at each seat, whoever they belong to."""
    ever = table.ever
    pointing = np.maximum(np.maximum(16 * table.found_wolf, 14 * table.promised), 10 * table.accused)
    backing = np.maximum(10 * table.found_none, 6 * table.vouched)
    suspicion = (pointing - backing).sum(axis=0) + 16 * ever.confesses + table.contested - 4 * ever.reports
    suspicion += 8 * table.caught
    for_peace = (ever.calls_peace + 2 * ever.empties_table).sum(axis=0)
    return Verdict(suspicion, for_peace > np.maximum(1, pointing.any(axis=1).sum(axis=0)), ~pointing.any(axis=0))


def loner(table: Table) -> Verdict:
    """Believes its own cards, and reports of the night that it has no ground to doubt. Opinions count for nothing."""
    ever = table.ever
    witness = (ever.reports != 0) & ~table.caught & ~table.changed_story & (table.proven | (table.contested == 0))
    heard = (24 * table.found_wolf - 16 * table.found_none) * witness[:, None]
    flaws = (40 * table.caught + 16 * table.changed_story) * ~_courts_the_vote(table)
    suspicion = heard.sum(axis=0) + flaws - 12 * witness - 16 * table.proven
    return Verdict(suspicion, (witness & (ever.empties_table != 0)).any(axis=0), witness)


class Mind(NamedTuple):
    """The weights of its statements are against 1 for a `pass`."""

    judge: Callable[[Table], Verdict]
    looks_at_spares: float  # the share of its looks
    introduce: float  # say its role, when it has told nothing yet
    report: float  # tell of its look or swap
    accuse: float
    vouch: float
    promise: float  # announce its vote, in the last lap
    lies: Mapping[str, float]  # how often it picks each cover, as `player.cover` names them
    daring: float  # scales a lie that claims a role whose cards are all spoken for


MINDS = {
    "stranger-naive": Mind(
        naive,
        looks_at_spares=0.3,
        introduce=8,
        report=40,
        accuse=3,
        vouch=1,
        promise=1,
        lies={"plain": 10, "power": 1, "clear": 1.5, "frame": 1, "spares": 1, "took": 1, "peace": 0.1, "dodge": 8}
        | {"switch": 0.5, "became": 1},
        daring=0.7,
    ),
    "stranger-suspicious": Mind(
        suspicious,
        looks_at_spares=0.45,
        introduce=60,
        report=200,
        accuse=8,
        vouch=0.3,
        promise=3,
        lies={"plain": 8, "power": 0.7, "clear": 3, "frame": 1.5, "spares": 2.5, "took": 3, "peace": 0.15}
        | {"switch": 3, "became": 2},
        daring=0.25,
    ),
    "stranger-bandwagon": Mind(
        bandwagon,
        looks_at_spares=0.2,
        introduce=5,
        report=60,
        accuse=8,
        vouch=2,
        promise=24,
        lies={"plain": 8, "power": 1, "clear": 1, "frame": 3, "spares": 0.5, "took": 1, "peace": 0.1}
        | {"switch": 2, "became": 0.5},
        daring=1,
    ),
    "stranger-loner": Mind(
        loner,
        looks_at_spares=0.35,
        introduce=0.3,
        report=12,
        accuse=0.3,
        vouch=0,
        promise=0.1,
        lies={"plain": 4, "power": 0.2, "clear": 1.5, "frame": 1, "spares": 2, "took": 2, "peace": 0.2}
        | {"switch": 1, "became": 2},
        daring=0.1,
    ),
}
