"""Moving AI `.map` files: a short header, then one letter of terrain per cell."""

import re

from simulator.errors import InputError
from simulator.maps.formats.drawing import Drawing
from simulator.maps.formats.source import Line, quoted, whole_number
from simulator.maps.formats.symbols import any_of, check_known, to_codes
from simulator.maps.gridmap import MAX_SIDE

HEADER = re.compile(r"^[ \t]*+(?:type[ \t:=]++\w+|(?:height|width)[ \t:=]++\S+)[ \t]*+$", re.I | re.MULTILINE)
FREE, BLOCKED = ".GS", "@OTW"  # G and S are ground and swamp, not ends
LAYOUT = "The header is the lines 'type octile', 'height H', 'width W' and 'map'."


def parse_map(lines: list[Line], invert: bool) -> Drawing:
    lines = [Line(number, text.strip()) for number, text in lines if text.strip()]
    sides: dict[str, int] = {}
    rows = None
    for index, (number, text) in enumerate(lines):
        key, value = [*re.split(r"[\s:=]+", text.lower(), maxsplit=1), ""][:2]
        if key == "map" and not value and sides:
            rows = lines[index + 1 :]
            break
        if key == "type" and value != "octile":
            raise InputError(f"line {number}: the map type {quoted(value)} is unknown. {LAYOUT}")
        if key in ("height", "width"):
            sides[key] = whole_number(value) or 0
            if not 1 <= sides[key] <= MAX_SIDE:
                raise InputError(f"line {number}: the {key} is {quoted(value)}. It must be 1 to {MAX_SIDE}.")
    if rows is None or len(sides) < 2:
        raise InputError(f"the header is incomplete. {LAYOUT}")
    height, width = sides["height"], sides["width"]
    for number, text in rows[:height]:
        if len(text) != width:
            raise InputError(
                f"line {number} has {len(text)} cells, but the header says width {width}. Make them agree."
            )
    if len(rows) != height:
        number = rows[height].number if len(rows) > height else lines[-1].number
        raise InputError(
            f"line {number}: the map has {len(rows)} rows, but the header says height {height}. "
            "Make them agree."
        )
    check_known(rows, FREE + BLOCKED, "Use . G or S for floor, and @ O T or W for walls.")
    return Drawing(any_of(to_codes(rows), FREE if invert else BLOCKED))
