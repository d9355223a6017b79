"""A turn in a discussion. Every role talks by the same rules, but for what a deceiver reports."""

from hiddenroles.agents.scripted.mastermind.mind import holding
from hiddenroles.agents.scripted.mastermind.speech import URGENT
from hiddenroles.agents.scripted.mastermind.wary.mind import WaryMind, bodies_told, checks_told, findings, spare_cards
from hiddenroles.envs.core.arithmetic import count, has
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, moves, roles, state
from hiddenroles.envs.mastermind.config import Config

_FIRST = URGENT**2  # a show or a gift leaves the turn's statement still to be made


@rule
def _weigh_show_or_give(mind: WaryMind, config: Config, card: int, seat: int) -> float:
    """A `show`, for which `seat` is NONE, or a `give`."""
    if mind.chasing:  # share what wards off tentacles with whoever has shown none
        if mind.role != roles.EXPLORER or not has(config.guards, card):
            return 0.0
        if seat == NONE:
            return 0.0 if mind.shown[0] & config.guards else _FIRST
        return 2.4 if holding(mind, config.guards) > 1 and not mind.shown[seat] & config.guards else 0.0
    # A shown weapon cannot be confiscated, and tells the party that it can strike. Armour works by surprise.
    if seat != NONE or not config.attack[card]:
        return 0.0
    if mind.role != roles.EXPLORER:
        return 2.5
    return 3.8 if config.attack[card] >= 3 else 1.7


@rule
def _weigh_true_report(mind: WaryMind, claim: int, seat: int) -> float:
    if not has(mind.learned[claim] & ~mind.claims[0, claim], seat) or seat == mind.unmasked or claim > state.DEAD:
        return 0.0
    # Guilt can also be learned without a check: from a living body, or from a joker that changes hands.
    if claim == state.GUILTY and (has(mind.learned[state.ALIVE], seat) or spare_cards(mind, 0) <= 0):
        return 0.0
    if claim == state.GUILTY and mind.unmasked != NONE and mind.deeds[seat, state.SHOWED_MERCY]:
        return 0.0
    return URGENT * (30.0 if claim == state.GUILTY else 1.0)


@rule
def _weigh_cover_story(mind: WaryMind, config: Config, claim: int, seat: int) -> float:
    """A deceiver reports once for each hint or bluff that it has put down, and never goes back on a report."""
    told, learned = checks_told(mind, 0), mind.learned
    if spare_cards(mind, 0) <= 0 or seat == mind.unmasked or claim > state.DEAD:
        return 0.0
    if claim == state.DEAD:  # the truth, or cover for a mastermind that is playing dead
        bodies = (learned[state.DEAD] | learned[state.ALIVE]) & ~(bodies_told(mind, 0) | mind.party | mind.seen_dead)
        return URGENT if has(bodies, seat) and seat != mind.victim and not mind.deeds[seat, state.RETURNED] else 0.0
    checked = (learned[state.GUILTY] | learned[state.CLEAR]) & ~learned[state.ALIVE]
    invented = count(told & ~checked) < config.bluffs - mind.bluffs and config.copies[cards.SUSPECT] > 0
    if not has((checked & ~told) or (mind.party & ~told if invented else 0), seat):
        return 0.0
    # It frames about as often as an explorer in its place would find guilt.
    framing = min(0.9, (0.15 + mind.blame[seat]) * mind.style.boldness)
    ally = has(learned[state.GUILTY], seat) or (mind.role == roles.CONVERT and mind.private[seat] > 0.3)
    if ally or mind.claims[0, state.GUILTY]:
        framing = 0.0
    return float(URGENT * 10 * (0.05 + mind.blame[seat]) ** 2 * (framing if claim == state.GUILTY else 1 - framing))


@rule
def _weigh_opinion(mind: WaryMind, claim: int, seat: int) -> float:
    if has(mind.claims[0, claim], seat) or not has(mind.party, seat) or mind.chasing:
        return 0.0
    if claim == state.VOUCH:
        if has(findings(mind, state.GUILTY) | mind.liars, seat) or mind.blame[seat] > 0.05 or seat == mind.suspect:
            return 0.0
        return 10.0 if has(mind.claims[0, state.ACCUSE], seat) else 0.18  # above all, to take back an accusation
    if has(findings(mind, state.CLEAR), seat):
        return 0.0
    if has(mind.liars, seat) and mind.blame[seat] > 0.25:
        return 100.0
    needed = 0.25 if mind.phase == state.DEBATE else 0.45
    return 8.0 if seat == mind.suspect and mind.blame[seat] > needed else 0.0


@rule
def action_weight(mind: WaryMind, config: Config, plan: int) -> float:
    """How much it would like to play that action card."""
    if plan == state.EXECUTE:
        return URGENT if mind.urge > 0 and not mind.hunted and count(mind.party) > 2 else 0.0
    if plan == state.SEARCH:
        return 1.0
    # A barricade doubles the others' draws, and is safe with a breaker in hand.
    worthwhile = mind.deck[cards.SEARCH_DECK] > 2 * count(mind.party) and not has(mind.planning, state.BARRICADE)
    return 0.11 if worthwhile and mind.held & config.breakers else 0.0


@rule
def _weigh_news(mind: WaryMind, config: Config, kind: int, subject: int) -> float:
    """A `say plan` or a `say have`."""
    if kind == moves.SAY_PLAN:
        if mind.phase != state.DISCUSS or mind.plan[0] != NONE:
            return 0.0
        weight = action_weight(mind, config, subject)
        return 3.0 if weight == URGENT else 0.0 if mind.urge > 0 else 0.3 * weight
    if has(mind.said_have[0], subject):
        return 0.0
    if subject == moves.HAVE_BREAKER:
        return 0.4 if mind.phase == state.OBSTACLE_DEBATE and has(mind.held, cards.BREAK_OBSTACLE) else 0.0
    return 0.4 if mind.phase == state.DEBATE and mind.held & config.attackers and not mind.shown[0] else 0.0


@rule
def weigh_talk(mind: WaryMind, config: Config, action: int) -> float:
    kind, subject, seat = config.kind[action], config.subject[action], config.target[action]
    if kind == moves.PASS:
        return 0.2
    if kind <= moves.GIVE:
        return _weigh_show_or_give(mind, config, subject, seat)
    if kind == moves.SAY_CHECKED or kind == moves.SAY_BODY:
        if mind.role == roles.EXPLORER:
            return _weigh_true_report(mind, subject, seat)
        return _weigh_cover_story(mind, config, subject, seat)
    if mind.style.talks_once:
        return 0.0
    if kind == moves.SAY_ACCUSE or kind == moves.SAY_VOUCH:
        return _weigh_opinion(mind, subject, seat)
    return _weigh_news(mind, config, kind, subject) if kind == moves.SAY_PLAN or kind == moves.SAY_HAVE else 0.0
