"""A driver for staged games of Who Is the Mastermind? Seats are given by number."""

from hiddenroles.envs import mastermind_v0
from hiddenroles.envs.mastermind.cards import WEAPONS
from hiddenroles.envs.mastermind.state import PHASES
from support import events, play, seen

NO_SEARCH_DECK = dict.fromkeys(("hint", "interference", "search", "weapon"), 0)
_IDLE_MOVES = ("pass", "act search", "consent no", "bind", "return", "back mastermind")


def stage(hands="", *, players=5, mastermind=0, seed=0, search="", hints="", weapons_on_top="", powers="", **options):
    """`hands` is like "knife rope | | mercy". The search deck holds only `search`, and there are no obstacles."""
    env = mastermind_v0.raw_env(players=players, **{"obstacle_chance": 0, "search_deck": NO_SEARCH_DECK} | options)
    given = [hand.split() for hand in hands.split("|")]
    deal = {
        "mastermind": mastermind,
        "hands": given + [[]] * (players - len(given)),
        "search_deck": search.split(),
        "hint_deck": hints.split(),
        "weapon_deck": weapons_on_top.split(),
        "mastermind_deck": powers.split(),
    }
    env.reset(seed=seed, options={"deal": deal})
    return env


def record(env):
    return env._tables.games[0]


def phase(env):
    return PHASES[record(env).phase]


def to_move(env):
    return env.possible_agents.index(env.agent_selection)


def party(env):
    return [seat for seat in range(len(env.possible_agents)) if record(env).party >> seat & 1]


def _idle(env):
    legal = env.legal_moves()
    env.step(legal[next(move for move in _IDLE_MOVES if move in legal)])


def skip_to(env, name, seat=None):
    """Everyone passes, searches or returns until that phase, and that seat's turn in it."""
    while phase(env) != name or seat not in (None, to_move(env)):
        assert env.result() is None, f"the game ended as {env.result().ending} before {name}"
        _idle(env)
    return env


def ask(env, name, moves=None):
    """Skip to a phase and play it out; returns who was asked. "act" takes in the instants.

    `moves` is like {1: "act search, play bluff"}. Each is played as soon as it is legal, and all must be.
    """
    queues = {seat: text.split(", ") for seat, text in (moves or {}).items()}
    asked = []
    skip_to(env, name)
    while phase(env) == name or (name, phase(env)) == ("act", "instant"):
        asked.append(to_move(env))
        queue = queues.get(asked[-1])
        if queue and queue[0] in env.legal_moves():
            play(env, queue.pop(0))
        else:
            _idle(env)
    assert not any(queues.values()), f"never legal: {queues}"
    return asked


def choices(env, name, seat):
    return set(skip_to(env, name, seat).legal_moves())


def call_execution(env, plans=None):
    ask(env, "act", {party(env)[0]: "act execute"} | (plans or {}))
    ask(env, "consent", dict.fromkeys(party(env), "consent yes"))
    return env


def bind(env, victim):
    call_execution(env)
    votes = dict.fromkeys(party(env), f"vote player_{victim}")
    ask(env, "vote", votes | {victim: f"vote player_{next(seat for seat in votes if seat != victim)}"})
    return env


def sentence(env, victim, striker, card):
    """Up to the pleas for mercy."""
    ask(bind(env, victim), "offer", {striker: f"offer {card}"})
    ask(env, "strike_vote", dict.fromkeys(party(env), f"strike player_{striker}"))
    return env


def abandon(env, *victims):
    """Bind each and leave it behind, one a round."""
    for victim in victims:
        ask(bind(env, victim), "return")
    return env


def lock_out(env, closer, *barricaders):
    ask(env, "act", dict.fromkeys(barricaders, "act barricade") | {closer: "play close_door"})
    ask(env, "door")
    return env


def duel(mastermind="", explorer="", dead="", deck="", **options):
    """Seat 0 faces seat 1. No weapon exists but those named."""
    named = f"{mastermind} {explorer} {dead} {deck}".split()
    cards = {weapon: 0 for weapon in WEAPONS if weapon not in named} | options.pop("cards", {})
    env = stage(f"{mastermind} | close_door {explorer} | {dead}", weapons_on_top=deck, cards=cards, **options)
    return lock_out(env, 1, 2, 3, 4)


def expose(env, checker=1):
    """Leave the mastermind, seat 0, behind in one round and find it alive in the next."""
    ask(abandon(env, 0), "card", {checker: "play check_body player_0"})
    return env


def block(env, seat, name):
    """The features whose names begin so and that are not zero, by the rest of their names."""
    features = seen(env, f"player_{seat}").items()
    return {feature.removeprefix(name + " "): value for feature, value in features if feature.startswith(name + " ")}


def hand(env, seat):
    """As the seat itself observes it, sorted and without bluffs."""
    held = block(env, seat, "hand +0")
    return sorted(card for card, copies in held.items() if card != "bluff" for _ in range(copies))


def told(env, viewer, kind):
    """The values of each such event in a view. A viewer is a seat number, "public" or "all"."""
    found = events(env, viewer if isinstance(viewer, str) else f"player_{viewer}", kind)
    return [tuple(value for field, value in event.items() if field != "kind") for event in found]


def witnesses(env, kind):
    return [seat for seat in range(len(env.possible_agents)) if told(env, seat, kind)]


def outcome(env):
    """Idle to the end; the ending and each seat's points."""
    result = skip_to(env, "over").result()
    return result.ending, list(result.rewards.values())


def labels(env):
    return [statement.label for statement in skip_to(env, "over").result().statements]
