"""Text mazes. Spaces are floor, yet editors add and strip them, so the rectangle has to be recovered."""

from itertools import pairwise

from simulator.errors import InputError
from simulator.maps.formats.drawing import border_gaps
from simulator.maps.formats.source import Line, too_wide
from simulator.maps.formats.symbols import GOALS, MAZE_WALLS, STARTS, any_of, check_rectangle, to_codes
from simulator.maps.gridmap import MAX_SIDE, Cell, check_size

RAGGED = "Make every row the same length; if spaces were stripped from its end, put them back."


def maze_rows(lines: list[Line]) -> list[Line]:
    """One character per cell, without indentation or stray spaces."""
    lines = [Line(number, text.replace("\xa0", " ").rstrip("\t")) for number, text in lines]
    inked = [Line(number, text.rstrip()) for number, text in lines if text.strip()]
    if not inked:
        return []
    indent = min(len(text) - len(text.lstrip()) for _, text in inked)
    inked = [Line(number, text[indent:]) for number, text in inked]
    if any("." in text for _, text in inked) and not any("P" in text.upper() for _, text in inked):
        if not any(text[1::2].strip() for _, text in inked):  # a space between cells
            return [Line(number, text[::2]) for number, text in inked]
        if not any(" " in text.strip() for _, text in inked):  # dots are the floor, so spaces are not
            return [Line(number, text.strip()) for number, text in inked]
    widest = max(inked, key=lambda row: len(row.text))
    if len(widest.text) > MAX_SIDE:
        raise too_wide(widest.number)
    check_size(len(inked), len(widest.text))
    padded = [Line(number, text.ljust(len(widest.text))) for number, text in inked]
    gaps = _gaps(padded)
    if gaps is None:
        return _open_rows(lines)
    # A short row opens the border. That is meant if the spaces were typed, or if it makes a missing end.
    marks = sum(any(end in text.upper() for _, text in inked for end in ends) for ends in (STARTS, GOALS))
    typed = {number: len(text) - indent for number, text in lines}
    if not (len(gaps) == 2 and marks < 2):
        check_rectangle([Line(number, text[: typed[number]]) for number, text in padded], RAGGED)
    return padded


def _gaps(rows: list[Line]) -> list[Cell] | None:
    return border_gaps(any_of(to_codes(rows), MAZE_WALLS))


def _open_rows(lines: list[Line]) -> list[Line]:
    """With no border to go by, every space counts, and rows that differ are taken for a mistake."""
    width = max(len(text) for _, text in lines if text.strip())
    rows = [line for line in lines if line.text.strip() or len(line.text) == width]
    check_rectangle(rows, RAGGED)
    if any(" " in text for _, text in rows) and not any(text.endswith(" ") for _, text in rows):
        steps = [after.number - before.number for before, after in pairwise(rows)]
        if 1 in steps and max(steps) > 1:
            number = rows[steps.index(max(steps))].number + 1
            raise InputError(f"line {number} is empty. Delete it, or fill it with dots if it is floor.")
    return rows
