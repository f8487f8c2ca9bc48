"""Doing a job's pieces on this machine's cores or on a Dask cluster, with the same results either way."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from fogwalk.jobs.cluster import connected, reaching
from simulator.grid.chunks import chunk_path

Advance = Callable[[int], None]  # told of episodes as they finish


class Numbered(Protocol):
    @property
    def first(self) -> int: ...

    @property
    def count(self) -> int: ...


Piece = TypeVar("Piece", bound=Numbered)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Work(Generic[Piece, Result]):
    """All of it can be pickled. `play` stops early if the event is set; a cluster gives it no event."""

    play: Callable[[Piece, threading.Event | None, Advance | None], Result]
    save: Callable[[Path, Result], None]  # into a run's folder
    load: Callable[[Path], Result]  # from a piece's file
    runs: int  # episodes for each of a piece's maps or deals


@dataclass(frozen=True)
class _Pool:
    submit: Callable[[Any], Any]  # from a piece to a future of its result
    width: Callable[[], int]  # pieces that can run at once
    reports: bool  # whether it calls `advance` and saves results by itself


@contextmanager
def _threads(work: Work, workers: int, folder: Path | None, advance: Advance) -> Iterator[_Pool]:
    """Kernels and LiteRT release the interpreter lock, so threads use every core and cost nothing to start."""
    cancel = threading.Event()

    def play_and_save(piece: Numbered) -> Any:
        result = work.play(piece, cancel, advance)
        if folder:
            work.save(folder, result)
        return result

    with ThreadPoolExecutor(workers) as executor:
        try:
            yield _Pool(lambda piece: executor.submit(play_and_save, piece), lambda: workers, reports=True)
        finally:
            cancel.set()
            executor.shutdown(cancel_futures=True)


def _same(work: Work) -> Work:
    return work


def _play_afar(work: Work, piece: Numbered) -> Any:
    return work.play(piece, None, None)


@contextmanager
def _cluster(work: Work, address: str) -> Iterator[_Pool]:
    with connected(address) as client:
        shared = client.submit(_same, work, pure=False)  # as a task, so it outlives any worker that holds it
        yield _Pool(
            reaching()(lambda piece: client.submit(_play_afar, shared, piece, pure=False)),
            reaching()(lambda: max(sum(client.nthreads().values()), 2)),
            reports=False,
        )


def _result(future: Future) -> Any:
    while not future.done():
        with suppress(TimeoutError):  # on Windows, Ctrl-C cannot break into a wait with no time limit
            future.result(timeout=0.2)
    return future.result()


def in_order(
    work: Work[Piece, Result],
    pieces: Iterator[Piece],
    workers: int,
    folder: Path | None,
    scheduler: str | None,
    advance: Advance,
) -> Generator[Result]:
    """Every piece's result. With a folder, each is saved there, and those already there are not played again."""
    with _cluster(work, scheduler) if scheduler else _threads(work, workers, folder, advance) as pool:
        pending: deque[tuple[int, Future | Path]] = deque()
        while True:
            with suppress(StopIteration):
                for _ in range(2 * pool.width() - len(pending)):
                    piece = next(pieces)
                    saved = folder and chunk_path(folder, piece.first)
                    pending.append((piece.count, saved if saved and saved.exists() else pool.submit(piece)))
            if not pending:
                return
            count, head = pending.popleft()
            result = work.load(head) if isinstance(head, Path) else _result(head)
            if isinstance(head, Path) or not pool.reports:
                advance(count * work.runs)
            if folder and not (isinstance(head, Path) or pool.reports):
                work.save(folder, result)
            yield result
