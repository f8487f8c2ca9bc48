"""The window's end of the child process that runs everything slow: kernels, models, agents and readers."""

import contextlib
import itertools
import pickle
import queue
import subprocess
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fogwalk.window import children
from fogwalk.window.messages import Cancel, Done, Start, received

POLL_SECONDS = 0.004  # of one frame, for taking in answers
_DIED = "The engine stopped, perhaps for want of memory. Try again, or try a smaller map."


@dataclass
class Job:
    number: int
    on_message: Callable[[Any], object]
    on_failure: Callable[[str], object]
    running: bool = True


class Engine:
    """No call waits for the child: threads do the reading and the writing."""

    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._jobs: dict[int, Job] = {}
        self._spawn()

    def _spawn(self) -> None:
        child = children.start_module(
            "fogwalk.window.worker", thrifty=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        outbox: queue.SimpleQueue[tuple[int, Any] | None] = queue.SimpleQueue()
        inbox: queue.SimpleQueue[tuple[int, Any] | None] = queue.SimpleQueue()

        def write() -> None:
            assert child.stdin
            with contextlib.suppress(OSError), child.stdin:
                while (request := outbox.get()) is not None:
                    pickle.dump(request, child.stdin, pickle.HIGHEST_PROTOCOL)
                    child.stdin.flush()

        def read() -> None:
            assert child.stdout
            with child.stdout:
                for reply in received(child.stdout):
                    inbox.put(reply)
            inbox.put(None)

        for work in (write, read):
            threading.Thread(target=work, daemon=True).start()
        self.child, self._outbox, self._inbox, self._alive = child, outbox, inbox, True

    def start(
        self,
        name: str,
        *arguments: Any,
        on_message: Callable[[Any], object],
        on_failure: Callable[[str], object],
    ) -> Job:
        """Run `jobs.name(inbox, *arguments)`. `poll` hands what it yields to `on_message`."""
        if not self._alive:
            self._spawn()
        job = Job(next(self._numbers), on_message, on_failure)
        self._jobs[job.number] = job
        self.tell(job, Start(name, arguments))
        return job

    def tell(self, job: Job, message: object) -> None:
        if job.running:
            self._outbox.put((job.number, message))

    def cancel(self, job: Job | None) -> None:
        """Nothing more is heard of the job."""
        if job and job.running:
            self.tell(job, Cancel())
            self._end(job)

    def cancel_all(self, failure: str = "") -> None:
        for job in list(self._jobs.values()):
            self.tell(job, Cancel())
            self._end(job, failure)

    def _end(self, job: Job, failure: str = "") -> None:
        if job.running:
            job.running = False
            del self._jobs[job.number]
            if failure:
                job.on_failure(failure)

    def poll(self) -> bool:
        """Deliver answers. Return whether there were any."""
        deadline, delivered = time.perf_counter() + POLL_SECONDS, False
        while not self._inbox.empty() and time.perf_counter() < deadline:
            reply, delivered = self._inbox.get(), True
            if reply is None:
                self.close()
                self.cancel_all(_DIED)
            elif job := self._jobs.get(reply[0]):
                if isinstance(reply[1], Done):
                    self._end(job, reply[1].failure)
                else:
                    job.on_message(reply[1])
        return delivered

    def close(self) -> None:
        self._alive = False
        children.stop(self.child)
        self._outbox.put(None)
