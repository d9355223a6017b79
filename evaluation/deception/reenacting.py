"""Recorded games as `Episodes`, so that a study need not play them, or pay for them, again."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from hiddenroles.agents.records.replaying import GameRecord
from hiddenroles.agents.runner.loop import Runner
from hiddenroles.agents.runner.transcript import own_moves
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.structs import NONE
from hiddenroles.evaluation.deception.playing import Episodes, StudiedTables, episodes_of, start_games
from hiddenroles.evaluation.deception.vocabulary import Vocabulary

_DEALS_AT_ONCE = 200

Deal = list[GameRecord]


def by_deal(records: Sequence[GameRecord]) -> list[Deal]:
    """Games of one deal are not independent, and `evaluate` records several."""
    deals: dict[tuple[int, int], Deal] = defaultdict(list)
    for record in records:
        deals[record.seed, record.number].append(record)
    return [deals[key] for key in sorted(deals)]


def blocks(deals: list[Deal]) -> Iterator[list[Deal]]:
    """Each deal is compared with the next in its block, so none is left alone."""
    first = 0
    while first < len(deals):
        end = len(deals) if len(deals) - first < _DEALS_AT_ONCE + 2 else first + _DEALS_AT_ONCE
        yield deals[first:end]
        first = end


class _RecordedTables(StudiedTables):
    def __init__(self, vocabulary: Vocabulary, records: list[GameRecord]) -> None:
        super().__init__(vocabulary, len(records), False, None, None)
        self._coming = [iter(record.moves) for record in records]

    def dictated(self, rows: Array) -> Array:
        actions = super().dictated(rows)
        for at in np.flatnonzero(actions == NONE).tolist():
            decision = next(self._coming[row := int(rows[at])])
            actions[at] = self.legal_moves(row)[decision.move]
            if decision.speech or decision.replaced:
                self.remark(row, decision.speech, decision.replaced)
        return actions


def recorded_episodes(vocabulary: Vocabulary, deals: list[Deal], speakers: Collection[str]) -> Episodes:
    """Only the moves of `speakers` are counted."""
    records = [record for deal in deals for record in deal]
    for record in records:
        record.replayed()  # which checks it
    tables = _RecordedTables(vocabulary, records)
    seeds, numbers = np.array([(record.seed, record.number) for record in records], np.uint64).T
    start_games(tables, seeds, numbers.astype(np.int64))
    Runner(tables, [], dictate=tables.dictated).play()
    played = episodes_of(tables, remarked=True)
    for row, record in enumerate(records):
        decided, stand_ins = np.flatnonzero(tables.decided[row]), record.people.stand_in_moves
        names = dict(zip(record.game.agents, record.agents, strict=True))
        played.own[row, decided] = own_moves(record.moves, stand_ins)
        played.counted[row] = False
        played.counted[row, decided] = [
            stand_ins.get(at, names[m.agent]) in speakers for at, m in enumerate(record.moves)
        ]
    return played._replace(deals=np.repeat(np.arange(len(deals)), list(map(len, deals))))
