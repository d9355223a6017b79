"""The compiled part of the sampler: playing one night by the real rules, and Metropolis steps between nights."""

import inspect
import math
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import fill, has, only
from hiddenroles.envs.core.events import LIE, Log, LoggedEvent
from hiddenroles.envs.core.random_streams import CHANCE, branch, draw, draw_below
from hiddenroles.envs.core.structs import EVERYONE, MAX_PLACES, MAX_SEATS, NONE, GameState, Struct
from hiddenroles.envs.engine.jit.compiled import Kernel, rule
from hiddenroles.envs.one_night import events, moves, rules, state
from hiddenroles.envs.one_night.config import Config
from hiddenroles.envs.one_night.state import MAX_ACTS, State

_TEMPLATE_SHARE, _SWAP_SHARE = 0.5, 0.4  # of the proposals; the rest change one seat's night moves


class Night(Struct):
    """`dealt` and `luck` are a chain's position, and the rest follows from them."""

    score: float  # the log of its unscaled probability
    misses: int  # ways in which it contradicts the view
    dealt: Annotated[Array, np.int8, MAX_PLACES]  # [place]
    luck: Annotated[Array, np.float64, MAX_SEATS, MAX_ACTS]  # [seat, choice] in [0, 1); it picks among the legal moves
    cards: Annotated[Array, np.int8, MAX_PLACES]  # [place] at dawn
    path: Annotated[Array, np.int8, MAX_SEATS * MAX_ACTS]  # the unforced moves, in order
    chosen: Annotated[Array, np.int32, MAX_SEATS]  # [seat] its unforced moves, as one number
    ways: Annotated[Array, np.int32, MAX_SEATS]  # [seat] how many ways it had to choose them
    named: Annotated[Array, np.int16, MAX_SEATS]  # [seat] set of the places that it has learned about
    infoset: Annotated[Array, np.uint64, MAX_SEATS]  # [seat] a hash of what it alone has witnessed
    group: Annotated[Array, np.uint64, MAX_SEATS]  # [seat] a coarser one: its card, its side and which words were lies


class Known(NamedTuple):
    """What the view says."""

    viewer: int  # a seat, or NONE
    turns: int  # of the night
    private: Array  # [event, kind and fields] the viewer's own events of the night
    day: Array  # [move] the actions since dawn
    shown: Array  # [place] its final card, or NONE
    ending: int  # or NONE


class Target(NamedTuple):
    """The distribution to sample."""

    keys: Array  # sorted infosets and groups
    scores: Array  # [key] the log-likelihood of that seat's moves
    guesses: Array  # [seat] the same where its group is not among the keys
    penalty: float  # for each miss
    templates: Array  # of `Night`: each shows what would explain the moves of one seat
    template_seats: Array


class Scratch(NamedTuple):
    games: Array  # [2] the second stays blank
    configs: Array  # [1] with the deal unshuffled
    legal: Array
    log: Log
    proposals: Array  # [1] of `Night`
    streams: Array  # [1] of `GameState`, for its random numbers


@rule
def _play_night(night: Night, game: State, config: Config, known: Known, scratch: Scratch) -> None:
    legal, made = scratch.legal[: config.first[moves.SAY_ROLE]], 0
    for _ in range(known.turns):
        if game.phase >= state.TALKING:
            return
        fill(legal, 0, len(legal), 0)
        rules.legal_moves(game, config, legal)
        seat, options = game.seat, int(legal.sum())
        action, skip = 0, int(night.luck[seat, int(night.ways[seat] > 1)] * options)
        while skip or not legal[action]:
            skip -= int(legal[action])
            action += 1
        if options > 1:
            night.path[made], made = action, made + 1
            night.chosen[seat] = night.chosen[seat] * len(legal) + action
            night.ways[seat] *= options
        rules.play(game, config, scratch.log, action)


@rule
def _note_event(night: Night, event: LoggedEvent, seat: int) -> None:
    code = int(event.kind)
    for value in event.values:
        code = code * 4096 + int(value) + 1
    night.infoset[seat] = branch(night.infoset[seat], code)
    if event.kind == events.LOOK or event.kind == events.SWAP:
        night.named[seat] |= only(int(event.values[1]))
    elif event.kind == events.AWAKE or event.kind == events.MASONS:
        night.named[seat] |= event.values[0]
    elif event.kind == events.WATCH:
        night.named[seat] |= event.values[1]


@rule
def _read_log(night: Night, logged: Array, players: int, known: Known) -> None:
    """A wrong field counts as a miss of its own, so that a chain can approach the view a field at a time."""
    seen = 0
    for event in logged:
        for seat in range(players if event.witnesses != EVERYONE else 0):
            if has(event.witnesses, seat):
                _note_event(night, event, seat)
        if event.witnesses != EVERYONE and known.viewer != NONE and has(event.witnesses, known.viewer):
            if seen < len(known.private) and event.kind == known.private[seen, 0]:
                for field in range(len(event.values)):
                    night.misses += event.values[field] != known.private[seen, 1 + field]
            else:
                night.misses += 3
            seen += 1
    night.misses += 3 * max(0, len(known.private) - seen)


@rule
def _play(night: Night, known: Known, scratch: Scratch) -> None:
    """Work out all that follows from `dealt` and `luck`, except the score."""
    scratch.games[0] = scratch.games[1]
    game, config, log = scratch.games[0], scratch.configs[0], scratch.log
    night.misses = 0
    for place in range(MAX_PLACES):
        config.cards[place] = night.dealt[place]
    for seat in range(config.players):
        night.chosen[seat], night.ways[seat], night.named[seat] = 0, 1, only(seat)
        night.infoset[seat] = branch(np.uint64(0), seat)
    rules.start(game, config, log)
    _play_night(night, game, config, known, scratch)
    _read_log(night, log.events[: game.events], config.players, known)
    for action in known.day:
        if game.seat != NONE:
            rules.play(game, config, log, action)
    for place in range(MAX_PLACES):
        night.cards[place] = game.role[place]
        night.misses += known.shown[place] != NONE and known.shown[place] != game.role[place]
    night.misses += known.ending != NONE and known.ending != game.ending
    for seat in range(config.players):
        village, acted = has(config.groups.village_side, game.own_card[seat]), night.chosen[seat] > 0
        night.group[seat] = branch(branch(np.uint64(1), seat), 4 * int(game.dealt[seat]) + 2 * village + acted)
    for said in log.statements[: game.statements]:
        night.group[said.speaker] = branch(night.group[said.speaker], int(said.label == LIE))


@rule
def _find(keys: Array, key: np.uint64) -> int:
    at = int(np.searchsorted(keys, key))
    return at if at < len(keys) and keys[at] == key else NONE


@rule
def _score(night: Night, known: Known, target: Target) -> None:
    night.score = -target.penalty * night.misses
    for seat in range(len(target.guesses)):
        if seat != known.viewer:
            at = _find(target.keys, night.infoset[seat])
            at = _find(target.keys, night.group[seat]) if at == NONE else at
            night.score += target.guesses[seat] if at == NONE else target.scores[at]


@rule
def _rethink(night: Night, place: int, stream: GameState) -> None:
    for choice in range(MAX_ACTS if place < MAX_SEATS else 0):
        night.luck[place, choice] = draw(stream, CHANCE)


@rule
def _swap(night: Night, first: int, second: int, stream: GameState) -> None:
    if night.dealt[first] != night.dealt[second]:
        night.dealt[first], night.dealt[second] = night.dealt[second], night.dealt[first]
        _rethink(night, first, stream)
        _rethink(night, second, stream)


@rule
def _follows(night: Night, template: Night, seat: int) -> bool:
    for place in range(MAX_PLACES):
        if has(template.named[seat], place) and night.dealt[place] != template.dealt[place]:
            return False
    return bool(night.chosen[seat] == template.chosen[seat])


@rule
def log_prior(template: Night, seat: int, places: int) -> float:
    """How likely a night that is dealt and played at random is to follow the template."""
    chance, free = 1.0 / template.ways[seat], places
    for place in range(places):
        if has(template.named[seat], place):
            copies = 0
            for other in range(places):
                taken = other < place and has(template.named[seat], other)
                copies += template.dealt[other] == template.dealt[place] and not taken
            chance, free = chance * copies / free, free - 1
    return math.log(chance)


@rule
def _adopt(night: Night, template: Night, seat: int, places: int, stream: GameState) -> None:
    for place in range(places):
        if has(template.named[seat], place):
            while True:
                other = draw_below(stream, CHANCE, places)
                taken = other < place and has(template.named[seat], other)
                if night.dealt[other] == template.dealt[place] and not taken:
                    break
            _swap(night, place, other, stream)
    for choice in range(MAX_ACTS):
        night.luck[seat, choice] = template.luck[seat, choice]


@rule
def _abandon(night: Night, template: Night, seat: int, places: int, stream: GameState) -> None:
    """The reverse of `_adopt`."""
    for place in range(places - 1, -1, -1):
        if has(template.named[seat], place):
            other = draw_below(stream, CHANCE, places)
            while other < place and has(template.named[seat], other):
                other = draw_below(stream, CHANCE, places)
            _swap(night, place, other, stream)
    _rethink(night, seat, stream)


@rule
def _propose(night: Night, places: int, known: Known, target: Target, scratch: Scratch) -> float:
    """Move `night`, and return the log of the Hastings ratio.

    A true report needs a card, a move and what it showed to change at once, which single swaps would seldom find. A
    template makes that one step.
    """
    stream, players = scratch.streams[0], len(target.guesses)
    kind = draw(stream, CHANCE)
    if kind < _TEMPLATE_SHARE and len(target.templates):
        index = draw_below(stream, CHANCE, len(target.templates))
        template, seat = target.templates[index], target.template_seats[index]
        followed = _follows(night, template, seat)
        if followed:
            _abandon(night, template, seat, places, stream)
        else:
            _adopt(night, template, seat, places, stream)
        _play(night, known, scratch)
        if _follows(night, template, seat) == followed:
            return -math.inf
        return log_prior(template, seat, places) * (-1 if followed else 1)
    if kind < _TEMPLATE_SHARE + _SWAP_SHARE and places:
        for _ in range(1 + (draw(stream, CHANCE) < 0.25)):
            _swap(night, draw_below(stream, CHANCE, places), draw_below(stream, CHANCE, places), stream)
    else:
        _rethink(night, draw_below(stream, CHANCE, players), stream)
    _play(night, known, scratch)
    return 0.0


def _walk(nights: Array, steps: int, places: int, known: Known, target: Target, scratch: Scratch) -> None:
    """Bring each night's fields up to date, and then take `steps` from it. The first `places` cards may be moved."""
    for row in range(len(nights)):
        _play(nights[row], known, scratch)
        _score(nights[row], known, target)
        for _ in range(steps):
            scratch.proposals[0] = nights[row]
            proposal = scratch.proposals[0]
            hastings = _propose(proposal, places, known, target, scratch)
            _score(proposal, known, target)
            if math.log1p(-draw(scratch.streams[0], CHANCE)) < proposal.score - nights[row].score + hastings:
                nights[row] = proposal


walk = Kernel(_walk, "the sampler of nights", [Path(__file__).parent, Path(inspect.getfile(rules)).parent])
