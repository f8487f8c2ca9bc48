"""The Train button: the `--train` command in a child process, watched through the files that it writes."""

import contextlib
import csv
import itertools
import math
import subprocess
import tempfile
import time
from pathlib import Path

from agents.networks.model import CARD
from fogwalk.roster import RUNS
from fogwalk.window import children

CURVES = ("train_accuracy", "validation_accuracy", "solved")
LOOK_SECONDS = 0.25


def _fresh_folder(agent: str) -> Path:
    RUNS.mkdir(exist_ok=True)
    for number in itertools.count(1):
        with contextlib.suppress(FileExistsError):
            (folder := RUNS / f"my-{agent}{f'-{number}' * (number > 1)}").mkdir()
            break
    return folder


def _number(text: str | None) -> float:
    try:
        return float(text or "nan")
    except ValueError:
        return math.nan


class Training:
    def __init__(self, agent: str) -> None:
        self.agent, self.folder = agent, _fresh_folder(agent)
        self.history: list[dict[str, float]] = []  # a row for each round; NaN where a figure is missing
        self.running, self.failure, self.seconds = True, "", 0
        self._history_bytes = 0
        self._began = self._looked = time.monotonic()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  (`stop` closes it)
        arguments = (
            "--headless",
            "--train",
            agent,
            "--preset",
            "quick",
            "--out",
            str(self.folder),
            "--workers",
            "1",
        )
        quiet = subprocess.DEVNULL
        self.child = children.start_module(
            "fogwalk", *arguments, stdin=quiet, stdout=quiet, stderr=self._errors
        )

    def poll(self) -> bool:
        """Return whether there is anything new to show."""
        now = time.monotonic()
        if not self.running or now - self._looked < LOOK_SECONDS:
            return False
        self._looked, before = now, (self.seconds, len(self.history))
        status = self.child.poll()
        self.seconds = int(now - self._began)
        with contextlib.suppress(OSError):
            self._read_history(self.folder / "history.csv")
        if status is not None:
            self._errors.seek(0)
            said = self._errors.read().decode(errors="replace").strip().splitlines()
            if status or not (self.folder / CARD).is_file():
                self.failure = said[-1] if said else f"it ended with status {status} and no model"
            self.stop()
        return (self.seconds, len(self.history)) != before or not self.running

    def _read_history(self, path: Path) -> None:
        """Only when it has changed: on Windows, the trainer cannot replace a file while it is open here."""
        if (size := path.stat().st_size) != self._history_bytes:
            rows = csv.DictReader(path.read_text("utf-8").splitlines())
            self.history = [
                {key: _number(row.get(key)) for key in ("round", "rounds", *CURVES)} for row in rows
            ]
            self._history_bytes = size

    def stop(self) -> None:
        self.running = False
        children.stop(self.child)
        self._errors.close()
        with contextlib.suppress(OSError):
            self.folder.rmdir()  # if nothing was written
