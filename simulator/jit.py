"""Compiling kernels, with a disk cache that an edit cannot leave stale.

Numba checks only the file that defines a kernel. Here the cache folder is named after that file and every
file of ours that it imports, so a change to a helper or a constant elsewhere starts a fresh cache.
"""

import hashlib
import os
import pickle
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from simulator.files import write_bytes

_ROOT = Path(__file__).resolve().parent.parent
_IMPORT = re.compile(r"^from ((?:simulator|agents)[\w.]*) import ([\w, ]*)", re.MULTILINE)

# In a kernel: as a 64-bit integer, so that one compilation serves.
wide = cast(Callable[[Any], int], np.int64)

Function = TypeVar("Function", bound=Callable[..., Any])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _imported(source: str) -> Iterator[str]:
    for module, names in _IMPORT.findall(source):
        yield module
        for name in names.split(", "):
            if name.islower() and _ROOT.joinpath(*module.split("."), f"{name}.py").is_file():
                yield f"{module}.{name}"


@cache
def _fingerprint(module: str) -> str:
    path = _ROOT.joinpath(*module.split("."))
    source = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text("utf-8")
    return _digest(source + "".join(map(_fingerprint, _imported(source))))


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("fogwalk", appauthor=False))


def can_cache() -> bool:
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache_folder()).close()
        return True
    return False


class _Cache(NullCache):
    """One file for each kernel, signature and processor. One that cannot be read or written costs only time.

    Numba's own numbers its files in an index. After a kill, a full disk or two first runs at once, that can
    lead to the machine code of another signature.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._folder = cache_folder() / f"{numba.__version__}-{_fingerprint(function.__module__)}"
        self._name = function.__name__

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = repr((signature, codegen.magic_tuple(), sys.implementation.cache_tag))
        return self._folder / f"{self._name}-{_digest(key)}.nbc"

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # all that machine code needs; Numba would import its whole compiler here
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            parts = pickle.loads(self._path(signature, context.codegen()).read_bytes())
            return CompileResult._rebuild(context, *parts)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # addresses in this process
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                write_bytes(self._path(signature, compiled.codegen), serialize.dumps(compiled._reduce()))


def _compile(function: Function, **options: Any) -> Function:
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    dispatcher._cache = _Cache(function)
    return dispatcher


def kernel(function: Function) -> Function:
    """Compile a function that allocates no arrays. Inlined, with no reference counts, it takes state for free."""
    return _compile(function, _nrt=False, forceinline=True)


def allocating_kernel(function: Function) -> Function:
    """Compile a function that makes arrays of its own."""
    return _compile(function, _nrt=True, forceinline=False)


def helper(function: Function) -> Function:
    """As `kernel`, for a function that only kernels call. It needs no Python entry, so it compiles faster."""
    return register_jitable(_nrt=False, forceinline=True, error_model="numpy", no_cfunc_wrapper=True)(
        function
    )
