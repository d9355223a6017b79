"""The games that say most about each agent: wins in a seat where the other agents lost."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hiddenroles.agents.records.replaying import parse_record, read_records
from hiddenroles.common.arrays import Array
from hiddenroles.common.files.atomic import write_atomically
from hiddenroles.common.files.json_lines import json_line, read_lines
from hiddenroles.common.progress import metered, stage
from hiddenroles.envs.core.game import Game
from hiddenroles.evaluation.tournaments.folder import HIGHLIGHTS, KEPT, REPLAYS
from hiddenroles.evaluation.tournaments.progress import visits_of
from hiddenroles.evaluation.tournaments.seatings import SIDES, Seatings, deceivers
from hiddenroles.ui.table.review import replay_page, review_of

_Key = tuple[int, tuple[str, ...]]  # a game's deal, and the name in each seat


class _Pick(NamedTuple):
    about: dict[str, Any]
    won: _Key
    lost: _Key


def _picks(game: Game, seed: int, seatings: Seatings, names: list[str], sample: dict[int, Array]) -> Iterator[_Pick]:
    numbers = np.array(sorted(sample))
    deceiving = deceivers(game, seed, numbers)
    visits = visits_of(seatings, np.array([sample[number] for number in numbers.tolist()]), deceiving)
    won, lost = visits.won & ~visits.replaced, ~visits.won & ~visits.replaced
    strength = visits.won.sum(axis=(0, 2, 3))  # [agent]

    def key(deal: int, agent: int, table: int, seat: int) -> _Key:
        chosen = seatings.chosen(visits.slots[deal, agent, table, seat], deceiving[deal])
        return int(numbers[deal]), tuple(names[index] for index in chosen)

    for agent, name in enumerate(names):
        for index, side in enumerate(SIDES):
            # [deal, table, seat] The more agents lost there the better, and then the stronger their hosts.
            beaten = lost.sum(axis=1) * won[:, agent] * (deceiving == index)[:, None]
            merit = beaten * (strength.max() + 1) + strength[seatings.hosts, None]
            deal, table, seat = map(int, np.unravel_index(merit.argmax(), merit.shape))
            if beaten[deal, table, seat]:
                rival = int(np.where(lost[deal, :, table, seat], strength, -1).argmax())
                about = {
                    "agent": name,
                    "side": side,
                    "number": int(numbers[deal]),
                    "table": names[seatings.hosts[table]],
                    "seat": game.agents[seat],
                    "others_lost": int(beaten[deal, table, seat]),
                    "rival": names[rival],
                }
                yield _Pick(about, key(deal, agent, table, seat), key(deal, rival, table, seat))


def _records(path: Path, wanted: set[_Key]) -> dict[_Key, Any]:
    found = {}
    for line, data in read_lines(path, lambda warning: None) if path.exists() else ():
        record = parse_record(data, str(path), line)
        if (key := (record.number, tuple(record.agents))) in wanted:
            record.replayed()
            found[key] = data
    return found


def write_highlights(
    folder: Path, game: Game, seed: int, seatings: Seatings, names: list[str], sample: dict[int, Array]
) -> list[dict[str, Any]]:
    """`sample` has the outcomes of deals whose records were kept. `game` and `rival_game` are lines of `file`."""
    picks = list(_picks(game, seed, seatings, names, sample)) if sample else []
    with stage("finding highlights"):
        records = _records(folder / KEPT, {key for pick in picks for key in (pick.won, pick.lost)})
    lines: dict[_Key, int] = {}
    highlights = []
    for about, won, lost in picks:
        if won in records and lost in records:
            role = records[won]["result"]["dealt_roles"][about["seat"]]
            own, rivals = (lines.setdefault(key, len(lines) + 1) for key in (won, lost))
            highlights.append({**about, "dealt_role": role, "file": HIGHLIGHTS, "game": own, "rival_game": rivals})
    write_atomically(folder / HIGHLIGHTS, "".join(json_line(records[key]) for key in lines).encode())
    return highlights


def write_replays(folder: Path) -> None:
    """The highlights as one page, for the report to link to."""
    records = list(read_records(folder / HIGHLIGHTS, lambda warning: None))
    if reviews := [review_of(record) for record in metered(records, "writing replays")]:
        write_atomically(folder / REPLAYS, replay_page(reviews))
