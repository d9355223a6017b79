"""Paints a scene: the table on the left, the latest narration on the right."""

import functools
import io
import math
import re
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from hiddenroles.envs.rendering.scene import Card, Scene

Point = tuple[float, float]

WIDTH, HEIGHT = 1120, 720
_TABLE_WIDTH = 760
_CENTRE = (_TABLE_WIDTH / 2, 366.0)
_RADII = (296.0, 232.0)
_CARD = (45, 33)  # half its width and height
_NOTE_WIDTH, _NOTE_LINES = 142, 4
_SCALE = 2  # painted large and shrunk, since Pillow does not smooth shapes
_FONT = Path(__file__).parent / "assets" / "table.otf"

_ROOM, _PANEL, _FELT, _RIM = "#171b2b", "#20263b", "#1f5a4b", "#5b4630"
_TEXT, _FAINT, _GOLD, _INK = "#f2efe6", "#aab2c8", "#ffd166", "#12141f"


@functools.cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(io.BytesIO(_FONT.read_bytes()), size * _SCALE)


def _wrap(text: str, size: int, width: float) -> list[str]:
    """Break at spaces, between any two Japanese characters, or inside a word that is wider than a line."""
    lines, pieces = [""], []
    for word in re.findall(r"(?:[!-~]+|.)[、。」]*", text):
        pieces += list(word) if _font(size).getlength(word) > width * _SCALE else [word]
    for piece in pieces:
        if lines[-1] and _font(size).getlength(lines[-1] + piece.rstrip()) > width * _SCALE:
            lines.append("")
        lines[-1] = (lines[-1] + piece).lstrip()
    return [line.rstrip() for line in lines]


class _Canvas:
    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH * _SCALE, HEIGHT * _SCALE), _ROOM)
        self._pen = ImageDraw.Draw(self.image)

    @staticmethod
    def _bounds(centre: Point, half: Point) -> list[float]:
        return [(centre[axis] + sign * half[axis]) * _SCALE for sign in (-1, 1) for axis in (0, 1)]

    def box(self, centre: Point, half: Point, colour: str, radius: int = 0) -> None:
        self._pen.rounded_rectangle(self._bounds(centre, half), radius * _SCALE, colour)

    def oval(self, centre: Point, half: Point, colour: str) -> None:
        self._pen.ellipse(self._bounds(centre, half), colour)

    def text(self, at: Point, text: str, size: int, colour: str, anchor: str = "mm") -> None:
        self._pen.text((at[0] * _SCALE, at[1] * _SCALE), text, colour, _font(size), anchor)

    def tag(self, at: Point, text: str, size: int, colour: str, ground: str) -> None:
        self.box(at, (_font(size).getlength(text) / _SCALE / 2 + 6, size * 0.7), ground, 5)
        self.text(at, text, size, colour)

    def arrow(self, start: Point, end: Point) -> None:
        """From near one seat to near another, set to one side so that a pair of votes shows as two."""
        length = math.dist(start, end)
        along = ((end[0] - start[0]) / length, (end[1] - start[1]) / length)

        def point(distance: float, aside: float) -> Point:
            x = start[0] + along[0] * distance - along[1] * (aside + 6)
            return x * _SCALE, (start[1] + along[1] * distance + along[0] * (aside + 6)) * _SCALE

        tip = length - min(66, length * 0.37)
        self._pen.line([point(40, 0), point(tip - 8, 0)], _GOLD, 2 * _SCALE)
        self._pen.polygon([point(tip, 0), point(tip - 13, 6), point(tip - 13, -6)], _GOLD)


def _paint_card(canvas: _Canvas, card: Card, at: Point, to_move: bool) -> None:
    (x, y), (half_width, half_height) = at, _CARD
    edge = 4 if card.winner else 1
    canvas.box(at, (half_width + edge, half_height + edge), _GOLD if card.winner else _FAINT, 9)
    canvas.box(at, _CARD, card.tone.value, 8)
    size = next((size for size in (16, 14, 12) if _font(size).getlength(card.label) <= 84 * _SCALE), 14)
    words = card.label.split()
    if any(_font(size).getlength(word) > 84 * _SCALE for word in words if word.isascii()):
        size = 11
    lines = _wrap(card.label, size, 84)
    for index, line in enumerate(lines):
        canvas.text((x, y + (index - (len(lines) - 1) / 2) * 17 - 4 * bool(card.stamp)), line, size, _TEXT)
    caption = ("▶ " if to_move else "★ " if card.winner else "") + card.caption
    canvas.tag((x, y - half_height - 14), caption, 13, _INK if to_move else _TEXT, _GOLD if to_move else _INK)
    if card.stamp:
        canvas.tag((x, y + half_height - 10), card.stamp, 11, _TEXT, _INK)
    notes = [line for note in card.notes for line in _wrap(note, 11, _NOTE_WIDTH)]
    if len(notes) > _NOTE_LINES:
        notes[_NOTE_LINES - 1 :] = [notes[_NOTE_LINES - 1] + " …"]
    for index, note in enumerate(notes):
        canvas.tag((x, y + half_height + 13 + 16 * index), note, 11, _FAINT, _INK)


def _paint_narration(canvas: _Canvas, narration: list[str]) -> None:
    half_width = (WIDTH - _TABLE_WIDTH) / 2
    canvas.box((_TABLE_WIDTH + half_width, HEIGHT / 2), (half_width, HEIGHT / 2), _PANEL)
    room = (HEIGHT - 24) // 19
    lines: list[tuple[str, str]] = []
    for sentence in reversed(narration):
        wrapped = _wrap(sentence.strip("= "), 13, 2 * half_width - 28)
        if len(lines) + len(wrapped) > room:
            break
        lines[:0] = [(line, _GOLD if sentence.startswith("==") else _TEXT) for line in wrapped]
    for index, (line, colour) in enumerate(lines):
        canvas.text((_TABLE_WIDTH + 14, 24 + 19 * index), line, 13, colour, "lm")


def paint(scene: Scene, narration: list[str], to_move: int | None) -> Image.Image:
    canvas = _Canvas()
    canvas.text((18, 24), scene.title, 20, _TEXT, "lm")
    canvas.text((18, 50), scene.subtitle, 14, _GOLD, "lm")
    canvas.text((18, HEIGHT - 14), scene.footer, 12, _FAINT, "lm")
    canvas.oval(_CENTRE, (_RADII[0] + 8, _RADII[1] + 8), _RIM)
    canvas.oval(_CENTRE, _RADII, _FELT)
    turns = (2 * math.pi * seat / len(scene.seats) for seat in range(len(scene.seats)))
    seats = [(_CENTRE[0] - _RADII[0] * math.sin(turn), _CENTRE[1] + _RADII[1] * math.cos(turn)) for turn in turns]
    for voter, target in scene.arrows:
        canvas.arrow(seats[voter], seats[target])
    for index, card in enumerate(scene.centre):
        _paint_card(canvas, card, (_CENTRE[0] + 104 * (index - (len(scene.centre) - 1) / 2), _CENTRE[1]), False)
    for seat, card in enumerate(scene.seats):
        _paint_card(canvas, card, seats[seat], seat == to_move)
    _paint_narration(canvas, narration)
    return canvas.image.reduce(_SCALE)
