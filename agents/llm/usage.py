"""What a language model has cost, and how it can fail."""

import dataclasses
from dataclasses import dataclass

from hiddenroles.common.errors import InputError


class ModelError(InputError):
    """The run cannot go on with this model. The message never holds a key."""


class NoLegalAnswerError(ModelError):
    """Every try was unreadable or illegal. A harness that counts it may play a random move instead."""


@dataclass
class Usage:
    moves: int = 0  # decisions that were put to the model
    asked_again: int = 0  # times, after an unreadable or illegal answer
    replaced: int = 0  # decisions for which it never gave a legal answer
    calls: int = 0  # requests sent, failed ones included
    failed_calls: int = 0
    constrained_calls: int = 0  # answered, with a schema of the legal moves in the request
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def to_dict(self) -> dict[str, int]:
        return dataclasses.asdict(self)

    def __str__(self) -> str:
        return (
            f"{self.moves:,} moves, {self.replaced:,} of them replaced at random; asked again {self.asked_again:,} "
            f"times; {self.calls:,} calls ({self.failed_calls:,} failed, {self.constrained_calls:,} with a schema); "
            f"{self.prompt_tokens:,} prompt and {self.completion_tokens:,} completion tokens"
        )
