"""What the rules do without saying so, why a game ended as it did, and what was true when something false was said."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from hiddenroles.envs.core.events import Event
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.core.phrases import Phrase
from hiddenroles.envs.mastermind.cards import MASTERMIND_CARDS
from hiddenroles.envs.mastermind.words import lexicon
from hiddenroles.envs.mastermind.words.scene import KnownHands
from hiddenroles.ui.table.board import filled, joined
from hiddenroles.ui.table.texts import texts_of

_TEXTS = texts_of(__file__)
_NOTES, _WHY, _TRUTH = _TEXTS["notes"], _TEXTS["why"], _TEXTS["truth"]
_PILES = {"quick_search": "search", "desperate_search": "discards"}  # a smart search names its own


def _card(card: str) -> Phrase:
    return lexicon.CARDS[card][0]


class Commentary:
    """Follows one view, and so can tell nothing that the view does not hold."""

    def __init__(self, game: Game) -> None:
        self._game, self._options = game, game.options
        self._roles: dict[str, str] = {}
        self._living: list[str] = []  # at the end
        self._mastermind = self._rival = ""
        self._search_pile = self._pile_before = 0  # its size now, and before this round's searches
        self._plans: dict[str, str] = {}
        self._owed: Counter[tuple[str, str]] = Counter()  # draws that a seat's search card has earned, by pile
        self._drawn: Counter[tuple[str, str]] = Counter()
        self._strike_voted = self._coin = False
        self._backers: Counter[str] = Counter()
        self._lent = 0
        self._totals: tuple[int, int] | None = None
        self._tie_breakers: list[str] = []

    def notes_on(self, event: Event) -> list[Phrase]:
        return [*self._on_draws(event), *self._on_play(event), *self._on_duel(event)]

    def _on_draws(self, event: Event) -> Iterator[Phrase]:
        match event:
            case {"kind": "decks", "search": size}:
                self._search_pile = size
            case {"kind": "secret_move", "phase": "instant", "agent": agent, "move": move} if "_search" in move:
                _, card, *pile = move.split()
                self._owed[agent, _PILES.get(card) or pile[0]] += 1
            case {"kind": "unsealed", "phase": "act", "agent": agent, "move": move}:
                self._plans[agent] = move.split()[1]
                self._drawn, self._pile_before = Counter(), self._search_pile
            case {"kind": "gain", "agent": agent, "source": pile}:
                self._drawn[agent, pile] += 1
            case {"kind": "execution", "held": True}:
                self._plans, self._owed = {}, Counter()
            case {"kind": "phase", "phase": "card"} if self._plans:
                yield from self._missed_draws()
                self._plans, self._owed = {}, Counter()

    def _missed_draws(self) -> Iterator[Phrase]:
        barricades = [*self._plans.values()].count("barricade")
        earned = {"search": 2 if barricades else 1, "barricade": int(barricades >= 2), "execute": 0}
        due = Counter({(agent, "search"): earned[plan] for agent, plan in self._plans.items()})
        if due.total() > self._pile_before:
            yield filled(_NOTES["pile_short" if self._pile_before else "pile_empty"], left=self._pile_before)
        for (agent, pile), missed in (due + self._owed - self._drawn).items():
            if agent in self._roles:  # or else the viewer does not see its draws
                yield filled(_NOTES["missed"], agent=agent, missed=missed, pile=_TEXTS["piles"][pile])

    def _on_play(self, event: Event) -> Iterator[Phrase]:
        match event:
            case {"kind": "role", "agent": agent, "role": role}:
                if agent in self._roles and role != self._roles[agent]:
                    yield filled(_NOTES["converted" if role == "convert" else "cured"], agent=agent)
                self._roles[agent] = role
            case {"kind": "unsealed", "phase": "strike_vote"}:
                self._strike_voted = True
            case {"kind": "strike", "target": target}:
                yield filled(_NOTES["strike"], target=target)
            case {"kind": "phase", "phase": phase} if self._strike_voted:
                self._strike_voted = False
                yield from [filled(_NOTES["only_bound"])] * (phase == "card")
            case {"kind": "bound", "agent": str(agent)}:
                yield filled(_NOTES["bound"], agent=agent)
            case {"kind": "left_behind"}:
                yield filled(_NOTES["left_behind"])
            case {"kind": "move", "phase": "door" | "obstacle" as phase, "move": move} if move != "pass":
                yield filled(_NOTES[f"{phase}_broken"])
            case {"kind": "move", "phase": "hero", "move": "use hero"}:
                yield filled(_NOTES["sprint"])
            case {"kind": "move", "phase": "summon", "move": move} if (card := move.split()[-1]) in MASTERMIND_CARDS:
                yield filled(_NOTES["power"], card=_card(card), effect=lexicon.CARDS[card][1])
            case {"kind": "exposed"}:
                yield filled(
                    _NOTES["exposed"], rooms=self._options["chase_rooms"], rounds=self._options["chase_rounds"]
                )

    def _on_duel(self, event: Event) -> Iterator[Phrase]:
        match event:
            case {"kind": "showdown", "mastermind": mastermind, "rival": rival}:
                self._mastermind, self._rival = mastermind, rival
            case {"kind": "phase", "phase": "back"}:
                yield filled(_NOTES["duel"])
            case {"kind": "unsealed", "phase": "back", "move": move}:
                self._backers[move.split()[1]] += 1
            case {"kind": "armed", "card": card} if self._totals:
                self._tie_breakers.append(card)
            case {"kind": "armed"} if self._backers:
                self._lent += 1
            case {"kind": "duel", "explorer": own, "mastermind": other}:
                self._totals = own, other
                if self._lent < self._backers["explorer"] + max(1, self._backers["mastermind"]):
                    yield filled(_NOTES["no_weapons"])
                yield from [filled(_NOTES["tie"])] * (own == other)
            case {"kind": "coin"}:
                self._coin = True
            case {"kind": "reveal", "agent": agent, "role": role, "alive": alive}:
                self._living += [agent] * alive
                self._mastermind = agent if role == "mastermind" else self._mastermind

    def why_it_ended(self, end: Event, known: KnownHands) -> Iterator[Phrase]:
        ending, about = end["ending"], {"mastermind": self._mastermind, "rival": self._rival}
        if self._totals is None:
            yield filled(_WHY[ending], **about, **self._options)
        else:
            yield self._why_the_duel(ending == "duel_explorer")
            yield lexicon.SPIRITS[self._options["spirits_score"]]
        if self._game.victors[self._game.endings.index(ending)] == "explorers":
            for agent in end["winners"]:
                if agent in self._living and known.hands.get(agent, Counter())["hero"] > 0:
                    yield filled(_WHY["hero"], agent=agent)

    def _why_the_duel(self, explorer_won: bool) -> Phrase:
        order = 1 if explorer_won else -1
        winner, loser = (self._rival, self._mastermind)[::order]
        high, low = (self._totals or (0, 0))[::order]
        if high != low or self._coin:
            return filled(_WHY["coin" if self._coin else "duel"], winner=winner, loser=loser, high=high, low=low)
        better, worse = map(_card, self._tie_breakers[-2:][::order])
        return filled(_WHY["tie_break"], winner=winner, loser=loser, high=high, better=better, worse=worse)


def truths(game: Game, view: Sequence[Event]) -> Iterator[Phrase]:
    """For each statement in the whole truth, the facts that it is judged by."""
    roles: dict[str, str] = {}
    dead: set[str] = set()
    found: dict[tuple[str, str, str], set[str]] = defaultdict(set)  # by speaker, kind of statement and seat
    for at, event in enumerate(view):
        match event:
            case {"kind": "role", "agent": agent, "role": role}:
                roles[agent] = role
            case {"kind": "died", "agent": agent}:
                dead.add(agent)
            case {"kind": "suspect", "agent": agent, "target": target, "guilty": guilty}:
                found[agent, "checked", target].add("guilty" if guilty else "clear")
            case {"kind": "body", "agent": agent, "target": target, "alive": alive}:
                found[agent, "body", target].add("alive" if alive else "dead")
            case {"kind": "say", "agent": speaker, "move": move}:
                _, kind, subject, *claim = move.split()
                about = {"speaker": speaker, "seat": subject}
                if kind == "plan":
                    yield _plan_played(view[at:], speaker)
                elif kind in ("have", "door"):
                    yield filled(_TRUTH[subject if kind == "have" else kind], **about)
                else:
                    state = ("dead" if subject in dead else "alive") if kind == "body" else roles[subject]
                    fact, seen = filled(_TRUTH[state], **about), found[speaker, kind, subject]
                    if claim and claim[0] not in seen:
                        ground = f"other_{kind}" if seen else f"never_{kind}"
                    else:
                        ground = "knew"
                    yield joined(fact, *[filled(_TRUTH[ground], **about)] * (event["label"] == "lie"))


def _plan_played(later: Sequence[Event], speaker: str) -> Phrase:
    plans = (e["move"] for e in later if e["kind"] == "unsealed" and (e["phase"], e["agent"]) == ("act", speaker))
    return filled(_TRUTH[next(plans, "act none").split()[1]], speaker=speaker)
