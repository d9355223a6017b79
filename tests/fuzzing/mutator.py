"""Seeded damage to values, JSON, text and bytes."""

import copy
import json
import random
from fractions import Fraction

import numpy as np

_NUMBERS = [
    0, 1, -1, 2, 3, 8, 9, 10, 11, 12, 13, 99, 100, 127, 128, 255, 256, 32_767, 10**7, 2**31, 2**62, 2**63 - 1, 2**63,
    -(2**63), 2**64, 10**400, 0.5, 3.0, -0.0, 1e308, 5e-324, float("nan"), float("inf"), -float("inf"), True, False,
]  # fmt: skip
_WORDS = [
    "", " ", "\n", "\r", "\0", "\ud800", "\udcff", "\x1b[2J", "\u2028", "\u202e", "\ufeff", "人狼", "５", "²", "İ",
    "%s", "{}", "{0}", "$x^$", "</script>", "=1+1", "..", "/", "\\", '"', "'", "#", ",", "=", ".", "[", "]", "{", "}",
    ":", "-", "1/0", "nan", "null", "true", "1e999", "0x10", "1979-05-27", "pass", "player_0", "player_9", "all",
]  # fmt: skip
_UNITS = ["a", "9", " ", "\n", "a.", "[", "[],", '{"a":', "{a=", "a,", "\\", "\u0315\u0300", "\ufdfa", "`", "<think>"]
_ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "latin-1", "shift_jis"]


class _Raw(str):
    """JSON text that `json.dumps` could not write."""


def _slots(data):
    """Every (container, key), down to a depth that our formats never reach."""
    found, level = [], [data]
    for _ in range(7):
        slots = [(part, key) for part in level for key in (part if isinstance(part, dict) else range(len(part))[:99])]
        found.append(slots)
        level = [part[key] for part, key in slots if type(part[key]) in (dict, list)]
    return [slots for slots in found if slots]


class Mutator(random.Random):
    """`largest` bounds the length of what is blown up."""

    def __init__(self, seed, largest):
        super().__init__(seed)
        self._largest = largest
        self.numpy = np.random.default_rng(self.getrandbits(64))

    def chance(self, share):
        return self.random() < share

    def size(self):
        sizes = [100] * 8 + [self.randrange(900, 1000)] * 8 + [5000] * 8 + [30_000] * 6 + [500_000] * 2 + [5_000_000]
        return min(self.choice(sizes), self._largest)

    def word(self):
        return self.choice(_UNITS) * self.size() if self.chance(0.2) else self.choice(_WORDS)

    def _python_only(self):
        nested, loop, size = [], [], self.size()
        for _ in range(min(size, 30_000)):
            nested = [nested]
        loop.append(loop)
        return self.choice([
            nested, loop, [[[[0] * 20] * 20] * 20] * 20, 10**5000, [10**5000], {10**5000: 1},
            range(10**30), range(10**12), b"seer", object(), len,
            1j, Fraction(1, 3), {1, 2}, (), iter([1]), np.int8(3), np.uint64(2**64 - 1), np.float32("nan"), np.True_,
            np.str_("seer"), np.array(3), np.array([]), np.zeros((2, 2)), np.array([None]), np.timedelta64(5),
            np.broadcast_to(np.int8(1), 10**12), np.broadcast_to(np.int8(1), (3, 10**12)), [[1], [1, 2]],
        ])  # fmt: skip

    def _json_only(self):
        size = self.size()
        return _Raw(self.choice(["[" * size + "]" * size, '{"a":' * size + "1" + "}" * size, "9" * size, "1e999"]))

    def value(self, like=None, *, as_json=False):
        """Half of the time it is of the same kind as `like`, so that it gets past the first check."""
        kind = type(like) if self.chance(0.5) else self.choice([int, int, str, str, list, dict, None, object, object])
        if kind in (int, float, bool):
            return like + self.choice([-1, 1]) if type(like) is int and self.chance(0.3) else self.choice(_NUMBERS)
        if kind is str:
            return self.text(like) if type(like) is str else self.word()
        if kind is list:
            item, copies = self.value(as_json=as_json), self.choice([0, 1, 2, 5, 20])
            may_be_vast = isinstance(item, list | dict) or (isinstance(item, str) and len(item) > 30_000)
            return [item] * (min(copies, 2) if may_be_vast else copies)
        if kind is dict:
            return {self.word(): self.value(as_json=as_json) for _ in range(self.randrange(3))}
        if kind is object:
            return self._json_only() if as_json else self._python_only()
        return None

    def data(self, data, *, as_json=False):
        """A copy of a dict or list with a few parts replaced, removed, repeated or moved."""
        data = copy.deepcopy(data)
        levels = _slots(data)
        for _ in range(self.choice([1, 1, 1, 2, 3]) if levels else 0):
            (part, key), (other, other_key) = (self.choice(self.choice(levels)) for _ in range(2))
            try:
                old, moved = part[key], other[other_key]
            except LookupError:  # an earlier change removed it
                continue
            how = self.randrange(10)
            if how == 0:
                del part[key]
            elif how == 1 and isinstance(part, list):
                part.insert(key, old)
            elif how == 1:
                part[self.word()] = self.value(old, as_json=as_json)
            elif how == 2 and not isinstance(moved, dict | list):
                part[key] = moved
            else:
                part[key] = self.value(old, as_json=as_json)
        return data

    def json(self, data):
        """The text of `data`, damaged."""

        def written(part):
            if isinstance(part, dict):
                return "{" + ",".join(f"{json.dumps(key)}:{written(value)}" for key, value in part.items()) + "}"
            if isinstance(part, list):
                return "[" + ",".join(map(written, part)) + "]"
            return part if isinstance(part, _Raw) else json.dumps(part)

        return written(self.data(data, as_json=True))

    def _spliced(self, sequence, insert):
        for _ in range(self.choice([1, 1, 2, 4])):
            start = self.randrange(len(sequence) + 1)
            stop = start + self.choice([0, 1, 1, 4, 30])
            middle = self.choice([sequence[:0], sequence[start:stop] * 2, insert(), insert()])
            sequence = sequence[:start] + middle + sequence[stop:]
        return sequence

    def text(self, text):
        return self._spliced(text, self.word)

    def bytes(self, content):
        how = self.randrange(6)
        if how == 0:
            return content[: self.randrange(len(content) + 1)] + b"\0" * self.choice([0, 0, 512])
        if how == 1:
            return content.decode(errors="replace").encode(self.choice(_ENCODINGS), "replace")
        if how <= 3 and content:
            place = self.randrange(self.choice([len(content), min(len(content), 1000)]))
            return content[:place] + bytes([content[place] ^ 1 << self.randrange(8)]) + content[place + 1 :]
        return self._spliced(content, lambda: encoded(self.word()))

    def lines(self, content):
        """A JSON Lines file, damaged in its bytes or in one line's data."""
        if self.chance(0.3):
            return self.bytes(content)
        lines = content.splitlines()
        place = self.randrange(len(lines))
        lines[place] = self.json(json.loads(lines[place])).encode()
        return b"\n".join(lines) + b"\n"


def encoded(text):
    return text.encode(errors="surrogatepass")
