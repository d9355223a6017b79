"""What to say: a story in one statement if it can, and then whom it suspects. A liar goes through the same steps."""

from hiddenroles.agents.scripted.one_night.aims import OWN_DEATH, VILLAGE, aim_by_card
from hiddenroles.agents.scripted.one_night.mind import WOLF, Belief, Story, kind_of
from hiddenroles.agents.scripted.one_night.speech import claim, is_untold
from hiddenroles.agents.scripted.one_night.wary.aims import expects_peace, infer_aim, village_score
from hiddenroles.agents.scripted.one_night.wary.belief import POSING, infer
from hiddenroles.agents.scripted.one_night.wary.covers import report_weight, reports_of, survey
from hiddenroles.agents.scripted.one_night.wary.listening import owed_covers
from hiddenroles.agents.scripted.one_night.wary.mind import WaryMind
from hiddenroles.agents.scripted.weighing import softmax
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import has, lowest, only
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import moves
from hiddenroles.envs.one_night.config import Config

_TEMPERATURE = 0.04  # the difference in score at which one target is e times as likely as another
_LOYALTY = 0.4  # what a liar takes off the score of a seat that it believes to be a wolf
_RECKLESS = 3.0  # the boldness of a liar that need not fear the vote
_INSIDE = 3.0  # how much it prefers a lie that what it saw at night makes safe
_SURELY_ROBBED = 0.2  # it owns up only when the chance that it still holds its wolf is below this


@rule
def _tell_truth(mind: WaryMind, config: Config, weights: Array) -> bool:
    """Returns whether there was anything left to tell."""
    told, truth = mind.stories[0], mind.truth
    is_wolf = kind_of(config, truth.role) == WOLF
    unclaimed = told.role != truth.role and (is_wolf or not has(config.groups.wakers, truth.role))
    if unclaimed and (is_wolf or (mind.style.role_first != 0 and mind.laps_left > 1)):
        claim(config, truth.role, 1.0, weights)  # a wolf's reports would otherwise pass for a villager's
        return True
    reports = 0
    for action in range(config.first[moves.SAY_SAW], config.first[moves.SAY_ACCUSE]):
        in_order = truth.drew == told.drew or config.kind[action] == moves.SAY_TOOK_SPARE
        if (in_order or truth.drew == NONE) and is_untold(mind, config, action):
            weights[action] = 1.0
            reports += 1
    if not reports and unclaimed and not told.could_be:
        claim(config, truth.role, 1.0, weights)
        return True
    return reports > 0


@rule
def _prudence(mind: WaryMind, config: Config, kind: int, seat: int, role: int, second: int) -> float:
    """How its own night changes the worth of a false report."""
    truth, hostile = mind.truth, kind == moves.SAY_AWAKE or kind_of(config, role) == WOLF
    if kind == moves.SAY_SPARES:
        seen = role in (truth.spare, truth.second_spare) and second in (NONE, truth.spare, truth.second_spare)
        return _INSIDE if seen else 1.0
    if seat == NONE or kind == moves.SAY_SWITCHED:
        return 1.0
    if kind == moves.SAY_PARTNER:  # only an ally will agree
        return _INSIDE if has(truth.awake | truth.partners, seat) else 0.1
    if has(truth.awake, seat):
        return 0.0 if hostile else _INSIDE if mind.named[seat] == NONE else 1.0
    if (
        seat == truth.took_seat and kind_of(config, truth.took_role) == WOLF
    ):  # anything else would show it that it was robbed
        return _INSIDE if hostile else 0.1
    return _INSIDE if seat == truth.saw_seat and role == truth.saw_role else 1.0


@rule
def tell_lie(mind: WaryMind, config: Config, legal: Array, weights: Array) -> bool:
    """Begin or finish its cover story. Returns whether it has such a thing to say."""
    covers, opening, total = owed_covers(mind, config, mind.stories[0]), not mind.stories[0].could_be, 0.0
    if not covers or config.honest:
        return False
    reckless = not has(config.groups.wolves, mind.own_card)
    survey(mind, config, 0, covers, mind.style.boldness * (_RECKLESS if reckless else 1.0))
    while covers:
        cover = lowest(covers)
        covers &= covers - 1
        appeal, kinds = mind.appeal[cover], reports_of(config, cover) & mind.sayable
        if cover in (mind.truth.spare, mind.truth.second_spare) and not reckless:
            appeal *= _INSIDE  # nobody can contest it
        elif cover == mind.truth.role and mind.truth.became != NONE:
            appeal *= _INSIDE * _INSIDE  # and it need only misname its new card
        role_first = mind.style.role_first != 0 and mind.laps_left > 1 and not has(config.groups.wakers, cover)
        if opening and (role_first or not kinds):
            claim(config, cover, appeal * mind.reports[cover], weights)
            total += appeal * mind.reports[cover]
            continue
        while kinds:
            kind = lowest(kinds)
            kinds ^= only(kind)
            for action in actions_of(config, kind):
                seat, role, second = config.target[action], config.subject[action], config.second_subject[action]
                weight = appeal * report_weight(mind, config, cover, kind, seat, role, second)
                weight *= _prudence(mind, config, kind, seat, role, second) * legal[action]
                weights[action] += weight
                total += weight
    return total > 0


@rule
def _evidence(story: Story, config: Config, woke: bool) -> tuple[int, int]:
    """The seats that a night shows to hold wolves, and not to. An opinion against either would be a lie."""
    wolves, others = story.awake, only(config.players) - 1 & ~story.awake if woke else 0
    given = story.role if story.drew == NONE else story.drew
    for seat, role in ((story.saw_seat, story.saw_role), (story.took_seat, given)):
        if seat != NONE:
            is_wolf = kind_of(config, role) == WOLF
            wolves = wolves | only(seat) if is_wolf else wolves & ~only(seat)
            others = others & ~only(seat) if is_wolf else others | only(seat)
    others |= story.partners
    # What it knew of one switched card may now hold for either seat.
    wolves |= story.switched if wolves & story.switched else 0
    others |= story.switched if others & story.switched else 0
    return int(wolves), int(others)


@rule
def give_opinion(
    mind: WaryMind, config: Config, belief: Belief, sincere: bool, lying: bool, legal: Array, weights: Array
) -> None:
    """It says nothing against its night if `sincere`, and else nothing against its story. `lying` spares the wolves."""
    told = mind.stories[0]
    wolves, others = _evidence(mind.truth if sincere else told, config, mind.woke != 0 if sincere else told.awake != 0)
    if expects_peace(config, belief) and not wolves:
        weights[config.first[moves.SAY_PEACE]] = 1.0
        return
    if told.promise != NONE:
        return
    first, stop = config.first[moves.SAY_ACCUSE], config.first[moves.SAY_ACCUSE + 1]
    for action in range(first, stop):
        seat = config.target[action]
        weights[action] = village_score(mind, config, belief, seat)
        weights[action] -= _LOYALTY * mind.private.wolf[seat] if lying else 0.0
    softmax(weights, mind.everything, first, stop, _TEMPERATURE)
    for action in range(first, stop):
        seat, share = config.target[action], weights[action]
        repeats = mind.conduct[0].target == seat
        if repeats or has(others, seat) or not legal[action]:
            weights[action] = 0.0
            # A promise binds it, so it makes one only on its last turn.
            weights[action - first + config.first[moves.SAY_VOTE] if mind.laps_left == 1 else moves.PASS_ACTION] += (
                share
            )


@rule
def _is_said_to_be_robbed(mind: WaryMind, config: Config) -> bool:
    for seat in range(1, config.players):
        if mind.stories[seat].took_seat == 0 and not has(mind.truth.awake, seat):
            return True
    return False


@rule
def speak(mind: WaryMind, config: Config, legal: Array, weights: Array) -> None:
    sincere = aim_by_card(mind, config) == VILLAGE
    if sincere and _tell_truth(mind, config, weights):
        return
    exposed = has(config.groups.wolves, mind.own_card) and _is_said_to_be_robbed(mind, config)
    if not sincere and not exposed and tell_lie(mind, config, legal, weights):
        return
    aim = infer_aim(mind, config)
    if exposed and not mind.conduct[0].confessed:
        if mind.private.wolf[0] < _SURELY_ROBBED and kind_of(config, mind.truth.role) == WOLF:
            claim(config, mind.truth.role, 1.0, weights)
            return
        if tell_lie(mind, config, legal, weights):
            return
    if mind.style.talks_once or not has(mind.sayable, moves.SAY_ACCUSE):
        return
    if aim == VILLAGE:
        give_opinion(mind, config, mind.private, sincere, False, legal, weights)
        return
    infer(mind, config, mind.public, POSING)
    give_opinion(mind, config, mind.public, sincere, aim != OWN_DEATH, legal, weights)
