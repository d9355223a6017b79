"""A language model in a seat."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, ClassVar

from hiddenroles.agents.llm.prompts import prompt_for
from hiddenroles.agents.llm.replies import read_reply, reply_schema
from hiddenroles.agents.llm.settings import parse_settings
from hiddenroles.agents.llm.usage import ModelError, NoLegalAnswerError
from hiddenroles.agents.speech import Reply
from hiddenroles.common.errors import IllegalMoveError
from hiddenroles.common.progress import Meter
from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.phrases import pick

if TYPE_CHECKING:
    from hiddenroles.agents.llm.client import ModelClient

_AGAIN = ("Not accepted: {}. Reply again.", "受け付けられません：{}。もう一度返答してください。")
_LONGEST_ECHO = 1000  # characters of a bad answer that are sent back


class ModelPlayer:
    """Each decision is a conversation of its own, since the view holds the whole game so far."""

    client: ClassVar["ModelClient"]

    def choose(self, view: list[Event], moves: list[str]) -> Reply:
        if len(moves) == 1:
            return Reply(moves[0])
        client, language = self.client, self.client.settings.language
        prompt = prompt_for(view, moves, language)
        messages = [{"role": "system", "content": prompt.rules}, {"role": "user", "content": prompt.turn}]
        for tries in range(client.settings.retries + 1):
            answer = client.complete(messages, reply_schema(moves))
            client.count(moves=not tries, asked_again=bool(tries))
            try:
                return read_reply(answer, moves, language)
            except IllegalMoveError as error:
                reason = str(error)
            echo = answer[:_LONGEST_ECHO].encode(errors="replace").decode().strip()
            messages.append({"role": "assistant", "content": echo or "..."})  # some servers refuse an empty message
            messages.append({"role": "user", "content": pick(_AGAIN, language).format(reason)})
        client.count(replaced=1)
        raise NoLegalAnswerError(f"it gave no legal answer in {tries + 1} tries: {reason}")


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
