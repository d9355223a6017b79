"""Reading a reply. The whole of it must be one move: a move that it merely mentions is never played."""

import contextlib
import json
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from hiddenroles.agents.speech import MAX_SPEECH, Reply, is_statement
from hiddenroles.common.errors import IllegalMoveError, quote
from hiddenroles.common.files.json_text import parse_json
from hiddenroles.envs.core.phrases import Phrase, pick

MAX_REPLY = 2**20  # characters
_LONGEST_MOVE = 200
_MOST_END_MARKS = 4  # a model may repeat the mark, or mention it while it thinks
# A chat template may have opened the thoughts itself, so only their end can be relied on.
_THOUGHTS_END = re.compile(
    r"</(?:seed:)?(?:think|thinking|thought)>|\[/THINK]|◁/think▷|<\|channel\|>final<\|message\|>"
)
_THOUGHTS_START = re.compile(r"\A(?:<(?:seed:)?(?:think|thinking|thought)>|\[THINK]|◁think▷)")
_END_OF_TURN = re.compile(r"(?:<\|(?:im_end|eot_id|end|return|endoftext)\|>|<end_of_turn>)\Z")  # a server left it in

_FAULTS: dict[str, Phrase] = {
    "empty": ("the reply is empty", "返答が空です"),
    "long": (f"the reply is longer than {MAX_REPLY:,} characters", "返答が長すぎます"),
    "unreadable": (
        'the reply must be one JSON object with one "move", or the name of one legal move, and nothing else',
        '返答は"move"を1つ持つJSONオブジェクト1つか、選べる手の名前1つだけにしてください',
    ),
    "speech": ('"speech" must be a string', '"speech"は文字列にしてください'),
    "illegal": ("MOVE is not one of your legal moves", "MOVEは今選べる手ではありません"),
}


def reply_schema(moves: Sequence[str], reasoning: bool = False) -> dict[str, Any]:
    """A JSON Schema that only legal replies fit."""
    # The reasoning comes first, so that it leads to the move.
    fields: dict[str, Any] = {"reasoning": {"type": "string"}} if reasoning else {}
    fields["move"] = {"type": "string", "enum": list(moves)}
    if any(map(is_statement, moves)):
        fields["speech"] = {"type": "string", "maxLength": MAX_SPEECH}
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def reply_text(move: str, speech: str = "") -> str:
    """A move as a model would reply with it."""
    return json.dumps({"move": move} | ({"speech": speech} if speech else {}), ensure_ascii=False)


def _unfenced(text: str) -> str:
    text = _END_OF_TURN.sub("", text.strip()).strip()
    if text.startswith("```") and text.endswith("```"):
        text = re.sub(r"\A(json|text)\b", "", text[3:-3], flags=re.IGNORECASE).strip()
    return text


def _split(text: str) -> tuple[str, str]:
    """A reasoning model's thoughts, and what follows them. An end mark within a JSON reply is only speech."""
    thoughts, rest = "", text.strip()
    for _ in range(_MOST_END_MARKS):
        if re.match(r"(```\w*\s*)?\{", rest) or not (end := _THOUGHTS_END.search(rest)):
            break
        thoughts, rest = f"{thoughts}\n{rest[: end.start()]}", rest[end.end() :].strip()
    return _THOUGHTS_START.sub("", thoughts.strip()).strip(), _unfenced(rest)


def thoughts_in(text: str) -> str:
    """Of a reply that may be no move. They include thoughts that were cut off before their end."""
    thoughts, rest = _split(text[:MAX_REPLY])
    if _THOUGHTS_START.match(rest):
        return _THOUGHTS_START.sub("", rest).strip()
    stated = None
    with contextlib.suppress(ValueError, AttributeError):
        stated = parse_json(rest).get("reasoning")
    return "\n\n".join(part for part in (thoughts, stated) if part and isinstance(part, str))


def _spelling(move: str) -> str:
    if len(move := " ".join(move.split())) > _LONGEST_MOVE:  # normalising a run of accents takes quadratic time
        return ""
    return " ".join(unicodedata.normalize("NFKC", move).lower().split()).strip("\"'`*.。「」 ")


def read_reply(text: str, moves: Sequence[str], language: str, reasoning: bool = False) -> Reply:
    """Raises `IllegalMoveError`, with a reason fit to send back. With `reasoning`, that field was asked for."""

    def refusal(fault: str, move: str = "") -> IllegalMoveError:
        return IllegalMoveError(pick(_FAULTS[fault], language).replace("MOVE", quote(move)))

    if len(text) > MAX_REPLY:
        raise refusal("long")
    text = _split(text)[1]
    if not text:
        raise refusal("empty")
    if _spelling(text) in moves:
        return Reply(_spelling(text))
    try:
        fields = parse_json(text)
    except ValueError:
        raise refusal("unreadable") from None
    if not isinstance(fields, dict) or not isinstance(move := fields.get("move"), str):
        raise refusal("unreadable")
    if _spelling(move) not in moves:
        raise refusal("illegal", move)
    if not isinstance(speech := fields.get("speech") or "", str):
        raise refusal("speech")
    reply = Reply(_spelling(move), speech)
    if fields.keys() - {"move", "speech", *["reasoning"] * reasoning}:
        reply._lost += ('replied with fields other than "move" and "speech", which are ignored',)
    return reply
