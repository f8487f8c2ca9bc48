"""The files that `jobs.py` gives to its cases, each made at a size from one seed."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from job_cases import SEED
from measure import ROOT, command
from PIL import Image

sys.path.insert(0, str(ROOT))

from fogwalk import GridMap, generate_map, load_map, save_map
from fogwalk.config import load_config
from simulator.maps.generate import generate

Writer = Callable[[int, Path], object]
SCENARIO_SIDE = 128


def grids(count: int) -> list[GridMap]:
    """The maps of `--eval`."""
    maps = generate(load_config().recipe(), SEED, 0, count)[0]
    return [maps.grid(index) for index in range(count)]


def one_map(save: Callable[[GridMap, Path], object]) -> Writer:
    def write(side: int, path: Path) -> None:
        save(grid := generate_map(size=side, seed=SEED), path)
        if load_map(path) != grid:
            raise SystemExit(f"{path.name} was misread")

    return write


def _pacman(grid: GridMap, path: Path) -> None:
    cells = np.where(grid.walls, "%", " ")
    cells[grid.start], cells[grid.goal] = "P", "."
    path.write_text("".join("".join(row) + "\n" for row in cells.tolist()))


def _picture(grid: GridMap, path: Path, scale: int = 1) -> None:
    Image.fromarray(~grid.walls.repeat(scale, 0).repeat(scale, 1)).convert("RGB").save(path)


def _ros(grid: GridMap, path: Path) -> None:
    Image.fromarray(~grid.walls).convert("L").save(path.with_suffix(".pgm"))
    path.write_text(f"image: {path.stem}.pgm\nresolution: 0.05\nfree_thresh: 0.196\n")


def _scenario(rows: int, path: Path) -> None:
    grid, terrain = generate_map(size=SCENARIO_SIDE, seed=SEED), path.with_suffix(".map")
    save_map(grid, terrain)
    ends = np.random.default_rng(SEED).choice(np.argwhere(~grid.walls), (rows, 2))[:, :, ::-1]
    fields = ([0, terrain.name, *grid.shape, *pair, 0] for pair in ends.reshape(rows, 4).tolist())
    path.write_text("version 1\n" + "".join("\t".join(map(str, row)) + "\n" for row in fields))


def _folder(files: int, path: Path) -> None:
    path.mkdir()
    for index, grid in enumerate(grids(files)):
        save_map(grid, path / f"{index}.txt")


def _dataset(maps: int, path: Path) -> None:
    command("--headless", "--collect", maps, "--seed", SEED, "--out", path, out=False)


WRITERS: dict[str, Writer] = {
    "maze.txt": one_map(save_map),
    "terrain.map": one_map(save_map),
    "pacman.lay": one_map(_pacman),
    "table.csv": one_map(lambda grid, path: np.savetxt(path, grid.walls, "%d", ",")),
    "floats.txt": one_map(lambda grid, path: np.savetxt(path, grid.walls)),
    "rows.json": one_map(lambda grid, path: path.write_text(json.dumps(grid.walls.astype(int).tolist()))),
    "array.npy": one_map(lambda grid, path: np.save(path, grid.walls)),
    "floor.yaml": one_map(_ros),
    "pixels.png": one_map(_picture),
    "scaled.png": one_map(lambda grid, path: _picture(grid, path, 10)),
    "scaled.jpg": one_map(lambda grid, path: _picture(grid, path, 10)),
    "rows.scen": _scenario,
    "folder": _folder,
    "dataset": _dataset,
    "players.yaml": lambda players, path: path.write_text(json.dumps({"agents": ["scripted"] * players})),
}
