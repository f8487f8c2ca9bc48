"""NumPy `.npy` arrays. The header is checked before any data is read, and nothing is unpickled."""

import warnings
from pathlib import Path

import numpy as np

from simulator.errors import InputError
from simulator.maps.formats.drawing import Drawing, marked
from simulator.maps.gridmap import check_size


def read_npy(path: Path, invert: bool) -> Drawing:
    with path.open("rb") as file:
        head = file.read(12)
    if head[6:7] != b"\x01" and head[10:] != b"\0\0":  # later versions may declare a header of gigabytes
        raise InputError("it has no valid .npy header. Save an array of 0 and 1 with numpy.save.")
    try:
        with warnings.catch_warnings(action="ignore"):
            array = np.lib.format.open_memmap(path, mode="r")
    except Exception:  # NumPy passes on whatever Python's parser makes of a damaged header
        raise InputError(
            "it is cut off, damaged or holds Python objects. Save an array of 0 and 1 with numpy.save."
        ) from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(
            f"it holds {array.dtype.name} of shape {array.shape}. Save a two-dimensional array of 0 and 1."
        )
    check_size(*array.shape)
    ones = np.asarray(array == array.dtype.type(1))
    if np.count_nonzero(array) > np.count_nonzero(ones):
        row, col = marked(np.asarray(array != 0) & ~ones)[0]
        raise InputError(f"cell {row},{col} is {array[row, col]}. Use 0 for floor and 1 for walls.")
    return Drawing(~ones if invert else ones)
