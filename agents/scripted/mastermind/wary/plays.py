"""Which card to put face down, and which to use. Passing has a weight of 1."""

from hiddenroles.agents.scripted.mastermind import plays
from hiddenroles.agents.scripted.mastermind.mind import holding
from hiddenroles.agents.scripted.mastermind.speech import URGENT
from hiddenroles.agents.scripted.mastermind.wary.mind import WaryMind, checks_told
from hiddenroles.envs.core.arithmetic import count, has
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, features, moves, roles, state
from hiddenroles.envs.mastermind.config import Config

_HINTS = cards.group(cards.SUSPECT, cards.CHECK_BODY, cards.HERO)


@rule
def is_armoured(mind: WaryMind, config: Config) -> bool:
    """Whether it would survive most strikes."""
    for card in range(cards.HAND_CARDS):
        if has(mind.held, card) and config.defence[card] >= 5:
            return True
    return False


@rule
def _weigh_search(mind: WaryMind, config: Config, card: int, deck: int) -> float:
    hostile = mind.role != roles.EXPLORER
    if card == cards.QUICK_SEARCH:
        return 30.0 if mind.deck[cards.SEARCH_DECK] > count(mind.party) else 0.0
    if card == cards.DESPERATE_SEARCH:  # once there is something worth having in the discards
        spent = mind.reporters or checks_told(mind, 0) or count(mind.party) < config.players
        if hostile:
            return 3.4 if spent else 0.11
        return 6.8 if spent else 0.049
    if not mind.deck[deck]:
        return 0.0
    if deck == cards.HINT_DECK:
        return 0.0 if mind.chasing else 40.0 if hostile else 25.0
    if hostile:
        return 11.0
    return 4.2 if (mind.held | mind.on_show) & config.attackers and not mind.chasing else 100.0


@rule
def _weigh_hint(mind: WaryMind, config: Config, card: int, seat: int) -> float:
    chance, learned = mind.private[seat], mind.learned
    if card == cards.HERO:  # it cures the convert, or strips the mastermind of a joker
        if mind.role != roles.EXPLORER or mind.chasing or has(learned[state.HERO_MISSED], seat):
            return 0.0
        return 2.2 if has(learned[state.GUILTY] | mind.reported, seat) and config.has_convert_card else 0.0
    if card == cards.SUSPECT:
        if has(learned[state.GUILTY] | learned[state.CLEAR] | checks_told(mind, 0), seat) or mind.chasing:
            return 0.0
        if mind.role == roles.MASTERMIND and mind.bluffs:  # out of the discards, nobody can salvage it
            return 0.0
        return float(900.0 * chance**3 * (1.0 if has(mind.party, seat) else 0.046))
    if mind.chasing or has(learned[state.DEAD] | learned[state.ALIVE], seat):
        return 0.0
    if mind.role == roles.MASTERMIND:
        return 0.3 if chance > 0.2 else 0.0
    last_call = mind.rounds_left == 0 or count(mind.party) <= 2
    needed = 0.0 if last_call else 0.17 if mind.rounds_left > 2 else 0.055
    if chance <= needed:
        return 0.0
    if chance > 0.62 and mind.rounds_left > 1 and mind.deck[cards.SEARCH_DECK] and not mind.held & config.guards:
        return 1.0  # a chase goes better with something to ward off tentacles
    return float(1000 * chance**3 + 50 * chance * last_call)


@rule
def _weigh_confiscate(mind: WaryMind, seat: int) -> float:
    if mind.role == roles.EXPLORER:  # take its armour before the strike
        wanted = 13.0 * mind.blame[seat] ** 2 if mind.blame[seat] > 0.35 else 0.0
        return float(wanted * (1.0 if mind.phase == state.INSTANT else 0.1))
    if has(mind.learned[state.GUILTY], seat):
        return 0.0
    hiding = has(mind.said_have[seat], moves.HAVE_WEAPON) and not mind.shown[seat]
    wanted = (5.0 if hiding else 1.0) * (mind.hand_size[seat] / 7) ** 3
    return float(wanted * (0.5 if mind.phase == state.INSTANT else 0.22))


@rule
def _weigh_reshuffle(mind: WaryMind, config: Config) -> float:
    """Worth it only with a poor hand."""
    if mind.role == roles.EXPLORER:
        if holding(mind, config.guards | _HINTS):
            return 0.0
        return 0.45 if mind.phase == state.INSTANT else 0.06
    if is_armoured(mind, config) or holding(mind, cards.ANY_WEAPON) > count(mind.on_show & ~mind.held):
        return 0.0
    return 0.4 if mind.phase == state.INSTANT else 0.25


@rule
def _weigh_door(mind: WaryMind) -> float:
    if mind.phase == state.INSTANT or mind.role == roles.EXPLORER:
        return 0.0
    if mind.marks[features.BARRICADING]:
        return 0.1
    return 0.1 if mind.victim != NONE and not mind.deeds[mind.victim, state.WAS_STRUCK] else 0.0


@rule
def _weigh_bluff(mind: WaryMind, config: Config) -> float:
    """Only ever cover for a check that it will invent, about as often as an explorer makes a real one."""
    if mind.role == roles.EXPLORER or mind.phase == state.INSTANT or mind.chasing or not config.laps:
        return 0.0
    checks = count(checks_told(mind, 0))
    if not config.copies[cards.SUSPECT] or checks >= 2 or not mind.party & ~checks_told(mind, 0) & ~1:
        return 0.0
    if mind.role == roles.MASTERMIND and has(mind.held, cards.SUSPECT) and not checks:
        return 20.0
    return 0.07 * mind.style.boldness


@rule
def weigh_face_down(mind: WaryMind, config: Config, action: int) -> float:
    card, seat = config.subject[action], config.target[action]
    if action == moves.PASS_ACTION:
        return 1.0
    if mind.phase == state.INSTANT and (mind.proposing or has(mind.planning, state.EXECUTE)):
        return 0.0  # an execution would waste it
    if card == cards.BLUFF:
        return _weigh_bluff(mind, config)
    if card >= cards.SMART_SEARCH:
        return _weigh_search(mind, config, card, config.second_subject[action])
    if card == cards.CONFISCATE:
        return _weigh_confiscate(mind, seat)
    if card == cards.RESHUFFLE:
        return _weigh_reshuffle(mind, config)
    if card == cards.CLOSE_DOOR:
        return _weigh_door(mind)
    if card == cards.MERCY:
        if mind.victim == NONE or mind.role != roles.EXPLORER or mind.deeds[mind.victim, state.WAS_STRUCK]:
            return 0.0
        return 8.1 if mind.blame[mind.victim] < 0.15 else 0.0
    return _weigh_hint(mind, config, card, seat) if seat != NONE else 0.0


@rule
def weigh_use(mind: WaryMind, config: Config, action: int) -> float:
    card, hostile = config.subject[action], mind.role != roles.EXPLORER
    if action == moves.PASS_ACTION:
        return 1.0
    if mind.phase == state.SPRINT:  # a room gained is two cards that the mastermind never draws
        return URGENT if not hostile and mind.rooms + mind.setbacks > 1 else 0.0
    if mind.phase == state.OBSTACLE and not mind.chasing:
        pressed = mind.rounds_left <= count(mind.party) - 2 and mind.urge > 0  # the delay would cost an execution
        if card != cards.BREAK_OBSTACLE:
            return 0.49 if pressed and not hostile and holding(mind, config.attackers) > 1 else 0.0
        if hostile:
            return 0.49
        return URGENT if pressed else 3.9 if mind.deck[cards.SEARCH_DECK] else 1.8
    return plays.weigh_use(mind, config, action)
