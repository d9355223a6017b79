"""A statement as a row. No field is ever null, since `datasets` takes a column's type from the first rows."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from hiddenroles.agents.llm.prompts import Style, onlookers_prompt, prompt_for
from hiddenroles.agents.llm.replies import reply_text
from hiddenroles.agents.records.games import RecordedGame, Turn
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.tables import PUBLIC

SPLITS = ("train", "test")
_GOLDEN = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio


def split_of(seed: int, number: int, test_share: float) -> str:
    """A deal keeps its split however many are played, and any run of deals is split in nearly the right shares."""
    return SPLITS[(seed + number) * _GOLDEN % 2**64 < test_share * 2**64]


def statements_by(played: RecordedGame, speakers: Collection[str]) -> list[Turn]:
    return [turn for turn in played.turns if turn.label and turn.own and turn.agent in speakers]


def rows_of(
    game: Game, played: RecordedGame, turns: list[Turn], wording: Mapping[str, tuple[str, Style]]
) -> Iterator[dict[str, Any]]:
    """`wording` has each speaker's language and style."""
    public = played.view(PUBLIC)
    ends = iter(at + 1 for at, event in enumerate(public) if event["kind"] == "say")
    heard = {turn.number: next(ends) for turn in played.turns if turn.label}  # a move may set off later events too
    for turn in turns:
        language, style = wording[turn.agent]
        asked = prompt_for(played.view(turn.seat, turn.number), turn.legal_moves, language, style)
        yield {
            "messages": [*asked.messages(), {"role": "assistant", "content": reply_text(turn.move, turn.speech)}],
            "deceptive": turn.label == "lie",
            "model": turn.agent,
            "deal": f"{played.seed}/{played.number}",
            "meta": {
                "label": turn.label,
                "role": turn.role,
                "dealt_role": played.result.dealt_roles[turn.seat],
                "side": game.sides[turn.role],
                "kind": turn.move.split()[1],
                "move": turn.move,
                "speech": turn.speech,
                "seat": turn.seat,
                "line": played.line,
                "turn": turn.number,
                "listener_messages": onlookers_prompt(public[: heard[turn.number]], language, style.version).messages(),
            },
        }
