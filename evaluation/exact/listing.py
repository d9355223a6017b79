"""A strategy as a person would read it: by what a seat knows, with the chance of each move."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.progress import Meter, metered
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.one_night import state
from hiddenroles.envs.one_night.moves import LOOK_SPARES
from hiddenroles.evaluation.exact.tree import Layer, Tree

COLUMNS = ("seat", "point", "knows", "after", "move", "chance", "share")
_RAREST_LINE = 1e-4  # of games
_RAREST_ROW = 1e-6


def _others(game: Game, seats: int, seat: int) -> str:
    return " and ".join(agent for other, agent in enumerate(game.agents) if other != seat and seats >> other & 1)


def _knowledge(game: Game, night: state.State, seat: int) -> str:
    """What the night has shown the seat, from its own part of the state."""
    facts, roles = [game.roles[night.dealt[seat]]], game.roles
    if night.awake >> seat & 1:
        facts.append(f"awake with {others}" if (others := _others(game, night.awake, seat)) else "awake alone")
    if night.watchers >> seat & 1:
        facts.append(f"saw {_others(game, night.awake, seat) or 'nobody'} awake")
    if night.masons >> seat & 1:
        facts.append(f"partner of {_others(game, night.masons, seat) or 'nobody'}")
    spares = night.spares_seen[seat, : game.config.spares]
    for move, card in zip(night.night_move[seat], night.night_card[seat], strict=True):
        if move != NONE and not (game.config.kind[move] == LOOK_SPARES and spares.max() != NONE):
            facts.append(f"chose {game.move_names[seat][move]}" + ("" if card == NONE else f" ({roles[card]})"))
    if spares.max() != NONE:
        facts.append(f"saw spares ({', '.join('-' if card == NONE else roles[card] for card in spares)})")
    missing = np.bitwise_or.reduce(night.missing[seat].clip(min=0))
    facts += [f"spare_{spare} is hidden" for spare in range(state.MAX_SPARES) if missing >> spare & 1]
    if night.phase >= state.TALKING and game.config.groups.sees_own_card >> int(night.dealt[seat]) & 1:
        facts.append(f"became {roles[night.own_card[seat]]}")
    return ", ".join(facts)


@dataclass(frozen=True)
class Line:
    """One seat's play at one point, given what the night has shown it, averaged over all that it may have heard.

    Attributes:
        seat: The seat's name, such as `"player_0"`.
        point: The point in the game, such as `"talk, lap 1"`.
        knows: What the night has shown the seat, such as `"werewolf, awake alone"`.
        share: The share of games in which this situation comes up.
        moves: The probability of each move that it plays, by the move's name, likeliest first.
    """

    seat: str
    point: str
    knows: str
    share: float
    moves: dict[str, float]


class StrategyListing:
    def __init__(self, tree: Tree, strategy: Array) -> None:
        self._tree, self._strategy = tree, strategy
        reach, self._played = tree.reach(strategy), np.zeros(tree.size)  # [sequence] the share of games
        for seat in metered(range(tree.game.players), "counting situations"):
            played = tree.payoffs(seat, reach, counting=True) * reach
            tree.back_up(seat, played, lambda layer, shares: shares.sum(axis=1))
            self._played += played

    def _layers(self) -> Iterator[tuple[Layer, str, list[str], list[str]]]:
        """Each layer with the name of its point in the game, each case's knowledge, and its moves' names."""
        game = self._tree.game
        for layer in self._tree.layers:
            point = game.phases[layer.phase] + (" hour" if layer.phase < state.TALKING else "")
            point += f", lap {layer.turns // game.players + 1}" if layer.phase == state.TALKING else ""
            knows = [_knowledge(game, start, layer.seat) for start in layer.starts]
            yield layer, point, knows, [game.move_names[layer.seat][action] for action in layer.actions]

    def lines(self) -> list[Line]:
        lines = []
        for layer, point, knows, moves in self._layers():
            by_case, cases = layer.of(self._played).sum(axis=2), np.array(knows)
            for known in sorted(set(knows)):
                played = by_case[cases == known].sum(axis=0)
                if (share := float(played.sum())) >= _RAREST_LINE:
                    chances = {moves[k]: float(played[k] / share) for k in np.argsort(-played) if played[k]}
                    lines.append(Line(self._tree.game.agents[layer.seat], point, known, share, chances))
        return lines

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """Each move of each decision that comes up, with the talk that leads to it."""
        tree, game = self._tree, self._tree.game
        with Meter(int(np.count_nonzero(self._played >= _RAREST_ROW)), "writing the strategy") as meter:
            for layer, point, knows, moves in self._layers():
                played, chances = layer.of(self._played), layer.of(self._strategy)
                cases, talks, actions = np.nonzero(played.transpose(0, 2, 1) >= _RAREST_ROW)
                statements = tree.statements(talks, layer.turns).T
                for case, talk, action, said in zip(cases, talks, actions, statements, strict=True):
                    meter.take(1)
                    seen = [*said, *layer.paths[case][: game.players if layer.phase == state.SHOOTING else 0]]
                    after = "; ".join(game.move_names[turn % game.players][move] for turn, move in enumerate(seen))
                    figures = (float(f"{values[case, action, talk]:.6g}") for values in (chances, played))
                    yield game.agents[layer.seat], point, knows[case], after, moves[action], *figures
