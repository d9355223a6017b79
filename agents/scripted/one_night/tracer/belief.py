"""Who holds a wolf? Bayes' rule over the deals, and over which stories are true.

The search guesses each seat's dealt role in turn, and traces each whole deal through the night. Light branches are
sampled, not dropped, so that a large table costs accuracy and not time.
"""

from hiddenroles.agents.scripted.one_night.aims import VILLAGE, aim_by_card
from hiddenroles.agents.scripted.one_night.mind import Belief, Story, clear
from hiddenroles.agents.scripted.one_night.tracer.mind import NO_STORY, Guess, TracerMind
from hiddenroles.agents.scripted.one_night.tracer.night import expected_words, thinned, trace_night
from hiddenroles.envs.core.arithmetic import count, has, only
from hiddenroles.envs.core.structs import EVERYONE, NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import moves, roles
from hiddenroles.envs.one_night.config import Config

_GRAIN = 0.05  # a branch is sampled if it weighs less than this share of the nights so far
_LEAST = 1e-8  # or this share of the most that they could all weigh
_FOR_PEACE = 2.0  # a wary player overrates peace this much, or its doubts would spoil a vote that needs every seat


@rule
def _chance_of_move(mind: TracerMind, config: Config, story: Story, role: int) -> float:
    """That `role` makes the move which the story tells of. The night counts a swap with a spare."""
    if story.saw_seat != NONE:
        kind = moves.LOOK
    elif story.took_seat != NONE:
        kind = moves.SWAP
    elif story.switched:
        kind = moves.SWITCH
    elif story.spare != NONE and not has(config.groups.shown_spares, role):
        one = story.second_spare == NONE and mind.move_share[role, moves.LOOK_SPARE] > 0
        return 0.5 if role == roles.ZOMBIE else mind.move_share[role, moves.LOOK_SPARE if one else moves.LOOK_SPARES]
    else:
        return 1.0
    return 0.5 / config.players if role == roles.ZOMBIE else float(mind.move_chance[role, kind])


@rule
def _add_guess(mind: TracerMind, config: Config, seat: int, role: int, truthful: bool, chance: float) -> None:
    if chance <= 0:
        return
    place, story = mind.guess_count[seat], mind.nights[seat]
    mind.guess_count[seat] += 1
    mind.fit[seat, config.role_column[role]] += chance
    while place and mind.guesses[seat, place - 1].chance < chance:
        mind.guesses[seat, place] = mind.guesses[seat, place - 1]
        place -= 1
    guess: Guess = mind.guesses[seat, place]
    guess.role, guess.truthful, guess.chance, guess.seat = role, truthful, chance, NONE
    if truthful and has(mind.first_comers, role):
        looked = story.saw_seat != NONE
        guess.seat, guess.card = (story.saw_seat, story.saw_role) if looked else (story.took_seat, story.took_role)
        guess.seat = NONE if guess.card == NONE else guess.seat


@rule
def _possible_roles(mind: TracerMind, config: Config, seat: int) -> int:
    """By what the player was shown of the deal."""
    groups, truth, possible = config.groups, mind.truth, config.roles
    if mind.dealt[seat] != NONE:
        return only(mind.dealt[seat])
    if mind.woke:
        possible &= groups.wakers if has(truth.awake, seat) else ~groups.wakers
    if has(groups.masons, truth.role):
        possible &= groups.masons if has(truth.partners, seat) else ~groups.masons
    return int(possible)


@rule
def _list_guesses(mind: TracerMind, config: Config, seat: int, private: bool) -> None:
    story, possible = mind.nights[seat], _possible_roles(mind, config, seat) if private else config.roles
    mind.guess_count[seat] = 0
    for column in range(count(config.roles)):
        mind.fit[seat, column] = 0.0
    if private and seat == 0:
        _add_guess(mind, config, 0, mind.truth.role, True, 1.0)
        return
    fitting = 0 if story.inconsistent else story.could_be
    for column in range(count(config.roles)):
        role = int(config.column_role[column])
        if has(possible & fitting, role):
            chance = expected_words(mind, config, seat, 1, role) * _chance_of_move(mind, config, story, role)
            _add_guess(mind, config, seat, role, True, chance)
        if has(possible, role) and (seat != 0 or (not fitting and has(config.groups.village_side, role))):
            chance = 1.0 if role == roles.CIA and not story.could_be else expected_words(mind, config, seat, 0, role)
            _add_guess(mind, config, seat, role, False, chance)


@rule
def _prepare(mind: TracerMind, config: Config, private: bool) -> None:
    for role in range(roles.MAX_ROLES):
        mind.left[role], mind.kept[role] = mind.in_deck[role], 0
    for place in range(config.players, config.players + config.spares):
        if private and mind.dealt[place] != NONE:
            mind.kept[mind.dealt[place]] += 1
    clear(mind.nights[NO_STORY])
    mind.own_night, mind.wakings_told = private, config.groups.lone_wolves != 0
    for seat in range(config.players):
        mind.nights[seat] = mind.truth if private and seat == 0 else mind.stories[seat]
        story = mind.nights[seat]
        mind.wakings_told |= (story.awake | story.partners | story.alone) != 0 and not (private and seat == 0)
        _list_guesses(mind, config, seat, private)
    for aim in range(len(mind.by_aim)):
        belief = mind.by_aim[aim]
        belief.total = belief.peace = 0.0
        for seat in range(config.players):
            belief.wolf[seat] = belief.tanner[seat] = 0.0


@rule
def _enter(mind: TracerMind, config: Config, seat: int, weight: float) -> None:
    mind.tried[seat], mind.weight[seat], mind.allowed[seat] = 0, weight, EVERYONE
    for earlier in range(seat):
        guess: Guess = mind.guesses[earlier, mind.tried[earlier] - 1]
        if guess.seat == seat:
            mind.allowed[seat] &= only(guess.card)
    ceiling, columns = 1.0, count(config.roles)
    for later in range(seat + 1, config.players):
        most = 0.0
        for column in range(columns):
            most += mind.fit[later, column] * mind.left[config.column_role[column]]
        ceiling *= most
    mind.ceiling[seat] = ceiling


@rule
def _search(mind: TracerMind, config: Config, private: bool) -> None:
    """With `private`, from all that the player knows. Without, from the talk alone, were its own story true."""
    _prepare(mind, config, private)
    seat, mind.followed = 0, 0
    _enter(mind, config, seat, 1.0)
    mind.total, mind.owed, mind.grain, mind.least = 0.0, 0.0, _GRAIN, _LEAST * mind.ceiling[0] + 1e-300
    while True:
        if mind.tried[seat] == mind.guess_count[seat]:
            if seat == 0:
                return
            seat -= 1
            mind.left[mind.deal[seat]] += 1
            continue
        guess: Guess = mind.guesses[seat, mind.tried[seat]]
        mind.tried[seat] += 1
        role = guess.role
        if mind.left[role] <= mind.kept[role] or not has(mind.allowed[seat], role):
            continue
        if 0 <= guess.seat < seat and mind.deal[guess.seat] != guess.card:
            continue
        weight = thinned(mind, mind.weight[seat] * mind.left[role] * guess.chance, mind.ceiling[seat])
        if not weight:
            continue
        mind.deal[seat], mind.truthful = role, mind.truthful & ~only(seat) | guess.truthful << seat
        mind.left[role] -= 1
        if seat == config.players - 1:
            trace_night(mind, config, weight)
            mind.left[role] += 1
        else:
            seat += 1
            _enter(mind, config, seat, weight)


@rule
def _condition(mind: TracerMind, config: Config, nights: Belief, belief: Belief) -> None:
    scale = 1 / (nights.total + 1e-300)
    belief.peace = nights.peace * scale * (_FOR_PEACE if mind.style.wary else 1.0)
    for seat in range(config.players):
        belief.wolf[seat], belief.tanner[seat] = nights.wolf[seat] * scale, nights.tanner[seat] * scale


@rule
def infer_aim(mind: TracerMind, config: Config) -> tuple[int, float]:
    """The aim of the card that it most likely holds now, and that chance. `mind.private` is its belief if so."""
    _search(mind, config, True)
    aim = aim_by_card(mind, config)
    for other in range(len(mind.by_aim)):
        aim = other if mind.by_aim[other].total > mind.by_aim[aim].total else aim
    _condition(mind, config, mind.by_aim[aim], mind.private)
    return aim, mind.by_aim[aim].total / (mind.total + 1e-300)


@rule
def infer_as_villager(mind: TracerMind, config: Config) -> None:
    """Fill `mind.public` with what it would believe if its story were true, and it held a village card."""
    _search(mind, config, False)
    _condition(mind, config, mind.by_aim[VILLAGE], mind.public)
