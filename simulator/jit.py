"""Compiling kernels, with a disk cache that an edit cannot leave stale.

Numba checks only the file that defines a kernel. Here the cache folder is named after that file and every
file of ours that it imports, so a change to a helper or a constant elsewhere starts a fresh cache.
"""

import hashlib
import os
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import caching
from numba.core.runtime import rtsys
from numba.extending import register_jitable

_ROOT = Path(__file__).resolve().parent.parent
_IMPORT = re.compile(r"^from ((?:simulator|agents)[\w.]*) import", re.MULTILINE)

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


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("fogwalk", appauthor=False))


def can_cache() -> bool:
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache_folder()).close()
        return True
    return False


class _Locator(caching.UserProvidedCacheLocator):
    """One place and no other: Numba's next choices are inside the package, and then an exception."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self._folder = cache_folder() / f"{numba.__version__}-{_fingerprint(function.__module__)}"

    def get_cache_path(self) -> str:
        return str(self._folder)

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)


class _Located(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    """A cache that cannot be read or written costs time, and nothing else."""

    _impl_class = _Located

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # all that machine code needs; Numba would import its whole compiler here
        with suppress(OSError):
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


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
