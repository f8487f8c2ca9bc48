"""What sensed counts prove about hidden cells. These kernels see knowledge alone, never the true grid."""

import numpy as np
from numpy.typing import NDArray

from simulator.grid.state import BLOCKED, FREE, UNKNOWN, Knowledge
from simulator.jit import allocating_kernel, helper, wide

_CENTRE_ONLY = 1 << 12  # the middle bit of a proof's 5x5 mask


@helper
def learn(known: Knowledge, slot: int, cell: int, state: int, how: int) -> None:
    if known.cells[slot, cell] == UNKNOWN:
        known.cells[slot, cell] = state
        entry = known.n_learned[slot]
        known.learned[slot, entry] = cell
        known.learned_at[slot, entry] = known.steps[slot]
        known.learned_by[slot, entry] = how
        known.n_learned[slot] = entry + 1


@helper
def around(cell: int, width: int) -> tuple[int, ...]:
    above, below = cell - width, cell + width
    return above - 1, above, above + 1, cell - 1, cell + 1, below - 1, below, below + 1


@helper
def apply_count(known: Knowledge, slot: int, cell: int) -> None:
    """If one count is met by its known blocks, or needs every hidden neighbour, settle those neighbours."""
    neighbours = around(cell, known.cols + 2)
    missing, hidden = wide(known.counts[slot, cell]), 0
    for other in neighbours:
        missing -= known.cells[slot, other] == BLOCKED
        hidden += known.cells[slot, other] == UNKNOWN
    if hidden and (missing == 0 or missing == hidden):
        for other in neighbours:
            learn(known, slot, other, BLOCKED if missing else FREE, cell << 32 | _CENTRE_ONLY)


@helper
def propagate(known: Knowledge, slot: int, entry: int) -> None:
    """Apply every count beside a cell logged from `entry` on, until nothing changes."""
    while entry < known.n_learned[slot]:
        for other in around(wide(known.learned[slot, entry]), known.cols + 2):
            if known.counts[slot, other] >= 0:
                apply_count(known, slot, other)
        entry += 1


@helper
def _ones(bits: int) -> int:
    total = 0
    while bits:
        bits &= bits - 1
        total += 1
    return total


@helper
def _satisfiable(sums: NDArray, used: int, blocked: int, free: int, stack: NDArray) -> bool:
    """Can the hidden cells meet the counts in `used`, given the bits already fixed as blocked or free?"""
    stack[0, 0], stack[0, 1] = blocked, free
    depth = 1
    while depth:
        depth -= 1
        blocked, free = stack[depth, 0], stack[depth, 1]
        branch, slack, possible = 0, 9, True
        for index in range(25):
            if used >> index & 1:
                undecided = sums[index, 0] & ~(blocked | free)
                missing = sums[index, 1] - _ones(sums[index, 0] & blocked)
                room = min(missing, _ones(undecided) - missing)
                possible &= room >= 0
                if undecided and room < slack:
                    branch, slack = undecided & -undecided, room
        if possible and not branch:
            return True
        if possible:
            stack[depth, 0], stack[depth, 1] = blocked | branch, free
            stack[depth + 1, 0], stack[depth + 1, 1] = blocked, free | branch
            depth += 2
    return False


@helper
def _nearby_sums(known: Knowledge, slot: int, centre: int, sums: NDArray) -> int:
    """Fill `sums` with each open count within two cells: its hidden cells, as 7x7 bits, and their blocks."""
    width, used = known.cols + 2, 0
    for index in range(25):
        row, col = centre // width + index // 5 - 2, centre % width + index % 5 - 2
        if 1 <= row <= known.rows and 1 <= col <= known.cols and known.counts[slot, row * width + col] >= 0:
            hidden, missing = 0, wide(known.counts[slot, row * width + col])
            for near in range(9):
                state = known.cells[slot, (row + near // 3 - 1) * width + col + near % 3 - 1]
                missing -= state == BLOCKED
                if state == UNKNOWN:
                    hidden |= 1 << (index // 5 + near // 3) * 7 + index % 5 + near % 3
            sums[index, 0], sums[index, 1] = hidden, missing
            if hidden:
                used |= 1 << index
    return used


@allocating_kernel
def infer_jointly(known: Knowledge, slot: int) -> None:
    """Settle each hidden cell that is the same in every arrangement that fits the counts near the agent."""
    centre, width = known.position[slot], known.cols + 2
    sums, stack = np.empty((25, 2), np.int64), np.empty((51, 2), np.int64)
    used = _nearby_sums(known, slot, centre, sums)
    hidden = 0
    for index in range(25):
        if used >> index & 1:
            hidden |= sums[index, 0]
    for bit in range(49):
        if not hidden >> bit & 1:
            continue
        for state in (FREE, BLOCKED):
            blocked, free = (1 << bit, 0) if state == FREE else (0, 1 << bit)  # suppose the opposite
            if not _satisfiable(sums, used, blocked, free, stack):
                proof = used
                for index in range(25):
                    fewer = proof & ~(1 << index)
                    if fewer != proof and not _satisfiable(sums, fewer, blocked, free, stack):
                        proof = fewer
                learn(known, slot, centre + (bit // 7 - 3) * width + bit % 7 - 3, state, centre << 32 | proof)
                break
