"""An execution: consent, the vote, offers, the strike and mercy."""

from hiddenroles.agents.scripted.mastermind.speech import URGENT
from hiddenroles.agents.scripted.mastermind.wary.belief import vote_score
from hiddenroles.agents.scripted.mastermind.wary.mind import WaryMind
from hiddenroles.agents.scripted.mastermind.wary.plays import is_armoured
from hiddenroles.envs.core.arithmetic import has
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, moves, roles
from hiddenroles.envs.mastermind.config import Config


@rule
def _weigh_yes(mind: WaryMind, config: Config) -> float:
    """Against a weight of 1 for `consent no`."""
    if mind.suspect == NONE or mind.chasing:
        return 0.0
    if mind.role == roles.MASTERMIND and is_armoured(mind, config):  # it would survive, and play dead
        return URGENT if mind.proposing else 2.7
    if mind.hunted:
        return 0.64 if mind.role == roles.EXPLORER and mind.urge > 0 else 0.0
    if mind.proposing:
        return URGENT
    if mind.role == roles.EXPLORER:
        return URGENT if mind.urge > -0.08 else 0.0
    if has(mind.reported, 0):
        return 0.0
    return 0.77 if mind.urge > -0.1 else 0.1


@rule
def _spares(mind: WaryMind) -> bool:
    """Whether it wants no blow to fall. The mastermind likes to see weapons spent on explorers."""
    if mind.victim == NONE or mind.role == roles.MASTERMIND:
        return False
    chance = mind.private[mind.victim]
    return bool(chance < 0.08 if mind.role == roles.EXPLORER else chance > 0.2)


@rule
def _force(mind: WaryMind, attack: int) -> float:
    """How much it likes a blow of that strength. The best weapons are kept for a likely victim."""
    if mind.victim != NONE and mind.role == roles.EXPLORER and mind.blame[mind.victim] < 0.28:
        return 1.0 / max(attack, 1) ** 3
    return (attack / 2) ** 6


@rule
def weigh_execution(mind: WaryMind, config: Config, action: int) -> float:
    kind, subject, seat = config.kind[action], config.subject[action], config.target[action]
    if kind == moves.CONSENT:
        return _weigh_yes(mind, config) if subject == moves.YES else 1.0
    if kind == moves.VOTE:
        return ((vote_score(mind, seat) + 1e-12) / (vote_score(mind, max(mind.suspect, 0)) + 1e-12)) ** 16
    if kind == moves.OFFER:  # a joker would give the mastermind away
        if _spares(mind) or has(cards.JOKERS, subject):
            return 0.0
        if mind.role != roles.EXPLORER:
            return 0.1 if has(mind.shown[0], subject) else 0.096
        return 100 * URGENT * _force(mind, int(config.attack[subject]))
    if kind == moves.STRIKE:  # a strike ends the game, where a bound mastermind would play dead
        return 0.0 if _spares(mind) else 100 * URGENT * _force(mind, mind.offer[seat])
    if kind == moves.PLAY:  # mercy takes the striker's weapon
        return URGENT if _spares(mind) else 0.1 if mind.role == roles.MASTERMIND else 0.0
    return 1.0
