"""Files of named arrays (NumPy's .npz): written whole or not at all, and read without running any code."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.errors import InputError
from simulator.files import atomic

MAX_BYTES = 2 * 2**30

Arrays = dict[str, NDArray]


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    with atomic(path) as draft:
        np.savez(draft, allow_pickle=False, **arrays)


def load_arrays(path: Path, remedy: str) -> Arrays:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{path} unpacks to over 2 GB, which no file of Fogwalk's does. {remedy}")
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            arrays = dict(stored)
        if any(array.dtype.kind not in "biuf" for array in arrays.values()):
            raise TypeError
        return arrays
    except (InputError, PermissionError):
        raise
    except Exception:  # each decompressor has its own, and NumPy passes on what Python makes of a bad header
        raise InputError(f"{path} is missing, cut off or damaged. {remedy}") from None


def as_array(document: Any) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(document).encode(), np.uint8)


def as_document(array: NDArray) -> Any:
    try:
        return json.loads(array.tobytes())
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def prefixed(prefix: str, arrays: Mapping[str, NDArray]) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def section(prefix: str, arrays: Mapping[str, NDArray]) -> Arrays:
    return {
        name.removeprefix(f"{prefix}."): array
        for name, array in arrays.items()
        if name.startswith(f"{prefix}.")
    }
