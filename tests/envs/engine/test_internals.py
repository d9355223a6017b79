"""Each use of Numba's internals still has its effect. A failure here means that Numba has changed."""

import numba
import numpy as np
import pytest

from hiddenroles.envs.engine.jit import intrinsics, passes
from hiddenroles.envs.engine.jit.cache import KernelCache
from hiddenroles.envs.engine.jit.compiled import Kernel, rule

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT or numba.config.BOUNDSCHECK, reason="other code is made")


@rule
def total(values: np.ndarray, count: int) -> int:
    found = 0
    for index in range(count):
        found += values[index]
    return found


def probe(values, counter, index):
    intrinsics.prefetch(values, 0)
    intrinsics.copy_bytes(values, 0, values, 4, counter[0])
    return values[index], total(values, len(values)), intrinsics.fetch_add(counter, 5)


@pytest.fixture(scope="module")
def compiled():
    """What the probe returns, and its LLVM code."""
    with pytest.MonkeyPatch.context() as patch:
        for module in ("passes", "linking"):
            patch.setattr(f"{passes.__package__}.{module}.in_engine", lambda name: True)
        patch.setattr(KernelCache, "file_for", lambda *_: None)
        kernel = Kernel(probe, "")
        returned = kernel(np.arange(9, dtype=np.int8)[1:], np.array([2]), -1)
    return returned, "".join(kernel.dispatcher.inspect_llvm().values())


def test_the_linker_and_the_intrinsics_compute_what_plain_python_does(compiled):
    assert compiled[0][1:] == probe(np.arange(9, dtype=np.int8)[1:], np.array([2]), -1)[1:] == (44, 2)


def test_a_negative_index_does_not_count_from_the_end(compiled):
    assert compiled[0][0] == 0, "the pass for unsigned indices no longer applies"  # the byte before the view


@pytest.mark.parametrize("instruction", ["llvm.prefetch", "llvm.memcpy", "atomicrmw add", "unroll.runtime.disable"])
def test_it_reaches_the_machine_code(compiled, instruction):
    assert instruction in compiled[1], f"Numba no longer emits {instruction} for us"


@pytest.mark.parametrize("text", ["NRT_incref", "NRT_decref", "vector.body"])
def test_it_stays_out_of_the_machine_code(compiled, text):
    assert text not in compiled[1], f"Numba emits {text} in spite of our settings"
