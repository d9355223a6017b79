"""Compiling a game while a person plays it as plain Python, so that the review at its end need not wait.

It is done in a process of its own, which fills the disk cache. A thread would hold up the page's requests.
"""

import atexit
import subprocess
import sys

from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.jit.cache import can_save

_WORK = "from hiddenroles.cli import main; main(['evaluate', {!r}, 'scripted', '--games', '2'])"
_begun: set[str] = set()


def compile_in_background(game: Game) -> None:
    """Call it once a game has been dealt."""
    if game.name not in _begun and not game.kernels().move.is_compiled and can_save():
        _begun.add(game.name)
        quiet = subprocess.DEVNULL
        command = [sys.executable, "-P", "-c", _WORK.format(game.name)]
        process = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
        atexit.register(process.wait)
        atexit.register(process.kill)  # exit handlers run in reverse
