"""What each seat's own words and deeds say about it."""

import math

from hiddenroles.agents.scripted.mastermind.wary.mind import WaryMind, bodies_told, checks_told, spare_cards
from hiddenroles.envs.core.arithmetic import count, has, only
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, state
from hiddenroles.envs.mastermind.config import Config

_LIE = 60.0  # the odds that one lie adds; more lies add nothing, since some players just talk nonsense


@rule
def _claims_the_impossible(mind: WaryMind, config: Config, seat: int) -> bool:
    claims = mind.claims[seat]
    if spare_cards(mind, seat) < 0 or (checks_told(mind, seat) and not config.copies[cards.SUSPECT]):
        return True
    if count(claims[state.GUILTY]) > 1 + config.has_convert_card:
        return True
    running = only(mind.unmasked) if mind.unmasked != NONE else 0
    if claims[state.DEAD] & (mind.party | running):
        return True
    if mind.deeds[seat, state.SHOWED_MERCY]:  # a rescuer sees the victim, alive or dead
        return False
    victim = only(mind.victim) if mind.victim != NONE else 0
    bodies = bodies_told(mind, seat)
    # An explorer that found a body alive would have exposed it.
    return bool(bodies & victim or claims[state.ALIVE] & ~running or (bodies and not config.copies[cards.CHECK_BODY]))


@rule
def _from_words(mind: WaryMind, config: Config, seat: int, suspicious: int) -> float:
    """`suspicious` is the set of seats that there is some public reason to accuse."""
    claims, odds = mind.claims[seat], 1.0
    if claims[state.SHUT_DOOR]:  # it admits to shutting a door
        odds *= 6.0
    # A changed story. It may only have changed its mind, since an observation does not say which came first.
    if claims[state.GUILTY] & claims[state.VOUCH] or claims[state.CLEAR] & claims[state.ACCUSE]:
        odds *= 1.5
    odds *= 1 + 0.15 * count(claims[state.ACCUSE] & ~suspicious)
    if config.laps:  # silence about its face-down cards, or about everything
        odds *= 1 + 0.9 * min(3, max(0, spare_cards(mind, seat) - has(mind.unheard, seat)))
        if mind.round_number > 3 and mind.phase == state.VOTE and not mind.named[seat] and mind.named[0]:
            odds *= 1.15
    # Later cards can make an early lie look possible. Its own accusation is the player's only note of it.
    if claims[state.GUILTY] and has(mind.claims[0, state.ACCUSE] & ~mind.reported, seat):
        odds *= 1 + 1.9
    return odds


@rule
def _from_deeds(mind: WaryMind, seat: int) -> float:
    deeds = mind.deeds[seat]
    odds = (1 + 1.1 * deeds[state.NEAR_DOOR]) * (1 + 4.0 * min(2, deeds[state.BROKE_PLAN]))
    if deeds[state.SHOWED_MERCY]:
        odds *= 1 + 1.4
    if has(mind.learned[state.ROBBED_BY], seat):
        odds *= 1 + 0.79
    if has(mind.learned[state.SHUT_DOOR], seat):
        odds *= 2.0
    if deeds[state.OFFERED]:  # the mastermind would rather see the others spend their weapons
        odds /= 1 + 1.3
    if mind.shown[seat]:
        odds /= 1 + 0.96
    if deeds[state.BROKE_THROUGH]:
        odds /= 1 + 0.99
    if deeds[state.BARRICADE]:
        odds /= 1.2
    return float(odds)


@rule
def _from_fate(mind: WaryMind, config: Config, seat: int) -> float:
    """The chance that the game would stand as it does, if `seat` were the mastermind."""
    deeds = mind.deeds[seat]
    if has(mind.seen_dead, seat):
        return 1e-9
    if has(mind.party, seat):
        if count(mind.party) <= 2 and mind.victim == NONE:  # with nobody lurking there would have been a showdown
            return 1e-3
        return 0.4 if deeds[state.RETURNED] else 1.0
    trapped = deeds[state.WAS_LOCKED_IN] or deeds[state.RETURNED]
    if has(mind.learned[state.ALIVE], seat) and seat != mind.victim and not trapped:  # untied, it chose to stay away
        return 50.0
    if deeds[state.WAS_STRUCK]:  # it would have needed armour
        return 0.33 * (1.0 if config.monster_spares or seat == mind.victim else 0.5)
    return 1.0 if config.monster_spares or seat == mind.victim else 0.2


@rule
def _sort_speakers(mind: WaryMind, config: Config) -> None:
    mind.liars = mind.reported = mind.reporters = 0
    for seat in range(config.players):
        mind.accusers[seat] = 0
    for speaker in range(1, config.players):
        if not mind.named[speaker]:
            continue
        if _claims_the_impossible(mind, config, speaker):
            mind.liars |= only(speaker)
            continue
        claims = mind.claims[speaker]
        mind.reported |= claims[state.GUILTY]
        if checks_told(mind, speaker) | bodies_told(mind, speaker):
            mind.reporters |= only(speaker)
        for seat in range(config.players if has(mind.party, speaker) else 0):
            mind.accusers[seat] += has(claims[state.ACCUSE] | claims[state.GUILTY], seat)


@rule
def weigh_evidence(mind: WaryMind, config: Config) -> None:
    _sort_speakers(mind, config)
    suspicious = mind.liars | mind.reported | mind.claims[0, state.GUILTY]
    for seat in range(config.players):
        deeds = mind.deeds[seat]
        if mind.claims[seat, state.GUILTY] or deeds[state.NEAR_DOOR] or deeds[state.BROKE_PLAN]:
            suspicious |= only(seat)
    mind.as_mastermind[0], mind.as_convert[0] = 0.0, 1.0
    for seat in range(1, config.players):
        conduct = _from_deeds(mind, seat) * _from_words(mind, config, seat, suspicious)
        conduct *= 1 + 0.15 * mind.style.following * mind.accusers[seat]
        lied = _LIE if has(mind.liars, seat) else 1.0
        mind.as_mastermind[seat] = lied * conduct * _from_fate(mind, config, seat)
        mind.as_convert[seat] = lied * math.sqrt(conduct)  # it was an explorer for part of the game
        if has(mind.learned[state.HERO_MISSED], seat):
            mind.as_convert[seat] *= 0.1
