"""What to say: first a story, true or false, and then opinions."""

from hiddenroles.agents.scripted.one_night import aims, lies
from hiddenroles.agents.scripted.one_night.mind import WOLF, Mind, kind_of
from hiddenroles.agents.scripted.weighing import rescale
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import has, only
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import moves, roles
from hiddenroles.envs.one_night.config import Config


@rule
def is_untold(mind: Mind, config: Config, action: int) -> bool:
    """Whether `action` is a true report that the player has not made."""
    truth, told, kind = mind.truth, mind.stories[0], config.kind[action]
    seat, role, second = config.target[action], config.subject[action], config.second_subject[action]
    if kind == moves.SAY_SAW:
        return told.saw_seat == NONE and seat == truth.saw_seat and role == truth.saw_role
    if kind == moves.SAY_TOOK:
        return told.took_seat == NONE and seat == truth.took_seat and role == truth.took_role
    if kind == moves.SAY_TOOK_SPARE:
        return told.drew == NONE and role == truth.drew
    if kind == moves.SAY_AWAKE:
        return has(truth.awake & ~told.awake, seat) and (truth.took_role == NONE or told.took_seat != NONE)
    if kind == moves.SAY_SWITCHED:
        return not told.switched and bool(truth.switched == only(seat) | only(config.second_target[action]))
    if kind == moves.SAY_PARTNER:
        return bool(truth.alone and not told.alone) if seat == NONE else has(truth.partners & ~told.partners, seat)
    if kind == moves.SAY_BECAME:
        return told.became == NONE and role == truth.became
    if told.spare != NONE:
        return False
    if role == truth.spare and (second == NONE or second == truth.second_spare):
        return True
    return bool(role == truth.second_spare and (second == NONE or second == truth.spare))


@rule
def claim(config: Config, role: int, weight: float, weights: Array) -> None:
    if role != NONE:
        weights[config.first[moves.SAY_ROLE] + config.role_column[role]] += weight


@rule
def _tell_truth(mind: Mind, config: Config, weights: Array) -> bool:
    """Returns whether there was anything left to tell."""
    told, role = mind.stories[0], mind.truth.role
    may_claim = told.role != role and role != roles.CIA
    if may_claim and kind_of(config, role) == WOLF:  # without this, its reports would pass for a villager's
        claim(config, role, 1.0, weights)
        return True
    reports = 0
    for action in range(config.first[moves.SAY_SAW], config.first[moves.SAY_ACCUSE]):
        if is_untold(mind, config, action):
            weights[action] = 1.0
            reports += 1
    if may_claim and (reports < mind.laps_left if reports else not told.could_be):
        claim(config, role, 100.0 if mind.style.role_first else 0.33, weights)
        return True
    return reports > 0


@rule
def _point_at_target(mind: Mind, config: Config, aim: int, share: float, legal: Array, weights: Array) -> None:
    """Accuse, or in the last lap perhaps announce the vote."""
    announcing = 0.4 if mind.laps_left == 1 and aim != aims.OWN_DEATH else 0.0
    for kind, part in ((moves.SAY_ACCUSE, 1 - announcing), (moves.SAY_VOTE, announcing)):
        aims.choose_target(mind, config, aim, kind, legal, weights)
        rescale(weights, config.first[kind], config.first[kind + 1], share * part)


@rule
def _give_opinion(mind: Mind, config: Config, legal: Array, weights: Array) -> None:
    if aims.expects_peace(mind, config):
        for action in actions_of(config, moves.SAY_PEACE):
            weights[action] = 1.0
        return
    suspicion = 0.0
    for action in actions_of(config, moves.SAY_VOUCH):
        wolf = mind.private.wolf[config.target[action]]
        suspicion = wolf if wolf > suspicion else suspicion
        weights[action] = 0.1 if wolf < 0.05 and not has(mind.stories[0].vouched, config.target[action]) else 0.0
    _point_at_target(mind, config, aims.VILLAGE, 3.0 if suspicion > 0.5 else 0.3, legal, weights)
    weights[moves.PASS_ACTION] = 0.1
    if mind.stories[0].role == NONE:
        claim(config, mind.truth.role, 0.3, weights)


@rule
def _give_false_opinion(mind: Mind, config: Config, aim: int, legal: Array, weights: Array) -> None:
    """A liar's opinions."""
    told = mind.stories[0]
    _point_at_target(mind, config, aim, 1.0, legal, weights)
    for action in actions_of(config, moves.SAY_VOUCH):
        weights[action] = 0.1 if has(mind.truth.awake, config.target[action]) else 0.0
    for action in actions_of(config, moves.SAY_PEACE):
        weights[action] = 5.0 if mind.public.peace > 0.4 and aim != aims.OWN_DEATH else 0.0
    weights[moves.PASS_ACTION] = 0.05
    if told.role == NONE:
        claim(config, lies.claimed_role(told, config), 0.15, weights)
    if aim == aims.OWN_DEATH and not told.inconsistent:  # a changed story draws votes
        for action in actions_of(config, moves.SAY_ROLE):
            role = config.subject[action]
            weights[action] += 0.15 if has(config.groups.village_side & ~told.could_be, role) else 0.0


@rule
def speak(mind: Mind, config: Config, legal: Array, weights: Array) -> None:
    aim = aims.aim_by_card(mind, config)
    bold = aim == aims.OWN_DEATH or mind.own_card == roles.MADMAN or mind.style.boldness > 1
    if aim == aims.VILLAGE:
        if _tell_truth(mind, config, weights):
            return
    elif not mind.stories[0].could_be:
        lies.open_story(mind, config, bold, weights)
        return
    elif lies.finish_story(mind, config, bold, weights):
        return
    if mind.style.talks_once:
        return
    aim = aims.infer_aim(mind, config)
    if aim != aims.VILLAGE:
        _give_false_opinion(mind, config, aim, legal, weights)
    elif not _tell_truth(mind, config, weights):  # a robbed wolf owns up here
        _give_opinion(mind, config, legal, weights)
