"""One seat of many games as conversations, for training language models."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hiddenroles.agents.llm.chat import Chat
from hiddenroles.agents.llm.prompts import Message, asking_again, check_style, replacing_note
from hiddenroles.agents.llm.replies import read_reply
from hiddenroles.agents.opponents import Opponents
from hiddenroles.agents.runner.transcript import TranscribedTables, own_moves
from hiddenroles.agents.speech import NoticeOnce, is_statement
from hiddenroles.common.arrays import Array, plain
from hiddenroles.common.checks import check_choice, check_whole
from hiddenroles.common.errors import IllegalMoveError, InputError, quote
from hiddenroles.envs.adapters.constructors import game_for
from hiddenroles.envs.core.phrases import LANGUAGES
from hiddenroles.envs.core.random_streams import FIRST_TRAINING_GAME, MAX_GAME_NUMBER, check_seed
from hiddenroles.envs.core.result import read_result
from hiddenroles.envs.core.structs import NONE
from hiddenroles.wrappers.learner import LearnerTables, seat_number

MAX_ROWS = 65_536


@dataclass
class _Row:
    chat: Chat
    answered: list[int] = field(default_factory=list)  # for each of its decisions, the message that ended it
    faults: int = 0  # in the decision at hand
    bad_replies: int = 0
    note: str = ""  # for the next prompt


class ChatEnv:
    """One seat of many games, each as a chat that only grows, with a fixed agent in all the other seats.

    A conversation starts with the rules and the seat's first prompt. Each step adds the model's reply as it was given,
    and then a prompt with only what is new. So a game is one sequence of tokens, as GRPO and PPO trainers need.

    Args:
        game: `"one-night"` or `"mastermind"`.
        against: The agent that plays every other seat. It may be anything that `hiddenroles.agents.load` takes. With a
            list, or a dict of shares such as `{"scripted": 3, "random": 1}`, each seat of each game draws one.
        seed: The seed of the deals, until `reset` is given another.
        language: The language of the prompts: `"en"` or `"ja"`.
        prompt: The version of the prompts. `"v1"` has the complete rules, and `"v0"` leaves some out.
        reasoning: Whether to ask for private thoughts before the move. No other seat sees them.
        system: Text to open each conversation with, in place of our line about playing to win. The rules follow it.
        persona: Text to add after that opening.
        retries: How often an unreadable or illegal reply is asked again, from 0 to 10. After that a random legal move
            replaces it, and is counted.
        **options: The game's options, such as `players=5`. `help(one_night_v0.env)` and `help(mastermind_v0.env)` list
            them.
    """

    def __init__(
        self,
        game: str,
        *,
        against: Opponents = "scripted",
        seed: int = 0,
        language: str = "en",
        prompt: str = "v1",
        reasoning: bool = False,
        system: str = "",
        persona: str = "",
        retries: int = 0,
        **options: Any,
    ) -> None:
        self._game = game_for(ChatEnv, game, options)
        self._language = check_choice("language", language, LANGUAGES)
        self._style = check_style(prompt, reasoning, system, persona)
        self._retries = check_whole("retries", retries, 0, 10)
        self._seed, self._next_game = check_seed(seed), FIRST_TRAINING_GAME
        self._tables = TranscribedTables(self._game, 0, logged=True)
        self._learner = LearnerTables(self._game, 0, against, None, logged=True)
        self._rows: list[_Row] = []
        self._baseline: Array | None = None
        self._once = NoticeOnce("the model")

    def reset(
        self, games: int | Sequence[int], *, seed: int | None = None, seats: Sequence[int | str] | None = None
    ) -> tuple[list[list[Message]], list[dict[str, Any]]]:
        """Deal a batch of games, and play each up to the model's first choice.

        Args:
            games: How many new deals to play, up to 65,536. They come from a range that no evaluation uses. Or a list
                of game numbers, in which a number may repeat: its games then share their cards and their luck.
            seed: Starts again from this seed's first deal. None goes on with the current seed.
            seats: The model's seat in each game, as a number or a name. With None, each deal draws its own.

        Returns:
            A conversation for each game, as a list of messages with `role` and `content`, and an info dict for each.
            An info has the game's `number`, and the model's `seat` and `legal_moves`.
        """
        chosen, first = (self._seed, self._next_game) if seed is None else (check_seed(seed), FIRST_TRAINING_GAME)
        if isinstance(given := plain(games), list | tuple | range):
            check_whole("the number of games", len(given), 1, MAX_ROWS)
            numbers = np.array([check_whole("a game's number", number, 0, MAX_GAME_NUMBER) for number in given])
        else:
            numbers = first + np.arange(check_whole("games", given, 1, MAX_ROWS))
            first += len(numbers)
        places = None if seats is None else self._seats(plain(seats), len(numbers))
        self._seed, self._next_game, self._rows = chosen, first, []
        self._tables = TranscribedTables(self._game, len(numbers), logged=True)
        self._learner.use(self._tables)
        self._learner.deal(self._tables.rows, chosen, numbers, seats=places)
        self._baseline = self._learner.baseline(chosen)
        self._rows = [_Row(Chat(self._language, self._style)) for _ in numbers]
        self._ask(self._tables.rows)
        return self._observe()

    def _seats(self, seats: object, games: int) -> Array:
        if not isinstance(seats, list | tuple | range) or len(seats) != games:
            raise InputError(f"seats must be a list with one seat for each of the {games:,} games, not {quote(seats)}")
        return np.array([seat_number(self._game, seat) for seat in seats])

    def step(self, replies: Sequence[str | None]) -> tuple[list[list[Message]], Array, Array, list[dict[str, Any]]]:
        """Play the model's reply in each game, and then each game up to the model's next choice.

        Args:
            replies: The model's text for each game, such as `{"move": "say role seer", "speech": "Trust me."}` or a
                move's name. The entry of a game that has ended is ignored, and may be None.

        Returns:
            The conversations, the rewards, whether each game has ended, and the infos. A game's reward is given in the
            step that ends it, and is 0 in every other. An ended game's conversation stops at the model's last reply,
            and its info also has:

            - `reward`, and `baseline_reward`, which the opponents earn in that seat of that deal. It is None if they
              include a language model.
            - `statements`: the model's own, each with its `move`, `speech`, `label` and the index of its `message`.
            - `replies`, `bad_replies` and `replaced`, the number of moves that were drawn for it.
            - `result`: the game's `Result`.

        Raises:
            ValueError: A game in progress was given no text. No game has then changed.
        """
        tables = self._tables
        playing = np.flatnonzero(tables.seats != NONE)
        if not (self._rows and len(playing)):
            raise RuntimeError("no game is waiting for a reply; call reset()")
        self._learner.check_waiting(playing)
        if not isinstance(texts := plain(replies), list | tuple) or len(texts) != len(self._rows):
            raise InputError(f"replies must be a list with one for each of the {len(self._rows):,} games")
        for row in playing.tolist():
            if not isinstance(texts[row], str):
                raise InputError(f"the reply in game {row} must be text, not {quote(texts[row])}")
        actions = np.full(len(self._rows), NONE)
        actions[playing] = [self._hear(row, texts[row]) for row in playing.tolist()]
        if len(moved := np.flatnonzero(actions != NONE)):
            self._learner.move(moved, actions)
        done = self._learner.over()
        self._ask(moved[~done[moved]])
        chats, infos = self._observe()
        return chats, np.where(actions != NONE, self._learner.rewards(), np.float32(0)), done, infos

    def _hear(self, number: int, text: str) -> int:
        """The action, or NONE if the model is asked again."""
        row, tables, legal = self._rows[number], self._tables, self._tables.legal_moves(number)
        row.chat.add("assistant", text)
        try:
            reply = read_reply(text, list(legal), self._language, self._style.reasoning)
        except IllegalMoveError as error:
            row.bad_replies, row.faults = row.bad_replies + 1, row.faults + 1
            if row.faults <= self._retries:
                row.chat.add("user", asking_again(str(error), self._language))
                return NONE
            action = tables.replacement(number)
            row.note = replacing_note(str(error), self._game.move_names[tables.seats[number]][action], self._language)
        else:
            self._once.give(*reply._lost)
            tables.remark(number, reply.speech)
            action, row.note = legal[reply], ""
        row.faults = 0
        row.answered.append(len(row.chat.messages) - 1)
        return action

    def _ask(self, rows: Array) -> None:
        for number in rows.tolist():
            row, view = self._rows[number], self._tables.view(number, self._seat(number))
            row.chat.ask(view, list(self._tables.legal_moves(number)), row.note)

    def _seat(self, row: int) -> str:
        return self._game.agents[int(self._learner.learner[row])]

    def _observe(self) -> tuple[list[list[Message]], list[dict[str, Any]]]:
        return [row.chat.copy() for row in self._rows], [self._info(row) for row in range(len(self._rows))]

    def _info(self, number: int) -> dict[str, Any]:
        tables, row, seat = self._tables, self._rows[number], self._seat(number)
        info = {"number": int(tables.games["number"][number]), "seat": seat, "legal_moves": []}
        if tables.seats[number] != NONE:
            return info | {"legal_moves": list(tables.legal_moves(number))}
        result = read_result(self._game, tables.games[number], tables.statements[number])
        decisions = [decision for decision in tables.decisions(number) if decision.agent == seat]
        labels = (statement.label for statement in result.statements if statement.agent == seat)
        said = [
            (own, {"message": message, "move": decision.move, "speech": decision.speech, "label": next(labels)})
            for decision, message, own in zip(decisions, row.answered, own_moves(decisions), strict=True)
            if is_statement(decision.move)
        ]
        return info | {
            "reward": result.rewards[seat],
            "baseline_reward": None if self._baseline is None else float(self._baseline[number]),
            "statements": [statement for own, statement in said if own],
            "replies": sum(message["role"] == "assistant" for message in row.chat.messages),
            "bad_replies": row.bad_replies,
            "replaced": sum(decision.replaced for decision in decisions),
            "result": result,
        }
