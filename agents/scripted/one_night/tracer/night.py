"""Tracing the cards of one deal through the night.

A true story fixes its seat's move, and must match what that seat would have seen. Any other move is tried every way.
"""

from hiddenroles.agents.scripted.one_night.aims import OWN_DEATH, VILLAGE, WOLVES
from hiddenroles.agents.scripted.one_night.mind import Story
from hiddenroles.agents.scripted.one_night.tracer.mind import (
    HUNTED,
    NO_STORY,
    SINCERE,
    Cards,
    Step,
    TracerMind,
    motive_of,
)
from hiddenroles.envs.core.arithmetic import count, has, lowest, only, seat_at
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.one_night import moves, roles
from hiddenroles.envs.one_night.config import Config

_PATIENCE = 1000  # branches, after each run of which the search turns coarser; this bounds its time on any deck
_OPINION = 0.2  # how much likelier a sincere opinion is to be right than wrong
_BETRAYAL = 0.4  # how often a deceiver turns on a seat that it saw wake, as a share of how often a sincere seat would
_CHANGES_SIDE = 0.35  # a guess at how often a changeling does, which the night then corrects


@inlined
def thinned(mind: TracerMind, weight: float, ceiling: float) -> float:
    """The weight to go on with, or 0 to drop the branch. One light branch in several stands in for all of them."""
    floor = mind.grain * mind.total + mind.least
    if weight * ceiling < floor:
        mind.owed += weight * ceiling
        if mind.owed < floor:
            return 0.0
        mind.owed, weight = mind.owed - floor, floor / ceiling
    mind.followed += 1
    if mind.followed == _PATIENCE:
        mind.grain, mind.least, mind.followed = mind.grain * 1.5, mind.least * 10, 0
    return weight


@inlined
def expected_words(mind: TracerMind, config: Config, seat: int, truthful: int, role: int) -> float:
    """The chance of a seat's words. A changeling's depends on the card that it will see."""
    if not has(mind.changelings, role):
        return float(mind.words[seat, truthful, motive_of(config, role)])
    return float(mind.words[seat, truthful, SINCERE] + _CHANGES_SIDE * mind.words[seat, truthful, HUNTED])


@inlined
def _story_of(mind: TracerMind, seat: int) -> Story:
    return mind.nights[seat if has(mind.truthful, seat) else NO_STORY]


@rule
def _wakings_fit(mind: TracerMind, config: Config) -> bool:
    awake = masons = 0
    for seat in range(config.players):
        awake |= has(config.groups.wakers, mind.deal[seat]) << seat
        masons |= has(config.groups.masons, mind.deal[seat]) << seat
    for seat in range(config.players):
        story = _story_of(mind, seat)
        if story.awake & ~awake or story.partners & ~masons or (story.alone and masons != only(seat)):
            return False
        if story.spare != NONE and has(config.groups.lone_wolves, mind.deal[seat]) and awake != only(seat):
            return False
    return True


@rule
def _add_step(mind: TracerMind, config: Config, steps: int, order: int, seat: int, second: bool) -> None:
    """Seats that share an hour move in their order at the table."""
    order = order * config.players + seat_at(mind.place, seat, config.players)
    while steps and mind.steps[steps - 1].order > order:
        mind.steps[steps] = mind.steps[steps - 1]
        steps -= 1
    step = mind.steps[steps]
    step.order, step.seat, step.second = order, seat, second


@rule
def _lay_out(mind: TracerMind, config: Config) -> int:
    """Put the deal on the table and list the moves that matter. Returns how many there are."""
    cards: Cards = mind.cards[0]
    steps, place = 0, config.players
    for column in range(count(config.roles)):
        for _ in range(mind.left[config.column_role[column]]):
            cards.card[place] = config.column_role[column]
            place += 1
    for seat in range(config.players):
        role, story = int(mind.deal[seat]), _story_of(mind, seat)
        cards.card[seat] = cards.seen[seat] = role
        if has(mind.movers, role) or story.saw_seat != NONE or story.spare != NONE:
            _add_step(mind, config, steps, mind.order[role], seat, False)
            steps += 1
        if role == roles.ZOMBIE:
            _add_step(mind, config, steps, mind.second_order, seat, True)
            steps += 1
    return steps


@inlined
def _tells_move(mind: TracerMind, config: Config, step: Step, story: Story) -> bool:
    """Whether the story leaves no choice of move. A swap with a spare leaves the choice of spare."""
    role, own = mind.deal[step.seat], mind.own_night != 0 and step.seat == 0
    if not step.second and (story.drew != NONE or role == roles.ZOMBIE or (own and mind.drew_unseen != 0)):
        return False
    looked = story.saw_seat != NONE or (story.spare != NONE and not has(config.groups.shown_spares, role))
    return own or looked or story.took_seat != NONE or story.switched != 0


@rule
def _begin(mind: TracerMind, config: Config, step: Step) -> None:
    """The action before the first swap stands for the move that was told, or else for moving no card."""
    story, first = _story_of(mind, step.seat), config.first[moves.SWAP]
    step.action, step.stop = first - 1, config.first[moves.HIDE]
    step.told = _tells_move(mind, config, step, story)
    if step.told:
        step.stop = first
    elif not step.second and (story.drew != NONE or (step.seat == 0 and mind.own_night and mind.drew_unseen)):
        step.action, step.stop = config.first[moves.SWAP_SPARE], config.first[moves.SWAP_SPARE + 1]


@rule
def _chance_of_spares(config: Config, cards: Cards, story: Story) -> float:
    """That a seat which sees as many spares as the story names would see those."""
    chance, taken, unseen = 1.0, 0, config.spares
    for role in (story.spare, story.second_spare, story.third_spare):
        if role != NONE:
            found = 0
            for spare in range(config.spares):
                found |= (cards.card[config.players + spare] == role) << spare
            found &= ~taken
            if not found:
                return 0.0
            chance, taken, unseen = chance * count(found) / unseen, taken | only(lowest(found)), unseen - 1
    return chance * (2 if story.second_spare != NONE and story.second_spare != story.spare else 1)


@inlined
def _exchange(cards: Cards, first: int, second: int) -> None:
    cards.card[first], cards.card[second] = cards.card[second], cards.card[first]


@rule
def _make_move(mind: TracerMind, config: Config, cards: Cards, step: Step, ability: int, action: int) -> float:
    """Change the cards, and return the chance of what the story says that the move showed."""
    seat, players, story = step.seat, config.players, _story_of(mind, step.seat)
    chance, place, named = 1.0, NONE, NONE
    if story.spare != NONE and (step.second or mind.deal[seat] != roles.ZOMBIE):
        chance = _chance_of_spares(config, cards, story)
    if action >= config.first[moves.SWAP]:
        kind = config.kind[action]
        if kind == moves.SWAP_SPARE:
            place, named = players + config.subject[action], NONE if step.second else story.drew
        elif kind == moves.SWAP:
            place = seat_at(seat, config.target[action], players)
        else:
            first = seat_at(seat, config.target[action], players)
            _exchange(cards, first, seat_at(seat, config.second_target[action], players))
    elif not step.told:
        return chance
    elif story.took_seat != NONE:
        place, named = story.took_seat, story.took_role
    elif story.switched:
        _exchange(cards, lowest(story.switched), lowest(story.switched & story.switched - 1))
    elif story.saw_seat != NONE and cards.card[story.saw_seat] != story.saw_role:
        return 0.0
    if place != NONE:
        _exchange(cards, seat, place)
        if not has(config.groups.swaps_unseen, ability):
            cards.seen[seat] = cards.card[seat]
    return chance if named == NONE or cards.card[seat] == named else 0.0


@rule
def _weigh_speakers(mind: TracerMind, config: Config, cards: Cards, holding: int) -> float:
    """What is known only at dawn: each changeling's motive, and whose opinions are right."""
    weight, groups, trust = 1.0, config.groups, 1 + _OPINION * mind.style.trust
    for seat in range(config.players):
        role, seen, truthful = int(mind.deal[seat]), int(cards.seen[seat]), int(has(mind.truthful, seat))
        if has(groups.sees_own_card, role):
            seen = int(cards.card[seat])
            if _story_of(mind, seat).became != NONE and _story_of(mind, seat).became != seen:
                return 0.0
        if seat == 0 and mind.own_night:
            continue
        if has(mind.changelings, role):
            weight *= mind.words[seat, truthful, motive_of(config, seen)]
            weight /= expected_words(mind, config, seat, truthful, role)
        story, target = mind.stories[seat], mind.conduct[seat].target
        if has(groups.village_side, seen):
            weight *= trust if story.accused & holding or (story.peace and not holding) else 1.0
            weight *= 1 / trust if story.vouched & holding else 1.0
        elif target != NONE and has(groups.wakers | groups.sees_wolves, role) and has(groups.wolves, mind.deal[target]):
            weight *= _BETRAYAL if has(holding, target) and not truthful else 1.0
    return weight


@rule
def _record(mind: TracerMind, config: Config, cards: Cards) -> None:
    groups, holding, tanners = config.groups, 0, 0
    for seat in range(config.players):
        holding |= has(groups.wolves, cards.card[seat]) << seat
        tanners |= has(groups.tanners, cards.card[seat]) << seat
    if mind.shown_wolves & ~holding | mind.shown_others & holding:
        return
    weight = cards.weight * _weigh_speakers(mind, config, cards, holding)
    belief = mind.by_aim[OWN_DEATH if tanners & 1 else WOLVES if has(groups.wolf_side, cards.card[0]) else VILLAGE]
    mind.total += weight
    belief.total += weight
    belief.peace += 0.0 if holding else weight
    while holding:
        belief.wolf[lowest(holding)] += weight
        holding &= holding - 1
    while tanners:
        belief.tanner[lowest(tanners)] += weight
        tanners &= tanners - 1


@rule
def trace_night(mind: TracerMind, config: Config, weight: float) -> None:
    """Add every night that can follow `mind.deal` to `mind.by_aim`."""
    if mind.wakings_told and not _wakings_fit(mind, config):
        return
    steps, done = _lay_out(mind, config), 0
    mind.cards[0].weight = weight
    if not steps:
        _record(mind, config, mind.cards[0])
        return
    _begin(mind, config, mind.steps[0])
    while done >= 0:
        step = mind.steps[done]
        if step.action == step.stop:
            done -= 1
            continue
        action, ability = step.action, int(mind.cards[done].seen[step.seat] if step.second else mind.deal[step.seat])
        step.action += 1
        ability = roles.VILLAGER if step.second and ability == roles.ZOMBIE else ability
        if action < config.first[moves.SWAP]:
            chance = 1.0 if step.told else mind.stays[ability]
        else:
            chance = mind.move_chance[ability, config.kind[action]]
            step.action = step.action if chance else config.first[config.kind[action] + 1]
        weight = thinned(mind, mind.cards[done].weight * chance, 1.0) if chance > 1e-6 else 0.0
        if not weight:
            continue
        mind.cards[done + 1] = mind.cards[done]
        cards: Cards = mind.cards[done + 1]
        cards.weight = weight * _make_move(mind, config, cards, step, ability, action)
        if cards.weight and done + 1 == steps:
            _record(mind, config, cards)
        elif cards.weight:
            done += 1
            _begin(mind, config, mind.steps[done])
