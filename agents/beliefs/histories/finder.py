"""A local search for guesses that fit a whole story."""

import random
from collections.abc import Callable

import numpy as np

from hiddenroles.agents.beliefs.evidence import NoisyModel
from hiddenroles.agents.beliefs.histories.edits import Editor
from hiddenroles.agents.beliefs.histories.guess import Guess, Replay, Stage
from hiddenroles.agents.beliefs.histories.repairs import Repairer
from hiddenroles.agents.beliefs.histories.story import UNCHOSEN, Story
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.tables import Tables

_FOLLOW_UPS = 8  # repairs that one edit may need before it is as good as the guess that it came from
_PATIENCE = 40  # edits in a row that get no further, before it starts afresh
# A real view is hard at scattered places, and a broken one stops every attempt at the same event.
_MOST_STOPS = 40
MOST_REPLAYS = 1_000_000  # for one view. Half of all real views take fewer than 100
_NOT_FOUND = "no game was found that gives this view; it must be a whole one, as env.view() returns it"


class Finder:
    """Keeps one guess, `best`, and edits it. An edit stays if the replay gets at least as far as before."""

    def __init__(self, model: NoisyModel, stage: Stage, story: Story, draw: random.Random, start: Guess | None) -> None:
        """`start` is a guess that fitted an earlier view of the game."""
        self._model, self._stage, self._story, self._draw = model, stage, story, draw
        self._replays = 0
        self._keep(self._replay(start or self._fresh()))
        stops: list[int] = []
        while not self._solve():
            stops.append(self.best.progress)
            if stops.count(max(stops)) == _MOST_STOPS or self._replays > MOST_REPLAYS:
                raise InputError(_NOT_FOUND)
            self._keep(self._replay(self._fresh()))

    def _fresh(self) -> Guess:
        piles, draw = self._stage.piles, self._draw
        order = piles.in_order.copy()
        piles.shuffle(order, list(range(len(order))), draw)
        return Guess(draw.choice(self._story.masterminds), order, {}, {}, draw.getrandbits(60))

    def _replay(self, guess: Guess) -> Replay:
        """The model makes each secret move that the guess leaves open, if its seat has one that the view allows."""
        story, tables = self._story, self._stage.tables
        guess.secrets = {move: action for move, action in guess.secrets.items() if move in story.secrets}
        while True:
            self._replays += 1
            replay = self._staged = self._stage.replay(story, guess)
            secret = story.secrets.get(int(replay.state.moves))
            if replay.found or not secret or secret.move in guess.secrets or replay.state.seat == NONE:
                return replay
            options = guess.wishes.pop(secret.move, secret.options)
            if not (legal := [action for action in options if replay.legal[action]]):
                guess.secrets[secret.move] = self._draw.choice(options or [UNCHOSEN])
            elif len(legal) == 1:
                guess.secrets[secret.move] = legal[0]
            else:
                chances = self._model.probabilities(tables, tables.rows)[0, legal] + np.finfo(np.float32).tiny
                guess.secrets[secret.move] = self._draw.choices(legal, chances.tolist())[0]

    def _keep(self, replay: Replay) -> None:
        """Its picks become part of the guess, so that they survive a change elsewhere."""
        self.best = replay
        replay.guess.picks = {pick: card for event, (pick, card) in replay.picks.items() if event < replay.failed_at}

    def _editor(self, replay: Replay) -> Repairer:
        return Repairer(self._story, self._stage.piles, replay, self._draw)

    def _repair(self, replay: Replay, may_reconsider: bool) -> Guess:
        editor, move = self._editor(replay), int(replay.state.moves)
        if replay.found or move >= len(self._story.actions) or replay.state.seat == NONE:
            editor.correct()
        elif move in self._story.secrets and may_reconsider and self._draw.random() < 0.5:
            editor.reopen(move)
        else:
            editor.allow(replay.guess.secrets.get(move, self._story.actions[move]))
        return editor.guess

    def _try(self, guess: Guess, follow_ups: int, is_wanted: Callable[[Replay], bool] = lambda replay: True) -> bool:
        before = self.best.guess.secrets
        for _ in range(follow_ups):
            replay = self._replay(guess)
            if replay.progress >= self.best.progress:
                if kept := is_wanted(replay):
                    self._keep(replay)
                return kept
            move = int(replay.state.moves)
            if replay.found and replay.move == self.best.move and self._draw.random() < 0.5:
                break
            guess = self._repair(replay, replay.guess.secrets.get(move) == before.get(move))
        return False

    def _solve(self) -> bool:
        waited = 0
        while not self.best.fits and waited < _PATIENCE:
            reached = self.best.progress
            if self._draw.random() < 0.85:
                self._try(self._repair(self.best, True), _FOLLOW_UPS + 2 * waited)
            else:
                (editor := self._editor(self.best)).vary(lately=True)
                self._try(editor.guess, _FOLLOW_UPS)
            waited = 0 if self.best.progress > reached else waited + 1
        return self.best.fits

    def game(self) -> Tables:
        """The game of `best`, until the next edit."""
        if self._staged is not self.best:
            self.best = self._staged = self._stage.replay(self._story, self.best.guess)
        return self._stage.tables

    def edit(
        self, change: Callable[[Editor], object], is_wanted: Callable[[Replay], bool] = lambda replay: True
    ) -> bool:
        """Try a change to a guess that fits. Returns whether it could be kept."""
        change(editor := self._editor(self.best))
        return self._try(editor.guess, _FOLLOW_UPS, is_wanted)
