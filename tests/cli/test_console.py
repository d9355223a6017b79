import io
import sys

import pytest

from hiddenroles.cli import main
from hiddenroles.common.console import explain_loss, use_stand_ins
from hiddenroles.envs import one_night_v0
from variants import each_known_game

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def console(monkeypatch):
    """Gives stdout and stderr an encoding. The function that it returns reads both."""

    def attach(encoding):
        streams = [io.TextIOWrapper(io.BytesIO(), encoding, write_through=True) for _ in range(2)]
        monkeypatch.setattr(sys, "stdout", streams[0])
        monkeypatch.setattr(sys, "stderr", streams[1])
        return lambda: [stream.buffer.getvalue().decode(encoding, "surrogateescape") for stream in streams]

    return attach


def printed(console, encoding, line, status=0):
    read = console(encoding)
    assert main(line.split()) == status
    return read()


@each_known_game
@pytest.mark.parametrize(("encoding", "language"), [("ascii", "en"), ("cp1252", "en"), ("cp932", "ja")])
def test_no_text_is_lost_where_the_language_fits(console, game, encoding, language):
    line = f"watch {game} random --language {language}"
    whole = printed(console, "utf-8", line)[0]
    assert printed(console, encoding, line) == [whole.replace("×", "x") if encoding == "ascii" else whole, ""]
    rules, notice = printed(console, encoding, f"describe {game} --language {language}")
    assert (" x2" if encoding == "ascii" else "×2") in rules
    assert not notice


def test_where_it_does_not_fit_one_line_says_what_to_do(console):
    story, notice = printed(console, "cp1252", "watch one-night random --language ja")
    assert "??" in story
    assert notice.count("\n") == 1
    assert "cp1252; set PYTHONIOENCODING=utf-8" in notice
    assert printed(console, "ascii", "watch 人狼", 2)[1].count("\n") == 1


def test_an_argument_that_was_not_decoded_goes_out_as_it_came_in(console):
    read, name = console("ascii"), "人狼".encode().decode("ascii", "surrogateescape")
    use_stand_ins()
    print(name, end="")
    explain_loss()
    assert read() == [name, ""]


def test_an_env_that_renders_for_a_person_does_not_raise(console):
    read = console("ascii")
    one_night_v0.env(render_mode="human").reset(seed=0)
    assert " x2" in read()[0]
    with pytest.warns(UnicodeWarning, match="PYTHONIOENCODING"):
        one_night_v0.env(render_mode="human", language="ja").reset(seed=0)
