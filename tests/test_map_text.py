"""Tables, lists, text mazes and Moving AI maps, as people save and type them."""

import json
from pathlib import Path

import numpy as np
import pytest

from simulator.errors import InputError
from simulator.maps.formats import read_map

SAMPLES = Path(__file__).parent / "samples" / "maps"
YARD = "00100/10101/00000/01110"


def picture_of(grid):
    return "/".join("".join(str(int(wall)) for wall in row) for row in grid.walls)


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        path = tmp_path / "typed.txt"
        path.write_bytes(text.encode())
        return read_map(path, **options)

    return read_text


@pytest.mark.parametrize(
    ("name", "walls", "start", "goal"),
    [
        ("plain.csv", YARD, (0, 0), (3, 4)),
        ("lettered.csv", YARD, (0, 1), (3, 4)),
        ("digits.txt", YARD, (0, 0), (3, 4)),
        ("nested.json", YARD, (0, 0), (3, 4)),
        ("yard.map", YARD, (0, 0), (3, 4)),
        ("gaps.txt", "1111111/0010001/1010101/1000100/1111111", (1, 0), (3, 6)),
        ("pacman.lay", "111111/100101/100001/111111", (1, 1), (2, 4)),
    ],
)
@pytest.mark.parametrize(
    "retype",
    [
        pytest.param(lambda text: text, id="as-is"),
        pytest.param(lambda text: "\ufeff" + text.replace("\n", "\r\n"), id="windows"),
        pytest.param(lambda text: text.rstrip("\n"), id="no-last-newline"),
        pytest.param(lambda text: "\n" + text.replace("\n", "\n\n"), id="empty-rows"),
        pytest.param(lambda text: text.swapcase(), id="other-case"),
        pytest.param(lambda text: "Exercise 1, the yard\n" + text, id="title"),
        pytest.param(lambda text: text.replace("\n", "  \n"), id="trailing-spaces"),
        pytest.param(lambda text: text.replace("  \n", "\n"), id="stripped-spaces"),
        pytest.param(lambda text: "    " + text.replace("\n", "\n    "), id="indented"),
        pytest.param(lambda text: f"```text\n{text}```\n", id="markdown"),
    ],
)
def test_samples_read_the_same_however_they_are_saved(read, name, walls, start, goal, retype):
    grid = read(retype((SAMPLES / name).read_text()))
    assert (picture_of(grid), grid.start, grid.goal) == (walls, start, goal)


@pytest.mark.parametrize(
    "text",
    [
        "0;1;0\n0;0;0",
        "0\t1\t0\n0\t0\t0",
        " 0  1  0\n 0  0  0",
        "0, 1, 0,\n0, 0, 0,\n,,,",
        ",0,1,0\n,0,0,0",
        '"0","1","0"\n"0","0","0"',
        "0,0;1,0;0,0\n0,0;0,0;0,0",
        "FALSE,TRUE,FALSE\nFALSE,FALSE,FALSE",
        "sep=;\n0;1;0\n0;0;0",
        ",0,1,2\n0,0,1,0\n1,0,0,0",
        "row,0,1,2\n0,0,1,0\n1,0,0,0",
        "A,B,C\n0,1,0\n0,0,0",
        "1,2,3\n0,1,0\n0,0,0",
        "left,middle,right\n0,1,0\n0,0,0",
        '"V1" "V2" "V3"\n"1" 0 1 0\n"2" 0 0 0',
        "2 3\n010\n000",
        "# top row\n0 1 0\n# bottom row\n0 0 0",
        "[0, 1, 0],\n[0, 0, 0],",
        "maze = [\n  [0, 1, 0],  # top\n  [0, 0, 0],\n]",
        "[[0. 1. 0.]\n [0. 0. 0.]]",
        "array([[0, 1, 0],\n       [0, 0, 0]], dtype=uint8)",
        "((False, True, False), (False, False, False))",
        '{"maze": [["S", 1, 0], [0, 0, "G"]]}',
        '["S# ", "  G"]',
        "[['S', '#', ' '], [' ', ' ', 'E']]",
        "A#.\n..B",
        "S % .\n. . F",
        "P#.\n..G",
    ],
)
def test_one_map_in_many_spellings(read, text):
    grid = read(text)
    assert (picture_of(grid), grid.start, grid.goal) == ("010/000", (0, 0), (1, 2))


@pytest.mark.parametrize("seed", range(20))
def test_tables_saved_by_other_programs(tmp_path, seed):
    random = np.random.default_rng(seed)
    walls = random.random(random.integers(1, 12, 2)) < 0.4
    walls[0, 0] = False
    for index, options in enumerate([{}, {"delimiter": ",", "fmt": "%.1f"}, {"delimiter": "", "fmt": "%d"}]):
        np.savetxt(tmp_path / f"{index}.txt", walls, **options)
    (tmp_path / "dumped.json").write_text(json.dumps(walls.astype(int).tolist(), indent=seed % 3 or None))
    (tmp_path / "printed.txt").write_text(str(walls))
    np.save(tmp_path / "saved.npy", walls.astype(["?", "u1", ">i8", "f4"][seed % 4], order="CF"[seed % 2]))
    for path in tmp_path.iterdir():
        assert np.array_equal(read_map(path).walls, walls), path.name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no map"),
        ("0,0,0\n0,0\n0,0,0", "line 2 has 2 cells"),
        ("0,0,0\n\n0,x,0", "line 3, column 2: 'x'"),
        ("0,,0\n0,0,0", "line 1, column 2: the cell is empty"),
        ("0,1,wall\n0,0,0", "line 1, column 3: 'wall'"),
        ("0 1 0 # first row\n0 0 0\n0 0 0", "line 1"),
        ("#####\n#S  #\n#  G# the exit", "line 3"),
        ("S,X,G\n0,0,0", "line 1, column 2: 'X'"),
        ("0,1,2\n0,0,0", "line 1, column 3: '2'.*header"),
        ("0,01\n0,0", "line 1, column 2: '01'"),
        ("3 3\n010\n000", "line 1 is neither cells nor the size"),
        ("#####\n#S G#\n###\n#####", "line 3 has 3 cells"),
        ("S  #\n #\n   G", "line 2 has 2 cells.*stripped"),
        ("S  #\n#  #\n\n#  G", "line 3 is empty"),
        ("#####\n#S\u2588G#\n#####", "line 2, column 3"),
        ("#####\n#SxyG\n#####", "line 2, column 3: 'x'"),
        ("S.S\n..G", "more than one start.*0,0 and 0,2.*--start"),
        ("%%%%%\n%P..%\n%%%%%", "more than one goal.*--goal"),
        ("11\n11", "every cell is a wall.*--invert"),
        ("[[0, 1],\n [0, 0]", "line 2: the list is not closed"),
        ("[[0, 1], [0]]", "line 1, row 2 has 1 cells"),
        ('{"maze": [[0, 1], [0, 0]], "start": [0, 0]}', "line 1: .*start"),
        ("[[0, __import__('os')]]", "line 1"),
        ("type hex\nheight 1\nwidth 1\nmap\n.", "line 1: the map type 'hex'"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n.", "line 6 has 1 cells"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..", "line 6: the map has 2 rows"),
        ("type octile\nheight 1\nwidth 2\nmap\n.x", "line 5, column 2: 'x'"),
        ("type octile\nwidth 2\nmap\n..", "header is incomplete"),
        ("version 1\n0 a.map 1 1 0 0 0 0 0", "--scen"),
    ],
)
def test_refusals_name_the_file_and_the_place(read, text, message):
    with pytest.raises(InputError, match=rf"typed\.txt: .*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("text", "start", "goal"),
    [
        ("#...#\n..#..\n#...#", (0, 1), (2, 3)),  # no closed border
        ("#####\n#...#\n#....\n#...#\n#.###", (2, 4), (4, 1)),
        ("#####\n#...#\n#....\n#...#\n#S###", (4, 1), (2, 4)),
        ("#...###\n#.....#\n#.....#\n#.....#\n#####.#", (0, 2), (4, 5)),  # the middle of a wide gap
        ("#####\n#...#\n#....\n#...#\n#####", (1, 1), (3, 3)),  # one gap only
        ("G..\n...", (1, 2), (0, 0)),
    ],
)
def test_unmarked_ends(read, text, start, goal):
    grid = read(text)
    assert (grid.start, grid.goal) == (start, goal)


def test_given_ends_override_marks(read):
    grid = read("S.S\n#.G", start=(0, 1), goal=(1, 1))
    assert (picture_of(grid), grid.start, grid.goal) == ("000/100", (0, 1), (1, 1))
    with pytest.raises(InputError, match=r"typed\.txt: the goal 1,0 is on a wall"):
        read("S..\n#.G", goal=(1, 0))


def test_invert_keeps_the_ends_free(read):
    grid = read("1S0\n01G", invert=True)
    assert (picture_of(grid), grid.start, grid.goal) == ("001/100", (0, 1), (1, 2))


def test_size_must_agree_with_a_text_file(read):
    assert read("010\n000", size=(2, 3)).shape == (2, 3)
    with pytest.raises(InputError, match="is 2x3, not 3x2"):
        read("010\n000", size=(3, 2))
