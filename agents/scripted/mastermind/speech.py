"""A turn in a discussion: showing, giving, and what to say."""

from hiddenroles.agents.scripted.mastermind.mind import Mind, holding
from hiddenroles.envs.core.arithmetic import count, has, only
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, moves, roles, state
from hiddenroles.envs.mastermind.config import Config

URGENT = 1000.0  # a weight that drowns the ordinary ones, which are near 1


@rule
def _weigh_show_or_give(mind: Mind, config: Config, card: int, seat: int) -> float:
    """A `show`, for which `seat` is NONE, or a `give`."""
    spare = mind.role == roles.EXPLORER and has(config.guards, card) and holding(mind, config.guards) > 1
    if mind.chasing and spare:  # share what wards off tentacles
        for other in range(1, config.players):
            if has(mind.party, other) and not mind.shown[other] & config.guards and (seat == NONE or seat == other):
                return 0.0 if seat == NONE and mind.shown[0] & config.guards else 5.0
    # A shown weapon cannot be confiscated. Armour stays hidden, since it works by surprise.
    return 0.4 if seat == NONE and config.attack[card] >= 3 and mind.role == roles.EXPLORER else 0.0


@rule
def _weigh_report(mind: Mind, claim: int, seat: int) -> float:
    if has(mind.claims[0, claim], seat):
        return 0.0
    learned = has(mind.learned[claim], seat)
    if mind.role == roles.EXPLORER:
        stale = seat == mind.unmasked or (claim >= state.DEAD and has(mind.party | mind.seen_dead, seat))
        return URGENT * (3.0 if claim == state.GUILTY else 1.0) if learned and not stale else 0.0
    if claim == state.DEAD:  # the truth, or cover for a mastermind that is playing dead
        return URGENT if learned or has(mind.learned[state.ALIVE], seat) else 0.0
    # A false check needs a card to have gone down, and must not go back on an earlier one.
    checks = count(mind.claims[0, state.GUILTY] | mind.claims[0, state.CLEAR])
    told = has(mind.claims[0, state.GUILTY] | mind.claims[0, state.CLEAR], seat)
    if claim > state.CLEAR or told or not has(mind.party, seat) or checks >= min(2, mind.deeds[0, state.LAID_CARD]):
        return 0.0
    if has(mind.learned[state.GUILTY], seat):
        return URGENT if claim == state.CLEAR else 0.0
    if claim == state.CLEAR:
        return 0.05
    if has(mind.claims[seat, state.GUILTY], 0):
        return URGENT
    return 0.15 * mind.style.boldness if seat == mind.suspect and not checks else 0.0


@rule
def action_weight(mind: Mind, config: Config, plan: int) -> float:
    """How much it would like to play that action card."""
    if plan == state.EXECUTE:
        return URGENT if mind.urge > 0 and count(mind.party) > 2 else 0.0
    if plan == state.SEARCH:
        return 1.0
    # A barricade doubles the others' draws, and is safe with a breaker in hand.
    worthwhile = mind.deck[cards.SEARCH_DECK] > 2 * count(mind.party) and not has(mind.planning, state.BARRICADE)
    if not worthwhile or (has(mind.held, cards.CLOSE_DOOR) and mind.role != roles.EXPLORER):
        return 0.0
    return 0.4 if holding(mind, config.breakers) else 0.04


@rule
def weigh_talk(mind: Mind, config: Config, action: int) -> float:
    kind, subject, seat = config.kind[action], config.subject[action], config.target[action]
    if kind == moves.PASS:
        return 0.2
    if kind <= moves.GIVE:
        return _weigh_show_or_give(mind, config, subject, seat)
    if mind.style.talks_once and kind != moves.SAY_CHECKED and kind != moves.SAY_BODY:
        return 0.0
    if kind == moves.SAY_ACCUSE:
        fresh = not has(mind.claims[0, subject], seat)
        return 4.0 if fresh and seat == mind.suspect and mind.blame[seat] > 0.4 else 0.0
    if kind == moves.SAY_VOUCH:
        fresh = has(mind.party & ~mind.claims[0, subject], seat) and not mind.chasing
        return 0.3 if fresh and mind.blame[seat] < 0.04 else 0.0
    if kind == moves.SAY_PLAN:
        return 0.6 * min(action_weight(mind, config, subject), 5.0) if mind.phase == state.DISCUSS else 0.0
    if kind == moves.SAY_HAVE:
        asked = mind.phase == (state.OBSTACLE_DEBATE if subject == moves.HAVE_BREAKER else state.DEBATE)
        group = only(cards.BREAK_OBSTACLE) if subject == moves.HAVE_BREAKER else config.attackers
        return 0.6 if asked and mind.held & group else 0.0
    # A caller's mask may offer any move here, whose subject is then no claim.
    return _weigh_report(mind, subject, seat) if kind <= moves.SAY_DOOR else 0.0
