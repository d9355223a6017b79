"""One Night games from a stated deal."""

from hiddenroles.envs import one_night_v0
from support import events, play, seen


def stage(deal, *moves, **options):
    """A game dealt as "seats | spares", after `moves`."""
    cards = deal.replace("|", " ").split()
    env = one_night_v0.raw_env(players=len(deal.split("|")[0].split()), deck=cards, **options)
    env.reset(seed=0, options={"deal": cards})
    play(env, *moves)
    return env


def phase(env):
    return next(name.split()[1] for name in seen(env, "player_0") if name.startswith("phase "))


def skip_to(env, wanted, seat=0):
    """Pass until it is that seat's turn in that phase."""
    while (phase(env), env.agent_selection) != (wanted, f"player_{seat}"):
        play(env, "pass")
    return env


def vote(env, *targets):
    """Pass until the vote, then cast every seat's ballot."""
    play(skip_to(env, "vote"), *(f"vote player_{target}" for target in targets))
    return env


def scatter(env):
    """One vote each."""
    return vote(env, *range(1, env.max_num_agents), 0)


def outcome(env):
    return env.result().ending, [env.possible_agents.index(agent) for agent in env.result().winners]


def executed(env):
    return [env.possible_agents.index(event["agent"]) for event in events(env, "public", "executed")]


def sights(env, seat, kind="look"):
    """The (place, role) pairs of that kind of event in a seat's view."""
    return [(event["place"], event["role"]) for event in events(env, f"player_{seat}", kind)]


def knows(env, seat, block):
    """What is set in one block of a seat's observation."""
    names = seen(env, f"player_{seat}")
    return {name.removeprefix(f"{block} ") for name in names if name.startswith(f"{block} ")}
