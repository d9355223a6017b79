"""All that we promise to keep, as one text. After a deliberate change, run `pytest --rewrite` and read the diff."""

import csv
import dataclasses
import importlib
import inspect
import json
import re
from pathlib import Path

import click

from hiddenroles import cli
from public_api import MODULES, classes_in, constructor_of, is_public, members_of, ours

ROOT = Path(__file__).parent.parent.parent
SNAPSHOT = ROOT / "tests" / "data" / "api.txt"
EARLIER = "\n# Lines of earlier releases. The file only grows, so a line above must extend each.\n"
MANUAL = (ROOT / "docs" / "api.md").read_text("utf-8")

SMALL = "one-night --players 3 --set talk_rounds=1 --set vocabulary=roles"
REPORTS = {
    "describe": f"describe {SMALL}",
    "watch": f"watch {SMALL} --record games.jsonl",
    "replay": "replay games.jsonl --csv replay.csv",
    "evaluate": f"evaluate {SMALL} random --games 2",
    "playtest": f"playtest {SMALL} --games 2 --sweep talk=free,honest",
    "tournament": f"tournament {SMALL} scripted random --games 6",
    "deception": f"deception {SMALL} --games 8 --csv deception.csv",
    "exploit --exact": f"exploit {SMALL} random --exact",
    "solve": f"solve {SMALL} --iterations 1 --out solved",
    "dataset": f"dataset {SMALL} --games 2",
}
# Objects whose keys are data, such as roles or seats; and those that are pinned as files or by the rules pages.
KEYED = re.compile(
    r"(.*\.)?(by_\w+|cards|difference|histogram|length|milestones|moves|speakers|shift|sweeps|rewards|dealt_roles|roles)"
    r"|by_(players|role_and_kind)\.\*|cross_play(\.\*){0,2}"
)
OPAQUE = ("options", "record", "view")


def signature(function, keywords_only=False):
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name not in ("self", "cls") and (parameter.kind is parameter.KEYWORD_ONLY or not keywords_only)
    ]
    return str(inspect.Signature(parameters))


class Surface:
    """Public modules, and then every class of ours that their functions and members hand out."""

    def __init__(self):
        self.lines, self._classes, self._exported = [], [], set()
        for name in MODULES:
            self._module(importlib.import_module(name))
        self.lines += [
            "",
            "# What they return, without inherited members. Each takes its keywords through a game's functions.",
        ]
        for kind in self._classes:  # it grows
            if kind not in self._exported:
                self._class(kind)

    def _meet(self, annotation):
        self._classes += [kind for kind in dict.fromkeys(classes_in(annotation)) if kind not in self._classes]

    def _module(self, module):
        self.lines += ["", f"# {module.__name__}"]
        for name in module.__all__:
            thing = getattr(module, name)
            if inspect.isclass(thing):
                self._exported.add(thing)
                self._class(thing)
            else:
                self.lines.append(self._member(name, thing))

    def _member(self, name, thing):
        function = thing.fget if isinstance(thing, property) else thing
        if not inspect.isfunction(function):
            return name
        returned = inspect.signature(function).return_annotation
        self._meet(returned)
        arrow = (
            " -> " + re.sub(r"[\w.]*\.", "", inspect.formatannotation(returned)) if any(classes_in(returned)) else ""
        )
        return name + (signature(function) if function is thing else "") + arrow

    def _class(self, kind):
        bases = [base.__name__ for base in kind.__mro__ if not ours(base) and base is not object][:1]
        members, made = members_of(kind), constructor_of(kind)
        self.lines.append(f"class {kind.__name__}" + "".join(f"({base})" for base in bases))
        if dataclasses.is_dataclass(kind):
            for field in dataclasses.fields(kind):
                self._meet(field.type)
        elif ours(made) and (taken := signature(made, kind not in self._exported)) != "()":
            self.lines.append(f"    takes {taken}")
        shown = sorted(filter(is_public, members))
        self.lines += [f"    {self._member(name, members[name])}" for name in shown]


def flags():
    group = cli._commands
    for name in group.list_commands(click.Context(group)):
        yield f"\n# hiddenroles {name}"
        for parameter in group.get_command(click.Context(group), name).params:
            if isinstance(parameter, click.Argument):
                spelt = parameter.human_readable_name
            else:
                spelt = " ".join(parameter.opts) + ("" if parameter.is_flag else f" <{parameter.type.name}>")
            default = (
                " ".join(parameter.default)
                if type(parameter.default) is tuple and parameter.default
                else parameter.default
            )
            yield spelt + " ..." * parameter.multiple + (f" = {default}" if type(default) in (str, int, float) else "")


def keys_in(data, path=""):
    """A path for each object, and the keys that it has."""
    if isinstance(data, list):
        for item in data:
            yield from keys_in(item, f"{path}[]")
    elif isinstance(data, dict) and list(data) != ["mean", "low", "high"]:
        for key, value in data.items():
            key = "*" if KEYED.fullmatch(path) else key
            yield path, key
            if key not in OPAQUE:
                yield from keys_in(value, f"{path}.{key}".lstrip("."))


def reports(run, folder):
    for name, line in REPORTS.items():
        run(f"{line} --json report.json")
        objects = {}
        for path, key in keys_in(json.loads((folder / "report.json").read_text("utf-8"))):
            objects.setdefault(path, {})[key] = None
        yield f"\n# The JSON of {name}"
        yield from (f"{path or '.'}: {' '.join(keys)}" for path, keys in objects.items() if list(keys) != ["*"])
    for sheet in ("replay.csv", "deception.csv", "solved/strategy.csv"):
        with (folder / sheet).open(encoding="utf-8-sig") as file:
            yield f"\n# The columns of {sheet}\n{' '.join(next(csv.reader(file)))}"


def extends(new, old):
    """Whether it has all the old line's words, in their order."""
    words = iter(re.findall(r"[\w.=*-]+", new))
    return all(word in words for word in re.findall(r"[\w.=*-]+", old))


def test_the_public_surface_is_as_committed(run, folder, rewrite):
    text = "\n".join([*Surface().lines, *flags(), *reports(run, folder)]).lstrip() + "\n"
    if rewrite:
        gone = [line for line in SNAPSHOT.read_text("utf-8").splitlines() if line not in f"{text}{EARLIER}".split("\n")]
        SNAPSHOT.write_text(text + EARLIER + "".join(f"{line}\n" for line in gone), "utf-8")
    current, _, earlier = SNAPSHOT.read_text("utf-8").partition(EARLIER)
    assert text == current, "if the change is meant, run pytest --rewrite"
    assert [old for old in earlier.splitlines() if not any(extends(new, old) for new in text.splitlines())] == []


def test_every_public_name_is_in_the_manual():
    for module in map(importlib.import_module, MODULES):
        assert [name for name in module.__all__ if f"`{name}`" not in MANUAL] == [], module.__name__
