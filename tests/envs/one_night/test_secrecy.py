"""Secrecy in both directions, judged by a model of what each seat learns that is written from the rules."""

import numpy as np
import pytest

from hiddenroles.envs import one_night_v0
from hiddenroles.envs.engine.tables import Tables
from hiddenroles.envs.one_night.roles import ROLES
from hiddenroles.evaluation import LeakError, check_leaks
from hiddenroles.wrappers import TextEnv
from one_night_staging import phase, stage
from planted_leaks import Worded, assert_caught, each_channel
from support import play

WAKERS = {"werewolf", "great_wolf", "tengu", "nurarihyon", "cia"}
HOURS = [
    {"gj_hunter"},
    {"seer", "witch"},
    WAKERS,
    {"tengu"},
    {"zombie"},
    {"zombie"},
    {"thief"},
    {"nurarihyon"},
    {"vampire"},
]
WOLF_HOUR, USE_HOUR = 2, 5

CLASSIC = ["werewolf", "werewolf", "seer", "thief", "villager"]
DECKS = [
    CLASSIC,
    ["werewolf", "cia", "madman", "hunter", "hunter"],
    ["great_wolf", "witch", "vampire", "zombie", "gj_hunter"],
    ["tengu", "nurarihyon", "zombie", "thief", "tanner"],
    ["gj_hunter", "gj_hunter", "zombie", "zombie", "seer"],
    ["great_wolf", "gj_hunter", "zombie", "vampire"],
]

ULTIMATE_DECKS = [
    ["werewolf", "werewolf", "minion", "minion", "mason", "mason"],
    ["werewolf", "seer", "robber", "troublemaker", "drunk", "insomniac"],
    ["werewolf", "troublemaker", "drunk", "drunk", "hunter", "hunter"],
]
HOUSE_ROLES = {
    "sleeper": {"wolf": True, "wakes_with": "nobody", "sees": ["spares", "own_card"]},
    "spy": {"sees": "wolves", "wakes_with": "masons", "looks_at": ["seat", "spare"], "hour": "after troublemaker"},
    "fool": {"side": "tanner", "swaps_with": ["seat", "spare"], "sees_new_card": False, "switches": True},
}
HOUSE_DECK = ["werewolf", "mason", "troublemaker", *HOUSE_ROLES]


class Witness:
    """Plays a three-seat game at random, yielding before each move, and notes what each seat learns."""

    def __init__(self, env, deal, generator):
        self.env, self.deal, self.cards, self.generator = env, deal, list(deal), generator
        self.hidden, self.drawn = set(), {}
        self.notes = [[card] for card in deal[:3]]

    def move(self, among=None):
        legal = self.env.legal_moves()
        moves = [move for move in among or legal if move in legal] or list(legal)
        move = moves[self.generator.integers(len(moves))]
        self.env.step(legal[move])
        return move

    def tell_all(self, *facts):
        for notes in self.notes:
            notes.append(facts)

    def see_spares(self, seat):
        self.notes[seat].append(tuple(None if i in self.hidden else card for i, card in enumerate(self.cards[3:])))

    def wake(self):
        awake = tuple(seat for seat in range(3) if self.deal[seat] in WAKERS)
        for seat in awake:
            self.notes[seat].append(awake)
            if self.deal[seat] == "great_wolf":
                self.see_spares(seat)

    def act(self, seat, ability):
        move = self.move()
        self.notes[seat].append(move)
        if move == "look spares":
            self.see_spares(seat)
        elif move.startswith("hide"):
            self.hidden.add(int(move[-1]))
        elif move != "pass":
            place = int(move[-1]) + 3 * ("spare" in move)
            self.notes[seat].append(self.cards[place])
            if ability == "zombie":
                self.drawn[seat] = None if self.cards[place] == "zombie" else self.cards[place]
            if move.startswith("swap"):
                self.cards[seat], self.cards[place] = self.cards[place], self.cards[seat]

    def night(self):
        for hour, acting in enumerate(HOURS):
            if hour == WOLF_HOUR:
                self.wake()
            elif acting & set(self.deal):
                for seat in range(3):
                    ability = self.drawn.get(seat) if hour == USE_HOUR else self.deal[seat]
                    ability = ability if hour == USE_HOUR or ability in acting else None
                    if ability == "great_wolf":
                        self.see_spares(seat)
                    if ability in ("gj_hunter", "zombie", "vampire"):
                        self.notes[seat].append(tuple(sorted(self.hidden)))
                    yield
                    self.act(seat, ability)

    def day(self):
        for seat in range(3):
            yield
            self.tell_all(self.move(["pass"] if seat else ["pass", "say accuse player_1"]))
        ballots = []
        for seat in range(3):
            yield
            ballots.append(self.move())
            self.notes[seat].append(ballots[-1])
        targets = [int(ballot[-1]) for ballot in ballots]
        self.tell_all(*ballots, *(self.cards[seat] for seat in range(3) if targets.count(seat) > 1))
        while self.env.result() is None:
            yield
            move = self.move()
            self.tell_all(move, move != "pass" and self.cards[int(move[-1])])
        self.tell_all(*self.cards)
        yield


class UltimateWitness(Witness):
    """The same for Ultimate with the lone wolf, and for the house roles above."""

    def dealt(self, *roles):
        return tuple(seat for seat in range(3) if self.deal[seat] in roles)

    def show(self, roles, fact):
        for seat in self.dealt(*roles):
            self.notes[seat].append(fact or self.cards[seat])

    def hour(self, role):
        for seat in range(3 if role in self.deal else 0):
            yield
            verb, *named = (move := self.move()).split()
            places = [int(word[-1]) + 3 * ("spare" in word) for word in named]
            self.notes[seat].append(move)
            if verb == "look" or (verb == "swap" and role == "robber"):
                self.notes[seat].append(tuple(self.cards[place] for place in places))
            if verb in ("swap", "switch"):
                first, second = [seat, *places][-2:]
                self.cards[first], self.cards[second] = self.cards[second], self.cards[first]

    def night(self):
        self.show(["werewolf"], ("awake", self.dealt("werewolf")))
        yield from self.hour("werewolf")
        self.show(["minion", "spy"], ("awake", self.dealt("werewolf")))
        self.show(["mason", "spy"], ("masons", self.dealt("mason", "spy")))
        yield from self.hour("seer")
        self.show(["sleeper"], tuple(self.cards[3:]))
        for role in ("robber", "troublemaker", "spy", "drunk", "fool"):
            yield from self.hour(role)
        self.show(["insomniac", "sleeper"], None)


def check_knowledge(env, deck, games, witness_type=Witness):
    """What a seat has learned and what the engine gives it must each follow from the other."""
    generator = np.random.default_rng(0)
    given, known, twins = {}, {}, 0
    for _ in range(games):
        deal = generator.permutation(deck).tolist()
        env.reset(seed=int(generator.integers(1000)), options={"deal": deal})
        witness = witness_type(env, deal, generator)
        moments = (None for part in (witness.night, witness.day) for _ in part())
        for moment, _ in enumerate(moments):
            for seat, notes in enumerate(witness.notes):
                knowledge, agent = (moment, seat, *notes), f"player_{seat}"
                seen = {name: array.tobytes() for name, array in env.observe(agent).items()}
                seen |= {"view": repr(env.view(agent)), "turn": env.agent_selection, "info": repr(env.infos[agent])}
                first_deal, first_seen = given.setdefault(knowledge, (deal, seen))
                assert seen == first_seen, "the seat is given more than it has learned"
                twins += first_deal != deal
                for channel in ("observation", "view"):
                    assert known.setdefault(seen[channel], knowledge) == knowledge, f"the {channel} forgets something"
    assert twins > 5 * games


@pytest.mark.parametrize("deck", DECKS, ids="-".join)
@pytest.mark.parametrize("talk", ["free", "honest"])
def test_a_seat_is_given_what_it_learns_and_nothing_else(deck, talk):
    options = {"players": 3, "deck": deck, "talk_rounds": 1, "talk": talk}
    check_knowledge(one_night_v0.env(**options), deck, 120)
    check_leaks(lambda: Worded(one_night_v0.env(**options)), pairs=9)


@pytest.mark.parametrize("deck", [*ULTIMATE_DECKS, HOUSE_DECK], ids="-".join)
def test_so_is_a_seat_in_ultimate_or_with_house_roles(deck):
    options = {"players": 3, "deck": deck, "talk_rounds": 1, "talk": "honest", "roles": HOUSE_ROLES}
    options |= {"edition": "ultimate", "lone_wolf": True}
    check_knowledge(one_night_v0.env(**options), deck, 150, UltimateWitness)
    check_leaks(lambda: Worded(one_night_v0.env(**options)), pairs=9)


def all_given(deal, moves, seat):
    """All that a seat has been handed, after each move up to the vote."""
    env, agent, given = stage(deal, edition="ultimate", talk_rounds=1), f"player_{seat}", []
    moves = list(moves)
    while phase(env) != "vote":
        legal = env.legal_moves()
        env.step(legal[moves.pop(0) if moves and moves[0] in legal else "pass"])
        given.append((env.agent_selection, env.view(agent), [part.tolist() for part in env.observe(agent).values()]))
    assert not moves
    return given


def test_a_werewolf_cannot_tell_where_the_minion_is_though_the_minion_can_tell_where_it_is():
    deals = ["werewolf minion villager | seer tanner villager", "werewolf villager tanner | seer minion villager"]
    assert all_given(deals[0], [], 0) == all_given(deals[1], [], 0)
    assert all_given(deals[0], [], 1) != all_given("villager minion werewolf | seer tanner villager", [], 1)


@pytest.mark.parametrize(
    ("seat", "other_deal", "other_moves"),
    [
        (0, "troublemaker drunk werewolf seer | tanner villager minion", None),  # whose cards it switched
        (1, "troublemaker drunk seer werewolf | minion villager tanner", None),  # what it drew
        (1, None, ["switch player_2 player_3", "swap spare_0"]),  # whether its own card had been moved
        (2, None, ["switch player_1 player_3", "swap spare_2"]),
        (3, None, ["swap spare_1"]),
    ],
)
def test_nobody_sees_into_an_unseen_swap_and_only_its_maker_knows_of_it(seat, other_deal, other_moves):
    deal, moves = (
        "troublemaker drunk seer werewolf | tanner villager minion",
        ["switch player_1 player_2", "swap spare_0"],
    )
    assert all_given(deal, moves, seat) == all_given(other_deal or deal, other_moves or moves, seat)


def test_house_roles_keep_their_secrets_among_hidden_spares():
    deck = ["gj_hunter", "zombie", *HOUSE_ROLES]
    check_leaks(lambda: Worded(one_night_v0.env(players=3, deck=deck, roles=HOUSE_ROLES, talk_rounds=1)), pairs=18)


def test_every_role_is_in_a_deck():
    assert {role for deck in DECKS + ULTIMATE_DECKS for role in deck} == set(ROLES)


@each_channel
def test_a_planted_leak_is_caught(channel):
    def secret(env):
        return env.view("all")[4]["role"] == "werewolf"  # the first spare

    assert_caught(lambda: one_night_v0.env(players=3, talk_rounds=1), channel, secret)


def test_a_planted_leak_in_the_rendering_is_caught():
    def make_env():
        env = one_night_v0.env(players=3, render_mode="ansi")
        env._game.narrate = lambda *_: env.view("all")[4]["role"]
        return env

    with pytest.raises(LeakError, match=r"through: rendering\n"):
        check_leaks(make_env)


def test_a_planted_leak_in_the_prompt_is_caught(monkeypatch):
    monkeypatch.setattr(TextEnv, "view", lambda text, agent: text.env.view(agent) + text.env.view("all")[4:5])
    with pytest.raises(LeakError, match=r"through: view\n"):
        check_leaks(lambda: Worded(one_night_v0.env(players=3)))


def test_a_view_that_gains_an_event_is_caught(monkeypatch):
    honest = Tables.witnessed
    monkeypatch.setattr(Tables, "witnessed", lambda *given: honest(*given) | (np.arange(len(honest(*given))) == 3))
    with pytest.raises(AssertionError, match="more than it has learned"):
        check_knowledge(one_night_v0.env(players=3, talk_rounds=1), CLASSIC, 30)


def test_a_view_that_drops_an_event_is_caught(monkeypatch):
    whole = Tables.view
    monkeypatch.setattr(Tables, "view", lambda *given: [event for event in whole(*given) if event["kind"] != "awake"])
    with pytest.raises(AssertionError, match="the view forgets something"):
        check_knowledge(one_night_v0.env(players=3, talk_rounds=1), CLASSIC, 60)


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
@pytest.mark.parametrize("viewer", ["public", "player_0"])
def test_rendering_is_blind_to_the_night(mode, viewer):
    env, shown = one_night_v0.env(players=3, render_mode=mode, viewer=viewer), []
    for deal, night in [
        (["villager", "seer", "thief", "werewolf", "werewolf"], ["look spares", "swap player_0"]),
        (["villager", "werewolf", "werewolf", "seer", "thief"], []),
    ]:
        env.reset(options={"deal": deal})
        play(env, *night, "say role villager")
        shown.append(env.render())
    np.testing.assert_equal(*shown)
