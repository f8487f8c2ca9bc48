"""Where training gets its maps. None comes from the stream that evaluation uses."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

import numpy as np

from simulator.errors import InputError
from simulator.maps.batch import MapBatch, batch_of, joined, scored
from simulator.maps.generate import generate
from simulator.maps.gridmap import GridMap
from simulator.maps.recipe import TRAINING, VALIDATION, Recipe

_MAX_CELLS = 2**29
_MAX_START_CELLS = 2**30  # each start is a map to search


class Ground(NamedTuple):
    """A kind of map that was trained on."""

    shape: tuple[int, int]
    corner_start: bool
    corner_goal: bool


def grounds_of(maps: MapBatch) -> set[Ground]:
    corner_goals = (maps.goals + 1 == maps.shape).all()
    return {Ground(maps.shape, not maps.starts.any(), bool(corner_goals))}


def _ground(recipe: Recipe) -> Ground:
    ends, (rows, cols) = recipe.corner_map(), recipe.shape
    fixed_start, fixed_goal = (bool(end) or not recipe.random_ends for end in (recipe.start, recipe.goal))
    return Ground(
        recipe.shape, fixed_start and ends.start == (0, 0), fixed_goal and ends.goal == (rows - 1, cols - 1)
    )


class Supply(Protocol):
    grounds: set[Ground]
    most: int  # maps that one round can hold

    def training(self, round_: int, count: int) -> list[MapBatch]:
        """About `count` maps, one batch for each size. All but those of `EveryStart` have a route."""

    def validation(self, count: int, final: bool = False) -> list[MapBatch]:
        """Maps never trained on. The final ones, where there are enough, did not choose the checkpoint."""


def _check_cells(count: int, shape: tuple[int, int]) -> None:
    if count * shape[0] * shape[1] > _MAX_CELLS:
        raise InputError(
            f"{count:,} maps of {shape[0]}x{shape[1]} are too many to hold at once."
            " Lower --size, train.grids or train.validation_grids, and use more rounds."
        )


class Generated(Supply):
    """A mix of recipes, each with its share of the episodes. Validation uses the first."""

    def __init__(self, mix: Sequence[tuple[Recipe, float]], seed: int) -> None:
        self.mix, self.seed = mix, seed
        recipes = [recipe for recipe, _ in mix]
        self.grounds = set(map(_ground, recipes))
        self.most = min(_MAX_CELLS // (recipe.shape[0] * recipe.shape[1]) for recipe in recipes)

    def training(self, round_: int, count: int) -> list[MapBatch]:
        total, batches = sum(share for _, share in self.mix), []
        for index, (recipe, share) in enumerate(self.mix):
            _check_cells(count, recipe.shape)
            first = (round_ + 1) << 40 | index << 32  # far past the maps that a dataset holds
            batches.append(
                generate(recipe, self.seed, first, max(round(count * share / total), 1), TRAINING)[0]
            )
        batches.sort(key=lambda maps: maps.shape)
        return [joined(list(alike)) for _, alike in groupby(batches, lambda maps: maps.shape)]

    def validation(self, count: int, final: bool = False) -> list[MapBatch]:
        _check_cells(count, self.mix[0][0].shape)
        return [generate(self.mix[0][0], self.seed, final << 40, count, VALIDATION)[0]]


class Listed(Supply):
    """Users' maps, with a seeded share held out."""

    def __init__(self, grids: Sequence[GridMap], held_out: float, seed: int) -> None:
        layouts: dict[tuple, dict[tuple, GridMap]] = {}  # the same walls never stand on both sides
        for grid in grids:
            if batch_of([grid]).shortest[0] > 0:
                layouts.setdefault((grid.shape, grid.walls.tobytes()), {})[grid.start, grid.goal] = grid
        if len(layouts) < 2:
            raise InputError("Training on a folder needs at least two different maps that have a route.")
        groups = [list(alike.values()) for alike in layouts.values()]
        order = np.random.default_rng(seed).permutation(len(groups))
        cut = min(max(round(held_out * len(groups)), 1), len(groups) - 1)
        self.held, self.trained = (
            [grid for i in side for grid in groups[i]] for side in (order[:cut], order[cut:])
        )
        self.seed, self.most = seed, len(self.trained)
        self.grounds = set().union(*map(grounds_of, self._batches(self.trained)))

    def training(self, round_: int, count: int) -> list[MapBatch]:
        order = np.random.default_rng([self.seed, round_]).permutation(len(self.trained))
        return self._batches([self.trained[i] for i in order[:count]])

    def validation(self, count: int, final: bool = False) -> list[MapBatch]:
        return self._batches(self.held[::-1][:count] if final else self.held[:count])

    @staticmethod
    def _batches(grids: list[GridMap]) -> list[MapBatch]:
        grids = sorted(grids, key=lambda grid: grid.shape)
        return [batch_of(list(alike)) for _, alike in groupby(grids, lambda grid: grid.shape)]


class EveryStart(Supply):
    """A few maps of another supply, for good, with each free cell as a start: the goal may be out of reach."""

    def __init__(self, source: Supply, count: int) -> None:
        self.source, self.games = source, source.training(0, count)
        if sum(maps.n * maps.walls[0].size ** 2 for maps in self.games) > _MAX_START_CELLS:
            raise InputError("Those maps have too many cells to start from. Lower dqn.fixed_maps or --size.")
        self.grounds = {ground._replace(corner_start=False) for ground in source.grounds}
        self._batches = [self._from_every_cell(maps) for maps in self.games]
        self.most = sum(maps.n for maps in self._batches)

    @staticmethod
    def _from_every_cell(maps: MapBatch) -> MapBatch:
        free = ~maps.walls[maps.layout]
        free[np.arange(maps.n), *maps.goals.T] = False
        game, *start = np.nonzero(free)
        return scored(maps.walls, maps.layout[game], np.column_stack(start), maps.goals[game])

    def training(self, round_: int, count: int) -> list[MapBatch]:
        return self._batches

    def validation(self, count: int, final: bool = False) -> list[MapBatch]:
        return self.source.validation(count, final)
