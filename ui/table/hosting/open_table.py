"""A game with a private link for each person: what each link is told, and what the host is."""

import secrets
import time
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from hiddenroles.common.checks import check_names
from hiddenroles.envs.core.game import Game
from hiddenroles.ui.table.board import TABLE, Json
from hiddenroles.ui.table.hosting.requests import RefusalError
from hiddenroles.ui.table.lineup import seats_of
from hiddenroles.ui.table.session import Person, Session

_AWAY = 10  # seconds without a request, after which a page is taken to be closed


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Settings(NamedTuple):
    """What the host chose. People take the seats that `opponents` leave."""

    game: Game
    opponents: list[str]
    seat: int | None  # the first person's
    hide_bots: bool

    def is_like(self, other: "Settings") -> bool:
        return (self.game.id, self.game.options, *self[1:]) == (other.game.id, other.game.options, *other[1:])


@dataclass
class Link:
    person: Person
    token: str = field(default_factory=new_token)
    joined: bool = False
    excused: bool = False  # the host has stopped waiting for this person's guess
    next_token: str | None = None  # this person's link in the game that follows
    heard_at: float | None = None  # when its page last asked


def _spelling(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


class OpenTable:
    """Hold `session.lock` around every call."""

    def __init__(self, number: int, settings: Settings, session: Session) -> None:
        self.number, self.settings, self.session = number, settings, session
        self.links = [Link(person) for person in session.people]
        self.touched = time.time()
        self.recorded = False
        self.unrecordable = False  # and the host has been told
        self.stalled = False  # a bot has failed, and is not asked again until somebody says so

    @property
    def absent(self) -> int:
        """People who have yet to sit down. The game begins when there are none."""
        return sum(not (link.joined or link.person.stand_in) for link in self.links)

    def must_guess(self, link: Link) -> bool:
        session, person = self.session, link.person
        return session.hide_bots and session.over and person.guess is None and not (person.stand_in or link.excused)

    @property
    def finished(self) -> bool:
        """Whether every secret may be told."""
        return self.session.over and not any(map(self.must_guess, self.links))

    def join(self, link: Link, name: str) -> None:
        if link.joined or link.person.stand_in:
            return
        if name and any(_spelling(name) == _spelling(other.person.name) for other in self.links if other is not link):
            raise RefusalError(409, "somebody at this table has that name")
        link.person.name, link.joined = name, True

    def guess(self, link: Link, bots: object) -> None:
        others = [agent for agent in self.session.game.agents if agent != link.person.agent]
        named = check_names("bots", bots, "seat", others, len(others))
        if not self.must_guess(link):
            raise RefusalError(409, "no guess is wanted from you now")
        link.person.guess = [agent for agent in others if agent in named]

    def position(self, link: Link, seen: int) -> Json:
        """All that a link is told during the game. `seen` is the number of frames that its page already has."""
        session, person = self.session, link.person
        return {
            "stage": self._stage(link),
            "turn": person.turn,
            "frames": person.board.frames[seen:],
            "question": person.question,
            "over": session.over,
            "seats": self._seats(),
            "waiting_for": self._waited_for(),
            "stand_in": bool(person.stand_in),
            "next": link.next_token,
        }

    def overview(self) -> Json:
        """All that the host is told. The host may be playing too, so it is no more than a spectator would see."""
        session, now, waited_for = self.session, time.time(), self._waited_for()
        links = [
            {
                "token": link.token,
                "name": link.person.name,
                "joined": link.joined,
                "present": link.heard_at is not None and now - link.heard_at < _AWAY,
                "waited_for": link.person.agent in waited_for or self.must_guess(link),
                "stand_in": link.person.stand_in,
            }
            for link in self.links
        ]
        stage = "finished" if self.finished else "guessing" if session.over else "playing"
        return {
            "table": self.number,
            "game": session.game.name,
            "players": session.game.players,
            "shared": session.is_shared,
            "hide_bots": session.hide_bots,
            "stage": "gathering" if self.absent else stage,
            "links": links,
        }

    def _stage(self, link: Link) -> str:
        if not (link.joined or link.person.stand_in):
            return "joining"
        if self.absent:
            return "gathering"
        if self.finished:
            return "finished"
        return "guessing" if self.must_guess(link) else "guessed" if self.session.over else "playing"

    def _seats(self) -> list[Json]:
        session = self.session
        if session.hide_bots and not self.finished:
            return [{"agent": None}] * session.game.players
        return seats_of(session.agents, session.stand_ins, nicknamed=session.hide_bots)

    def _waited_for(self) -> list[str]:
        session = self.session
        if session.hide_bots or not session.is_shared or session.people[0].board.get(TABLE, "step") == "night":
            return []
        return sorted(person.agent for person in session.people if person.asked)
