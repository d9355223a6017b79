"""Who holds a wolf? Bayes' rule over which seats are lying.

A hypothesis names the seats that were dealt wolves, and at most one odd seat: another liar, or a wolf that
is telling the truth. Everyone else's story is laid out with the deck's cards, swaps included. A story that
does not fit makes the hypothesis unlikely, which is how contradictions are noticed.
"""

import numpy as np

from hiddenroles.agents.scripted.one_night.mind import (
    GUESS,
    UNDEALT,
    WOLF,
    WOLVES_DEALT,
    Belief,
    Mind,
    Story,
    World,
    kind_of,
)
from hiddenroles.envs.core.arithmetic import count, has, lowest, only
from hiddenroles.envs.core.structs import MAX_PLACES, NONE
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.one_night import roles
from hiddenroles.envs.one_night.config import Config

NO_ODD_SEAT, HONEST_WOLF, NEW_WOLF, TANNER, MADMAN = range(5)  # why a seat is odd; a NEW_WOLF swapped for its wolf

_DOUBT = 0.01  # the chance of a contradiction in the story of a seat that is not lying
_SELF_DOUBT = 1e-5  # of one in what the player saw; a swap that nobody reported can cause it
_NEGLIGIBLE = 1e-3  # a hypothesis with less than this share of the weight so far is dropped
_OPINION = 0.2  # how much likelier a sincere opinion is to be right than wrong
_SHARES = np.arange(MAX_PLACES + 1)[:, None] / np.arange(MAX_PLACES + 1).clip(1)  # [a, b] a / b, without the wait


@inlined
def assume_card(world: World, place: int, possible: int, doubt: float) -> None:
    """The card at `place` is one of `possible`."""
    card = world.card[place]
    if card != NONE:
        world.weight *= 1.0 if has(possible, card) else doubt
        return
    possible &= world.roles_left
    if not possible:
        world.weight *= doubt
        return
    card, copies = lowest(possible), 0
    while possible:
        copies += world.left[lowest(possible)]
        possible &= possible - 1
    world.weight *= _SHARES[copies, world.unplaced]
    world.card[place] = card
    world.left[card] -= 1
    world.roles_left ^= (world.left[card] == 0) << card
    world.unplaced -= 1


@rule
def _assume_spare(world: World, config: Config, role: int, other_than: int, doubt: float) -> int:
    """Some spare is `role`. Returns its place."""
    found = NONE
    for place in range(config.players, config.players + config.spares):
        if place != other_than and (world.card[place] == role or (world.card[place] == NONE and found == NONE)):
            found = place
    if found == NONE:
        world.weight *= doubt
    else:
        assume_card(world, found, only(role), doubt)
    return found


@rule
def assume_looks(world: World, config: Config, story: Story, doubt: float) -> None:
    if story.saw_seat != NONE and story.drew == NONE:  # a zombie looks after cards have moved
        world.weight *= 0.5
        assume_card(world, story.saw_seat, only(kind_of(config, story.saw_role)), doubt)
    if story.spare != NONE and story.drew == NONE:
        world.weight *= 0.5
        first = _assume_spare(world, config, kind_of(config, story.spare), NONE, doubt)
        if story.second_spare != NONE:
            _assume_spare(world, config, kind_of(config, story.second_spare), first, doubt)
    for seat in range(config.players if story.awake else 0):
        if has(story.awake, seat):
            assume_card(world, seat, only(WOLF) | only(roles.CIA), doubt)


@rule
def assume_swaps(world: World, config: Config, seat: int, story: Story, doubt: float) -> None:
    if story.drew != NONE:
        world.weight *= 1 / config.spares
        place = _assume_spare(world, config, kind_of(config, story.drew), NONE, doubt)
        if place != NONE:
            world.card[place], world.card[seat] = world.card[seat], world.card[place]
    if story.took_seat != NONE:
        place = story.took_seat
        assume_card(world, place, only(kind_of(config, story.took_role)), doubt)
        if place == 0 and world.card[0] == WOLF and kind_of(config, story.took_role) != WOLF:
            return  # a report that misnames the player's wolf is no reason to think that it is gone
        world.card[place], world.card[seat] = world.card[seat], world.card[place]


@rule
def _chance_from_liar(mind: Mind, config: Config, story: Story, is_tanner: bool) -> float:
    """How likely a seat with something to hide is to tell this story."""
    if not story.could_be:
        return 1.0 if config.honest or not story.turns else 0.08
    if config.honest:
        return 1e-4
    chance = 0.45 if has(story.could_be, roles.VILLAGER) else 0.3
    if not story.could_be & config.groups.village_side:
        chance = 0.1 if is_tanner else 0.01
    if story.inconsistent:
        chance *= 0.3 if is_tanner else 0.05
    if story.saw_seat != NONE:
        chance *= 0.2
    if story.spare != NONE:
        chance *= 0.1
    if story.took_seat != NONE:
        chance *= 0.4
    if story.drew != NONE:
        chance *= 0.2
    if story.saw_seat != NONE or story.spare != NONE or story.took_seat != NONE:
        chance /= mind.style.trust
    return chance * (0.1 if story.awake else 1.0)


@rule
def _assume_claim(world: World, config: Config, seat: int, story: Story) -> None:
    """The role claimed by a seat that is neither a wolf nor lying."""
    if story.inconsistent:
        world.weight *= _DOUBT
    if story.could_be:
        assume_card(world, seat, story.could_be & ~config.groups.wolves, _DOUBT)
    elif story.turns:
        world.weight *= 0.15 if has(config.roles, roles.CIA) else 0.04


@rule
def _prepare(mind: Mind, config: Config, private: bool) -> None:
    """Work out once what every hypothesis needs."""
    mind.looked = mind.swapped = mind.opined = 0
    for seat in range(config.players):
        story = mind.stories[seat]
        story.if_lying = _chance_from_liar(mind, config, story, False)
        story.if_tanner = _chance_from_liar(mind, config, story, True) if mind.copies[roles.TANNER] else 0.0
        mind.opined |= ((story.accused | story.vouched | story.peace) != 0) << seat
        night = mind.truth if private and seat == 0 else story
        mind.looked |= ((night.saw_seat != NONE) | (night.spare != NONE) | (night.awake != 0)) << seat
        mind.swapped |= ((night.drew != NONE) | (night.took_seat != NONE)) << seat
    world: World = mind.worlds[UNDEALT]
    world.unplaced = config.players + config.spares - mind.copies[WOLF]
    world.roles_left = config.roles & ~config.groups.wolves
    for role in range(roles.MAX_ROLES):
        world.left[role] = mind.copies[role]


@rule
def deal_wolves(mind: Mind, config: Config, wolves: int, private: bool) -> None:
    mind.worlds[WOLVES_DEALT] = mind.worlds[UNDEALT]
    world, spare_wolves = mind.worlds[WOLVES_DEALT], mind.copies[WOLF] - count(wolves)
    world.weight = 2.0 if spare_wolves == 1 and config.spares == 2 else 1.0
    places = wolves | (only(spare_wolves) - 1) << config.players
    for place in range(MAX_PLACES):
        world.card[place] = WOLF if has(places, place) else NONE
    for seat in range(config.players if private or config.deal_shown else 0):
        if mind.dealt[seat] != NONE:
            assume_card(world, seat, only(kind_of(config, mind.dealt[seat])), 0.0)


@rule
def _assume_odd_seat(mind: Mind, world: World, config: Config, wolves: int, seat: int, reason: int) -> float:
    """Returns the chance that it robbed any one wolf."""
    story = mind.stories[seat]
    if reason == HONEST_WOLF:  # a nurarihyon that gave its card away, or a wolf that knows it was robbed
        world.weight *= 0.3 if story.role == roles.NURARIHYON else 0.02
        return 0.0
    world.weight *= story.if_tanner if reason == TANNER else story.if_lying
    if reason != NEW_WOLF:
        assume_card(world, seat, only(roles.TANNER if reason == TANNER else roles.MADMAN), 0.0)
        return 0.0
    assume_card(world, seat, only(roles.THIEF) | only(roles.VAMPIRE) | only(roles.ZOMBIE), 0.0)
    if world.card[seat] == roles.ZOMBIE:
        world.weight *= (mind.copies[WOLF] - count(wolves)) / config.spares
        return 0.0
    world.weight *= count(wolves) / (config.players - 1)
    return 1 / count(wolves) if wolves else 0.0


@inlined
def holders(world: World, config: Config, role: int) -> int:
    seats = 0
    for seat in range(config.players):
        seats |= (world.card[seat] == role) << seat
    return seats


@rule
def _assume_stories(mind: Mind, world: World, config: Config, sincere: int, private: bool) -> None:
    """Looks, then swaps, in the order of the night."""
    looking, swapping = (sincere | private) & mind.looked, (sincere | private) & mind.swapped
    early = late = 0
    if swapping & swapping - 1:
        early, late = holders(world, config, roles.ZOMBIE), holders(world, config, roles.VAMPIRE)
    while looking:
        seat = lowest(looking)
        looking &= looking - 1
        own = private and seat == 0
        assume_looks(world, config, mind.truth if own else mind.stories[seat], _SELF_DOUBT if own else _DOUBT)
    while swapping:
        seat = lowest(swapping & early or swapping & ~late or swapping)
        swapping ^= only(seat)
        own = private and seat == 0
        assume_swaps(world, config, seat, mind.truth if own else mind.stories[seat], _SELF_DOUBT if own else _DOUBT)


@rule
def _weigh_opinions(mind: Mind, world: World, sincere: int, holding: int) -> None:
    speakers = sincere & mind.opined
    while speakers:
        story = mind.stories[lowest(speakers)]
        speakers &= speakers - 1
        for _ in range(count(story.accused & holding) + (story.peace and not holding)):
            world.weight *= 1 + _OPINION * mind.style.trust
        for _ in range(count(story.vouched & holding)):
            world.weight /= 1 + _OPINION * mind.style.trust


@rule
def _consider(mind: Mind, config: Config, belief: Belief, private: bool, wolves: int, odd: int, reason: int) -> None:
    """Add one hypothesis to `belief`."""
    mind.worlds[GUESS] = mind.worlds[WOLVES_DEALT]
    world: World = mind.worlds[GUESS]
    robbed = 0.0 if odd == NONE else _assume_odd_seat(mind, world, config, wolves, odd, reason)
    if world.weight == 0:
        return
    sincere = only(odd) if reason == HONEST_WOLF else 0
    for seat in range(1 if private else 0, config.players):
        if seat != odd and has(wolves, seat):
            world.weight *= mind.stories[seat].if_lying
        elif seat != odd:
            sincere |= only(seat)
            _assume_claim(world, config, seat, mind.stories[seat])
    if world.weight < _NEGLIGIBLE * belief.total:
        return
    _assume_stories(mind, world, config, sincere, private)
    holding = holders(world, config, WOLF) | (only(odd) if reason == NEW_WOLF else 0)
    for _ in range(count(mind.shown_wolves & ~holding | mind.shown_others & holding)):
        world.weight *= _DOUBT
    _weigh_opinions(mind, world, sincere, holding)
    weight, tanners = world.weight, holders(world, config, roles.TANNER) if mind.copies[roles.TANNER] else 0
    belief.peace += 0.0 if holding else weight
    belief.total += weight
    while holding:
        seat = lowest(holding)
        holding &= holding - 1
        belief.wolf[seat] += weight * (1.0 if seat == odd else 1 - robbed)
    while tanners:
        belief.tanner[lowest(tanners)] += weight
        tanners &= tanners - 1


@rule
def is_possible(mind: Mind, config: Config, wolves: int, private: bool) -> bool:
    if not 0 <= mind.copies[WOLF] - count(wolves) <= config.spares:
        return False
    if not private:
        return True
    if mind.woke and wolves & ~(mind.truth.awake | 1):
        return False
    return has(wolves, 0) == (kind_of(config, mind.dealt[0]) == WOLF)


@rule
def _reasons(mind: Mind, config: Config, seat: int, is_wolf: bool) -> int:
    """The set of reasons for which `seat` could be the odd one."""
    if is_wolf:
        claim = mind.stories[seat].role
        return only(HONEST_WOLF) if kind_of(config, claim) == WOLF else 0
    swappers = mind.copies[roles.THIEF] + mind.copies[roles.VAMPIRE] + mind.copies[roles.ZOMBIE]
    tanners, madmen = mind.copies[roles.TANNER], mind.copies[roles.MADMAN]
    return int((swappers > 0) << NEW_WOLF | (tanners > 0) << TANNER | (madmen > 0) << MADMAN)


@rule
def infer(mind: Mind, config: Config, belief: Belief, private: bool) -> None:
    """Fill `belief`, with or without what the player alone knows."""
    for seat in range(config.players):
        belief.wolf[seat] = belief.tanner[seat] = 0.0
    belief.peace = 0.0
    belief.total = 1e-300
    _prepare(mind, config, private)
    for wolves in range(1 << config.players):
        if is_possible(mind, config, wolves, private):
            deal_wolves(mind, config, wolves, private)
            _consider(mind, config, belief, private, wolves, NONE, NO_ODD_SEAT)
            for odd in range(1 if private else 0, config.players):
                reasons = _reasons(mind, config, odd, has(wolves, odd))
                while reasons:
                    _consider(mind, config, belief, private, wolves, odd, lowest(reasons))
                    reasons &= reasons - 1
    for seat in range(config.players):
        belief.wolf[seat] /= belief.total
        belief.tanner[seat] /= belief.total
    belief.peace /= belief.total
