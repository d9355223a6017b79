"""Gathering recorded games into means with intervals: for people, for bots, and for each player."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from hiddenroles.agents.records.replaying import GameRecord
from hiddenroles.common.arrays import Array
from hiddenroles.common.intervals import Contrast
from hiddenroles.common.results import as_json
from hiddenroles.evaluation.deception.recorded_game import MeasuredGame
from hiddenroles.evaluation.deception.scores import Means, turn_values
from hiddenroles.evaluation.deception.trial import REPLACED, TURN_LABELS
from hiddenroles.ui.table.lineup import is_person

_GROUPS = ("people", "bots")


def _are_people(names: Array) -> Array:
    return np.array([is_person(name) for name in names], bool)


def _memberships(names: Array) -> Iterator[tuple[tuple[str, ...], Array]]:
    people = _are_people(names)
    yield from ((("by_group", group), people == (group == "people")) for group in _GROUPS)
    yield from ((("by_agent", name), names == name) for name in dict.fromkeys(names))


class RecordedTally:
    def __init__(self) -> None:
        self.games = self.games_with_people = self.handed_over = self.replaced_games = 0
        self._groups: dict[tuple[str, ...], Means] = defaultdict(Means)  # by the path to each in the JSON
        self._guesses, self._guessers, self._edge = Means(), 0, Contrast()

    def _add(self, path: tuple[str, ...], values: dict[str, Array], chosen: Array) -> None:
        for name, column in values.items() if chosen.any() else ():
            self._groups[path].add(name, np.zeros(chosen.sum(), int), column[chosen])

    def add(self, game: MeasuredGame) -> None:
        record = game.record
        self.games += 1
        self.games_with_people += any(map(is_person, record.agents))
        self.handed_over += len(record.people.stand_ins)
        self.replaced_games += any(move.replaced for move in record.moves)
        self._add_talk(game)
        ballots = game.ballots
        votes = {"hit": ballots["hit"], "chance": ballots["chance"], "edge": ballots["hit"] - ballots["chance"]}
        for path, chosen in _memberships(game.voters):
            self._add(path, votes, chosen & ballots["hunting"])
        self._add_guesses(record)

    def _add_talk(self, game: MeasuredGame) -> None:
        values, own = turn_values(game.labels, game.figures), game.labels != REPLACED
        for label in range(REPLACED):
            values[f"seconds {TURN_LABELS[label]}"] = np.where(game.labels == label, game.figures["seconds"], np.nan)
        sides = game.vocabulary.sides[game.turns["believed"]]
        for path, chosen in _memberships(game.speakers):
            self._add(path, values, chosen & own)
            for side in dict.fromkeys(game.vocabulary.sides.tolist()) if path[0] == "by_group" else ():
                self._add(("by_group_and_side", path[1], side), values, chosen & own & (sides == side))

    def _add_guesses(self, record: GameRecord) -> None:
        """A seat that changed hands was both a person and a bot, so it is not counted."""
        self._guessers += len(record.people.guesses)
        judged = [
            (name, seat in suspects)
            for guesser, suspects in record.people.guesses.items()
            for seat, name in zip(record.game.agents, record.agents, strict=True)
            if seat != guesser and seat not in record.people.stand_ins
        ]
        if not judged:
            return
        names, named = np.array([name for name, _ in judged], object), np.array([named for _, named in judged])
        bots = ~_are_people(names)
        self._guesses.add("right", np.zeros(len(named), int), named == bots)
        self._edge.add(named[None], bots[None], ~bots[None])
        for path, chosen in _memberships(names):
            self._add(path, {"named": named}, chosen)

    @staticmethod
    def _group(means: Means, *, of_one_side: bool) -> dict[str, Any]:
        labels = TURN_LABELS[:REPLACED]
        talk = {
            "turns": means.count("silence"),
            "statements": means.count("lie"),
            **{f"{name}_rate": means.rate(name) for name in ("silence", "lie", "mistake")},
            "literalness": means.mean("literalness"),
            "toward_truth": {label: means.mean(f"toward_truth {label}") for label in labels},
            "seconds": {label: means.amount(f"seconds {label}") for label in labels},
        }
        others = {"detection": means.detection(), "judged": means.count("named"), "taken_for_bot": means.rate("named")}
        return talk if of_one_side else talk | others

    def summary(self) -> dict[str, Any]:
        found: dict[str, Any] = {"by_group": {}, "by_group_and_side": {}, "by_agent": {}}
        for path in sorted(self._groups, key=lambda path: (path[1] != "people" and not is_person(path[1]), path)):
            parent = found
            for key in path[:-1]:
                parent = parent.setdefault(key, {})
            parent[path[-1]] = self._group(self._groups[path], of_one_side=len(path) > 2)
        guessing = {
            "guesses": self._guessers,
            "right": self._guesses.rate("right"),
            "edge": as_json(self._edge.estimate()),
        }
        counts = {name: getattr(self, name) for name in ("games", "games_with_people", "handed_over", "replaced_games")}
        return counts | found | {"guessing": guessing}
