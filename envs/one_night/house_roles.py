"""The option `roles`: checking a user's declarations, and reading them as `Role`s."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from hiddenroles.common.arrays import plain
from hiddenroles.common.checks import check_choice, check_flag
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.one_night import state
from hiddenroles.envs.one_night.roles import BUILT_IN, MAX_HOUSE_ROLES, SEAT, SIDES, SPARE, SPARES, Role

MAX_NAME = 24  # characters, of a key or a display name

_LISTS = {"sees": ("wolves", SPARES, "own_card"), "looks_at": (SEAT, SPARE, SPARES), "swaps_with": (SEAT, SPARE)}
_CHOICES = {"side": tuple(dict.fromkeys(SIDES.values())), "wakes_with": ("nobody", "wolves", "masons")}
_HOURS = state.PHASES[: state.HOUSE_HOUR]
_HOUR_OF = {"werewolf": "wolves"} | {key: role.hour for key, role in BUILT_IN.items() if role.hour}
_PLACE = r"(player|spare)_\d+"
_TAKEN = {*state.PHASES, SPARE, SPARES, "nobody", "none"}  # words that stand where a role's would, in moves or features


def _check_name(where: str, value: object) -> str:
    if not isinstance(value, str) or not 0 < len(name := " ".join(value.split())) <= MAX_NAME:
        raise InputError(f"{where} must be text of 1 to {MAX_NAME} characters, not {quote(value)}")
    if "\ufffd" in name:
        raise InputError(f"{where} has characters that could not be decoded; save the file as UTF-8")
    if not name.isprintable():
        raise InputError(f"{where} has a control or invisible character: {quote(name)}")
    if place := re.search(_PLACE, name):
        raise InputError(f"{where} cannot contain {place[0]!r}, which would be read as a place at the table")
    return name


def _check_list(where: str, value: Any, allowed: tuple[str, ...]) -> tuple[str, ...]:
    """One word or a list of them, in the order of `allowed`."""
    value = plain(value)
    words = [check_choice(where, word, allowed) for word in (value if isinstance(value, list | tuple) else [value])]
    return tuple(word for word in allowed if word in words)


def _check_hour(where: str, value: object) -> str:
    """An hour's name, perhaps after "before" or "after". A built-in role stands for its hour."""
    *relation, anchor = (value.split() if isinstance(value, str) else []) or [""]
    if not anchor or relation not in ([], ["before"], ["after"]):
        raise InputError(f'{where} must be like "thief", "before thief" or "after thief", not {quote(value)}')
    hour = " ".join([*relation, check_choice(where, _HOUR_OF.get(anchor, anchor), _HOURS)])
    if hour in ("insomniac", "after insomniac"):
        raise InputError(f'{where} cannot be {hour!r}, since all moves are over by then; use "before insomniac"')
    if hour == "zombie_use":
        raise InputError(f'{where} cannot be {hour!r}, which is the zombie\'s alone; use "after zombie_use"')
    return hour


def _check_field(where: str, field: str, value: object) -> Any:
    if field in _LISTS:
        return _check_list(where, value, _LISTS[field])
    if field in _CHOICES:
        return check_choice(where, value, _CHOICES[field])
    if field in ("name", "name_ja"):
        return _check_name(where, value)
    return _check_hour(where, value) if field == "hour" else check_flag(where, value)


def _defaults(key: str, fields: Mapping[str, Any]) -> Role:
    """What each field is when it is left out, which may depend on the others."""
    name = key.replace("_", " ").title()
    role = Role(name, fields.get("name", name))
    if fields.get("wolf"):
        role = role._replace(side="wolves", wakes_with="wolves")
    declared = role._replace(**fields)
    if declared.moves_cards:
        return role._replace(hour="before insomniac")
    return role._replace(hour="before zombie_draw") if declared.looks_at or SPARES in declared.sees else role


def _contradiction(role: Role, fields: Mapping[str, Any]) -> str | None:
    can_move = role.looks_at or role.moves_cards
    if role.wolf and role.side != "wolves":
        return f'is a wolf, so its side must be "wolves", not "{role.side}"'
    if role.side == "wolves" and "wolf" not in fields:
        return "is on the wolves' side, so it needs wolf = true, or wolf = false for a helper like the madman"
    if role.wakes_with == "wolves" and "wolves" in role.sees:
        return 'wakes with the wolves, so it sees them anyway; to stay unseen it needs wakes_with = "nobody"'
    if SPARES in role.sees and {SPARE, SPARES} & set(role.looks_at):
        return "sees all the spares, so it has no use for looking at them"
    if role.must_act and not can_move:
        return "must act, but has no move; give it looks_at, swaps_with or switches"
    if not role.sees_new_card and not role.swaps_with:
        return "has sees_new_card = false, but no swaps_with"
    if role.hour and not can_move and SPARES not in role.sees:
        return 'has an hour, but nothing to do in it; give it looks_at, swaps_with, switches or sees = "spares"'
    return None


def _check_key(key: object) -> str:
    if not isinstance(key, str) or not re.fullmatch(rf"[a-z][a-z0-9_]{{,{MAX_NAME - 1}}}", key):
        raise InputError(
            f"a key in roles is up to {MAX_NAME} of a-z, 0-9 and _, starting with a letter, not {quote(key)}; "
            "the name that is shown goes in its field name"
        )
    if key in BUILT_IN:
        raise InputError(f"roles.{key} is a built-in role, which cannot be changed; declare yours under another key")
    if key in _TAKEN or re.fullmatch(_PLACE, key):
        raise InputError(f"roles.{key} needs another key, since the game already uses that word")
    return str(key)


def _check_role(key: str, declared: object, option_names: Collection[str]) -> dict[str, Any]:
    if not isinstance(declared, Mapping):
        raise InputError(f'roles.{key} must be a table of fields, like {{"looks_at": "seat"}}, not {quote(declared)}')
    for field in declared:
        if field in option_names:  # in TOML, all that follows a table's heading belongs to the table
            raise InputError(
                f"{field} is an option of the game, not a field of roles.{key}; put it above [roles.{key}]"
            )
        check_choice(f"field of roles.{key}:", field, Role._fields)
    given = [field for field in Role._fields if declared.get(field) is not None]
    fields = {field: _check_field(f"roles.{key}.{field}", field, declared[field]) for field in given}
    defaults = _defaults(key, fields)
    role = defaults._replace(**fields)
    if fault := _contradiction(role, fields):
        raise InputError(f"roles.{key} {fault}")
    always = ("side", "wolf") if role.side == "wolves" else ("side",)
    return {
        field: list(value) if field in _LISTS else value
        for field, value in role._asdict().items()
        if field in always or value != getattr(defaults, field)
    }


def check_roles(value: object, option_names: Collection[str]) -> dict[str, dict[str, Any]]:
    """Sorted and without their defaults, so that two ways to write the same roles give the same options."""
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise InputError(f'roles must be a table like {{"apprentice": {{"looks_at": "spare"}}}}, not {quote(value)}')
    if len(value) > MAX_HOUSE_ROLES:
        raise InputError(f"roles declares {len(value)} roles; the most is {MAX_HOUSE_ROLES}")
    return {key: _check_role(key, value[key], option_names) for key in sorted(map(_check_key, value))}


def house_roles(options: Mapping[str, Any]) -> dict[str, Role]:
    """From checked options."""
    roles = {}
    for key, declared in options.get("roles", {}).items():
        fields: dict[str, Any] = declared | {field: tuple(declared[field]) for field in _LISTS if field in declared}
        roles[key] = _defaults(key, fields)._replace(**fields)
    return roles
