"""Choosing the games and the speakers to study from a record file."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hiddenroles.agents.lookup import AgentSpec, name_of
from hiddenroles.agents.records.recording import checksum
from hiddenroles.agents.records.replaying import GameRecord, read_records
from hiddenroles.common.errors import InputError, brief, quote
from hiddenroles.common.files.claims import claim_input
from hiddenroles.common.notices import notify
from hiddenroles.common.progress import stage
from hiddenroles.common.text import plain_line
from hiddenroles.envs.core.game import Game

MAX_RECORDS = 200_000  # they are held in memory


class Chosen(NamedTuple):
    """Games with the same options, in each of which one of the `speakers` has a seat."""

    game: Game
    records: list[GameRecord]
    speakers: list[str]
    notices: list[str]


def _replacements(records: list[GameRecord], speakers: list[str]) -> list[str]:
    moves, replaced = Counter[str](), Counter[str]()
    for record in records:
        names = dict(zip(record.game.agents, record.agents, strict=True))
        moves.update(names[move.agent] for move in record.moves)
        replaced.update(names[move.agent] for move in record.moves if move.replaced)
    return [
        f"{'these games mostly show random play, since ' * (2 * replaced[name] > moves[name])}"
        f"{replaced[name]:,} of the {moves[name]:,} moves of {name} were replaced at random; they are not its talk"
        for name in speakers
        if replaced[name]
    ]


def choose_games(path: Path, game: Game, options: Mapping[str, Any], agent: AgentSpec | None) -> Chosen:
    """Without `options`, the first game's count. `agent` is only compared by name, and None means every one."""
    claim_input(path, "the records")
    wanted, name = game if options else None, None if agent is None else plain_line(name_of(agent))
    notices: list[str] = []
    kept: dict[str, GameRecord] = {}
    left_out, seen = Counter[str](), dict[str, None]()
    with stage("reading", lambda: f"{len(kept):,} games"):
        for record in read_records(path, notices.append):
            if wanted is None and record.game.id == game.id:
                wanted = record.game
            if wanted is None or (record.game.id, record.game.options) != (wanted.id, wanted.options):
                left_out["are of another game or have other options"] += 1
                continue
            seen |= dict.fromkeys([*record.agents, *record.people.stand_in_moves.values()])
            if name is not None and name not in record.agents:
                continue
            if (key := checksum(record.seed, record.number, record.agents, record.moves)) in kept:
                left_out["repeat an earlier line"] += 1
            kept.setdefault(key, record)
            if len(kept) > MAX_RECORDS:
                raise InputError(f"{path} holds more than the limit of {MAX_RECORDS:,} games; split it by lines")
    if wanted is None or not seen:
        raise InputError(
            "; ".join([f"{path} holds no game of {game.name}{' with these options' * bool(options)}", *notices])
        )
    if not kept:
        raise InputError(f"no seat in {path} is played by {quote(name)}; its agents are: {brief('; '.join(seen))}")
    notices += [f"{count:,} game(s) in {path} are left out, since they {why}" for why, count in left_out.items()]
    records, speakers = list(kept.values()), list(seen) if name is None else [name]
    return Chosen(wanted, records, speakers, list(map(notify, _replacements(records, speakers) + notices)))
