"""Twin games that differ in their secrets are played side by side, and must look alike until a rule tells."""

import itertools
from collections import Counter

import pytest

from hiddenroles.envs import mastermind_v0
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.evaluation.leaks.check import Checker, twin_games
from planted_leaks import Worded, assert_caught, each_channel
from support import random_moves

OWN = {"role", "gain", "drop", "secret_move", "suspect", "body", "lurks", "died"}

# The events by which the rules tell a secret. No others may be the first to differ between twins:
# not whose turn it is, which phase comes next, or who is left behind.
HIGHLIGHTS = OWN | {"confiscate", "hero", "closers", "holding", "decks", "reshuffle", "rescue", "locked", "exposed"}
HIGHLIGHTS |= {"showdown", "armed", "reveal"}


def entitled(agent, event, previous):
    """Who witnesses what, from the rules page."""
    kind = event["kind"]
    if kind == "died" and previous.get("phase") == "tentacles":
        return True
    if kind == "hero" or (kind == "confiscate" and event["card"]):
        return agent in (event["agent"], event["target"])
    if kind == "closers":
        return agent in event["agents"]
    return event["agent"] == agent if kind in OWN or kind == "confiscate" else True


def knowledge(whole, agent):
    witnessed = [event for previous, event in itertools.pairwise(whole) if entitled(agent, event, previous)]
    return [{k: v for k, v in event.items() if k != "label"} if "label" in event else event for event in witnessed]


def lurks(game):
    return game.mastermind != game.victim and not game.party >> game.mastermind & 1


def hidden_differences(twins):
    first, second = (twin.tables.games[0] for twin in twins.games)
    return {
        "dead or lurking": first.alive != second.alive and (lurks(first) or lurks(second)),
        "dead or alive": first.alive != second.alive,
        "convert or explorer": first.mastermind == second.mastermind and (first.role != second.role).any(),
        "who shut the door": first.closers != second.closers and first.locked > 0,
    }


def choices_told(first, second, wholes):
    """Whether two events differ because the secret moves that they announce did."""
    chosen = [[event for event in whole if event["kind"] == "secret_move"] for whole in wholes]
    if first["kind"] == second["kind"] == "unsealed" and first["agent"] == second["agent"]:
        return all(event | {"kind": "secret_move"} in own for event, own in zip((first, second), chosen, strict=True))
    passes = [[event["move"] == "pass" for event in own if event["phase"] in ("instant", "card")] for own in chosen]
    return first["kind"] == second["kind"] == "face_down" and passes[0] != passes[1]


def check_secrecy(make_env, pairs):
    """The leak check, which also counts the secrets that were kept, and asks what told each seat in the end."""
    checker, kept = Checker(make_env), Counter()
    for twins in itertools.islice(twin_games(make_env, 0), pairs):
        for _ in checker.compare(twins):
            kept.update(name for name, differs in hidden_differences(twins).items() if differs)
        wholes = [twin.tables.view(0, "all") for twin in twins.games]
        for agent in twins.games[0].tables.game.agents:
            events = zip(*(knowledge(whole, agent) for whole in wholes), strict=False)
            told = next(((first, second) for first, second in events if first != second), None)
            by_rule = not told or {event["kind"] for event in told} & HIGHLIGHTS or choices_told(*told, wholes)
            assert by_rule, f"told by {told}"
    return kept


def table(**options):
    """Short games, in which doors are often shut."""
    deck = {"hint": 5, "interference": 10, "search": 0, "weapon": 4}
    cards = {
        "close_door": 9,
        "break_obstacle": 1,
        "confiscate": 0,
        "reshuffle": 0,
        "suspect": 1,
        "check_body": 1,
        "mercy": 1,
    }
    return mastermind_v0.env(max_rounds=5, cards=cards, search_deck=deck, **options)


@pytest.mark.parametrize(
    ("options", "pairs"), [({}, 70), ({"players": 6, "talk_rounds": 0, "obstacle_chance": 0.5}, 100)], ids=str
)
def test_a_seat_cannot_tell_twin_games_apart(options, pairs):
    kept = check_secrecy(lambda: Worded(table(**options)), pairs)
    assert len(kept) == 4
    assert min(kept.values()) >= 10


def test_nor_with_every_card_in_play():
    assert check_secrecy(lambda: Worded(mastermind_v0.env(max_rounds=5)), 40)


@pytest.mark.parametrize(
    "options", [{}, {"cards": {"check_body": 9, "mercy": 6}, "search_deck": {"hint": 20}}], ids=str
)
def test_each_seat_witnesses_exactly_what_the_rules_say(options):
    env, kinds = mastermind_v0.env(**options), set()
    for seed in range(100):
        env.reset(seed=seed)
        list(random_moves(env, seed))
        whole = env.view("all")
        kinds |= {event["kind"] for event in whole}
        for viewer in (*env.possible_agents, "public"):
            assert env.view(viewer)[1:] == knowledge(whole, viewer)
    assert kinds >= HIGHLIGHTS


@each_channel
def test_a_planted_leak_is_caught(channel):
    def someone_lurks(env):
        game = env._tables.games[0]
        return game.alive != game.party

    assert_caught(lambda: table(talk_rounds=0), channel, someone_lurks)


def test_a_public_event_that_depends_on_a_secret_is_caught(monkeypatch):
    honest = Tables.view

    def only_the_dead_are_left_behind(tables, row, viewer):
        lurker = [f"player_{tables.games[row].mastermind}"]
        return [e for e in honest(tables, row, viewer) if e != {"kind": "left_behind", "agents": lurker}]

    monkeypatch.setattr(Tables, "view", only_the_dead_are_left_behind)
    with pytest.raises(AssertionError, match="left_behind"):
        check_secrecy(lambda: table(talk_rounds=0), 60)
