"""Saving maps, scenarios, and folders of maps."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from simulator.errors import InputError
from simulator.maps.formats import WRITE_SUFFIXES, describe, map_files, read_map, read_scenario, write_map
from simulator.maps.gridmap import GridMap

SAMPLES = Path(__file__).parent / "samples" / "maps"


def random_maps():
    random = np.random.default_rng(0)
    for shape in [(1, 1), (1, 2), (2, 1), (1, 1500), (9, 1), *random.integers(1, 8, (40, 2)), (60, 70)]:
        for density in (0, 0.4, 1):
            walls = random.random(shape) < density
            start, goal = (tuple(random.integers(shape)) for _ in range(2))
            walls[start] = walls[goal] = False
            yield GridMap(walls, start, goal)


@pytest.mark.parametrize("suffix", WRITE_SUFFIXES)
def test_saved_maps_read_back(tmp_path, suffix):
    path = tmp_path / f"saved{suffix}"
    for grid in random_maps():
        write_map(grid, path)
        ends = {"start": grid.start, "goal": grid.goal} if suffix == ".map" else {}
        assert read_map(path, **ends) == grid
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", ".#S\nG..\n"),
        ("a.CSV", "0,1,S\nG,0,0\n"),
        ("a.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"),
    ],
)
def test_saved_text(tmp_path, name, text):
    write_map(GridMap(np.array([[0, 1, 0], [0, 0, 0]]), (0, 2), (1, 0)), tmp_path / name)
    assert (tmp_path / name).read_text() == text


@pytest.mark.parametrize(("name", "message"), [("a.pdf", r"\.txt, \.map"), ("gone/a.txt", "Check the path")])
def test_a_map_that_cannot_be_saved(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write_map(read_map(SAMPLES / "plain.csv"), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_describe():
    line = describe(read_map(SAMPLES / "lettered.csv"))
    assert line == "lettered.csv: 4x5, 35.0% walls, start 0,1, goal 3,4"


@pytest.mark.parametrize("separator", ["\t", " ", ","])
def test_scenario_rows_are_x_then_y(tmp_path, separator):
    shutil.copy(SAMPLES / "yard.map", tmp_path / "my yard.map")
    text = (SAMPLES / "yard.scen").read_text().replace("yard", "my yard").replace("\t", separator)
    (tmp_path / "a.scen").write_text(text + "\n0 x\\my yard.map 5 4 0 0 5 0 5\n")
    scenario = read_scenario(tmp_path / "a.scen")
    rows = [(row.line, row.grid.start, row.grid.goal) for row in scenario.rows]
    assert rows == [(2, (0, 0), (3, 4)), (4, (0, 3), (3, 0))]
    assert scenario.rows[0].grid.walls is scenario.rows[1].grid.walls
    assert [message.split("a.scen: ")[1] for message in scenario.skipped] == [
        "line 3: the start 0,2 is on a wall.",
        "line 6: the goal 0,5 is off the map.",
    ]


def test_a_scenario_looks_only_beside_itself(tmp_path):
    (tmp_path / "a.scen").write_text(f"version 1\n0\t{SAMPLES / 'yard.map'}\t5\t4\t0\t0\t4\t3\t7\n")
    with pytest.raises(InputError, match=r"line 2: yard\.map is not beside it"):
        read_scenario(tmp_path / "a.scen")
    assert read_scenario(tmp_path / "a.scen", map_path=SAMPLES / "plain.csv").rows[0].grid.name == "plain.csv"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version 2\n0 a.map 5 4 0 0 4 3 7", "line 1: version '2'"),
        ("version 1\n", "no rows"),
        ("version 1\n0 a.map 5 4 0 0 4 3", "line 2 is not a scenario row"),
        ("version 1\n0 a.map 4 5 0 0 1 1 2", "line 2 is for a map of width 4 and height 5"),
        ("version 1\n0 a.map 5 4 2 0 4 3 7", "No row is usable"),
    ],
)
def test_bad_scenarios(tmp_path, text, message):
    (tmp_path / "a.scen").write_text(text)
    with pytest.raises(InputError, match=message):
        read_scenario(tmp_path / "a.scen", map_path=SAMPLES / "yard.map")


def test_a_folder_lists_only_its_maps(tmp_path):
    for name in (".hidden.txt", "README.txt", "LICENSE.txt", "notes.md", "config.yaml", "a.map.scen"):
        (tmp_path / name).write_text("text")
    (tmp_path / "inner.txt").mkdir()
    with pytest.raises(InputError, match="holds no map files"):
        map_files(tmp_path)
    for name in ("yard.map", "floor.yaml", "floor.pgm", "plain.csv"):
        shutil.copy(SAMPLES / name, tmp_path)
    assert [path.name for path in map_files(tmp_path)] == ["floor.yaml", "plain.csv", "yard.map"]


def test_reading_text_imports_no_heavy_library():
    code = (
        "import pathlib, sys; from simulator.maps.formats import read_map;"
        "read_map(pathlib.Path(sys.argv[1]));"
        "print(sorted({'PIL', 'yaml', 'scipy', 'numba', 'pygame', 'tensorflow'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", code, SAMPLES / "plain.csv"]
    assert subprocess.check_output(command, cwd=Path(__file__).parents[1], text=True).strip() == "[]"
