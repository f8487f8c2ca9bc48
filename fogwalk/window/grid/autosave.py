"""Drawings are kept as they are made. Each has a file of its own, which no other window ever writes to."""

import contextlib
import time
import uuid
from dataclasses import replace
from pathlib import Path

import platformdirs

from simulator.errors import InputError
from simulator.maps.formats import read_map, write_map
from simulator.maps.gridmap import GridMap


def folder() -> Path:
    return platformdirs.user_data_path("fogwalk", appauthor=False) / "drawings"


def new_drawing() -> str:
    """A file name that no drawing has had."""
    return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{uuid.uuid4().hex[:8]}.txt"


def keep(grid: GridMap, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_map(grid, path)


def drawings() -> list[Path]:
    """The one last drawn on comes first."""
    dated = []
    with contextlib.suppress(OSError):
        for path in folder().glob("[0-9]*.txt"):
            with contextlib.suppress(OSError):
                dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated, reverse=True)]


def last_drawing() -> GridMap | None:
    for path in drawings():
        with contextlib.suppress(InputError):
            return replace(read_map(path), name="your last drawing")
    return None
