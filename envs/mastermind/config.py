"""The options, and their form for compiled code."""

import re
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Annotated, Any, cast

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_choice, check_flag, check_whole
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.core.options import Option, choice_option, whole_option
from hiddenroles.envs.core.structs import NONE, Flag, GameConfig, Struct
from hiddenroles.envs.mastermind import cards, state
from hiddenroles.envs.mastermind.blocks import Blocks
from hiddenroles.envs.mastermind.cards import CARD_COUNT, CARDS, COUNTS, DECKS, FAMILIES, WEAPONS, Weapon, group
from hiddenroles.envs.mastermind.state import MAX_BLUFFS, MAX_CHASE, MAX_COPIES, MAX_DECK, MAX_VALUE, SEATS

_SHARES = {"hint": 7, "interference": 14, "search": 12, "weapon": 7}
MAX_STAGED_PICKS = 2048
_MAX_SHARE = 99
_SHARES_ALLOWED = f"0 to {_MAX_SHARE} each"
_COPIES_ALLOWED = f"0 to {MAX_COPIES}; bluff {MAX_BLUFFS} a seat; weapons and true_mastermind 1"


def check_table(name: str, value: object, noun: str, keys: Iterable[str]) -> Mapping[str, Any]:
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be a dict by {noun}, not {quote(value)}")
    for key in value:
        check_choice(f"{noun} in {name}:", key, keys)
    return value


def most_copies(card: str) -> int:
    return 1 if card in WEAPONS or card == "true_mastermind" else MAX_BLUFFS if card == "bluff" else MAX_COPIES


def _check_cards(value: object) -> dict[str, int]:
    """Only what differs from the usual is kept, so that equal rules have equal options."""
    given = check_table("cards", value, "card", CARDS)
    counts = {card: check_whole(f"cards.{card}", given[card], 0, most_copies(card)) for card in CARDS if card in given}
    return {card: count for card, count in counts.items() if count != COUNTS[card]}


def _check_weapons(value: object) -> dict[str, dict[str, int]]:
    changes: dict[str, dict[str, int]] = {}
    for weapon, fields in check_table("weapons", value, "weapon", WEAPONS).items():
        for field, given in check_table(f"weapons.{weapon}", fields, "property", Weapon._fields).items():
            name, usual = f"weapons.{weapon}.{field}", getattr(WEAPONS[weapon], field)
            checked = check_flag(name, given) if isinstance(usual, bool) else check_whole(name, given, 0, MAX_VALUE)
            if checked != usual:
                changes.setdefault(weapon, {})[field] = checked
    return changes


def _check_shares(value: object) -> dict[str, int]:
    shares = _SHARES | dict(check_table("search_deck", value, "family", FAMILIES))
    return {family: check_whole(f"search_deck.{family}", share, 0, _MAX_SHARE) for family, share in shares.items()}


def _check_chance(value: Any) -> float:
    chance = value
    if isinstance(value, str) and (parts := re.fullmatch(r"(\d{1,9}) ?/ ?([1-9]\d{0,8})", value)):
        chance = int(parts[1]) / int(parts[2])
    if isinstance(chance, bool | np.timedelta64) or not isinstance(chance, Real) or not 0 <= cast(float, chance) <= 1:
        raise InputError(f"obstacle_chance must be a number from 0 to 1, or a fraction like 1/6, not {quote(value)}")
    return float(chance)


OPTIONS = (
    whole_option("players", 5, 4, SEATS, "seats at the table"),
    whole_option("talk_rounds", 1, 0, 4, "laps in each discussion"),
    whole_option("max_rounds", 10, 1, state.MAX_ROUNDS, "the monster arrives after this round"),
    Option("obstacle_chance", 1 / 6, "0 to 1", "the chance of an obstacle at each move", _check_chance),
    whole_option("chase_rounds", 5, 1, MAX_CHASE, "rounds in which to catch the exposed mastermind"),
    whole_option("chase_rooms", 3, 1, MAX_CHASE, "its head start"),
    Option("cards", None, _COPIES_ALLOWED, "counts to change", _check_cards),
    Option("weapons", None, f"attack, defence 0 to {MAX_VALUE}; frees, breaks", "values to change", _check_weapons),
    Option("search_deck", None, _SHARES_ALLOWED, "each family's share; a short one gives what it has", _check_shares),
    Option(
        "monster_spares_mastermind",
        True,
        "true, false",
        "false: left behind and unable to return, it dies",
        lambda value: check_flag("monster_spares_mastermind", value),
    ),
    choice_option(
        "spirits_score", ("backed", "team"), "in a duel the dead win with the side that they back, or their own"
    ),
)


class StagedPick(Struct):
    """The outcome of one random pick of a card. `phases.chance.pick` explains the first two fields."""

    occasion: Annotated[int, np.int32]
    turn: Annotated[int, np.int16]
    card: Annotated[int, np.int16]


class Config(GameConfig):
    at: Blocks
    laps: int  # in each discussion
    max_rounds: int
    chase_rounds: int
    chase_rooms: int
    monster_spares: Flag  # it spares the mastermind
    spirits_backed: Flag  # the dead score with the side that they back
    bluffs: int  # for each seat
    has_convert_card: Flag
    attackers: int  # set of cards with an attack; this and the next three leave out the jokers
    guards: int  # those that fend off tentacles
    freeing: int  # those that untie
    breakers: int  # those that break doors and obstacles
    staged_mastermind: int  # a seat, or NONE; `copies` and `share` leave out the cards that a staged deal places
    staged_seats: int  # set of seats whose hand is given
    staged_obstacles: int  # set of rounds that end at an obstacle, or NONE to roll for each
    staged_picks: int  # how many of `staged_pick` are in use
    obstacle_chance: float
    copies: Annotated[Array, np.int8, CARD_COUNT]  # [card]
    family: Annotated[Array, np.int8, CARD_COUNT]  # [card] NONE for bluffs and the mastermind's cards
    share: Annotated[Array, np.int8, len(FAMILIES)]  # [family]
    attack: Annotated[Array, np.int8, CARD_COUNT]  # [card] jokers included
    defence: Annotated[Array, np.int8, CARD_COUNT]
    seat_row: Annotated[Array, np.int8, SEATS, 2**SEATS, SEATS]  # [observer, set of seats, offset]
    staged_hand: Annotated[Array, np.int8, SEATS, cards.HAND_CARDS]  # [seat, card] copies
    staged_top: Annotated[Array, np.int8, len(DECKS), MAX_DECK]  # [deck, position] the top card is last
    staged_top_size: Annotated[Array, np.int8, len(DECKS)]
    staged_pick: Annotated[Array, StagedPick.dtype, MAX_STAGED_PICKS]  # for replaying a game that fits a view


def counts_of(options: Mapping[str, Any]) -> dict[str, int]:
    return {**COUNTS, **options["cards"]}


def weapons_of(options: Mapping[str, Any]) -> dict[str, Weapon]:
    return {name: weapon._replace(**options["weapons"].get(name, {})) for name, weapon in WEAPONS.items()}


def store_options(options: Mapping[str, Any], config: Config) -> None:
    weapons = {CARDS.index(name): weapon for name, weapon in weapons_of(options).items()}

    def those(test: Callable[[Weapon], object]) -> int:
        return group(*(card for card, weapon in weapons.items() if test(weapon)))

    config.laps = options["talk_rounds"]
    config.max_rounds, config.obstacle_chance = options["max_rounds"], options["obstacle_chance"]
    config.chase_rounds, config.chase_rooms = options["chase_rounds"], options["chase_rooms"]
    config.monster_spares = options["monster_spares_mastermind"]
    config.spirits_backed = options["spirits_score"] == "backed"
    config.copies[:] = list(counts_of(options).values())
    config.bluffs = config.copies[cards.BLUFF]
    config.has_convert_card = config.copies[cards.TRUE_MASTERMIND]
    config.share[:] = list(options["search_deck"].values())
    config.family[:] = NONE
    for family, members in enumerate(FAMILIES.values()):
        config.family[[CARDS.index(card) for card in members]] = family
    for card, weapon in (weapons | {cards.TRUE_MASTERMIND: cards.JOKER, cards.HERO: cards.JOKER}).items():
        config.attack[card], config.defence[card] = weapon.attack, weapon.defence
    config.attackers = those(lambda weapon: weapon.attack)
    config.guards = those(lambda weapon: max(weapon.attack, weapon.defence) >= cards.TENTACLE_STRENGTH)
    config.freeing = those(lambda weapon: weapon.frees)
    config.breakers = those(lambda weapon: weapon.breaks) | group(cards.BREAK_OBSTACLE)
    config.staged_mastermind = config.staged_obstacles = NONE
