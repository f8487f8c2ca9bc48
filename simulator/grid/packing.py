"""Maps and episodes as compact arrays: a bit for each cell, two bits for each step.

Unpacking checks everything that a kernel will trust, and raises ValueError or KeyError on damage.
"""

import numpy as np
from numpy.typing import NDArray

from simulator.archive import Arrays, as_array, as_document
from simulator.grid.episodes import Results
from simulator.grid.state import ERROR, SOLVED
from simulator.maps.batch import MapBatch
from simulator.maps.gridmap import check_size


def _integers(array: NDArray, shape: tuple[int, ...], low: int, high: object) -> NDArray[np.int64]:
    if array.shape != shape or array.dtype.kind not in "iu" or np.any(array < low) or np.any(array > high):
        raise ValueError("an array has the wrong shape or values")
    return array.astype(np.int64, order="C")


def pack_maps(maps: MapBatch) -> Arrays:
    return {
        "shape": np.array(maps.walls.shape),
        "walls": np.packbits(maps.walls),
        "layout": maps.layout.astype(np.int32),
        "starts": maps.starts.astype(np.int16),
        "goals": maps.goals.astype(np.int16),
        "shortest": maps.shortest.astype(np.int32),
    }


def unpack_maps(arrays: Arrays) -> MapBatch:
    layouts, rows, cols = _integers(arrays["shape"], (3,), 1, 2**31).tolist()
    check_size(rows, cols)
    n, cells = arrays["layout"].size, layouts * rows * cols
    if arrays["walls"].shape != (-(-cells // 8),) or arrays["walls"].dtype != np.uint8 or not n:
        raise ValueError("the walls do not fit their shape")
    walls = np.unpackbits(arrays["walls"], count=cells).view(np.bool_).reshape(layouts, rows, cols)
    layout = _integers(arrays["layout"], (n,), 0, layouts - 1)
    starts, goals = (_integers(arrays[end], (n, 2), 0, [rows - 1, cols - 1]) for end in ("starts", "goals"))
    if any(walls[layout, ends[:, 0], ends[:, 1]].any() for ends in (starts, goals)):
        raise ValueError("an end is on a wall")
    return MapBatch(walls, layout, starts, goals, _integers(arrays["shortest"], (n,), -1, rows * cols))


def pack_results(results: Results) -> Arrays:
    fours = np.pad(results.trails, (0, -len(results.trails) % 4)).view("<u4")
    return {
        "outcome": results.outcome,
        "steps": results.steps.astype(np.int32),
        "bumps": results.bumps.astype(np.int32),
        "effort": results.effort,
        "rescues": results.rescues.astype(np.int32),
        "known_shortest": results.known_shortest.astype(np.int32),
        "offsets": results.offsets,
        "actions": (fours | fours >> 6 | fours >> 12 | fours >> 18).astype(np.uint8),
        "notes": as_array({"seconds": results.seconds, "faults": results.faults}),
    }


def unpack_results(arrays: Arrays, n: int) -> Results:
    if arrays["actions"].dtype != np.uint8 or arrays["actions"].ndim != 1:
        raise ValueError("the actions are not packed bytes")
    packed = arrays["actions"].astype("<u4")
    trails = ((packed | packed << 6 | packed << 12 | packed << 18) & 0x03030303).view(np.uint8)
    steps = _integers(arrays["steps"], (n,), 0, len(trails))
    notes = as_document(arrays["notes"])
    return Results(
        _integers(arrays["outcome"], (n,), SOLVED, ERROR).astype(np.uint8),
        steps,
        _integers(arrays["bumps"], (n,), 0, steps),
        _integers(arrays["effort"], (n, 2), -1, 2**62),
        _integers(arrays["rescues"], (n,), -1, 2**31),
        _integers(arrays["known_shortest"], (n,), -1, 2**31),
        _integers(arrays["offsets"], (n,), 0, len(trails) - steps),
        trails,
        float(notes["seconds"]),
        {int(index): str(cause) for index, cause in notes["faults"].items()},
    )
