"""Scoring the published inputs without working anything out twice.

Nearly all of such a network's time goes on the branches of its 50x50 inputs. But `position` has only 2,500 values,
and many steps leave `grid` and `sense` as they were. So a branch runs only on an input that is new to it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.networks.branches import Part, cut
from agents.networks.frame import frame_of
from agents.networks.published import GRID, SENSE, SIDE, UNITS, place_of, write_layer, write_local
from agents.networks.runtime import Runtime
from simulator.grid.state import Knowledge, Slots
from simulator.jit import helper, kernel, wide

_POSITION = 2
_KINDS = {"grid": GRID, "sense": SENSE, "position": _POSITION}
_NOTHING = -128  # no cell has this code
_BATCH = 32  # a larger one spills its convolutions out of the processor's cache


class _Seen(NamedTuple):
    """The inputs whose outputs are kept. A row of those is a slot or, for `position`, a place."""

    codes: NDArray[np.int8]  # (layers, B, 2500) each slot's `grid` and `sense`, in their units
    places: NDArray[np.bool_]  # (2500,)
    scratch: NDArray[np.int8]  # (2500,)
    local: NDArray[np.float32]  # (B, 25) for each state now being scored
    rows: NDArray[np.int64]  # (3, B) by kind: the row of each of those states
    new: NDArray[np.int64]  # (3, B) by kind: the rows whose outputs are out of date
    n_new: NDArray[np.int64]  # (3,)


@helper
def _note(seen: _Seen, kind: int, index: int, row: int, new: bool) -> None:
    seen.rows[kind, index] = row
    seen.new[kind, seen.n_new[kind]] = row
    seen.n_new[kind] += new


@kernel
def _look(known: Knowledge, slots: Slots, seen: _Seen) -> None:
    seen.n_new.fill(0)
    for i in range(len(slots)):
        frame = frame_of(known, slots[i], False)
        write_local(known, slots[i], frame, seen.local[i])
        for kind in range(len(seen.codes)):
            write_layer(known, slots[i], frame, kind, np.int8(1), seen.scratch)
            kept, differences = seen.codes[kind, slots[i]], np.int8(0)
            for cell in range(SIDE * SIDE):
                differences = np.int8(differences | kept[cell] ^ seen.scratch[cell])
                kept[cell] = seen.scratch[cell]
            _note(seen, kind, i, slots[i], differences != 0)
        place = place_of(frame)
        _note(seen, wide(_POSITION), i, place, not seen.places[place])
        seen.places[place] = True


@kernel
def _write(codes: NDArray, kind: int, rows: NDArray[np.int64], out: NDArray) -> None:
    for i in range(len(rows)):
        if kind == _POSITION:
            out[i].fill(0)
            out[i, rows[i]] = 1
        else:
            source, target, unit = codes[kind, rows[i]], out[i], UNITS[kind]
            for cell in range(SIDE * SIDE):
                target[cell] = np.float32(source[cell]) * unit


class _Branch:
    def __init__(self, part: Part, slots: int) -> None:
        (name,) = part.shapes
        self.kind, self._runtime = _KINDS[name], Runtime(*part, _BATCH)
        self.outputs = np.empty((max(slots, SIDE * SIDE), *self._runtime.output_shape), np.float32)

    def update(self, seen: _Seen) -> None:
        if len(new := seen.new[self.kind, : seen.n_new[self.kind]]):
            self.outputs[new] = self._runtime.run(
                len(new), lambda part, out: _write(seen.codes, self.kind, new[part], out[0])
            )


class MemoScorer:
    """For a batch of `slots`. Inputs are matched by content, so it need not be told when episodes change."""

    def __init__(self, weights: bytes, counts: bool, slots: int) -> None:
        branches, trunk = cut(weights, "local")
        self._branches, self._trunk = [_Branch(part, slots) for part in branches], Runtime(*trunk, slots)
        self._seen = _Seen(
            codes=np.full((1 + counts, slots, SIDE * SIDE), _NOTHING, np.int8),
            places=np.zeros(SIDE * SIDE, np.bool_),
            scratch=np.empty(SIDE * SIDE, np.int8),
            local=np.empty((slots, 25), np.float32),
            rows=np.empty((3, slots), np.int64),
            new=np.empty((3, slots), np.int64),
            n_new=np.empty(3, np.int64),
        )

    def __call__(self, known: Knowledge, slots: Slots) -> NDArray[np.float32]:
        _look(known, slots, self._seen)
        for branch in self._branches:
            branch.update(self._seen)
        return self._trunk.run(len(slots), self._write_trunk)

    def _write_trunk(self, part: slice, out: list[NDArray[np.float32]]) -> None:
        for branch, joint in zip(self._branches, out, strict=False):
            branch.outputs.take(
                self._seen.rows[branch.kind, part], 0, joint, "clip"
            )  # "raise" would copy twice
        out[-1][:] = self._seen.local[part]
