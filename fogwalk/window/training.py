"""The Train button: the `--train` command in a child process, watched through the files that it writes."""

import contextlib
import csv
import math
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from agents.networks.model import CARD
from fogwalk.folders import RUNS, fresh_folder
from fogwalk.window import children

_SHARES = {
    "train_accuracy": "accuracy, training",
    "validation_accuracy": "accuracy, validation",
    "solved": "grids solved",
    "wins": "wins against scripted",
}
_SCORE = re.compile(r"(train_)?score(?:_(.+))?")  # of the one seat, or of a named one
LOOK_SECONDS = 0.25


class Curve(NamedTuple):
    name: str
    share: bool  # from 0 to 1; otherwise a score
    points: list[tuple[float, float]]  # rounds before it, and the figure


def _charts(history: list[dict[str, float]]) -> list[list[Curve]]:
    """The scores, and then the shares, as far as there are any."""
    scores, shares = [], []
    for column in sorted(history[0], key=lambda name: not name.startswith("train")) if history else ():
        points = [(float(at), row[column]) for at, row in enumerate(history) if math.isfinite(row[column])]
        if points and column in _SHARES:
            shares.append(Curve(_SHARES[column], True, points))
        elif points and (score := _SCORE.fullmatch(column)):
            scores.append(
                Curve(f"{score[2] or 'score'}, {'training' if score[1] else 'validation'}", False, points)
            )
    return [curves for curves in (scores, shares) if curves]


def _number(text: str | None) -> float:
    try:
        return float(text or "nan")
    except ValueError:
        return math.nan


class Training:
    def __init__(self, agent: str, arena: str) -> None:
        self.agent, self.folder = agent, fresh_folder(RUNS, f"my-{agent}")
        self.history: list[dict[str, float]] = []  # a row for each round; NaN where a figure is missing
        self.charts: list[list[Curve]] = []
        self.running, self.failure, self.seconds = True, "", 0
        self._history_bytes = 0
        self._began = self._looked = time.monotonic()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  (`stop` closes it)
        job = "--headless", "--arena", arena, "--train", agent, "--preset", "quick"
        arguments = *job, "--out", str(self.folder), "--workers", "1"
        quiet = subprocess.DEVNULL
        self.child = children.start_module(
            "fogwalk", *arguments, stdin=quiet, stdout=quiet, stderr=self._errors
        )

    @property
    def rounds(self) -> int:
        planned = (int(row["rounds"]) for row in self.history if math.isfinite(row.get("rounds", math.nan)))
        return max([len(self.history), *planned])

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
            self.history = [{key: _number(row[key]) for key in rows.fieldnames or ()} for row in rows]
            self.charts, self._history_bytes = _charts(self.history), size

    def stop(self) -> None:
        self.running = False
        children.stop(self.child)
        self._errors.close()
        with contextlib.suppress(OSError):
            self.folder.rmdir()  # if nothing was written
