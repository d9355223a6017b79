"""Targets for every route from a user's value into compiled code. They say most with NUMBA_BOUNDSCHECK=1."""

import contextlib
import pickle

import numpy as np

from fuzzing.games import any_deal, any_game, play_to_the_end
from fuzzing.harness import target
from hiddenroles.agents import load
from hiddenroles.agents.scripted.styles import STYLES
from hiddenroles.common.errors import InputError
from hiddenroles.envs import one_night_v0
from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.beliefs import posterior, sample_worlds
from hiddenroles.wrappers import SingleSeatEnv
from variants import module


def _restyled(mutator, array):
    """The same values in another type or layout, or else other values or another shape."""
    frozen = array.copy()
    frozen.flags.writeable = False
    return mutator.choice([
        frozen, array.tolist(), np.asfortranarray(array), array[::-1][::-1], np.ma.array(array), array.astype(">i4"),
        array.astype(np.float32), array.astype(np.uint64), array.astype(object), array.astype(str), array + 0j,
        array + 0.5, array * np.nan, array.astype(int) * 256, -array, array[:0], array[..., :-1], array[None], array[0],
        mutator.value(),
    ])  # fmt: skip


def _random_actions(mutator, mask):
    return ((1 + mutator.numpy.random(mask.shape)) * mask).argmax(axis=1)


@target
def extreme_games():
    def case(mutator):
        name, options = any_game(mutator)
        env = module(name).env(**options)
        deal = any_deal(mutator, name, env.options) if "fixed_deal" not in options and mutator.chance(0.5) else None
        env.reset(
            mutator.choice([0, 2**64 - 1]), {"game": mutator.choice([2**62, mutator.getrandbits(40)]), "deal": deal}
        )
        play_to_the_end(env, mutator)
        evaluate(name, mutator.choice(list(STYLES)), against="random", games=1, seed=mutator.getrandbits(64), **options)

    yield case


@target
def actions():
    def case(mutator):
        name, options = any_game(mutator)
        options["on_illegal"] = mutator.choice(["raise", "random"])
        door, action = mutator.randrange(3), mutator.value(1)
        if door == 0:
            env = SingleSeatEnv(name, against="random", seat=mutator.choice([None, mutator.value(1)]), **options)
        else:
            env = module(name).env(**options) if door == 1 else module(name).parallel_env(**options)
        env.reset(seed=0)
        if door and mutator.chance(0.3):
            mutator.choice([env.state, env.view])(mutator.value("player_0"))
        env.step({env.agent_selection: action} if door == 2 else action)

    yield case


def _scribble(mutator, array):
    how = mutator.randrange(4)
    with contextlib.suppress(ValueError):  # the array may refuse
        if how == 0:
            array.resize(1, refcheck=False)
        elif how == 1:
            array.resize((1, array.size) if array.ndim == 2 else (array.size, 1), refcheck=False)
        elif how == 2:
            array.flags.writeable = False
        else:
            array[...] = mutator.numpy.integers(-128, 128, array.shape)


@target
def batches():
    """A batch that is scribbled on, pickled and given bad actions plays as its untouched twin does."""

    def case(mutator):
        name, options = any_game(mutator)
        games = mutator.choice([5, [0, 2**62, 7, 7], mutator.choice([[mutator.value(1)], mutator.value([])])])
        options |= {"skip_forced": mutator.chance(0.5), "on_illegal": mutator.choice(["raise", "random"])}
        if isinstance(games, int) and games > 300:  # as large as it was asked to be
            games = -games
        twin, batch = (module(name).batch(games, threads=threads, **options) for threads in (1, 2))
        for _ in range(mutator.choice([3, 60])):
            chosen = _random_actions(mutator, twin.observe()[1])
            if mutator.chance(0.1):
                buffers = []  # read-only, as Ray hands them over
                content = pickle.dumps(batch, 5, buffer_callback=buffers.append)
                batch = pickle.loads(content, buffers=[buffer.raw().tobytes() for buffer in buffers])
            _scribble(mutator, mutator.choice([*batch.observe(), batch.replaced, batch.numbers]))
            returned = batch.step(chosen)
            assert all(map(np.array_equal, (*returned, *batch.observe()), (*twin.step(chosen), *twin.observe())))
            assert np.array_equal(batch.finished().roles, twin.finished().roles)
            _scribble(mutator, mutator.choice(returned))
        assert np.array_equal(batch.observe()[0], batch.state() * batch.observation_mask())
        batch.step(mutator.choice([_restyled(mutator, chosen), np.full(len(batch), mutator.choice([-2, -1, 2**40]))]))

    yield case


@target
def observations():
    def case(mutator):
        name, options = any_game(mutator)
        trained = mutator.chance(0.15)
        batch = module(name).batch(8, seed=mutator.getrandbits(32), **{} if trained else options)
        policy = load("trained" if trained else mutator.choice(["random", *STYLES]), batch)
        for _ in range(mutator.randrange(60)):
            batch.step(_random_actions(mutator, batch.observe()[1]))
        seen, legal = (array.copy() for array in batch.observe()[:2])
        if mutator.chance(0.3):
            given = mutator.choice([(_restyled(mutator, seen), legal), (seen, _restyled(mutator, legal))])
            probabilities = policy(*given)
            assert np.array_equal(given[0], seen) <= np.array_equal(probabilities, policy(seen, legal))
            assert np.array_equal(np.asarray(given[0]).astype(np.int8), np.asarray(given[0]).astype(complex))
            return
        low, high = mutator.choice([(0, 1), (0, 2), (1, 2), (-128, 128), (-128, -127), (127, 128)])
        spots = mutator.numpy.random(seen.shape) < mutator.choice([0, 0.01, 0.1, 0.5, 1])
        seen[spots] = mutator.numpy.integers(low, high, spots.sum())
        legal |= mutator.numpy.random(legal.shape) < mutator.choice([0, 0.1, 1])
        probabilities = policy(seen, legal)
        assert probabilities.min() >= 0
        assert np.allclose((probabilities * legal).sum(axis=1), 1)

    yield case


@target
def answers():
    def case(mutator):
        def policy(seen, legal):
            answer = _restyled(mutator, np.eye(legal.shape[1], dtype=np.int8)[legal.argmax(axis=1)])
            _scribble(mutator, mutator.choice([seen, legal]))
            return answer

        evaluate("one-night", policy, against="random", games=1, players=3, talk_rounds=0)

    yield case


@target
def views():
    """Beliefs replay a view's moves through the rules."""
    tables = [{"deck": ["werewolf", "hunter", "hunter", "seer"], "talk_rounds": rounds} for rounds in (0, 1)]

    def case(mutator):
        env = one_night_v0.env(players=3, **mutator.choice(tables))
        env.reset(seed=mutator.getrandbits(32))
        play_to_the_end(env, mutator, mutator.choice([4, 7, 99]))
        view = env.view(mutator.choice(["public", "player_1"]))
        if mutator.chance(0.4):
            view = view[:1] + mutator.data(view[1:]) if mutator.chance(0.9) else [view[0] | {"viewer": mutator.value()}]
        else:  # moves that exist, where they cannot be
            first = sum(event["kind"] in ("say", "pass", "vote") for event in view)
            for turn in range(first, first + mutator.randint(0, 8)):
                seat, target = f"player_{turn % 3}", f"player_{(turn + 1) % 3}"
                kind = mutator.choice(["say", "say", "pass", "vote", "shoot", "hold_fire"])
                move = mutator.choice(["say peace", "pass", "look spares", f"vote {target}", f"shoot {target}"])
                view.append({"kind": kind, "agent": seat, "move": move, "target": target})
        with contextlib.suppress(InputError):
            belief = posterior(view, model="random")
            assert np.allclose(belief.cards.sum(axis=2), 1)
            assert all(move == "pass" or move.startswith("say ") for _, move in belief.turns)
        (world,) = sample_worlds(view, 1, model="random")
        assert world.view(view[0]["viewer"])[1:] == view[1:]

    yield case
