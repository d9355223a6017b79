"""Who is the mastermind? Each seat's odds are multiplied by the evidence about it."""

from hiddenroles.agents.scripted.mastermind.mind import Mind
from hiddenroles.agents.scripted.weighing import rescale
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import has, lowest
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import roles, state
from hiddenroles.envs.mastermind.config import Config


@rule
def _apply_claims(mind: Mind, odds: Array, speaker: int, known: bool) -> None:
    """`known`: set its claims against the player's own knowledge."""
    claims, learned, named = mind.claims[speaker], mind.learned, mind.named[speaker]
    innocent = learned[state.CLEAR] | (mind.role == roles.EXPLORER) if known else 0
    trust, following = mind.style.trust, mind.style.following
    trusted = known and has(learned[state.CLEAR], speaker)
    while named:
        seat = lowest(named)
        named &= named - 1
        if has(claims[state.GUILTY], seat):
            odds[seat] *= 1 + trust * (29.0 if trusted else 5.0)
            odds[speaker] *= 25.0 if has(innocent, seat) else 1.3
        if has(claims[state.CLEAR], seat):
            odds[seat] /= 1 + 9 * trust
            odds[speaker] *= 4.0 if known and has(learned[state.GUILTY], seat) else 0.9
        if has(claims[state.DEAD], seat):
            odds[seat] /= 1 + 9 * trust
        if has(claims[state.ALIVE], seat):
            odds[seat] *= 2.0
        if has(claims[state.SHUT_DOOR], seat):
            odds[seat] *= 1.5
        if has(claims[state.ACCUSE], seat):
            odds[seat] *= 1 + 0.25 * following
            odds[speaker] *= 1.2 if has(innocent, seat) else 1.0
        if has(claims[state.VOUCH], seat):
            odds[seat] *= 1 - 0.15 * following


@rule
def _from_deeds(mind: Mind, seat: int) -> float:
    deeds = mind.deeds[seat]
    odds = (1 + 2.0 * deeds[state.NEAR_DOOR]) * (1 + 0.5 * deeds[state.BROKE_PLAN])
    if deeds[state.WAS_LOCKED_IN] > deeds[state.WAS_BOUND]:  # it was barricading, so it did not shut that door
        odds *= 0.4
    if deeds[state.WAS_STRUCK] and not has(mind.party, seat):  # the game goes on, so it would have needed armour
        odds *= 0.2
    return float(odds)


@rule
def _estimate(mind: Mind, config: Config, odds: Array, known: bool) -> None:
    for seat in range(config.players):
        odds[seat] = 1e-9 if has(mind.seen_dead, seat) else _from_deeds(mind, seat)
    for speaker in range(1 if known else 0, config.players):
        if mind.named[speaker]:
            _apply_claims(mind, odds, speaker, known)
    for seat in range(config.players):
        if known and has(mind.learned[state.GUILTY], seat):
            odds[seat] *= 100.0
        if known and (seat == 0 or has(mind.learned[state.CLEAR] | mind.learned[state.DEAD], seat)):
            odds[seat] *= 1e-6
        if seat == mind.unmasked:
            odds[seat] *= 1e9
    rescale(odds, 0, config.players, 1.0)


@rule
def _urge_to_execute(mind: Mind) -> float:
    """How far the case for an execution exceeds what it asks for, which is less as the monster nears."""
    if mind.chasing or mind.suspect == NONE:
        return -1.0
    needed = min(0.55, 0.12 + 0.06 * mind.rounds_left) / mind.style.boldness**0.25
    if mind.role == roles.MASTERMIND and mind.public[0] > mind.blame[mind.suspect]:
        return -1.0
    return float(mind.blame[mind.suspect] - needed)


@rule
def assign_blame(mind: Mind, config: Config) -> None:
    """An explorer blames whom it suspects. The others blame whom the party suspects, but not their ally."""
    _estimate(mind, config, mind.private, True)
    if mind.role != roles.EXPLORER:
        _estimate(mind, config, mind.public, False)
    mind.suspect = NONE
    for seat in range(config.players):
        if mind.role == roles.EXPLORER:
            mind.blame[seat] = mind.private[seat]
        else:
            ally = seat == 0 or has(mind.learned[state.GUILTY], seat) or seat == mind.unmasked
            mind.blame[seat] = 0.0 if ally else mind.public[seat]
        if seat and has(mind.party, seat) and (mind.suspect == NONE or mind.blame[seat] > mind.blame[mind.suspect]):
            mind.suspect = seat
    mind.urge = _urge_to_execute(mind)
