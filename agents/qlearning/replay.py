"""Experience replay: a ring of states for each environment, sampled through a sum tree of priorities.

A state is stored once. The row after it is what followed, so n-step returns are added up when it is drawn.
Below, B is the number of environments and T the rows in each ring; row t of ring b is leaf b * T + t.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.archive import Arrays
from simulator.jit import helper, kernel

LAST = -1  # in place of an action: an episode's final state, or the newest. Such a row is never drawn.


class Rings(NamedTuple):
    inputs: NDArray[np.float32]  # (B, T, D)
    legal: NDArray[np.bool_]  # (B, T, actions)
    actions: NDArray[np.int8]  # (B, T) taken from that state
    rewards: NDArray[np.float32]  # (B, T)
    terminated: NDArray[np.bool_]  # (B, T) by that action
    newest: NDArray[np.int64]  # (B,)
    tree: NDArray[np.float64]  # node i is the sum of 2i and 2i + 1; the second half are the leaves
    top_priority: NDArray[np.float64]  # (1,) the highest so far, which new rows get


class Sample(NamedTuple):
    inputs: NDArray[np.float32]  # (n, D)
    actions: NDArray[np.int32]  # (n,)
    returns: NDArray[np.float32]  # (n,) discounted rewards on the way to `later`
    discounts: NDArray[np.float32]  # (n,) of `later`'s value: 0 after a true end, but not at a time limit
    later: NDArray[np.float32]  # (n, D)
    legal: NDArray[np.bool_]  # (n, actions) in `later`
    weights: NDArray[np.float32]  # (n,) that undo the bias of priorities


@helper
def _set(tree: NDArray[np.float64], leaf: int, priority: float) -> None:
    node = len(tree) // 2 + leaf
    tree[node] = priority
    while node > 1:
        node //= 2
        tree[node] = tree[2 * node] + tree[2 * node + 1]


@helper
def _find(tree: NDArray[np.float64], mass: float) -> int:
    """The leaf at which the running sum passes `mass`. Rounding never leads to an empty one."""
    node = 1
    while node < len(tree) // 2:
        node *= 2
        if mass >= tree[node] and tree[node + 1] > 0:
            mass -= tree[node]
            node += 1
    return node - len(tree) // 2


@kernel
def _open_rows(rings: Rings, slots: NDArray[np.int64]) -> None:
    length = rings.actions.shape[1]
    for slot in slots:
        row = rings.newest[slot] = (rings.newest[slot] + 1) % length
        rings.actions[slot, row] = LAST
        _set(rings.tree, slot * length + row, 0.0)


@kernel
def _close_rows(rings: Rings, actions: NDArray, rewards: NDArray, terminated: NDArray) -> None:
    for slot, row in enumerate(rings.newest):
        rings.actions[slot, row], rings.rewards[slot, row] = actions[slot], rewards[slot]
        rings.terminated[slot, row] = terminated[slot]
        _set(rings.tree, slot * rings.actions.shape[1] + row, rings.top_priority[0])


@kernel
def _draw(
    rings: Rings, masses: NDArray, n_step: int, discount: float, leaves: NDArray, sums: NDArray
) -> None:
    """`leaves` (2, n): each state and its `later`. `sums` (2, n): returns and discounts."""
    length = rings.actions.shape[1]
    for i in range(len(masses)):
        leaves[0, i] = _find(rings.tree, masses[i])
        slot, row = divmod(leaves[0, i], length)
        total, weight = 0.0, 1.0
        for _ in range(n_step):
            if rings.actions[slot, row] != LAST:
                total += weight * rings.rewards[slot, row]
                weight *= discount * (not rings.terminated[slot, row])
                row = (row + 1) % length
        leaves[1, i], sums[0, i], sums[1, i] = slot * length + row, total, weight


@kernel
def _prioritise(rings: Rings, leaves: NDArray[np.int64], priorities: NDArray[np.float64]) -> None:
    for i in range(len(leaves)):
        _set(rings.tree, leaves[i], priorities[i])
        rings.top_priority[0] = max(rings.top_priority[0], priorities[i])


class Replay:
    def __init__(self, capacity: int, environments: int, size: int, actions: int) -> None:
        shape = (environments, max(capacity // environments, 4))
        self.slots = np.arange(environments)
        self.rings = Rings(
            np.zeros((*shape, size), np.float32),
            np.zeros((*shape, actions), np.bool_),
            np.full(shape, LAST, np.int8),
            np.zeros(shape, np.float32),
            np.zeros(shape, np.bool_),
            np.full(environments, -1),
            np.zeros(2 << (shape[0] * shape[1] - 1).bit_length()),
            np.ones(1),
        )

    def restore(self, arrays: Arrays) -> None:
        """The kernels check no bounds, so whatever could lead them astray raises ValueError here."""
        stored = Rings(*(arrays[name] for name in Rings._fields))
        pairs = [(arrays[name], getattr(self.rings, name)) for name in Rings._fields]
        if any((new.shape, new.dtype) != (old.shape, old.dtype) for new, old in pairs):
            raise ValueError("the rings have another shape")
        tree, actions = stored.tree, stored.actions.ravel()
        half = len(tree) // 2
        if not (
            ((stored.newest >= 0) & (stored.newest < stored.actions.shape[1])).all()
            and ((actions >= LAST) & (actions < stored.legal.shape[2])).all()
            and np.array_equal(np.flatnonzero(tree[half:]), np.flatnonzero(actions != LAST))
            and all(np.isfinite(array).all() and array.min() >= 0 for array in (tree, stored.top_priority))
            and np.array_equal(tree[1:half], tree[2::2] + tree[3::2])
        ):
            raise ValueError("the rings are damaged")
        for new, old in pairs:
            old[...] = new

    def arrive(self, slots: NDArray[np.int64], inputs: NDArray, legal: NDArray) -> None:
        """These environments' next states: after an action, or at the start of an episode."""
        _open_rows(self.rings, slots)
        rows = (slots, self.rings.newest[slots])
        self.rings.inputs[rows], self.rings.legal[rows] = inputs, legal

    def newest(self) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        rows = (self.slots, self.rings.newest)
        return self.rings.inputs[rows], self.rings.legal[rows]

    def acted(self, actions: NDArray, rewards: NDArray, terminated: NDArray) -> None:
        """What each environment did from its newest state. `arrive` must follow, for all of them."""
        _close_rows(self.rings, np.ascontiguousarray(actions), rewards.astype(np.float32), terminated)

    def sample(
        self, count: int, n_step: int, discount: float, correction: float, rng: np.random.Generator
    ) -> tuple[NDArray[np.int64], Sample]:
        """Leaves drawn in proportion to their priorities, one from each of `count` equal shares."""
        rings, leaves, sums = self.rings, np.empty((2, count), np.int64), np.empty((2, count), np.float32)
        _draw(
            rings,
            (np.arange(count) + rng.random(count)) * (rings.tree[1] / count),
            n_step,
            discount,
            leaves,
            sums,
        )
        (now, later), inputs = leaves, rings.inputs.reshape(-1, rings.inputs.shape[2])
        weights = rings.tree[len(rings.tree) // 2 + now] ** -correction
        actions, legal = rings.actions.reshape(-1)[now], rings.legal.reshape(len(inputs), -1)[later]
        weights = (weights / weights.mean()).astype(np.float32)
        return now, Sample(
            inputs[now], actions.astype(np.int32), sums[0], sums[1], inputs[later], legal, weights
        )

    def prioritise(self, leaves: NDArray[np.int64], priorities: NDArray) -> None:
        _prioritise(self.rings, leaves, priorities.astype(np.float64))
