"""The wary player's choice in each phase."""

import functools
from pathlib import Path

from hiddenroles.agents.scripted import ScriptedPolicy
from hiddenroles.agents.scripted.one_night.aims import OWN_DEATH, VILLAGE, WOLVES, aim_by_card
from hiddenroles.agents.scripted.one_night.mind import kind_of, read_all_but_talk
from hiddenroles.agents.scripted.one_night.wary.aims import expects_peace, infer_aim, village_score, wolf_score
from hiddenroles.agents.scripted.one_night.wary.belief import PUBLIC, infer
from hiddenroles.agents.scripted.one_night.wary.covers import PREFERS_SPARES
from hiddenroles.agents.scripted.one_night.wary.listening import read_talk
from hiddenroles.agents.scripted.one_night.wary.mind import WaryMind
from hiddenroles.agents.scripted.one_night.wary.speech import speak
from hiddenroles.agents.scripted.reading import observation_at
from hiddenroles.agents.scripted.weighing import add_noise, normalise, softmax
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import fill, has, list_nonzero, seat_at
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import Kernel, rule
from hiddenroles.envs.engine.threads import next_rows
from hiddenroles.envs.one_night import moves, roles, state
from hiddenroles.envs.one_night.config import Config

BALLOT_TEMPERATURE = 0.015  # the difference in score at which one target is e times as likely as another
_KEEPS_WOLF = 0.3  # the weight, beside about 1 for swapping, with which a wolf that could swap stays a wolf


@rule
def _act_at_night(mind: WaryMind, config: Config, weights: Array) -> None:
    for action in range(1, config.first[moves.SAY_ROLE]):
        kind, seat = config.kind[action], config.target[action]
        if seat != NONE:
            weights[action] = 0.0 if has(mind.truth.awake, seat) else 1 / (config.players - 1)
        else:
            weights[action] = PREFERS_SPARES / (1 - PREFERS_SPARES) if kind == moves.LOOK_SPARES else 0.05
    if has(config.groups.wolves & config.groups.swaps_with_seat, mind.own_card):
        weights[moves.PASS_ACTION] = _KEEPS_WOLF


@rule
def _vote(mind: WaryMind, config: Config, legal: Array, weights: Array) -> None:
    first, promise = config.first[moves.VOTE], mind.stories[0].promise
    if promise != NONE and aim_by_card(mind, config) == VILLAGE and legal[first + promise - 1]:
        weights[first + promise - 1] = 1.0
        return
    aim = infer_aim(mind, config)
    if aim != OWN_DEATH and legal[first] and expects_peace(config, mind.private):
        weights[first] = 1.0
        return
    if aim != VILLAGE:
        infer(mind, config, mind.public, PUBLIC)
    for action in actions_of(config, moves.VOTE):
        seat = config.target[action]
        if aim == VILLAGE:
            weights[action] = village_score(mind, config, mind.private, seat)
        elif aim == WOLVES:  # the place at the table breaks a tie in the same way for each wolf
            weights[action] = wolf_score(mind, config, seat) + 0.03 * seat_at(mind.place, seat, config.players)
        else:  # a wasted ballot cannot outnumber those against the tanner itself
            weights[action] = -mind.public.wolf[seat]
    softmax(weights, legal, first, config.first[moves.VOTE + 1], BALLOT_TEMPERATURE)


@rule
def _shoot(mind: WaryMind, config: Config, legal: Array, weights: Array) -> None:
    if mind.shown_wolves:  # already won; another death could only be a tanner's
        return
    infer_aim(mind, config)
    for action in actions_of(config, moves.SHOOT):
        weights[action] = mind.private.wolf[config.target[action]]
    softmax(weights, legal, config.first[moves.SHOOT], config.first[moves.SHOOT + 1], BALLOT_TEMPERATURE)


@rule
def _choose(mind: WaryMind, config: Config, legal: Array, weights: Array) -> None:
    if mind.phase < state.TALKING:
        _act_at_night(mind, config, weights)
    elif mind.phase == state.TALKING:
        speak(mind, config, legal, weights)
    elif mind.phase == state.VOTING:
        _vote(mind, config, legal, weights)
    else:
        _shoot(mind, config, legal, weights)
    normalise(weights, legal, mind.listed[: list_nonzero(weights, mind.listed)])
    if mind.style.noise:
        add_noise(weights, legal, mind.style.noise)


@rule
def study_game(mind: WaryMind, config: Config) -> None:
    for place in range(config.players + config.spares):
        mind.copies[kind_of(config, config.cards[place])] += 1
        mind.in_deck[config.cards[place]] += 1
    for kind in range(moves.VOTE):
        mind.sayable |= (config.first[kind] < config.first[kind + 1]) << kind
    mind.covers = config.roles & config.groups.village_side
    fill(mind.everything, 0, len(mind.everything), 1)


def _decide(
    observations: Array, bits: Array, masks: Array, configs: Array, minds: Array, out: Array, slices: Array, thread: int
) -> None:
    config: Config = configs[0]
    mind: WaryMind = minds[0]
    study_game(mind, config)
    while True:
        low, high = next_rows(slices, thread)
        if low == high:
            return
        for row in range(low, high):
            observation = observation_at(observations, bits, row)
            read_all_but_talk(mind, config, observation)
            read_talk(mind, config, observation)
            _choose(mind, config, masks[row], out[row])


_SOURCES = [Path(__file__).parents[2], Path(roles.__file__).parent]
wary_policy = functools.partial(ScriptedPolicy, Kernel(_decide, "the wary One Night player", _SOURCES), WaryMind.dtype)
