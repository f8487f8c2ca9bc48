"""Where runs go when the user names no folder."""

import itertools
from contextlib import suppress
from pathlib import Path

RUNS = Path("runs")


def fresh_folder(parent: Path, stem: str) -> Path:
    """Make `stem`, or the first of `stem-2`, `stem-3`, ... that nobody else has made."""
    parent.mkdir(exist_ok=True)
    for number in itertools.count(1):
        with suppress(FileExistsError):
            (folder := parent / (stem + f"-{number}" * (number > 1))).mkdir()
            break
    return folder
