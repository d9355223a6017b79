"""The options, the editions' decks, and their form for compiled code."""

import itertools
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_flag, check_names
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.options import Option, check_options, choice_option, whole_option
from hiddenroles.envs.core.structs import MAX_ACTIONS, MAX_PLACES, MAX_SEATS, Flag, GameConfig
from hiddenroles.envs.one_night.blocks import Blocks
from hiddenroles.envs.one_night.cast import Cast, Groups
from hiddenroles.envs.one_night.house_roles import check_roles
from hiddenroles.envs.one_night.roles import MAX_ROLES, ROLES
from hiddenroles.envs.one_night.state import MAX_LAPS, PHASES, TALKING

EDITIONS = {
    "classic": ("werewolf", "werewolf", "seer", "thief"),
    "halloween": ("werewolf", "werewolf", "seer", "thief", "tanner"),
    "superhuman": ("werewolf", "werewolf", "seer", "thief", "cia", "madman", "hunter"),
    "monster": ("great_wolf", "great_wolf", "witch", "vampire", "zombie", "gj_hunter", "tanner"),
    "yokai": ("tengu", "nurarihyon", "seer", "thief"),
    "ultimate": (
        *("werewolf", "werewolf", "seer", "robber", "troublemaker", "villager", "villager", "villager"),
        *("insomniac", "drunk", "minion", "hunter", "tanner"),
    ),
}


def _cards_option(name: str, meaning: str) -> Option:
    """`resolve` checks it, once the house roles are known."""
    return Option(name, None, "a list of `players` + 1 or + 2 roles; + 3 in `ultimate`", meaning, lambda cards: cards)


OPTIONS: tuple[Option, ...] = (
    whole_option("players", 5, 3, MAX_SEATS, "seats at the table"),
    choice_option(
        "edition", tuple(EDITIONS), "sets the deck and the names shown for roles; `ultimate` has its own rules"
    ),
    _cards_option("deck", "replaces the edition's deck, and may mix boxes"),
    whole_option("talk_rounds", 2, 0, MAX_LAPS, "laps of talk"),
    choice_option("vocabulary", ("full", "roles"), "`roles` leaves only `pass` and `say role`"),
    choice_option("talk", ("free", "honest"), "`honest` makes every lie illegal"),
    _cards_option("fixed_deal", "the deck and its order in every game, known to all"),
    choice_option("scattered_vote", ("wolves", "draw"), "the ending when a wolf is seated and nobody dies"),
    Option(
        "lone_wolf",
        False,
        "true, false",
        "in `ultimate`, a wolf that wakes alone may look at a spare",
        lambda value: check_flag("lone_wolf", value),
    ),
    Option(
        "roles",
        None,
        "a table of declarations",
        "house roles, for `deck` to name; without it, each replaces a villager",
        lambda value: check_roles(value, [option.name for option in OPTIONS]),
    ),
)

WORDS = 4  # in a statement: its kind, and up to three of its seats and roles


class Config(GameConfig):
    at: Blocks
    spares: int  # cards dealt to nobody
    laps: int  # of talk
    roles: int  # set of roles in the deck
    groups: Groups
    ultimate: Flag  # Ultimate's hunter, endings and reports of spares
    honest: Flag  # lies are illegal
    scatter_draws: Flag  # with a wolf seated, a vote that executes nobody is a draw
    shuffled: Flag  # false when `cards` is already the deal
    deal_shown: Flag
    cards: Annotated[Array, np.int8, MAX_PLACES]  # [place]
    first_hour: int  # TALKING if no hour is held
    next_hour: Annotated[Array, np.int8, TALKING]  # [hour] the next one held, or TALKING
    acting: Annotated[Array, np.int64, TALKING]  # [hour] set of dealt roles that move in it, or are shown the spares
    asked_hours: int  # set of the hours in which every seat has a turn
    early_hours: int  # set of the hours that are over before any card can move
    role_column: Annotated[Array, np.int8, MAX_ROLES]  # [role] its index among the deck's roles
    column_role: Annotated[Array, np.int8, MAX_ROLES]  # the inverse
    phase_column: Annotated[Array, np.int8, len(PHASES)]  # [phase] its index among the phases held
    column_phase: Annotated[Array, np.int8, len(PHASES)]  # the inverse
    words: Annotated[Array, np.uint16, MAX_ACTIONS, MAX_SEATS, WORDS]  # [action, speaker's offset] features of `said`


def spare_counts(edition: str) -> tuple[int, ...]:
    """How many cards a deck may have beyond one for each seat."""
    return (3,) if edition == "ultimate" else (1, 2)


def _edition_deck(edition: str, players: int, house: list[str]) -> list[str]:
    """Each house role takes the place of a villager."""
    spares = 3 if edition == "ultimate" else 1 if players == 7 and edition in ("classic", "halloween") else 2
    deck = [*EDITIONS[edition], *["villager"] * MAX_PLACES][: players + spares]
    if len(house) > deck.count("villager"):
        raise InputError(
            f"the {edition} deck for {players} players has too few villagers for {', '.join(house)} to replace; "
            "give a deck"
        )
    for role in house:
        deck[deck.index("villager")] = role
    return deck


def role_keys(options: Mapping[str, Any]) -> tuple[str, ...]:
    """Every role that a deck may name, in the order of their numbers."""
    return (*ROLES, *options.get("roles", ()))


def _check_cards(name: str, options: Mapping[str, Any]) -> list[str]:
    cards = check_names(name, options[name], "role", role_keys(options), MAX_PLACES)
    players, ultimate, spares = options["players"], options["edition"] == "ultimate", len(cards) - options["players"]
    if spares not in (allowed := spare_counts(options["edition"])):
        sizes = " or ".join(str(players + count) for count in allowed)
        hint = " in ultimate" if ultimate else '; three spares need edition="ultimate"' * (spares == 3)
        raise InputError(f"{name} has {len(cards)} cards, but players={players} needs {sizes}{hint}")
    if ultimate and "gj_hunter" in cards:
        raise InputError(
            f"{name} has gj_hunter, which hides a spare for the ending good_job; ultimate has no such ending"
        )
    return cards


def resolve(given: Mapping[str, Any]) -> dict[str, Any]:
    """Checked options. A deck is sorted, so that the order in which it was written changes no deal.

    `lone_wolf` and `roles` are left out where they do not apply, so that the options equal those in older files.
    """
    options = check_options(OPTIONS, given)
    if options["deck"] is not None and options["fixed_deal"] is not None:
        raise InputError("fixed_deal sets the deck, so it cannot be given beside deck")
    if options["edition"] != "ultimate" and options.pop("lone_wolf"):
        raise InputError('lone_wolf is a variant of edition="ultimate", so it needs that edition')
    if not options["roles"]:
        del options["roles"]
    if options["fixed_deal"] is not None:
        options["fixed_deal"] = _check_cards("fixed_deal", options)
        return options
    if options["deck"] is None:
        options["deck"] = _edition_deck(options["edition"], options["players"], list(options.get("roles", ())))
    options["deck"] = sorted(_check_cards("deck", options), key=role_keys(options).index)
    return options


def _store_night(cast: Cast, config: Config) -> None:
    config.first_hour, *later = *cast.night, TALKING
    config.next_hour[cast.night] = later
    config.acting[:] = cast.acting
    config.asked_hours = sum(1 << hour for hour in cast.asked)
    moving = cast.group(lambda role: role.moves_cards)
    early = itertools.takewhile(lambda hour: not cast.holds(cast.acting[hour] & moving), cast.night)
    config.early_hours = sum(1 << hour for hour in early)


def store_options(options: Mapping[str, Any], cast: Cast, config: Config) -> None:
    roles = sorted(set(cast.deck))
    config.spares = cast.spares
    config.laps = options["talk_rounds"]
    config.roles = cast.in_deck
    config.groups = cast.groups
    config.ultimate = cast.ultimate
    config.honest = options["talk"] == "honest"
    config.scatter_draws = options["scattered_vote"] == "draw"
    config.deal_shown = options["fixed_deal"] is not None
    config.shuffled = not config.deal_shown
    config.cards[: len(cast.deck)] = [cast.keys.index(role) for role in options["fixed_deal"] or options["deck"]]
    config.role_column[roles] = range(len(roles))
    config.column_role[: len(roles)] = roles
    _store_night(cast, config)
