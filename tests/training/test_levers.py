"""What `train` lets a researcher change, and what becomes of it when a run is resumed."""

import json
import shutil
import sys
from pathlib import Path

import pytest
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from hiddenroles.agents import load
from hiddenroles.envs import one_night_v0
from hiddenroles.evaluation import evaluate
from hiddenroles.training import exploit, train, train_many
from hiddenroles.training.recipes import fixed

ROOT = Path(__file__).parent.parent.parent
OPTIONS = {"players": 3, "talk_rounds": 0}
FLAGS = "one-night --players 3 --set talk_rounds=0 --games 2"
SMALL = {"steps": 300, "n_steps": 64, "games": 2, **OPTIONS}


@pytest.fixture(autouse=True)
def _no_picture(monkeypatch):
    """Drawing it is most of a short run's time."""
    monkeypatch.setattr("hiddenroles.training.run.session.draw_curve", lambda *_: b"")


def about(run):
    return json.loads(Path(run, "run.json").read_text())


def logged(run, tag):
    return {point.step: point.value for point in EventAccumulator(f"{run}/tensorboard").Reload().Scalars(tag)}


def weights_of(run):
    return Path(run, "weights.safetensors").read_bytes()


class StopAt(BaseCallback):
    def __init__(self, steps):
        super().__init__()
        self.steps = steps

    def _on_step(self):
        self.logger.record("mine", 7)
        return self.num_timesteps < self.steps


class Noisy(BaseFeaturesExtractor):
    """It has buffers, random draws and a weight that gets no gradient, all of which a resume must get right."""

    def __init__(self, space, width):
        super().__init__(space, width)
        self.unused = torch.nn.Parameter(torch.ones(2))
        self.layers = torch.nn.Sequential(
            torch.nn.Linear(space.shape[0], width), torch.nn.BatchNorm1d(width), torch.nn.Dropout(0.2)
        )

    def forward(self, observations):
        return self.layers(observations)


def test_more_steps_neither_clone_nor_start_the_schedules_over(folder):
    train("one-night", out="run", **SMALL | {"steps": 100})
    first, curve = about("run")["steps_done"], about("run")["curve"]
    shutil.copytree("run", "broken")
    train("one-night", out="run", resume=True, steps=1500, games=2)  # so long that its first tenth is not yet over
    assert about("run")["steps_done"] >= about("run")["steps"] == 1500
    assert about("run")["curve"][: len(curve)] == curve
    assert len(about("run")["curve"]) > len(curve) + 8
    assert max(logged("run", "train/imitation_loss")) <= first
    later = [rate for step, rate in logged("run", "train/learning_rate").items() if step > first]
    assert later == sorted(later, reverse=True)
    assert later[0] == pytest.approx(4e-3 / 4)
    for tag in ("approx_kl", "clip_fraction", "explained_variance", "entropy"):
        assert max(logged("run", f"train/{tag}")) == about("run")["steps_done"]

    stopped = train("one-night", out="broken", resume=True, steps=1500, games=2, callback=StopAt(700))
    assert (about("broken")["finished"], set(logged("broken", "mine").values())) == (False, {7})
    assert "a callback stopped the run" in stopped.notices[0]
    train("one-night", out="broken", resume=True, games=2)
    assert weights_of("broken") == weights_of("run")
    with pytest.raises(ValueError, match="steps=1500, which can only be raised"):
        train("one-night", out="run", resume=True, steps=1499)


def test_a_network_of_ones_own_resumes_to_the_same_weights_and_is_named_again(folder):
    named = {"features_extractor_class": Noisy}
    own = named | {"features_extractor_kwargs": {"width": 4}, "net_arch": [4]}
    report = train("one-night", out="whole", recipe="league", policy_kwargs=own, **SMALL)
    train("one-night", out="run", recipe="league", policy_kwargs=own, callback=StopAt(200), **SMALL)
    with pytest.raises(ValueError, match="features_extractor_class='<Noisy>', which is code; give that again"):
        train("one-night", out="run", resume=True)
    train("one-night", out="run", resume=True, policy_kwargs=named, games=2)
    assert weights_of("run") == weights_of("whole")
    with pytest.raises(ValueError, match="needs its features extractor, the class 'Noisy'"):
        evaluate("one-night", "run", **OPTIONS)
    bot = load("run", one_night_v0.env(**OPTIONS), **named)
    assert evaluate("one-night", bot, games=2, **OPTIONS).by_role == report.by_role
    train("one-night", out="next", start_from="run", policy_kwargs=named, **SMALL | {"steps": 1})
    assert about("next")["curve"][0]["lift"] == about("run")["curve"][-1]["lift"]


def test_the_attention_example_is_trained_resumed_and_evaluated_by_commands(folder, run):
    shutil.copy(ROOT / "examples" / "attention.py", folder)
    command = f"train {FLAGS} --features-extractor attention:SeatAttention --n-steps 64 --out bot"
    run(f"{command} --steps 1")
    trained = run(f"{command} --steps 100 --resume").out
    trained = trained.partition("\nShort report card")[0]
    assert trained.splitlines()[1:] == run(f"evaluate {FLAGS} bot@attention:SeatAttention").out.splitlines()
    del sys.modules["attention"]
    assert "PATH@module:Class" in run(f"evaluate {FLAGS} bot", status=2).err
    assert "give that again" in run("train one-night --out bot --resume", status=2).err
    assert "attention" not in sys.modules
    assert "would destroy" in run(f"evaluate {FLAGS} bot@attention:SeatAttention --json bot/run.json", status=2).err


def test_a_bot_is_a_start_and_is_evaluated_under_other_options_with_a_notice(folder, run):
    notice = "the agent trained was trained with other options: scattered_vote='wolves' (here 'draw')"
    flags = "one-night --players 3 --set scattered_vote=draw --games 20"
    assert notice in run(f"evaluate {flags} trained --json bot.json").out
    assert notice in run(f"train {flags} --start-from trained --steps 1 --out run").out
    evaluated = json.loads(Path("bot.json").read_text())
    assert evaluated["notices"] == [notice]
    assert about("run")["curve"][0]["lift"] == evaluated["lift"]
    run("train one-night --out run --resume --steps 300 --games 2")
    for refused, message in {
        "evaluate one-night run --players 4": "which give other features or moves",
        "train one-night --start-from run --players 4": "which give other features or moves",
        f"train {flags} --start-from run --net-arch 8,8": "its net_arch is [80, 80], not [8, 8]",
        f"train {flags} --start-from run --out run --overwrite": "would destroy the agent run",
    }.items():
        assert message in run(refused, status=2).err


def test_a_resume_keeps_the_settings_and_asks_again_only_for_code(folder):
    code = {"recipe": lambda now: fixed(now), "shape_rewards": lambda result: {}, "clip_range": lambda left: 0.3 * left}
    plain = {"against": {"scripted": 2, "random": 1}, "gamma": 0.9, "policy_kwargs": {"activation_fn": torch.nn.Tanh}}
    train("one-night", out="whole", **code, **plain, **SMALL)
    train("one-night", out="run", callback=StopAt(200), **code, **plain, **SMALL)
    for name in code:
        with pytest.raises(ValueError, match=f"{name}='<<lambda>>', which is code"):
            train("one-night", out="run", resume=True, **code | {name: None})
    for change in ({"gamma": 1}, {"n_epochs": 2}, {"against": ["scripted", "random"]}, {"start_from": "trained"}):
        with pytest.raises(ValueError, match="which cannot be changed"):
            train("one-night", out="run", resume=True, **code, **change)
    assert train("one-night", out="run", resume=True, games=2, n_epochs=1, **code).against == "scripted"
    assert weights_of("run") == weights_of("whole")


def test_a_config_gives_settings_that_flags_override_and_spares_paths(folder, run):
    shutil.copytree(ROOT / "tests" / "data" / "run-v1", "My Runs/Old")
    Path("all.toml").write_text(
        'Players = 3\ntalk_rounds = 0\nTalk = "FREE"\n[train]\nRecipe = "League"\nsteps = 1\ngamma = 0.5\ngames = 2\n'
        'out = "My Runs/New"\nstart_from = "My Runs/Old"\nagainst = ["3:random", "My Runs/Old"]\nlearning_rate = 0.01\n'
    )
    run("train one-night --config all.toml --gamma 0.75")
    saved = about("My Runs/New")
    assert [saved[name] for name in ("recipe", "gamma", "learning_rate")] == ["league", 0.75, 0.01]
    assert (saved["start_from"], saved["opponents"]) == ("My Runs/Old", [["random", 0.75], ["My Runs/Old", 0.25]])
    assert (
        "to mix opponents" in run("train one-night --config all.toml --out B --against scripted --against random").err
    )
    assert (about("B")["against"], "opponents" in about("B")) == ("random", False)
    run("evaluate one-night random --config all.toml --games 2")  # other commands pass over the table


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("learning_rate = 0.1", "or under [train] in the config"),
        ("train = 3", "must be a table"),
        ("[train]\ngama = 1", "did you mean 'gamma'"),
        ("[train]\ngamma = 2", "gamma must be a number"),
        ("[train]\nagainst = ['2:rival:bot']", "cannot name code"),
        ("[train.against]\n'rival:bot' = 1", "cannot name code"),
        ("[train]\nagainst = 'llm:mock'", "cannot name code or a language model"),
        ("[train]\nstart_from = 'run@rival:Net'", "cannot name code"),
        ("[train]\nrecipe = 'rival:bot'", "cannot name code"),
        ("[train]\nshape_rewards = 'rival:bot'", "unknown key"),
        ("[train.policy_kwargs]\nfeatures_extractor_class = 'rival:Net'", "cannot name code"),
    ],
)
def test_a_config_is_checked_and_imports_nothing(folder, run, text, message):
    Path("rival.py").write_text("raise SystemExit('imported')")
    Path("bad.toml").write_text(text)
    assert message in run("train one-night --config bad.toml", status=2).err


def test_sweeps_and_exploiters_take_the_settings_too(folder):
    train_many("one-night", out="all", sweep={"learning_rate": [0.5]}, n_epochs=2, **SMALL | {"steps": 1})
    assert set(logged("all/learning_rate=0.5", "train/learning_rate").values()) == {0.5}
    assert about("all/learning_rate=0.5")["n_epochs"] == 2
    exploit("one-night", "random", out="run", ent_coef=0.25, callback=StopAt(1), **SMALL)
    assert (about("run")["entropy"], about("run")["steps_done"]) == (0.25, 0)
    with pytest.raises(ValueError, match="unknown option 'shape_rewards'"):
        exploit("one-night", "random", shape_rewards=lambda result: {})


def test_ctrl_c_in_the_middle_of_an_update_keeps_the_last_whole_one(folder):
    class Interrupted(torch.optim.SGD):
        left = 10**9

        def step(self):
            super().step()
            Interrupted.left -= 1
            if not Interrupted.left:
                raise KeyboardInterrupt

    settings = {"policy_kwargs": {"optimizer_class": Interrupted, "optimizer_kwargs": {"momentum": 0.5}}, **SMALL}
    train("one-night", out="whole", **settings)
    Interrupted.left = 3
    with pytest.raises(KeyboardInterrupt):
        train("one-night", out="run", **settings)
    assert about("run")["steps_done"] > 0
    train("one-night", out="run", resume=True, **settings)
    assert weights_of("run") == weights_of("whole")


def test_a_run_on_the_cpu_seeds_no_gpu(folder, monkeypatch):
    seeded = []
    for name in ("manual_seed", "manual_seed_all"):
        monkeypatch.setattr(torch.cuda, name, seeded.append)
    train("one-night", **SMALL | {"steps": 1})
    assert seeded == []
    torch.manual_seed(torch.initial_seed())  # as SB3 would
    assert seeded
