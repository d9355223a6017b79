"""What a picture of the table shows. A game fills it in from a view; `picture` paints it."""

from dataclasses import dataclass, field
from enum import Enum


class Tone(Enum):
    """The colour of a card."""

    FACE_DOWN = "#46507a"
    GOOD = "#2f7fc1"
    EVIL = "#c2453f"
    NEUTRAL = "#a8791c"
    GONE = "#23483f"


@dataclass
class Card:
    label: str = "?"
    tone: Tone = Tone.FACE_DOWN
    caption: str = ""  # above the card
    notes: list[str] = field(default_factory=list)  # below it
    stamp: str = ""  # across its foot, when its seat is out
    winner: bool = False


@dataclass
class Scene:
    title: str
    subtitle: str
    seats: list[Card]
    centre: list[Card] = field(default_factory=list)
    arrows: list[tuple[int, int]] = field(default_factory=list)  # from seat to seat
    footer: str = ""
