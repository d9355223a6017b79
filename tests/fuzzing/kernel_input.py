"""Targets for every route from a user's value into compiled code. They say most with NUMBA_BOUNDSCHECK=1."""

import contextlib
import pickle
from unittest import mock

import numpy as np
from hypothesis import strategies as st

from fuzzing.damage import choice, damaged_data, one_in, values
from fuzzing.games import deals_of, games, generators, play_to_the_end
from fuzzing.harness import target
from hiddenroles.agents import load
from hiddenroles.agents.beliefs.histories import finder
from hiddenroles.agents.scripted.styles import STYLES
from hiddenroles.common.errors import InputError
from hiddenroles.envs import mastermind_v0, one_night_v0
from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.beliefs import posterior, sample_worlds
from hiddenroles.wrappers import SingleSeatEnv
from variants import module


def _restyled(draw, array):
    """The same values in another type or layout, or else other values or another shape."""
    if draw(one_in(20)):
        return draw(values())
    frozen = array.copy()
    frozen.flags.writeable = False
    layouts = [frozen, array.tolist(), np.asfortranarray(array), array[::-1][::-1], np.ma.array(array)]
    types = [array.astype(kind) for kind in (">i4", np.float32, np.uint64, object, str, complex)]
    others = [array + 0.5, array * np.nan, array.astype(int) * 256, -array]
    shapes = [array[:0], array[..., :-1], array[None], array[0]]
    return draw(choice(*layouts, *types, *others, *shapes))


def _random_actions(generator, mask):
    return ((1 + generator.random(mask.shape)) * mask).argmax(axis=1)


@target
def extreme_games():
    def case(draw):
        name, options = draw(games)
        env = module(name).env(**options)
        deal = draw(deals_of(name, env.options)) if "fixed_deal" not in options and draw(st.booleans()) else None
        number = draw(st.just(2**62) | st.integers(0, 2**40))
        env.reset(draw(choice(0, 2**64 - 1)), {"game": number, "deal": deal})
        play_to_the_end(env, draw)
        style, seed = draw(choice(*STYLES)), draw(st.integers(0, 2**64 - 1))
        evaluate(name, style, against="random", games=1, seed=seed, **options)

    yield case


@target
def actions():
    def case(draw):
        name, options = draw(games)
        options["on_illegal"] = draw(choice("raise", "random"))
        interface, action = draw(st.integers(0, 2)), draw(values(1))
        if interface == 0:
            env = SingleSeatEnv(name, against="random", seat=draw(st.none() | values(1)), **options)
        else:
            env = module(name).env(**options) if interface == 1 else module(name).parallel_env(**options)
        env.reset(seed=0)
        if interface and draw(one_in(3)):
            draw(choice(env.state, env.view))(draw(values("player_0")))
        env.step({env.agent_selection: action} if interface == 2 else action)

    yield case


def _scribble(draw, array):
    how = draw(st.integers(0, 3))
    with contextlib.suppress(ValueError):  # the array may refuse
        if how == 0:
            array.resize(1, refcheck=False)
        elif how == 1:
            array.resize((1, array.size) if array.ndim == 2 else (array.size, 1), refcheck=False)
        elif how == 2:
            array.flags.writeable = False
        else:
            array[...] = draw(generators).integers(-128, 128, array.shape)


@target
def batches():
    """A batch that is scribbled on, pickled and given bad actions plays as its untouched twin does."""

    def case(draw):
        name, options = draw(games)
        generator = draw(generators)
        which = draw(choice(5, [0, 2**62, 7, 7]))
        if draw(one_in(3)):
            which = draw(st.tuples(values(1)).map(list) | values([]))
        options |= {"skip_forced": draw(st.booleans()), "on_illegal": draw(choice("raise", "random"))}
        if isinstance(which, int) and which > 300:  # as large as it was asked to be
            which = -which
        twin, batch = (module(name).batch(which, threads=threads, **options) for threads in (1, 2))
        for _ in range(draw(choice(3, 60))):
            chosen = _random_actions(generator, twin.observe()[1])
            if draw(one_in(10)):
                buffers = []  # read-only, as Ray hands them over
                content = pickle.dumps(batch, 5, buffer_callback=buffers.append)
                batch = pickle.loads(content, buffers=[buffer.raw().tobytes() for buffer in buffers])
            _scribble(draw, draw(choice(*batch.observe(), batch.replaced, batch.numbers)))
            returned = batch.step(chosen)
            assert all(map(np.array_equal, (*returned, *batch.observe()), (*twin.step(chosen), *twin.observe())))
            assert np.array_equal(batch.finished().roles, twin.finished().roles)
            _scribble(draw, draw(choice(*returned)))
        assert np.array_equal(batch.observe()[0], batch.state() * batch.observation_mask())
        batch.step(draw(choice(_restyled(draw, chosen), np.full(len(batch), draw(choice(-2, -1, 2**40))))))

    yield case


@target
def observations():
    def case(draw):
        name, options = draw(games)
        trained, generator = draw(one_in(7)), draw(generators)
        batch = module(name).batch(8, seed=draw(st.integers(0, 2**32 - 1)), **{} if trained else options)
        policy = load("trained" if trained else draw(choice("random", *STYLES)), batch)
        for _ in range(draw(st.integers(0, 59))):
            batch.step(_random_actions(generator, batch.observe()[1]))
        seen, legal = (array.copy() for array in batch.observe()[:2])
        if draw(one_in(3)):
            given = (seen, _restyled(draw, legal)) if draw(st.booleans()) else (_restyled(draw, seen), legal)
            probabilities = policy(*given)
            assert np.array_equal(given[0], seen) <= np.array_equal(probabilities, policy(seen, legal))
            assert np.array_equal(np.asarray(given[0]).astype(np.int8), np.asarray(given[0]).astype(complex))
            return
        low, high = draw(choice((0, 1), (0, 2), (1, 2), (-128, 128), (-128, -127), (127, 128)))
        spots = generator.random(seen.shape) < draw(choice(0, 0.01, 0.1, 0.5, 1))
        seen[spots] = generator.integers(low, high, spots.sum())
        legal |= generator.random(legal.shape) < draw(choice(0, 0.1, 1))
        probabilities = policy(seen, legal)
        assert probabilities.min() >= 0
        assert np.allclose((probabilities * legal).sum(axis=1), 1)

    yield case


@target
def answers():
    def case(draw):
        def policy(seen, legal):
            answer = _restyled(draw, np.eye(legal.shape[1], dtype=np.int8)[legal.argmax(axis=1)])
            _scribble(draw, draw(choice(seen, legal)))
            return answer

        evaluate("one-night", policy, against="random", games=1, players=3, talk_rounds=0)

    yield case


@target
def views():
    """Beliefs replay a view's moves through the rules."""
    tables = [{"deck": ["werewolf", "hunter", "hunter", "seer"], "talk_rounds": rounds} for rounds in (0, 1)]

    def case(draw):
        env = one_night_v0.env(players=3, **draw(choice(*tables)))
        env.reset(seed=draw(st.integers(0, 2**32 - 1)))
        play_to_the_end(env, draw, draw(choice(4, 7, 99)))
        view = env.view(draw(choice("public", "player_1")))
        if draw(one_in(25)):
            view = [view[0] | {"viewer": draw(values())}]
        elif draw(one_in(3)):
            view = view[:1] + draw(damaged_data(view[1:]))
        else:  # moves that exist, where they cannot be
            first = sum(event["kind"] in ("say", "pass", "vote") for event in view)
            for turn in range(first, first + draw(st.integers(0, 8))):
                seat, target = f"player_{turn % 3}", f"player_{(turn + 1) % 3}"
                kind = draw(choice("say", "say", "pass", "vote", "shoot", "hold_fire"))
                move = draw(choice("say peace", "pass", "look spares", f"vote {target}", f"shoot {target}"))
                view.append({"kind": kind, "agent": seat, "move": move, "target": target})
        with contextlib.suppress(InputError):
            belief = posterior(view, model="random")
            assert np.allclose(belief.cards.sum(axis=2), 1)
            assert all(move == "pass" or move.startswith("say ") for _, move in belief.turns)
        (world,) = sample_worlds(view, 1, model="random")
        assert world.view(view[0]["viewer"])[1:] == view[1:]

    yield case


def _forge(view, generator):
    """Drops an event, repeats one, or gives one a value that the same field has in another."""
    at, other = generator.integers(1, len(view), 2)
    event, how = view[at], generator.integers(4)
    if how < 2:
        view[at : at + 1] = [view[other], event] * how
    else:
        field = generator.choice(list(event))
        view[at] = event | {field: generator.choice([peer for peer in view[1:] if field in peer])[field]}


@target
def mastermind_views():
    """Worlds are found by staging guessed cards and secret moves, which the rules take on trust."""

    def case(draw):
        env, generator = mastermind_v0.env(players=draw(choice(4, 5))), draw(generators)
        env.reset(seed=draw(st.integers(0, 2**32 - 1)))
        play_to_the_end(env, draw, draw(choice(10, 60, 150)))
        view = env.view(viewer := draw(choice("public", env.agent_selection)))
        if forged := draw(st.booleans()):
            _forge(view, generator)
        try:
            with mock.patch.object(finder, "_MOST_STOPS", 1 if forged else finder._MOST_STOPS):
                worlds = sample_worlds(view, 4, model="random")
        except InputError:
            assert forged, "a real view was refused"
            raise
        for world in worlds:
            assert world.view(viewer)[1:] == view[1:]
            if viewer != "public" and not forged:
                np.testing.assert_equal(world.observe(viewer), env.observe(viewer))
            play_to_the_end(world, draw, 20)

    yield case
