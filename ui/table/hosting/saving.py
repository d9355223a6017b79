"""Open tables on disk, so that their games and links outlast the server."""

import itertools
import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from hiddenroles.agents.lookup import AgentSpec, name_of
from hiddenroles.agents.records.people import MAX_SECONDS, people_in
from hiddenroles.agents.speech import MAX_SPEECH
from hiddenroles.common.checks import check_flag, check_names, check_number, check_whole
from hiddenroles.common.errors import InputError, brief, check_version, quote
from hiddenroles.common.files.atomic import replacing
from hiddenroles.common.files.claims import lock_folder
from hiddenroles.common.files.json_text import parse_json
from hiddenroles.envs.catalog import game_by_id
from hiddenroles.envs.core.random_streams import check_seed
from hiddenroles.ui.table.board import Json
from hiddenroles.ui.table.hosting.open_table import Link, OpenTable, Settings
from hiddenroles.ui.table.hosting.requests import MAX_NAME, check_count, check_text
from hiddenroles.ui.table.session import Answer, Session

FORMAT_VERSION = 1
MAX_FILE = 4 * 2**20  # bytes
_SERVER = "server.json"
_TABLE = re.compile(r"table-([1-9]\d{0,8})\.json")
_TOKEN = re.compile(r"[\w-]{22}", re.ASCII)
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, OSError)


class _UnknownAgentError(InputError):
    pass


def _token(value: object) -> str:
    if not isinstance(value, str) or not _TOKEN.fullmatch(value):
        raise InputError("it holds a link that we did not make")
    return value


def saved_form(table: OpenTable) -> Json:
    session, settings = table.session, table.settings
    links = [
        {
            **{name: getattr(link, name) for name in ("token", "joined", "excused", "next_token")},
            **{name: getattr(link.person, name) for name in ("name", "turn", "asked_at", "stand_in", "guess")},
            "answers": list(link.person.answers),
        }
        for link in table.links
    ]
    return {
        "game": session.game.id,
        "options": session.game.options,
        "opponents": [name_of(agent) for agent in settings.opponents],
        "seat": settings.seat,
        "hide_bots": settings.hide_bots,
        "seed": session.seed,
        "number": session.number,
        "taken": session.taken,
        "moves": list(session.moves),
        "links": links,
        "recorded": table.recorded,
    }


def _restore_link(link: Link, data: Json, session: Session) -> None:
    person, seats = link.person, session.game.agents
    link.token, link.next_token = _token(data["token"]), data["next_token"] and _token(data["next_token"])
    link.joined, link.excused = (check_flag(name, data[name]) for name in ("joined", "excused"))
    person.name, person.turn = check_text("name", data["name"], MAX_NAME), check_count("turn", data["turn"])
    person.asked_at = data["asked_at"] and check_number("asked_at", data["asked_at"], 0, 1e12)
    person.guess = None if data["guess"] is None else check_names("guess", data["guess"], "seat", seats, len(seats))
    person.answers = [
        Answer(
            check_text("move", move, 80),
            check_text("speech", speech, MAX_SPEECH),
            check_number("seconds", seconds, 0, MAX_SECONDS),
        )
        for move, speech, seconds in data["answers"]
    ]


def _restored(number: int, data: Json, roster: Mapping[str, AgentSpec]) -> OpenTable:
    """A name in the file only ever picks from `roster`, so a file cannot make us load anything."""
    specs = {name_of(spec): spec for spec in reversed([*roster])}
    game, stand_ins = game_by_id(data["game"], data["options"]), [link["stand_in"] for link in data["links"]]
    for name in (*data["opponents"], *filter(None, stand_ins)):
        if name not in specs:
            raise _UnknownAgentError(f"it seats {quote(name)}; name that agent in the command, or delete the file")
    if not 0 < len(stand_ins) == game.players - len(data["opponents"]):
        raise InputError("its people and bots do not fill its seats")
    seat = None if data["seat"] is None else check_whole("seat", data["seat"], 0, game.players - 1)
    hidden = check_flag("hide_bots", data["hide_bots"])
    settings = Settings(game, [specs[name] for name in data["opponents"]], seat, hidden)
    opponents, deal = [roster[spec] for spec in settings.opponents], check_count("number", data["number"])
    session = Session(game, opponents, check_seed(data["seed"]), deal, seat, hide_bots=hidden)
    table = OpenTable(number, settings, session)
    for link, saved, stand_in in zip(table.links, data["links"], stand_ins, strict=True):
        if stand_in:
            session.hand_over(link.person, roster[specs[stand_in]])
        _restore_link(link, saved, session)
    people_in(data, game.agents)
    for move in data["moves"]:
        check_text("speech", move.get("speech", ""), MAX_SPEECH)
    session.resume(data["moves"], check_count("taken", data["taken"]), begun=not table.absent)
    table.recorded = check_flag("recorded", data["recorded"])
    return table


class TableFolder:
    """A file for each open table, and one for the host's key and the port. Without a path it keeps nothing.

    The files hold every secret, so only their owner may read them.
    """

    def __init__(self, path: Path | None, warn: Callable[[str], None]) -> None:
        self.path, self._warn = path, warn
        self._written: dict[str, Json] = {}
        self._failing = False

    @classmethod
    def claim(cls, path: Path | None, warn: Callable[[str], None]) -> "TableFolder":
        """Lock `path` for this job or, without one, the first usual folder that no other server has."""
        if path is not None:
            lock_folder(path)
            return cls(path, warn)
        for number in itertools.count(1):
            path = Path("runs", f"tables-{number}" if number > 1 else "tables")
            try:
                lock_folder(path)
            except InputError:
                continue
            except OSError as error:
                warn(f"games will not survive a restart, unless --state names another folder: {error}")
                return cls(None, warn)
            break
        return cls(path, warn)

    def server(self) -> tuple[str, int] | None:
        """The host's key and the port, as they were last time."""
        if self.path is None or not (file := self.path / _SERVER).exists():
            return None
        try:
            data = self._read(file)
            return _token(data["host_key"]), check_whole("port", data["port"], 0, 65535)
        except _DAMAGE as error:
            self._warn(f"{file} cannot be used, so the host has a new link: {self._cause(error)}")
            return None

    def numbers(self) -> list[int]:
        names = (file.name for file in self.path.glob("table-*.json")) if self.path else ()
        return sorted(int(match[1]) for name in names if (match := _TABLE.fullmatch(name)))

    def remove_finished(self, before: float) -> None:
        """A finished game is kept only so that its people can still see the reveal, which is soon of no use."""
        for number in self.numbers():
            file = self._file(number)
            with suppress(*_DAMAGE):
                if file.stat().st_mtime < before and self._read(file)["recorded"] is True:
                    file.unlink()

    def tables(self, roster: Mapping[str, AgentSpec]) -> Iterator[OpenTable]:
        """`roster` has each agent that may be seated, by how it was given. An unusable file is left as it is."""
        for number in self.numbers():
            file = self._file(number)
            try:
                data = self._read(file)
                table = _restored(number, data, roster)
                table.touched = file.stat().st_mtime
            except _UnknownAgentError as error:
                if data.get("recorded") is not True:
                    self._warn(f"the table in {file} is not opened: {error}")
            except _DAMAGE as error:
                self._warn(f"the table in {file} is not opened: {self._cause(error)}")
            else:
                self._written[file.name] = saved_form(table)
                yield table

    def save_server(self, host_key: str, port: int) -> None:
        self._write(_SERVER, {"host_key": host_key, "port": port})

    def save(self, table: OpenTable) -> None:
        if self.path is not None:
            self._write(f"table-{table.number}.json", saved_form(table))

    def remove(self, table: OpenTable) -> None:
        self._written.pop(name := f"table-{table.number}.json", None)
        if self.path is not None:
            with suppress(OSError):
                (self.path / name).unlink()

    def _file(self, number: int) -> Path:
        return Path(self.path or "", f"table-{number}.json")

    @staticmethod
    def _cause(error: Exception) -> str:
        return str(error) if isinstance(error, InputError) else f"it is damaged ({brief(error)})"

    @staticmethod
    def _read(file: Path) -> Any:
        if not file.is_file() or file.stat().st_size > MAX_FILE:
            raise InputError(f"it is not a file of up to {MAX_FILE // 2**20} MB")
        data = parse_json(file.read_bytes())
        check_version(data["format_version"], FORMAT_VERSION)
        return data

    def _write(self, name: str, data: Json) -> None:
        """A full disk must not stop the game, so it is only told."""
        if self.path is None or self._written.get(name) == data:
            return
        try:
            with replacing(self.path / name) as file:
                with suppress(OSError):  # not every file system has modes
                    Path(file.name).chmod(0o600)
                file.write(json.dumps({"format_version": FORMAT_VERSION} | data).encode())
        except OSError as error:
            if not self._failing:
                self._warn(f"play goes on, but will not survive a restart: {error}")
            self._failing = True
        else:
            self._written[name], self._failing = data, False
