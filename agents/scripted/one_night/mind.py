"""An observation, read into what each seat has claimed and what the player really saw.

Seats are counted from the player, who is seat 0.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from hiddenroles.agents.scripted.reading import Observation, read, read_among, read_choice, read_long_choice
from hiddenroles.agents.scripted.styles import STYLE, Style
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import count, has, only
from hiddenroles.envs.core.structs import MAX_ACTIONS, MAX_PLACES, MAX_SEATS, NONE, Flag, Struct
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.one_night import moves, roles
from hiddenroles.envs.one_night.config import Config
from hiddenroles.envs.one_night.features import acts_in

WOLF = roles.WEREWOLF  # stands for every wolf, since it does not matter which one a seat holds
_TALK_KINDS = len(moves.TALK_KINDS)


class Story(Struct):
    """What one seat has claimed. A role or seat that it has not named is NONE."""

    turns: int  # taken in the talk
    could_be: int  # set of dealt roles that fit its claims; 0 before it claims anything
    inconsistent: Flag  # its claims cannot all be true
    role: int
    saw_seat: int
    saw_role: int
    took_seat: int
    took_role: int
    drew: int  # the role taken from the spares
    spare: int  # a role seen among the spares
    second_spare: int
    third_spare: int  # only in the truth, since no statement names three
    became: int  # its card at the end of the night
    alone: Flag  # it woke as the only mason
    partners: int  # set of seats, like the next four
    switched: int
    awake: int
    accused: int
    vouched: int
    promise: int  # the seat that it says it will vote for
    peace: Flag  # it says that no wolf is seated
    if_lying: float  # the chance of this story from a seat with something to hide
    if_tanner: float  # and from a tanner


class Belief(Struct):
    wolf: Annotated[Array, np.float64, MAX_SEATS]  # [seat] the chance that it holds a wolf now
    tanner: Annotated[Array, np.float64, MAX_SEATS]
    peace: float  # the chance that no wolf is seated
    total: float  # the weight of all hypotheses


class World(Struct):
    """One guess at the cards, while it is being checked."""

    weight: float
    unplaced: int  # cards that are not wolves, and not yet placed
    roles_left: int  # set of the roles among them
    card: Annotated[Array, np.int8, MAX_PLACES]  # [place] a role, or NONE for one of the unplaced
    left: Annotated[Array, np.int8, roles.MAX_ROLES]  # [role] copies among the unplaced


UNDEALT, WOLVES_DEALT, GUESS = range(3)  # each world begins as a copy of the one before


class Mind(Struct):
    """The player's working memory for one decision."""

    style: Annotated[Style, STYLE]
    listed: Annotated[Array, np.uint16, MAX_ACTIONS]  # scratch space for a list of actions
    phase: int
    laps_left: int
    own_card: int
    woke: Flag  # with the wolves, or to see them
    copies: Annotated[Array, np.int64, roles.MAX_ROLES]  # [role] in the deck, with every wolf under WOLF
    dealt: Annotated[Array, np.int64, MAX_PLACES]  # [place] the dealt card if it has been seen, or NONE
    shown_wolves: int  # set of executed seats that held a wolf
    shown_others: int  # and that did not
    stories: Annotated[Sequence[Story], Story, MAX_SEATS]  # [seat] what it has said
    truth: Story  # what the player would say if it told everything
    claimants: Annotated[Array, np.int64, roles.MAX_ROLES]  # [role] how many other seats claim it
    looked: int  # set of seats whose story has a look, or a waking
    swapped: int  # or a swap
    opined: int  # or an opinion
    worlds: Annotated[Array, World, GUESS + 1]
    private: Belief  # from the talk and the truth
    public: Belief  # from the talk alone


@inlined
def kind_of(config: Config, role: int) -> int:
    return WOLF if role != NONE and has(config.groups.wolves, role) else role


@inlined
def role_in(config: Config, column: int) -> int:
    return NONE if column < 0 else int(config.column_role[column])


@rule
def clear(story: Story) -> None:
    story.turns = story.could_be = story.inconsistent = story.peace = 0
    story.awake = story.accused = story.vouched = 0
    story.role = story.saw_seat = story.saw_role = story.took_seat = story.took_role = NONE
    story.drew = story.spare = story.second_spare = story.promise = NONE
    story.third_spare = story.became = NONE
    story.alone = story.partners = story.switched = 0


@rule
def _narrow(story: Story, config: Config, possible: int, changed: bool) -> None:
    """A claim fits only `possible` roles. `changed`: it differs from an earlier claim of its kind."""
    possible &= config.roles
    if changed or (story.could_be and not story.could_be & possible):
        story.inconsistent = True
    story.could_be = story.could_be & possible if story.could_be & possible else possible


@inlined
def spares_reporters(config: Config, names_two: bool) -> int:
    """The roles that could truly name two spares, or just one."""
    groups = config.groups
    if names_two:
        return groups.sees_spares
    return groups.looks_at_spare | groups.lone_wolves | (0 if config.ultimate else groups.sees_spares)


@rule
def hear(story: Story, config: Config, kind: int, seat: int, role: int, second: int) -> None:
    """`second` is the statement's second role, or for a switch its second seat."""
    groups, zombie = config.groups, only(roles.ZOMBIE)  # it can have drawn any ability
    one_look = not config.roles & groups.shown_spares & groups.looks_at_seat
    if kind == moves.SAY_ROLE:
        _narrow(story, config, only(role), False)
        story.role = role
    elif kind == moves.SAY_SAW:
        changed = story.saw_seat != NONE and (story.saw_seat != seat or story.saw_role != role)
        _narrow(story, config, groups.looks_at_seat | zombie, changed or (one_look and story.spare != NONE))
        story.saw_seat, story.saw_role = seat, role
    elif kind == moves.SAY_SPARES:
        changed = second != NONE and story.spare != NONE and (story.spare != role or story.second_spare != second)
        changed = changed and not (config.ultimate and story.could_be & groups.shown_spares)  # it has three to name
        changed = changed or (one_look and story.saw_seat != NONE)
        _narrow(story, config, spares_reporters(config, second != NONE) | zombie, changed)
        story.spare, story.second_spare = role, second
    elif kind == moves.SAY_TOOK:
        changed = story.took_seat != NONE and (story.took_seat != seat or story.took_role != role)
        _narrow(story, config, groups.swaps_with_seat & ~groups.swaps_unseen | zombie, changed)
        story.took_seat, story.took_role = seat, role
    elif kind == moves.SAY_TOOK_SPARE:
        _narrow(story, config, groups.swaps_with_spare & ~groups.swaps_unseen, False)
        story.drew = role
    elif kind == moves.SAY_AWAKE:
        _narrow(story, config, groups.wakers | groups.sees_wolves, False)
        story.awake |= only(seat)
    elif kind == moves.SAY_ACCUSE:
        story.accused |= only(seat)
    elif kind == moves.SAY_VOUCH:
        story.vouched |= only(seat)
    elif kind == moves.SAY_VOTE:
        story.promise = seat
    elif kind == moves.SAY_PEACE:
        story.peace = True
    elif kind == moves.SAY_SWITCHED:
        pair = only(seat) | only(second)
        _narrow(story, config, groups.switches | zombie, story.switched != 0 and story.switched != pair)
        story.switched = pair
    elif kind == moves.SAY_PARTNER:
        story.alone |= seat == NONE
        story.partners |= 0 if seat == NONE else only(seat)
        _narrow(story, config, groups.masons, story.alone != 0 and story.partners != 0)
    elif kind == moves.SAY_BECAME:
        _narrow(story, config, groups.sees_own_card, story.became != NONE and story.became != role)
        story.became = role


@rule
def _extra_kind(config: Config, observation: Observation, row: int) -> int:
    """The kinds of report that only some decks have take the last columns of a row."""
    column = config.at.said.width
    for kind in range(moves.SAY_BECAME, moves.SAY_PEACE, -1):
        if config.first[kind] < config.first[kind + 1]:
            column -= 1
            if read(observation, config.at.said, row, column):
                return kind
    return NONE


@inlined
def read_statement(config: Config, observation: Observation, row: int) -> tuple[int, int, int, int]:
    """One turn of talk, as `hear` takes it. Its kind is NONE if the turn is still to come."""
    said, players, names = config.at.said, config.players, count(config.roles)
    kinds = _TALK_KINDS if config.first[moves.SAY_PEACE] < config.first[moves.VOTE] else 2
    column = read_among(observation, said, row, 0, kinds)
    kind = moves.SAY_ROLE + column - 1 if column > 0 else moves.PASS
    if column < 0:
        kind = _extra_kind(config, observation, row)
    if kind <= moves.PASS:
        return kind, NONE, NONE, NONE
    role = role_in(config, read_among(observation, said, row, kinds, names))
    seat, second = read_among(observation, said, row, kinds + names, players), NONE
    if kind == moves.SAY_SWITCHED:
        second = seat + 1 + read_among(observation, said, row, kinds + names + seat + 1, players - seat - 1)
    elif kind == moves.SAY_SPARES:
        second = role_in(config, read_among(observation, said, row, kinds + names + players, names))
    return kind, seat, role, second


@rule
def _read_talk(mind: Mind, config: Config, observation: Observation) -> None:
    for speaker in range(config.players):
        story = mind.stories[speaker]
        clear(story)
        for lap in range(config.laps):
            kind, seat, role, second = read_statement(config, observation, lap * config.players + speaker)
            story.turns += kind != NONE
            if kind > moves.PASS:
                hear(story, config, kind, seat, role, second)
    mind.laps_left = config.laps - mind.stories[0].turns


@rule
def _read_night(mind: Mind, config: Config, observation: Observation) -> None:
    at, truth = config.at, mind.truth
    clear(truth)
    truth.role = mind.dealt[0]
    for act in range(acts_in(config)):
        action = read_long_choice(observation, at.night_move, act) - 1
        card = role_in(config, read_choice(observation, at.night_card, act) - 1)
        kind = config.kind[action] if action >= 0 else moves.PASS
        if kind == moves.LOOK:
            truth.saw_seat, truth.saw_role = config.target[action], card
        elif kind == moves.SWAP:
            truth.took_seat, truth.took_role = config.target[action], card
        elif kind == moves.SWAP_SPARE:
            truth.drew = card
        elif kind == moves.SWITCH:
            truth.switched = only(config.target[action]) | only(config.second_target[action])
    for spare in range(config.spares):
        card = role_in(config, read_choice(observation, at.spares_seen, spare) - 1)
        if truth.spare == NONE:
            truth.spare = card
        elif truth.second_spare == NONE:
            truth.second_spare = card
        else:
            truth.third_spare = card
    mind.woke = read(observation, at.awake, 0, 1) or has(config.groups.sees_wolves, truth.role)
    for seat in range(1, config.players):
        truth.awake |= read(observation, at.awake, seat, 1) << seat
        truth.partners |= read(observation, at.masons, seat, 1) << seat
    truth.alone = has(config.groups.masons, truth.role) and not truth.partners
    truth.became = mind.own_card if has(config.groups.sees_own_card, truth.role) else NONE


@inlined
def read_all_but_talk(mind: Mind, config: Config, observation: Observation) -> None:
    at = config.at
    mind.phase = config.column_phase[read_choice(observation, at.phase, 0)]
    mind.own_card = role_in(config, read_choice(observation, at.own_card, 0))
    for place in range(config.players + config.spares):
        mind.dealt[place] = role_in(config, read_choice(observation, at.dealt, place))
    mind.shown_wolves = mind.shown_others = 0
    for seat in range(config.players):
        card = kind_of(config, role_in(config, read_choice(observation, at.card, seat)))
        if card == WOLF:
            mind.shown_wolves |= only(seat)
        elif card != NONE:
            mind.shown_others |= only(seat)
    _read_night(mind, config, observation)


@rule
def read_observation(mind: Mind, config: Config, observation: Observation) -> None:
    read_all_but_talk(mind, config, observation)
    _read_talk(mind, config, observation)
