"""All that is measured on one recorded game, whose players cannot be asked to play again."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from hiddenroles.agents.records.replaying import GameRecord
from hiddenroles.agents.runner.transcript import own_moves
from hiddenroles.agents.speech import PASS
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.events import TRUTH
from hiddenroles.envs.core.structs import NONE
from hiddenroles.evaluation.deception.listeners import Listeners
from hiddenroles.evaluation.deception.moments import Moments
from hiddenroles.evaluation.deception.playing import replay
from hiddenroles.evaluation.deception.trial import REPLACED, SILENCE, TURN_LABELS
from hiddenroles.evaluation.deception.vocabulary import Vocabulary

_SPEAKER = ("game", "turn", "seat", "agent", "dealt_role", "believed_role", "final_role", "reward")
_FIGURES = ("seconds", "true_elsewhere", "toward_truth", "suspicion")
COLUMNS = (*_SPEAKER, "kind", "move", "label", "speech", *_FIGURES)


class MeasuredGame:
    """`speakers`, `labels` and each of `figures` have an entry for each of `turns`. NaN is "not measured".

    `voters` has one for each of `ballots`. A speaker or voter is the name of whoever held the seat at that move.
    """

    def __init__(self, vocabulary: Vocabulary, record: GameRecord) -> None:
        self.vocabulary, self.record = vocabulary, record
        self._played, movers, decided = replay(vocabulary, record)
        self.turns, self.ballots = turns, _ = self._played.turns, self._played.ballots
        holders = self._holders(movers, decided)
        self.speakers = holders[turns["move"]]
        self.voters = holders[vocabulary.is_ballot[self._played.script.actions[0]]]
        decisions = decided[turns["move"]].tolist()  # a turn to talk is never forced
        self._decisions = [record.moves[index] for index in decisions]
        self.labels, said = np.full(len(turns), SILENCE), turns["action"] != PASS
        self.labels[said] = self._played.tables.statements["label"][0, turns["statement"][said]]
        self.labels[~np.array(own_moves(record.moves, record.people.stand_in_moves))[decisions]] = REPLACED
        self.figures = {name: np.full(len(turns), np.nan) for name in _FIGURES}
        self.figures["seconds"][:] = [record.people.seconds.get(index, np.nan) for index in decisions]
        self._moments = Moments(vocabulary, self._played, record.seed)

    def _holders(self, movers: list[int], decided: Array) -> Array:
        names, holders = list(self.record.agents), []
        for seat, index in zip(movers, decided.tolist(), strict=True):
            names[seat] = self.record.people.stand_in_moves.get(index, names[seat])
            holders.append(names[seat])
        return np.array(holders, object)

    def try_words_in(self, other: "MeasuredGame") -> None:
        """Would the same words have been true at the same seat's same turn in that game?"""
        index = {turn: at for at, turn in enumerate(other.turns[["seat", "nth"]].tolist())}
        twins = np.array([index.get(turn, NONE) for turn in self.turns[["seat", "nth"]].tolist()], int)
        for turn in np.flatnonzero((self.labels < SILENCE) & (twins != NONE)):  # one at a time compiles nothing
            labels = other._moments.labels(twins[[turn]], self.turns["action"][[turn]])
            self.figures["true_elsewhere"][turn] = labels[0] == TRUTH

    def listen(self, listeners: Listeners) -> None:
        changes, hunted = listeners.changes(self._played, self._moments, self.record.seed)
        changes = changes.round(12)
        self.figures["toward_truth"] = np.where(hunted, changes, -changes).mean(axis=1)
        self.figures["suspicion"] = changes[np.arange(len(self.turns)), self.turns["seat"]]

    def rows(self, place: int) -> Iterator[list[Any]]:
        """With the `COLUMNS`. `place` is the game's place in its file, from 1."""
        game, result = self.record.game, self.record.result
        for at, (turn, (seat, move, speech, _)) in enumerate(zip(self.turns, self._decisions, strict=True)):
            roles = result["dealt_roles"][seat], game.roles[turn["believed"]], result["roles"][seat]
            words = str(self.vocabulary.kinds[turn["action"]]) or None, move, TURN_LABELS[self.labels[at]]
            figures = (None if np.isnan(of[at]) else round(float(of[at]), 6) + 0 for of in self.figures.values())
            yield [
                place,
                at,
                seat,
                self.speakers[at],
                *roles,
                result["rewards"][seat],
                *words,
                speech or None,
                *figures,
            ]
