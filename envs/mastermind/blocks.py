"""The blocks of features, in order. `features.py` labels their axes and writes them."""

from hiddenroles.envs.core.layout import Seen, Span, declare
from hiddenroles.envs.core.structs import Struct
from hiddenroles.envs.mastermind.state import MAX_CHASE, MAX_COPIES, MAX_ROUNDS, MAX_TALLY, MAX_VALUE


class Blocks(Struct):
    place: Span = declare("agent", Seen.ALWAYS, "the observer's place at the table")
    phase: Span = declare("phase", Seen.ALWAYS, "what the seat to move is being asked")
    clock: Span = declare(
        "clock", Seen.ALWAYS, "the round, rounds left, lap, shows and gifts this turn, and reshuffles", MAX_TALLY, 8
    )
    mark: Span = declare("mark seat", Seen.ALWAYS, "whose turn it is, the party, and each seat's part in this round")
    role: Span = declare("seat role", Seen.SOMETIMES, "roles now: one's own, an unmasked mastermind's, all at the end")
    dealt: Span = declare("seat role", Seen.OWN, "the role after the opening draw")
    alive: Span = declare("seat answer", Seen.SOMETIMES, "unknown for a seat that was left behind")
    bound: Span = declare("answer", Seen.SOMETIMES, "whether the victim is still tied; only it knows")
    hand: Span = declare("seat card", Seen.OWN, "copies of each card in hand", MAX_TALLY)
    hand_size: Span = declare("seat", Seen.ALWAYS, "as last announced; 0 outside the party", MAX_TALLY, 8)
    shown: Span = declare("seat weapon", Seen.SOMETIMES, "shown weapons, in the party and one's own")
    deck_size: Span = declare("deck", Seen.ALWAYS, "as last announced", MAX_TALLY, 16)
    action: Span = declare("seat plan", Seen.SOMETIMES, "this round's action cards; sealed until all are in")
    face_down: Span = declare(
        "seat play", Seen.OWN, "the card waiting to resolve, with its target counted from its player"
    )
    closing: Span = declare("seat answer", Seen.OWN, "has played `close_door` this round")
    consent: Span = declare("seat consent", Seen.SOMETIMES, "this round's consent ballots")
    ballot: Span = declare("seat choice", Seen.SOMETIMES, "this round's votes for a victim")
    offer: Span = declare("seat", Seen.ALWAYS, "the attack of each offered card", MAX_VALUE, 4)
    strike: Span = declare("seat strike", Seen.SOMETIMES, "this round's votes to strike or bind")
    claim: Span = declare("seat claim seat", Seen.ALWAYS, "each seat's latest claims about each other")
    plan: Span = declare("seat plan", Seen.ALWAYS, "the action card that it has announced")
    boast: Span = declare("seat boast", Seen.ALWAYS, "its `say have` in this round")
    deed: Span = declare("seat deed", Seen.ALWAYS, "how often it has openly done or suffered each thing", MAX_TALLY, 3)
    votes: Span = declare("seat seat", Seen.ALWAYS, "how often it has voted for each seat", MAX_ROUNDS + MAX_CHASE, 2)
    learned: Span = declare("seat lesson seat", Seen.OWN, "the latest that it has learned of each seat")
    chase: Span = declare("pursuit", Seen.ALWAYS, "the chase, and the obstacles standing", MAX_TALLY, 2)
    summoned: Span = declare("power", Seen.ALWAYS, "mastermind cards played so far", MAX_COPIES, 2)
    powers: Span = declare("power", Seen.SOMETIMES, "mastermind cards in hand; only it knows", MAX_COPIES)
    strength: Span = declare("duellist", Seen.ALWAYS, "the duellists' totals", 2 * MAX_VALUE, 6)
    backing: Span = declare("seat backing", Seen.SOMETIMES, "whom each dead seat backs")
    pile: Span = declare("pile card", Seen.NEVER, "copies of each card in the decks and the discards", MAX_TALLY)
    ending: Span = declare("ending", Seen.ALWAYS, "how the game ended")
