"""The scripted player's choice in each phase."""

from pathlib import Path

from hiddenroles.agents.scripted import ScriptedPolicy
from hiddenroles.agents.scripted.one_night.aims import OWN_DEATH, VILLAGE, choose_target, expects_peace, infer_aim
from hiddenroles.agents.scripted.one_night.mind import Mind, kind_of, read_observation
from hiddenroles.agents.scripted.one_night.speech import speak
from hiddenroles.agents.scripted.one_night.tracer.policy import tracer_policy
from hiddenroles.agents.scripted.one_night.wary.policy import wary_policy
from hiddenroles.agents.scripted.reading import observation_at
from hiddenroles.agents.scripted.styles import Style
from hiddenroles.agents.scripted.weighing import add_noise, normalise
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import has, list_nonzero
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import Kernel, rule
from hiddenroles.envs.engine.threads import next_rows
from hiddenroles.envs.one_night import moves, roles, state
from hiddenroles.envs.one_night.config import Config


@rule
def _act_at_night(mind: Mind, config: Config, weights: Array) -> None:
    for action in range(1, config.first[moves.SAY_ROLE]):
        kind, seat = config.kind[action], config.target[action]
        if seat != NONE:
            weights[action] = 0.0 if has(mind.truth.awake, seat) else 1 / (config.players - 1)
        else:
            weights[action] = 1.0 if kind == moves.LOOK_SPARES else 0.1
    if mind.phase == state.NURARIHYON_HOUR:  # swapping changes its side, so it does not always
        weights[moves.PASS_ACTION] = 0.6


@rule
def _vote(mind: Mind, config: Config, legal: Array, weights: Array) -> None:
    aim, next_seat = infer_aim(mind, config), config.first[moves.VOTE]
    if aim != OWN_DEATH and legal[next_seat] and expects_peace(mind, config):
        weights[next_seat] = 1.0
    else:
        choose_target(mind, config, aim, moves.VOTE, legal, weights)


@rule
def _shoot(mind: Mind, config: Config, legal: Array, weights: Array) -> None:
    if mind.shown_wolves:  # already won; another death could only be a tanner's
        return
    infer_aim(mind, config)
    choose_target(mind, config, VILLAGE, moves.SHOOT, legal, weights)


@rule
def _choose(mind: Mind, config: Config, legal: Array, weights: Array) -> None:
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


def _decide(
    observations: Array, bits: Array, masks: Array, configs: Array, minds: Array, out: Array, slices: Array, thread: int
) -> None:
    config: Config = configs[0]
    mind: Mind = minds[0]
    for place in range(config.players + config.spares):
        mind.copies[kind_of(config, config.cards[place])] += 1
    while True:
        low, high = next_rows(slices, thread)
        if low == high:
            return
        for row in range(low, high):
            read_observation(mind, config, observation_at(observations, bits, row))
            _choose(mind, config, masks[row], out[row])


_HERE = Path(__file__).parent
_kernel = Kernel(_decide, "the scripted One Night player", [_HERE, _HERE.parent, Path(roles.__file__).parent])


def scripted(game: Game, style: Style) -> ScriptedPolicy:
    if game.config.ultimate or game.config.roles >> len(roles.JAPANESE_ROLES):
        return tracer_policy(game, style)
    return wary_policy(game, style) if style.wary else ScriptedPolicy(_kernel, Mind.dtype, game, style)
