"""Inputs that once crashed, hung, exhausted memory or were misread."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from fuzzing.harness import check_message
from fuzzing.saved_files import DATA
from hiddenroles.agents import load
from hiddenroles.agents.llm import client
from hiddenroles.agents.llm.replies import read_reply
from hiddenroles.agents.policies.weights import checksum, read_tensors
from hiddenroles.common.errors import InputError
from hiddenroles.envs import mastermind_v0, one_night_v0
from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.core.option_text import read_config, with_settings
from hiddenroles.evaluation import evaluate, playtest, tournament
from hiddenroles.evaluation.beliefs import posterior, sample_worlds
from hiddenroles.evaluation.deception import measure_deception
from hiddenroles.evaluation.exact import solve
from hiddenroles.training import train, train_many
from hiddenroles.wrappers import SingleSeatEnv
from support import random_moves

pytestmark = pytest.mark.usefixtures("folder")
SAMPLES = DATA / "formats"
VAST = np.broadcast_to(np.int8(1), 10**12)
ACCENTS = "\u0315\u0300"  # out of order, so normalising sorts them


def refusal(call, *arguments, **keywords):
    with pytest.raises(InputError) as caught:
        call(*arguments, **keywords)
    check_message(str(caught.value))
    return str(caught.value)


def test_a_message_stays_short_whatever_the_value():
    assert "[a huge number]" in refusal(one_night_v0.env, players=[10**5000])
    assert "whole number" in refusal(one_night_v0.env, players=[[[[[0] * 20] * 20] * 20] * 20] * 20)
    assert "whole number" in refusal(one_night_v0.env, players=np.timedelta64(5))
    assert "the most is 13" in refusal(one_night_v0.env, deck=VAST)
    assert "length of the list" in refusal(one_night_v0.batch, VAST)
    assert "length of the list" in refusal(one_night_v0.batch, range(10**30))
    assert "must be 2 integers" in refusal(one_night_v0.batch(2).step, [[1], [1, 2]])


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("players=4\ntalk_rounds=0", "whole number"),
        ("players=4#5", "whole number"),
        ('cards={"heal": 1, "heal": 2}', "'heal' is repeated"),
        ("cards={" + "a." * 1500 + "a=1}", "neither TOML nor JSON"),
        ("players=" + ACCENTS * 500_000, "limit of 4,096"),
    ],
    ids=["two lines", "comment", "repeated key", "dotted", "accents"],
)
def test_no_part_of_a_setting_is_dropped(setting, message):
    assert message in refusal(lambda: mastermind_v0.env(**with_settings({}, [setting])))


def test_a_long_dotted_key_is_refused_before_it_is_parsed():
    Path("game.toml").write_text("a." * 30_000 + "a = 1")
    assert "line 1 has more than the limit of 200 dots" in refusal(read_config, Path("game.toml"))


def test_a_reply_of_accents_is_not_normalised():
    assert "one JSON object" in refusal(read_reply, ACCENTS * 500_000, ["pass"], "en")


def test_a_model_server_cannot_exhaust_us(model, monkeypatch):
    env = one_night_v0.env()
    env.reset(seed=0)

    def fault(body):
        model.answer = lambda request: body
        return refusal(load("llm:m", env)().choose, env.view("player_0"), ["pass", "say peace"])

    assert "did not send a chat completion" in fault(b"[" * 5000)
    assert "did not send" in fault(b'{"choices":[{"message":{"content":"pass"}}],"usage":{"prompt_tokens":-1e300}}')
    assert "more than the limit of 16 MB" in fault(bytes(17 * 2**20))
    monkeypatch.setattr(client, "monotonic", iter(range(0, 10**6, 1000)).__next__)  # each piece comes late
    assert "did not answer within timeout=120" in fault("pass")


def _rewrite(path, about=None, tensors=None):
    """With checksums that fit, as another program could write it."""
    old, held = read_tensors(Path(path))
    held |= tensors or {}
    old.pop("metadata_checksum", None)
    metadata = json.dumps(old | {"checksum": checksum(held)} | (about or {}))
    safetensors.numpy.save_file(held, path, {"hiddenroles": metadata})


def test_a_small_weights_file_cannot_ask_for_a_vast_network():
    env, sample = one_night_v0.env(**read_config(SAMPLES / "game.toml")), SAMPLES / "run" / "weights.safetensors"

    def fault(about=None, **tensors):
        _rewrite(shutil.copy(sample, "bot"), about, {name.replace("_", "."): tensors[name] for name in tensors})
        return refusal(load, "bot", env)

    bias = read_tensors(sample)[1]["layers.0.bias"]
    wide = {"layers_0_weight": np.zeros((20_000, 0), "f4"), "layers_0_bias": np.zeros(20_000, "f4")}
    assert "larger than the limit" in fault(inputs=np.zeros(0, "i4"), **wide)
    assert "not a list of feature numbers" in fault(inputs=np.zeros(20_000, "i4"))
    assert "floating-point" in fault(layers_0_bias=bias.view("i4"))
    assert "beyond 1,000,000" in fault(layers_0_bias=np.full(len(bias), 1e300))
    assert "from 1 up, not 0" in fault({"format_version": 0})
    header = json.dumps({"x": {"dtype": "\n" * 9000, "shape": [], "data_offsets": [0, 0]}}).encode()
    Path("bot").write_bytes(len(header).to_bytes(8, "little") + header)
    assert "not a safetensors file" in refusal(load, "bot", env)


@pytest.mark.parametrize(
    ("about", "tensors", "message"),
    [
        (
            None,
            {"exp_avg/value_net.parametrizations.weight.original": np.zeros(0, "f4")},
            "damaged",
        ),  # it was a segmentation fault
        (None, {"policy/value_net.bias": np.full(1, np.nan, "f4")}, "ordinary float32"),
        ({"counters": {"steps_done": "9"}}, None, "'steps_done' must be a whole number"),
        ({"curve": [{"steps": 0}]}, None, "'lie_rate' is missing"),
        ({"seconds": "long"}, None, "seconds must be a number"),
        ({"settings": {"against": "random", "network": {"seat_units": 10**9}}}, None, "seat_units must be"),
        ({"metadata_checksum": "0"}, None, "checksum of its metadata"),
    ],
)
def test_a_checkpoint_is_checked_before_it_is_used(run, about, tensors, message):
    _rewrite(Path(shutil.copytree(DATA / "checkpoint-v1", "run"), "checkpoint.safetensors"), about, tensors)
    assert message in run("train one-night --out run --resume", status=2).err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"result":{', '"result":{"note":NaN,', "'NaN' is not a finite number"),
        ('"options":{', '"options":{"a":' + "[" * 900 + "]" * 900 + ",", "nested more than 32 deep"),
        ('"seed":', '"seed":7,"seed":', "'seed' is repeated"),
    ],
    ids=["nan", "deep", "repeated"],
)
def test_a_record_holds_only_plain_json(run, old, new, message):
    Path("games.jsonl").write_text((SAMPLES / "games.jsonl").read_text("utf-8").replace(old, new))
    assert message in run("replay games.jsonl --json out.json", status=2).err


def test_a_whole_last_line_with_a_mistake_is_not_dropped_as_cut_off(run):
    line = (SAMPLES / "games.jsonl").read_bytes()
    Path("games.jsonl").write_bytes(content := line + line.replace(b'"}\n', b'",}\n'))
    assert "line 2: it is not one whole JSON object" in run("replay games.jsonl", status=2).err
    run("watch one-night --record games.jsonl")
    assert Path("games.jsonl").read_bytes().startswith(content)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("progress", lambda text: text.replace('"outcomes":"', '"outcomes":"AQAA')[:-1], "line 2: it is damaged"),
        ("progress", lambda text: text.replace("[[0,", "[[1,"), "line 2: it is damaged"),
        ("progress", lambda text: text + '{"games":[[0.5,1]],"outcomes":"AAA="}', "line 3: it is damaged"),
        ("progress", lambda text: text + '{"usage":{"random":{"calls":"many"}}}', "line 3: it is damaged"),
        ("kept", lambda text: text.replace('"number":0', '"number":[]'), "kept.jsonl, line 1: "),
        ("kept", lambda text: text.replace('"dealt_roles"', '"dealt"'), "do not replay"),
    ],
)
def test_a_tournaments_files_are_checked(run, monkeypatch, name, change, message):
    monkeypatch.setattr("hiddenroles.evaluation.tournaments.ratings.RESAMPLES", 20)
    path = Path(shutil.copytree(SAMPLES / "tournament", "t"), f"{name}.jsonl")
    path.write_text(change(path.read_text("utf-8")))
    command = f"tournament one-night scripted random --config {shutil.copy(SAMPLES / 'game.toml', '.')} --out t"
    assert message in run(f"{command} --games 5 --resume", status=2).err


def test_reshaping_a_batchs_buffers_does_not_move_its_writes():
    batch, twin = one_night_v0.batch(64), one_night_v0.batch(64)
    actions = twin.observe()[1].argmax(axis=1)
    for buffer in batch.observe()[:2]:
        buffer.resize((1, buffer.size), refcheck=False)
    np.testing.assert_equal((batch.step(actions), batch.observe()), (twin.step(actions), twin.observe()))


def test_a_pickle_works_from_read_only_memory_but_not_from_another_layout(monkeypatch):
    env, buffers = one_night_v0.env(), []
    env.reset(seed=0)
    content = pickle.dumps(env, 5, buffer_callback=buffers.append)
    frozen = [buffer.raw().tobytes() for buffer in buffers]
    assert list(random_moves(pickle.loads(content, buffers=frozen), 0)) == list(random_moves(env, 0))
    monkeypatch.setattr(game_of(env), "max_statements", 1)
    assert "stored differently" in refusal(pickle.loads, pickle.dumps(env))


def test_the_scripted_player_takes_any_mask():
    """Under NUMBA_BOUNDSCHECK=1 it once read past the end of a seat's claims."""
    batch = mastermind_v0.batch(4)
    seen, legal, _ = batch.observe()
    offered = load("scripted", batch)(seen, np.ones_like(legal)).any(axis=0)
    assert {name.split()[0] for name in np.array(batch.action_names)[offered]} <= {"pass", "show", "give", "say"}


@pytest.mark.parametrize("agent", ["random", "scripted", "trained"])
def test_a_policy_does_not_round_what_it_is_given(agent):
    batch = one_night_v0.batch(4)
    policy, (seen, legal, _) = load(agent, batch), batch.observe()
    assert np.array_equal(policy(seen.astype(float), legal.astype(bool)), policy(seen, legal))
    for scaled in (seen / 2, seen.astype(int) * 256, seen * np.nan):
        assert "whole numbers from -128 to 127" in refusal(policy, scaled, legal)
    assert "only 0 and 1" in refusal(policy, seen, -legal)
    assert "not probabilities" in refusal(evaluate, "one-night", lambda seen, legal: policy(seen, legal) + 0j, games=1)


def test_a_view_cannot_impose_moves_that_the_rules_have_no_room_for():
    env = one_night_v0.env(players=3, talk_rounds=0, deck=["werewolf", "hunter", "seer", "seer"])
    env.reset(seed=0, options={"deal": ["seer", "werewolf", "seer", "hunter"]})
    list(random_moves(env, 0))
    view = env.view("public")
    late = [{"kind": "hold_fire", "agent": "player_0"}] * 2
    assert "out of order" in refusal(sample_worlds, view + late, 1)
    assert "wrong phase" in refusal(sample_worlds, [view[0], {"kind": "pass", "agent": "player_0"}], 1)
    assert "expected a view" in refusal(posterior, [*view, {"kind": []}])


def test_a_long_list_of_legal_moves_is_cut_and_counted():
    env = one_night_v0.env(edition="monster", players=7)
    env.reset(seed=0)
    while "say role witch" not in (legal := env.legal_moves()):
        env.step(min(legal.values()))
    listed, more = refusal(env.step, -1).partition("legal moves: ")[2].removesuffix(" more").split(" and ")
    assert len(listed.split(", ")) + int(more) == len(legal)


def test_an_array_is_not_a_seat():
    assert "seat must be" in refusal(SingleSeatEnv, "one-night", seat=np.arange(2))


@pytest.mark.parametrize(
    ("function", "given", "wrong"),
    [
        (evaluate, {"agent": "random"}, {"record": True}),
        (playtest, {}, {"out": "a\0.html"}),
        (playtest, {}, {"sweep": ["players"]}),
        (measure_deception, {}, {"csv": True}),
        (solve, {}, {"out": 1}),
        (tournament, {"agents": ["random", "scripted"]}, {"overwrite": "no"}),
        (tournament, {"agents": ["random", "scripted"]}, {"record": True}),
        (train, {"steps": 1}, {"overwrite": "no"}),
        (train_many, {"steps": 1}, {"sweep": "seed=0,1"}),
    ],
)
def test_a_keyword_of_the_wrong_kind_is_named_before_any_work(function, given, wrong, folder):
    assert refusal(function, "one-night", **given, **wrong).startswith(f"{min(wrong)} must be")
    assert not any(folder.iterdir())


def test_openspiels_observer_checks_the_seat():
    from hiddenroles.wrappers.openspiel import load_game

    game = load_game(players=3, fixed_deal=["werewolf", "seer", "thief", "villager"])
    assert "player must be" in refusal(game.make_py_observer().set_from, game.new_initial_state(), 10**6)
