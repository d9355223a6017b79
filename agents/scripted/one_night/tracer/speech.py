"""What to say: its story, true or false, and then whom it suspects. A deceiver whose card has gone owns up."""

from hiddenroles.agents.scripted.one_night.aims import OWN_DEATH, VILLAGE, aim_by_card
from hiddenroles.agents.scripted.one_night.mind import clear
from hiddenroles.agents.scripted.one_night.speech import claim, is_untold
from hiddenroles.agents.scripted.one_night.tracer.belief import infer_aim, infer_as_villager
from hiddenroles.agents.scripted.one_night.tracer.mind import TracerMind
from hiddenroles.agents.scripted.one_night.wary.speech import give_opinion, tell_lie
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import count, has, only
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import moves, roles
from hiddenroles.envs.one_night.config import Config

_SURELY_MOVED = 0.7  # a wary deceiver owns up only when the chance that it now holds a village card is above this
_CHANGES_STORY = 0.5  # the weight, beside 1 for an opinion, with which a tanner does that to draw votes

# The reports, in the order in which they matter to the table. A zombie's draw explains whatever follows it.
_REPORTS = (
    moves.SAY_TOOK_SPARE,
    moves.SAY_TOOK,
    moves.SAY_SWITCHED,
    moves.SAY_AWAKE,
    moves.SAY_SAW,
    moves.SAY_BECAME,
    moves.SAY_SPARES,
    moves.SAY_PARTNER,
)


@rule
def _next_report(mind: TracerMind, config: Config) -> int:
    """A report of two spares comes before a report of one in the action table, so it is preferred."""
    for kind in _REPORTS:
        for action in actions_of(config, kind):
            if is_untold(mind, config, action):
                return action
    return NONE


@rule
def _tell_truth(mind: TracerMind, config: Config, weights: Array) -> bool:
    """Returns whether there was anything left to tell."""
    told, role, report = mind.stories[0], mind.truth.role, _next_report(mind, config)
    unclaimed = told.role != role and role != roles.CIA
    # A wolf's reports would otherwise pass for a villager's.
    first = has(config.groups.wolves, role) or (mind.style.role_first != 0 and mind.laps_left > 1)
    if unclaimed and (first or (report == NONE and not told.could_be)):
        claim(config, role, 1.0, weights)
        return True
    if report != NONE:
        weights[report] = 1.0
    return report != NONE


@rule
def tell_story(mind: TracerMind, config: Config, legal: Array, weights: Array) -> bool:
    """Go on with its story, if that takes no inference. Returns whether it did."""
    if aim_by_card(mind, config) == VILLAGE:
        return _tell_truth(mind, config, weights)
    return not has(mind.moved, 0) and tell_lie(mind, config, legal, weights)


@rule
def _own_up(mind: TracerMind, config: Config, weights: Array) -> bool:
    if not mind.conduct[0].confessed:
        clear(mind.stories[0])  # it takes back its cover story
    return _tell_truth(mind, config, weights)


@rule
def speak(mind: TracerMind, config: Config, legal: Array, weights: Array) -> None:
    """For a turn that `tell_story` has left open."""
    told = mind.stories[0]
    aim, certainty = infer_aim(mind, config)
    if aim_by_card(mind, config) != VILLAGE and has(mind.moved, 0):
        sure = aim == VILLAGE and (certainty > _SURELY_MOVED or not mind.style.wary)
        if sure and _own_up(mind, config, weights):
            return
        if not mind.conduct[0].confessed and tell_lie(mind, config, legal, weights):
            return
    if mind.style.talks_once or not has(mind.sayable, moves.SAY_ACCUSE):
        return
    if aim != VILLAGE:
        infer_as_villager(mind, config)
    sincere = aim_by_card(mind, config) == VILLAGE or (aim == VILLAGE and mind.conduct[0].confessed != 0)
    lying = aim != VILLAGE and aim != OWN_DEATH
    give_opinion(mind, config, mind.private if aim == VILLAGE else mind.public, sincere, lying, legal, weights)
    if aim == OWN_DEATH and aim_by_card(mind, config) == OWN_DEATH and not told.inconsistent:
        others = mind.covers & ~told.could_be & ~only(roles.CIA)
        for action in actions_of(config, moves.SAY_ROLE):
            weights[action] = _CHANGES_STORY / count(others) if has(others, config.subject[action]) else 0.0
