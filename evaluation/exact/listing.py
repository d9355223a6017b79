"""A strategy as a person would read it: by what a seat knows, with the chance of each move."""

from collections.abc import Iterator
from dataclasses import dataclass, field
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
MAX_SITUATIONS = 20_000  # in a playbook, which is some 3 MB as a page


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


@dataclass
class Branch:
    """The situations in which the same moves have been heard so far."""

    share: float = 0.0  # of games
    following: dict[str, "Branch"] = field(default_factory=dict)  # by the next move heard, with its seat
    plays: list[tuple[str, float, dict[str, float]]] = field(default_factory=list)  # knowledge, share, moves


@dataclass
class Playbook:
    """The strategy itself: for each seat and point in the game, a tree of what may have been heard."""

    points: dict[str, Branch]
    shown: int  # situations
    total: int


class StrategyListing:
    def __init__(self, tree: Tree, strategy: Array) -> None:
        self._tree, self._strategy = tree, strategy
        reach, self._played = tree.reach(strategy), np.zeros(tree.size)  # [sequence] the share of games
        self._reachable = reach > 0  # [sequence] by the seat's own moves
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

    def _heard(self, layer: Layer, case: int, said: Array) -> list[tuple[str, str]]:
        """The public moves before a decision, each with its seat. A hunter has also seen the ballots."""
        game = self._tree.game
        seen = [*said, *layer.paths[case][: game.players if layer.phase == state.SHOOTING else 0]]
        seats = [turn % game.players for turn in range(len(seen))]
        return [(game.agents[seat], game.move_names[seat][move]) for seat, move in zip(seats, seen, strict=True)]

    def playbook(self) -> Playbook:
        """Every choice that a seat can meet while it follows the strategy, or else the most frequent of them.

        That includes those which arise only if another seat strays, since the answers there keep it from straying.
        """
        tree, layers = self._tree, list(self._layers())
        shares = [  # [case, talk], or NONE where there is nothing to list
            np.where(
                self._reachable[layer.parents] & (layer.of(tree.legal).sum(axis=1) > 1),
                layer.of(self._played).sum(axis=1),
                NONE,
            )
            for layer in tree.layers
        ]
        flat = np.concatenate([share.ravel() for share in shares])
        listed = np.zeros(len(flat), bool)
        listed[np.argpartition(-flat, min(MAX_SITUATIONS, len(flat)) - 1)[:MAX_SITUATIONS]] = True
        listed &= flat != NONE
        points: dict[str, Branch] = {}
        parts = np.split(listed, np.cumsum([share.size for share in shares])[:-1])
        for (layer, point, knows, moves), share, part in zip(layers, shares, parts, strict=True):
            talks, cases = np.nonzero(part.reshape(share.shape).T)
            for case, talk, said in zip(cases, talks, tree.statements(talks, layer.turns).T, strict=True):
                path = [points.setdefault(f"{tree.game.agents[layer.seat]}: {point}", Branch())]
                for seat, move in self._heard(layer, int(case), said):
                    path.append(path[-1].following.setdefault(f"{seat}: {move}", Branch()))
                for branch in path:
                    branch.share += float(share[case, talk])
                chances = layer.of(self._strategy)[case, :, talk]
                played = {moves[k]: float(chances[k]) for k in np.argsort(-chances) if chances[k]}
                path[-1].plays.append((knows[case], float(share[case, talk]), played))
        return Playbook(points, int(listed.sum()), int((flat != NONE).sum()))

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
                    after = "; ".join(move for _, move in self._heard(layer, int(case), said))
                    figures = (float(f"{values[case, action, talk]:.6g}") for values in (chances, played))
                    yield game.agents[layer.seat], point, knows[case], after, moves[action], *figures
