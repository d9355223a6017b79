"""What a liar would claim, given the talk so far. The player draws its own lies from this, and judges others' by it.

A story weighs about as much as it would from an honest seat, and less where it risks a contradiction. So a late
speaker gets little credit for a story that fits, and an early one gets more.
"""

from hiddenroles.agents.scripted.one_night.lies import claimed_role
from hiddenroles.agents.scripted.one_night.mind import WOLF, kind_of, spares_reporters
from hiddenroles.agents.scripted.one_night.wary.mind import WaryMind
from hiddenroles.envs.core.actions import actions_of
from hiddenroles.envs.core.arithmetic import count, has, lowest, only, seat_at
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.one_night import moves, roles
from hiddenroles.envs.one_night.config import Config

PREFERS_SPARES = 0.5  # how often a seat that may look at a seat or at the spares takes the spares

# Each of these scales a lie's weight.
_CONTEST = 0.2  # claiming a role whose cards the talk has all placed, for each seat that shares the suspicion
_CONFIRM = 6.0  # claiming the card that another seat says it has
_POWER = 0.9  # claiming a role that has something to report
_GUESS = 0.5  # naming the card of a seat that has yet to speak
_ECHO = 0.75  # naming the card that a seat has claimed
_FRAME = 0.4  # saying that a seat has a wolf
_WAKING = 0.2  # saying that it woke with a seat, where a villager could have
_SWITCH = 0.9  # saying that it switched two seats, which names no card
_SPARE_WOLF = 0.8  # for each wolf said to be a spare
_SPARE_POWER = 2.5  # for each spare that has something to report, since that discredits whoever holds it
_DENY = 0.02  # naming a card that cannot be there if the others are right


@inlined
def reports_of(config: Config, role: int) -> int:
    """The set of kinds of report that a dealt role has to make."""
    groups = config.groups
    kinds = has(groups.looks_at_seat, role) << moves.SAY_SAW
    kinds |= has(groups.sees_spares | groups.looks_at_spare, role) << moves.SAY_SPARES
    kinds |= has(groups.swaps_with_seat & ~groups.swaps_unseen, role) << moves.SAY_TOOK
    kinds |= has(groups.swaps_with_spare & ~groups.swaps_unseen, role) << moves.SAY_TOOK_SPARE
    kinds |= has(groups.switches, role) << moves.SAY_SWITCHED | has(groups.masons, role) << moves.SAY_PARTNER
    kinds |= has(groups.sees_own_card, role) << moves.SAY_BECAME
    return int(kinds | has(groups.wakers | groups.sees_wolves, role) << moves.SAY_AWAKE)


@inlined
def move_chance(config: Config, role: int, kind: int) -> float:
    """The chance of any one night move that leads `role` to this kind of report."""
    if kind == moves.SAY_SPARES:
        return PREFERS_SPARES if has(config.groups.looks_at_seat, role) else 1.0
    if kind == moves.SAY_TOOK_SPARE:
        return 0.1 if has(config.groups.swaps_with_seat, role) else 1.0
    if kind == moves.SAY_SWITCHED:
        return 2 / ((config.players - 1) * (config.players - 2))
    if kind > moves.SAY_SWITCHED:
        return 1.0
    share = 1 - PREFERS_SPARES if kind == moves.SAY_SAW and has(config.groups.looks_at_spares, role) else 1.0
    return share / (config.players - 1)


@inlined
def _left(mind: WaryMind, config: Config, role: int, taken: float) -> float:
    """How many copies of `role` a liar can still name, once its own story has `taken` some."""
    if mind.copies[kind_of(config, role)] <= taken:
        return 0.0
    return float(max(mind.free[role] - taken, _DENY * 4))


@inlined
def _spare_weight(config: Config, role: int) -> float:
    return _SPARE_WOLF if kind_of(config, role) == WOLF else _SPARE_POWER if reports_of(config, role) else 1.0


@rule
def _partner_weight(mind: WaryMind, config: Config, seat: int) -> float:
    """Of naming `seat` as a fellow mason. The speaker's own seat, or NONE, stands for nobody."""
    if seat == NONE or seat == mind.speaker:
        for other in range(config.players):
            if mind.named[other] != NONE and has(config.groups.masons, mind.named[other]):
                return _DENY * 4
        return _GUESS
    if has(mind.stories[seat].partners, mind.speaker):
        return _CONFIRM
    return _GUESS / (config.players - 1) if mind.named[seat] == NONE else _DENY


@rule
def _dawn_weight(mind: WaryMind, config: Config, cover: int, role: int) -> float:
    """Of saying that it ended the night with `role`, which should be the card that the others' moves brought it."""
    if not has(config.groups.village_side, role):
        return 0.0
    source = mind.speaker
    for undoing_switches in (True, False):  # switches usually come last
        for seat in range(config.players):
            story = mind.stories[seat]
            pair = story.switched if undoing_switches else 0
            if not undoing_switches and story.took_seat != NONE:
                pair = only(seat) | only(story.took_seat)
            if seat != mind.speaker and has(pair, source):
                source = lowest(pair ^ only(source))
    expected = cover if source == mind.speaker else mind.named[source]
    if expected == NONE:
        return _GUESS * _left(mind, config, role, role == cover) / max(mind.unnamed - 1, 2.0)
    return 1.0 if role == expected else _DENY


@rule
def _card_weight(mind: WaryMind, config: Config, cover: int, kind: int, seat: int, role: int, second: int) -> float:
    cards = max(mind.unnamed - 1, 2.0)
    if kind == moves.SAY_AWAKE:
        return _WAKING
    if kind == moves.SAY_SWITCHED:
        return _SWITCH
    if kind == moves.SAY_PARTNER:
        return _partner_weight(mind, config, seat)
    if kind == moves.SAY_BECAME:
        return _dawn_weight(mind, config, cover, role)
    if kind == moves.SAY_SPARES and not has(spares_reporters(config, second != NONE), cover):
        return 0.0
    left, is_wolf = _left(mind, config, role, role == cover), kind_of(config, role) == WOLF
    if kind == moves.SAY_SPARES:
        weight = left / cards * _spare_weight(config, role)
        if second == NONE:
            return weight
        left = _left(mind, config, second, (second == cover) + (second == role)) * (1 if second == role else 2)
        return weight * left / (cards - 1) * _spare_weight(config, second)
    if not left or (kind != moves.SAY_SAW and not has(config.groups.village_side, role)):  # that would be owning up
        return 0.0
    if kind == moves.SAY_TOOK_SPARE:
        return left / cards
    if is_wolf:
        rival = mind.named[seat] == cover and mind.copies[cover] == 1
        framing: float = (3.0 if rival else 1.0) * _FRAME * mind.in_deck[role] / mind.copies[WOLF]
        return framing
    if mind.named[seat] == NONE:
        return _GUESS * left / cards
    return _ECHO if role == mind.named[seat] else _DENY


@inlined
def report_weight(mind: WaryMind, config: Config, cover: int, kind: int, seat: int, role: int, second: int) -> float:
    """How well a report suits a liar that poses as `cover`."""
    return move_chance(config, cover, kind) * _card_weight(mind, config, cover, kind, seat, role, second)


@inlined
def _account_for(mind: WaryMind, config: Config, role: int) -> None:
    if role != NONE and kind_of(config, role) != WOLF:
        mind.free[role] -= 1


@rule
def _tally(mind: WaryMind, config: Config, speaker: int) -> None:
    """Place the cards that the other seats have named."""
    mind.speaker = speaker
    for role in range(roles.MAX_ROLES):
        mind.free[role] = mind.in_deck[role]
    for seat in range(config.players):
        mind.named[seat] = NONE if seat == speaker else claimed_role(mind.stories[seat], config)
    for seat in range(config.players):
        story = mind.stories[seat]
        if seat != speaker:
            for other, role in ((story.saw_seat, story.saw_role), (story.took_seat, story.took_role)):
                if other != NONE and mind.named[other] == NONE and kind_of(config, role) != WOLF:
                    mind.named[other] = role
            _account_for(mind, config, story.spare)
            _account_for(mind, config, story.second_spare)
    for seat in range(config.players):
        _account_for(mind, config, NONE if seat == speaker else mind.named[seat])
    mind.unnamed = 0.0
    for column in range(count(config.roles)):
        mind.unnamed += max(mind.free[config.column_role[column]], 0.0)


@rule
def survey(mind: WaryMind, config: Config, speaker: int, covers: int, boldness: float) -> None:
    """Work out `appeal` and `reports` for some covers, were `speaker` to lie now."""
    _tally(mind, config, speaker)
    while covers:
        cover = lowest(covers)
        covers &= covers - 1
        kinds, total = reports_of(config, cover) & mind.sayable, 0.0
        appeal = mind.free[cover] if mind.free[cover] > 0 else _CONTEST * boldness * mind.in_deck[cover]
        appeal *= (_POWER * boldness if kinds else 1.0) * (_CONFIRM if mind.named[speaker] == cover else 1.0)
        if not kinds:
            total = 0.0 if has(config.groups.wakers, cover) else 1.0  # only a liar could name that role
        while kinds:
            kind = lowest(kinds)
            kinds ^= only(kind)
            for action in actions_of(config, kind):
                seat = seat_at(speaker, max(config.target[action], 0), config.players)
                role, second = config.subject[action], config.second_subject[action]
                total += report_weight(mind, config, cover, kind, seat, role, second)
        mind.appeal[cover], mind.reports[cover] = appeal, total
