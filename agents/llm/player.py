"""A language model in a seat."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, ClassVar

from hiddenroles.agents.llm.question import Question
from hiddenroles.agents.llm.settings import parse_settings
from hiddenroles.agents.llm.usage import ModelError, NoLegalAnswerError
from hiddenroles.agents.speech import Reply
from hiddenroles.common.progress import Meter
from hiddenroles.envs.core.events import Event

if TYPE_CHECKING:
    from hiddenroles.agents.llm.client import Call, ModelClient


class ModelPlayer:
    client: ClassVar["ModelClient"]

    def choose(self, view: list[Event], moves: list[str]) -> Reply:
        if len(moves) == 1:
            return Reply(moves[0])
        client, settings = self.client, self.client.settings
        question = Question(view, moves, settings.language, client.style, settings.retries)
        calls: list[Call] = []
        try:
            while question.is_open:
                answer = client.complete(question.messages, question.schema, calls)
                client.count(**question.hear(answer))
                told = {"reply": answer.text, "reasoning": question.reasoning, "fault": question.fault}
                calls[-1] |= told | {
                    "prompt_tokens": answer.prompt_tokens,
                    "completion_tokens": answer.completion_tokens,
                }
        finally:  # the calls before a stop are the ones most worth reading
            self._trace(view[0], question, calls)
        if question.reply is None:
            client.check_replacements()
            raise NoLegalAnswerError(f"it gave no legal answer in {question.tries} tries: {question.fault}")
        return question.reply

    def _trace(self, start: Event, question: Question, calls: "list[Call]") -> None:
        if calls:
            reply, who = question.reply, {"seat": start["viewer"], "agent": self.client.settings.name}
            played = {"move": reply, "speech": reply.speech if reply else "", "reasoning": question.reasoning}
            ended = {"replaced": reply is None and not question.is_open, "calls": calls}
            self.client.tracer.add({"game": start["game"], "options": start["options"], **who, **played, **ended})


def model_player(agent: str) -> type[ModelPlayer]:
    """A player class for `llm:MODEL`. It fits any game and options."""
    settings = parse_settings(agent)
    if find_spec("openai") is None:
        raise ModelError(
            "a language model needs the [llm] extra (openai is not installed); "
            'in the hiddenroles source folder, run: pip install -c constraints.txt ".[llm]"'
        )
    with Meter(None, "loading the model's client"):
        from hiddenroles.agents.llm.client import ModelClient

    return type(settings.name, (ModelPlayer,), {"client": ModelClient(settings)})
