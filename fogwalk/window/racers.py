"""Who can race in an arena."""

import contextlib
from pathlib import Path, PurePath
from typing import Any

from agents.networks.model import CARD
from fogwalk import resources
from fogwalk.config import Config, names_code
from fogwalk.folders import RUNS
from simulator.documents import read_mapping
from simulator.errors import InputError


def label(source: str) -> str:
    """A short name for a roster name, a model's folder or `file.py:Class`."""
    return source.rpartition(":")[2] if names_code(source) else PurePath(source).name or source


def card_of(folder: Path) -> dict[str, Any] | None:
    """A model's card as it is written, with its arena filled in; None if there is none to read."""
    with contextlib.suppress(OSError, InputError):
        if (folder / CARD).is_file():
            return {"arena": "grid", **read_mapping(folder / CARD)}
    return None


def candidates(config: Config, field: list[str], guests: list[str]) -> dict[str, str]:
    """Each source that can race in the config's arena, and a few words about it."""
    found = {
        name: entry.about
        for name, entry in config.roster_of(config.arena).items()
        if not entry.trainable or (resources.MODELS / name).is_dir() or name in field
    }
    runs = [card.parent for card in sorted(RUNS.glob(f"*/{CARD}"))]
    folders = [folder for run in runs for folder in (run, *(card.parent for card in run.glob(f"*/{CARD}")))]
    trained = [str(folder) for folder in folders if (card_of(folder) or {}).get("arena") == config.arena]
    for name in (*guests, *trained):
        found[name] = f"Your own agent, from {name}" if names_code(name) else f"The model in {name}"
    return found
