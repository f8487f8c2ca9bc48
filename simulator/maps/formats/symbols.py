"""Rows of one character per cell, and what the characters mean."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from simulator.errors import InputError
from simulator.maps.formats.drawing import Drawing, Mask, marked
from simulator.maps.formats.source import Line
from simulator.maps.gridmap import check_size

Codes = NDArray[np.uint8]  # (rows, cols) of ASCII

BOTH_ENDS = "&"
STARTS, GOALS = "SAP" + BOTH_ENDS, "GEFB" + BOTH_ENDS
MAZE_WALLS = "#%"


def check_rectangle(rows: list[Line], advice: str = "Make every row the same length.") -> None:
    if not rows:
        raise InputError("it holds no map. Write one row of cells on each line.")
    width = Counter(len(row.text) for row in rows).most_common(1)[0][0]
    for index, (number, text) in enumerate(rows):
        if len(text) != width:
            place = f"line {number}" + f", row {index + 1}" * (rows[0].number == rows[-1].number)
            raise InputError(f"{place} has {len(text)} cells, but other rows have {width}. {advice}")
    check_size(len(rows), width)


def to_codes(rows: list[Line]) -> Codes:
    """The rows in upper case, with '?' for whatever is not ASCII."""
    check_rectangle(rows)
    data = b"".join(row.text.encode("ascii", "replace").upper() for row in rows)
    return np.frombuffer(data, np.uint8).reshape(len(rows), -1)


def any_of(codes: Codes, characters: str) -> Mask:
    found, same = np.zeros(codes.shape, np.bool_), np.empty(codes.shape, np.bool_)
    for code in characters.encode():
        found |= np.equal(codes, code, out=same)
    return found


def check_known(rows: list[Line], characters: str, advice: str) -> None:
    known = (characters + characters.lower()).encode()
    for number, text in rows:
        data = text.encode("ascii", "replace")
        if unknown := data.translate(None, known):
            col = data.index(unknown[0])
            raise InputError(f"line {number}, column {col + 1}: {text[col]!r} is not a cell. {advice}")


def draw(rows: list[Line], invert: bool) -> Drawing:
    """Read the cells of a table or a maze."""
    if in_digits(rows):
        check_known(rows, "01" + STARTS + GOALS, "Use 0 for floor, 1 for walls, and S and G for the ends.")
        codes = to_codes(rows)
        return _drawing(codes, "1", STARTS, GOALS, invert)
    pacman = any("P" in text or "p" in text for _, text in rows)
    check_known(
        rows,
        MAZE_WALLS + ". " + STARTS + GOALS + "O" * pacman,
        "Use # for walls, a dot or a space for floor, and S and G for the ends.",
    )
    codes = to_codes(rows)
    if pacman and any_of(codes, ".").any() and (any_of(codes, " %").any() or not any_of(codes, GOALS).any()):
        return _drawing(codes, MAZE_WALLS, STARTS, ".", invert)  # G is a ghost here, and o a capsule
    return _drawing(codes, MAZE_WALLS, STARTS, GOALS, invert)


def in_digits(rows: list[Line]) -> bool:
    """Whether the cells are 0 and 1, judged by the first rows so that a stray character cannot decide."""
    sample = "".join(row.text[:400] for row in rows[:50])
    return sum(map(sample.count, "01")) > sum(map(sample.count, MAZE_WALLS)) + sample.count(".") / 2


def _drawing(codes: Codes, wall: str, start: str, goal: str, invert: bool) -> Drawing:
    starts, goals = any_of(codes, start), any_of(codes, goal)
    walls = any_of(codes, wall)
    return Drawing(~(walls | starts | goals) if invert else walls, marked(starts), marked(goals))
