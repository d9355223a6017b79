"""One game in which people hold seats. Until it ends, all that it tells a person is made from that seat's view."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.lookup import AgentSpec
from hiddenroles.agents.records.recording import record_of
from hiddenroles.agents.records.replaying import GameRecord, parse_record
from hiddenroles.agents.runner.loop import CALLER, Runner
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.agents.speech import Reply, is_statement
from hiddenroles.common.errors import IllegalMoveError, InputError, quote
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.random_streams import SEATING, draw_each
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import short_job
from hiddenroles.envs.engine.tables import PUBLIC
from hiddenroles.ui.table.board import Board, Json
from hiddenroles.ui.table.choices import Question
from hiddenroles.ui.table.disguise import Pauses
from hiddenroles.ui.table.lineup import PERSON
from hiddenroles.ui.table.parts import table_parts
from hiddenroles.ui.table.turns import Turn, Turns

_PATIENCE = 0.05  # seconds of bots' play after which the talk so far is shown


class Answer(NamedTuple):
    move: str
    speech: str
    seconds: float


@dataclass
class Person:
    seat: int
    agent: str  # the seat's name, as in "player_0"
    board: Board
    name: str = ""
    view: list[Event] = field(default_factory=list)
    turn: int = 0  # questions answered
    asked: Turn | None = None
    question: Question | None = None
    asked_at: float | None = None  # by the wall clock, so that it outlasts a restart
    answers: list[Answer] = field(default_factory=list)  # given, and still to be played
    stand_in: str | None = None  # the bot that the seat was handed to
    guess: list[str] | None = None  # the seats that they take for bots

    @property
    def moves(self) -> list[str]:
        """The legal answers: none, unless a question is open."""
        return self.asked.moves if self.asked else []


class Session:
    """People take the seats that `opponents` leave. The first takes `seat`, if given; the rest are drawn from the seed.

    A lone person's forced moves are skipped. Where others are watching, how long the table waits would then tell who
    had a choice, so each person is asked at every turn. Sealed turns are put to all of them at once.

    Any thread may call it. Hold `lock` to read more than one thing; it is never held while a bot thinks.
    """

    def __init__(
        self,
        game: Game,
        opponents: Sequence[AgentSpec],
        seed: int,
        number: int,
        seat: int | None,
        *,
        hide_bots: bool = False,
    ) -> None:
        self.game, self.seed, self.number, self.hide_bots = game, seed, number, hide_bots
        self.lock, self._advancing = threading.RLock(), threading.Lock()
        self.over = False  # and the people have been shown so
        self.moves: list[Json] = []  # the decisions so far, as a record lists them
        self.taken = 0  # turns, forced ones included
        self._parts, self._turns = table_parts(game), Turns(game)
        self._pauses = Pauses() if hide_bots else None
        seated = {agent: Seated(agent, game) for agent in dict.fromkeys(opponents)}  # a model's seats share its cap
        self._bots = [*seated.values()]
        self._runner = Runner(self._turns, self._bots)
        with short_job():
            self._runner.start(self._turns.rows, seed, np.array([number]))
        self.people = [
            Person(place, game.agents[place], self._parts.board(game, game.agents[place]))
            for place in self._draw_seats(game.players - len(opponents), seat)
        ]
        self._person_in = {person.seat: person for person in self.people}
        self.is_shared = len(self.people) > 1 or hide_bots
        bots = iter([*seated].index(agent) for agent in opponents)
        self._runner.seating[0] = [CALLER if place in self._person_in else next(bots) for place in range(game.players)]
        self.shown: tuple[int, ...] = ()  # it changes whenever a view or a question may have

    def _draw_seats(self, count: int, first: int | None) -> list[int]:
        players = self.game.players
        first = int(draw_each(self._turns.games["key"], SEATING, players)[0]) if first is None else first
        rest = np.random.default_rng([self.seed, self.number]).permutation(players).tolist()
        return [first, *(seat for seat in rest if seat != first)][:count]

    @property
    def agents(self) -> list[str]:
        """[seat] the name of whoever sat down there."""
        names = {person.seat: f"{PERSON}: {person.name}" if person.name else PERSON for person in self.people}
        return [names.get(seat) or self._bots[bot].name for seat, bot in enumerate(self._runner.seating[0])]

    @property
    def stand_ins(self) -> dict[str, str]:
        return {person.agent: person.stand_in for person in self.people if person.stand_in}

    def play(self, person: Person, move: str, speech: str = "", seconds: float | None = None) -> None:
        """Take the person's answer, which `advance` plays when its turn comes.

        `seconds` is how long their page showed the question. It counts for no more than we have waited ourselves.
        """
        with self.lock:
            if person.asked is None or move not in person.moves:
                raise IllegalMoveError(f"{quote(move)} is not one of your legal moves")
            if speech and not is_statement(move):
                raise InputError(f"your own words go with a statement, and {quote(move)} is not one")
            waited = max(0.0, time.time() - (person.asked_at or time.time()))
            seconds = round(waited if seconds is None else min(seconds, waited), 3)
            if self._pauses:
                self._pauses.note(person.asked.phase, seconds)
            person.answers.append(Answer(move, Reply(move, speech).speech, seconds))
            person.turn += 1
            person.asked = person.question = person.asked_at = None

    def hand_over(self, person: Person, agent: AgentSpec) -> None:
        """The bot makes the seat's moves from now on, after any that the person has already given."""
        bot = Seated(agent, self.game)
        with self.lock:
            self._bots = [*self._bots, bot]
            self._runner = Runner(self._turns, self._bots, self._runner.seating.copy())
            self._runner.seating[0, person.seat] = len(self._bots) - 1
            person.stand_in = bot.name
            person.asked = person.question = person.asked_at = None

    @short_job()
    def advance(self) -> None:
        """Play on until a person must answer, or has spoken, or the game ends; or until a slow bot has spoken.

        If another thread is doing so already, it returns at once.
        """
        if not self._advancing.acquire(blocking=False):
            return
        try:
            deadline = time.monotonic() + _PATIENCE
            while move := self._take_turn():
                if is_statement(move["move"]) and ("seconds" in move or time.monotonic() > deadline):
                    break
            self._show()
        finally:
            self._advancing.release()

    def _take_turn(self) -> Json | None:
        """The move, or None if the table must wait."""
        turns = self._turns
        with self.lock:
            if turns.seat == NONE:
                return None
            person, (phase, legal), runner = self._person_in.get(turns.seat), turns.turn, self._runner
            if self._pauses:
                self._pauses.begin(turns.news(PUBLIC))
            if person and person.answers:
                move, speech, seconds = person.answers.pop(0)
                if move in legal:  # or else it is asked again
                    turns.play(move, speech)
                    return self._note(legal, seconds=seconds)
            if person and not person.stand_in and (self.is_shared or len(legal) > 1):
                return None
            if self._pauses and self._pauses.is_thinking(turns.seat, phase):
                return None
            if len(legal) == 1:
                turns.play(legal[0])
                return self._note(legal)
            if self.is_shared and self._bots[runner.seating[0, turns.seat]].reads_views:
                self._show()  # it may be slow, and people can answer meanwhile
        for _ in runner.steps():
            if turns.taken > self.taken:
                break
        with self.lock:
            return self._note(legal, stand_in=person.stand_in) if person else self._note(legal)

    def _note(self, legal: Sequence[str], **about: object) -> Json:
        """Keep the move that has just been chosen from `legal`."""
        self.taken = self._turns.taken
        if len(legal) == 1:
            return {"move": legal[0]}
        decision = self._turns.decisions(0)[-1]
        self.moves.append({key: value for key, value in decision._asdict().items() if value} | about)
        return self.moves[-1]

    def _show(self) -> None:
        """Bring each person's view and question up to date.

        A lone person's table rests only where a seat has a choice, so this is called only at their own turn, or after
        a statement.
        """
        with self.lock:
            if self.shown == (now := (self.taken, *(person.turn for person in self.people))):
                return
            self.shown, self.over = now, self._turns.seat == NONE
            for person in self.people:
                view = self._turns.view(0, person.agent)
                for event in view[len(person.view) :]:
                    person.board.see(event)
                person.view = view
                if not (person.asked or person.stand_in) and (turn := self._turn_of(person)):
                    person.asked, person.question = turn, self._parts.ask(self.game, *turn)
                    person.asked_at = person.asked_at or time.time()

    def _turn_of(self, person: Person) -> Turn | None:
        turns = self._turns
        if self.is_shared:
            return turns.coming_turn(person.seat, [answer.move for answer in person.answers])
        return turns.turn if turns.seat == person.seat and len(turns.turn.moves) > 1 and not person.answers else None

    @short_job()
    def resume(self, moves: Sequence[Json], taken: int, *, begun: bool) -> None:
        """Play a saved game's `moves` again, up to its turn `taken`. No agent is asked."""
        turns, left = self._turns, list(reversed(moves))
        while turns.taken < taken and turns.seat != NONE:
            phase, legal = turns.turn
            move: Json = left.pop() if len(legal) > 1 and left else {"move": legal[0] if len(legal) == 1 else None}
            if move["move"] not in legal:
                raise InputError(f"its move {quote(move['move'])} is not legal at turn {turns.taken + 1}")
            turns.play(move["move"], move.get("speech", ""), move.get("replaced", False))
            if self._pauses and "seconds" in move:
                self._pauses.note(phase, move["seconds"])
        if left or turns.taken != taken:
            raise InputError("its moves do not lead to the turn that it was saved at")
        self.moves, self.taken = list(moves), taken
        if begun and (self.is_shared or turns.seat == NONE or self._turn_of(self.people[0])):
            self._show()

    def to_record(self) -> Json:
        if not self.over:
            raise RuntimeError("the game is not over")
        guesses = {person.agent: person.guess for person in self.people if person.guess is not None}
        about = {"stand_ins": self.stand_ins, "bots_hidden": self.hide_bots, "guesses": guesses}
        record = record_of(self._turns, 0, self.seed, self.agents) | {"moves": self.moves}
        return record | {key: value for key, value in about.items() if value}

    def replay(self) -> GameRecord:
        return parse_record(self.to_record(), "this game", 1)
