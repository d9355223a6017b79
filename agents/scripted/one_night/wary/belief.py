"""Who holds a wolf? Bayes' rule over which seats have a reason to lie.

A hypothesis names the dealt wolves, and whether those that confess are telling the truth. It may add a `taker`, which
swapped for a wolf, and a `rogue`, which is no wolf but not on the village's side. The other seats' stories are laid out
with the deck's cards. A contradiction always costs more than the lie would, so no story is safe for being absurd.
"""

from hiddenroles.agents.scripted.one_night.belief import (
    assume_card,
    assume_looks,
    assume_swaps,
    deal_wolves,
    holders,
    is_possible,
)
from hiddenroles.agents.scripted.one_night.mind import GUESS, UNDEALT, WOLF, WOLVES_DEALT, Belief, World, kind_of
from hiddenroles.agents.scripted.one_night.wary.mind import WaryMind
from hiddenroles.envs.core.arithmetic import count, has, lowest, only
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import roles
from hiddenroles.envs.one_night.config import Config

PRIVATE, PUBLIC, POSING = range(3)  # from what the player knows; from the talk alone; and were its own story true

_SELF_DOUBT = 1e-7  # the chance of a contradiction in what the player saw; a swap that nobody reported can cause it
_NEGLIGIBLE = 0.01  # a hypothesis with less than this share of the weight so far is dropped
_OPINION = 0.2  # how much likelier a sincere opinion is to be right than wrong
_BETRAYAL = 0.4  # how often a wolf turns on its partner, as a share of how often a sincere seat would
_BACKING = 2.0  # how much readier it is to name its partner's card unheard, since the partner will agree
_INFORMED = 2.0  # how much readier a wolf that saw the spares is to claim one, and how much less to claim another
_EXPOSED = 50.0  # how much readier it is to confess once a seat that robbed it has claimed the swap


@rule
def _prepare(mind: WaryMind, config: Config, private: bool) -> None:
    mind.looked = mind.swapped = mind.opined = 0
    for seat in range(config.players):
        story = mind.stories[seat]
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
def _weigh_wolves(mind: WaryMind, config: Config, wolves: int, owning: int, judged: int) -> float:
    """The chance of the dealt wolves' words. Those in `owning` are telling the truth."""
    weight, seats = 1.0, wolves & judged
    while seats:
        seat = lowest(seats)
        seats &= seats - 1
        story, conduct = mind.stories[seat], mind.conduct[seat]
        if has(owning, seat):
            weight *= conduct.if_owning_up
            continue
        weight *= story.if_lying
        named = story.saw_seat if story.saw_seat != NONE else story.took_seat
        if named != NONE and has(wolves, named):
            weight *= _BETRAYAL / 2 if kind_of(config, story.saw_role) == WOLF else _BACKING if conduct.guessed else 1.0
        if conduct.target != NONE and has(wolves, conduct.target):
            weight *= _BETRAYAL
    return weight


@rule
def _assume_reports(mind: WaryMind, world: World, config: Config, sincere: int, private: bool) -> None:
    """Looks, and then swaps in the order of the night."""
    looking, swapping = (sincere | private) & mind.looked, (sincere | private) & mind.swapped
    early = late = 0
    if swapping & swapping - 1:
        early, late = holders(world, config, roles.ZOMBIE), holders(world, config, roles.VAMPIRE)
    while looking | swapping:
        seat = lowest(looking or swapping & early or swapping & ~late or swapping)
        own = private and seat == 0
        story, doubt = mind.truth if own else mind.stories[seat], _SELF_DOUBT if own else mind.conduct[seat].doubt
        if looking:
            looking ^= only(seat)
            assume_looks(world, config, story, doubt)
        else:
            swapping ^= only(seat)
            assume_swaps(world, config, seat, story, doubt)


@rule
def _record(mind: WaryMind, belief: Belief, weight: float, sincere: int, holding: int, tanners: int) -> None:
    """Add a hypothesis in which `holding` are the seats that hold wolves now."""
    if mind.shown_wolves & ~holding | mind.shown_others & holding:
        weight *= 1e-3
    speakers = sincere & mind.opined
    while speakers:
        story = mind.stories[lowest(speakers)]
        speakers &= speakers - 1
        if story.accused & holding or (story.peace and not holding):
            weight *= 1 + _OPINION * mind.style.trust
        if story.vouched & holding:
            weight /= 1 + _OPINION * mind.style.trust
    belief.total += weight
    belief.peace += 0.0 if holding else weight
    while holding:
        belief.wolf[lowest(holding)] += weight
        holding &= holding - 1
    while tanners:
        belief.tanner[lowest(tanners)] += weight
        tanners &= tanners - 1


@rule
def _consider(
    mind: WaryMind, config: Config, belief: Belief, private: bool, sincere: int, taker: int, role: int
) -> None:
    """Finish the hypothesis that `GUESS` has begun. `role` is the taker's."""
    world: World = mind.worlds[GUESS]
    floor = _NEGLIGIBLE * belief.total / (_EXPOSED if mind.confessing else 1.0)
    seats = sincere & mind.claiming
    while seats and world.weight > floor:
        seat = lowest(seats & ~mind.ambiguous or seats)  # a claim that fits several roles takes what is left
        seats ^= only(seat)
        assume_card(world, seat, mind.stories[seat].could_be & ~config.groups.wolves, mind.conduct[seat].doubt)
    if world.weight <= floor:
        return
    informed = (
        mind.claiming & ~sincere & ~only(0)
        if not config.roles & config.groups.wolves & ~config.groups.shown_spares
        else 0
    )
    while informed:
        seat = lowest(informed)
        informed &= informed - 1
        if world.card[seat] == WOLF:
            world.weight *= _INFORMED if mind.stories[seat].could_be & world.roles_left else 1 / _INFORMED
    _assume_reports(mind, world, config, sincere, private)
    if world.weight <= floor:
        return
    holding = holders(world, config, WOLF)
    tanners = holders(world, config, roles.TANNER) if mind.copies[roles.TANNER] else 0
    if taker == NONE:
        _record(mind, belief, world.weight, sincere, holding, tanners)
    elif not has(config.groups.swaps_with_seat, role):
        share = (mind.copies[WOLF] - count(holding)) / config.spares
        _record(mind, belief, world.weight * share, sincere, holding | only(taker), tanners)
    else:
        victims = holding
        while victims:
            victim = lowest(victims)
            victims &= victims - 1
            weight = world.weight / (config.players - 1)
            if has(mind.confessing, victim) and mind.stories[taker].took_seat == victim:
                weight *= _EXPOSED
            _record(mind, belief, weight, sincere, holding ^ only(victim) | only(taker), tanners)


@rule
def _consider_rogues(
    mind: WaryMind,
    config: Config,
    belief: Belief,
    private: bool,
    weight: float,
    sincere: int,
    suspects: int,
    taker: int,
    role: int,
) -> None:
    """Try no rogue, and then each of `suspects` as one."""
    cards = config.roles & ~config.groups.wolves & ~config.groups.village_side
    rogue, rogues = NONE, suspects if cards else 0
    while True:
        mind.worlds[GUESS] = mind.worlds[WOLVES_DEALT]
        world: World = mind.worlds[GUESS]
        world.weight *= weight
        if taker != NONE:
            assume_card(world, taker, only(role), 0.0)
        if rogue != NONE:
            world.weight *= mind.stories[rogue].if_tanner
            assume_card(world, rogue, cards, 0.0)
        _consider(mind, config, belief, private, sincere if rogue == NONE else sincere & ~only(rogue), taker, role)
        if not rogues:
            return
        rogue = lowest(rogues)
        rogues &= rogues - 1


@rule
def _consider_takers(
    mind: WaryMind, config: Config, belief: Belief, private: bool, weight: float, sincere: int, wolves: int, judged: int
) -> None:
    """Try no taker, and then each of the `judged` seats as one, with each role that could have reached a wolf."""
    suspects = judged & ~wolves
    _consider_rogues(mind, config, belief, private, weight, sincere, suspects, NONE, NONE)
    cards = config.groups.swaps_with_seat if wolves else 0
    cards |= config.groups.swaps_with_spare & ~config.groups.swaps_with_seat if count(wolves) < mind.copies[WOLF] else 0
    cards &= config.roles & ~config.groups.wolves
    while cards:
        role = lowest(cards)
        cards &= cards - 1
        for taker in range(config.players):
            if has(suspects, taker):
                rest, lying = ~only(taker), weight * mind.stories[taker].if_lying
                _consider_rogues(mind, config, belief, private, lying, sincere & rest, suspects & rest, taker, role)


@rule
def infer(mind: WaryMind, config: Config, belief: Belief, viewpoint: int) -> None:
    """Fill `belief`. `judge_all` must have been called."""
    for seat in range(config.players):
        belief.wolf[seat] = belief.tanner[seat] = 0.0
    belief.peace, belief.total = 0.0, 1e-300
    private, everyone = viewpoint == PRIVATE, only(config.players) - 1
    judged, suspects = everyone ^ private, everyone ^ (viewpoint != PUBLIC)
    _prepare(mind, config, private)
    for wolves in range(0, everyone + 1, 2 if viewpoint == POSING else 1):
        if not is_possible(mind, config, wolves, private):
            continue
        deal_wolves(mind, config, wolves, private)
        owning = 0
        while mind.worlds[WOLVES_DEALT].weight:
            weight, sincere = (
                _weigh_wolves(mind, config, wolves, owning, judged),
                judged & ~wolves & ~mind.confessing | owning,
            )
            _consider_takers(mind, config, belief, private, weight, sincere, wolves, suspects)
            if owning == wolves & judged & mind.confessing:
                break
            owning = wolves & judged & mind.confessing
    for seat in range(config.players):
        belief.wolf[seat] /= belief.total
        belief.tanner[seat] /= belief.total
    belief.peace /= belief.total
