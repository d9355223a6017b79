"""Compiled kernels on disk, in place of Numba's own cache, which:

- writes into the install, where files that pip does not know outlive an uninstall and hide a later editable install;
- fails on a damaged file until someone deletes it, and on a full disk;
- numbers its files in an index, so that two processes saving at once can pair one's entry with the other's code;
- imports the whole compiler, and SciPy if it is there, even to load a finished kernel.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.misc.appdirs import user_cache_dir

from hiddenroles.common.files.atomic import write_atomically

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path | None:
    """None for a user with no home."""
    if numba.config.CACHE_DIR:
        return Path(numba.config.CACHE_DIR, "hiddenroles").absolute()
    folder = Path(user_cache_dir("hiddenroles", appauthor=False))
    return folder if folder.is_absolute() else None


def can_save() -> bool:
    if (folder := cache_folder()) is None:
        return False
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder.is_dir() and os.access(folder, os.W_OK)


@functools.cache  # so that it is said once
def _announce(subject: str) -> None:
    later = "later runs reuse the result" if can_save() else "set NUMBA_CACHE_DIR to keep the result"
    if subject and sys.stderr:
        print(f"Compiling {subject}; {later}.", file=sys.stderr, flush=True)


class KernelCache(NullCache):  # type: ignore[misc]
    """One checksummed file for each list of argument types. `name` must change whenever the kernel's sources do."""

    def __init__(self, name: str, subject: str) -> None:
        self._name, self._subject, self._folder = name, subject, cache_folder()

    def file_for(self, arguments: tuple[Any, ...]) -> Path | None:
        processor = cpu_target.target_context.codegen().magic_tuple()
        # With this file's path, so that what an edited checkout compiles never reaches another install.
        tools = (__file__, sys.version, numba.__version__, np.__version__, numba.config.OPT, processor)
        key = hashlib.sha256(ascii((*tools, *map(str, arguments))).encode()).hexdigest()[:16]
        return self._folder and self._folder / f"{self._name}-{key}"

    def load_overload(self, arguments: Any, context: Any) -> Any:
        content = b""
        with contextlib.suppress(OSError):
            content = file.read_bytes() if (file := self.file_for(arguments)) else b""
        checksum, kernel = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        if hashlib.sha256(kernel).digest() != checksum:
            _announce(self._subject)
            return None
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(kernel))

    def save_overload(self, arguments: Any, result: Any) -> None:
        file = self.file_for(arguments)
        if file is None or result.library.has_dynamic_globals:  # those addresses hold only in this process
            return
        kernel = dumps(result._reduce())
        with contextlib.suppress(OSError):  # the next run compiles again
            write_atomically(file, hashlib.sha256(kernel).digest() + kernel)
