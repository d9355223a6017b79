"""From a mind's verdict to a move: the night, true and false stories, opinions and the vote."""

import itertools
from collections import Counter

import numpy as np

from hiddenroles.agents.strangers.one_night.deck import Deck, Statement
from hiddenroles.agents.strangers.one_night.minds import Mind
from hiddenroles.agents.strangers.one_night.table import Night, Table, exchanged
from hiddenroles.agents.strangers.policy import Choice, Features, Stranger, favour, normalised
from hiddenroles.common.arrays import Array
from hiddenroles.envs.one_night.game import OneNight

_SEEN_FOR_ITSELF = 80  # points of suspicion
_SWAP_SPARE = 0.2  # against 1 for a seat, which is then sure to hold no wolf
_TANNER_LIES = {"plain": 2, "power": 3, "frame": 4, "spares": 1, "took": 1, "switch": 1, "confess": 1, "dodge": 1}


def cover(deck: Deck, statement: Statement) -> str:
    """The kind of lie that a statement makes, or "" if no deceiver tells it."""
    kind, wolves = statement.kind, sum(map(deck.is_wolf, statement.cards))
    innocent = not deck.group(statement.cards) & ~deck.village
    if kind == "role" and innocent:
        powers = deck.reports[statement.cards[0]]
        return "" if powers == "awake" else "power" if powers else "plain"
    if kind == "role":
        return "confess" if wolves else ""
    if kind == "saw":
        return "frame" if wolves else "clear" if innocent else ""
    if kind == "spares":
        return "peace" if 0 < wolves == deck.wolf_cards else "spares"
    if kind in ("took", "took_spare"):
        return "took" if innocent else ""
    if kind == "became":  # that its card is unchanged
        return "became" if innocent and "became" in deck.reports[statement.cards[0]] else ""
    return "switch" if kind == "switched" else "dodge" if kind == "pass" else ""


class OneNightStranger(Stranger):
    def __init__(self, game: OneNight, mind: Mind) -> None:
        super().__init__(game, {self._talk: ["talk"], self._vote: ["vote", "shoot"]}, self._act_at_night)
        self._mind, self._deck, self._night = mind, Deck(game), Night(game.layout, game.players)
        self._ids = {name: action for action, name in enumerate(game.action_names)}
        self._nothing = len(self._ids)  # one more action, for weight that has no move under these options
        self._actions = np.arange(self._nothing)
        self._others = np.arange(game.players)[:, None] > 0
        self._at_seats = {
            verb: np.array([self._id(f"{verb} +{seat}") for seat in range(game.players)])
            for verb in ("say accuse", "say vouch", "say vote", "say partner", "say awake", "vote", "shoot")
        }
        self._ballots = np.intersect1d(self._actions, [self._at_seats["vote"], self._at_seats["shoot"]])
        self._night_weights = np.array([[self._night_weight(name)] for name in game.action_names])
        self._list_true_stories(game)
        self._list_lies()

    def _id(self, *names: str) -> int:
        """Of the first of these moves that exists."""
        return next((self._ids[name] for name in names if name in self._ids), self._nothing)

    def _night_weight(self, move: str) -> float:
        spares = self._mind.looks_at_spares
        if move.startswith("look spare"):
            return spares / sum(name.startswith("look spare") for name in self._ids)
        if move.startswith("look +"):
            return (1 - spares) / (self._deck.players - 1)
        return 0.0 if move == "pass" else _SWAP_SPARE if move.startswith("swap spare") else 1.0

    def _list_true_stories(self, game: OneNight) -> None:
        deck, sights = self._deck, game.layout.axes["sight"]

        def report(move: str, card: str) -> int:
            verb, _, place = move.partition(" ")
            if verb == "switch":
                return self._id(f"say switched {place}")
            told = {"look": "saw", "swap": "took"}.get(verb)
            return self._id(f"say {told} {'spare' if place.startswith('spare_') else place} {card}")

        def spares(*seen: str) -> int:
            singly = (f"say spares {card}" for card in sorted(seen, key=deck.is_wolf, reverse=True))
            return self._id(" ".join(["say spares", *sorted(seen)]), *singly)

        self._true_report = np.array(
            [[report(move, card) for card in sights] for move in game.layout.axes["night_move"]]
        )
        pairs = itertools.starmap(spares, itertools.product(sights, repeat=2))
        self._true_spares = np.array(list(pairs)).reshape(len(sights), -1)
        self._true_dawn = np.array([self._id(f"say became {role}") for role in deck.roles])
        self._sees_own_card = deck.group(role for role in deck.roles if "became" in deck.reports[role].split())
        # A seat that was dealt a wolf and has swapped it away has no wish to say so.
        self._true_role = np.array([self._id("" if deck.is_wolf(role) else f"say role {role}") for role in deck.roles])

    def _list_lies(self) -> None:
        deck = self._deck
        covers = [cover(deck, move) for move in deck.moves]
        for action, move in enumerate(deck.moves):
            # No story that only a wolf could tell, or that gives another seat the one card that it needs itself.
            claim, named = deck.of_move.claims[action], deck.group(move.cards)
            short = (
                move.kind not in ("role", "became")
                and claim & named
                and deck.copies[int(claim).bit_length() - 1, 0] == 1
            )
            if short or (claim & ~deck.village and covers[action] != "confess"):
                covers[action] = ""
        self._lies = np.flatnonzero([bool(name) for name in covers])
        covers, moves = [covers[lie] for lie in self._lies], [deck.moves[lie] for lie in self._lies]
        odds = [np.prod([deck.copies[deck.roles.index(card), 0] for card in move.cards]) for move in moves]
        totals: Counter[str] = Counter()
        for name, chance in zip(covers, odds, strict=True):
            totals[name] += int(chance)
        shares = np.array([[chance / totals[name]] for name, chance in zip(covers, odds, strict=True)])
        self._wolf_lies, self._tanner_lies = (
            shares * [[lies.get(name, 0)] for name in covers] for lies in (self._mind.lies, _TANNER_LIES)
        )
        self._lie_seat = np.array([move.seat for move in moves])
        self._frames = np.array([[name == "frame"] for name in covers])
        self._lie_meaning = type(deck.of_move)(*(field[self._lies, None] for field in deck.of_move))

    def _act_at_night(self, features: Features) -> Choice:
        return Choice(self._actions, self._night_weights)

    def _take_aim(self, table: Table) -> tuple[Array, Array]:
        """Its shares of the vote [seat, row], and whether it goes for peace instead [row]."""
        deck, (suspicion, peace, believed) = self._deck, self._mind.judge(table)
        seen = _SEEN_FOR_ITSELF * (table.wolf.astype(np.int16) - table.clear)
        hunting = suspicion + seen
        if self._night.switches.any():  # suspicion goes with the cards
            hunting = exchanged(suspicion, table.own_switch) + seen
            for speaker in range(1, deck.players):
                hunting = exchanged(hunting, (table.switched[speaker] != 0) & believed[speaker])
        # A wolf joins in against a scapegoat. Its blind allies, and a tanner, pick whoever looks least like a wolf.
        hiding = np.where(table.wolf.any(axis=0), suspicion, -suspicion) - 4 * _SEEN_FOR_ITSELF * table.wolf
        aim = favour(np.where(table.sincere, hunting, hiding), self._others)
        objects = np.where(table.sincere, table.wolf.any(axis=0), table.wolf[1] | (table.card & deck.tanners != 0))
        objects |= deck.ultimate & ~table.sincere & (table.card & deck.wolves == 0)  # a minion needs a death
        return aim, (peace | table.no_wolf_seated) & ~objects

    def _vote(self, features: Features) -> Choice:
        table = Table(self._deck, self._night, features)
        aim, peace = self._take_aim(table)
        weights = np.zeros((self._nothing + 1, features.rows))
        weights[self._at_seats["shoot"]] = aim
        ballot = np.where(peace, np.arange(self._deck.players)[:, None] == 1, aim)
        promised = table.promised[0]
        weights[self._at_seats["vote"]] = np.where(table.sincere & promised.any(axis=0), promised, ballot)
        return Choice(self._ballots, weights[self._ballots])

    def _talk(self, features: Features) -> Choice:
        mind, table = self._mind, Table(self._deck, self._night, features)
        aim, peace = self._take_aim(table)
        last_lap = features.block("lap")[-1]
        weights = np.zeros((self._nothing + 1, features.rows))
        weights[self._ids["pass"]] = 1

        conviction = aim * aim * ~peace * ~(table.sincere & table.clear)
        friends = np.where(table.sincere, table.clear, table.wolf) & self._others & (table.vouched[0] == 0)
        weights[self._at_seats["say accuse"]] = mind.accuse * conviction * (1 - 0.75 * table.accused[0])
        weights[self._at_seats["say vote"]] = mind.promise * conviction * last_lap
        weights[self._at_seats["say vouch"]] = mind.vouch * normalised(friends)
        weights[self._id("say peace")] = (2 + mind.accuse) * peace * (1 - table.ever.calls_peace[0])

        self._add_truth(table, last_lap, weights)
        (liars,) = (~table.sincere).nonzero()
        weights[self._lies[:, None], liars] += self._false_story(table, aim, liars)
        return Choice(self._actions, weights[:-1])

    def _report_of_sight(self, table: Table) -> Array:
        """[row] its true report of what it was shown unasked: its own card, a partner, or as a villager a wolf."""
        deck, dealt, report = self._deck, table.dealt[0], np.full(len(table.card), self._nothing)
        partner = (table.masons & self._others).argmax(axis=0)  # seat 0 if there is none
        partners = np.where(partner, self._at_seats["say partner"][partner], self._id("say partner nobody"))
        report = np.where(table.masons[0], partners, report)
        wolf = table.awake.argmax(axis=0)
        report = np.where((dealt & deck.witnesses != 0) & (wolf != 0), self._at_seats["say awake"][wolf], report)
        return np.where(dealt & self._sees_own_card, self._true_dawn[(table.card == deck.bits).argmax(axis=0)], report)

    def _add_truth(self, table: Table, last_lap: Array, weights: Array) -> None:
        mind, rows = self._mind, np.arange(len(last_lap))
        seen = np.sort(table.spare_sights, axis=0)
        report = self._true_spares[seen[-1], seen[max(len(seen) - 2, 0)]]
        for act, sight in zip(table.acts, table.sights, strict=True):
            of_act = self._true_report[act, sight]
            # A zombie tells what its drawn card showed only once it has said that it is the zombie.
            report = np.where((report == self._nothing) | (table.told[0] & (of_act != self._nothing)), of_act, report)
        report = np.where(report == self._nothing, self._report_of_sight(table), report)
        weights[report, rows] += mind.report * (table.sincere & (table.ever.reports[0] == 0))
        role = self._true_role[(table.dealt[0] == self._deck.bits).argmax(axis=0)]
        time_for_both = (report == self._nothing) | (last_lap == 0)
        weights[role, rows] += mind.introduce * (table.sincere & ~table.told[0] & time_for_both)

    def _false_story(self, table: Table, aim: Array, liars: Array) -> Array:
        """[lie, liar] A wolf keeps to its own story, and where it can to the others'. A tanner wants to be caught."""
        mind, deck, lie, told = self._mind, self._deck, self._lie_meaning, table.told[0, liars]
        follows = (lie.reports > table.ever.reports[0, liars]) & (lie.claims == table.claims[0, liars])
        crowded = (lie.claims | lie.spares) & table.taken[liars] & ~deck.wolves
        odds = self._wolf_lies * np.where(told, follows, np.where(crowded, mind.daring, 1))
        # An ally will not dispute a false card, and nor will a seat that has claimed it.
        safe = np.where(table.wolf, deck.anyone, table.claims)[:, liars][self._lie_seat] & lie.names != 0
        backed = np.where(self._lie_seat[:, None], np.where(safe, 2, 0.4), 1)
        odds *= np.where(self._frames, (deck.players - 1) * aim[:, liars][self._lie_seat], backed)
        story = normalised(odds) * np.where(told, mind.report, max(mind.introduce, 0.7))
        return np.where(table.card[liars] & deck.tanners, mind.report * normalised(self._tanner_lies), story)
