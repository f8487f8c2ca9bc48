"""Playing a job's maps, piece by piece, with every agent."""

import os
import threading
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from agents.spec import AgentSpec
from fogwalk.config import Config
from fogwalk.jobs.pieces import MapSource, Piece
from fogwalk.jobs.pool import Advance, Work, in_order
from simulator.grid.agent import Agent
from simulator.grid.chunks import Chunk, load_chunk, save_chunk
from simulator.grid.episodes import play
from simulator.grid.state import BYTES_PER_CELL
from simulator.maps.batch import MapBatch, batch_of
from simulator.maps.gridmap import GridMap

_WORKING_BYTES = 4 * 2**30  # huge maps use fewer cores, unless --workers says otherwise
_WARMING = threading.Lock()
_WARMED: set[tuple] = set()


@dataclass(frozen=True)
class Field:
    """Who plays, and under which rules."""

    specs: tuple[AgentSpec, ...]
    max_steps: int | None
    known_shortest: bool


def core_count(config: Config) -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return config.workers or usable or 1


def _warm_up(spec: AgentSpec, agent: Agent, maps: MapBatch) -> None:
    """Load or compile the agent's kernels, so that this is not counted as time in episodes."""
    kind = (spec.policy, spec.search, spec.model and spec.model.card.network.inputs, spec.rescue_seed)
    with _WARMING:
        if not spec.code and kind not in _WARMED:
            if spec.policy != "network":  # a network's kernels depend on the batch, and one step is cheap
                maps = batch_of([GridMap(np.zeros((1, 2), bool), (0, 0), (0, 1))])
            play(maps, agent, 1)
            _WARMED.add(kind)


def _play_piece(field: Field, piece: Piece, cancel: threading.Event | None, advance: Advance | None) -> Chunk:
    maps, names, drawn = piece.load(cancel)
    results = []
    for spec in field.specs:
        with closing(spec.build()) as agent:
            _warm_up(spec, agent, maps)
            measure = field.known_shortest
            results.append(
                play(maps, agent, field.max_steps, measure_known=measure, cancel=cancel, on_finished=advance)
            )
    return Chunk(piece.first, maps, names, drawn, results)


def play_all(
    source: MapSource,
    specs: Sequence[AgentSpec],
    config: Config,
    folder: Path | None = None,
    scheduler: str | None = None,
    advance: Advance = lambda episodes: None,
) -> Generator[Chunk]:
    """Every chunk in order. With a folder, each is saved there, and those already there are not played again."""
    field = Field(tuple(specs), config.max_steps, config.known_shortest)
    slow = any(spec.model or spec.code or (spec.search and spec.search.textbook) for spec in specs)
    pieces = source.pieces(1_250_000 if slow else 10_000_000)
    largest = max(rows * cols for (rows, cols), _ in source.runs)
    workers = config.workers or max(
        min(core_count(config), _WORKING_BYTES // (2 * BYTES_PER_CELL * largest)), 1
    )
    work: Work[Piece, Chunk] = Work(
        partial(_play_piece, field), save_chunk, partial(load_chunk, agents=len(specs)), len(specs)
    )
    return in_order(work, pieces, workers, folder, scheduler, advance)
