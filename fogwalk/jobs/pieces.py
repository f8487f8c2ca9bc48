"""The maps of a job, cut into pieces that any worker can make for itself."""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from threading import Event

import numpy as np

from simulator.errors import InputError
from simulator.maps.batch import MapBatch, batch_of, joined
from simulator.maps.formats import describe, map_files, read_map, read_scenario
from simulator.maps.generate import draw_pairs, generate
from simulator.maps.gridmap import Cell, GridMap
from simulator.maps.recipe import BY_DENSITY, Recipe

Loaded = tuple[MapBatch, list[str], int]  # the maps, their names, and how many were drawn to get them
Load = Callable[[Event | None], Loaded]  # can be pickled; stops early if the event is set
Loader = Callable[[int, int], Load]


@dataclass(frozen=True)
class Piece:
    first: int
    count: int
    load: Load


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


def _generated(
    recipe: Recipe, seed: int, stream: int, first: int, count: int, cancel: Event | None
) -> Loaded:
    maps, drawn = generate(recipe, seed, first, count, stream, cancel)
    return maps, [], drawn


def _pairs(
    grid: GridMap,
    seed: int,
    stream: int,
    ends: tuple[Cell | None, Cell | None],
    first: int,
    count: int,
    _: object,
) -> Loaded:
    return draw_pairs(grid, seed, first, count, *ends, stream), [grid.name] * count, count


def _listed(grids: Sequence[GridMap], _: object) -> Loaded:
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
    about += f" at density {recipe.style.density:g}" * (recipe.family in BY_DENSITY)
    about += (
        f", random {'starts' if recipe.goal else 'goals' if recipe.start else 'ends'}" * recipe.random_ends
    )
    about += f", seed {seed}"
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


def _shares(
    shares: Sequence[tuple[GridMap, int, int, int]], draw: Callable[..., MapBatch], _: object
) -> Loaded:
    """From each map, whose episodes begin at `origin`, those numbered `first` up to `end`."""
    batches, names = [], []
    for grid, origin, first, end in shares:
        names += [grid.name] * (end - first)
        if first == origin:
            batches.append(batch_of([grid]))
            first += 1
        if first < end:
            batches.append(draw(grid, first=first, count=end - first))
    return joined(batches), names, len(names)


def folder(path: Path, flags: "MapFlags", seed: int, stream: int, count: int) -> MapSource:
    """Episodes shared evenly among the files: each file's own ends first, then seeded pairs."""
    files = map_files(path)
    grids = [flags.read(files[index]) for index in _spread(len(files), count)]
    counts = count // len(grids) + (np.arange(len(grids)) < count % len(grids))
    origins = [0, *counts.cumsum().tolist()]
    draw = partial(draw_pairs, seed=seed, start=flags.start, goal=flags.goal, stream=stream)

    def loader(first: int, taken: int) -> Load:
        end = first + taken
        touched = range(bisect_right(origins, first) - 1, bisect_left(origins, end))
        shares = [(grids[i], origins[i], max(origins[i], first), min(origins[i + 1], end)) for i in touched]
        return partial(_shares, shares, draw)

    by_shape = groupby(range(len(grids)), lambda index: grids[index].shape)
    return MapSource(
        [(shape, int(counts[list(alike)].sum())) for shape, alike in by_shape],
        loader,
        f"{count:,} episodes on {len(grids):,} of the {len(files):,} maps in {path.resolve().name}",
        f"{_digest(grids)}, start {flags.start}, goal {flags.goal}",
        [describe(grid) for grid in grids],
    )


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
            return folder(self.map, self, seed, stream, count)
        if self.map:
            return pairs(self.read(self.map), seed, stream, count, self.start, self.goal)
        return generated(
            replace(recipe, start=self.start, goal=self.goal or recipe.goal), seed, stream, count
        )
