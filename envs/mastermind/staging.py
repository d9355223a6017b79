"""Checking a staged deal, and storing it in a config."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from hiddenroles.common.checks import check_names, check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.mastermind.cards import CARDS, DECKS, FAMILIES, HAND_CARDS, MASTERMIND_CARDS
from hiddenroles.envs.mastermind.config import Config, check_table, counts_of
from hiddenroles.envs.mastermind.state import MAX_BLUFFS, MAX_DECK

_FITS = {
    "search_deck": [card for family in FAMILIES.values() for card in family],
    "hint_deck": list(FAMILIES["hint"]),
    "weapon_deck": list(FAMILIES["weapon"]),
    "mastermind_deck": list(MASTERMIND_CARDS),
}


def _hands(given: object, players: int) -> dict[int, list[str]]:
    if given is None:
        return {}
    if not isinstance(given, list | tuple) or len(given) != players:
        raise InputError(f"hands must hold a list of cards for each of the {players} seats, not {quote(given)}")
    hands = {
        seat: check_names(f"hands[{seat}]", hand, "card", CARDS[:HAND_CARDS], MAX_DECK)
        for seat, hand in enumerate(given)
        if hand is not None
    }
    if any(hand.count("bluff") > MAX_BLUFFS for hand in hands.values()):
        raise InputError(f"a hand may name at most {MAX_BLUFFS} bluffs, beside those that every seat takes")
    return hands


def store_deal(options: Mapping[str, Any], given: object, config: Config) -> None:
    deal = check_table("deal", given, "key", ("mastermind", "hands", *_FITS))
    if deal.get("mastermind") is not None:
        config.staged_mastermind = check_whole("mastermind", deal["mastermind"], 0, options["players"] - 1)
    hands = _hands(deal.get("hands"), options["players"])
    tops = [
        check_names(f"{deck}_deck", deal.get(f"{deck}_deck", []), "card", _FITS[f"{deck}_deck"], MAX_DECK)
        for deck in DECKS
    ]
    placed = Counter(card for cards in (*hands.values(), *tops) for card in cards if card != "bluff")
    for card, copies in placed.items():
        if copies > (limit := counts_of(options)[card]):
            raise InputError(f"the deal uses {copies} copies of {card}, but the game has {limit}")
        config.copies[CARDS.index(card)] -= copies
    for seat, hand in hands.items():
        config.staged_seats |= 1 << seat
        config.staged_hand[seat] = [hand.count(card) for card in CARDS[:HAND_CARDS]]
    for deck, top in enumerate(tops):
        config.staged_top[deck, : len(top)] = [CARDS.index(card) for card in reversed(top)]
        config.staged_top_size[deck] = len(top)
    for family, members in enumerate(FAMILIES.values()):
        config.share[family] -= sum(card in members for card in tops[0])
