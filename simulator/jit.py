"""Compiling kernels, with a disk cache that an edit cannot leave stale.

Numba checks only the file that defines a kernel. Here the cache folder is named after that file and every
file of ours that it imports, so a change to a helper or a constant elsewhere starts a fresh cache.
"""

import hashlib
import os
import re
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.extending import register_jitable

_ROOT = Path(__file__).resolve().parent.parent
_IMPORT = re.compile(r"^from ((?:simulator|agents)[\w.]*) import", re.MULTILINE)
_CONFIG_LOCK = threading.Lock()

wide = cast(
    Callable[[Any], int], np.int64
)  # in a kernel: as a 64-bit integer, so that one compilation serves

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _fingerprint(module: str) -> str:
    path = _ROOT.joinpath(*module.split("."))
    source = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text("utf-8")
    parts = [source, *(_fingerprint(name) for name in _IMPORT.findall(source))]
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]


def _compile(function: Function, **options: Any) -> Function:
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("fogwalk", appauthor=False)
    with _CONFIG_LOCK:
        usual = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(Path(root, _fingerprint(function.__module__)))
        try:
            return numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(
                function
            )
        finally:
            numba.config.CACHE_DIR = usual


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
