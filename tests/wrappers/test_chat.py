import json

import numpy as np
import pytest

from hiddenroles.agents.records import read_games
from hiddenroles.evaluation import evaluate
from hiddenroles.wrappers import ChatEnv, TextEnv
from variants import each_known_game, module


def play(env, answer, games, **more):
    """The final conversations and infos, and the sum of the rewards. Each step must only add to a conversation."""
    (chats, infos), total = env.reset(games, **more), 0
    while any(info["legal_moves"] for info in infos):
        longer, rewards, done, infos = env.step([answer(i) if i["legal_moves"] else None for i in infos])
        assert all(new[: len(old)] == old for new, old in zip(longer, chats, strict=True))
        assert [chat[-1]["role"] == "assistant" for chat in longer] == done.tolist()
        chats, total = longer, total + rewards
    return chats, infos, total


def last(info):
    return json.dumps({"move": info["legal_moves"][-1]})


class Last:
    def choose(self, view, moves):
        return moves[-1]


@each_known_game
def test_it_plays_the_games_that_evaluate_does_and_a_record_gives_the_same_chat(game, folder):
    options = {"players": 4} | ({"max_rounds": 2} if game == "mastermind" else {})
    report = evaluate(game, Last, games=2, seed=5, record="games.jsonl", **options)
    recorded = {
        (each.number, seat): each
        for each in read_games("games.jsonl")
        for seat, name in each.agents.items()
        if name != "scripted"
    }
    numbers, seats = zip(*recorded, strict=True)
    chats, infos, total = play(ChatEnv(game, **options), last, numbers, seed=5, seats=seats)
    for chat, info, ((_, seat), each) in zip(chats, infos, recorded.items(), strict=True):
        assert (chat, info["result"]) == (each.chat(seat), each.result)
        said = [(turn.move, turn.label) for turn in each.turns if turn.seat == seat and turn.label]
        assert [(json.loads(chat[s["message"]]["content"])["move"], s["label"]) for s in info["statements"]] == said
    assert total.tolist() == [info["reward"] for info in infos]
    assert np.mean([(i["reward"] > 0) - (i["baseline_reward"] > 0) for i in infos]) == report.lift.mean


@each_known_game
def test_a_chat_tells_the_seats_own_story_once_and_nothing_else(game, folder):
    evaluate(game, "scripted", games=1, record="games.jsonl")
    each, env = next(read_games("games.jsonl")), TextEnv(module(game).env(), prompt="v1")
    asked = [turn for turn in each.turns if turn.seat == "player_1"]

    def told(text):
        sections = [part.splitlines() for part in text.split("\n\n")]
        return [line for part in sections if part[0].startswith("# What") for line in part[1:]]

    chat, prompt = each.chat("player_1"), each.prompt(asked[-1].number)
    assert [line for m in chat if m["role"] == "user" for line in told(m["content"])] == told(prompt[1]["content"])
    env.reset(seed=0)
    assert env.observe("player_1").startswith(chat[0]["content"])


def test_a_bad_reply_is_asked_again_then_replaced_counted_and_never_labelled():
    (chat,), (info,), _ = play(ChatEnv("one-night", retries=1), lambda info: "hm", 1)
    assert (info["bad_replies"], info["statements"]) == (info["replies"], [])
    assert info["replies"] == 2 * info["replaced"] > 0
    assert chat[3]["content"].endswith("Reply again.")
    assert "was drawn for you" in chat[5]["content"].splitlines()[0]


def test_opponents_hear_speech_and_never_reasoning():
    heard = []

    class Listener(Last):
        def choose(self, view, moves):
            heard.append(json.dumps(view))
            return moves[-1]

    def answer(info):
        move = info["legal_moves"][-1]
        return json.dumps({"reasoning": "PRIVATE", "move": move, "speech": "ALOUD" * move.startswith("say")})

    (chat,), _, _ = play(ChatEnv("one-night", against=Listener, reasoning=True, persona="Be a pirate."), answer, 1)
    assert ("ALOUD" in "".join(heard), "PRIVATE" in "".join(heard)) == (True, False)
    assert "Be a pirate." in chat[0]["content"]


def test_new_deals_follow_on_and_a_repeated_number_repeats_the_game():
    env = ChatEnv("one-night")
    first, second, again = ([i["number"] for i in env.reset(2, seed=seed)[1]] for seed in (None, None, 0))
    assert (first, second) == (again, [first[1] + 1, first[1] + 2])
    assert first[0] > 10**8
    chats, _ = env.reset([7, 7, 8])
    assert chats[0] == chats[1] != chats[2]


def test_bad_input_changes_nothing():
    env, fresh = ChatEnv("one-night"), ChatEnv("one-night")
    with pytest.raises(RuntimeError, match="call reset"):
        env.step([])
    env.reset(2)
    for call, reason in [
        (lambda: env.step(["pass"]), "one for each of the 2 games"),
        (lambda: env.step(["pass", None]), "game 1 must be text"),
        (lambda: env.reset(2, seats=[0]), "one seat for each"),
        (lambda: env.reset(0), "games must be"),
        (lambda: ChatEnv("one-night", persona=3), "persona must be text"),
    ]:
        with pytest.raises(ValueError, match=reason):
            call()
    fresh.reset(2)
    assert env.step(["pass"] * 2)[0] == fresh.step(["pass"] * 2)[0]
