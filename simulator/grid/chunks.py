"""A chunk: some maps and every agent's episodes on them. Runs and datasets are folders of chunk files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from simulator.archive import as_array, as_document, load_arrays, prefixed, save_arrays, section
from simulator.errors import InputError
from simulator.grid.episodes import Results
from simulator.grid.packing import pack_maps, pack_results, unpack_maps, unpack_results
from simulator.maps.batch import MapBatch

VERSION = 1
FOLDER = "episodes"


@dataclass
class Chunk:
    first: int  # the number of its first map
    maps: MapBatch
    names: list[str]  # of the maps, if they came from files
    drawn: int  # maps generated to get these
    results: list[Results]  # one for each agent


def chunk_path(run: Path, first: int) -> Path:
    return run / FOLDER / f"{first:09d}.npz"


def chunk_paths(run: Path) -> list[Path]:
    return sorted((run / FOLDER).glob("[0-9]" * 9 + ".npz"))


def save_chunk(run: Path, chunk: Chunk) -> None:
    about = {"first": chunk.first, "names": chunk.names, "drawn": chunk.drawn, "agents": len(chunk.results)}
    arrays = {
        "version": np.array(VERSION),
        "about": as_array(about),
        **prefixed("maps", pack_maps(chunk.maps)),
    }
    for index, results in enumerate(chunk.results):
        arrays |= prefixed(f"agent{index}", pack_results(results))
    (run / FOLDER).mkdir(exist_ok=True)
    save_arrays(chunk_path(run, chunk.first), arrays)


def load_chunk(path: Path, agents: int) -> Chunk:
    remedy = "Copy it again, or delete it and repeat the command that made it with --resume."
    arrays = load_arrays(path, remedy)
    try:
        if arrays["version"] != VERSION:
            raise InputError(f"{path} is from a newer Fogwalk. Upgrade to open it.")
        about, maps = as_document(arrays["about"]), unpack_maps(section("maps", arrays))
        results = [unpack_results(section(f"agent{index}", arrays), maps.n) for index in range(agents)]
        return Chunk(
            int(about["first"]), maps, [str(name) for name in about["names"]], int(about["drawn"]), results
        )
    except InputError:
        raise
    except (KeyError, ValueError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged. {remedy}") from None
