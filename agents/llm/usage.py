"""What a language model has cost, and how it can fail."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass

from hiddenroles.common.errors import InputError
from hiddenroles.common.text import plain_line

_FEWEST_MOVES = 10  # while a run goes on, a share is taken of at least this many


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
    cut_replies: int = 0  # that reached the token limit before they gave a move
    withheld_replies: int = 0  # that the server filtered or failed to generate, or the model refused to give
    cut_prompts: int = 0  # that the server seems to have shortened
    prompt_version: int = 0  # no count: 1 stands for v1

    def to_dict(self) -> dict[str, int]:
        return dataclasses.asdict(self)

    def after(self, earlier: Mapping[str, int]) -> dict[str, int]:
        """These counts on top of an earlier run's."""
        totals = {key: count + earlier.get(key, 0) for key, count in self.to_dict().items()}
        return totals | {"prompt_version": self.prompt_version}

    def replaced_over(self, share: float) -> bool:
        """For a run that is still going, whose first few moves prove little."""
        return self.replaced > share * max(self.moves, _FEWEST_MOVES)

    def replacements(self) -> str:
        """How many moves were replaced, and why."""
        causes = {
            "reached the token limit before giving a move (raise max_tokens or the context)": self.cut_replies,
            "were refused, filtered or failed at the server": self.withheld_replies,
            "were unreadable or illegal": self.asked_again + self.replaced - self.cut_replies - self.withheld_replies,
        }
        why = "; ".join(f"{count:,} replies {cause}" for cause, count in causes.items() if count > 0)
        return f"{self.replaced:,} of its {self.moves:,} moves were replaced at random: {why}"

    def warnings(self, name: str) -> list[str]:
        """Whatever makes its figures say little about the model."""
        found = []
        if 2 * self.replaced > self.moves:
            found.append(f"these figures mostly measure random play, not {name}, since {self.replacements()}")
        elif self.replaced and self.cut_replies:
            found.append(f"for {name}, {self.replacements()}")
        if self.cut_prompts:
            found.append(
                f"the server's token counts show that it cut at least {self.cut_prompts:,} prompt(s) short, so {name} "
                "did not see the whole game; give the server a longer context"
            )
        return list(map(plain_line, found))

    def __str__(self) -> str:
        cut = f" ({self.cut_replies:,} replies reached the token limit)" if self.cut_replies else ""
        return (
            f"{self.moves:,} moves, {self.replaced:,} of them replaced at random; asked again {self.asked_again:,} "
            f"times; {self.calls:,} calls ({self.failed_calls:,} failed, {self.constrained_calls:,} with a schema); "
            f"{self.prompt_tokens:,} prompt and {self.completion_tokens:,} completion tokens{cut}; "
            f"prompt v{self.prompt_version}"
        )


def warnings_in(usage: Mapping[str, Mapping[str, int]]) -> list[str]:
    """`usage` is a report's."""
    return [warning for name, counts in usage.items() for warning in Usage(**counts).warnings(name)]
