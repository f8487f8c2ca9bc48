"""From a path to a map."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from simulator.errors import InputError
from simulator.maps.formats.drawing import Drawing
from simulator.maps.formats.npy import read_npy
from simulator.maps.formats.source import check_file, naming
from simulator.maps.formats.text import read_text_map
from simulator.maps.gridmap import Cell, GridMap

TEXT_SUFFIXES = (".txt", ".map", ".csv", ".tsv", ".json", ".lay", ".maze")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".pgm", ".pbm", ".ppm")
ROS_SUFFIXES = (".yaml", ".yml")
READ_SUFFIXES = (*TEXT_SUFFIXES, ".npy", *PICTURE_SUFFIXES, *ROS_SUFFIXES)
FOREIGN_SUFFIXES = (".xlsx", ".xls", ".ods", ".npz", ".pkl", ".zip", ".gz", ".pdf", ".svg", ".docx", ".rtf")
PAPERWORK = re.compile(r"(read_?me|licen[cs]e|copying|notice)(?![a-z])", re.IGNORECASE)


def read_map(
    path: Path,
    *,
    start: Cell | None = None,
    goal: Cell | None = None,
    size: tuple[int, int] | None = None,
    invert: bool = False,
) -> GridMap:
    """Read any map file. `start` and `goal` override its ends; `size` counts a picture's cells."""
    with naming(path):
        drawing = _read_drawing(path, size, invert)
        rows, cols = drawing.walls.shape
        if size is not None and tuple(size) != (rows, cols):
            raise InputError(
                f"the map is {rows}x{cols}, not {size[0]}x{size[1]}. Leave out --size: it is for pictures."
            )
        start, goal = drawing.ends(start, goal)
    return GridMap(drawing.walls, start, goal, path.name)


def _read_drawing(path: Path, size: tuple[int, int] | None, invert: bool) -> Drawing:
    check_file(path)
    suffix = path.suffix.lower()
    # Pillow and PyYAML are imported late to keep start-up quick.
    if suffix in PICTURE_SUFFIXES and size is None:
        settings = path.with_suffix(".yaml")
        if settings.is_file() and _ros_image(settings) == path:  # else unexplored space would be floor
            path, suffix = settings, settings.suffix
    if suffix in PICTURE_SUFFIXES:
        from simulator.maps.formats.picture import read_picture

        return read_picture(path, size, invert)
    if suffix in ROS_SUFFIXES:
        from simulator.maps.formats.ros import read_ros

        return read_ros(path, invert)
    if suffix in FOREIGN_SUFFIXES:
        raise InputError(f"{suffix} files are not read. Save the map as .csv, .txt, .npy or .png.")
    return read_npy(path, invert) if suffix == ".npy" else read_text_map(path, invert)


def describe(grid: GridMap) -> str:
    """One line that says what was read."""
    (rows, cols), share = grid.shape, np.count_nonzero(grid.walls) / grid.walls.size
    ends = "start {},{}, goal {},{}".format(*grid.start, *grid.goal)
    return f"{grid.name or 'map'}: {rows}x{cols}, {share:.1%} walls, {ends}"


def map_files(folder: Path) -> list[Path]:
    """The map files directly inside `folder`, sorted by name."""
    with naming(folder):
        files = [
            path
            for path in sorted(folder.iterdir(), key=lambda path: path.name)
            if path.suffix.lower() in READ_SUFFIXES
            and not (path.name.startswith(".") or PAPERWORK.match(path.name))
            and path.is_file()
        ]
        images = {path: _ros_image(path) for path in files if path.suffix.lower() in ROS_SUFFIXES}
        others = {image or path for path, image in images.items()}
        maps = [path for path in files if path not in others]
        if not maps:
            raise InputError(f"the folder holds no map files. They end in {' '.join(READ_SUFFIXES)}.")
    return maps


def _ros_image(path: Path) -> Path | None:
    """The picture of a ROS map; None for any other YAML."""
    from simulator.maps.formats.ros import image_of, read_settings

    with suppress(InputError):
        return image_of(path, read_settings(path))
    return None
