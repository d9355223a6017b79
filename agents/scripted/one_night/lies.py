"""Cover stories. A wolf's fits what has been said; a tanner or madman goes looking for a clash."""

from hiddenroles.agents.scripted.one_night.mind import WOLF, Mind, Story, kind_of
from hiddenroles.agents.scripted.weighing import rescale
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import fill, has, lowest
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import moves, roles
from hiddenroles.envs.one_night.config import Config

_REPORT_FIRST = 0.75  # the chance of opening with the report, which implies the role


@rule
def claimed_role(story: Story, config: Config) -> int:
    if story.role != NONE:
        return story.role
    possible = story.could_be & config.groups.village_side
    return lowest(possible) if possible else NONE


@rule
def has_reported(story: Story) -> bool:
    looked = story.saw_seat != NONE or story.spare != NONE or story.became != NONE
    return looked or story.took_seat != NONE or story.drew != NONE or story.switched | story.partners | story.alone != 0


@rule
def _count_claimants(mind: Mind, config: Config) -> None:
    fill(mind.claimants, 0, roles.MAX_ROLES, 0)
    for seat in range(1, config.players):
        role = claimed_role(mind.stories[seat], config)
        if role != NONE:
            mind.claimants[role] += 1


@rule
def _unclaimed(mind: Mind, config: Config, role: int, cover: int) -> float:
    """Copies of `role` that nobody has claimed, after the one that the liar's own cover needs."""
    copies = mind.copies[kind_of(config, role)] - (cover == role) - mind.claimants[role]
    return float(copies) if copies > 0 else 0.0


@rule
def _weigh_seat_report(mind: Mind, config: Config, action: int, cover: int, bold: bool) -> float:
    """How well it suits the liar to say that it saw, or took, this role at this seat."""
    seat, role = config.target[action], config.subject[action]
    story = mind.stories[seat]
    if kind_of(config, role) == WOLF:
        if config.kind[action] == moves.SAY_TOOK:  # that would be owning up to a wolf
            return 0.5 if mind.own_card == roles.TANNER else 0.0
        rival = has(story.could_be, cover) or story.saw_seat == 0 or has(story.accused, 0)
        return 0.0 if has(mind.truth.awake, seat) else 2.0 if rival else 0.5
    if cover == role and mind.copies[role] == 1:
        return 0.0
    if role == claimed_role(story, config) or role == mind.dealt[seat]:
        return 0.3 if bold else 2.0
    return 0.2 * _unclaimed(mind, config, role, cover) if bold or not story.could_be else 0.0


@rule
def _report_weight(mind: Mind, config: Config, action: int, cover: int, bold: bool) -> float:
    kind, role, second = config.kind[action], config.subject[action], config.second_subject[action]
    if kind == moves.SAY_SAW or kind == moves.SAY_TOOK:
        return _weigh_seat_report(mind, config, action, cover, bold)
    weight = _unclaimed(mind, config, role, cover)
    if kind == moves.SAY_TOOK_SPARE:
        return weight if has(config.groups.village_side, role) else 0.0
    if second == NONE:
        return weight
    return weight * (_unclaimed(mind, config, second, cover) - (second == role)) if weight else 0.0


@rule
def _add_reports(mind: Mind, config: Config, cover: int, bold: bool, share: float, weights: Array) -> bool:
    """Add `share` to the reports that go with `cover`. Returns whether there are any."""
    added = False
    sees_seat = has(config.groups.looks_at_seat & config.groups.village_side, cover)
    sees_spares = has(config.groups.looks_at_spares & config.groups.village_side, cover)
    for kind in range(moves.SAY_SAW, moves.SAY_TOOK_SPARE + 1):
        if kind == moves.SAY_SAW:
            part = 0.0 if not sees_seat else 0.6 if sees_spares else 1.0
        elif kind == moves.SAY_SPARES:
            part = 0.0 if not sees_spares else 0.4 if sees_seat else 1.0
        elif kind == moves.SAY_TOOK:
            part = 1.0 if has(config.groups.swaps_with_seat, cover) else 0.0
        else:
            part = 1.0 if cover == roles.ZOMBIE else 0.0
        if not part:
            continue
        total = 0.0
        for action in actions_of(config, kind):
            total += _report_weight(mind, config, action, cover, bold)
        if total > 0:
            added = True
            for action in actions_of(config, kind):
                weights[action] += share * part * _report_weight(mind, config, action, cover, bold) / total
    return added


@rule
def _cover_weight(mind: Mind, config: Config, role: int, bold: bool) -> float:
    if not has(config.groups.village_side, role) or role == roles.CIA:
        return 0.1 if mind.own_card == roles.TANNER and kind_of(config, role) == WOLF else 0.0
    if role == mind.truth.spare or role == mind.truth.second_spare:  # nobody can contest it
        return 3.0
    if role == mind.truth.role:  # a thief that took a wolf need only lie about the card
        return 3.0
    weight = 0.45 if role == roles.VILLAGER else 0.3 * mind.style.boldness
    if _unclaimed(mind, config, role, NONE):
        return weight * (0.3 if bold and role == roles.VILLAGER else 1.0)
    return weight * (3.0 if bold else 0.2)


@rule
def open_story(mind: Mind, config: Config, bold: bool, weights: Array) -> None:
    _count_claimants(mind, config)
    for action in actions_of(config, moves.SAY_ROLE):
        role = config.subject[action]
        weight = _cover_weight(mind, config, role, bold)
        reports_first = 1.0 if mind.laps_left == 1 else _REPORT_FIRST * (1 - mind.style.role_first)
        if weight and _add_reports(mind, config, role, bold, weight * reports_first, weights):
            weight *= 1 - reports_first
        weights[action] = weight
    rescale(weights, 0, len(weights), 1.0)


@rule
def finish_story(mind: Mind, config: Config, bold: bool, weights: Array) -> bool:
    """Give the report that its claimed role owes, if there is one."""
    story = mind.stories[0]
    if story.role == NONE or has_reported(story):
        return False
    _count_claimants(mind, config)
    return _add_reports(mind, config, story.role, bold, 1.0, weights)
