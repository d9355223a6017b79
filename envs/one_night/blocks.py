"""The blocks of features, in order. `features.py` labels their axes and writes them."""

from hiddenroles.envs.core.layout import Seen, Span, declare
from hiddenroles.envs.core.structs import Struct


class Blocks(Struct):
    place: Span = declare("agent", Seen.ALWAYS, "the observer's place at the table")
    phase: Span = declare("phase", Seen.ALWAYS, "the hour of the night, or the part of the day")
    lap: Span = declare("lap", Seen.ALWAYS, "the lap of talk in progress")
    to_move: Span = declare("seat", Seen.ALWAYS, "whose turn it is")
    dealt: Span = declare("place role", Seen.SOMETIMES, "dealt cards; a look before any can move shows them")
    awake: Span = declare("seat answer", Seen.SOMETIMES, "who woke with the wolves")
    masons: Span = declare("mason answer", Seen.SOMETIMES, "who woke with the masons")
    own_card: Span = declare("seat role", Seen.OWN, "what a seat last saw its own card to be")
    night_move: Span = declare("seat act night_move", Seen.OWN, "its night move, counted from itself")
    night_card: Span = declare("seat act sight", Seen.OWN, "the one card that it looked at or received")
    spares_seen: Span = declare("seat spare sight", Seen.OWN, "the spares that it saw")
    missing: Span = declare("seat act spare presence", Seen.OWN, "which spares it saw to be hidden")
    said: Span = declare("lap seat word", Seen.ALWAYS, "each turn's kind of statement, seat and roles")
    ballot: Span = declare("seat choice", Seen.SOMETIMES, "ballots; sealed until all are in")
    executed: Span = declare("seat", Seen.ALWAYS, "who has been executed or shot")
    shot: Span = declare("hunter seat", Seen.ALWAYS, "whom each hunter shot")
    card: Span = declare("place role", Seen.SOMETIMES, "the cards now; shown on execution and at the end")
    hidden: Span = declare("hideable answer", Seen.NEVER, "which spares are hidden now")
    ending: Span = declare("ending", Seen.ALWAYS, "how the game ended")
