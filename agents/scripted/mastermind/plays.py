"""Which card to put face down, and which to use."""

from hiddenroles.agents.scripted.mastermind.mind import Mind, holding
from hiddenroles.agents.scripted.mastermind.speech import URGENT
from hiddenroles.envs.core.arithmetic import count, has
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import cards, features, moves, roles, state
from hiddenroles.envs.mastermind.config import Config


@rule
def _weigh_search(mind: Mind, config: Config, card: int, deck: int) -> float:
    if card == cards.QUICK_SEARCH:
        return 8.0 if mind.deck[cards.SEARCH_DECK] > count(mind.party) else 0.0
    if card == cards.DESPERATE_SEARCH:  # once there is something in the discards
        return 5.0 if mind.round_number > 2 else 0.0
    unarmed = not holding(mind, config.guards)
    wants_weapon = unarmed if mind.role == roles.EXPLORER and mind.round_number > 2 else mind.role != roles.EXPLORER
    if not mind.deck[deck]:
        return 0.0
    return 20.0 if (deck == cards.WEAPON_DECK) == (wants_weapon or mind.chasing > 0) else 2.0


@rule
def _weigh_hint(mind: Mind, card: int, seat: int) -> float:
    chance, guilty = mind.private[seat], has(mind.learned[state.GUILTY], seat)
    if card == cards.HERO:  # a guilty seat may be the convert, and is certain to be in a chase
        if mind.role != roles.EXPLORER or has(mind.learned[state.HERO_MISSED], seat):
            return 0.0
        return 3.0 if guilty or (mind.chasing and has(mind.claims[seat, state.DEAD], mind.unmasked)) else 0.0
    if card == cards.SUSPECT:
        if guilty or has(mind.learned[state.CLEAR], seat) or not has(mind.party, seat):
            return 0.0
        return float(100 * chance * chance + mind.chasing)
    if mind.chasing or mind.role == roles.MASTERMIND:
        return 0.0
    return 200 * chance if chance > (0.2 if mind.rounds_left > 2 else 0.02) else 0.0


@rule
def _weigh_interference(mind: Mind, config: Config, card: int, seat: int) -> float:
    hostile = mind.role != roles.EXPLORER
    if card == cards.CONFISCATE:
        hiding = has(mind.said_have[seat], moves.HAVE_WEAPON) and not mind.shown[seat]
        if hostile:
            return 0.0 if has(mind.learned[state.GUILTY], seat) else 3.0 if hiding else 0.05 * mind.hand_size[seat]
        return 6.0 if mind.blame[seat] > 0.45 else 0.0  # take its armour before the strike
    if card == cards.RESHUFFLE:
        on_show = 0
        for other in range(1, config.players):
            on_show += count(mind.shown[other])
        empty_handed = not holding(mind, cards.ANY_WEAPON | (1 << cards.SUSPECT) | (1 << cards.CHECK_BODY))
        return 2.0 if empty_handed and on_show >= (1 if hostile else 3) else 0.0
    if mind.phase == state.INSTANT:  # wait for step 4 to see who barricades, unless another card needs that step
        return 2.0 if hostile and has(mind.planning, state.BARRICADE) else 0.0
    if not hostile:  # keep a seat that is nearly certain to be guilty from coming back
        return 3.0 if mind.victim != NONE and mind.blame[mind.victim] > 0.8 else 0.0
    return 30.0 if mind.marks[features.BARRICADING] else 1.0 if mind.victim != NONE and mind.blame[mind.victim] else 0.0


@rule
def wants_mercy(mind: Mind) -> bool:
    """Whether it wants the victim to live."""
    if mind.victim == NONE:
        return False
    return bool(mind.blame[mind.victim] < (0.15 if mind.role == roles.EXPLORER else 1e-9))


@rule
def weigh_face_down(mind: Mind, config: Config, action: int) -> float:
    card, seat = config.subject[action], config.target[action]
    if action == moves.PASS_ACTION:
        return 1.0
    if card == cards.BLUFF:  # cover for a door, or for a check that it will invent
        return 0.06 if mind.role == roles.EXPLORER else 0.3
    if mind.phase == state.INSTANT and (has(mind.planning, state.EXECUTE) or mind.urge > 0):
        return 0.0  # an execution would waste it
    if card >= cards.SMART_SEARCH:
        return _weigh_search(mind, config, card, config.second_subject[action])
    if card == cards.MERCY:
        return 10.0 if wants_mercy(mind) and not mind.deeds[mind.victim, state.WAS_STRUCK] else 0.0
    if card >= cards.CLOSE_DOOR:
        return _weigh_interference(mind, config, card, seat)
    return _weigh_hint(mind, card, seat)


@rule
def _expendability(mind: Mind, config: Config, card: int) -> float:
    """A weight that prefers the card which it can best do without."""
    if card == cards.BREAK_OBSTACLE:
        return 1.0
    last_guard = has(config.guards, card) and holding(mind, config.guards) == 1
    return float((0.01 if last_guard else 0.2) / (1 + config.attack[card] + config.defence[card]) ** 2)


@rule
def weigh_use(mind: Mind, config: Config, action: int) -> float:
    """A `use CARD`, against a weight of 1 for passing."""
    card, phase, hostile = config.subject[action], mind.phase, mind.role != roles.EXPLORER
    if action == moves.PASS_ACTION:
        return 1.0
    if phase == state.SPRINT:  # kept for its bonus point, unless the party is short of time
        return URGENT if not hostile and mind.rooms + mind.setbacks >= mind.rounds_left else 0.0
    if phase == state.OBSTACLE:  # a lost search is not worth a weapon, or the last way out of a locked room
        if card != cards.BREAK_OBSTACLE or mind.chasing:
            return 0.0
        return 0.2 if hostile else 6.0 if mind.deck[cards.SEARCH_DECK] or mind.rounds_left < 4 else 0.3
    if phase == state.BARRIER:
        behind = mind.rooms + mind.setbacks >= mind.rounds_left
        return 0.0 if hostile else (URGENT * 100 if behind else 20.0) * _expendability(mind, config, card)
    if phase == state.DOOR and mind.role == roles.MASTERMIND and (mind.victim == 0 or has(cards.JOKERS, card)):
        return 0.0 if config.monster_spares else URGENT  # better to play dead than to show itself
    return URGENT**3 * _expendability(mind, config, card)  # its life is at stake


@rule
def weigh_summons(mind: Mind, config: Config, action: int) -> float:
    card = config.subject[action]
    if card == cards.TENTACLES or card == cards.OBSTACLES:
        return URGENT
    if card == cards.WEIGHT_LIMIT:  # first, so that what follows finds them unarmed
        return 10 * URGENT
    if card == cards.REDO:
        return URGENT if mind.rooms < config.chase_rooms else 0.0
    if card == cards.HEAL:
        return 100.0 if mind.wounded else 0.0
    return 1.0  # `nothing` is as good as a pass
