import pytest

from fuzzing import TARGETS, is_accepted

CASES = {
    "extreme_games": 4,
    "batches": 5,
    "play_page": 8,
    "tournament_folders": 8,
    "run_folders": 4,
    "model_server": 15,
}


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_is_refused_clearly_or_read_correctly(name, folder):
    with TARGETS[name]() as case:
        for number in range(CASES.get(name, 25)):
            print(f"{name}, case {number}")
            is_accepted(name, case, number, largest=5000)
