"""The wary player gives each legal move a weight. It has its own kernel, so the other styles pay nothing for it."""

from pathlib import Path

from hiddenroles.agents.scripted import ScriptedPolicy
from hiddenroles.agents.scripted.mastermind.plays import weigh_summons
from hiddenroles.agents.scripted.mastermind.wary.belief import assign_blame
from hiddenroles.agents.scripted.mastermind.wary.execution import weigh_execution
from hiddenroles.agents.scripted.mastermind.wary.mind import WaryMind, read_table
from hiddenroles.agents.scripted.mastermind.wary.plays import weigh_face_down, weigh_use
from hiddenroles.agents.scripted.mastermind.wary.speech import action_weight, weigh_talk
from hiddenroles.agents.scripted.reading import observation_at
from hiddenroles.agents.scripted.styles import Style
from hiddenroles.agents.scripted.weighing import add_noise, normalise
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import has, list_nonzero
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import Kernel, rule
from hiddenroles.envs.engine.threads import next_rows
from hiddenroles.envs.mastermind import moves, roles, state
from hiddenroles.envs.mastermind.config import Config


@rule
def _weigh(mind: WaryMind, config: Config, action: int) -> float:
    phase, subject = mind.phase, config.subject[action]
    if has(state.DISCUSSIONS, phase):
        return weigh_talk(mind, config, action)
    if phase == state.ACT:  # no role breaks its word
        return action_weight(mind, config, subject) if mind.plan[0] == NONE else 1.0 * (subject == mind.plan[0])
    if phase == state.INSTANT or phase == state.CARD:
        return weigh_face_down(mind, config, action)
    if phase <= state.PLEA:
        return weigh_execution(mind, config, action)
    if phase == state.RETURN:  # a mastermind that plays dead cannot be struck
        return 1.0 if config.kind[action] == moves.LURK else 1e-3
    if phase == state.SUMMON:
        return weigh_summons(mind, config, action)
    if phase == state.BACK:  # the explorer's backers will arm it, so it can make up a little
        hopeless = config.spirits_backed and mind.duel_lead < -4.5
        return 1.0 if (subject == moves.BACK_MASTERMIND) == hopeless else 0.0
    return weigh_use(mind, config, action)


@rule
def _choose(mind: WaryMind, config: Config, legal: Array, weights: Array) -> None:
    assign_blame(mind, config)
    actions = mind.listed[: list_nonzero(legal, mind.listed)]
    for action in actions:
        weights[action] = _weigh(mind, config, action)
    normalise(weights, legal, actions)
    if mind.style.noise:
        add_noise(weights, legal, mind.style.noise)


def _decide(
    observations: Array, bits: Array, masks: Array, configs: Array, minds: Array, out: Array, slices: Array, thread: int
) -> None:
    config: Config = configs[0]
    mind: WaryMind = minds[0]
    while True:
        low, high = next_rows(slices, thread)
        if low == high:
            return
        for row in range(low, high):
            read_table(mind, config, observation_at(observations, bits, row))
            _choose(mind, config, masks[row], out[row])


_SCRIPTED = Path(__file__).parents[2]
_kernel = Kernel(_decide, "the wary Mastermind player", [_SCRIPTED, Path(roles.__file__).parent])


def wary(game: Game, style: Style) -> ScriptedPolicy:
    return ScriptedPolicy(_kernel, WaryMind.dtype, game, style)
