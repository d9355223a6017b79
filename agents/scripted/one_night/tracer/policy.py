"""The tracer's choice in each phase."""

import functools
from pathlib import Path

from hiddenroles.agents.scripted import ScriptedPolicy
from hiddenroles.agents.scripted.one_night.aims import OWN_DEATH, VILLAGE, WOLVES, aim_by_card
from hiddenroles.agents.scripted.one_night.mind import read_all_but_talk
from hiddenroles.agents.scripted.one_night.tracer.abilities import kind_weight, pass_weight, study_roles
from hiddenroles.agents.scripted.one_night.tracer.belief import infer_aim, infer_as_villager
from hiddenroles.agents.scripted.one_night.tracer.listening import read_talk
from hiddenroles.agents.scripted.one_night.tracer.mind import TracerMind
from hiddenroles.agents.scripted.one_night.tracer.speech import speak, tell_story
from hiddenroles.agents.scripted.one_night.wary.aims import expects_peace, village_score, wolf_score
from hiddenroles.agents.scripted.one_night.wary.policy import BALLOT_TEMPERATURE, study_game
from hiddenroles.agents.scripted.reading import Observation, observation_at, read_choice, read_long_choice
from hiddenroles.agents.scripted.weighing import add_noise, normalise, rescale, softmax
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import has, list_nonzero, seat_at
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import Kernel, rule
from hiddenroles.envs.engine.threads import next_rows
from hiddenroles.envs.one_night import moves, roles, state
from hiddenroles.envs.one_night.config import Config

_PLAIN_TEMPERATURE = 0.04  # of a ballot, for a style that is not wary


@rule
def _act_at_night(mind: TracerMind, config: Config, legal: Array, weights: Array) -> None:
    """It learns nothing from a seat that it saw wake, and a wolf has no wish to move its partner's card."""
    known = mind.truth.awake | mind.truth.partners
    for kind in range(moves.LOOK, moves.HIDE + 1):
        for action in actions_of(config, kind):
            seat, second = config.target[action], config.second_target[action]
            avoided = (seat != NONE and has(known, seat)) or (second != NONE and has(known, second))
            weights[action] = legal[action] * (0.001 if avoided else 1.0)
        rescale(weights, config.first[kind], config.first[kind + 1], kind_weight(kind))
    weights[moves.PASS_ACTION] = pass_weight(config, mind.own_card)


@rule
def _vote(mind: TracerMind, config: Config, legal: Array, weights: Array) -> None:
    first, promise = config.first[moves.VOTE], mind.stories[0].promise
    is_frank = aim_by_card(mind, config) == VILLAGE or mind.conduct[0].confessed != 0
    if promise != NONE and is_frank and legal[first + promise - 1]:
        weights[first + promise - 1] = 1.0
        return
    aim, _ = infer_aim(mind, config)
    gains_by_peace = aim == VILLAGE or (aim == WOLVES and not config.ultimate)
    if gains_by_peace and legal[first] and expects_peace(config, mind.private):
        weights[first] = 1.0  # if each votes for the next, nobody dies
        return
    if aim != VILLAGE:
        infer_as_villager(mind, config)
    for action in actions_of(config, moves.VOTE):
        seat = config.target[action]
        if aim == VILLAGE:
            weights[action] = village_score(mind, config, mind.private, seat)
        elif aim == OWN_DEATH:  # a wasted ballot cannot outnumber those against the tanner itself
            weights[action] = -mind.public.wolf[seat]
        else:  # the place at the table breaks a tie in the same way for each wolf
            weights[action] = wolf_score(mind, config, seat) + 0.03 * seat_at(mind.place, seat, config.players)
    temperature = BALLOT_TEMPERATURE if mind.style.wary else _PLAIN_TEMPERATURE
    softmax(weights, legal, first, config.first[moves.VOTE + 1], temperature)


@rule
def _shoot(mind: TracerMind, config: Config, legal: Array, weights: Array) -> None:
    if mind.shown_wolves:  # already won; another death could only be a tanner's
        return
    infer_aim(mind, config)
    for action in actions_of(config, moves.SHOOT):
        weights[action] = mind.private.wolf[config.target[action]]
    softmax(weights, legal, config.first[moves.SHOOT], config.first[moves.SHOOT + 1], BALLOT_TEMPERATURE)


@rule
def _choose(mind: TracerMind, config: Config, observation: Observation, legal: Array, weights: Array) -> None:
    read_all_but_talk(mind, config, observation)
    if mind.phase < state.TALKING:
        _act_at_night(mind, config, legal, weights)
        return
    mind.place = read_choice(observation, config.at.place, 0)
    move = read_long_choice(observation, config.at.night_move, 0)
    mind.drew_unseen = move > 0 and config.kind[move - 1] == moves.SWAP_SPARE and mind.truth.drew == NONE
    for judging in range(int(mind.phase != state.TALKING), 2):  # a story can often be told without judging others'
        read_talk(mind, config, observation, judging != 0)
        if not judging and tell_story(mind, config, legal, weights):
            return
    if mind.phase == state.TALKING:
        speak(mind, config, legal, weights)
    elif mind.phase == state.VOTING:
        _vote(mind, config, legal, weights)
    else:
        _shoot(mind, config, legal, weights)


def _decide(
    observations: Array, bits: Array, masks: Array, configs: Array, minds: Array, out: Array, slices: Array, thread: int
) -> None:
    config: Config = configs[0]
    mind: TracerMind = minds[0]
    study_game(mind, config)
    study_roles(mind, config)
    while True:
        low, high = next_rows(slices, thread)
        if low == high:
            return
        for row in range(low, high):
            legal, weights = masks[row], out[row]
            _choose(mind, config, observation_at(observations, bits, row), legal, weights)
            normalise(weights, legal, mind.listed[: list_nonzero(weights, mind.listed)])
            if mind.style.noise:
                add_noise(weights, legal, mind.style.noise)


_SOURCES = [Path(__file__).parents[2], Path(roles.__file__).parent]
_kernel = Kernel(_decide, "the scripted player for Ultimate and house roles", _SOURCES)
tracer_policy = functools.partial(ScriptedPolicy, _kernel, TracerMind.dtype)
