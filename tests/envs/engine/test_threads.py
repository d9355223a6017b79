import threading

import numpy as np
import pytest

from hiddenroles.envs import one_night_v0
from hiddenroles.envs.engine.threads import RowThreads, next_rows


@pytest.mark.parametrize(("size", "threads"), [(1, 1), (2, 2), (97, 1), (300, 2), (1000, 3), (5000, 16)])
def test_every_row_is_taken_once(size, threads):
    taken = []

    def work(slices, thread):
        while rows := range(*next_rows(slices, thread)):
            taken.extend(rows)

    team = RowThreads(size, threads)
    for _ in range(3):
        team.run(work)
        assert sorted(taken) == list(range(size))
        taken.clear()


def test_a_helper_at_work_is_waited_for_and_its_error_is_raised():
    begun, released = threading.Event(), threading.Event()

    def work(slices, thread):
        if thread == 0:
            begun.wait()
            threading.Timer(0.01, released.set).start()
        else:
            begun.set()
            released.wait()
            raise KeyError

    with pytest.raises(KeyError):
        RowThreads(10, 2).run(work)


def test_large_batches_on_threads_play_the_same_games_side_by_side():
    """Large enough to be prefetched, and driven from two threads that share the helpers."""
    results = {}

    def play(threads):
        batch, total = one_night_v0.batch(9000, threads=threads), 0
        for _ in range(30):
            total += batch.step(batch.observe()[1].argmax(axis=1))[0]
        results[threads] = np.hstack([total, *batch.observe()[:2]])

    drivers = [threading.Thread(target=play, args=(threads,)) for threads in (2, 4)]
    for driver in drivers:
        driver.start()
    play(1)
    for driver in drivers:
        driver.join()
    assert (results[1] == results[2]).all()
    assert (results[1] == results[4]).all()
