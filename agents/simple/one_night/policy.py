"""A simple One Night player's choice in each phase."""

import functools
from pathlib import Path

from hiddenroles.agents import scripted
from hiddenroles.agents.scripted.one_night.lies import has_reported
from hiddenroles.agents.scripted.one_night.mind import read_observation
from hiddenroles.agents.scripted.one_night.speech import is_untold
from hiddenroles.agents.scripted.reading import observation_at, read_choice
from hiddenroles.agents.scripted.weighing import normalise
from hiddenroles.agents.simple import SimplePolicy
from hiddenroles.agents.simple.choosing import ANY, favour, favour_by
from hiddenroles.agents.simple.one_night.habits import Habits, Player
from hiddenroles.agents.simple.one_night.judging import expects_peace, judge
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import has, list_nonzero, only
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import Kernel, inlined, rule
from hiddenroles.envs.engine.threads import next_rows
from hiddenroles.envs.one_night import moves, roles, state
from hiddenroles.envs.one_night.config import Config

_PLAIN = only(roles.VILLAGER)


@inlined
def _lookers(config: Config) -> int:
    return config.groups.looks_at_seat & config.groups.village_side


@inlined
def _swappers(config: Config) -> int:
    return config.groups.swaps_with_seat & ~config.groups.swaps_unseen & config.groups.village_side


@inlined
def _switchers(config: Config) -> int:
    return config.groups.switches & config.groups.village_side


@rule
def _act_at_night(player: Player, config: Config, legal: Array, weights: Array) -> None:
    habits = player.habits
    seats = only(1) if habits.picks_neighbour else ~player.mind.truth.awake
    favour(config, legal, weights, moves.LOOK, seats, ANY, 1 - habits.looks_at_spares)
    has_choice = config.first[moves.LOOK] < config.first[moves.LOOK + 1] and legal[config.first[moves.LOOK]] != 0
    spares = habits.looks_at_spares if has_choice else 1.0
    if not favour(config, legal, weights, moves.LOOK_SPARES, ANY, ANY, spares):
        favour(config, legal, weights, moves.LOOK_SPARE, ANY, ANY, spares)
    if favour(config, legal, weights, moves.SWITCH, seats, ANY, 1 - habits.declines):
        weights[moves.PASS_ACTION] = habits.declines
    if favour(config, legal, weights, moves.SWAP, seats, ANY, 1 - habits.declines):
        weights[moves.PASS_ACTION] = habits.declines
    favour(config, legal, weights, moves.SWAP_SPARE, ANY, ANY, 0.3)
    favour(config, legal, weights, moves.HIDE, ANY, ANY, 1.0)


@rule
def _report(player: Player, config: Config, legal: Array, weights: Array) -> bool:
    """The next true report that the player has not made. False if there is none."""
    truth, told = player.mind.truth, player.mind.stories[0]
    if truth.saw_seat != NONE and told.saw_seat == NONE:
        return favour(config, legal, weights, moves.SAY_SAW, only(truth.saw_seat), only(truth.saw_role), 1.0)
    if truth.took_role != NONE and told.took_seat == NONE:
        return favour(config, legal, weights, moves.SAY_TOOK, only(truth.took_seat), only(truth.took_role), 1.0)
    if truth.drew != NONE and told.drew == NONE:
        return favour(config, legal, weights, moves.SAY_TOOK_SPARE, ANY, only(truth.drew), 1.0)
    if truth.spare != NONE and told.spare == NONE:
        seen = only(truth.spare) | (0 if truth.second_spare == NONE else only(truth.second_spare))
        for action in range(config.first[moves.SAY_SPARES], config.first[moves.SAY_SPARES + 1]):
            named, second = only(int(config.subject[action])), int(config.second_subject[action])
            if named & seen if second == NONE else truth.second_spare != NONE and named | only(second) == seen:
                weights[action] = 1.0
                return True
    for action in range(config.first[moves.SAY_SWITCHED], config.first[moves.VOTE]):
        if is_untold(player.mind, config, action):
            weights[action] = 1.0
            return True
    return favour(config, legal, weights, moves.SAY_AWAKE, truth.awake & ~told.awake, ANY, 1.0)


@rule
def _tell_truth(player: Player, config: Config, legal: Array, weights: Array) -> bool:
    """Returns whether there was anything left to tell."""
    habits, truth, told = player.habits, player.mind.truth, player.mind.stories[0]
    if has(config.groups.wolves, player.mind.own_card):  # robbed, and owning up would only draw votes
        return False
    unnamed = 1.0 if told.role == NONE else 0.0
    if not (habits.role_first and unnamed and player.mind.laps_left > 1) and _report(player, config, legal, weights):
        return True
    if truth.role == roles.VILLAGER:
        claims = 0.0 if told.turns and not habits.holds_back else min(1.0, habits.villager_claims) * unnamed
        weights[moves.PASS_ACTION] = 1 - claims if claims or not told.turns else 0.0
        return favour(config, legal, weights, moves.SAY_ROLE, ANY, _PLAIN, claims) or not told.turns
    if has_reported(told) and not habits.role_after:
        return False
    return favour(config, legal, weights, moves.SAY_ROLE, ANY, only(truth.role), unnamed) or _report(
        player, config, legal, weights
    )


@rule
def _invent_report(player: Player, config: Config, legal: Array, weights: Array, look: float, swap: float) -> None:
    """Share out weight `look` among false looks, and `swap` among false swaps."""
    habits, truth, partners = player.habits, player.mind.truth, player.wolves & ~1
    harmless = _PLAIN if config.roles & _PLAIN else config.groups.village_side
    look /= habits.frames + habits.clears + habits.fakes_spares + 0.01
    favour(config, legal, weights, moves.SAY_SAW, ~partners, config.groups.wolves, look * habits.frames)
    favour(
        config, legal, weights, moves.SAY_SAW, partners if partners else ANY, harmless, look * (habits.clears + 0.01)
    )
    favour(config, legal, weights, moves.SAY_SPARES, ANY, harmless | config.groups.wolves, look * habits.fakes_spares)
    victims = only(truth.took_seat) if truth.took_seat != NONE else partners if partners else ANY
    favour(config, legal, weights, moves.SAY_TOOK, victims, harmless, swap)


@rule
def _open_story(player: Player, config: Config, legal: Array, weights: Array) -> None:
    habits, mind = player.habits, player.mind
    look, swap = habits.frames + habits.clears + habits.fakes_spares, habits.fakes_swap
    for seat in range(1, config.players):
        if not has(player.wolves, seat) and mind.stories[seat].could_be & _lookers(config):
            look += habits.counter_claims
    if mind.truth.took_seat != NONE:  # the easiest lie is close to the truth
        swap *= 4
    if habits.role_first or config.first[moves.SAY_SAW] == config.first[moves.VOTE]:
        favour(config, legal, weights, moves.SAY_ROLE, ANY, _lookers(config), look)
        favour(config, legal, weights, moves.SAY_ROLE, ANY, _swappers(config), swap)
        favour(config, legal, weights, moves.SAY_ROLE, ANY, _switchers(config), habits.fakes_switch)
    else:
        _invent_report(player, config, legal, weights, look, swap)
        favour(config, legal, weights, moves.SAY_SWITCHED, ANY, ANY, habits.fakes_switch)
    unchanged = config.groups.sees_own_card & config.groups.village_side
    favour(config, legal, weights, moves.SAY_BECAME, ANY, unchanged, habits.fakes_dawn)
    harmless = _PLAIN if config.roles & _PLAIN else config.groups.village_side
    favour(config, legal, weights, moves.SAY_ROLE, ANY, harmless, habits.as_villager + 0.01)
    favour_by(config, legal, weights, moves.SAY_ACCUSE, player.target, habits.only_accuses)
    favour(config, legal, weights, moves.SAY_PEACE, ANY, ANY, 0.3 * habits.fakes_peace)
    weights[moves.PASS_ACTION] = habits.keeps_silent


@rule
def _tell_lie(player: Player, config: Config, legal: Array, weights: Array) -> bool:
    """Returns whether there was anything left to tell."""
    habits, told = player.habits, player.mind.stories[0]
    if not told.could_be and told.turns <= (habits.holds_back > 0):
        _open_story(player, config, legal, weights)
        return True
    if player.mind.own_card == roles.TANNER and not told.inconsistent:  # a changed story draws votes
        return favour(config, legal, weights, moves.SAY_ROLE, ANY, ~told.could_be & ~only(roles.TANNER), 1.0)
    if told.role != NONE and has(_lookers(config) | _swappers(config), told.role) and not has_reported(told):
        _invent_report(
            player,
            config,
            legal,
            weights,
            1.0 * has(_lookers(config), told.role),
            1.0 * has(_swappers(config), told.role),
        )
        return True
    if told.role != NONE and has(_switchers(config), told.role) and not has_reported(told):
        return favour(config, legal, weights, moves.SAY_SWITCHED, ANY, ANY, 1.0)
    named = habits.role_after if told.role == NONE else 0.0
    return favour(
        config, legal, weights, moves.SAY_ROLE, ANY, told.could_be & (_lookers(config) | _swappers(config)), named
    )


@rule
def _give_opinion(player: Player, config: Config, legal: Array, weights: Array) -> None:
    habits, told = player.habits, player.mind.stories[0]
    if expects_peace(player, config):
        favour(config, legal, weights, moves.SAY_PEACE, ANY, ANY, 1.0)
        return
    friends = player.innocents if player.sincere else player.wolves
    for seat in range(1, config.players):
        if player.sincere and player.score[seat] < -0.5 and not has(player.wolves, seat):
            friends |= only(seat)
        if player.sincere and has(player.innocents, seat):
            player.target[seat] = 0.0
    if player.top >= habits.needs_grounds - 0.01 or not habits.needs_grounds:
        favour_by(config, legal, weights, moves.SAY_ACCUSE, player.target, habits.accuses)
        favour_by(config, legal, weights, moves.SAY_VOTE, player.target, habits.announces * (told.promise == NONE))
    favour(config, legal, weights, moves.SAY_VOUCH, friends & ~told.vouched, ANY, habits.vouches)
    favour(config, legal, weights, moves.SAY_PEACE, ANY, ANY, 0.0 if player.sincere else habits.fakes_peace)
    if told.role != NONE:
        favour(config, legal, weights, moves.SAY_ROLE, ANY, only(told.role), habits.repeats)
    weights[moves.PASS_ACTION] = habits.passes


@rule
def _speak(player: Player, config: Config, legal: Array, weights: Array) -> None:
    if not (
        _tell_truth(player, config, legal, weights) if player.sincere else _tell_lie(player, config, legal, weights)
    ):
        _give_opinion(player, config, legal, weights)
    if player.habits.holds_back and not player.mind.stories[0].turns and player.mind.laps_left > 1:
        weights[moves.PASS_ACTION] += weights.sum() * player.habits.holds_back / (1.001 - player.habits.holds_back)


@rule
def _vote(player: Player, config: Config, legal: Array, weights: Array) -> None:
    promise = player.mind.stories[0].promise
    if promise != NONE and (has(config.groups.village_side, player.mind.own_card) or not player.habits.breaks_word):
        favour(config, legal, weights, moves.VOTE, only(promise), ANY, 1.0)
    elif expects_peace(player, config):  # if each votes for the next, nobody dies
        favour(config, legal, weights, moves.VOTE, only(1), ANY, 1.0)
    else:
        favour_by(config, legal, weights, moves.VOTE, player.target, 1.0)


@rule
def _choose(player: Player, config: Config, legal: Array, weights: Array) -> None:
    mind = player.mind
    if mind.phase < state.TALKING:
        _act_at_night(player, config, legal, weights)
        return
    judge(player, config, ~(1 | mind.shown_wolves | mind.shown_others))
    if mind.phase == state.TALKING:
        _speak(player, config, legal, weights)
    elif mind.phase == state.VOTING:
        _vote(player, config, legal, weights)
    elif not mind.shown_wolves:
        favour_by(config, legal, weights, moves.SHOOT, player.target, 1.0)


def _decide(
    observations: Array, bits: Array, masks: Array, configs: Array, blank: Array, out: Array, slices: Array, thread: int
) -> None:
    config: Config = configs[0]
    player: Player = blank[0]
    while True:
        low, high = next_rows(slices, thread)
        if low == high:
            return
        for row in range(low, high):
            seen = observation_at(observations, bits, row)
            read_observation(player.mind, config, seen)
            player.place = read_choice(seen, config.at.place, 0)
            _choose(player, config, masks[row], out[row])
            normalise(out[row], masks[row], player.listed[: list_nonzero(out[row], player.listed)])


_SOURCES = [Path(__file__).parents[1], Path(scripted.__file__).parent, Path(roles.__file__).parent]
simple = functools.partial(SimplePolicy, Kernel(_decide, "the simple One Night players", _SOURCES), Player, Habits)
