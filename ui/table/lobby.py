"""The tables that are open on the play page. Requests are checked here, and answered with JSON data."""

import hashlib
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from hiddenroles.agents.records.people import MAX_SECONDS
from hiddenroles.agents.records.recording import Recorder
from hiddenroles.agents.records.replaying import GameRecord
from hiddenroles.agents.speech import MAX_SPEECH
from hiddenroles.common.checks import check_flag, check_number, check_whole
from hiddenroles.common.errors import AgentError, InputError, quote
from hiddenroles.common.files.json_lines import json_line
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.game import Game
from hiddenroles.ui.table.board import Json
from hiddenroles.ui.table.hosting.open_table import Link, OpenTable, Settings, new_token
from hiddenroles.ui.table.hosting.requests import MAX_NAME, RefusalError, check_count, check_text, fields_of, options_in
from hiddenroles.ui.table.hosting.roster import Roster
from hiddenroles.ui.table.hosting.saving import TableFolder
from hiddenroles.ui.table.lineup import fill_seats
from hiddenroles.ui.table.parts import guide_to, table_parts
from hiddenroles.ui.table.session import Session
from hiddenroles.ui.table.warm_up import compile_in_background

MAX_OPEN_GAMES = 32
_ABANDONED = 3600  # seconds untouched, after which a game may make way for a new one


def _own_seed(seed: int, number: int) -> int:
    """A guest may save a game's record, and the seed in it must not give away the host's other games."""
    return int.from_bytes(hashlib.sha256(f"table {seed} {number}".encode()).digest()[:8]) >> 11


class Lobby:
    """`agents` are the host's own choice of opponents.

    A method that takes a `token` is for whoever holds that seat's link. The server keeps the others for the host.
    """

    def __init__(
        self,
        game: Game,
        agents: Sequence[str],
        seed: int,
        recorder: Recorder,
        warn: Callable[[str], None],
        folder: TableFolder | None = None,
    ) -> None:
        fill_seats(game, agents)
        table_parts(game)
        self._roster, self._seed, self._recorder, self._warn = Roster(game, agents), seed, recorder, warn
        self._folder = folder or TableFolder(None, warn)
        self.host_key, self.port = self._folder.server() or (new_token(), 0)
        self.has_guests = False  # once true, it stays so: somebody other than the host may hold a link
        self._tables: dict[int, OpenTable] = {}
        self._links: dict[str, tuple[OpenTable, Link]] = {}
        self._numbered = max(self._folder.numbers(), default=0)
        self._lock, self._recording = threading.RLock(), threading.Lock()  # the first comes before a session's lock
        self._folder.remove_finished(before=time.time() - _ABANDONED)
        for table in self._folder.tables(self._roster.specs):
            self._open(table)
        # After a restart with the same seed, people must not be dealt a game that they have seen.
        going = [table.session for table in self._tables.values() if not table.finished]
        self._dealt = max((session.number + 1 for session in going if self._is_ours(session)), default=0)

    def listening_on(self, port: int) -> None:
        self.port = port
        if self._tables:
            self._folder.save_server(self.host_key, port)

    def is_host(self, key: str) -> bool:
        return secrets.compare_digest(key.encode(errors="replace"), self.host_key.encode())

    # For the host

    def set_up(self, request: object) -> Json:
        """What the start screen shows for a game and its options. With `refit`, a deck is made to suit the table."""
        fields = fields_of(request, "game", "options", "refit")
        name, options = fields.get("game", ""), options_in(fields)
        if check_flag("refit", fields.get("refit", False)) and (refit := table_parts(make_game(name, {})).refit):
            options = refit(options)
        game = make_game(name, options)
        return {
            "options": options,
            "guide": guide_to(game),
            "roster": self._roster.offer(game),
            "opponents": self._roster.usual_picks(game),
        }

    def deal(self, request: object) -> Json:
        fields = fields_of(request, "game", "options", "opponents", "seat", "name", "people", "hide_bots")
        name = check_text("name", fields.get("name", ""), MAX_NAME)
        return self._deal(self._settings(fields), [name])

    def deal_or_resume(self, request: Json, *, any_seed: bool) -> tuple[Json, bool]:
        """For the command, which is run again after a restart. Also returns whether the table was open already."""
        settings, self.has_guests = self._settings(request), True
        for table in reversed(self._tables.values()):
            if not table.finished and table.settings.is_like(settings) and (any_seed or self._is_ours(table.session)):
                return self.overview(table.number), True
        return self.overview(self._deal(settings, [""])["table"]), False

    def deal_again(self, number: int) -> Json:
        """A table with the same settings and names. Each old link leads on to its person's new one."""
        with self._lock, self._table(number) as old:
            if not old.finished:
                raise RefusalError(409, "the game is not over")
            if old.session.is_shared and (following := self._links.get(old.links[0].next_token or "")):
                return self._dealt_as(following[0])
            dealt = self._deal(old.settings, [link.person.name for link in old.links])
            if old.session.is_shared:
                for link, new in zip(old.links, self._tables[dealt["table"]].links, strict=True):
                    link.next_token = new.token
                self._keep(old)
            return dealt

    def table_of(self, token: str) -> int:
        with self._seat(token) as (table, _):
            return table.number

    def overviews(self) -> list[Json]:
        found = []
        for table in list(self._tables.values()):
            with table.session.lock:
                found.append(table.overview())
        return found

    def overview(self, number: int) -> Json:
        with self._table(number) as table:
            return table.overview()

    def about(self, number: int) -> Json:
        """What does not change at a table: its guide, and the bots that could take over a seat."""
        with self._table(number) as table:
            game, opponents = table.session.game, table.settings.opponents
        usual = self._roster.agents.index(opponents[-1]) if opponents else self._roster.usual_picks(game)[-1]
        return {"guide": guide_to(game), "roster": self._roster.offer(game), "stand_in": usual}

    def hand_over(self, number: int, request: object) -> Json:
        """A bot takes the seat of the table's link `link`. After the last move, the guess is just not waited for."""
        fields = fields_of(request, "link", "opponent")
        agent = self._roster.picked(fields.get("opponent"))
        with self._table(number) as table:
            link = table.links[check_whole("link", fields.get("link"), 0, len(table.links) - 1)]
            if link.person.stand_in or table.finished:
                raise RefusalError(409, "that seat is not waiting for anybody")
            if table.session.over:
                link.excused = True
            else:
                table.session.hand_over(link.person, self._roster.specs[agent])
            self._keep(table)
        return self.watch(number)

    def watch(self, number: int) -> Json:
        """The overview. A game that every person has left goes on only while the host asks for this."""
        with self._table(number) as table:
            unattended = all(link.person.stand_in for link in table.links)
        if unattended and not table.stalled:
            self._advance(table)
        return self.overview(number)

    def close(self, number: int) -> None:
        with self._lock, self._table(number) as table:
            if table.session.over:  # some guesses may be missing
                self._record(table)
            del self._tables[number]
            for link in table.links:
                self._links.pop(link.token, None)
            self._folder.remove(table)

    # For a seat

    def show(self, token: str) -> Json:
        with self._seat(token) as (table, link):
            table.stalled = False
            session, person = table.session, link.person
            about = {"guide": guide_to(session.game), "you": person.agent, "name": person.name}
            return about | {"shared": session.is_shared, "hide_bots": session.hide_bots} | table.position(link, 0)

    def join(self, token: str, request: object) -> Json:
        name = check_text("name", fields_of(request, "name").get("name", ""), MAX_NAME)
        with self._seat(token) as (table, link):
            table.join(link, name)
            self._keep(table)
        return {}

    def move(self, token: str, request: object) -> Json:
        """`turn` counts the person's answers so far, so that no request can play twice."""
        fields = fields_of(request, "turn", "move", "speech", "seconds", "seen")
        turn, seen = (check_count(name, fields.get(name)) for name in ("turn", "seen"))
        move = check_text("move", fields.get("move"), 80)
        speech = check_text("speech", fields.get("speech", ""), MAX_SPEECH)
        seconds = check_number("seconds", fields["seconds"], 0, MAX_SECONDS) if "seconds" in fields else None
        with self._seat(token) as (table, link):
            if turn != link.person.turn or not link.person.moves:
                raise RefusalError(409, f"turn {turn} is not waiting for a move; fetch the game again")
            table.session.play(link.person, move, speech, seconds)
            self._keep(table)
        return self.advance(token, {"seen": seen})

    def advance(self, token: str, request: object) -> Json:
        seen = check_count("seen", fields_of(request, "seen").get("seen"))
        with self._seat(token) as (table, link):
            begun = not table.absent
        if begun:
            self._advance(table)
        with table.session.lock:
            return table.position(link, seen)

    def guess(self, token: str, request: object) -> Json:
        bots = fields_of(request, "bots").get("bots")
        with self._seat(token) as (table, link):
            table.guess(link, bots)
            self._keep(table)
        return {}

    def record_line(self, token: str) -> str:
        with self._finished(token) as session:
            return json_line(session.to_record())

    def replay(self, token: str) -> GameRecord:
        with self._finished(token) as session:
            return session.replay()

    def _is_ours(self, session: Session) -> bool:
        """Whether the game was dealt for guests from our seed."""
        return session.seed == _own_seed(self._seed, session.number)

    def _settings(self, fields: Mapping[str, Any]) -> Settings:
        game = make_game(fields.get("game", ""), options_in(fields))
        people = check_whole("people", fields.get("people", 1), 1, game.players)
        seat = None if fields.get("seat") is None else check_whole("seat", fields["seat"], 0, game.players - 1)
        picks = fields["opponents"] if "opponents" in fields else self._roster.usual_picks(game, people)
        if not isinstance(picks, list) or len(picks) != game.players - people:
            raise InputError(f"opponents must be a list of {game.players - people} numbers, not {quote(picks)}")
        hidden = check_flag("hide_bots", fields.get("hide_bots", False))
        return Settings(game, [self._roster.picked(pick) for pick in picks], seat, hidden)

    def _deal(self, settings: Settings, names: Sequence[str]) -> Json:
        game, opponents = settings.game, [self._roster.specs[agent] for agent in settings.opponents]
        shared = settings.hide_bots or len(opponents) < game.players - 1
        with self._lock:
            seed = _own_seed(self._seed, self._dealt) if shared or self.has_guests else self._seed
            session = Session(game, opponents, seed, self._dealt, settings.seat, hide_bots=settings.hide_bots)
            self._make_room()
            self._dealt += 1
            self._numbered += 1
            table = OpenTable(self._numbered, settings, session)
            for link, name in zip(table.links, names, strict=False):
                link.person.name, link.joined = name, not shared
            self._folder.save_server(self.host_key, self.port)
            self._folder.save(table)
            self._open(table)
        return self._dealt_as(table)

    @staticmethod
    def _dealt_as(table: OpenTable) -> Json:
        """`id` is the first person's link."""
        return {"id": table.links[0].token, "table": table.number, "shared": table.session.is_shared}

    def _open(self, table: OpenTable) -> None:
        self.has_guests |= table.session.is_shared
        self._tables[table.number] = table
        self._links |= {link.token: (table, link) for link in table.links}
        compile_in_background(table.session.game)

    def _make_room(self) -> None:
        if len(self._tables) < MAX_OPEN_GAMES:
            return
        idle = time.time() - _ABANDONED
        done = [table for table in self._tables.values() if table.finished or table.touched < idle]
        if not done:
            raise RefusalError(429, f"{MAX_OPEN_GAMES} games are open, which is the limit; finish or leave one")
        self.close(min(done, key=lambda table: table.touched).number)

    @contextmanager
    def _table(self, number: int) -> Iterator[OpenTable]:
        if (table := self._tables.get(number)) is None:
            raise RefusalError(404, "there is no such game; it may have been closed")
        with table.session.lock:
            table.touched = time.time()
            yield table

    @contextmanager
    def _seat(self, token: str) -> Iterator[tuple[OpenTable, Link]]:
        if (found := self._links.get(token)) is None:
            raise RefusalError(404, "there is no such game; it may have been closed")
        with self._table(found[0].number):
            found[1].heard_at = time.time()
            yield found

    @contextmanager
    def _finished(self, token: str) -> Iterator[Session]:
        with self._seat(token) as (table, _):
            if not table.finished:
                raise RefusalError(409, "the game is not over, so its secrets are kept")
            yield table.session

    def _advance(self, table: OpenTable) -> None:
        session = table.session
        before = session.taken, session.shown
        try:
            if not table.stalled:
                session.advance()
        except AgentError as error:  # its message names the seat and the phase, which may be a secret
            self._warn(str(error))
            table.stalled = True
        with session.lock:
            if (session.taken, session.shown) != before or (table.finished and not table.recorded):
                self._keep(table)
        if table.stalled:
            raise RefusalError(502, "an opponent failed to move; the terminal says why")

    def _keep(self, table: OpenTable) -> None:
        """Call it after every change, with the session's lock held."""
        if table.number in self._tables:  # a slow bot may answer after the table has been closed
            if table.finished:
                self._record(table)
            self._folder.save(table)

    def _record(self, table: OpenTable) -> None:
        if table.recorded:
            return
        try:
            with self._recording:
                self._recorder.add([json_line(table.session.to_record())])
            table.recorded = True
        except OSError as error:
            if not table.unrecordable:
                self._warn(f"the game was not recorded, but its page can still save it: {error}")
            table.unrecordable = True
