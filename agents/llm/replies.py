"""Reading a reply. The whole of it must be one move: a move that it merely mentions is never played."""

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


def reply_schema(moves: Sequence[str]) -> dict[str, Any]:
    """A JSON Schema that only legal replies fit."""
    fields: dict[str, Any] = {"move": {"type": "string", "enum": list(moves)}}
    if any(map(is_statement, moves)):
        fields["speech"] = {"type": "string", "maxLength": MAX_SPEECH}
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _unwrapped(text: str) -> str:
    """Without a reasoning model's thoughts before it, or a code fence around it."""
    text = text.strip()
    if text.startswith("<think>") and "</think>" in text:
        text = text.partition("</think>")[2].strip()
    if text.startswith("```") and text.endswith("```"):
        text = re.sub(r"\A(json|text)\b", "", text[3:-3], flags=re.IGNORECASE).strip()
    return text


def _spelling(move: str) -> str:
    if len(move := " ".join(move.split())) > _LONGEST_MOVE:  # normalising a run of accents takes quadratic time
        return ""
    return " ".join(unicodedata.normalize("NFKC", move).lower().split()).strip("\"'`*.。「」 ")


def read_reply(text: str, moves: Sequence[str], language: str) -> Reply:
    """Raises `IllegalMoveError`, with a reason fit to send back."""

    def refusal(fault: str, move: str = "") -> IllegalMoveError:
        return IllegalMoveError(pick(_FAULTS[fault], language).replace("MOVE", quote(move)))

    if len(text) > MAX_REPLY:
        raise refusal("long")
    text = _unwrapped(text)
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
    if fields.keys() - {"move", "speech"}:
        reply._lost += ('replied with fields other than "move" and "speech", which are ignored',)
    return reply
