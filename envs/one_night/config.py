"""The options, the editions' decks, and their form for compiled code."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_names
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.options import Option, check_options, choice_option, whole_option
from hiddenroles.envs.core.structs import MAX_ACTIONS, MAX_PLACES, MAX_SEATS, Flag, GameConfig
from hiddenroles.envs.one_night.blocks import Blocks
from hiddenroles.envs.one_night.roles import ROLE_COUNT, ROLES, group
from hiddenroles.envs.one_night.state import MAX_LAPS, PHASES

EDITIONS = {
    "classic": ("werewolf", "werewolf", "seer", "thief"),
    "halloween": ("werewolf", "werewolf", "seer", "thief", "tanner"),
    "superhuman": ("werewolf", "werewolf", "seer", "thief", "cia", "madman", "hunter"),
    "monster": ("great_wolf", "great_wolf", "witch", "vampire", "zombie", "gj_hunter", "tanner"),
    "yokai": ("tengu", "nurarihyon", "seer", "thief"),
}


def _cards_option(name: str, meaning: str) -> Option:
    def check(cards: object) -> list[str] | None:
        return None if cards is None else check_names(name, cards, "role", ROLES, MAX_PLACES)

    return Option(name, None, "a list of `players` + 1 or + 2 roles", meaning, check)


OPTIONS = (
    whole_option("players", 5, 3, MAX_SEATS, "seats at the table"),
    choice_option("edition", tuple(EDITIONS), "sets the deck, and the names shown for roles"),
    _cards_option("deck", "replaces the edition's deck, and may mix boxes"),
    whole_option("talk_rounds", 2, 0, MAX_LAPS, "laps of talk"),
    choice_option("vocabulary", ("full", "roles"), "`roles` leaves only `pass` and `say role`"),
    choice_option("talk", ("free", "honest"), "`honest` makes every lie illegal"),
    _cards_option("fixed_deal", "the deck and its order in every game, known to all"),
    choice_option("scattered_vote", ("wolves", "draw"), "the ending when a wolf is seated and nobody dies"),
)

WORDS = 4  # in a statement: its kind, a seat and two roles


class Config(GameConfig):
    at: Blocks
    spares: int  # cards dealt to nobody
    laps: int  # of talk
    roles: int  # set of roles in the deck
    honest: Flag  # lies are illegal
    scatter_draws: Flag  # with a wolf seated, a vote that executes nobody is a draw
    shuffled: Flag  # false when `cards` is already the deal
    deal_shown: Flag
    cards: Annotated[Array, np.int8, MAX_PLACES]  # [place]
    role_column: Annotated[Array, np.int8, ROLE_COUNT]  # [role] its index among the deck's roles
    column_role: Annotated[Array, np.int8, ROLE_COUNT]  # the inverse
    phase_column: Annotated[Array, np.int8, len(PHASES)]  # [phase] its index among the phases held
    column_phase: Annotated[Array, np.int8, len(PHASES)]  # the inverse
    words: Annotated[Array, np.uint16, MAX_ACTIONS, MAX_SEATS, WORDS]  # [action, speaker's offset] features of `said`


def _edition_deck(edition: str, players: int) -> list[str]:
    size = 8 if players == 7 and edition in ("classic", "halloween") else players + 2
    return [*EDITIONS[edition], *["villager"] * size][:size]


def resolve(given: Mapping[str, Any]) -> dict[str, Any]:
    """Checked options. A deck is sorted, so that the order in which it was written changes no deal."""
    options = check_options(OPTIONS, given)
    players = options["players"]
    if options["deck"] is not None and options["fixed_deal"] is not None:
        raise InputError("fixed_deal sets the deck, so it cannot be given beside deck")
    for name in ("deck", "fixed_deal"):
        if options[name] is not None and len(options[name]) - players not in (1, 2):
            raise InputError(
                f"{name} has {len(options[name])} cards, but players={players} needs {players + 1} or {players + 2}"
            )
    if options["fixed_deal"] is None:
        deck = options["deck"] or _edition_deck(options["edition"], players)
        options["deck"] = sorted(deck, key=ROLES.index)
    return options


def deck_of(options: Mapping[str, Any]) -> list[int]:
    return sorted(map(ROLES.index, options["deck"] or options["fixed_deal"]))


def store_options(options: Mapping[str, Any], config: Config) -> None:
    deck = deck_of(options)
    roles = sorted(set(deck))
    config.spares = len(deck) - options["players"]
    config.laps = options["talk_rounds"]
    config.roles = group(*roles)
    config.honest = options["talk"] == "honest"
    config.scatter_draws = options["scattered_vote"] == "draw"
    config.deal_shown = options["fixed_deal"] is not None
    config.shuffled = not config.deal_shown
    config.cards[: len(deck)] = [ROLES.index(role) for role in options["fixed_deal"] or options["deck"]]
    config.role_column[roles] = range(len(roles))
    config.column_role[: len(roles)] = roles
