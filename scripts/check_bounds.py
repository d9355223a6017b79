"""Run the property tests and the fuzzer with every index in compiled code checked.

Our functions are linked with flags of their own, so it first makes sure that the check fires inside them.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

os.environ["NUMBA_BOUNDSCHECK"] = "1"  # before Numba is imported; it has a disk cache of its own

import numpy as np

from hiddenroles.agents import load
from hiddenroles.envs.catalog import GAMES, make_game
from hiddenroles.envs.core.layout import OBSERVATION
from hiddenroles.envs.engine.tables import Tables

ROOT = Path(__file__).resolve().parent.parent
TESTS = [
    "tests/fuzzing",
    "tests/agents/test_search.py",
    "tests/agents/test_worlds.py",
    "tests/envs/engine/test_batch.py",
    "tests/envs/adapters/test_contract.py",
    "tests/envs/test_playthroughs.py",
    "tests/envs/mastermind/test_properties.py",
    "tests/envs/one_night",
]
TARGETS = [
    "extreme_games",
    "actions",
    "batches",
    "observations",
    "answers",
    "views",
    "mastermind_views",
    "keywords",
    "deals",
]


def _started(name):
    tables = Tables(make_game(name, {}), 1, logged=False)
    tables.start(tables.rows, 0, tables.rows)
    return tables


def _misplace_blocks(game):
    """Just past the end of the row, where an unchecked access would most likely go unnoticed."""
    for block in game.layout.slices:
        game.config.at[block]["start"] = len(game.layout.names)


def fault_in_a_rule(name):
    """No room for a statement. Only the game's rules index that list."""
    tables = _started(name)
    tables.statements = tables.statements[:, :0]
    says = np.char.startswith(tables.game.action_names, "say ")
    while tables.legal.any():
        tables.move(tables.rows, (tables.legal * (1 + says)).argmax(axis=1))


def fault_in_a_feature_writer(name):
    tables = _started(name)
    _misplace_blocks(tables.game)
    tables.features(tables.rows, tables.seats.copy(), OBSERVATION)


def fault_in_the_scripted_player(name):
    tables = _started(name)
    observation = tables.features(tables.rows, tables.seats.copy(), OBSERVATION)
    _misplace_blocks(tables.game)
    load("scripted", tables.game)(observation, tables.legal)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", default="10", help="of CPU, for each fuzz target")
    seconds = parser.parse_args().seconds
    for name in GAMES:
        for fault in (fault_in_a_rule, fault_in_a_feature_writer, fault_in_the_scripted_player):
            try:
                fault(name)
            except IndexError as error:
                print(f"{name}, {fault.__name__}: {error}", flush=True)
            else:
                sys.exit(f"{name}, {fault.__name__}: it went unnoticed, so bounds are not being checked")
    commands = (["-m", "pytest", "-q", *TESTS], ["scripts/fuzz.py", "--seconds", seconds, *TARGETS])
    return max([abs(subprocess.call([sys.executable, *command], cwd=ROOT)) for command in commands])


if __name__ == "__main__":
    sys.exit(main())
