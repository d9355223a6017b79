"""One fuzzer for every parser and every route into compiled code. `scripts/fuzz.py` gives it a long run."""

from fuzzing import kernel_input, saved_files, typed_input
from fuzzing.harness import TARGETS, hypothesis_test, is_accepted

__all__ = ["TARGETS", "hypothesis_test", "is_accepted", "kernel_input", "saved_files", "typed_input"]
