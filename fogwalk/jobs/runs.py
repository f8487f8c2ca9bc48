"""A run's folder: claimed once, never written over, and resumed only by the same job."""

import json
import platform
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from fogwalk import __version__, console
from fogwalk.config import Config, training_section
from fogwalk.folders import RUNS, fresh_folder
from simulator.documents import read_stored, write_json
from simulator.errors import InputError
from simulator.files import exclusive, is_empty, remove_drafts

RUN_FILE = "run.json"
VERSION = 1
_GRID_SETTINGS = (
    *("seed", "size", "family", "density", "ends", "solvable", "style"),
    *("max_steps", "known_shortest", "rescue", "decision_seconds", "planner"),
)


@dataclass(frozen=True)
class Output:
    """Where a job writes, and how it runs."""

    folder: Path | None = None  # None is a new folder under runs/
    resume: bool = False
    scheduler: str | None = None
    command: str = ""


def versions(*more: str) -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in ("numpy", "numba", "ai-edge-litert", *more)}
    return {"fogwalk": __version__, "python": platform.python_version(), **libraries}


def settings_of(config: Config, trainee: str | None = None) -> dict[str, Any]:
    """The settings that decide a job's results, in a form that `--config` reads."""
    include: dict[str, Any] = dict.fromkeys(
        _GRID_SETTINGS if config.arena == "grid" else ("arena", "seed"), True
    )
    entries: dict[str, Any]
    if trainee:
        entry, entries = config.roster_of(config.arena).get(trainee), {trainee: True}
        include[training_section(entry) if entry else "train"] = True
        if entry and entry.policy == "dqn" and config.arena == "grid":
            include["train"] = {"mix", "held_out", "practice_steps"}
    else:
        include["agents"] = True
        entries = {name.lower(): {"sensor", "policy", "teacher"} for name in config.agents}
    include |= (
        {"roster": entries} if config.arena == "grid" else {"games": {config.arena: {"roster": entries}}}
    )
    return config.model_dump(mode="json", include=include)


def read_run(folder: Path) -> dict[str, Any]:
    run = read_stored(folder / RUN_FILE, VERSION, "it is not a run. Name a folder that a job wrote.")
    if run.get("format") != "fogwalk-run" or not isinstance(run.get("settings"), dict):
        raise InputError(f"{folder / RUN_FILE} is damaged. Copy it again.")
    return run


def latest(name: str) -> Path:
    found = sorted(RUNS.glob(f"{name}-[0-9]*/{RUN_FILE}"), key=lambda path: path.stat().st_mtime)
    if not found:
        raise InputError(f"There is no {name} run under {RUNS}/ to resume. Name its folder with --out.")
    return found[-1].parent


def _new_folder(name: str) -> Path:
    try:
        return fresh_folder(RUNS, f"{name}-{time.strftime('%Y%m%d-%H%M%S')}")
    except OSError as error:
        raise InputError(
            f"{RUNS}/ cannot be made here: {error.strerror}. Give --out a folder elsewhere."
        ) from None


def _difference(old: Any, new: Any, key: str = "") -> str | None:
    if isinstance(old, dict) and isinstance(new, dict):
        keys = old if key.startswith("settings") else old | new  # a later release may know more settings
        found = (_difference(old.get(k), new.get(k), f"{key}.{k}".lstrip(".")) for k in keys)
        return next(filter(None, found), None)
    if old != new and key in ("maps", "maps.identity"):
        return "the maps or their ends differ"
    return None if old == new else f"{key.removeprefix('settings.')} was {old!s:.70} and is now {new!s:.70}"


def how_to_resume(folder: Path, *more: str) -> str:
    return f"To go on, repeat the command with {console.quoted('--out', str(folder), '--resume', *more)}"


def _take_up(folder: Path, output: Output, job: Mapping[str, Any]) -> bool:
    """Begin a run in the folder, or check that it holds this one. Return whether the run is new."""
    run = {"format": "fogwalk-run", "version": VERSION, **job, "command": output.command}
    run = json.loads(json.dumps(run))  # as it will be read back
    if fresh := is_empty(folder):
        write_json(folder / RUN_FILE, run)
    elif not output.resume:
        raise InputError(
            f"{folder} is not empty. Give --out a new folder, or add --resume to go on with that run."
        )
    elif difference := _difference({**read_run(folder), "command": output.command}, run):
        raise InputError(
            f"{folder} holds another job: {difference}. Repeat its flags, or give --out a new folder."
        )
    remove_drafts(folder)
    return fresh


@contextmanager
def claimed(name: str, output: Output, job: Mapping[str, Any]) -> Iterator[Path]:
    """The folder for `job`, which holds all that decides its results. A job that is refused leaves none."""
    folder = output.folder or _new_folder(name)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a new or empty folder.")
    made, fresh = output.folder is None or not folder.exists(), False
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with exclusive(folder) as free:
            if not free:
                made = False
                raise InputError(
                    f"{folder} is in use by a running job. Wait for it, or give --out a new folder."
                )
            try:
                fresh = _take_up(folder, output, job)
                yield folder
            except InputError:
                if fresh and is_empty(folder, but=RUN_FILE):
                    (folder / RUN_FILE).unlink()
                raise
    except (KeyboardInterrupt, OSError) as error:
        if (folder / RUN_FILE).exists():
            error.__notes__ = [f"Finished work is saved. {how_to_resume(folder)}"]  # not an inner run's
        raise
    finally:
        if made:
            with suppress(OSError):
                folder.rmdir()  # if nothing was written
