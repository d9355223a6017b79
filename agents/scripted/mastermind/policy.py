"""The scripted player gives each legal move a weight."""

from pathlib import Path

from hiddenroles.agents.scripted import ScriptedPolicy
from hiddenroles.agents.scripted.mastermind.mind import Mind, read_observation
from hiddenroles.agents.scripted.mastermind.plays import wants_mercy, weigh_face_down, weigh_summons, weigh_use
from hiddenroles.agents.scripted.mastermind.speech import URGENT, action_weight, weigh_talk
from hiddenroles.agents.scripted.mastermind.suspicion import assign_blame
from hiddenroles.agents.scripted.mastermind.wary.policy import wary
from hiddenroles.agents.scripted.reading import observation_at
from hiddenroles.agents.scripted.styles import Style
from hiddenroles.agents.scripted.weighing import add_noise, normalise
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import has, list_nonzero
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import Kernel, rule
from hiddenroles.envs.engine.threads import next_rows
from hiddenroles.envs.mastermind import cards, moves, roles, state
from hiddenroles.envs.mastermind.config import Config


@rule
def _weigh_execution(mind: Mind, config: Config, action: int) -> float:
    kind, subject, seat = config.kind[action], config.subject[action], config.target[action]
    if kind == moves.CONSENT:
        return 1.0 if (mind.urge > -0.12) == (subject == moves.YES) else 0.02
    if kind == moves.VOTE:
        return float(mind.blame[seat] ** 4 + 1e-30)
    if kind == moves.OFFER:  # a joker would give the mastermind away
        wanted = not wants_mercy(mind) and not has(cards.JOKERS, subject)
        return float(config.attack[subject]) ** 3 * (10.0 if mind.role == roles.EXPLORER else 0.02) * wanted
    if kind == moves.STRIKE:  # a strike ends the game, where a bound mastermind would play dead
        return 0.0 if wants_mercy(mind) else float(mind.offer[seat]) ** 6 * 100
    return URGENT * wants_mercy(mind) if kind == moves.PLAY else 1.0


@rule
def _weigh_backing(mind: Mind, config: Config, side: int) -> float:
    """Loyal to the explorer, unless it scores with the side that it backs and the duel looks lost."""
    hopeless = config.spirits_backed and mind.duel_lead < -3
    return 1.0 if (side == moves.BACK_MASTERMIND) == hopeless else 0.0


@rule
def _weigh(mind: Mind, config: Config, action: int) -> float:
    phase, kind, subject = mind.phase, config.kind[action], config.subject[action]
    if has(state.DISCUSSIONS, phase):
        return weigh_talk(mind, config, action)
    if phase == state.ACT:
        weight = action_weight(mind, config, subject)
        if mind.plan[0] == NONE:
            return weight
        return 1.0 if subject == mind.plan[0] else 0.0 if mind.role == roles.EXPLORER else min(weight, 0.1)
    if phase == state.INSTANT or phase == state.CARD:
        return weigh_face_down(mind, config, action)
    if phase <= state.PLEA:
        return _weigh_execution(mind, config, action)
    if phase == state.RETURN:  # the mastermind comes back only if few would blame it
        return 1.0 if kind != moves.LURK else URGENT if mind.public[0] > 0.25 else 0.5
    if phase == state.SUMMON:
        return weigh_summons(mind, config, action)
    if phase == state.BACK:
        return _weigh_backing(mind, config, subject)
    return weigh_use(mind, config, action)


@rule
def _choose(mind: Mind, config: Config, legal: Array, weights: Array) -> None:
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
    mind: Mind = minds[0]
    while True:
        low, high = next_rows(slices, thread)
        if low == high:
            return
        for row in range(low, high):
            read_observation(mind, config, observation_at(observations, bits, row))
            _choose(mind, config, masks[row], out[row])


_HERE = Path(__file__).parent
_kernel = Kernel(_decide, "the scripted Mastermind player", [_HERE, _HERE.parent, Path(roles.__file__).parent])


def scripted(game: Game, style: Style) -> ScriptedPolicy:
    return wary(game, style) if style.wary else ScriptedPolicy(_kernel, Mind.dtype, game, style)
