import pytest

from hiddenroles.envs.core.option_text import read_config, with_settings

CLEAN = '# 三人村\nplayers = 3\nedition = "monster"\ndeck = ["seer", "cia"]\nflag = true\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("shift_jis"),
        CLEAN.upper().encode(),
        CLEAN.title().replace("3", "３").encode(),
    ],
    ids=["clean", "bom-crlf", "utf-16", "shift-jis", "upper", "title-wide"],
)
def test_configs_load_however_they_were_saved(tmp_path, content):
    (tmp_path / "game.toml").write_bytes(content)
    expected = {"players": 3, "edition": "monster", "deck": ["seer", "cia"], "flag": True}
    assert read_config(tmp_path / "game.toml") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"players = 3\nedition = monster", "not valid TOML.*line 2"),
        (b"players = 3\nPlayers = 4\n", "not valid TOML.*line 2"),
        (b"\x00\xff\x10", "not valid TOML"),
        (b"a = " + b"[" * 5000, "not valid TOML"),
        (b"#" * 70_000, "limit of 64 KB"),
    ],
    ids=["unquoted", "twice", "binary", "deep", "huge"],
)
def test_a_damaged_config_is_refused(tmp_path, content, message):
    (tmp_path / "game.toml").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_config(tmp_path / "game.toml")


@pytest.mark.parametrize(
    ("setting", "options"),
    [
        ("Edition = Monster", {"edition": "monster"}),
        ("talk_rounds=0", {"talk_rounds": 0}),
        ("deck=seer, cia", {"deck": ["seer", "cia"]}),
        ("deck=[seer,cia]", {"deck": ["seer", "cia"]}),
        ("deck=['seer', 'cia']", {"deck": ["seer", "cia"]}),
        ('cards={"heal": 1}', {"cards": {"heal": 1}}),
        ("weapons.rope.frees=True", {"weapons": {"rope": {"frees": True}}}),
    ],
)
def test_settings(setting, options):
    assert with_settings({}, [setting]) == options
