"""One seat's game as one conversation that only grows, so that a trainer can treat it as one sequence of tokens."""

from collections.abc import Sequence

from hiddenroles.agents.llm.prompts import Message, Style, prompt_for
from hiddenroles.envs.core.events import Event


class Chat:
    def __init__(self, language: str, style: Style) -> None:
        self._language, self._style = language, style
        self._told = 0  # events
        self.messages: list[Message] = []

    def ask(self, view: list[Event], moves: Sequence[str], note: str = "") -> None:
        """Tell what is new in the seat's view, after any `note`, and ask for a move."""
        prompt, self._told = prompt_for(view, moves, self._language, self._style, self._told), len(view)
        if not self.messages:
            self.add("system", prompt.rules)
        self.add("user", f"{note}\n\n{prompt.turn}" if note else prompt.turn)

    def add(self, role: str, content: str) -> None:
        self.messages.append({"role": role, "content": content})

    def copy(self) -> list[Message]:
        return [dict(message) for message in self.messages]
