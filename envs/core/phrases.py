"""Wording that both games use. A phrase is a pair: English, then Japanese."""

from collections.abc import Iterable
from typing import TypeAlias

from hiddenroles.envs.core.events import Event

Phrase: TypeAlias = tuple[str, str]

LANGUAGES = ("en", "ja")
NOBODY: Phrase = ("nobody", "なし")

_LABELS: dict[str, Phrase] = {
    "truth": ("", ""),
    "lie": (" [lie]", "[嘘]"),
    "mistake": (" [mistake]", "[勘違い]"),
}
_VIEWERS: dict[str, Phrase] = {
    "public": ("Public view", "公開情報のみ"),
    "all": ("All-seeing view", "全情報"),
}


def pick(phrase: Phrase, language: str) -> str:
    return phrase[LANGUAGES.index(language)]


def listing(items: Iterable[str], language: str) -> str:
    return pick((", ", "、"), language).join(items) or pick(NOBODY, language)


def quotation(event: Event, words: str, language: str) -> str:
    """A `say` event, with its label if the view has one."""
    label = pick(_LABELS[event.get("label", "truth")], language)
    return pick(('{}: "{}"{}', "{}「{}」{}"), language).format(event["agent"], words, label)


def viewer_name(viewer: str, language: str) -> str:
    return pick(_VIEWERS.get(viewer, ("As {} sees it", "{}の視点")), language).format(viewer)
