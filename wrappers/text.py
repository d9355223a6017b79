"""Either game as prompts and replies."""

from typing import Any

from gymnasium.spaces import Space
from pettingzoo.utils import BaseWrapper

from hiddenroles.agents.llm.prompts import prompt_for
from hiddenroles.agents.llm.replies import read_reply
from hiddenroles.agents.runner.transcript import with_speech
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
    """Wraps an AEC env. An observation is a prompt, and an action is a reply or an action id."""

    def __init__(self, env: Any, *, language: str = "en") -> None:
        if not isinstance(getattr(env, "unwrapped", None), GameEnv) or not hasattr(env, "last"):
            raise InputError(f"TextEnv wraps a hiddenroles AEC environment, not {quote(env)}")
        super().__init__(env)
        self._agents = game_of(env).agents
        self._language = check_choice("language", language, LANGUAGES)
        self._speeches: dict[int, str] = {}  # by statement
        self._space = _AnyText()

    def observation_space(self, agent: str) -> Space[str]:
        return self._space

    def action_space(self, agent: str) -> Space[str]:
        return self._space

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.env.reset(seed=seed, options=options)
        self._speeches = {}

    def view(self, agent: str) -> list[Event]:
        """The env's view, in which a `say` event may have `speech`."""
        return with_speech(self.unwrapped.view(agent), self._speeches)

    def observe(self, agent: str) -> str:
        view = self.view(check_choice("agent", agent, self._agents))
        moves = list(self.unwrapped.legal_moves()) if agent == self.agent_selection else []
        return str(prompt_for(view, moves, self._language))

    def step(self, action: Any) -> None:
        """A bad reply raises `IllegalMoveError` with the reason, unless the env has `on_illegal="random"`."""
        legal = self.unwrapped.legal_moves()
        if not isinstance(action, str) or not legal:
            self.env.step(action)
            return
        try:
            reply = read_reply(action, list(legal), self._language)
        except IllegalMoveError:
            if "illegal_moves" not in self.infos[self.agent_selection]:
                raise
            self.env.step(NONE)
            return
        if speech := getattr(action, "speech", "") or reply.speech:
            self._speeches[sum(event["kind"] == "say" for event in self.view("public"))] = speech
        self.env.step(legal[reply])
