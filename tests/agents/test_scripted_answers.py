"""The scripted players' probabilities are the first release's, however their rows are batched."""

import numpy as np
import pytest

from hiddenroles.agents import load
from hiddenroles.agents.scripted.styles import STYLES
from variants import KNOWN_VARIANTS, each_known_game, module

# `fingerprint` under the first release. Never regenerate them.
FINGERPRINTS = {
    "classic": -15.763037082540825,
    "halloween-3-silent": -0.8550991315721317,
    "superhuman-honest": 12.740978179030911,
    "monster": -6.349842298156707,
    "yokai-7-roles": -5.408824316112703,
    "mixed-9": 30.988489207851806,
    "mastermind": 32.7003662894676,
    "mastermind-4": -36.287733600621,
    "mastermind-8": -49.67645374175049,
}


def decisions(game, options, games):
    """A third of the moves are random, so that the talk has contradictions."""
    batch = module(game).batch(range(games), skip_forced=True, on_illegal="random", **options)
    policy, seen, legal = load("scripted", batch), [], []
    observation, mask, seat = batch.observe()
    while (playing := seat >= 0).any():
        seen.append(observation[playing])
        legal.append(mask[playing])
        actions = np.full(games, -1)
        actions[playing] = policy(seen[-1], legal[-1]).round(6).argmax(axis=1)
        actions[len(seen) % 3 :: 3] = -1
        batch.step(actions)
    return batch, np.concatenate(seen), np.concatenate(legal)


def fingerprint(game, options):
    batch, seen, legal = decisions(game, options, 40 if game == "one-night" else 10)
    answers = np.array([load(style, batch)(seen, legal) for style in list(STYLES)[:7]]).ravel()
    return float((answers * np.sin(np.arange(len(answers)))).sum())


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_every_style_answers_as_it_was_released(name):
    """The tolerance is for another platform's `exp` and `sin`."""
    assert fingerprint(*KNOWN_VARIANTS[name]) == pytest.approx(FINGERPRINTS[name], abs=1e-9)


@each_known_game
def test_rows_that_repeat_or_nearly_do_get_their_own_answers(game):
    batch, seen, legal = decisions(game, {}, 1)
    fewer = legal.copy()
    fewer[np.arange(len(legal)), load("scripted", batch)(seen, legal).argmax(axis=1)] = 0
    order = np.random.default_rng(0).integers(2 * len(seen), size=10 * len(seen))
    seen, legal, policy = np.vstack([seen, seen]), np.vstack([legal, fewer]), load("scripted-noisy", batch)
    singly = np.vstack([policy(row[None], mask[None]) for row, mask in zip(seen, legal, strict=True)])
    assert (policy(seen[order], legal[order]) == singly[order]).all()
