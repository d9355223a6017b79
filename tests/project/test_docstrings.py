"""`help()` must be enough for every public name."""

import dataclasses
import importlib
import inspect
import re

import pytest

from hiddenroles.envs.adapters.aec import GameEnv
from hiddenroles.envs.catalog import GAMES, game_type
from hiddenroles.envs.engine.batch import Batch
from public_api import MODULES, classes_in, constructor_of, is_public, members_of, ours


def section(docstring, title):
    """The entries under a Google-style heading, as names and their explanations."""
    body = re.search(rf"^{title}:\n((?:    .*\n?)+)", docstring, re.MULTILINE)
    entries = re.findall(r"^    \**(\w+): (.+(?:\n {8}.+)*)", body[1] if body else "", re.MULTILINE)
    return {name: " ".join(text.split()) for name, text in entries}


def own_docstring(thing):
    """`inspect.getdoc` would fall back on a base class, and a dataclass makes up a docstring from its signature."""
    text = inspect.cleandoc(thing.__doc__ or "")
    return "" if text.startswith(f"{thing.__name__}(") else text


def parameters(function):
    return [name for name in inspect.signature(function).parameters if name not in ("self", "cls")]


def methods(kind):
    members = {name: getattr(thing, "fget", thing) for name, thing in members_of(kind).items() if is_public(name)}
    return {name: thing for name, thing in members.items() if inspect.isfunction(thing)}


def surface():
    """What the public modules export, and every class of ours that those hand out."""
    exported = (getattr(module, name) for module in map(importlib.import_module, MODULES) for name in module.__all__)
    found = list(dict.fromkeys(thing for thing in exported if callable(thing)))
    for thing in found:  # it grows
        if inspect.isclass(thing):
            fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
            more = [*methods(thing).values(), *(kind for field in fields for kind in classes_in(field.type))]
        else:
            more = classes_in(inspect.signature(thing).return_annotation)
        found += [each for each in dict.fromkeys(more) if each not in found]
    return found


def each(test):
    things = list(filter(test, surface()))
    return pytest.mark.parametrize("thing", things, ids=[f"{one.__module__}.{one.__qualname__}" for one in things])


@each(inspect.isfunction)
def test_a_function_explains_its_arguments_and_result(thing):
    docstring = own_docstring(thing)
    assert docstring
    assert list(section(docstring, "Args")) == parameters(thing)
    if inspect.signature(thing).return_annotation is not None:
        assert docstring.startswith(("Return ", "Yield ")) or re.search(r"\nReturns:\n|\. Return ", docstring)


@each(inspect.isclass)
def test_a_class_explains_its_arguments_and_attributes(thing):
    docstring = own_docstring(thing)
    assert docstring
    attributes = set(filter(is_public, members_of(thing))) - set(methods(thing))
    assert set(section(docstring, "Attributes")) == attributes
    if not dataclasses.is_dataclass(thing) and ours(made := constructor_of(thing)):
        assert list(section(docstring, "Args")) == parameters(made)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("function", ["env", "parallel_env", "batch"])
def test_a_games_functions_list_every_keyword(game, function):
    docstring = own_docstring(getattr(importlib.import_module(f"hiddenroles.envs.{GAMES[game]}_v0"), function))
    listed, declared = section(docstring, "Game options"), game_type(game).declared_options
    assert list(listed) == [option.name for option in declared]
    for option in declared:
        facts = re.findall(r"\d+ to \d+", option.allowed)
        if type(option.default) is str:
            facts += [f'`"{value}"`' for value in option.allowed.split(", ")]
            assert re.search(rf'`"{option.default}"`(,| \() ?the default', listed[option.name])
        elif type(option.default) in (int, bool):
            facts.append(f"The default is {option.default}.")
        assert [fact for fact in facts if fact not in listed[option.name]] == [], option.name

    kind, title = (Batch, "Batch keywords") if function == "batch" else (GameEnv, "Environment keywords")
    explained = section(own_docstring(kind), "Args")
    keywords = [one.name for one in inspect.signature(kind).parameters.values() if one.kind is one.KEYWORD_ONLY]
    assert section(docstring, title) == {name: explained[name] for name in keywords}
