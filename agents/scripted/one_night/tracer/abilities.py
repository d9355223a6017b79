"""What the player works out once from the roles' declarations: when each acts, and which move it tends to make."""

from hiddenroles.agents.scripted.one_night.tracer.mind import TracerMind
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import count, has, only
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import moves, roles, state
from hiddenroles.envs.one_night.config import Config

_ONE_SPARE = 0.15  # the weight, beside 1 for each other kind of move, of looking at or swapping with one spare
_KEEPS_CARD = 0.3  # and of passing, for a deceiver that could swap its card away
_DECLINES = 0.02  # what it allows for any other seat's passing


@rule
def kind_weight(kind: int) -> float:
    return _ONE_SPARE if kind == moves.LOOK_SPARE or kind == moves.SWAP_SPARE else 1.0


@rule
def pass_weight(config: Config, role: int) -> float:
    groups = config.groups
    return _KEEPS_CARD if has((groups.swaps_with_seat | groups.swaps_with_spare) & ~groups.village_side, role) else 0.0


@rule
def _kinds_of(config: Config, role: int) -> int:
    groups = config.groups
    kinds = has(groups.looks_at_seat, role) << moves.LOOK | has(groups.looks_at_spares, role) << moves.LOOK_SPARES
    kinds |= has(groups.looks_at_spare | groups.lone_wolves, role) << moves.LOOK_SPARE
    kinds |= has(groups.swaps_with_seat, role) << moves.SWAP | has(groups.swaps_with_spare, role) << moves.SWAP_SPARE
    return int(kinds | has(groups.switches, role) << moves.SWITCH)


@rule
def _study_moves(mind: TracerMind, config: Config, role: int) -> None:
    kinds = _kinds_of(config, role)
    total = 0.0 if kinds and has(config.groups.must_act, role) else pass_weight(config, role) + 1e-9
    for kind in range(moves.LOOK, moves.HIDE):
        total += kind_weight(kind) * has(kinds, kind)
    total *= 1.0 if has(config.groups.must_act, role) else 1 + _DECLINES
    mind.stays[role] = 1.0
    for kind in range(moves.LOOK, moves.HIDE):
        if has(kinds, kind):
            mind.move_share[role, kind] = kind_weight(kind) / total
            mind.move_chance[role, kind] = mind.move_share[role, kind] / len(actions_of(config, kind))
            mind.stays[role] -= mind.move_share[role, kind] if kind >= moves.SWAP else 0.0


@rule
def _study_hours(mind: TracerMind, config: Config) -> None:
    hour, order, moved = config.first_hour, 0, False
    while hour != state.TALKING:
        acting = config.acting[hour] | (config.groups.lone_wolves if hour == state.WOLF_HOUR else 0)
        acting, moving_cards = acting & config.roles, 0
        if hour == state.USE_HOUR:
            mind.second_order, acting = order, 0
        for role in range(roles.MAX_ROLES if acting else 0):
            if has(acting, role):
                mind.order[role] = order
                moving_cards += mind.in_deck[role] * has(mind.movers, role)
        if not moved and moving_cards <= 1:
            mind.first_comers |= acting & mind.movers if moving_cards else acting
        hour, order, moved = config.next_hour[hour], order + 1, moved or moving_cards > 0
    mind.first_comers &= ~only(roles.ZOMBIE)


@rule
def study_roles(mind: TracerMind, config: Config) -> None:
    groups = config.groups
    swappers = groups.swaps_with_seat | groups.swaps_with_spare
    mind.movers = swappers | groups.switches
    mind.changelings = swappers & ~groups.swaps_unseen | groups.sees_own_card
    mind.stays[roles.VILLAGER] = 1.0  # it also stands for a zombie that drew nothing to use
    for column in range(count(config.roles)):
        _study_moves(mind, config, int(config.column_role[column]))
    _study_hours(mind, config)
