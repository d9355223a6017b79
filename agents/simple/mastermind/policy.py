"""A simple Mastermind player gives each legal move a weight."""

import functools
from pathlib import Path

from hiddenroles.agents import scripted
from hiddenroles.agents.scripted.mastermind.mind import holding, read_observation
from hiddenroles.agents.scripted.reading import observation_at
from hiddenroles.agents.scripted.weighing import normalise
from hiddenroles.agents.simple import SimplePolicy
from hiddenroles.agents.simple.mastermind.habits import Habits, Player
from hiddenroles.agents.simple.mastermind.judging import is_convinced, judge
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import count, has, list_nonzero, only
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import Kernel, rule
from hiddenroles.envs.engine.threads import next_rows
from hiddenroles.envs.mastermind import cards, features, moves, roles, state
from hiddenroles.envs.mastermind.config import Config

_SURELY = 1000.0  # a weight that drowns the ordinary ones


@rule
def _wants_execution(player: Player, needed: float) -> bool:
    if player.mind.chasing or (not player.sincere and player.score[0] > player.top):
        return False
    return is_convinced(player, player.top, needed)


@rule
def _wants_mercy(player: Player) -> bool:
    victim, below = player.mind.victim, player.habits.pleads_below
    if victim == NONE:
        return False
    return bool(
        player.score[victim] < -5
        or (player.sincere and below and not is_convinced(player, player.score[victim], below))
    )


@rule
def _weigh_plan(player: Player, config: Config, plan: int) -> float:
    mind = player.mind
    if plan == state.EXECUTE:
        return 20.0 * (count(mind.party) > 2 and _wants_execution(player, player.habits.proposes_at))
    if plan == state.SEARCH:
        return 1.0
    useful = mind.deck[cards.SEARCH_DECK] > count(mind.party) and not has(mind.planning, state.BARRICADE)
    return player.habits.barricades * useful * (1.0 if holding(mind, config.breakers) else 0.25)


@rule
def _weigh_report(player: Player, claim: int, seat: int) -> float:
    habits, mind = player.habits, player.mind
    checked = mind.claims[0, state.GUILTY] | mind.claims[0, state.CLEAR]
    could_have = count(checked & ~only(seat)) < mind.deeds[0, state.LAID_CARD]
    if claim == state.SHUT_DOOR:
        return habits.accuses * (player.sincere and has(mind.learned[claim], seat))
    if claim > state.CLEAR:  # a convert that finds its master alive calls it dead
        found = mind.learned[claim] if player.sincere else mind.learned[state.DEAD] | mind.learned[state.ALIVE]
        news = has(found & ~mind.party & ~mind.seen_dead, seat) and (player.sincere or claim == state.DEAD)
        return habits.reports_innocence * news
    if player.sincere:
        # Guilt may have been shown to all, by a joker or by a mercy that won the convert's card.
        unchecked = seat == mind.unmasked or (claim == state.GUILTY and mind.deeds[seat, state.SHOWED_MERCY] > 0)
        if unchecked or not (could_have and has(mind.learned[claim], seat)):
            return 0.0
        return 100.0 if claim == state.GUILTY else habits.reports_innocence
    if not (could_have or habits.careless) or not has(mind.party & ~checked, seat) or count(checked) > 1:
        return 0.0
    if has(player.guilty, seat):
        return habits.reports_innocence * (claim == state.CLEAR)
    if claim == state.GUILTY and has(mind.claims[seat, state.GUILTY], 0):
        return habits.counter_claims
    if mind.round_number < habits.invents_from:
        return 0.0
    if claim == state.CLEAR:
        return habits.invents_innocence / count(mind.party)
    return 0.0 if mind.claims[0, state.GUILTY] else float(habits.invents_guilt * player.target[seat])


@rule
def _weigh_talk(player: Player, config: Config, kind: int, subject: int, seat: int) -> float:
    habits, mind = player.habits, player.mind
    if kind == moves.SHOW:
        return habits.shows * has(config.attackers, subject) * (1.0 if player.sincere else 1 - habits.withholds)
    if kind == moves.GIVE:
        spare = player.sincere and holding(mind, cards.ANY_WEAPON) > 1 and not mind.shown[seat]
        return habits.gives * (spare and player.score[seat] <= 0)
    if kind == moves.SAY_PLAN:
        fresh = mind.phase == state.DISCUSS and mind.plan[0] == NONE
        return habits.announces * fresh * _weigh_plan(player, config, subject)
    if kind == moves.SAY_HAVE:
        group = config.breakers if subject == moves.HAVE_BREAKER else config.attackers
        asked = (mind.phase == state.OBSTACLE_DEBATE) == (subject == moves.HAVE_BREAKER)
        return habits.boasts * (asked and mind.phase != state.DISCUSS and (mind.held & group) != 0)
    if kind == moves.SAY_ACCUSE:  # it names its suspect again before a vote
        fresh = mind.phase == state.DEBATE or not has(mind.claims[0, subject], seat)
        grounds = is_convinced(player, player.score[seat], habits.needs_grounds)
        honest = not (player.sincere and has(mind.learned[state.CLEAR], seat))
        return float(habits.accuses * player.target[seat] * (fresh and grounds and honest))
    if has(mind.claims[0, subject], seat):
        return 0.0
    if kind == moves.SAY_VOUCH:
        honest = not (player.sincere and has(player.guilty, seat))
        return habits.vouches * (has(mind.party, seat) and player.score[seat] < -0.3 and honest)
    return _weigh_report(player, subject, seat)


@rule
def _weigh_face_down(player: Player, config: Config, card: int, seat: int, deck: int) -> float:
    habits, mind = player.habits, player.mind
    if card == cards.BLUFF:
        return habits.bluffs + habits.covers * (not player.sincere and mind.phase == state.CARD)
    if card == cards.SMART_SEARCH:
        share = habits.seeks_hints if player.sincere and not mind.chasing else 0.1
        return 10.0 * (share if deck == cards.HINT_DECK else 1 - share) if mind.deck[deck] else 0.0
    if card == cards.QUICK_SEARCH or card == cards.DESPERATE_SEARCH:
        stocked = mind.round_number > 1 if card == cards.DESPERATE_SEARCH else mind.deck[cards.SEARCH_DECK] > 0
        return 5.0 if stocked else 0.0
    if card == cards.MERCY:
        return 5.0 * (_wants_mercy(player) and not mind.deeds[mind.victim, state.WAS_STRUCK])
    if card == cards.CLOSE_DOOR:
        if mind.phase == state.INSTANT:
            return habits.shuts_doors * 0.2 * (not player.sincere and has(mind.planning, state.BARRICADE))
        on_victim = mind.victim != NONE and player.score[mind.victim] > (2 if player.sincere else -5)
        if player.sincere:
            return habits.traps_suspect * on_victim
        return habits.shuts_doors if on_victim or mind.marks[features.BARRICADING] & ~player.guilty else 0.0
    if card == cards.RESHUFFLE:
        return 0.3 * habits.meddles * (not holding(mind, cards.ANY_WEAPON | only(cards.SUSPECT)))
    if card == cards.CONFISCATE:
        return float(habits.meddles * player.target[seat])
    if card == cards.HERO:  # the guilty seat may be the convert
        return 2.0 * (player.sincere and has(player.guilty & ~mind.learned[state.HERO_MISSED], seat))
    if card == cards.SUSPECT:
        unknown = has(mind.party & ~player.guilty & ~mind.learned[state.CLEAR], seat)
        return float(habits.checks * unknown * (0.05 + player.target[seat]))
    unknown = not has(mind.seen_dead | mind.learned[state.DEAD], seat) and player.score[seat] > -5
    worthwhile = unknown and not mind.chasing and mind.role != roles.MASTERMIND
    return float(habits.checks_bodies * worthwhile * max(0.1, 1 + player.score[seat]))


@rule
def _weigh_execution(player: Player, config: Config, kind: int, subject: int, seat: int) -> float:
    habits, mind = player.habits, player.mind
    if kind == moves.CONSENT:
        return 1.0 * (_wants_execution(player, min(habits.consents_at, habits.proposes_at)) == (subject == moves.YES))
    if kind == moves.VOTE:
        return float(player.target[seat])
    if kind == moves.PLAY:
        return 10.0 * _wants_mercy(player)
    if (
        mind.victim == NONE
        or _wants_mercy(player)
        or not is_convinced(player, player.score[mind.victim], habits.strikes_at)
    ):
        return 0.0
    if kind == moves.STRIKE:
        return 10.0 * float(mind.offer[seat]) ** 4
    eagerness = 3.0 if player.sincere else 1 - habits.withholds
    return eagerness * float(config.attack[subject]) ** 2 * (not has(cards.JOKERS, subject))  # a joker would unmask it


@rule
def _weigh_use(player: Player, config: Config, card: int) -> float:
    habits, mind, phase = player.habits, player.mind, player.mind.phase
    cheapness = 1 / (1 + float(config.attack[card] + config.defence[card])) ** 2
    if phase == state.SPRINT:
        return _SURELY * (player.sincere and mind.rooms + mind.setbacks >= mind.rounds_left)
    if phase == state.OBSTACLE:
        helps = 1.0 if player.sincere else 1 - habits.withholds
        return habits.clears_obstacles * helps * cheapness * (not has(cards.JOKERS, card))
    if phase == state.BARRIER:
        return _SURELY * cheapness * player.sincere
    if phase == state.DOOR and mind.role == roles.MASTERMIND and config.monster_spares:
        return 0.0 if has(cards.JOKERS, card) or (mind.victim == 0 and habits.lurks) else _SURELY
    return _SURELY**2 * cheapness  # its life is at stake


@rule
def _weigh(player: Player, config: Config, action: int) -> float:
    habits, mind = player.habits, player.mind
    kind, subject, seat = int(config.kind[action]), int(config.subject[action]), int(config.target[action])
    if kind == moves.PASS or kind == moves.BIND or kind == moves.RETURN:
        return 1.0
    if kind < moves.ACT:
        return _weigh_talk(player, config, kind, subject, seat)
    if kind == moves.ACT:
        if mind.plan[0] == NONE:
            return _weigh_plan(player, config, subject)
        return 1.0 if subject == mind.plan[0] else habits.breaks_word * (not player.sincere and subject == state.SEARCH)
    if kind == moves.PLAY and mind.phase != state.PLEA:
        return _weigh_face_down(player, config, subject, seat, int(config.second_subject[action]))
    if kind < moves.BIND:
        return _weigh_execution(player, config, kind, subject, seat)
    if kind == moves.USE:
        return _weigh_use(player, config, subject)
    if kind == moves.LURK:
        return habits.lurks
    if kind == moves.BACK:
        return 1.0 * ((subject == moves.BACK_EXPLORER) == (player.sincere != 0))
    idle = (subject == cards.HEAL and not mind.wounded) or (subject == cards.REDO and mind.rooms >= config.chase_rooms)
    return 0.0 if idle or subject == cards.NOTHING else _SURELY


def _decide(
    observations: Array, bits: Array, masks: Array, configs: Array, blank: Array, out: Array, slices: Array, thread: int
) -> None:
    config: Config = configs[0]
    player: Player = blank[0]
    while True:
        low, high = next_rows(slices, thread)
        if low == high:
            return
        for row in range(low, high):
            seen = observation_at(observations, bits, row)
            read_observation(player.mind, config, seen)
            judge(player, config, seen)
            actions = player.listed[: list_nonzero(masks[row], player.listed)]
            for action in actions:
                out[row, action] = _weigh(player, config, action)
            normalise(out[row], masks[row], actions)


_SOURCES = [Path(__file__).parents[1], Path(scripted.__file__).parent, Path(roles.__file__).parent]
simple = functools.partial(SimplePolicy, Kernel(_decide, "the simple Mastermind players", _SOURCES), Player, Habits)
