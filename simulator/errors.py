"""The errors that Fogwalk raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the file, the place and the remedy, and is shown with no traceback."""


class CancelledError(Exception):
    """The caller asked a job to stop."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of `choices`, or all of them when none is near."""
    names = list(choices)
    near = get_close_matches(word.lower(), names, n=1)
    return f"Did you mean '{near[0]}'?" if near else f"Choose from: {', '.join(names)}."
