"""Moving AI `.scen` files: pairs of ends on maps that lie beside the file."""

import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from simulator.errors import InputError
from simulator.maps.formats.reading import read_map
from simulator.maps.formats.source import Line, naming, quoted, read_text, split_lines, whole_number
from simulator.maps.gridmap import GridMap

MAX_SCENARIO_BYTES = 20_000_000
MAX_SCENARIO_LINES = 200_000
COLUMNS = "bucket, map, width, height, start x, start y, goal x, goal y and length"


@dataclass(frozen=True)
class ScenarioRow:
    line: int
    grid: GridMap  # rows on one map share its walls


@dataclass(frozen=True)
class Scenario:
    rows: list[ScenarioRow]
    skipped: list[str]  # a message for each row with an end on a wall or off the map


def read_scenario(path: Path, *, map_path: Path | None = None, invert: bool = False) -> Scenario:
    """Read the usable rows in file order. `map_path` stands in for the map that the rows name."""
    with naming(path):
        lines = split_lines(read_text(path, MAX_SCENARIO_BYTES), MAX_SCENARIO_LINES)
        entries = [(line.number, *_parse_row(line)) for line in _body(lines)]
    maps: dict[Path, GridMap] = {}
    sources = {name: map_path or path.with_name(name) for name in {entry[1] for entry in entries}}
    rows, skipped = [], []
    for number, name, (width, height, start_x, start_y, goal_x, goal_y) in entries:
        place, source = f"{path}: line {number}", sources[name]
        if source not in maps:
            with naming(path):
                if map_path is None and not source.is_file():
                    raise InputError(f"line {number}: {name} is not beside it. Put it there, or give --map.")
            maps[source] = read_map(source, invert=invert)
        grid = maps[source]
        if grid.shape != (height, width):
            raise InputError(
                f"{place} is for a map of width {width} and height {height}, but {grid.name} has width "
                f"{grid.shape[1]} and height {grid.shape[0]}. Use the map that the scenario was made for."
            )
        ends = {"start": (start_y, start_x), "goal": (goal_y, goal_x)}
        for end, (row, col) in ends.items():
            inside = 0 <= row < height and 0 <= col < width
            if not inside or grid.walls[row, col]:
                skipped.append(
                    f"{place}: the {end} {row},{col} is {'on a wall' if inside else 'off the map'}."
                )
                break
        else:
            rows.append(ScenarioRow(number, GridMap(grid.walls, ends["start"], ends["goal"], grid.name)))
    if not rows:
        raise InputError(f"{skipped[0]} No row is usable: check the map, and --invert.")
    return Scenario(rows, skipped)


def _body(lines: list[Line]) -> list[Line]:
    """The lines after the version, without blank ones and comments."""
    lines = [Line(number, kept) for number, text in lines if (kept := text.strip(" \t,;")) and kept[0] != "#"]
    for index, (number, text) in enumerate(lines[:5]):
        if version := re.fullmatch(r'"?version[\s,;"]+(.*?)"?', text, re.IGNORECASE):
            if whole_number(version[1]) != 1:
                raise InputError(f"line {number}: version {quoted(version[1])} is unknown. Use 'version 1'.")
            lines = lines[index + 1 :]
            break
    if lines and lines[0].text.lower().startswith("bucket"):
        lines = lines[1:]
    if not lines:
        raise InputError(f"it has no rows. After 'version 1', each line holds {COLUMNS}.")
    return lines


def _parse_row(line: Line) -> tuple[str, list[int]]:
    """The map's file name, and the six numbers after it. The name may hold spaces."""
    separator = next((mark for mark in "\t;," if line.text.count(mark) >= 8), None)
    fields = [word.strip(' "') for word in line.text.split(separator) if word.strip()]
    numbers = [number for word in fields[-7:-1] if (number := whole_number(word)) is not None]
    name = PureWindowsPath(" ".join(fields[1:-7])).name
    if len(numbers) != 6 or not name or name == ".." or not name.isprintable():
        raise InputError(f"line {line.number} is not a scenario row. A row holds {COLUMNS}.")
    return name, numbers
