import os
import subprocess
import sys
import textwrap

from hiddenroles.envs import one_night_v0
from hiddenroles.envs.catalog import game_of
from support import random_moves


def test_new_options_compile_nothing():
    for options in ({}, {"players": 9, "edition": "monster", "talk": "honest"}):
        env = one_night_v0.env(**options)
        env.reset(seed=0)
        list(random_moves(env, 0))
    assert len(game_of(env).kernels().move.signatures) == 1


def test_the_cache_is_reused_until_a_called_file_changes(tmp_path):
    (tmp_path / "outer.py").write_text(
        textwrap.dedent("""
            from pathlib import Path
            from hiddenroles.envs.compiled import kernel
            from inner import answer
            def ask():
                return answer()
            compiled = kernel(ask, "", [Path(__file__).parent])
            print(compiled(), sum(compiled.stats.cache_hits.values()))
        """)
    )

    def run(answer):
        source = f"from hiddenroles.envs.compiled import rule\n@rule\ndef answer() -> int:\n    return {answer}\n"
        (tmp_path / "inner.py").write_text(source)
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output([sys.executable, tmp_path / "outer.py"], env=environment, text=True).strip()

    assert [run(1), run(1), run(2)] == ["1 0", "1 1", "2 0"]
