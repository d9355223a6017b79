"""Checking a staged deal, and storing it in a config."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from hiddenroles.common.checks import check_names
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.structs import MAX_PLACES
from hiddenroles.envs.one_night.config import Config, role_keys


def store_deal(options: Mapping[str, Any], deal: object, config: Config) -> None:
    if options["fixed_deal"] is not None:
        raise InputError("fixed_deal is in force, so reset cannot be given another deal")
    keys = role_keys(options)
    cards = check_names("deal", deal, "role", keys, MAX_PLACES)
    have, need = Counter(cards), Counter(options["deck"])
    if have != need:
        faults = [f"{number} {role} too many" for role, number in (have - need).items()]
        faults += [f"{number} {role} too few" for role, number in (need - have).items()]
        raise InputError(
            f"deal has {' and '.join(faults)}; it must order the deck, seats first and then spares: "
            + ", ".join(options["deck"])
        )
    config.shuffled = False
    config.cards[: len(cards)] = [keys.index(role) for role in cards]
