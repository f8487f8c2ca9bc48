"""The process in which a user's agent runs. It is sent knowledge alone, and answers in JSON lines."""

import json
import operator
import os
import pickle
import random
import signal
import sys
import threading
import traceback
import types
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO

import numpy as np

from agents.custom.view import View

_SENSORS = ("blind", "sight", "count", "full")


class MistakeError(Exception):
    """The user's class does not keep to the contract."""


def _load(path: str, name: str, payload: bytes, search_path: list[str]) -> type:
    sys.path[:0] = search_path
    if not path:
        return pickle.loads(payload)  # a class that the caller of the Python API handed in
    module = sys.modules["fogwalk_user_agent"] = types.ModuleType("fogwalk_user_agent")
    module.__file__ = path
    exec(compile(payload, path, "exec"), vars(module))
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    if name not in classes:
        usable = [key for key, value in classes.items() if hasattr(value, "act")]
        raise MistakeError(
            f"it has no class {name}; those with an act method are: {', '.join(usable) or 'none'}"
        )
    return classes[name]


class _Session:
    def load(self, *code: Any) -> str:
        self.kind = _load(*code)
        sensor = str(getattr(self.kind, "sensor", "sight")).lower()
        if sensor not in _SENSORS:
            raise MistakeError(f"its sensor is {sensor!r}; choose from {', '.join(_SENSORS)}")
        if not callable(getattr(self.kind, "act", None)):
            raise MistakeError("the class needs a method act(self, view)")
        return sensor

    def begin(self, seed: list[int], goal: tuple[int, int], *layers: np.ndarray) -> None:
        random.seed(repr(seed))
        np.random.seed(np.random.SeedSequence(seed).generate_state(4))  # noqa: NPY002
        self.goal, (self.cells, self.counts, self.visits) = goal, layers
        self.agent = self.kind()

    def act(
        self, learned: list, position: tuple[int, int], count: int, visits: int, steps: int, bumped: bool
    ) -> int:
        for row, col, state in learned:
            self.cells[row, col] = state
        self.counts[position], self.visits[position] = count, visits
        layers = self.cells.copy(), self.counts.copy(), self.visits.copy()
        action = self.agent.act(View(*layers, position, self.goal, steps, bumped))
        if isinstance(action, bool) or not isinstance(action, int | np.integer) or not -1 <= action <= 3:
            shown = (
                repr(action)
                if isinstance(action, int | float | str | tuple | np.generic | None)
                else type(action)
            )
            raise MistakeError(
                f"act returned {shown!s:.60}; return 0 left, 1 up, 2 right, 3 down or -1 to give up"
            )
        return operator.index(action)


def _cause(error: BaseException) -> str:
    if isinstance(error, MistakeError):
        return str(error)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error!s:.200}{place}"


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # the user's print() must not reach the replies
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    inbox: SimpleQueue = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    session = _Session()
    while True:
        method, arguments = inbox.get()
        try:
            reply = {"value": getattr(session, method)(*arguments)}
        except BaseException as error:
            reply = {"error": _cause(error)}
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()


def _listen(requests: BinaryIO, inbox: SimpleQueue) -> None:
    """In a thread, so that the process ends with its parent even while the agent hangs."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)
