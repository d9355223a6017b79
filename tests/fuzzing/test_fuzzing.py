import zlib

import pytest
from hypothesis import seed

from fuzzing import TARGETS, hypothesis_test, is_accepted

CASES = {
    "extreme_games": 4,
    "batches": 5,
    "mastermind_views": 6,
    "play_page": 8,
    "tournament_folders": 8,
    "run_folders": 4,
    "model_server": 15,
    "traces": 10,
    "data_sets": 10,
}


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_is_refused_clearly_or_read_correctly(name, folder):
    with TARGETS[name]() as case:
        test = hypothesis_test(lambda draw: is_accepted(case, draw), CASES.get(name, 25))
        seed(zlib.crc32(name.encode()))(test)()  # or every target would get the same games
