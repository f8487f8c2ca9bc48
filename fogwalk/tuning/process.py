"""A process for each trial: TensorFlow's seed is global, and it never gives back the memory of its graphs.

It is a plain subprocess, because a Dask worker is a daemon, which `multiprocessing` allows no children.
"""

import json
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from fogwalk.tuning.trial import News, Order, failure, run_trial

POLL_SECONDS = 0.25  # on Windows, Ctrl-C cannot break into a wait with no time limit
_ROOT = str(Path(__file__).resolve().parents[2])
_SERVE = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN);"  # Ctrl-C is the parent's to handle
    f"sys.path[0] = {_ROOT!r}; from fogwalk.tuning.process import serve; serve()"
)


class TrialProcess:
    def __init__(self, order: Order) -> None:
        self._inbox: SimpleQueue[News] = SimpleQueue()
        self._process = subprocess.Popen(
            [sys.executable, "-c", _SERVE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
        )
        self._listener = threading.Thread(target=self._listen, args=(pickle.dumps(order),), daemon=True)
        self._listener.start()

    def _listen(self, order: bytes) -> None:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError, ValueError), self._process:
            self._process.stdin.write(order)
            self._process.stdin.flush()
            for line in self._process.stdout:
                self._inbox.put(json.loads(line))
        status = self._process.wait()
        self._inbox.put(failure(f"Its process ended with status {status}, perhaps for want of memory."))

    def news(self) -> list[News]:
        """The next piece, if it comes soon."""
        try:
            return [self._inbox.get(timeout=POLL_SECONDS)]
        except Empty:
            return []

    def close(self) -> None:
        self._process.kill()
        self._listener.join()


def serve() -> None:
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)

    def end_with_parent() -> None:
        orders.read()
        os._exit(0)

    try:
        order: Order = pickle.load(orders)
    except (EOFError, pickle.UnpicklingError):  # the parent was killed before it had written
        return
    threading.Thread(target=end_with_parent, daemon=True).start()
    from agents.training.tf_setup import start

    start(order.threads, order.config.seed)
    with suppress(BrokenPipeError):
        run_trial(order, lambda news: print(json.dumps(news), file=replies, flush=True))
    os._exit(0)
