"""Who is the mastermind? Every pair of a mastermind and a convert is weighed by how well it explains the reports."""

from hiddenroles.agents.scripted.mastermind.wary.evidence import weigh_evidence
from hiddenroles.agents.scripted.mastermind.wary.mind import WaryMind
from hiddenroles.agents.scripted.weighing import rescale
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import count, has, lowest, only
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, roles, state
from hiddenroles.envs.mastermind.config import Config

_RULED_OUT = 1e-6  # not 0, so that some seat is always left to blame
_CONVERTED_SINCE = 0.25  # the chance that the convert was still an explorer when it was found clear


@rule
def _fit_of_findings(guilty: int, innocent: int, mastermind: int, convert: int, error: float) -> float:
    """How well true findings fit these roles. All but `error`, the chance of a false one, are sets of seats."""
    fit = error if innocent & mastermind else 1.0
    return fit * (error if guilty & ~(mastermind | convert) else 1.0)


@rule
def _fit_of_reports(mind: WaryMind, mastermind: int, convert: int) -> float:
    fit, speakers, doubt = 1.0, mind.reporters, 1 / max(mind.style.trust, 0.05)
    while speakers:
        speaker = lowest(speakers)
        speakers &= speakers - 1
        guilty, clear = mind.claims[speaker, state.GUILTY], mind.claims[speaker, state.CLEAR]
        if has(mastermind | convert, speaker):  # it says what it likes, but seldom turns in its ally
            fit *= (0.3 if guilty & (mastermind | convert) else 1.0) * (0.48 * doubt if guilty else 1.0)
            fit *= 0.57 if clear else 1.0
        else:
            innocent = clear | mind.claims[speaker, state.DEAD]
            fit *= _fit_of_findings(guilty, innocent, mastermind, convert, 0.015 * doubt)
            fit *= _CONVERTED_SINCE if clear & convert else 1.0
    return fit


@rule
def _estimate(mind: WaryMind, config: Config, chances: Array, findings: Array, is_convert: bool) -> None:
    """Each seat's chance of being the mastermind, if `findings` are true. `is_convert`: the player is or was."""
    guilty, clear = findings[state.GUILTY] | mind.learned[state.HERO_HIT], findings[state.CLEAR]
    innocent = clear | findings[state.DEAD]
    converted = min(0.55, 0.12 + 0.07 * mind.round_number) * config.has_convert_card
    chances[0] = 0.0
    for seat in range(1, config.players):
        total = 0.0
        for other in range(1 if is_convert else config.players):  # unless it is the convert, 0 stands for nobody
            convert = only(other) if other or is_convert else 0
            prior = converted / (config.players - 2) * mind.as_convert[other] if other else 1 - converted
            if other != seat:
                prior *= _fit_of_findings(guilty, innocent, only(seat), convert, _RULED_OUT)
                prior *= _CONVERTED_SINCE if clear & convert else 1.0
                total += prior * _fit_of_reports(mind, only(seat), convert)
        chances[seat] = total * mind.as_mastermind[seat] * (1e12 if seat == mind.unmasked else 1.0)
    rescale(chances, 0, config.players, 1.0)


@rule
def vote_score(mind: WaryMind, seat: int) -> float:
    """A split vote executes nobody, so it leans toward the seat that others accuse."""
    score = mind.blame[seat] * (1 + 0.42 * mind.style.following * mind.accusers[seat])
    score *= 1.2 if has(mind.claims[0, state.ACCUSE], seat) else 1.0
    if mind.role == roles.CONVERT:
        score *= (1.001 - mind.private[seat]) ** 3
    return float(score)


@rule
def _urge_to_execute(mind: WaryMind, config: Config) -> float:
    """How far the case against the suspect exceeds what it asks for. Waiting brings cards, until time runs short."""
    if mind.chasing or mind.suspect == NONE:
        return -1.0
    spare_rounds = mind.rounds_left + 1 - (count(mind.party) - 2)  # beyond those for every possible execution
    needed = 0.45 if mind.deck[cards.SEARCH_DECK] else 0.38
    needed = min(needed, 0.077 + 0.05 * max(0, spare_rounds))
    if spare_rounds > 0 and has(mind.held, cards.SUSPECT):
        needed += 0.1
    if not (mind.held | mind.on_show) & config.attackers:  # a mastermind that is only tied up plays dead
        needed += 0.7 if spare_rounds > 0 else 0.1
    return float(mind.blame[mind.suspect] - needed / max(mind.style.boldness, 0.05) ** 0.25)


@rule
def assign_blame(mind: WaryMind, config: Config) -> None:
    """A deceiver reasons as if it were an explorer and its reports were true, so that it talks as one would."""
    weigh_evidence(mind, config)
    if mind.role == roles.EXPLORER:
        _estimate(mind, config, mind.blame, mind.learned, mind.learned[state.CURED_BY] != 0)
    else:
        _estimate(mind, config, mind.blame, mind.claims[0], False)
    if mind.role == roles.CONVERT:
        _estimate(mind, config, mind.private, mind.learned, True)
    mind.suspect, best = NONE, -1.0
    for seat in range(config.players):
        if mind.role != roles.CONVERT:
            mind.private[seat] = mind.blame[seat]
        if seat and has(mind.party, seat) and vote_score(mind, seat) > best:
            mind.suspect, best = seat, vote_score(mind, seat)
    mind.hunted = mind.accusers[0] > mind.accusers[max(mind.suspect, 0)] and mind.rounds_left > 0
    mind.urge = _urge_to_execute(mind, config)
