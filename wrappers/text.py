"""Either game as prompts and replies."""

from typing import Any

from gymnasium.spaces import Space
from pettingzoo.utils import BaseWrapper

from hiddenroles.agents.llm.prompts import check_style, prompt_for
from hiddenroles.agents.llm.replies import read_reply
from hiddenroles.agents.runner.transcript import with_speech
from hiddenroles.agents.speech import NoticeOnce, Reply
from hiddenroles.common.checks import check_choice
from hiddenroles.common.errors import IllegalMoveError, InputError, quote
from hiddenroles.envs.adapters.aec import GameEnv
from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.phrases import LANGUAGES
from hiddenroles.envs.core.structs import NONE


class _AnyText(Space[str]):
    """Gymnasium's `Text` needs a list of every character that may occur."""

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _AnyText)


class TextEnv(BaseWrapper):  # type: ignore[misc]
    """An AEC environment for language models, whose observations are prompts and whose actions are replies.

    Args:
        env: A game's AEC environment, such as `one_night_v0.env()`.
        language: The language of the prompts: `"en"` or `"ja"`.
        prompt: The version of the prompts. `"v1"` has the complete rules, and `"v0"` leaves some out.
        reasoning: Whether to ask for private thoughts before the move. No other seat sees them.
        system: Text to open each prompt with, in place of our line about playing to win. The rules follow it.
        persona: Text to add after that opening.
    """

    def __init__(
        self,
        env: Any,
        *,
        language: str = "en",
        prompt: str = "v0",
        reasoning: bool = False,
        system: str = "",
        persona: str = "",
    ) -> None:
        if not isinstance(getattr(env, "unwrapped", None), GameEnv) or not hasattr(env, "last"):
            raise InputError(f"TextEnv wraps a hiddenroles AEC environment, not {quote(env)}")
        super().__init__(env)
        self._agents = game_of(env).agents
        self._language = check_choice("language", language, LANGUAGES)
        self._style = check_style(prompt, reasoning, system, persona)
        self._speeches: dict[int, str] = {}  # by statement
        self._space = _AnyText()
        self._once = NoticeOnce("a player")

    def observation_space(self, agent: str) -> Space[str]:
        """Return a space that contains every string. It cannot be sampled.

        Args:
            agent: A seat's name, such as `"player_0"`.
        """
        return self._space

    def action_space(self, agent: str) -> Space[str]:
        """Return a space that contains every string. It cannot be sampled, so choose from `legal_moves()`.

        Args:
            agent: A seat's name, such as `"player_0"`.
        """
        return self._space

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a new game, and forget the last game's free speech.

        Args:
            seed: Starts again from this seed's game 0. None plays the next game of the current seed, which is random if
                no seed was ever given.
            options: May hold `"game"`, the number of the seed's game to play, and `"deal"`, cards to place for this one
                game. Each game's rules page gives the form of a deal.
        """
        self.env.reset(seed=seed, options=options)
        self._speeches = {}

    def view(self, agent: str) -> list[Event]:
        """Return the events that a seat has witnessed. A `say` event has `speech` if its speaker added any.

        Args:
            agent: A seat's name, `"public"` for what everyone has witnessed, or `"all"` for every event. With `"all"`,
                a finished game's statements also carry their `label`.

        Returns:
            A list of JSON-ready dicts, oldest first, each with a `kind`. The first has the kind `"start"`, and holds
            the `game`, the `viewer` and the `options`.
        """
        return with_speech(self.unwrapped.view(agent), self._speeches)

    def observe(self, agent: str) -> str:
        """Return a seat's prompt: the rules, what it has witnessed and, if it is to move, its legal moves.

        Args:
            agent: A seat's name, such as `"player_0"`.
        """
        view = self.view(check_choice("agent", agent, self._agents))
        moves = list(self.unwrapped.legal_moves()) if agent == self.agent_selection else []
        return str(prompt_for(view, moves, self._language, self._style))

    def step(self, action: Any) -> None:
        """Play a move for the seat `agent_selection`.

        Args:
            action: A move's name, a JSON reply such as `{"move": "say role seer", "speech": "Trust me."}` as text, a
                `Reply`, or an action id. Once the game is over, each seat steps with None.

        Raises:
            IllegalMoveError: The reply is unreadable or illegal. The message is fit to send back to the model, and the
                game is unchanged. If the wrapped environment has `on_illegal="random"`, a random move is played and
                counted instead.
        """
        legal = self.unwrapped.legal_moves()
        if not isinstance(action, str) or not legal:
            self.env.step(action)
            return
        try:
            reply = read_reply(action, list(legal), self._language, self._style.reasoning)
        except IllegalMoveError:
            if "illegal_moves" not in self.infos[self.agent_selection]:
                raise
            self.env.step(NONE)
            return
        self._once.give(*reply._lost, *(action._lost if isinstance(action, Reply) else ()))
        if speech := getattr(action, "speech", "") or reply.speech:
            self._speeches[sum(event["kind"] == "say" for event in self.view("public"))] = speech
        self.env.step(legal[reply])
