"""Noticing that a server cuts prompts to fit its context, which some do without a word."""

from collections import defaultdict

_CONTEXT_STEP = 1024  # tokens; a context's size is nearly always a multiple
_SLACK = 8  # tokens that a server keeps back or adds
_SMALLEST_CONTEXT = 500  # a lower count is a placeholder, or leaves out a cached prefix
_LATIN_A_TOKEN, _JAPANESE_A_TOKEN = 5.5, 2.5  # characters; more than tokenizers manage on these prompts
_SPREAD = 1.2  # prompts that differ this much in length do not share a count by chance
_FEWEST_LENGTHS = 3


class TruncationWatch:
    """A cut shows as a count of prompt tokens that stays the same while the prompts grow."""

    def __init__(self) -> None:
        self._lengths: dict[int, set[int]] = defaultdict(set)  # of the prompts that had each suspect count
        self._ceilings: set[int] = set()
        self._highest = 0

    def was_cut(self, prompt: str, tokens: int) -> bool:
        is_round = (tokens + _SLACK) % _CONTEXT_STEP <= 2 * _SLACK
        self._highest = max(self._highest, tokens)
        if tokens < _SMALLEST_CONTEXT or not (is_round or tokens == self._highest):
            return False
        latin = len(prompt.encode("ascii", "ignore"))
        fewest = latin / _LATIN_A_TOKEN + (len(prompt) - latin) / _JAPANESE_A_TOKEN
        (lengths := self._lengths[tokens]).add(len(prompt.encode(errors="replace")))
        is_stuck = len(lengths) >= _FEWEST_LENGTHS and max(lengths) > _SPREAD * min(lengths)
        if is_stuck or (is_round and tokens < fewest):
            self._ceilings.add(tokens)
        return tokens in self._ceilings
