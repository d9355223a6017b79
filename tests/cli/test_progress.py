"""No test here is timed: meters are read from inside the work, and the display is told the time."""

import io
import itertools
import sys

import numpy as np
import pytest
from rich.console import Console

from hiddenroles.agents.beliefs import evidence
from hiddenroles.agents.beliefs.nights import _cached
from hiddenroles.cli import progress
from hiddenroles.cli.output import progress_bars
from hiddenroles.cli.progress import Bars, Display, Lines, duration, percent
from hiddenroles.common.progress import Meter, Watch, stage, watching
from hiddenroles.evaluation import evaluate
from hiddenroles.evaluation.deception import measure_deception
from hiddenroles.evaluation.exact import exploitability, tree

pytestmark = pytest.mark.usefixtures("folder")
SMALL = {"players": 3, "talk_rounds": 1, "vocabulary": "roles"}


def test_a_meter_measures_the_piece_in_hand_and_a_stage_stands_apart():
    with watching(Watch()) as watch, Meter(10, "outer").take(4).take(2), Meter(4).take(1).take(2):
        assert [share for _, share in watch.stages()] == [0.45]
        with stage("inner"), Meter(5, read=lambda: 3):
            assert [(meter.what, share) for meter, share in watch.stages()] == [("outer", 0.45), ("inner", 0.6)]
    assert not watch.meters


def logged(capsys, meter, places):
    """Each line's time and words, when the meter is at `places[time]`."""
    display, lines = Display(Lines()), {}
    with watching(display.watch), meter:
        for now, done in places.items():
            meter._read = lambda done=done: done
            display.refresh(1000 + now)
            if line := capsys.readouterr().err:
                lines[now] = line
    return lines


def test_a_log_gets_an_early_estimate_and_then_a_plain_line_a_minute(capsys):
    lines = logged(capsys, Meter(1000, "playing", count=lambda: "some deals"), {now: now for now in range(300)})
    assert list(lines) == [3, 8, 18, 38, 78, 138, 198, 258]
    assert lines[3] == "playing: 0.30%, some deals, 3 s so far, about 17 min left\n"


def test_a_short_job_logs_nothing(capsys):
    assert not logged(capsys, Meter(3, "playing"), {0: 0, 1: 1, 2: 2})


def test_neither_setting_up_nor_earlier_games_count_toward_the_speed(capsys):
    lines = logged(capsys, Meter(1000, "playing"), {0: 0, 50: 0, 51: 900, 52: 902})
    assert lines == {50: "playing: 0.0%, 50 s so far\n", 52: "playing: 90.2%, 52 s so far, about 49 s left\n"}


def test_nor_does_compiling(capsys):
    display = Display(Lines())
    with watching(display.watch), Meter(100, "playing").take(1).take(1) as meter:
        display.refresh(1000)
        with Meter(None, "compiling"):
            display.refresh(1001)
            display.refresh(1030)
            display.watch.stage_ended = lambda: None
        display.refresh(1031)
        meter.take(1)
        display.refresh(1032)
    assert capsys.readouterr().err.splitlines() == [
        "playing: 1.0%, 30 s so far; compiling: 29 s so far",
        "playing: 2.0%, 32 s so far, about 98 s left",
    ]


def test_bars_are_gone_before_the_command_prints(monkeypatch):
    bars, screen, stdout = Bars(), io.StringIO(), sys.stdout
    bars.console = Console(file=screen, force_terminal=True, force_interactive=True, width=80, _environ={})
    display = Display(bars)
    with watching(display.watch), Meter(4, "playing").take(1).take(1):
        display.refresh(0)
        display.refresh(1)
        assert "25.0%, 1 s so far" in screen.getvalue()
        assert sys.stdout is stdout
    assert screen.getvalue().endswith("\x1b[2K")  # which erases the line


def test_a_slow_stop_is_answered_once(capsys, monkeypatch):
    monkeypatch.setattr(progress, "stop_notice", lambda: "Stopping.")
    display = Display(Lines())
    for now in range(5):
        display.refresh(now)
    assert capsys.readouterr().err == "Stopping.\n"


def test_figures_are_short():
    assert [*map(duration, (0.1, 99, 2700, 9000, 1e6))] == ["1 s", "99 s", "45 min", "2.5 h", "12 days"]
    assert [*map(percent, (0, 0.000025, 0.5, 0.99999))] == ["0.0%", "0.0025%", "50.0%", "99.9%"]


def test_work_that_calls_back_shows_one_stage_at_a_time():
    with watching(Watch()) as watch, progress_bars() as update:
        for what, done in [("training", 1), ("training", 3), ("saving", 2), ("saving", 1)]:
            update(what, done, 4)
            assert [(meter.what, share) for meter, share in watch.stages()] == [(what, done / 4)]


@pytest.fixture
def readings(monkeypatch, folder):
    """The commands' stages and shares, each time that `bots:policy` or `bots:Player` is asked for a move."""
    watch, seen = Watch(), []
    monkeypatch.setattr("hiddenroles.cli.showing_progress", lambda: watching(watch))

    def note():
        seen.append({meter.what: share for meter, share in watch.stages()})

    class Bots:
        @staticmethod
        def policy(observation, mask):
            note()
            return mask / mask.sum(1, keepdims=True)

        class Player:
            def choose(self, view, moves):
                note()
                return moves[-1]

    Bots.note, Bots.seen = note, seen
    monkeypatch.setitem(sys.modules, "bots", Bots)
    yield Bots
    assert not watch.meters


@pytest.mark.parametrize(
    ("line", "what"),
    [
        ("evaluate one-night bots:policy --against random --games 400", "evaluating"),
        ("evaluate one-night bots:Player --against random --games 2", "evaluating"),
        ("assess one-night bots:policy --games 20", "assessing"),
        ("tournament one-night bots:Player random --players 3 --games 2", "playing"),
        ("playtest one-night bots:policy --games 20 --sweep talk_rounds=1,2", "playing"),
        ("deception one-night bots:Player --model random --players 3 --games 3", "playing"),
        ("train one-night --players 3 --steps 1 --games 20 --against bots:policy", "evaluating"),
        ("watch one-night bots:Player", "playing"),
        ("exploit one-night bots:policy --exact --players 3 --set talk_rounds=1 --set vocabulary=roles", "asking"),
    ],
)
def test_progress_moves_within_the_first_block(run, readings, line, what):
    run(line)
    shares = [share for seen in readings.seen for name, share in seen.items() if name.startswith(what)]
    steps = np.diff([0, *shares, 1])
    assert steps.min() >= -1e-9
    assert steps.max() < 0.4
    assert len(set(shares)) > 6


def test_the_listeners_share_of_a_study_moves_game_by_game(run, readings, monkeypatch):
    real = evidence.Evidence.marginals
    monkeypatch.setattr(evidence.Evidence, "marginals", lambda *given: readings.note() or real(*given))
    run("deception one-night random --players 3 --games 20 --replay-share 0")
    shares = [seen["playing"] for seen in readings.seen if "playing" in seen]
    assert len(shares) > 20
    assert all(0 < earlier < later < 1 for earlier, later in itertools.pairwise(shares))


def test_a_resumed_tournament_starts_from_its_finished_games(run, readings):
    line = "tournament one-night bots:Player random --players 3 --resume --games"
    run(f"{line} 3")
    readings.seen.clear()
    run(f"{line} 4")
    assert readings.seen[0]["playing"] == pytest.approx(0.75, abs=0.02)


def test_replay_measures_a_file_by_its_bytes(run, readings, monkeypatch):
    from hiddenroles.evaluation import verification

    evaluate("one-night", "random", against="random", games=10, record="games.jsonl")
    monkeypatch.setattr(verification, "_move_rows", lambda *_: readings.note() or ())
    run("replay games.jsonl")
    shares = [seen["verifying"] for seen in readings.seen]
    assert shares == sorted(shares)
    assert shares[0] < 0.3
    assert shares[-1] == 1


def test_no_figure_depends_on_watching_or_on_the_length_of_a_kernel_call(monkeypatch):
    def figures():
        _cached.cache_clear()
        return exploitability("one-night", "random", **SMALL), measure_deception("one-night", games=4, **SMALL)

    whole, calls = figures(), []
    for module, limit, name in [(tree, "_GAMES", "_add_endings_kernel"), (evidence, "_STEPS", "_accumulate_kernel")]:
        kernel = getattr(module, name)
        monkeypatch.setattr(module, f"{limit}_AT_ONCE", 50)
        monkeypatch.setattr(module, name, lambda *given, kernel=kernel: calls.append(len(given[0])) or kernel(*given))
    with watching(Watch()):
        assert figures() == whole
    assert 0 < max(calls) <= 50
