"""The games that are open on the play page. Requests are checked here, and answered with JSON data."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from hiddenroles.agents.llm.settings import names_a_model
from hiddenroles.agents.lookup import is_built_in, is_built_in_name, load, name_of
from hiddenroles.agents.records.recording import Recorder
from hiddenroles.agents.records.replaying import GameRecord
from hiddenroles.agents.speech import MAX_SPEECH, is_statement
from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.common.errors import AgentError, InputError, quote
from hiddenroles.common.files.json_lines import json_line
from hiddenroles.common.text import plain_line
from hiddenroles.envs.catalog import make_game
from hiddenroles.envs.core.game import Game
from hiddenroles.ui.table.board import Json
from hiddenroles.ui.table.lineup import ROSTER, default_opponent, fill_seats, fits, seats_of
from hiddenroles.ui.table.parts import guide_to, table_parts
from hiddenroles.ui.table.session import Session
from hiddenroles.ui.table.warm_up import compile_in_background

MAX_OPEN_GAMES = 32
MAX_NAME = 24  # characters
_ABANDONED = 3600  # seconds untouched, after which a game may make way for a new one
_ANY_COUNT = 2**31


class RefusalError(InputError):
    """A well-formed request that cannot be met now. `status` is HTTP's."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def _fields(request: object, *names: str) -> Mapping[str, Any]:
    if not isinstance(request, dict):
        raise InputError(f"the request must be a JSON object, not {quote(request)}")
    for name in request:
        check_choice("field", name, names)
    return request


def _text(name: str, value: object, longest: int) -> str:
    if not isinstance(value, str) or len(value) > longest:
        raise InputError(f"{name} must be text of up to {longest} characters, not {quote(value)}")
    return plain_line(value)


def _game(request: Mapping[str, Any]) -> Game:
    options = request.get("options", {})
    if not isinstance(options, dict):
        raise InputError(f"options must be a JSON object, not {quote(options)}")
    return make_game(request.get("game", ""), options)


@dataclass
class _OpenGame:
    session: Session
    lock: threading.Lock = field(default_factory=threading.Lock)
    touched: float = field(default_factory=time.monotonic)
    recorded: bool = False


class Lobby:
    """`agents` are the host's own choice of opponents. A page picks from those and the built-in ones, by number."""

    def __init__(
        self, game: Game, agents: Sequence[str], seed: int, recorder: Recorder, warn: Callable[[str], None]
    ) -> None:
        fill_seats(game, agents)
        table_parts(game)
        # The roster has both a saved bot and the built-in agent whose name it bears.
        agents = [f"./{agent}" if is_built_in_name(agent) and not is_built_in(agent) else agent for agent in agents]
        loaded = {agent: load(agent, game) for agent in agents}
        self._models = {agent: loaded[agent] for agent in agents if names_a_model(agent)}  # one cap for all games
        self._agents, self._seed, self._recorder, self._warn = agents, seed, recorder, warn
        self._roster = list(dict.fromkeys([*agents, *ROSTER]))
        self._open: dict[str, _OpenGame] = {}
        self._dealt = 0
        self._lock = threading.Lock()

    def set_up(self, request: object) -> Json:
        """What the start screen shows for a game and its options."""
        game = _game(_fields(request, "game", "options"))
        return {
            "guide": guide_to(game),
            "roster": [{"name": plain_line(name_of(agent)), "fits": fits(agent, game)} for agent in self._roster],
            "opponents": self._usual_opponents(game),
        }

    def deal(self, request: object) -> Json:
        fields = _fields(request, "game", "options", "opponents", "seat", "name")
        game, name = _game(fields), _text("name", fields.get("name", ""), MAX_NAME)
        seat = None if fields.get("seat") is None else check_whole("seat", fields["seat"], 0, game.players - 1)
        picks = fields["opponents"] if "opponents" in fields else self._usual_opponents(game)
        if not isinstance(picks, list) or len(picks) != game.players - 1:
            raise InputError(f"opponents must be a list of {game.players - 1} numbers, not {quote(picks)}")
        opponents = [self._roster[check_whole("an opponent", pick, 0, len(self._roster) - 1)] for pick in picks]
        with self._lock:
            session = Session(
                game, [self._models.get(agent, agent) for agent in opponents], self._seed, self._dealt, seat, name
            )
            self._make_room()
            self._dealt += 1
            self._open[key := secrets.token_urlsafe(12)] = _OpenGame(session)
        compile_in_background(game)
        return {"id": key}

    def show(self, key: str) -> Json:
        with self._holding(key) as held:
            session = held.session
            about = {"guide": guide_to(session.game), "seats": seats_of(session.agents), "you": session.you}
            return about | self._position(session, 0)

    def move(self, key: str, request: object) -> Json:
        """`turn` counts the person's decisions so far, so that no request can play twice."""
        fields = _fields(request, "turn", "move", "speech", "seen")
        turn, seen = (check_whole(name, fields.get(name), 0, _ANY_COUNT) for name in ("turn", "seen"))
        move, speech = _text("move", fields.get("move"), 80), _text("speech", fields.get("speech", ""), MAX_SPEECH)
        with self._holding(key) as held:
            if turn != held.session.turn or not held.session.moves:
                raise RefusalError(409, f"turn {turn} is not waiting for a move; fetch the game again")
            held.session.play(move, speech)
            return self._position(held.session, seen) if is_statement(move) else self._advance(held, seen)

    def advance(self, key: str, request: object) -> Json:
        seen = check_whole("seen", _fields(request, "seen").get("seen"), 0, _ANY_COUNT)
        with self._holding(key) as held:
            return self._advance(held, seen)

    def record_line(self, key: str) -> str:
        with self._finished(key) as session:
            return json_line(session.to_record())

    def replay(self, key: str) -> GameRecord:
        with self._finished(key) as session:
            return session.replay()

    def close(self, key: str) -> None:
        with self._holding(key), self._lock:
            self._open.pop(key, None)

    def _usual_opponents(self, game: Game) -> list[int]:
        agents = [agent if fits(agent, game) else default_opponent(game) for agent in self._agents]
        return [self._roster.index(agent) for agent in fill_seats(game, agents[: game.players - 1])]

    def _make_room(self) -> None:
        if len(self._open) < MAX_OPEN_GAMES:
            return
        idle = time.monotonic() - _ABANDONED
        done = [key for key, held in self._open.items() if held.session.over or held.touched < idle]
        if not done:
            raise RefusalError(429, f"{MAX_OPEN_GAMES} games are open, which is the limit; finish or leave one")
        del self._open[min(done, key=lambda key: self._open[key].touched)]

    @contextmanager
    def _holding(self, key: str) -> Iterator[_OpenGame]:
        held = self._open.get(key)
        if held is None:
            raise RefusalError(404, "there is no such game; it was closed, or the server was restarted")
        with held.lock:
            held.touched = time.monotonic()
            yield held

    @contextmanager
    def _finished(self, key: str) -> Iterator[Session]:
        with self._holding(key) as held:
            if not held.session.over:
                raise RefusalError(409, "the game is not over, so its secrets are kept")
            yield held.session

    def _advance(self, held: _OpenGame, seen: int) -> Json:
        try:
            held.session.advance()
        except AgentError as error:  # its message names the seat and the phase, which may be a secret
            self._warn(str(error))
            raise RefusalError(502, "an opponent failed to move; the terminal says why") from None
        if held.session.over and not held.recorded:
            try:
                with self._lock:
                    self._recorder.add([json_line(held.session.to_record())])
                held.recorded = True
            except OSError as error:
                self._warn(f"the game was not recorded, but its page can still save it: {error}")
        return self._position(held.session, seen)

    def _position(self, session: Session, seen: int) -> Json:
        """`seen` is the number of frames that the page already has."""
        frames = session.board.frames[seen:]
        return {"turn": session.turn, "frames": frames, "question": session.question(), "over": session.over}
