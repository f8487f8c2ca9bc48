"""Where trials run: one at a time on this machine, or one for each thread of a Dask cluster."""

import tempfile
import uuid
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from time import sleep
from typing import Any, Protocol

from fogwalk.jobs.cluster import connected, reaching
from fogwalk.jobs.pieces import MapFlags
from fogwalk.tuning.process import POLL_SECONDS, TrialProcess
from fogwalk.tuning.trial import News, Order, is_last
from simulator.errors import InputError
from simulator.maps.formats.reading import READ_SUFFIXES

MAX_SENT_BYTES = 500_000_000
_MAPS, _DATA = "maps", "data"


class Pool(Protocol):
    def width(self) -> int:
        """Trials that can run at once."""

    def start(self, number: int, order: Order) -> None: ...

    def news(self) -> list[tuple[int, News]]:
        """Waits for a moment at most."""

    def stop(self, number: int) -> None: ...


class _Here(Pool):
    """As `--train` would run it, so that a study takes the memory of one training and repeats exactly."""

    def __init__(self) -> None:
        self.running: dict[int, TrialProcess] = {}

    def width(self) -> int:
        return 1

    def start(self, number: int, order: Order) -> None:
        self.running[number] = TrialProcess(order)

    def news(self) -> list[tuple[int, News]]:
        return [(number, news) for number, process in self.running.items() for news in process.news()]

    def stop(self, number: int) -> None:
        self.running.pop(number).close()


def _packed(maps: Path | None, data: Path | None) -> dict[str, bytes]:
    """The files that a trial reads, by their names in a worker's folder."""
    paths: dict[str, Path] = {}
    if maps:
        paths |= {f"{_MAPS}/{p.name}": p for p in maps.iterdir() if p.suffix.lower() in READ_SUFFIXES}
    if data:
        paths |= {f"{_DATA}/{path.relative_to(data).as_posix()}": path for path in data.rglob("*")}
    paths = {name: path for name, path in paths.items() if path.is_file()}
    if sum(path.stat().st_size for path in paths.values()) > MAX_SENT_BYTES:
        raise InputError("The maps and data are over 500 MB, too much to send. Leave out --scheduler.")
    return {name: path.read_bytes() for name, path in paths.items()}


def _relay(number: int, order: Order, files: Mapping[str, bytes], queue_name: str) -> None:
    """On a worker: run the trial and pass on its news, for as long as the scheduler wants the task.

    Dask cannot interrupt a running task. But the scheduler forgets one that is cancelled or whose client died.
    """
    import distributed

    worker, client = distributed.get_worker(), distributed.get_client()
    queue, task = distributed.Queue(queue_name, client), worker.get_current_task()
    with tempfile.TemporaryDirectory(dir=worker.local_directory, ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for place, content in files.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            (folder / place).write_bytes(content)
        maps = replace(order.maps, map=order.maps.map and folder / _MAPS)
        order = replace(order, maps=maps, data=order.data and folder / _DATA, folder=folder / "trial")
        with closing(TrialProcess(order)) as process:
            while task in client.processing([worker.address])[worker.address]:
                for news in process.news():
                    queue.put([number, news])
                    if is_last(news):
                        return


class _Cluster(Pool):
    def __init__(self, client: Any, files: Mapping[str, bytes]) -> None:
        import distributed

        self.client, self.running = client, dict[int, Any]()
        self.queue = distributed.Queue(f"fogwalk-{uuid.uuid4().hex}", client)
        self.files = client.submit(dict, list(files.items()), pure=False)  # a task outlives any one worker

    @reaching()
    def width(self) -> int:
        return sum(self.client.nthreads().values())

    @reaching()
    def start(self, number: int, order: Order) -> None:
        # The worker puts in its own paths. Ours could not even be unpickled on another system.
        here: Any = "."
        maps = replace(order.maps, map=order.maps.map and here)
        order = replace(order, maps=maps, data=order.data and here, folder=here, threads=1)
        self.running[number] = self.client.submit(
            _relay, number, order, self.files, self.queue.name, pure=False
        )

    @reaching()
    def news(self) -> list[tuple[int, News]]:
        sleep(POLL_SECONDS)
        ended = [future for future in self.running.values() if future.done()]
        if self.queue.qsize():
            return self.queue.get(batch=True)
        for future in ended:
            future.result()  # it had no last word, so this raises what ended it
        return []

    def stop(self, number: int) -> None:
        self.running.pop(number).cancel()


@contextmanager
def opened(scheduler: str | None, maps: MapFlags, data: Path | None) -> Iterator[Pool]:
    if scheduler:
        files = _packed(maps.map, data)
        with connected(scheduler) as client:  # closing it ends the trials
            yield _Cluster(client, files)
        return
    pool = _Here()
    try:
        yield pool
    finally:
        for number in list(pool.running):
            pool.stop(number)
