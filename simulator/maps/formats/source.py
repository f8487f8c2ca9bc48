"""Opening a file within limits, and naming it in every refusal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from simulator.errors import InputError
from simulator.maps.gridmap import MAX_SIDE

MAX_TEXT_BYTES = 70_000_000  # room for the largest map at four characters a cell
MAX_ROW_CHARS = 32 * MAX_SIDE  # numpy.savetxt spends 25 characters on a cell
MAX_LINES = 3 * MAX_SIDE
FENCE = re.compile(r"```\w*")  # around text copied from Markdown


class Line(NamedTuple):
    number: int  # from 1, as editors count
    text: str


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any refusal from the block, the system's included."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Check the path and its permissions.") from None


def check_file(path: Path) -> None:
    if path.is_dir():
        raise InputError("this is a folder. Name one file in it.")
    if not path.is_file():
        raise InputError("there is no such file. Check the path.")


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    check_file(path)
    if path.stat().st_size > limit:
        raise InputError(f"the file is over {limit / 1e6:g} MB, the limit for its kind. Use a smaller one.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start} is not UTF-8 text. Save the file as UTF-8.") from None
    if "\0" in text:
        raise InputError("it holds zero bytes, so it is not UTF-8 text. Save the file as UTF-8.")
    return FENCE.sub("", text, count=2) if "```" in text[:200] else text


def split_lines(text: str, limit: int = MAX_LINES) -> list[Line]:
    """The lines that are not empty, with their numbers."""
    lines, begin = [], 0
    for number in range(1, limit + 1):
        end = text.find("\n", begin)
        end = len(text) if end < 0 else end
        if end - begin > MAX_ROW_CHARS:
            raise too_wide(number)
        if end > begin:
            lines.append(Line(number, text[begin:end]))
        begin = end + 1
        if begin >= len(text):
            return lines
    raise InputError(f"it has over {limit:,} lines, the limit for its kind. Use a smaller file.")


def too_wide(number: int) -> InputError:
    return InputError(f"line {number} is too long. A row holds at most {MAX_SIDE} cells.")


def too_tall(number: int) -> InputError:
    return InputError(f"line {number} is a row too many. A map has at most {MAX_SIDE} rows.")


def quoted(text: str) -> str:
    """A piece of the file, short and printable, for a message."""
    return repr(text if len(text) <= 24 else text[:24] + "...")


def whole_number(word: str) -> int | None:
    """The value of `12`, or of `12.0` as spreadsheets write it."""
    match = re.fullmatch(r"(-?[0-9]{1,18})(\.0*)?", word)
    return int(match[1]) if match else None
