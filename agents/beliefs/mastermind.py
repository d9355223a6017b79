"""Worlds from a Mastermind view: whole games that give it, with the guilty roles as likely as a fit says they are."""

import functools
import random

import numpy as np

from hiddenroles.agents.beliefs.evidence import NoisyModel
from hiddenroles.agents.beliefs.histories.edits import Editor
from hiddenroles.agents.beliefs.histories.finder import Finder
from hiddenroles.agents.beliefs.histories.guess import Guess, Stage
from hiddenroles.agents.beliefs.histories.story import Story
from hiddenroles.agents.beliefs.reading import NOT_WHOLE, CheckedView
from hiddenroles.agents.beliefs.side_fit import GUILTY_ROLES, SideFit
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.common.progress import Meter
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.branching import copy_row, copy_rows
from hiddenroles.envs.engine.tables import Tables

QUICK_FIT = 600  # games
_CAST_ATTEMPTS, _SEALED_ATTEMPTS = 8, 100


def _shake(editor: Editor) -> None:
    editor.redeal(0.6)
    editor.reconsider()


class HistoryWorlds:
    """Draws games that give a Mastermind view. A later view of the same game starts from the last that was drawn.

    The fit uses `fit_games` games. With none, the guilty roles stay where they were first found to be possible.
    """

    def __init__(self, game: Game, model: NoisyModel, fit_games: int = QUICK_FIT) -> None:
        self._game, self._model, self._fit_games, self._stage = game, model, fit_games, Stage(game)
        self._last: Guess | None = None

    def draw(self, view: CheckedView, count: int, generator: np.random.Generator) -> Tables:
        story = Story(view)
        finder = Finder(self._model, self._stage, story, random.Random(generator.bytes(16)), self._last)
        worlds, made = Tables(self._game, count, logged=True), 0
        chances = self._chances(view, finder.game())
        with Meter(count, read=lambda: made):
            while made < count:
                for guilty, share in self._shares(chances, count - made, generator, finder):
                    if not self._cast(finder, guilty):
                        chances[guilty] = 0
                        continue
                    for _ in range(share):
                        self._move_on(finder)
                        copy_row(finder.game(), 0, worlds, made)
                        made += 1
        self._last = finder.best.guess
        return self._add_sealed(view, story, worlds, generator)

    def fit(self) -> SideFit:
        game, games = self._game, self._fit_games
        return self._model.derived((repr(game.options), games), lambda: SideFit(game, self._model, games, 0))

    def _chances(self, view: CheckedView, world: Tables) -> Array:
        """[mastermind, convert] unscaled, where the last convert is nobody."""
        players, seat = self._game.players, max(view.seat, 0)
        if not self._fit_games:
            return np.zeros((players, players + 1))
        fit = self.fit()
        observation = world.features(world.rows, np.array([seat]), OBSERVATION)
        mastermind, convert = (fit.holders(observation, role, view.seat == NONE)[0, 0] for role in GUILTY_ROLES)
        both = np.outer(np.roll(mastermind[:-1], seat), [*np.roll(convert[:-1], seat), convert[-1]])
        np.fill_diagonal(both, 0)
        return both

    @staticmethod
    def _shares(
        chances: Array, count: int, generator: np.random.Generator, finder: Finder
    ) -> list[tuple[tuple[int, int], int]]:
        """How many worlds each pair of guilty seats gets: its due, rounded up or down by lot."""
        if not chances.any():
            return [(finder.best.guilty, count)]
        ends = np.minimum(chances.cumsum() / chances.sum() * count + generator.random(), count).astype(int)
        shares, nobody = np.diff(ends, prepend=0).reshape(chances.shape), len(chances)
        return [((m, NONE if c == nobody else c), int(shares[m, c])) for m, c in np.argwhere(shares).tolist()]

    @staticmethod
    def _cast(finder: Finder, guilty: tuple[int, int]) -> bool:
        """The fit does not know the rules, so what it asks for may be impossible."""
        recast = functools.partial(Editor.cast, mastermind=guilty[0], convert=guilty[1])
        for _ in range(_CAST_ATTEMPTS):
            if finder.best.guilty != guilty:
                finder.edit(recast)
        return finder.best.guilty == guilty

    @staticmethod
    def _move_on(finder: Finder) -> None:
        guilty = finder.best.guilty
        for change in (_shake, functools.partial(Editor.redeal, share=0.2), functools.partial(Editor.redeal, share=0)):
            if finder.edit(change, lambda replay: replay.guilty == guilty):
                return

    def _add_sealed(self, view: CheckedView, story: Story, before: Tables, generator: np.random.Generator) -> Tables:
        """The model makes the others' moves that are still sealed."""
        for _ in range(_SEALED_ATTEMPTS):
            worlds = copy_rows(before, rows := before.rows)
            worlds.games["key"] = generator.integers(2**63, size=len(rows))
            for action in story.sealed:
                rows = rows[worlds.seats[rows] != NONE]
                if action == NONE and len(rows):
                    worlds.move(rows, self._model.sample(worlds, rows, generator))
                elif 0 <= action < worlds.legal.shape[1]:
                    rows = rows[worlds.legal[rows, action] != 0]
                    worlds.move(rows, np.full(len(rows), action))
            if len(fitting := np.flatnonzero(view.is_given_by(worlds))):
                return (
                    worlds
                    if len(fitting) == len(before.rows)
                    else copy_rows(worlds, np.resize(fitting, len(before.rows)))
                )
        raise InputError(NOT_WHOLE)
