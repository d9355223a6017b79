"""What a stranger says in a discussion. An explorer says only what it believes."""

import numpy as np

from hiddenroles.agents.strangers.mastermind.aims import Aims
from hiddenroles.agents.strangers.mastermind.moves import Moves, Weights
from hiddenroles.agents.strangers.policy import Choice, normalised
from hiddenroles.common.arrays import Array


def _reports(aims: Aims) -> Weights:
    """Its findings that it has not yet told, or a deceiver's inventions."""
    mind, learned, sincere, others = aims.mind, aims.learned, aims.sincere, aims.companions
    untold = {claim: aims.claim[claim][0] == 0 for claim in ("guilty", "clear", "dead", "accuse")}
    present = others | aims.mark["victim"]
    unjudged = untold["guilty"] & untold["clear"]
    invents = ~sincere * np.where(aims.spare_cards[0] > 0, 1, mind.reckless)
    frames = mind.lies["frame"] * untold["guilty"].all(axis=0) * aims.target * unjudged
    clears = mind.lies["clear"] * normalised((1.0 + 8 * aims.guilty) * (others & unjudged & untold["accuse"]))
    buries = mind.lies["body"] * normalised(
        (1.0 + 8 * aims.guilty) * (~(present | aims.mark["party"]) & untold["dead"])
    )
    tells = mind.says["report"] * sincere
    guilty, clear = learned["guilty"] & present, learned["clear"] & present & ~aims.guilty
    return {
        "say checked +K guilty": 4 * tells * (guilty & untold["guilty"]) + invents * frames,
        "say checked +K clear": tells * (clear & untold["clear"]) + invents * clears,
        "say body +K dead": tells * (learned["dead"] & untold["dead"]) + invents * buries,
    }


def _opinions(aims: Aims) -> Weights:
    says, mine = aims.mind.says, {claim: aims.claim[claim][0] for claim in ("accuse", "vouch", "clear", "guilty")}
    before_vote = 1 + 5 * aims.number("phase debate")
    doubted = ~(aims.sincere & aims.learned["clear"] & ~aims.guilty) & (mine["clear"] == 0)
    trusted = aims.companions & (aims.enmity < 0) & ~(aims.sincere & aims.guilty) & (mine["guilty"] == 0)
    return {
        "say accuse +K": says["accuse"] * before_vote * aims.target**2 * (doubted & (mine["accuse"] == 0)),
        "say vouch +K": says["vouch"] * normalised(1.0 * (trusted & (mine["vouch"] == 0))),
    }


def _plans_and_boasts(aims: Aims, moves: Moves) -> Weights:
    says, lies, deceives = aims.mind.says, aims.mind.lies, ~aims.sincere
    plans = says["plan"] * aims.intention
    plans[0] += lies["lure"] * (deceives & (aims.number("hand +0 close_door") > 0))
    weights: dict[str, float | Array] = {
        "say plan PLAN": plans * (aims.number("phase discuss") & aims.plan["none"][0]),
        "show WEAPON": says["show"],
    }
    for thing, cards in (("weapon", moves.weapon_cards), ("breaker", moves.breaker_cards)):
        boast = np.where(aims.hand[cards].any(axis=0), says["have"], lies["have"] * deceives)
        weights[f"say have {thing}"] = boast * (aims.number(f"boast +0 {thing}") == 0)
    return weights


def speak(aims: Aims, moves: Moves) -> Choice:
    return moves.weigh(aims.rows, {"pass": 1, **_reports(aims), **_opinions(aims), **_plans_and_boasts(aims, moves)})
