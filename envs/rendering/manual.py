"""Tables that describe a game, made from its declarations. `describe` prints them; the docs hold them."""

import itertools
import json
from fractions import Fraction
from typing import NamedTuple

from hiddenroles.envs.core.game import Game


class ManualSection(NamedTuple):
    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]


def _span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def option_text(value: object) -> str:
    if (
        isinstance(value, float)
        and len(repr(value)) > 6
        and float(ratio := Fraction(value).limit_denominator(99)) == value
    ):
        return str(ratio)  # 1/6, which can be typed back
    return "none" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def option_table(game: Game) -> ManualSection:
    values = game.options
    rows: list[tuple[str, ...]] = [
        (option.name, option_text(values.get(option.name, option.default)), option.allowed, option.meaning)
        for option in game.declared_options
    ]
    return ManualSection("Options", ("option", "value", "allowed", "meaning"), rows)


def feature_table(game: Game) -> ManualSection:
    layout = game.layout
    rows: list[tuple[str, ...]] = []
    for block in layout.blocks:
        where, sizes = layout.slices[block.name], layout.shapes[block.name]
        if where.stop > where.start:
            shape = " × ".join(f"{axis} {size}" for axis, size in zip(block.axes, sizes, strict=True) if size > 1)
            rows.append((block.name, _span(where.start, where.stop - 1), shape, block.seen.value, block.meaning))
    return ManualSection(f"Features ({len(layout.names)})", ("block", "positions", "shape", "seen", "meaning"), rows)


def move_table(game: Game) -> ManualSection:
    names = game.action_names
    rows: list[tuple[str, ...]] = []
    for _, actions in itertools.groupby(range(len(names)), lambda action: game.config.kind[action]):
        first, *rest = actions
        rows.append((_span(first, first + len(rest)), names[first], names[rest[-1]] if rest else ""))
    return ManualSection(f"Moves ({len(names)})", ("actions", "first", "last"), rows)


def event_table(game: Game) -> ManualSection:
    rows: list[tuple[str, ...]] = [(kind, ", ".join(fields)) for kind, fields in game.events.fields.items()]
    return ManualSection("Events", ("kind", "fields"), rows)


def description(game: Game, language: str) -> dict[str, object]:
    return {
        "format_version": 1,
        "game": game.id,
        "options": game.options,
        "rules": game.summary(language),
        "feature_names": game.layout.names,
        "action_names": game.action_names,
    }
