"""Adding up points of suspicion. Words are taken at face value, one at a time."""

from hiddenroles.agents.scripted.one_night.lies import has_reported
from hiddenroles.agents.scripted.one_night.mind import Mind
from hiddenroles.agents.simple.choosing import pick_seat
from hiddenroles.agents.simple.one_night.habits import Player
from hiddenroles.envs.core.arithmetic import count, has, lowest, only, seat_at
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import inlined, rule
from hiddenroles.envs.one_night import roles
from hiddenroles.envs.one_night.config import Config

_CERTAIN = 20.0  # points that outweigh any talk


@inlined
def _is_wolf(config: Config, role: int) -> bool:
    return role != NONE and has(config.groups.wolves, role)


@inlined
def _switched(seats: int, pair: int) -> int:
    return seats ^ pair if count(seats & pair) == 1 else seats


@rule
def _learn(player: Player, config: Config, seat: int, role: int) -> None:
    player.wolves = player.wolves & ~only(seat) | (only(seat) if _is_wolf(config, role) else 0)
    player.innocents = player.innocents & ~only(seat) | (0 if _is_wolf(config, role) else only(seat))


@rule
def _recall_night(player: Player, config: Config) -> None:
    mind, truth = player.mind, player.mind.truth
    player.wolves, player.innocents = truth.awake, only(config.players) - 1 & ~truth.awake if mind.woke else 0
    player.wolves, player.innocents = player.wolves & ~truth.partners, player.innocents | truth.partners
    player.wolves = _switched(player.wolves, truth.switched)
    player.innocents = _switched(player.innocents, truth.switched)
    if truth.saw_seat != NONE:
        _learn(player, config, truth.saw_seat, truth.saw_role)
    if truth.took_seat != NONE:
        _learn(player, config, truth.took_seat, truth.role if truth.drew == NONE else truth.drew)
    _learn(player, config, 0, mind.own_card)
    player.sincere = has(config.groups.village_side, mind.own_card)
    for seat in range(1, config.players if player.habits.notices_robbery and _is_wolf(config, mind.own_card) else 0):
        story = mind.stories[seat]
        holder = seat if story.took_seat == 0 else lowest(story.switched ^ 1) if story.switched & 1 else NONE
        if holder != NONE and not player.wolves & (only(seat) | only(holder)):
            _learn(player, config, holder, mind.own_card)
            _learn(player, config, 0, roles.THIEF)
            player.sincere = True


@rule
def _copies(config: Config, cards: int) -> int:
    found = 0
    for place in range(config.players + config.spares):
        found += has(cards, config.cards[place])
    return found


@rule
def _contradicts(mind: Mind, config: Config, seat: int) -> bool:
    """Whether a seat's story clashes with a card that the player saw."""
    story, unseen = mind.stories[seat], _copies(config, mind.stories[seat].could_be)
    if story.saw_seat != NONE and mind.dealt[story.saw_seat] != NONE and mind.dealt[story.saw_seat] != story.saw_role:
        return True
    if story.took_seat == 0 and story.took_role != mind.dealt[0]:
        return True
    if has(story.partners, 0) and not has(mind.truth.partners, seat):
        return True
    dealt = mind.truth.took_role if mind.truth.took_seat == seat else mind.dealt[seat]
    if dealt != NONE:
        return story.could_be != 0 and not has(story.could_be, dealt)
    for place in range(config.players + config.spares):
        card = mind.truth.took_role if mind.truth.took_seat == place else mind.dealt[place]
        unseen -= card != NONE and has(story.could_be, card)
    return story.could_be != 0 and unseen <= 0


@rule
def _judge_manner(player: Player, config: Config, seat: int) -> float:
    habits, mind, story = player.habits, player.mind, player.mind.stories[seat]
    rivals, relieved = 0, _is_wolf(config, story.role) and story.took_seat != NONE
    for other in range(config.players):
        rivals += mind.stories[other].could_be != 0 and mind.stories[other].could_be & ~story.could_be == 0
        relieved |= habits.robbed > 0 and mind.stories[other].took_seat == seat
    points = habits.speaking_late * seat_at(player.place, seat, config.players) / config.players
    if (
        _is_wolf(config, story.took_role)
        or _is_wolf(config, story.drew)
        or _is_wolf(config, story.became)
        or (_is_wolf(config, story.role) and not relieved)
    ):
        points += habits.confession
    if story.awake and not relieved:
        witnesses = (config.groups.wakers | config.groups.sees_wolves) & config.groups.village_side
        points += habits.awake * (0.3 if config.roles & witnesses else 1.0)
    if story.role != NONE and not has(config.groups.village_side | config.groups.wolves, story.role):
        points -= habits.report
    points += habits.contradicts_me * (player.sincere and _contradicts(mind, config, seat))
    points += habits.overclaimed * (rivals > _copies(config, story.could_be))
    points += habits.changed_story * story.inconsistent
    points += habits.silence * (story.turns > 0 and not story.could_be)
    points += habits.plain_claim * (story.role == roles.VILLAGER) + habits.report * has_reported(story)
    points += habits.accusing * count(story.accused) + habits.urging_peace * story.peace
    framed = story.saw_seat == 0 and _is_wolf(config, story.saw_role)
    return points + habits.revenge * (framed or has(story.accused, 0) or story.promise == 0)


@rule
def _hear_testimony(player: Player, config: Config, speaker: int) -> None:
    habits, story, score = player.habits, player.mind.stories[speaker], player.score
    weight = 1 / (1 + habits.discounting * max(0.0, player.manner[speaker]) ** 2)
    weight *= 1 + habits.first_word * (1 - 2 * seat_at(player.place, speaker, config.players) / config.players)
    if story.saw_seat != NONE:
        score[story.saw_seat] += weight * (
            habits.seen_wolf if _is_wolf(config, story.saw_role) else -habits.seen_innocent
        )
    if story.took_seat != NONE:
        score[story.took_seat] += weight * (habits.seen_wolf if _is_wolf(config, story.role) else -habits.robbed)
    if story.promise != NONE:
        score[story.promise] += weight * habits.bandwagon
    for seat in range(config.players):
        score[seat] += weight * (habits.accused * has(story.accused, seat) - habits.vouched * has(story.vouched, seat))
        score[seat] += 0.6 * habits.awake * has(story.awake, seat)
        score[seat] -= weight * habits.seen_innocent * has(story.partners, seat)


@rule
def _follow_switches(player: Player, config: Config) -> None:
    """Suspicion goes with the cards. A seat that is given the player's own card is cleared."""
    mind, score = player.mind, player.score
    for speaker in range(config.players):
        pair = mind.stories[speaker].switched if speaker else mind.truth.switched
        if pair and (not speaker or max(player.manner[speaker], 0.0) < player.habits.follows_switches):
            first, second = lowest(pair), lowest(pair & pair - 1)
            if first:
                score[first], score[second] = score[second], score[first]
            elif not _is_wolf(config, mind.own_card):
                score[second] = -player.habits.seen_innocent


@rule
def _scheme(player: Player, config: Config) -> None:
    """Turn suspicion into a deceiver's wishes."""
    habits, mind, score = player.habits, player.mind, player.score
    for seat in range(1, config.players):  # an ally of the wolves who does not know them spares the suspects
        score[seat] *= habits.with_crowd if player.wolves or not has(config.groups.wolf_side, mind.own_card) else -1.0
        score[seat] -= _CERTAIN * (has(player.wolves, seat) and not habits.sells_partner)
    for ally in range(config.players):
        story, weight = mind.stories[ally], habits.with_partner * has(player.wolves, ally) if ally else 3.0
        for seat in range(1, config.players):
            framed = story.saw_seat == seat and _is_wolf(config, story.saw_role)
            score[seat] += weight * (framed or has(story.accused, seat) or story.promise == seat)


@rule
def judge(player: Player, config: Config, seats: int) -> None:
    """Work out the player's side, and which of `seats` it wants executed."""
    habits = player.habits
    _recall_night(player, config)
    for seat in range(1, config.players):
        known = has(player.wolves, seat) - 1.0 * has(player.innocents, seat) if player.sincere else 0.0
        player.manner[seat] = player.score[seat] = _judge_manner(player, config, seat) + _CERTAIN * known
        player.manner[seat] -= _CERTAIN * min(known, 0.0)
    for speaker in range(1, config.players):
        _hear_testimony(player, config, speaker)
    _follow_switches(player, config)
    if not player.sincere:
        _scheme(player, config)
    player.top = pick_seat(
        player.score, player.target, seats, config.players, habits.softness, habits.ties, player.place
    )


@rule
def expects_peace(player: Player, config: Config) -> bool:
    habits, mind, wolves = player.habits, player.mind, _copies(config, config.groups.wolves)
    if player.wolves or not player.sincere:
        return False
    if int(_is_wolf(config, mind.truth.spare)) + int(_is_wolf(config, mind.truth.second_spare)) >= wolves:
        return habits.peace_on_sight + habits.peace_on_word > 0
    if not habits.peace_on_word or player.top > habits.peace_on_word or wolves > config.spares:
        return False
    voices = 0
    for seat in range(1, config.players):
        story = mind.stories[seat]
        voices += story.peace + 2 * (
            int(_is_wolf(config, story.spare)) + int(_is_wolf(config, story.second_spare)) >= wolves
        )
    return mind.truth.spare == NONE and voices >= (1 if habits.peace_on_word > 2.5 else 2)
