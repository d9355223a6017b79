"""The kinds of event in a view."""

from hiddenroles.envs.core.events import EventKinds, as_agent, as_agents, as_flag, as_number, one_of
from hiddenroles.envs.mastermind.cards import CARDS, DECKS, WEAPONS
from hiddenroles.envs.mastermind.roles import ROLES
from hiddenroles.envs.mastermind.state import ENDINGS, PHASES

# Where a card came from. The decks are first, so a deck's number is a source.
SOURCES = (*DECKS, "discards", "deal", "reshuffle", "hero", "player")
FROM_DISCARDS, FROM_DEAL, FROM_RESHUFFLE, FROM_HERO, FROM_PLAYER = range(len(DECKS), len(SOURCES))


def _as_weapons(weapons: int, players: int) -> list[str]:
    return [name for index, name in enumerate(WEAPONS) if weapons >> index & 1]


_as_card, _as_role, _as_phase = one_of(CARDS), one_of(ROLES), one_of(PHASES)

KINDS = EventKinds()
SAY = KINDS.say
# Every turn
PHASE = KINDS.add("phase", phase=_as_phase)
MOVE = KINDS.add("move", agent=as_agent, move=as_number, phase=_as_phase)
SECRET_MOVE = KINDS.add("secret_move", agent=as_agent, move=as_number, phase=_as_phase)
ACTED = KINDS.add("acted", agent=as_agent)  # a seat has had its turn at a secret move
UNSEALED = KINDS.add("unsealed", agent=as_agent, move=as_number, phase=_as_phase)
# Roles and cards
ROLE = KINDS.add("role", agent=as_agent, role=_as_role)
GAIN = KINDS.add("gain", agent=as_agent, card=_as_card, source=one_of(SOURCES))
DROP = KINDS.add("drop", agent=as_agent, card=_as_card)
HOLDING = KINDS.add("holding", agent=as_agent, cards=as_number, shown=_as_weapons)
DECK_SIZES = KINDS.add("decks", search=as_number, hint=as_number, weapon=as_number)
# A round
ROUND = KINDS.add("round", round=as_number, leader=as_agent, delayed=as_flag)
FACE_DOWN = KINDS.add("face_down", agents=as_agents)
EXECUTION = KINDS.add("execution", held=as_flag)
BOUND = KINDS.add("bound", agent=as_agent)  # nobody, after a tie
STRIKE = KINDS.add("strike", agent=as_agent, target=as_agent, card=_as_card)
SPARED = KINDS.add("spared", agent=as_agent, target=as_agent, card=_as_card)  # agent takes target's card
RESHUFFLE = KINDS.add("reshuffle")
CONFISCATE = KINDS.add("confiscate", agent=as_agent, target=as_agent, card=_as_card)
SUSPECT = KINDS.add("suspect", agent=as_agent, target=as_agent, guilty=as_flag)
BODY = KINDS.add("body", agent=as_agent, target=as_agent, alive=as_flag)
HERO = KINDS.add("hero", agent=as_agent, target=as_agent, hit=as_flag)
RESCUE = KINDS.add("rescue", agent=as_agent, target=as_agent)
CLOSERS = KINDS.add("closers", agents=as_agents)
LOCKED = KINDS.add("locked", agents=as_agents)
LEFT_BEHIND = KINDS.add("left_behind", agents=as_agents)
DIED = KINDS.add("died", agent=as_agent)
LURKS = KINDS.add("lurks", agent=as_agent)
OBSTACLE = KINDS.add("obstacle")
# The chase and the end
EXPOSED = KINDS.add("exposed", agent=as_agent)
CHASE = KINDS.add("chase", rooms=as_number, rounds_left=as_number, setbacks=as_number, wounded=as_flag)
SETBACK = KINDS.add("setback")
SHOWDOWN = KINDS.add("showdown", mastermind=as_agent, rival=as_agent)
ARMED = KINDS.add("armed", agent=as_agent, card=_as_card)
DUEL = KINDS.add("duel", explorer=as_number, mastermind=as_number)
COIN = KINDS.add("coin")
REVEAL = KINDS.add("reveal", agent=as_agent, role=_as_role, alive=as_flag)
END = KINDS.add("end", ending=one_of(ENDINGS), winners=as_agents)
