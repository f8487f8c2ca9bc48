"""The maps of a job, cut into pieces that any worker can make for itself."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np

from simulator.errors import InputError
from simulator.maps.batch import MapBatch, batch_of
from simulator.maps.formats import describe, map_files, read_map, read_scenario
from simulator.maps.generate import draw_pairs, generate
from simulator.maps.gridmap import Cell, GridMap
from simulator.maps.recipe import Recipe

Loaded = tuple[MapBatch, list[str], int]  # the maps, their names, and how many were drawn to get them
Loader = Callable[[int, int], Callable[[], Loaded]]


@dataclass(frozen=True)
class Piece:
    first: int
    count: int
    load: Callable[[], Loaded]  # can be pickled


@dataclass(frozen=True)
class MapSource:
    runs: list[tuple[tuple[int, int], int]]  # consecutive maps of one shape: the shape and how many
    loader: Loader
    about: str
    digest: str = ""  # of maps that the settings alone do not fix
    notes: list[str] = field(default_factory=list)  # what was read, and what was skipped

    @property
    def count(self) -> int:
        return sum(count for _, count in self.runs)

    def pieces(self, cells: int) -> Iterator[Piece]:
        """Pieces of at most `cells` cells. They never depend on the workers, so a run can resume anywhere."""
        first = 0
        for (rows, cols), count in self.runs:
            most = max(cells // max(rows * cols, 1024), 1)
            size = min(most, max(-(-count // 8), most // 8))
            for at in range(first, first + count, size):
                taken = min(size, first + count - at)
                yield Piece(at, taken, self.loader(at, taken))
            first += count


def _generated(recipe: Recipe, seed: int, stream: int, first: int, count: int) -> Loaded:
    maps, drawn = generate(recipe, seed, first, count, stream)
    return maps, [], drawn


def _pairs(
    grid: GridMap, seed: int, stream: int, ends: tuple[Cell | None, Cell | None], first: int, count: int
) -> Loaded:
    return draw_pairs(grid, seed, first, count, *ends, stream), [grid.name] * count, count


def _listed(grids: Sequence[GridMap]) -> Loaded:
    return batch_of(grids), [grid.name for grid in grids], len(grids)


def _digest(grids: Sequence[GridMap]) -> str:
    layouts = {id(grid.walls): grid.walls for grid in grids}
    digest = hashlib.sha256(repr([(grid.shape, grid.start, grid.goal) for grid in grids]).encode())
    for walls in layouts.values():
        digest.update(np.packbits(walls).tobytes())
    return digest.hexdigest()


def generated(recipe: Recipe, seed: int, stream: int, count: int) -> MapSource:
    about = (
        f"{count:,} {'solvable ' * recipe.solvable}{recipe.shape[0]}x{recipe.shape[1]} {recipe.family} maps"
    )
    about += f" at density {recipe.style.density:g}" * (recipe.family == "random")
    about += f"{', random ends' * recipe.random_ends}, seed {seed}"
    return MapSource(
        [(recipe.shape, count)],
        lambda first, taken: partial(_generated, recipe, seed, stream, first, taken),
        about,
        f"start {recipe.start}, goal {recipe.goal}",
    )


def listed(grids: Sequence[GridMap], about: str, notes: Sequence[str] = ()) -> MapSource:
    runs = [(shape, len(list(alike))) for shape, alike in groupby(grid.shape for grid in grids)]
    return MapSource(
        runs,
        lambda first, taken: partial(_listed, grids[first : first + taken]),
        about,
        _digest(grids),
        list(notes),
    )


def pairs(
    grid: GridMap, seed: int, stream: int, count: int, start: Cell | None, goal: Cell | None
) -> MapSource:
    return MapSource(
        [(grid.shape, count)],
        lambda first, taken: partial(_pairs, grid, seed, stream, (start, goal), first, taken),
        f"{count:,} pairs of ends on {grid.name or 'one map'}, seed {seed}",
        f"{_digest([grid])}, start {start}, goal {goal}",
        [describe(grid)],
    )


def _spread(total: int, count: int) -> list[int]:
    """`count` indices spread evenly from the first to the last, or all of them."""
    return np.linspace(0, total - 1, min(count, total)).round().astype(int).tolist()


def scenario(path: Path, count: int, map_path: Path | None = None, invert: bool = False) -> MapSource:
    read = read_scenario(path, map_path=map_path, invert=invert)
    if not read.rows:
        raise InputError(f"{path} has no usable row. {' '.join(read.skipped[:1])}")
    grids = [read.rows[index].grid for index in _spread(len(read.rows), count)]
    notes = [describe(grids[0])]
    if read.skipped:
        notes += [f"Skipped {len(read.skipped)} rows of {path.name}:", *read.skipped]
    return listed(grids, f"{len(grids):,} of the {len(read.rows):,} usable rows of {path.name}", notes)


def folder(
    path: Path, read: Callable[[Path], GridMap], seed: int, stream: int, count: int, fixed: tuple
) -> MapSource:
    """Episodes shared evenly among the files: each file's own ends first, then seeded pairs."""
    files, grids = map_files(path), []
    chosen = _spread(len(files), count)
    for order, index in enumerate(chosen):
        grids.append(grid := read(files[index]))
        if extra := count // len(chosen) + (order < count % len(chosen)) - 1:
            more = draw_pairs(grid, seed, len(grids), extra, fixed[0], fixed[1], stream)
            grids += [
                replace(grid, start=tuple(s), goal=tuple(g))
                for s, g in zip(more.starts, more.goals, strict=True)
            ]
    firsts = list({grid.name: grid for grid in reversed(grids)}.values())[::-1]
    about = f"{count:,} episodes on {len(chosen):,} of the {len(files):,} maps in {path.resolve().name}"
    return listed(grids, about, [describe(grid) for grid in firsts])


@dataclass(frozen=True)
class MapFlags:
    """What the user said about maps besides the settings."""

    map: Path | None = None
    scen: Path | None = None
    start: Cell | None = None
    goal: Cell | None = None
    size: tuple[int, int] | None = None  # only if --size was given
    invert: bool = False

    def read(self, path: Path) -> GridMap:
        return read_map(path, start=self.start, goal=self.goal, size=self.size, invert=self.invert)

    def source(self, recipe: Recipe, seed: int, stream: int, count: int) -> MapSource:
        if self.scen:
            if self.start or self.goal:
                raise InputError("A scenario gives its own ends. Leave out --start and --goal.")
            return scenario(self.scen, count, self.map, self.invert)
        if self.map and self.map.is_dir():
            return folder(self.map, self.read, seed, stream, count, (self.start, self.goal))
        if self.map:
            return pairs(self.read(self.map), seed, stream, count, self.start, self.goal)
        return generated(replace(recipe, start=self.start, goal=self.goal), seed, stream, count)
