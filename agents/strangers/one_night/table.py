"""What a seat knows from the night, and what it has heard. These are facts; the minds decide what they are worth."""

from functools import cached_property

import numpy as np

from hiddenroles.agents.strangers.one_night.deck import Deck, Meaning
from hiddenroles.agents.strangers.policy import Features
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.layout import Layout


class Night:
    """Which seats each night move looks at, swaps with or switches. Other moves teach nothing about a seat."""

    def __init__(self, layout: Layout, players: int) -> None:
        moves, seats = layout.axes["night_move"], range(players)
        self.looks = np.array([[move == f"look +{seat}" for move in moves] for seat in seats])  # [seat, move]
        self.swaps = np.array([[move == f"swap +{seat}" for move in moves] for seat in seats])
        pairs = [move.split()[1:] if move.startswith("switch ") else [] for move in moves]
        self.switches = np.array([[f"+{seat}" in pair for pair in pairs] for seat in seats])
        self.sight_bits = np.array([0, *(1 << role for role in range(len(layout.axes["role"])))], np.int16)


def _as_set(flags: Array, deck: Deck) -> Array:
    """[..., role, row] as [..., row] sets of roles."""
    roles: Array = np.bitwise_or.reduce(flags * deck.bits, axis=-2)
    return roles


def exchanged(values: Array, pair: Array) -> Array:
    """[seat, row] with the values of the seats in `pair` changed over, in each row that has exactly two."""
    pair = pair & (pair.sum(axis=0) == 2)
    return np.where(pair, (values * pair).sum(axis=0) - values, values).astype(values.dtype)


class Table:
    """Arrays are [seat, row] unless marked otherwise."""

    def __init__(self, deck: Deck, night: Night, features: Features) -> None:
        self.deck = deck
        self._remember(night, features)
        self._listen(features)

    def _remember(self, night: Night, features: Features) -> None:
        deck, players = self.deck, self.deck.players
        self.dealt = _as_set(features.block("dealt"), deck)  # [place, row] a role's bit, or 0 if unknown
        self.card = _as_set(features.own("own_card"), deck)  # [row] its own, as it last saw it
        self.sincere = self.card & deck.village != 0  # [row]
        self.acts = features.own("night_move").argmax(axis=1)  # [act, row]
        self.sights = features.own("night_card").argmax(axis=1)  # [act, row]
        self.spare_sights = features.own("spares_seen").argmax(axis=1)  # [spare, row]

        awake = features.block("awake")
        self.wolf = (self.dealt[:players] & deck.wolves != 0) | (awake[:, 1] != 0)  # as far as it knows
        self.clear = ((self.dealt[:players] != 0) | (awake[:, 0] != 0)) & ~self.wolf
        self.awake, self.masons = awake[:, 1] != 0, np.zeros_like(self.wolf)
        if features.layout.shapes.get("masons") == (players, 2):
            self.masons = features.block("masons")[:, 1] != 0
            self.clear |= self.masons
        self.own_switch = np.asarray(night.switches[:, self.acts].any(axis=1))
        if night.switches.any():
            self.wolf, self.clear = exchanged(self.wolf, self.own_switch), exchanged(self.clear, self.own_switch)
        given = self.dealt[0].copy()
        for act, sight in zip(self.acts, self.sights, strict=True):
            looked, swapped, seen = night.looks[:, act], night.swaps[:, act], night.sight_bits[sight]
            now = looked * seen + swapped * given  # the card that it left at that seat
            self.wolf = np.where(now, now & deck.wolves != 0, self.wolf)
            self.clear = np.where(now, now & deck.wolves == 0, self.clear)
            if deck.swaps_show_deal:
                self.dealt[:players] |= swapped * seen
            given = np.where(seen, seen, given)  # only a zombie acts twice, and it has then drawn what it saw
        self.wolf[0] = self.card & deck.wolves != 0
        spares = np.where(self.spare_sights, night.sight_bits[self.spare_sights], self.dealt[players:])
        all_spare = (spares & deck.wolves != 0).sum(axis=0) == deck.wolf_cards
        self.no_wolf_seated = all_spare | (self.clear[1:].all(axis=0) & ~self.wolf[0])  # [row]

    def _listen(self, features: Features) -> None:
        deck, words = self.deck, features.block("said")  # [lap, seat, word, row]
        self._code = np.einsum("lswr,w->lsr", words, deck.codes)
        meanings = deck.by_code.take(self._code, axis=1)
        self.said = said = Meaning(*meanings)  # each [lap, seat, row]
        self.ever = Meaning(*np.bitwise_or.reduce(meanings, axis=1))  # in any lap
        self.story = np.bitwise_and.reduce(said.story, axis=0) & deck.anyone  # the roles that fit all its words
        self.told = self.ever.claims != 0
        self.claims = np.where(self.story, self.ever.claims & self.story, self.ever.claims)  # less what it ruled out
        self._about = np.zeros((len(words), deck.players, deck.players, features.rows), np.int8)
        self._about[:, :, : len(deck.seat_words)] = words[:, :, deck.seat_words]  # [lap, speaker, seat named, row]
        pointed = (meanings[:6, :, :, None].astype(np.int8) & self._about).max(axis=1, initial=0)
        # Each [speaker, seat named, row].
        self.found_wolf, self.found_none, self.accused, self.vouched, self.promised, self.switched = pointed

    def _names_against(self, roles: Array) -> Array:
        """[speaker, seat named, row] whether a report gives the seat a card that is not among its `roles`."""
        names = self.said.names[:, :, None]
        against: Array = ((names & roles == 0) & (names != self.deck.anyone) & (self._about != 0)).any(axis=0)
        return against

    @cached_property
    def caught(self) -> Array:
        """Has said something that the observer's own cards disprove."""
        deck, players = self.deck, self.deck.players
        placed = (self.dealt[:, None] == deck.bits).sum(axis=0)  # [role, row]
        unplaced = _as_set(placed < deck.copies, deck)
        possible = np.where(self.dealt, self.dealt, unplaced)
        false_story = (self.story & possible[:players] == 0) & (self.story != 0)
        false_spares = self.ever.spares & ~np.bitwise_or.reduce(possible[players:], axis=0) != 0
        caught: Array = false_story | false_spares | self._names_against(possible[:players]).any(axis=1)
        return caught

    @cached_property
    def proven(self) -> Array:
        """Has named the observer's own card."""
        proven: Array = ((self.said.names == self.dealt[0]) & (self._about[:, :, 0] != 0)).any(axis=0)
        return proven

    @cached_property
    def changed_story(self) -> Array:
        """No one role could have said it all, or it has told of two different nights."""
        seat = np.einsum("lstr,t->lsr", self._about, np.arange(self.deck.players))
        act, once = seat + self._code * np.int32(self.deck.players), self.said.only_act != 0
        changed: Array = (self.story == 0) | (once & (act != (act * once).max(axis=0, initial=0))).any(axis=0)
        return changed

    @cached_property
    def disputes(self) -> Array:
        """[speaker, seat named, row] the speaker gives the seat a card that does not fit the seat's own story."""
        return self._names_against(self.story)

    @cached_property
    def claimed(self) -> Array:
        """[role, row] how many of its cards the talk has placed, with seats or among the spares."""
        bits = self.deck.bits
        claimed: Array = (self.claims[:, None] & bits != 0).sum(axis=0)
        claimed += np.bitwise_or.reduce(self.ever.spares, axis=0) & bits != 0
        return claimed

    @cached_property
    def taken(self) -> Array:
        """[row] the set of roles whose cards the talk has all placed."""
        return _as_set(self.claimed >= self.deck.copies, self.deck)

    @cached_property
    def contested(self) -> Array:
        """In twelfths, the share of the claims to its role that the deck has no card for."""
        excess = 12 * np.maximum(self.claimed - self.deck.copies, 0) // np.maximum(self.claimed, 1)
        involved = (self.claims | self.ever.spares)[:, None] & self.deck.bits != 0
        contested: Array = (involved * excess).max(axis=1)
        return contested
