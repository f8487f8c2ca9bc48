"""A dataset of teacher decisions: maps and actions on disk, states when they are asked for."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, ValidationError

from agents.networks.published import Published
from agents.settings import Section
from agents.training.replay import Rollouts, replay
from agents.training.supply import Ground, grounds_of
from simulator.documents import read_stored, write_json
from simulator.errors import InputError, suggestion
from simulator.grid.chunks import Chunk, chunk_paths, load_chunk
from simulator.grid.state import Sensor
from simulator.maps.gridmap import GridMap

MANIFEST = "dataset.json"
MAX_ARRAY_BYTES = 8 * 2**30


class Teacher(Section):
    name: str
    sensor: Literal["blind", "sight", "count", "joint", "full"]
    steps: int


class Manifest(Section):
    format: Literal["fogwalk-dataset"] = "fogwalk-dataset"
    version: Literal[1] = 1
    episodes: int = Field(ge=1)
    teachers: list[Teacher] = Field(min_length=1)

    def save(self, folder: Path) -> None:
        write_json(folder / MANIFEST, self.model_dump())


def read_manifest(folder: Path) -> Manifest:
    missing = (
        "it holds no finished dataset. Name the folder that --collect wrote, or finish it with --resume."
    )
    fields = read_stored(folder / MANIFEST, 1, missing)
    try:
        return Manifest.model_validate(fields)
    except ValidationError:
        raise InputError(f"{folder / MANIFEST} is damaged. Copy it again, or collect again.") from None


class Dataset:
    """One teacher's decisions in a folder that `--collect` wrote. Opening it checks every file."""

    def __init__(self, folder: Path, teacher: str | None = None) -> None:
        self._folder, self._manifest = folder, read_manifest(folder)
        names = [entry.name for entry in self._manifest.teachers]
        if teacher is not None and teacher not in names:
            raise InputError(f"{folder} holds no decisions of '{teacher}'. {suggestion(teacher, names)}")
        self._agent = names.index(teacher) if teacher else 0
        self.teacher, self.episodes = names[self._agent], self._manifest.episodes
        self.sensor = Sensor[self._manifest.teachers[self._agent].sensor.upper()]
        self.steps, found = 0, 0
        self.grounds: set[Ground] = set()
        for chunk in self._chunks():
            if chunk.first != found:
                break
            found += chunk.maps.n
            self.grounds |= grounds_of(chunk.maps)
            self.steps += int(chunk.results[self._agent].steps.sum())
        if found != self.episodes:
            raise InputError(
                f"{folder} is cut off: the episodes from number {found} on are missing."
                " Copy it again, or repeat its --collect with --resume."
            )

    def __len__(self) -> int:
        """The number of decisions."""
        return self.steps

    def _chunks(self) -> Iterator[Chunk]:
        return (load_chunk(path, len(self._manifest.teachers)) for path in chunk_paths(self._folder))

    def overlap(self, grids: Sequence[GridMap]) -> GridMap | None:
        """One of these maps whose walls it holds, with whatever ends."""
        wanted = {(grid.shape, grid.walls.tobytes()): grid for grid in grids}
        own = ((walls.shape, walls.tobytes()) for chunk in self._chunks() for walls in chunk.maps.walls)
        return next((wanted[layout] for layout in own if layout in wanted), None)

    def rollouts(self, held_out: float, validation: bool) -> Iterator[Rollouts]:
        """The first episodes, or the last share of them, that have a route."""
        cut = min(max(round(self.episodes * (1 - held_out)), 1), max(self.episodes - 1, 1))
        for chunk in self._chunks():
            wanted = (chunk.first + np.arange(chunk.maps.n) >= cut) == validation
            if len(chosen := np.flatnonzero(wanted & (chunk.maps.shortest > 0))):
                yield Rollouts(chunk.maps, chunk.results[self._agent], chosen)

    def batches(self) -> Iterator[dict[str, NDArray]]:
        """The decisions in the published encoding, at most 256 MB at a time."""
        encoding = Published(self.sensor.counts)
        for chunk in self._chunks():
            rollouts = Rollouts(chunk.maps, chunk.results[self._agent], np.arange(chunk.maps.n))
            for states in replay(rollouts, self.sensor, encoding, None):
                ordered = states.take(np.argsort(states.episodes, kind="stable"))
                yield {
                    **{name: array[..., 0] for name, array in ordered.inputs.items()},
                    "action": np.eye(4, dtype=np.float32)[ordered.labels],
                    "episode": ordered.episodes + chunk.first,
                }

    def arrays(self) -> dict[str, NDArray]:
        """All the decisions at once, episode by episode and step by step."""
        encoding = Published(self.sensor.counts)
        if self.steps * encoding.state_bytes > MAX_ARRAY_BYTES:
            raise InputError(f"{self._folder} would take over 8 GB as arrays. Read it with batches().")
        whole: dict[str, NDArray] = {
            name: array[..., 0] for name, array in encoding.empty(self.steps).items()
        }
        whole |= {"action": np.empty((self.steps, 4), np.float32), "episode": np.empty(self.steps, np.int64)}
        ends = np.cumsum(
            np.concatenate([[0], *(chunk.results[self._agent].steps for chunk in self._chunks())])
        )
        for batch in self.batches():
            episodes, firsts, counts = np.unique(batch["episode"], return_index=True, return_counts=True)
            rows = np.arange(len(batch["episode"])) + np.repeat(ends[episodes] - firsts, counts)
            ends[episodes] += counts
            for name, array in batch.items():
                whole[name][rows] = array
        return whole
