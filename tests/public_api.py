"""Finding the public modules, and the members of their classes."""

import ast
import inspect
import re
import textwrap
import typing
from pathlib import Path

ROOT = Path(__file__).parent.parent
MODULES = sorted(
    ".".join(["hiddenroles", *source.relative_to(ROOT).with_suffix("").parts]).removesuffix(".__init__")
    for folder in ("common", "envs", "agents", "wrappers", "ui", "evaluation", "training", "cli")
    for source in (ROOT / folder).rglob("*.py")
    if re.search(r"^__all__", source.read_text("utf-8"), re.MULTILINE) and "scripted" not in source.parts
)


def ours(thing):
    return getattr(thing, "__module__", "").startswith("hiddenroles.")


def classes_in(annotation):
    if inspect.isclass(annotation) and ours(annotation):
        yield annotation
    for part in typing.get_args(annotation):
        yield from classes_in(part)


def assigned(kind):
    """The attributes that a class's own methods set."""
    for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(kind)))):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self":
            yield node.attr


def members_of(kind):
    """What our own classes give it, by name. An attribute of its instances is None."""
    own = [each for each in reversed(kind.__mro__) if ours(each)]
    members = {name: None for each in own for name in (*assigned(each), *inspect.get_annotations(each))}
    return members | {name: thing for each in own for name, thing in vars(each).items()}


def constructor_of(kind):
    members = members_of(kind)
    return kind.__new__ if "__new__" in members else members.get("__init__")


def is_public(name):
    return not name.startswith("_") or name in ("__call__", "__len__")
