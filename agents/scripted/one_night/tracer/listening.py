"""Hearing the talk in order, and judging the chance of each seat's words under each motive."""

from hiddenroles.agents.scripted.one_night.lies import has_reported
from hiddenroles.agents.scripted.one_night.mind import Story, clear, hear, read_statement
from hiddenroles.agents.scripted.one_night.tracer.mind import HUNTED, ROGUE, SINCERE, TracerMind
from hiddenroles.agents.scripted.one_night.wary.listening import chance_of_claim, owed_covers
from hiddenroles.agents.scripted.reading import Observation
from hiddenroles.envs.core.arithmetic import has, only, seat_at
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import rule
from hiddenroles.envs.one_night import moves, roles
from hiddenroles.envs.one_night.config import Config

_CARELESS = 0.03  # the chance that a seat with nothing to hide talks as a liar would
_DELAY = 0.5  # how ready it is, beside a liar, to put off its story for a turn
_SILENCE = 0.17  # and to leave it untold
_PLAIN_SILENCE = 0.4  # the same, to a listener that is not wary

# The chance that a deceiver owns up truly, and that it does so falsely. The second of each is for one said to be moved.
_OWNS_UP = (0.005, 0.6)
_PRETENDS_TO = (0.01, 0.05)

# How many times as likely some conduct is from a rogue as from a wolf. They are low, or a wolf could hide behind them.
_ROGUE_STANDS_OUT = 1.3
_ROGUE_FITS_IN = 0.7


@rule
def _is_confession(config: Config, kind: int, role: int, second: int) -> bool:
    """Whether the statement says that the speaker has had a card from outside the village."""
    groups, village = config.groups, config.roles & config.groups.village_side
    if kind == moves.SAY_AWAKE:
        return not village & (groups.wakers | groups.sees_wolves)
    if kind == moves.SAY_SPARES:
        return config.ultimate != 0 and second == NONE and not village & groups.looks_at_spare
    names_own = kind == moves.SAY_ROLE or kind == moves.SAY_TOOK or kind == moves.SAY_TOOK_SPARE
    return (names_own or kind == moves.SAY_BECAME) and not has(village, role)


@rule
def _plain_chance(story: Story, config: Config, kind: int) -> float:
    """The chance that a liar would add such a claim, whoever has spoken before."""
    chance = 1.0 if story.could_be else 0.3
    if kind == moves.SAY_ROLE or has_reported(story):
        return chance
    return chance * min(1.0, 1.5 / (config.first[kind + 1] - config.first[kind]) * (1 if story.could_be else 0.7))


@rule
def _listen(
    mind: TracerMind, config: Config, speaker: int, kind: int, seat: int, role: int, second: int, judging: bool
) -> None:
    story, conduct = mind.stories[speaker], mind.conduct[speaker]
    story.turns += 1
    if kind == moves.PASS or moves.SAY_ACCUSE <= kind <= moves.SAY_PEACE:
        conduct.evasions += owed_covers(mind, config, story) != 0
        if kind == moves.SAY_ACCUSE or kind == moves.SAY_VOTE:
            conduct.target, story.peace = seat, False
        elif kind == moves.SAY_PEACE:
            conduct.target = NONE
    elif _is_confession(config, kind, role, second):
        if not conduct.confessed:
            _take_back_cover(mind, config, speaker, kind, seat, role, second)
            mind.excused |= mind.moved & only(speaker)
        conduct.confessed = True
    elif judging and mind.style.wary:
        conduct.chance *= chance_of_claim(mind, config, speaker, kind, seat, role, second)
    elif judging:
        conduct.chance *= _plain_chance(story, config, kind)
    hear(story, config, kind, seat, role, second)
    if kind == moves.SAY_TOOK or kind == moves.SAY_SWITCHED:
        mind.moved |= only(seat) | story.switched


@rule
def _take_back_cover(
    mind: TracerMind, config: Config, speaker: int, kind: int, seat: int, role: int, second: int
) -> None:
    """A confession replaces a story that it does not fit."""
    story, trial = mind.stories[speaker], mind.nights[speaker]
    mind.nights[speaker] = story
    hear(trial, config, kind, seat, role, second)
    if trial.inconsistent:
        turns, promise = story.turns, story.promise
        clear(story)
        story.turns, story.promise, mind.conduct[speaker].chance = turns, promise, 1.0


@rule
def _judge(mind: TracerMind, config: Config, seat: int) -> None:
    story, conduct = mind.stories[seat], mind.conduct[seat]
    lying, owning_up, true = conduct.chance, 0.0, _DELAY ** min(conduct.evasions, 2)
    showy = _ROGUE_STANDS_OUT if conduct.clashed or conduct.confessed or story.inconsistent else _ROGUE_FITS_IN
    if conduct.evasions and owed_covers(mind, config, story):
        true *= _SILENCE if mind.style.wary else _PLAIN_SILENCE
    if conduct.confessed:
        excused = int(has(mind.excused, seat))
        lying, owning_up, true = lying * _PRETENDS_TO[excused], _OWNS_UP[excused], 1.0
    elif has_reported(story):
        lying /= mind.style.trust
    careless = _CARELESS * lying
    if not story.could_be:
        careless, showy = true, 1.0
    elif config.honest:
        lying, careless, owning_up = 1e-6, 1e-6, 1.0
    mind.words[seat, 0, SINCERE], mind.words[seat, 1, SINCERE] = careless, true
    mind.words[seat, 0, HUNTED], mind.words[seat, 1, HUNTED] = lying, owning_up
    mind.words[seat, 0, ROGUE], mind.words[seat, 1, ROGUE] = lying * showy, owning_up
    acts = (story.saw_seat != NONE) + (story.took_seat != NONE) + (story.drew != NONE) + (story.switched != 0)
    acts += story.spare != NONE and not story.could_be & config.groups.shown_spares
    story.inconsistent |= acts > (2 if has(story.could_be, roles.ZOMBIE) else 1) or story.role == roles.CIA


@rule
def read_talk(mind: TracerMind, config: Config, observation: Observation, judging: bool) -> None:
    """Without `judging` it is quicker, but only the stories are filled in."""
    players = config.players
    mind.moved = mind.excused = 0
    for seat in range(players):
        clear(mind.stories[seat])
        conduct = mind.conduct[seat]
        conduct.chance, conduct.target = 1.0, NONE
        conduct.evasions = conduct.confessed = conduct.clashed = 0
    for turn in range(config.laps * players):
        lap, place = divmod(turn, players)
        speaker = seat_at(place, players - mind.place, players)
        kind, seat, role, second = read_statement(config, observation, lap * players + speaker)
        if kind == NONE:
            break
        _listen(mind, config, speaker, kind, seat, role, second, judging and speaker != 0)
    mind.laps_left = config.laps - mind.stories[0].turns
    for seat in range(players if judging else 0):
        _judge(mind, config, seat)
