"""What the player is playing for, and which seat it would have executed."""

from hiddenroles.agents.scripted.one_night.aims import OWN_DEATH, VILLAGE, WOLVES, aim_by_card
from hiddenroles.agents.scripted.one_night.mind import Belief
from hiddenroles.agents.scripted.one_night.wary.belief import PRIVATE, infer
from hiddenroles.agents.scripted.one_night.wary.listening import judge_all
from hiddenroles.agents.scripted.one_night.wary.mind import WaryMind
from hiddenroles.envs.core.arithmetic import has
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night.config import Config

_TANNER_RISK = 0.15  # below 1: executing an innocent seat loses as surely as executing the tanner
_FOLLOWING = 0.2  # how much more a ballot is worth for each trusted seat that means to cast the same
_OWN_WORD = 0.5  # its own last accusation, which others may be following, counts as this many seats
_PACK = 2.0  # a wolf counts its partner's word as this many seats


@rule
def infer_aim(mind: WaryMind, config: Config) -> int:
    """Work out the private belief, and return the aim: its card's, unless the talk shows that it was swapped."""
    judge_all(mind, config)
    infer(mind, config, mind.private, PRIVATE)
    aim, wolf = aim_by_card(mind, config), mind.private.wolf[0]
    if wolf > 0.5:
        return WOLVES
    if has(config.groups.wolves, mind.own_card) or (aim == OWN_DEATH and mind.private.tanner[0] < 0.3):
        return VILLAGE
    return aim


@rule
def expects_peace(config: Config, belief: Belief) -> bool:
    for seat in range(config.players):
        if belief.wolf[seat] >= belief.peace:
            return False
    return True


@rule
def _support(mind: WaryMind, config: Config, belief: Belief, target: int) -> float:
    """How many seats that it trusts have named `target`."""
    support = _OWN_WORD if mind.conduct[0].target == target else 0.0
    for seat in range(1, config.players):
        if mind.conduct[seat].target == target:
            support += mind.style.following * (1 - belief.wolf[seat] - belief.tanner[seat])
    return support


@rule
def village_score(mind: WaryMind, config: Config, belief: Belief, seat: int) -> float:
    """Ballots count only together, so of two likely wolves it takes the one that the others will."""
    worth = 1 + _FOLLOWING * _support(mind, config, belief, seat)
    return float(belief.wolf[seat] * worth - _TANNER_RISK * belief.tanner[seat])


@rule
def wolf_score(mind: WaryMind, config: Config, seat: int) -> float:
    """The innocent seat that will get most ballots. Partners reckon alike, so they choose alike."""
    score = float(mind.public.wolf[seat])
    for other in range(config.players):
        if mind.conduct[other].target == seat:
            score += 0.25 * (_PACK if other == 0 or has(mind.truth.awake, other) else mind.style.following)
    return float(score - 4 * mind.private.wolf[seat] - 2 * mind.private.tanner[seat])
