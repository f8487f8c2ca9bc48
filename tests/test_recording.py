"""Pictures and GIFs, from the command line's functions and from the window."""

import numpy as np
import pytest
from PIL import Image
from window_driver import open_grid, random_grid

from fogwalk.launch import Recording
from fogwalk.recording import MOST_FRAMES, save_gif, save_picture
from simulator.arena import Viewing
from simulator.drawing import picture
from simulator.drawing.theme import DARK, LIGHT
from simulator.games.arena import Bout, GameArena
from simulator.grid.episodes import Episode
from simulator.grid.state import DOWN, LEFT, RIGHT, SOLVED, STEP_LIMIT, Sensor
from simulator.maps.gridmap import GridMap

pytest_plugins = ["window_fixtures"]


def round_the_edge(grid, name="edge"):
    actions = np.repeat(np.uint8([RIGHT, DOWN]), [grid.shape[1] - 1, grid.shape[0] - 1])
    return Recording(name, Sensor.SIGHT, actions, SOLVED)


def where(image, colour, tolerance=0):
    """(n, 2) rows and columns of the pixels of a colour."""
    pixels = np.asarray(image.convert("RGB"), int)
    return np.argwhere(np.abs(pixels - colour).max(axis=-1) <= tolerance)


@pytest.mark.parametrize("shape", [(1, 1), (1, 700), (700, 1), (7, 31), (1500, 1500)])
def test_a_picture_shows_the_path_at_any_size(tmp_path, shape):
    grid = open_grid(*shape)
    save_picture(grid, round_the_edge(grid, "<b>\0" + "long " * 99), tmp_path / "a.png", size=400)
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]
    with Image.open(tmp_path / "a.png") as image:
        assert max(image.size) < 520
        path = where(image, LIGHT.players[0])
    assert np.ptp(path, axis=0).max() > (150 if shape == (1, 1) else 380)


def test_a_picture_tells_discovered_walls_from_the_rest(tmp_path):
    walls = np.zeros((8, 8), bool)
    walls[1, 3] = walls[6, 1] = True
    grid = GridMap(walls, (0, 0), (7, 7))
    save_picture(grid, round_the_edge(grid), tmp_path / "a.png", "dark", 400)
    with Image.open(tmp_path / "a.png") as image:
        seen = where(image, DARK.wall)
    assert 45**2 < (seen[:, 0] < 440).sum() <= 50**2  # one cell, above the legend


def test_a_gif_has_a_frame_for_each_step_in_which_the_racer_has_moved(tmp_path):
    grid = open_grid(1, 12)
    save_gif(grid, [round_the_edge(grid)], tmp_path / "race.gif", "dark")
    with Image.open(tmp_path / "race.gif") as gif:
        assert gif.n_frames == 12
        fronts = []
        for frame in range(12):
            gif.seek(frame)
            board = gif.convert("RGB").crop((0, 0, gif.width, gif.height - 40))
            fronts.append(where(board, DARK.players[0], 6)[:, 1].max())
    assert (np.diff(fronts) > 20).all()


def test_a_gif_of_a_long_episode_is_bounded(tmp_path):
    grid = open_grid(1, 30)
    pacing = Recording("pacing", Sensor.BLIND, np.tile(np.uint8([RIGHT, LEFT]), 100_000), STEP_LIMIT)
    save_gif(grid, [pacing], tmp_path / "race.gif")
    with Image.open(tmp_path / "race.gif") as gif:
        assert MOST_FRAMES // 2 < gif.n_frames <= MOST_FRAMES


def test_a_live_picture_shows_the_truth_beside_only_what_is_known():
    grid = random_grid()
    other = GridMap(grid.walls ^ np.pad(np.ones((5, 5), bool), ((12, 3), (3, 12))), grid.start, grid.goal)
    frames = []
    for each in (grid, other):
        episode = Episode(each, Sensor.COUNT)
        episode.follow(np.uint8([RIGHT] * 6))
        frames.append(picture(each, episode.known, 0))
    episode.step(RIGHT)
    first, second, later = *frames, picture(other, episode.known, 0)
    half = first.shape[1] // 2
    assert (first.dtype, first.shape[2]) == (np.uint8, 3)
    assert (first[:, :half] != second[:, :half]).any()
    assert (first[:, half:] == second[:, half:]).all()
    assert (second[:, half:] != later[:, half:]).any()


def test_the_window_saves_its_view_and_the_same_gif_as_the_command_line(window, home):
    user = window(open_grid(4, 6), ["p2-teacher"])
    user.computed()
    user.scrub(0.5)
    user.until(lambda: 4 in user.session.arena.players[0].explanations)
    stage = user.pixels(user.app.layout.stage)
    user.click("picture")
    user.click("Save")
    user.saved()
    with Image.open(home / "race.png") as image:
        assert np.array_equal(np.asarray(image)[10 : 10 + stage.shape[0], 10:-10], stage)
    user.click("gif")
    user.key("return")
    user.until(lambda: "race.gif" in user.notice)
    save_gif(user.grid, user.session.race.recordings(), home / "expected.gif", "dark")
    assert (home / "race.gif").read_bytes() == (home / "expected.gif").read_bytes()


def test_any_number_of_tables_has_a_size_to_record_at():
    widths = [
        GameArena("banana", [Bout("banana", ("random",))] * count, Viewing(set())).natural_size()[0]
        for count in (9, 10, 17)
    ]
    assert widths[0] < widths[1] < widths[2]
