"""One decision put to a model: its prompt, and asking again after a bad answer. It makes no call itself."""

from hiddenroles.agents.llm.prompts import Style, asking_again, prompt_for
from hiddenroles.agents.llm.replies import read_reply, reply_schema, thoughts_in
from hiddenroles.agents.llm.responses import LENGTH, WITHHELD, Completion
from hiddenroles.agents.speech import Reply
from hiddenroles.common.errors import IllegalMoveError
from hiddenroles.envs.core.events import Event

_LONGEST_ECHO = 1000  # characters of a bad answer that are sent back
_CAUSES = {LENGTH: "it reached the token limit (max_tokens)", WITHHELD: "the server or the model withheld its reply"}


class Question:
    """Each decision is a conversation of its own, since the view holds the whole game so far."""

    def __init__(self, view: list[Event], moves: list[str], language: str, style: Style, retries: int) -> None:
        self._moves, self._language, self._style, self._retries = moves, language, style, retries
        self.messages = prompt_for(view, moves, language, style).messages()
        self.schema = reply_schema(moves, style.reasoning)
        self.reply: Reply | None = None
        self.tries = 0
        self.reasoning = self.fault = ""  # of the last answer

    @property
    def is_open(self) -> bool:
        """Whether to send `messages`. If not, and there is no `reply`, the move is to be replaced."""
        return self.reply is None and self.tries <= self._retries

    def hear(self, answer: Completion) -> dict[str, int]:
        """Returns what to add to the `Usage`."""
        self.tries += 1
        try:
            self.reply = read_reply(answer.text, self._moves, self._language, self._style.reasoning)
            self.fault = ""
        except IllegalMoveError as error:
            self.fault = _CAUSES.get(answer.ending, str(error))
            if self.is_open:
                echo = answer.text[:_LONGEST_ECHO].encode(errors="replace").decode().strip()
                self.messages = [
                    *self.messages,
                    {"role": "assistant", "content": echo or "..."},  # some servers refuse an empty message
                    {"role": "user", "content": asking_again(str(error), self._language)},
                ]
        self.reasoning = "\n\n".join(filter(None, [answer.reasoning.strip(), thoughts_in(answer.text)]))
        return {
            "moves": self.tries == 1,
            "asked_again": self.tries > 1,
            "replaced": self.reply is None and not self.is_open,
            "cut_replies": self.reply is None and answer.ending == LENGTH,
            "withheld_replies": self.reply is None and answer.ending == WITHHELD,
        }
