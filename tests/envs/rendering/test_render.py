import re
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont

import hiddenroles.envs
from support import random_moves
from variants import each_game, each_variant, module

ENVS = Path(hiddenroles.envs.__file__).parent


@each_game
def test_human_mode_prints_the_transcript_once(game, capsys):
    for mode in ("human", "ansi"):
        env = module(game).env(render_mode=mode)
        env.reset(seed=0)
        list(random_moves(env, 0))
    assert capsys.readouterr().out == env.render() + "\n"


@each_variant
@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_event_has_words(game, options, language):
    env = module(game).env(render_mode="ansi", viewer="all", language=language, **options)
    for seed in range(25):
        env.reset(seed=seed)
        list(random_moves(env, seed))
        for line in env.render().splitlines():
            assert not re.search(r"[{}]|None", line)
            assert bool(re.search("[ぁ-ヿ一-鿿]", line)) == (language == "ja"), line


@each_variant
def test_the_picture_follows_the_viewer(game, options):
    pictures = set()
    for viewer in ("public", "player_1", "all"):
        env = module(game).env(render_mode="rgb_array", viewer=viewer, **options)
        env.reset(seed=0)
        pictures.add(env.render().tobytes())
        list(random_moves(env, 0))
        pictures.add(env.render().tobytes())
    assert len(pictures) == 6


def test_the_font_has_every_character_of_the_wording():
    painted = (source for source in ENVS.rglob("*.py") if source.stem != "prompt_guide")
    used = {ord(character) for source in painted for character in source.read_text("utf-8")}
    with TTFont(ENVS / "rendering" / "assets" / "table.otf") as font:
        missing = used - set(font.getBestCmap()) - {ord("\n")}
    assert not missing, "run scripts/subset_font.py"


@each_game
def test_rendering_without_a_mode_warns(game):
    env = module(game).env()
    env.reset()
    with pytest.warns(UserWarning, match="needs a render_mode"):
        assert env.render() is None
