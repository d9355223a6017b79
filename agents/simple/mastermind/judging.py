"""Adding up points of suspicion. Words are taken at face value, one at a time."""

from hiddenroles.agents.scripted.reading import Observation, read, read_choice
from hiddenroles.agents.simple.choosing import pick_seat
from hiddenroles.agents.simple.mastermind.habits import Player
from hiddenroles.envs.core.arithmetic import count, has, only
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.mastermind import roles, state
from hiddenroles.envs.mastermind.config import Config

_CERTAIN = 20.0  # points that outweigh any talk


@rule
def _judge_manner(player: Player, seat: int) -> float:
    habits, mind = player.habits, player.mind
    claims, deeds = mind.claims[seat], mind.deeds[seat]
    guilty, clear = claims[state.GUILTY], claims[state.CLEAR]
    impossible = count(guilty | clear) > deeds[state.LAID_CARD] or count(guilty) > 2
    impossible |= (claims[state.DEAD] & mind.party) != 0
    clashes = guilty & (mind.learned[state.CLEAR] | 1) | clear & player.guilty
    points = habits.impossible_claim * impossible + habits.contradicts_me * (clashes != 0)
    points += habits.crying_guilty * count(guilty) + habits.accusing * count(claims[state.ACCUSE])
    points += habits.revenge * has(claims[state.ACCUSE] | guilty, 0)
    points += habits.near_door * deeds[state.NEAR_DOOR] + habits.broken_plan * deeds[state.BROKE_PLAN]
    points += habits.proposing * deeds[state.EXECUTE] + habits.laying_cards * deeds[state.LAID_CARD]
    points += habits.silence * (mind.round_number > 2 and not mind.named[seat])
    return float(points - habits.helping * ((mind.shown[seat] != 0) + deeds[state.BROKE_THROUGH]))


@rule
def _hear_testimony(player: Player, config: Config, seen: Observation, speaker: int) -> None:
    habits, claims = player.habits, player.mind.claims[speaker]
    weight = 1 / (1 + habits.discounting * max(0.0, player.manner[speaker] - habits.crying_guilty) ** 2)
    for seat in range(config.players):
        points = habits.checked_guilty * has(claims[state.GUILTY], seat)
        points -= habits.checked_clear * has(claims[state.CLEAR] | claims[state.DEAD], seat)
        points += habits.accused * has(claims[state.ACCUSE], seat) - habits.vouched * has(claims[state.VOUCH], seat)
        points += habits.near_door * has(claims[state.SHUT_DOOR], seat)
        player.score[seat] += weight * (points + habits.bandwagon * min(2, read(seen, config.at.votes, speaker, seat)))


@rule
def judge(player: Player, config: Config, seen: Observation) -> None:
    """An explorer wants the guilty executed. The others want whoever the party suspects, but not their ally."""
    habits, mind = player.habits, player.mind
    player.sincere = mind.role == roles.EXPLORER
    player.guilty = (mind.learned[state.GUILTY] | (0 if mind.unmasked == NONE else only(mind.unmasked))) & ~1
    innocent = mind.learned[state.CLEAR] if player.sincere else player.guilty
    wanted = (player.guilty if player.sincere else 0) & ~innocent
    player.score[0] = 0.0
    for seat in range(1, config.players):
        player.manner[seat] = 0.0 if has(innocent, seat) else _judge_manner(player, seat) + _CERTAIN * has(wanted, seat)
        player.score[seat] = player.manner[seat] - _CERTAIN * has(innocent, seat)
        if has(mind.claims[0, state.GUILTY], seat):  # it stands by its own story
            player.score[seat] += 4.0
    for speaker in range(1, config.players):
        _hear_testimony(player, config, seen, speaker)
    place, others = read_choice(seen, config.at.place, 0), mind.party & ~1
    player.top = pick_seat(player.score, player.target, others, config.players, habits.softness, habits.ties, place)


@rule
def is_convinced(player: Player, score: float, needed: float) -> bool:
    """Whether a score is enough to act on. Less will do as the monster nears."""
    habits = player.habits
    if not player.sincere:
        return score + habits.pushes >= needed
    if habits.hurry:
        needed *= min(1.0, (player.mind.rounds_left - 1) / habits.hurry)
    return score >= needed - 0.01
