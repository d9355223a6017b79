"""Hearing the talk in order, and judging how much more likely each seat's words are from a liar."""

from hiddenroles.agents.scripted.one_night.lies import claimed_role, has_reported
from hiddenroles.agents.scripted.one_night.mind import WOLF, Story, clear, hear, kind_of, role_in
from hiddenroles.agents.scripted.one_night.wary.covers import move_chance, report_weight, reports_of, survey
from hiddenroles.agents.scripted.one_night.wary.mind import WaryMind
from hiddenroles.agents.scripted.reading import Observation, read_among, read_choice
from hiddenroles.envs.core.arithmetic import count, has, lowest, only, seat_at
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.one_night import moves
from hiddenroles.envs.one_night.config import Config

_TALK_KINDS = len(moves.TALK_KINDS)
_ANY_LIE = 0.02  # added to a claim's weight, so that no claim proves a seat innocent by being a foolish lie
_CARELESS = 0.05  # the chance that a seat with nothing to hide talks as a liar would

# Each of these is how many times as likely the conduct is from a liar as from a sincere seat.
_SILENCE = 6.0  # ending with no story, or without the report that its role owes
_DELAY = 2.0  # each turn on which it put that off
_BROKEN = 30.0  # a story that has changed, or that nobody could truthfully tell
_CONFESSION = 100.0

# And these, how many times as likely it is from a rogue as from a wolf. They are low, or a wolf could hide behind them.
_ROGUE_CONFESSES = 1.5
_ROGUE_BREAKS = 2.0
_ROGUE_CLASHES = 2.0
_ROGUE_FITS_IN = 0.7


@inlined
def owed_covers(mind: WaryMind, config: Config, story: Story) -> int:
    """The roles for which this story would still lack a claim or a report."""
    if not story.could_be:
        return int(mind.covers)
    if story.saw_seat != NONE or story.spare != NONE or story.took_seat != NONE or story.awake:
        return 0
    if story.switched or story.partners or story.alone or story.became != NONE:
        return 0
    role = story.role if story.drew == NONE else story.drew
    if role == NONE or not has(mind.covers, role) or not reports_of(config, role) & mind.sayable:
        return 0
    if has(config.groups.sees_wolves, role) and reports_of(config, role) == only(moves.SAY_AWAKE):
        return 0  # it may have seen nobody
    if story.drew != NONE and (
        has(config.groups.swaps_with_spare | config.groups.wakers, role) or not story.could_be & config.groups.must_act
    ):
        return 0  # only a drawn card's ability is used
    return only(role)


@rule
def chance_of_claim(
    mind: WaryMind, config: Config, speaker: int, kind: int, seat: int, role: int, second: int
) -> float:
    """The chance that a liar would add this claim to its story."""
    story = mind.stories[speaker]
    covers = owed_covers(mind, config, story)
    if not covers or (story.could_be and kind == moves.SAY_ROLE):
        return 1.0
    survey(mind, config, speaker, covers, 1.0)
    weight, total, fits = 0.0, 1e-9, False
    while covers:
        cover = lowest(covers)
        covers &= covers - 1
        total += mind.appeal[cover] * mind.reports[cover]
        if kind == moves.SAY_ROLE and role == cover:
            weight += mind.appeal[cover] * mind.reports[cover]
        elif has(reports_of(config, cover), kind):
            weight += mind.appeal[cover] * report_weight(mind, config, cover, kind, seat, role, second)
        else:
            continue
        fits = fits or mind.free[cover] > 0
    if not fits or (seat != NONE and mind.named[seat] not in (NONE, role) and kind_of(config, role) != WOLF):
        mind.conduct[speaker].clashed = True
    return min(weight / total + _ANY_LIE / (1 if kind == moves.SAY_ROLE else config.players), 1.0)


@rule
def _listen(mind: WaryMind, config: Config, speaker: int, kind: int, seat: int, role: int, second: int) -> None:
    story, conduct = mind.stories[speaker], mind.conduct[speaker]
    story.turns += 1
    if kind == moves.PASS or kind > moves.SAY_AWAKE:
        conduct.evasions += owed_covers(mind, config, story) != 0
        if kind == moves.SAY_ACCUSE or kind == moves.SAY_VOTE:
            conduct.target = seat
        elif kind == moves.SAY_PEACE:
            conduct.target = NONE
        story.peace = story.peace and conduct.target == NONE
    elif (
        kind_of(config, role) == WOLF
        if kind == moves.SAY_ROLE
        else kind == moves.SAY_AWAKE and not mind.covers & config.groups.wakers
    ):
        if not conduct.confessed and (story.inconsistent or not story.could_be & config.groups.wolves):
            turns = story.turns
            clear(story)  # it takes back its cover story
            story.turns = turns
        conduct.confessed = True
    else:
        conduct.chance *= chance_of_claim(mind, config, speaker, kind, seat, role, second)
        if seat != NONE and not mind.stories[seat].could_be:
            conduct.guessed = True
    hear(story, config, kind, seat, role, second)


@rule
def _chance_if_sincere(config: Config, story: Story) -> float:
    """The chance of its night move, as far as laying out the cards does not already count it."""
    role, chance = story.drew if story.drew != NONE else claimed_role(story, config), 1.0
    if role == NONE:
        return chance
    if story.drew != NONE:  # what it saw afterwards is not checked, so it tells neither way
        return 2.0 * (0.1 if story.saw_seat != NONE or story.spare != NONE or story.took_seat != NONE else 1.0)
    if story.saw_seat != NONE:
        chance *= 2 * move_chance(config, role, moves.SAY_SAW)
    if story.spare != NONE:
        chance *= 2 * move_chance(config, role, moves.SAY_SPARES)
        if story.second_spare not in (NONE, story.spare) and WOLF not in (
            kind_of(config, story.spare),
            kind_of(config, story.second_spare),
        ):
            chance *= 2  # they could lie either way round
    if story.took_seat != NONE:
        chance *= move_chance(config, role, moves.SAY_TOOK)
    return chance * (0.7 if story.awake else 1.0)  # it may have had two seats to name


@rule
def _judge(mind: WaryMind, config: Config, seat: int) -> None:
    """Set `if_lying` and its fellows, each as a multiple of the chance from a sincere seat."""
    story, conduct = mind.stories[seat], mind.conduct[seat]
    unclaimable = config.groups.wakers & ~config.groups.wolves
    claims_waking = story.role != NONE and has(unclaimable, story.role)
    showy, conduct.if_owning_up = _ROGUE_CLASHES if conduct.clashed else _ROGUE_FITS_IN, 0.0
    if conduct.confessed:
        odds, showy, conduct.if_owning_up = _CONFESSION, _ROGUE_CONFESSES, _CONFESSION
        if story.could_be & config.groups.swaps_with_seat and not story.could_be & ~config.groups.swaps_with_seat:
            conduct.if_owning_up *= 20 if story.took_seat != NONE else 1  # it has changed sides, and has no secret
    elif story.inconsistent or claims_waking:
        odds, showy = _BROKEN, _ROGUE_BREAKS
        story.could_be = story.awake = 0
        story.saw_seat = story.took_seat = story.drew = story.spare = story.second_spare = NONE
        story.inconsistent = True
    else:
        draws = config.groups.swaps_with_spare & config.groups.must_act
        if story.drew == NONE and story.could_be & config.groups.village_side & ~draws:
            story.could_be &= ~draws  # it would have said what it drew
        odds = conduct.chance / _chance_if_sincere(config, story) * _DELAY ** min(conduct.evasions, 2)
        if conduct.evasions and owed_covers(mind, config, story):
            odds *= _SILENCE
        elif not mind.laps_left and story.could_be and owed_covers(mind, config, story):
            odds *= _DELAY
        if has_reported(story):
            odds /= mind.style.trust
        if story.could_be and not story.could_be & config.groups.village_side:
            showy = 10.0  # it claims to be just that
    if config.honest and story.could_be:
        odds, showy = (odds if story.could_be & config.groups.wolves else 1e-6), 1e-6
    story.if_lying, story.if_tanner = odds, odds * showy
    conduct.doubt = min(_CARELESS * odds, 0.1)


@rule
def read_talk(mind: WaryMind, config: Config, observation: Observation) -> None:
    said, players, names = config.at.said, config.players, count(config.roles)
    kinds = _TALK_KINDS if has(mind.sayable, moves.SAY_PEACE) else 2
    mind.place = read_choice(observation, config.at.place, 0)
    for seat in range(players):
        clear(mind.stories[seat])
        conduct = mind.conduct[seat]
        conduct.chance, conduct.target = 1.0, NONE
        conduct.evasions = conduct.confessed = conduct.guessed = conduct.clashed = 0
    for lap in range(config.laps):
        for place in range(players):
            speaker = seat_at(place, players - mind.place, players)
            row = lap * players + speaker
            column = read_among(observation, said, row, 0, kinds)
            if column >= 0:
                role = role_in(config, read_among(observation, said, row, kinds, names))
                seat = read_among(observation, said, row, kinds + names, players)
                second = role_in(config, read_among(observation, said, row, kinds + names + players, names))
                kind = moves.SAY_ROLE + column - 1 if column else moves.PASS
                _listen(mind, config, speaker, kind, seat, role, second)
    mind.laps_left = config.laps - mind.stories[0].turns


@rule
def judge_all(mind: WaryMind, config: Config) -> None:
    mind.claiming = mind.ambiguous = mind.confessing = 0
    for seat in range(config.players):
        _judge(mind, config, seat)
        story = mind.stories[seat]
        mind.confessing |= mind.conduct[seat].confessed << seat
        mind.claiming |= (story.could_be != 0) << seat
        mind.ambiguous |= (count(story.could_be & ~config.groups.wolves) > 1) << seat
    mind.claiming &= ~mind.confessing
