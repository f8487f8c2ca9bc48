"""An episode as arrays from which the picture at any step is a few vectorised operations.

Nothing here needs the compiler. A process that runs the episode cuts it into chunks; a viewer joins them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simulator.grid.state import (
    BLOCKED,
    BUMPED,
    RUNNING,
    Knowledge,
    Sensor,
    new_world,
    proving_cells,
    row_col,
)
from simulator.maps.gridmap import Cell, GridMap

# What an agent holds about a cell, and how it came to.
HIDDEN, SEEN_FREE, SEEN_WALL, INFERRED_FREE, INFERRED_WALL, BUMPED_WALL = range(6)

NOT_GIVEN = -1
HEADINGS = ((0, -1), (-1, 0), (0, 1), (1, 0))  # (rows, cols) by action
Window = tuple[slice, slice]


@dataclass(frozen=True)
class Chunk:
    """The next n steps of an episode, and the k cells learned on them. Step 0 is the start: no action."""

    stood: NDArray[np.int64]  # (n, 2) the cell after each step
    counts: NDArray[np.int8]  # (n,) the count sensed there
    choices: NDArray[np.int32]  # (n, 3) the action, the teacher's in its place, and replans so far
    learned: NDArray[np.int64]  # (k, 2)
    learned_at: NDArray[np.int32]  # (k,)
    kinds: NDArray[np.uint8]  # (k,)
    proofs: NDArray[np.int64]  # (k,) positive for an inference
    outcome: int
    replans: int = NOT_GIVEN  # so far; giving up takes one more than the last step shows
    fault: str = ""


def learned_kinds(known: Knowledge, slot: int, first: int = 0) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """The (k, 2) cells in the knowledge log from entry `first` on, and the kind of each."""
    entries = slice(first, known.n_learned[slot])
    cells, how = known.learned[slot, entries], known.learned_by[slot, entries]
    kinds = np.where(how > 0, INFERRED_FREE, SEEN_FREE) + (known.cells[slot, cells] == BLOCKED)
    return row_col(known, cells), np.where(how == BUMPED, BUMPED_WALL, kinds).astype(np.uint8)


def cut(
    known: Knowledge,
    first: int,
    stood: NDArray[np.int64],
    choices: NDArray[np.int32],
    outcome: int,
    replans: int = NOT_GIVEN,
    fault: str = "",
) -> Chunk:
    """The chunk of slot 0 that holds these steps and the knowledge log from entry `first` on."""
    entries = slice(first, known.n_learned[0])
    counts = known.counts[0, (stood[:, 0] + 1) * (known.cols + 2) + stood[:, 1] + 1]
    learned, kinds = learned_kinds(known, 0, first)
    learned_at, proofs = known.learned_at[0, entries].copy(), known.learned_by[0, entries].copy()
    return Chunk(stood, counts, choices, learned, learned_at, kinds, proofs, outcome, replans, fault)


class _Log:
    """Columns of integers that grow at the end."""

    def __init__(self, columns: int, dtype: type = np.int32) -> None:
        self._store: NDArray = np.zeros((columns, 256), dtype)
        self.columns = self._store[:, :0]

    def add(self, *columns: NDArray) -> None:
        old = self.columns.shape[1]
        new = old + len(columns[0])
        if new > self._store.shape[1]:
            self._store = np.zeros((len(columns), 2 * new), self._store.dtype)
            self._store[:, :old] = self.columns
        self._store[:, old:new] = columns
        self.columns = self._store[:, :new]

    def until(self, step: int) -> NDArray:
        """The other columns of the entries whose first column, which rises, is at most `step`."""
        steps = self.columns[0]
        return self.columns[1:, : np.searchsorted(steps, steps.dtype.type(step), "right")]


class Trace:
    """One agent's episode so far. A step past its end reads as its last."""

    def __init__(self, grid: GridMap, sensor: Sensor) -> None:
        self.grid, self.sensor = grid, sensor
        self.outcome, self.fault, self._last_replans = RUNNING, "", NOT_GIVEN
        self._path = _Log(6)  # row, col, bumps, action, advice, replans
        self._marks = _Log(1)
        self._edges = _Log(3), _Log(3)  # step, row, col of each first crossing; rightward, then downward
        self._proofs = _Log(3, np.int64)  # row, col, proof
        # Dense layers start as zeros, which cost no memory until they are touched.
        self._learned_at, self._visits = np.zeros((2, *grid.shape), np.int32)
        self._kinds, self._counts, self._crossed = np.zeros((3, *grid.shape), np.uint8)
        self._counted = 0  # entries of the path that `_visits` holds

    @property
    def begun(self) -> bool:
        return self._path.columns.shape[1] > 0

    @property
    def steps(self) -> int:
        return max(self._path.columns.shape[1] - 1, 0)

    @property
    def finished(self) -> bool:
        return self.outcome != RUNNING

    @property
    def actions(self) -> NDArray[np.uint8]:
        return self._path.columns[3, 1:].astype(np.uint8)

    @property
    def disagreements(self) -> NDArray[np.int32]:
        """The steps after which the agent chose otherwise than its teacher would have."""
        return self._marks.columns[0]

    def extend(self, chunk: Chunk) -> None:
        first = self._path.columns.shape[1]
        before = np.vstack([self.cell(first), chunk.stood])[:-1]
        steps = np.arange(first, first + len(chunk.stood))
        moved = (before != chunk.stood).any(axis=1)
        action, advice, replans = chunk.choices.T
        bumps = self.bumps(first) + np.cumsum(~moved & (steps > 0))
        self._path.add(*chunk.stood.T, bumps, action, advice, replans)
        self._marks.add(steps[(advice >= 0) & (advice != action)] - 1)
        for downward, log in enumerate(self._edges):
            along = moved & (action % 2 == downward)
            self._add_edges(log, 1 << downward, steps[along], np.minimum(before, chunk.stood)[along])
        self._counts[tuple(chunk.stood.T)] = chunk.counts.clip(0)
        where = tuple(chunk.learned.T)
        self._learned_at[where], self._kinds[where] = chunk.learned_at, chunk.kinds
        if self.sensor == Sensor.FULL:
            self._add_bumps(*(column[~moved & (steps > 0)] for column in (steps, chunk.stood, action)))
        self._proofs.add(*chunk.learned[chunk.proofs > 0].T, chunk.proofs[chunk.proofs > 0])
        self.outcome, self.fault, self._last_replans = chunk.outcome, chunk.fault, chunk.replans

    def _add_edges(self, log: _Log, bit: int, steps: NDArray, cells: NDArray) -> None:
        first = np.sort(np.unique(cells[:, 0] * self.grid.shape[1] + cells[:, 1], return_index=True)[1])
        first = first[self._crossed[tuple(cells[first].T)] & bit == 0]
        self._crossed[tuple(cells[first].T)] |= bit
        log.add(steps[first], *cells[first].T)

    def _add_bumps(self, steps: NDArray, stood: NDArray, actions: NDArray) -> None:
        """For one who sees every wall, and so learns nothing from running into it."""
        walls = stood + np.array(HEADINGS)[actions]
        inside = ((walls >= 0) & (walls < self.grid.shape)).all(axis=1)
        for step, (row, col) in zip(steps[inside], walls[inside], strict=True):
            if not self._kinds[row, col]:
                self._learned_at[row, col], self._kinds[row, col] = step, BUMPED_WALL

    def _at(self, column: int, step: int, otherwise: int) -> int:
        return int(self._path.columns[column, min(step, self.steps)]) if self.begun else otherwise

    def cell(self, step: int) -> Cell:
        return self._at(0, step, self.grid.start[0]), self._at(1, step, self.grid.start[1])

    def bumps(self, step: int) -> int:
        return self._at(2, step, 0)

    def replans(self, step: int) -> int:
        return self._last_replans if step >= self.steps else self._at(5, step, NOT_GIVEN)

    def choice(self, step: int) -> tuple[int, int]:
        """The action taken after `step`, and the teacher's; NOT_GIVEN for either that there is not."""
        if step >= self.steps:
            return NOT_GIVEN, NOT_GIVEN
        return self._at(3, step + 1, NOT_GIVEN), self._at(4, step + 1, NOT_GIVEN)

    def kinds(self, step: int, window: Window) -> NDArray[np.uint8]:
        learned = self._kinds[window] * (self._learned_at[window] <= step)
        if self.sensor == Sensor.FULL:
            return np.maximum(self.grid.walls[window] + np.uint8(SEEN_FREE), learned)
        return learned

    def counts(self, window: Window) -> NDArray[np.uint8]:
        """Sensed counts; meaningful where the agent has stood."""
        return self._counts[window]

    def visits(self, step: int) -> NDArray[np.int32]:
        """(rows, cols) arrivals up to `step`. The array is reused, and moved on from the last call's step."""
        wanted = min(step + 1, self._path.columns.shape[1])
        if wanted != self._counted:
            low, high = sorted((self._counted, wanted))
            rows, cols, bumps = self._path.columns[:3, low:high]
            arrived = np.diff(bumps, prepend=self.bumps(max(low - 1, 0))) == 0
            cells = (rows * self.grid.shape[1] + cols)[arrived]
            np.add.at(self._visits.reshape(-1), cells, np.int32(1 if wanted > self._counted else -1))
            self._counted = wanted
        return self._visits

    def edges(self, step: int) -> list[NDArray[np.int32]]:
        """Two (2, n) arrays: the cells whose right side was crossed by `step`, and whose lower side was."""
        return [log.until(step) for log in self._edges]

    def learned_at(self, cell: Cell) -> int:
        return int(self._learned_at[cell])

    def proof(self, cell: Cell) -> NDArray[np.int64]:
        """The (n, 2) cells whose counts proved an inferred cell."""
        rows, cols, proofs = self._proofs.columns
        layout = new_world(0, self.grid.shape, self.sensor).known
        return proving_cells(layout, int(proofs[(rows == cell[0]) & (cols == cell[1])][0]))
