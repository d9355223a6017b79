"""Hypothesis strategies for hostile values, and for damaged copies of data, text and bytes."""

import copy
import functools
import json
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

LARGEST = 5000  # the length of what is blown up; scripts/fuzz.py raises it


def choice(*options):
    """Unlike `st.sampled_from`, it never hashes or prints the options, which a hostile one would not survive."""
    return st.integers(0, len(options) - 1).map(lambda index: options[index])


def one_in(times):
    return st.integers(1, times).map(lambda number: number == times)


def encoded(text):
    return text.encode(errors="surrogatepass")


_NEAR_RECURSION_LIMIT = st.integers(900, 1000) | st.integers(1900, 2000)  # Hypothesis raises the limit to the second
sizes = (choice(100, 100, 5000, 5000, 30_000, 30_000, 500_000, 5_000_000) | _NEAR_RECURSION_LIMIT).map(
    lambda size: min(size, LARGEST)
)
numbers = st.one_of(
    st.integers(-1, 13),
    st.builds(lambda bits, step: 2**bits + step, choice(7, 8, 15, 31, 62, 63, 64), st.integers(-1, 0)),
    choice(99, 100, 10**7, -(2**63), 10**400, True, False),
    choice(0.5, 3.0, -0.0, 1e308, 5e-324, float("nan"), float("inf"), -float("inf")),
    st.integers() | st.floats(),
)

_UNITS = ["a", "9", " ", "\n", "a.", "[", "[],", '{"a":', "{a=", "a,", "\\", "\u0315\u0300", "\ufdfa", "`", "<think>"]
words = st.one_of(
    choice(*"/\\\"'#,=.[]{}:-", "", "..", "%s", "{}", "{0}", "$x^$", "</script>", "=1+1"),
    choice(*" \n\r\0\ud800\udcff\u2028\u202e\ufeff５²İ", "\x1b[2J", "人狼"),
    choice("1/0", "nan", "null", "true", "1e999", "0x10", "1979-05-27", "pass", "player_0", "player_9", "all"),
    st.builds(lambda unit, size: unit * size, choice(*_UNITS), sizes),
    st.text(st.characters(), max_size=5),
)


class _Raw(str):
    """JSON text that `json.dumps` could not write."""


def _nested(depth):
    return functools.reduce(lambda inner, _: [inner], range(min(depth, 30_000)), [])


def _loop():
    loop = []
    loop.append(loop)
    return loop


_PYTHON_ONLY = st.one_of(
    sizes.map(_nested) | st.builds(_loop) | st.builds(lambda: iter([1])),
    choice(10**5000, [10**5000], {10**5000: 1}, range(10**30), range(10**12), [[[[0] * 20] * 20] * 20] * 20),
    choice(b"seer", object(), len, 1j, Fraction(1, 3), {1, 2}, (), [[1], [1, 2]]),
    choice(np.int8(3), np.uint64(2**64 - 1), np.float32("nan"), np.True_, np.str_("seer"), np.timedelta64(5)),
    choice(3, [], [[0.0, 0.0]] * 2, [None]).map(np.array),
    choice(10**12, (3, 10**12)).map(lambda shape: np.broadcast_to(np.int8(1), shape)),
)
_JSON_ONLY = sizes.flatmap(
    lambda size: choice("[" * size + "]" * size, '{"a":' * size + "1" + "}" * size, "9" * size, "1e999")
).map(_Raw)


def _containers(items):
    def repeated(item, copies):
        may_be_vast = isinstance(item, list | dict) or (isinstance(item, str) and len(item) > 30_000)
        return [item] * (min(copies, 2) if may_be_vast else copies)

    return st.builds(repeated, items, choice(0, 1, 2, 5, 20)) | st.dictionaries(words, items, max_size=2)


def _anything(odd):
    # `flatmap` gives each kind an equal share, which `one_of` would divide by its number of branches.
    plain = choice(numbers, words, odd, st.none()).flatmap(lambda kind: kind)
    return choice(plain, plain, _containers(plain), _containers(_containers(plain))).flatmap(lambda kind: kind)


_ANY_PYTHON, _ANY_JSON = _anything(_PYTHON_ONLY), _anything(_JSON_ONLY)


@st.composite
def values(draw, like=None, *, as_json=False):
    """Half of the time it is of the same kind as `like`, so that it gets past the first check."""
    anything = _ANY_JSON if as_json else _ANY_PYTHON
    if like is None or draw(st.booleans()):
        return draw(anything)
    if type(like) is int and draw(one_in(3)):
        return like + draw(choice(-1, 1))
    if type(like) is str:
        return draw(damaged_text(like))
    return draw(numbers if type(like) in (int, float, bool) else _containers(anything))


def _slots(data):
    """Every (container, key), level by level, down to a depth that our formats never reach."""
    found, level = [], [data]
    for _ in range(7):
        slots = [(part, key) for part in level for key in (part if isinstance(part, dict) else range(len(part))[:99])]
        found.append(slots)
        level = [part[key] for part, key in slots if type(part[key]) in (dict, list)]
    return [slots for slots in found if slots]


@st.composite
def damaged_data(draw, data, *, as_json=False):
    """A copy of a dict or list with a few parts replaced, removed, repeated or moved."""
    data = copy.deepcopy(data)
    levels = _slots(data)
    slots = choice(*levels).flatmap(lambda level: choice(*level)) if levels else None
    for _ in range(draw(choice(1, 1, 1, 2, 3)) if levels else 0):
        (part, key), (other, other_key) = draw(slots), draw(slots)
        try:
            old, moved = part[key], other[other_key]
        except LookupError:  # an earlier change removed it
            continue
        how = draw(choice(*["replace"] * 7, "remove", "add", "move"))
        if how == "remove":
            del part[key]
        elif how == "add" and isinstance(part, list):
            part.insert(key, old)
        elif how == "move" and not isinstance(moved, dict | list):
            part[key] = moved
        else:
            part[draw(words) if how == "add" else key] = draw(values(old, as_json=as_json))
    return data


def _written(part):
    if isinstance(part, dict):
        return "{" + ",".join(f"{json.dumps(key)}:{_written(value)}" for key, value in part.items()) + "}"
    if isinstance(part, list):
        return "[" + ",".join(map(_written, part)) + "]"
    return part if isinstance(part, _Raw) else json.dumps(part)


def damaged_json(data):
    return damaged_data(data, as_json=True).map(_written)


@st.composite
def _spliced(draw, sequence, inserts):
    for _ in range(draw(choice(1, 1, 2, 4))):
        start = draw(st.integers(0, len(sequence)))
        stop = start + draw(choice(0, 1, 1, 4, 30))
        middle = draw(inserts) if draw(st.booleans()) else sequence[start:stop] * draw(choice(0, 2))
        sequence = sequence[:start] + middle + sequence[stop:]
    return sequence


def damaged_text(text):
    return _spliced(text, words)


@st.composite
def damaged_bytes(draw, content):
    how = draw(choice("flip", "flip", "splice", "splice", "cut", "recode"))
    if how == "cut":
        return content[: draw(st.integers(0, len(content)))] + bytes(draw(choice(0, 0, 512)))
    if how == "recode":
        encoding = draw(choice("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "latin-1", "shift_jis"))
        return content.decode(errors="replace").encode(encoding, "replace")
    if how == "flip" and content:
        place = draw(st.integers(0, len(content) - 1) | st.integers(0, min(len(content), 1000) - 1))
        return content[:place] + bytes([content[place] ^ 1 << draw(st.integers(0, 7))]) + content[place + 1 :]
    return draw(_spliced(content, words.map(encoded)))


@st.composite
def damaged_lines(draw, content):
    """A JSON Lines file, damaged in its bytes or in one line's data."""
    if draw(one_in(3)):
        return draw(damaged_bytes(content))
    lines = content.splitlines()
    place = draw(st.integers(0, len(lines) - 1))
    lines[place] = draw(damaged_json(json.loads(lines[place]))).encode()
    return b"\n".join(lines) + b"\n"
