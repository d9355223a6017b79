"""Keeping a deck that someone has built when the table changes size."""

from collections import Counter

from hiddenroles.common.checks import check_names
from hiddenroles.envs.one_night.config import resolve, role_keys
from hiddenroles.envs.one_night.roles import BUILT_IN
from hiddenroles.ui.table.board import Json

_FILLER = "villager"
_LONGEST_DRAFT = 400  # cards


def refit(options: Json) -> Json:
    """The options with their deck topped up with villagers, or cut down, to the usual size for the table.

    Villagers go first, then second copies, then built-in roles that are no wolves. A fixed deal becomes a deck.
    """
    given = options.get("deck") or options.get("fixed_deal")
    if given is None:
        return options
    rest = {name: value for name, value in options.items() if name not in ("deck", "fixed_deal")}
    usual = resolve({name: value for name, value in rest.items() if name != "roles"})
    house = rest.get("roles") or {}
    deck = check_names(
        "deck", given, "role", role_keys({"roles": house if isinstance(house, dict) else {}}), _LONGEST_DRAFT
    )
    size = len(usual["deck"])
    deck += [_FILLER] * (size - len(deck))
    while len(deck) > size:
        deck.remove(max(reversed(deck), key=lambda role: _spareness(role, Counter(deck))))
    return rest | {"deck": deck}


def _spareness(role: str, counts: Counter[str]) -> tuple[bool, int, bool, bool]:
    known = BUILT_IN.get(role)
    return role == _FILLER, counts[role], not (known and known.wolf), known is not None
