"""Playing pieces of a job on this machine's cores or on a Dask cluster, with the same results either way."""

import logging
import os
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from agents.spec import AgentSpec
from fogwalk.config import Config
from fogwalk.jobs.pieces import MapSource, Piece
from simulator.errors import InputError
from simulator.grid.agent import Agent
from simulator.grid.chunks import Chunk, chunk_path, load_chunk, save_chunk
from simulator.grid.episodes import play
from simulator.grid.state import BYTES_PER_CELL
from simulator.maps.batch import MapBatch, batch_of
from simulator.maps.gridmap import GridMap

Advance = Callable[[int], None]  # told of episodes as they finish
_WORKING_BYTES = 4 * 2**30  # huge maps use fewer cores, unless --workers says otherwise
_WARMING = threading.Lock()
_WARMED: set[tuple] = set()


@dataclass(frozen=True)
class Field:
    """Who plays, and under which rules."""

    specs: tuple[AgentSpec, ...]
    max_steps: int | None
    known_shortest: bool


@dataclass(frozen=True)
class _Pool:
    submit: Callable[[Piece], Any]  # gives a future of a Chunk
    width: Callable[[], int]  # pieces that can run at once
    reports: bool  # whether it calls `advance` and saves chunks by itself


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


def play_piece(
    piece: Piece, field: Field, cancel: threading.Event | None = None, advance: Advance | None = None
) -> Chunk:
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


@contextmanager
def _threads(field: Field, workers: int, folder: Path | None, advance: Advance) -> Iterator[_Pool]:
    """Kernels and LiteRT release the interpreter lock, so threads use every core and cost nothing to start."""
    cancel = threading.Event()

    def work(piece: Piece) -> Chunk:
        chunk = play_piece(piece, field, cancel, advance)
        if folder:
            save_chunk(folder, chunk)
        return chunk

    with ThreadPoolExecutor(workers) as executor:
        try:
            yield _Pool(lambda piece: executor.submit(work, piece), lambda: workers, reports=True)
        finally:
            cancel.set()
            executor.shutdown(cancel_futures=True)


def _same(field: Field) -> Field:
    return field


@contextmanager
def _cluster(field: Field, address: str) -> Iterator[_Pool]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install Fogwalk with its extra: pip install '.[cluster]'."
        ) from None
    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one with 'dask scheduler'."
        ) from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        shared = client.submit(_same, field, pure=False)  # as a task, so it outlives any worker that holds it
        try:
            yield _Pool(
                lambda piece: client.submit(play_piece, piece, shared, pure=False),
                lambda: max(sum(client.nthreads().values()), 2),
                reports=False,
            )
        except (distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
            raise InputError(f"The cluster at {address} failed: {error}. Go on with --resume.") from None


def _result(future: Future) -> Chunk:
    while not future.done():
        with suppress(TimeoutError):  # on Windows, Ctrl-C cannot break into a wait with no time limit
            future.result(timeout=0.2)
    return future.result()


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
    opened = _cluster(field, scheduler) if scheduler else _threads(field, workers, folder, advance)
    with opened as pool:
        pending: deque[Future | Path] = deque()
        while True:
            with suppress(StopIteration):
                for _ in range(2 * pool.width() - len(pending)):
                    piece = next(pieces)
                    saved = folder and chunk_path(folder, piece.first)
                    pending.append(saved if saved and saved.exists() else pool.submit(piece))
            if not pending:
                return
            head = pending.popleft()
            chunk = load_chunk(head, len(specs)) if isinstance(head, Path) else _result(head)
            if isinstance(head, Path) or not pool.reports:
                advance(chunk.maps.n * len(specs))
            if folder and not (isinstance(head, Path) or pool.reports):
                save_chunk(folder, chunk)
            yield chunk
