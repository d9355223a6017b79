"""What the player is playing for, and whom it would like to see executed."""

from hiddenroles.agents.scripted.one_night.belief import infer
from hiddenroles.agents.scripted.one_night.mind import Mind
from hiddenroles.agents.scripted.weighing import softmax
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import has
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import roles
from hiddenroles.envs.one_night.config import Config

VILLAGE, WOLVES, OWN_DEATH = range(3)

_TEMPERATURE = 0.03  # the difference in score at which one target is e times as likely as another
_TANNER_RISK = 0.3  # below 1: executing an innocent seat loses as surely as executing the tanner


@rule
def aim_by_card(mind: Mind, config: Config) -> int:
    if mind.own_card == roles.TANNER:
        return OWN_DEATH
    return WOLVES if has(config.groups.wolf_side, mind.own_card) else VILLAGE


@rule
def infer_aim(mind: Mind, config: Config) -> int:
    """Work out the beliefs, and return the aim: its card's, unless the talk shows that it was swapped."""
    infer(mind, config, mind.private, True)
    aim, wolf, tanner = aim_by_card(mind, config), mind.private.wolf[0], mind.private.tanner[0]
    if wolf > 0.7:
        aim = WOLVES
    elif (has(config.groups.wolves, mind.own_card) and wolf < 0.3) or (aim == OWN_DEATH and tanner < 0.3):
        aim = VILLAGE
    if aim != VILLAGE:
        infer(mind, config, mind.public, False)
    return aim


@rule
def expects_peace(mind: Mind, config: Config) -> bool:
    for seat in range(config.players):
        if mind.private.wolf[seat] >= mind.private.peace:
            return False
    return True


@rule
def _support(mind: Mind, config: Config, target: int) -> float:
    """Votes count only together, so lean toward a seat that trusted others have named."""
    support = 0.25 if mind.stories[0].promise == target else 0.0
    for seat in range(1, config.players):
        story = mind.stories[seat]
        if story.promise == target or has(story.accused, target):
            support += 0.06 * mind.style.following * (1 - mind.private.wolf[seat])
    return support


@rule
def choose_target(mind: Mind, config: Config, aim: int, kind: int, legal: Array, weights: Array) -> None:
    """Spread a weight of 1 over the moves of `kind`, toward the seat that it wants executed."""
    for action in actions_of(config, kind):
        seat = config.target[action]
        if aim == VILLAGE:
            score = mind.private.wolf[seat] - _TANNER_RISK * mind.private.tanner[seat] + _support(mind, config, seat)
        elif aim == WOLVES:
            harm = 1.5 * mind.private.wolf[seat] + mind.private.tanner[seat]
            score = mind.public.wolf[seat] - harm + _support(mind, config, seat)
        else:  # a wasted vote cannot outnumber those against the tanner itself
            score = -mind.public.wolf[seat]
        weights[action] = score
    softmax(weights, legal, config.first[kind], config.first[kind + 1], _TEMPERATURE)
