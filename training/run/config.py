"""A run's settings in a `--config` file. It may hold only plain ones: a file never makes us import or call anything."""

from collections.abc import Iterable, Mapping
from typing import Any

from hiddenroles.agents.llm.settings import names_a_model
from hiddenroles.agents.lookup import IMPORT_NAME, policy_behind, split_extractor
from hiddenroles.agents.opponents import with_share
from hiddenroles.common.checks import check_choice
from hiddenroles.common.errors import InputError, quote
from hiddenroles.training.settings import SETTINGS

_BESIDE_SETTINGS = ("out", "games", "device", "net_arch", "activation_fn", "seats")


def _refuse_code(value: Any, shares: bool) -> None:
    if isinstance(value, Mapping | list):
        for part in [*value, *value.values()] if isinstance(value, Mapping) else value:
            _refuse_code(part, shares and isinstance(value, list))
    elif isinstance(value, str):
        name = policy_behind(str(with_share(value)[0]) if shares else value)
        if IMPORT_NAME.fullmatch(name) or names_a_model(name) or split_extractor(name)[1]:
            raise InputError(f"a config cannot name code or a language model; give {quote(name)} as a flag")


def check_table(command: str, table: object, flags: Iterable[str]) -> dict[str, Any]:
    """The table `[command]`, whose keys are some of the command's `flags`. Paths keep their letter case."""
    if not isinstance(table, Mapping):
        raise InputError(f"{command} in a config must be a table, [{command}], not {quote(table)}")
    allowed = [name for name in flags if name in (*SETTINGS, *_BESIDE_SETTINGS) and name != "shape_rewards"]
    checked = {}
    for key, value in table.items():
        name = check_choice(f"key in [{command}]:", key.lower().replace("-", "_"), allowed)
        if name in checked:
            raise InputError(f"[{command}] in the config sets {name} twice")
        checked[name] = value.lower() if name in ("recipe", "device", "seats") and isinstance(value, str) else value
    if not isinstance(keywords := checked.get("policy_kwargs", {}), Mapping):
        raise InputError(f"policy_kwargs must be a table, not {quote(keywords)}")
    if named := [key for key in keywords if key.endswith("_class")]:
        raise InputError(f"a config cannot name code, so it cannot set {named[0]}")
    if isinstance(recipe := checked.get("recipe"), str) and IMPORT_NAME.fullmatch(recipe):
        raise InputError(f"a config cannot name code; give the recipe {quote(recipe)} as a flag")
    for agents in ("against", "start_from"):
        _refuse_code(checked.get(agents), shares=agents == "against")
    return checked
