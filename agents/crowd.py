"""The agent `crowd`: a varied population of rule-based players. None of them is held out."""

from hiddenroles.agents.mixture import Mixture
from hiddenroles.agents.policies.uniform import UniformPolicy
from hiddenroles.agents.scripted import scripted_policy
from hiddenroles.agents.scripted.styles import HELD_OUT, NAMED_STYLES, STYLES, WARY
from hiddenroles.agents.simple import simple_policy
from hiddenroles.envs.core.agent import Policy
from hiddenroles.envs.core.game import Game

CROWD = "crowd"
_SIMPLE_PLAYERS = 8  # every member costs a call in each round of moves


def crowd(game: Game) -> Mixture:
    """The groups that the game has, best first. Each group's share is split evenly among its players."""
    groups: list[tuple[float, list[Policy]]] = []
    if game.parts.scripted:
        groups.append((0.25, [scripted_policy(game, NAMED_STYLES[WARY])]))
        groups.append((0.33, [scripted_policy(game, style) for name, style in STYLES.items() if name != HELD_OUT]))
    if game.parts.simple:
        groups.append((0.40, [simple_policy(game, number) for number in range(_SIMPLE_PLAYERS)]))
    groups.append((0.02, [UniformPolicy(game)]))
    total = sum(share for share, _ in groups)
    shares = tuple(share / total / len(players) for share, players in groups for _ in players)
    return Mixture(tuple(player for _, players in groups for player in players), shares, CROWD)
