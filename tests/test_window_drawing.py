"""The editor, through real events."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from window_driver import open_grid, pygame, random_grid

from fogwalk.window.grid import autosave, strokes
from fogwalk.window.grid.editor import Editor
from fogwalk.window.grid.session import GALLERY
from simulator.maps.formats import WRITE_SUFFIXES, read_map, write_map
from simulator.maps.recipe import FAMILIES

pytest_plugins = ["window_fixtures"]

cells = st.tuples(st.integers(-60, 60), st.integers(-60, 60))


def walls_of(user):
    return {tuple(cell) for cell in np.argwhere(user.grid.walls).tolist()}


@given(cells, cells)
def test_a_line_joins_its_ends_side_by_side(first, last):
    line = strokes.line(first, last)
    assert (tuple(line[0]), tuple(line[-1])) == (first, last)
    assert (np.abs(np.diff(line, axis=0)).sum(axis=1) == 1).all()


def test_one_fast_drag_leaves_a_wall_with_no_gap(window):
    user = window(open_grid())
    user.draw((2, 2), (40, 31))
    assert {(2, 2), (40, 31)} <= walls_of(user)
    assert ndimage.label(user.grid.walls)[1] == 1
    assert len(walls_of(user)) == 38 + 29 + 1


@pytest.mark.parametrize("heard", [True, False], ids=["release heard", "release missed"])
def test_coming_back_after_a_release_outside_paints_nothing(window, heard):
    user = window(open_grid())
    outside = -40, user.at((10, 10))[1]
    user.press(user.at((10, 10)))
    user.move(outside, held=1)
    if heard:
        user.release(outside)
    user.frame()
    assert walls_of(user) == {(10, col) for col in range(11)}
    user.move(user.at((30, 30)))
    user.move(user.at((35, 5)))
    user.frame()
    assert walls_of(user) == {(10, col) for col in range(11)}


@pytest.mark.parametrize("tool", ["brush", "line", "rectangle", "fill"])
def test_no_tool_puts_a_wall_on_an_end(window, tool):
    user = window(replace(open_grid(9, 9), start=(4, 3), goal=(4, 5)))
    user.click(tool)
    user.click("width")
    user.draw((4, 0), (4, 8))
    assert user.grid.walls[4].tolist() == [True] * 3 + [False, True, False] + [True] * 3
    assert (user.grid.start, user.grid.goal) == ((4, 3), (4, 5))


@pytest.mark.parametrize("shape", [(7, 31), (31, 7), (101, 101)])
def test_all_four_corners_can_be_clicked_after_a_resize(window, shape):
    user = window(replace(open_grid(), start=(3, 3), goal=(4, 4)), ["p1-teacher", "p2-teacher", "oracle"])
    user.key("shift+n")
    for side in shape:
        user.key("tab")
        user.type(str(side))
    user.click("Resize this map")
    assert user.grid.shape == shape
    corners = {(row, col) for row in (0, shape[0] - 1) for col in (0, shape[1] - 1)}
    for size in ((1024, 640), (1913, 1007)):
        user.resize(size)
        board = user.card().view.rect
        for x in (board.left, board.right - 1):
            for y in (board.top, board.bottom - 1):
                user.drag((x, y))
        assert walls_of(user) == corners
        for corner in corners:
            user.draw(corner, button=3)
        assert not walls_of(user)


def test_shapes_fill_and_eraser_and_their_history(window):
    user = window(open_grid(12, 12))
    user.key("r")
    user.draw((2, 2), (9, 9), (6, 7))  # only where the drag ends counts
    box = {(row, col) for row in range(2, 7) for col in range(2, 8)}
    ring = {(row, col) for row, col in box if row in (2, 6) or col in (2, 7)}
    assert walls_of(user) == ring
    user.key("f")
    user.draw((4, 4))
    assert walls_of(user) == box
    user.key("e")
    user.draw((4, 1), (4, 9))
    cut = {cell for cell in box if cell[0] != 4}
    assert walls_of(user) == cut
    for key, expected in [
        ("ctrl+z", box),
        ("ctrl+z", ring),
        ("ctrl+z", set()),
        ("ctrl+z", set()),
        ("ctrl+y", ring),
    ]:
        user.key(key)
        assert walls_of(user) == expected
    user.key("ctrl+shift+z", "ctrl+y", "delete")
    assert not walls_of(user)
    user.click("undo")
    assert walls_of(user) == cut


def test_an_end_is_dragged_but_never_onto_a_wall(window):
    user = window(open_grid(10, 10))
    user.draw((5, 5))
    user.draw((0, 0), (5, 4), (5, 5))
    user.draw((9, 9), (2, 7))
    assert (user.grid.start, user.grid.goal, walls_of(user)) == ((5, 4), (2, 7), {(5, 5)})


def test_the_badge_follows_the_drawing(window):
    user = window(open_grid(10, 10))
    user.computed()
    assert user.session.shortest == 18
    user.press(user.at((5, 0)))
    user.move(user.at((5, 9)), held=1)
    user.until(lambda: user.session.shortest == -1)  # while the button is still down
    user.key("escape")
    user.until(lambda: user.session.shortest == 18)


def test_zoom_keeps_the_cell_under_the_pointer_and_drawing_follows_a_pan(window):
    user = window(open_grid(101, 101))
    point = user.at((40, 60))
    user.move(point)
    user.post(pygame.MOUSEWHEEL, x=0, y=6)
    user.frame()
    assert user.session.viewing.camera.zoom > 3
    user.drag(point)
    assert walls_of(user) == {(40, 60)}
    user.drag(point, user.at((45, 57)), button=2)
    user.drag(point)
    assert walls_of(user) == {(40, 60), (35, 63)}


def test_on_a_scaled_desktop_a_click_lands_on_its_cell(window):
    user = window(open_grid(), size=(2048, 1280))
    real = user.app.window

    class Retina:
        size = 1024, 640

        def __getattr__(self, name):
            return getattr(real, name)

    user.app.window = Retina()
    user.frame()
    assert user.app.pen.scale == 2
    for x, y in (user.app.chrome.buttons["fill"].rect.center, user.app.chrome.buttons["line"].rect.center):
        user.drag((x // 2, y // 2))
    x, y = user.at((30, 20))
    user.drag((x // 2, y // 2))
    assert (user.session.editor.tool, walls_of(user)) == ("line", {(30, 20)})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ragged.txt", b"0101\n01\n0101\n"),
        ("noise.png", b"not a picture"),
        ("<b>.xlsx", b""),
        ("code.py", b"1/0"),
    ],
)
def test_a_bad_file_gives_a_message_and_keeps_the_drawing(window, home, name, content):
    name = name.replace("<b>", "b") if sys.platform == "win32" else name
    (home / name).write_bytes(content)
    user = window(open_grid())
    user.draw((3, 3), (3, 9))
    drawing = user.grid
    user.drop(home / name)
    user.until(lambda: user.notice)
    assert name in user.notice
    assert (user.session.desk.notice.tone, user.grid) == ("bad", drawing)


@pytest.mark.parametrize("suffix", WRITE_SUFFIXES)
def test_a_saved_map_drops_back_in(window, home, suffix):
    grid = random_grid()
    user = window(grid)
    user.key("ctrl+s")
    user.click(suffix)
    user.key("return")
    user.saved()
    user.key("delete")
    user.drop(home / f"map{suffix}")
    user.until(lambda: user.grid.walls.any())
    assert np.array_equal(user.grid.walls, grid.walls)
    assert "20x20" in user.notice


def test_open_browses_to_a_file(window, home):
    (home / "mazes").mkdir()
    write_map(random_grid(), home / "mazes" / "día %{x}.csv")
    user = window(open_grid())
    user.click("open")
    user.click("mazes")
    user.click("día %{x}.csv")
    user.until(lambda: user.grid == random_grid())


def test_saving_asks_before_it_replaces_a_file(window, home):
    (home / "notes.txt").write_text("mine")
    user = window(random_grid())
    user.key("ctrl+s")
    user.type("notes")
    user.key("return", "return")
    user.saved()
    assert "exists" in user.app.dialog.problem
    assert (home / "notes.txt").read_text() == "mine"
    user.click("Replace")
    user.saved()
    assert read_map(home / "notes.txt") == random_grid()


def test_a_failed_save_is_reported(window, home):
    (home / "data").write_text("a file where the folder of drawings should be")
    user = window(open_grid())
    user.draw((3, 3))
    user.until(lambda: "not saved" in user.notice)
    assert walls_of(user) == {(3, 3)}


@pytest.mark.parametrize("family", FAMILIES)
def test_generate_gives_the_benchmarks_map(window, family):
    from simulator.maps.generate import generate

    user = window(open_grid())
    user.click("generate")
    for text in ("21", "33", "7", "0.2"):
        user.key("tab")
        user.type(text)
    user.click(family.title())
    user.click("Generate")
    user.until(lambda: user.grid.shape == (21, 33))
    config = user.session.config
    assert (config.family, config.density) == (family, 0.2 if family in ("random", "monotone") else 0.3)
    assert user.grid == generate(config.recipe(), 7, 0, 1)[0].grid(0)


@pytest.mark.parametrize(
    ("tabs", "text", "said"), [(1, "9999", "4096"), (2, "ten", "whole"), (4, "1.5", "density")]
)
def test_generate_refuses_bad_values_and_stays_open(window, tabs, text, said):
    user = window(random_grid())
    user.key("shift+n", *["tab"] * tabs)
    user.type(text)
    user.key("return")
    assert said in user.app.dialog.problem
    assert user.grid == random_grid()


def test_the_gallery_opens_its_samples(window):
    user = window(open_grid())
    user.click("gallery")
    user.click("Bug trap")
    user.until(lambda: user.grid == read_map(GALLERY / "bug-trap.txt"))
    for path in GALLERY.glob("*.txt"):
        grid = read_map(path)
        regions = ndimage.label(~grid.walls)[0]
        assert (regions[grid.start] == regions[grid.goal]) == (path.stem != "walled-in-goal")


def test_a_drawing_survives_closing_and_whatever_opens_over_it(window):
    user = window(open_grid())
    user.draw((3, 3), (3, 9))
    user.press(user.at((8, 8)))  # the window closes in the middle of a stroke
    user.frame()
    first = user.grid
    user = window(None)
    assert user.grid == first
    user = window(random_grid())
    user.draw((0, 5))
    second = user.grid
    user.key("n")
    user.until(lambda: user.grid != second)
    user.draw((0, 0), *map(tuple, np.argwhere(~user.grid.walls)[20:21]))
    user.saved()
    kept = [read_map(path) for path in autosave.drawings()]
    assert len(kept) == 3
    assert all(drawing in kept for drawing in (first, second, user.grid))


def test_two_windows_on_one_drawing_keep_a_file_each():
    kept = {}
    editors = [Editor(open_grid(5, 5), kept.__setitem__) for _ in range(2)]
    for col, editor in enumerate(editors):
        editor.press((2, col), (slice(0, 5), slice(0, 5)))
        editor.release()
    assert list(kept.values()) == [editor.grid for editor in editors]


CRASH = """
import os, pathlib, sys, platformdirs
sys.path[:0] = sys.argv[1:]
platformdirs.user_data_path = lambda *_, **__: pathlib.Path("data")
from window_driver import driving, launch_of, open_grid
with driving(launch_of(open_grid(), ["p1-teacher"])) as user:
    user.draw((3, 3), (3, 9))
    user.saved()
    user.key("space", "f1", "escape", "g", "escape", "a", "escape", "shift+n", "escape", "ctrl+p", "return")
    user.computed()
    assert "numba" not in sys.modules
    os._exit(9)
"""


def test_a_drawing_survives_a_crash_which_leaves_no_child_behind(home, pytestconfig):
    paths = [str(pytestconfig.rootpath), str(pytestconfig.rootpath / "tests")]
    # The child shares the error stream, so this returns only once that has gone too.
    run = subprocess.run([sys.executable, "-c", CRASH, *paths], capture_output=True, text=True, timeout=240)
    assert (run.returncode, run.stdout, run.stderr) == (9, "", "")
    assert autosave.last_drawing().walls[3].nonzero()[0].tolist() == list(range(3, 10))
