"""Running a user's one-episode class as an agent, in a process of its own that can be timed and ended."""

import json
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.errors import InputError
from simulator.grid.agent import Agent
from simulator.grid.state import FAULT, Knowledge, Sensor, Slots, as_grid

LOAD_SECONDS = 120
MAX_BYTES = 16 * 2**20
_ROOT = str(Path(__file__).resolve().parents[2])
_SERVE = f"import sys; sys.path[0] = {_ROOT!r}; from agents.custom.child import serve; serve()"


@dataclass(frozen=True)
class UserCode:
    name: str
    sensor: Sensor
    source: tuple[
        str, str, bytes, list[str]
    ]  # path, class name, the file's bytes or a pickled class, sys.path
    seconds: float  # for one decision
    seed: int


class _FaultError(Exception):
    pass


class _Child:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-u", "-c", _SERVE], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._deadline, self._closed = math.inf, threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while not self._closed.wait(0.05):
            if time.monotonic() > self._deadline:
                self._process.kill()

    @property
    def alive(self) -> bool:
        return not self._closed.is_set()

    def call(self, seconds: float, method: str, *arguments: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        self._deadline = time.monotonic() + seconds
        try:
            self._process.stdin.write(pickle.dumps((method, arguments)))
            self._process.stdin.flush()
            reply = json.loads(self._process.stdout.readline())
        except (OSError, ValueError):
            reply = {"error": "its process ended", "ended": True}
        late, self._deadline = time.monotonic() > self._deadline, math.inf
        if late or "ended" in reply:
            self.close()
        if late or "error" in reply:
            raise _FaultError(f"no answer within {seconds:g} s" if late else reply["error"])
        return reply["value"]

    def close(self) -> None:
        self._closed.set()
        self._process.kill()
        with suppress(OSError), self._process:  # closes the pipes and waits
            pass


def load_code(wanted: str | type, seconds: float, seed: int) -> UserCode:
    """From `file.py:Class` or a class. It is loaded once here, so that a mistake stops the job at its start."""
    if isinstance(wanted, type):
        import cloudpickle

        label = name = wanted.__name__
        source = ("", name, cloudpickle.dumps(wanted), sys.path.copy())
    else:
        label, _, name = wanted.rpartition(":")
        path = Path(os.path.expanduser(label)).resolve()  # noqa: PTH111  (Path's own raises on ~mine.py)
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise InputError(
                f"{label} is not a Python file of under 16 MB. Write --agents path/to/file.py:Class."
            )
        source = (str(path), name, path.read_bytes(), [str(path.parent)])
    try:
        with closing(_Child()) as child:
            sensor = child.call(LOAD_SECONDS, "load", *source)
    except _FaultError as fault:
        raise InputError(f"{label} cannot be loaded: {fault}.") from None
    return UserCode(name, Sensor[sensor.upper()], source, seconds, seed)


class UserAgent(Agent):
    """A fresh instance for each episode. Only what has changed is sent at each step."""

    max_batch = 1

    def __init__(self, code: UserCode) -> None:
        self.code, self.sensor = code, code.sensor
        self._child: _Child | None = None
        self._cause = ""
        with suppress(_FaultError):  # now, so that loading is not timed; a fault shows again in the episode
            self._ready()

    def _ready(self) -> _Child:
        if not (self._child and self._child.alive):
            self._child = _Child()
            try:
                self._child.call(LOAD_SECONDS, "load", *self.code.source)
            except _FaultError:
                self._child.close()
                raise
        return self._child

    def reset(self, known: Knowledge, slots: Slots) -> None:
        (slot,) = slots
        self._cause, self._read, self._bumps = "", known.n_learned[slot], known.bumps[slot]
        layers = [as_grid(known, layer[slot]) for layer in (known.cells, known.counts, known.visits)]
        here, goal = _cell(known, known.position[slot]), _cell(known, known.goal[slot])
        try:
            self._ready().call(self.code.seconds, "begin", [self.code.seed, *here, *goal], goal, *layers)
        except _FaultError as fault:
            self._cause = str(fault)

    def act(self, known: Knowledge, slots: Slots) -> NDArray[np.int64]:
        slot = int(slots[0])
        here = known.position[slot]
        fresh = known.learned[slot, self._read : known.n_learned[slot]].tolist()
        learned = [(*_cell(known, cell), int(known.cells[slot, cell])) for cell in fresh]
        bumped = bool(known.bumps[slot] > self._bumps)
        self._read, self._bumps = known.n_learned[slot], known.bumps[slot]
        news = int(known.counts[slot, here]), int(known.visits[slot, here]), int(known.steps[slot]), bumped
        if self._child and not self._cause:
            try:
                return np.array(
                    [self._child.call(self.code.seconds, "act", learned, _cell(known, here), *news)]
                )
            except _FaultError as fault:
                self._cause = str(fault)
        return np.array([FAULT])

    def fault(self, slot: int) -> str:
        return self._cause

    def close(self) -> None:
        if self._child:
            self._child.close()


def _cell(known: Knowledge, cell: int) -> tuple[int, int]:
    row, col = divmod(int(cell), known.cols + 2)
    return row - 1, col - 1
