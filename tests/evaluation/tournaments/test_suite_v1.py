"""Suite v1 is frozen. If this fails, published scores no longer compare: give the changed part a new name.

Before a release that has it, `pytest tests/evaluation/tournaments/test_suite_v1.py --repin` pins it again.
"""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from hiddenroles.agents import load
from hiddenroles.agents.llm.prompts import Style, prompt_for
from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.provenance import fingerprint
from hiddenroles.agents.runner.loop import play_games
from hiddenroles.agents.runner.seated import Seated
from hiddenroles.envs import one_night_v0
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation import tournament
from hiddenroles.evaluation.tournaments.suites import SUITES
from variants import each_known_game, each_variant, module

DATA = Path(__file__).parent.parent.parent / "data"


@pytest.fixture
def pinned(request):
    def check(path, text):
        if request.config.getoption("--repin"):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, "utf-8")
        assert text == path.read_text("utf-8")

    return check


def digest_of_play(game, host, seed, games):
    """With a random visitor in half of the games, who says what the host never would."""
    seating = np.zeros((games, game.players), int)
    seating[np.arange(games // 2), np.arange(games // 2) % game.players] = 1
    tables = play_games(game, [host, Seated("random", game)], seed, np.arange(games), seating)
    played = [tables.games[field].tolist() for field in ("moves", "ending", "reward")]
    return hashlib.sha256(json.dumps([played, tables.statements.tolist()]).encode()).hexdigest()[:16]


@each_known_game
def test_its_terms_and_its_hosts_are_pinned(game, pinned):
    """A network plays few games, since another processor's rounding could change one draw among very many."""
    suite, hosts = SUITES["v1"][game], {}
    made = make_game(game, suite.options)
    for name in suite.against:
        host = Seated(name, made)
        is_network = isinstance(host.agent, NeuralPolicy)
        hosts[name] = {"play": digest_of_play(made, host, suite.seed, 6 if is_network else 20)}
        hosts[name] |= {"weights": fingerprint(name, host.agent)} if is_network else {}
    terms = suite._asdict() | {"options": made.options, "small": SUITES["v1-small"][game].deals, "against": hosts}
    pinned(DATA / "suite-v1" / f"{game}.json", json.dumps(terms, indent=2) + "\n")


@each_known_game
@pytest.mark.parametrize("language", ["en", "ja"])
def test_its_rules_are_pinned_and_the_rest_of_its_prompt_is_as_in_v0(game, language, pinned):
    env = module(game).env()
    env.reset(seed=0)
    asked = env.view(env.agent_selection), list(env.legal_moves()), language
    old, new = prompt_for(*asked), prompt_for(*asked, Style("v1"))
    pinned(DATA / "prompts" / f"{game}-{language}-v1-rules.txt", new.rules + "\n")
    assert new.turn == old.turn
    assert set(old.rules.splitlines()) < set(new.rules.splitlines())


@each_variant
def test_the_complete_rules_fit_any_options(game, options):
    made = make_game(game, options)
    english, japanese = (made.parts.prompt_guide.more_rules(made, language) for language in ("en", "ja"))
    assert len(english) == len(japanese) > 0
    assert not any("{" in line for line in english + japanese)


def test_a_suite_chooses_the_prompt_and_its_report_names_it(model, monkeypatch, folder):
    for suite, name, is_complete in [("v1", "llm:m,prompt=v1", True), ("v0", "llm:m", False)]:
        terms = SUITES[suite]["one-night"]
        monkeypatch.setitem(SUITES[suite], "one-night", terms._replace(deals=1, against=terms.against[:1]))
        assert tournament("one-night", "llm:m", suite=suite, out=suite)["usage"][name]["prompt_version"] == is_complete
        assert f"; prompt {suite}" in Path(suite, "report.html").read_text("utf-8")
        rules = model.requests[-1]["messages"][0]["content"]
        facts = "see the card that a swap brings them: Thief", "in order: the Seer's hour, the wolves wake, the Thief's"
        assert [fact in rules for fact in facts] == [is_complete] * 2
    for agent in ("llm:m,prompt=v0", load("llm:m", one_night_v0.env())):
        with pytest.raises(ValueError, match="the suite v1 fixes the prompt at v1"):
            tournament("one-night", [agent], suite="v1")
