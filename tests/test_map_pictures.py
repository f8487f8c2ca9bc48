"""Pictures and ROS maps. Each picture is drawn here with Pillow from walls that the test knows."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from simulator.errors import InputError
from simulator.maps.formats import read_map
from simulator.maps.gridmap import GridMap

SAMPLES = Path(__file__).parent / "samples" / "maps"
BLUE, RED, GREEN = (20, 27, 223), (255, 0, 0), (20, 222, 40)


def scattered(seed):
    random = np.random.default_rng(seed)
    walls = random.random(random.integers(9, 26, 2)) < 0.3
    walls[0, 0] = walls[-1, -1] = False
    return GridMap(walls, (0, 0), (len(walls) - 1, walls.shape[1] - 1))


def walled(seed):
    """A closed border whose two gaps are the ends."""
    walls = np.pad(scattered(seed).walls, 1, constant_values=True)
    start, goal = (0, 1), (len(walls) - 1, walls.shape[1] - 2)
    walls[start] = walls[goal] = False
    return GridMap(walls, start, goal)


def paint(grid, scale, start=None, resample=Image.Resampling.NEAREST):
    colours = np.where(grid.walls[..., None], 0, [255, 255, 255]).astype(np.uint8)
    if start:
        colours[grid.start], colours[grid.goal] = start, GREEN
    rows, cols = grid.shape
    return Image.fromarray(colours).resize((round(cols * scale), round(rows * scale)), resample)


def ruled(image, colour, scale=12):
    pen = ImageDraw.Draw(image)
    for at in range(0, max(image.size) + 1, scale):
        pen.line([at, 0, at, image.height], colour)
        pen.line([0, at, image.width, at], colour)
    return image


def dotted(grid):
    image = paint(grid, 20)
    for (row, col), colour in ((grid.start, "red"), (grid.goal, "green")):
        ImageDraw.Draw(image).circle((20 * col + 10, 20 * row + 10), 6, colour)
    return image


def on_glass(grid):
    """Black walls on a transparent page, whose hidden colour is black too."""
    image = Image.new("RGBA", paint(grid, 4).size)
    image.putalpha(ImageOps.invert(paint(grid, 4).convert("L")))
    return image


STYLES = {
    "one-pixel.png": lambda grid: paint(grid, 1, BLUE),
    "one-bit.bmp": lambda grid: paint(grid, 1).convert("1"),
    "doubled.png": lambda grid: paint(grid, 2, RED),
    "fractional.png": lambda grid: paint(grid, 7.37, BLUE),
    "smoothed.png": lambda grid: paint(grid, 9.5, RED, Image.Resampling.BICUBIC),
    "blurred.png": lambda grid: paint(grid, 12, BLUE).filter(ImageFilter.GaussianBlur(2)),
    "lossy.jpg": lambda grid: ImageOps.expand(paint(grid, 11, RED), 17, "white"),
    "margin.png": lambda grid: ImageOps.expand(paint(grid, 10), 20, "white"),
    "uneven-margin.png": lambda grid: ImageOps.expand(paint(grid, 10), (4, 17, 33, 8), "white"),
    "grey-margin.png": lambda grid: ImageOps.expand(paint(grid, 6, BLUE), 25, "grey"),
    "clear-margin.png": lambda grid: ImageOps.expand(paint(grid, 6).convert("RGBA"), 12, (0, 0, 0, 0)),
    "black-lines.png": lambda grid: ruled(paint(grid, 12, BLUE), "black"),
    "white-lines.png": lambda grid: ruled(paint(grid, 12), "white"),
    "grey-lines.jpg": lambda grid: ruled(paint(grid, 12, BLUE), "grey"),
    "palette.gif": lambda grid: paint(grid, 5, RED),
    "deep.png": lambda grid: Image.fromarray(np.where(grid.walls, 3000, 60000).astype(np.uint16)),
    "navy.png": lambda grid: ImageOps.colorize(paint(grid, 6).convert("L"), "navy", "white"),
    "dots.png": dotted,
    "glass.png": on_glass,
}


@pytest.mark.parametrize("name", STYLES)
@pytest.mark.parametrize("grid", [scattered(1), walled(3)])
def test_cells_and_ends_are_found(tmp_path, name, grid):
    STYLES[name](grid).save(tmp_path / name)
    assert read_map(tmp_path / name) == grid
    assert read_map(tmp_path / name, size=grid.shape) == grid


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("scale", [1, 8])
def test_blocks_on_white_with_the_agent_anywhere(tmp_path, seed, scale):
    cells = np.random.default_rng(seed).permutation(np.arange(25, 624))  # the top row is floor, not margin
    walls = np.isin(np.arange(625), cells[:75]).reshape(25, 25)
    grid = GridMap(walls, divmod(cells[75], 25), (24, 24))
    paint(grid, scale, BLUE).save(tmp_path / "game.png")
    assert read_map(tmp_path / "game.png") == grid


def test_a_plot_is_read_inside_its_axes(tmp_path):
    from matplotlib.figure import Figure

    figure, grid = Figure(), scattered(5)
    figure.add_subplot(title="A maze").imshow(grid.walls, cmap="binary")
    figure.savefig(tmp_path / "plot.png")
    assert read_map(tmp_path / "plot.png") == grid


@pytest.mark.parametrize("room", [8, 64, 256])
def test_thin_walls_are_not_taken_for_grid_lines(tmp_path, room):
    walls = np.zeros((257, 257), bool)
    walls[::room] = walls[:, ::room] = True
    walls[room:-1:room, 3::room] = walls[3::room, room:-1:room] = False
    Image.fromarray(~walls).save(tmp_path / "rooms.png")
    assert np.array_equal(read_map(tmp_path / "rooms.png").walls, walls)


def test_size_settles_what_a_picture_cannot_show(tmp_path):
    Image.new("L", (60, 40), "white").save(tmp_path / "blank.png")
    assert read_map(tmp_path / "blank.png", size=(4, 6)) == GridMap(np.zeros((4, 6), bool), (0, 0), (3, 5))
    with pytest.raises(InputError, match="cannot show 50x50 cells"):
        read_map(tmp_path / "blank.png", size=(50, 50))


def test_invert_reads_light_walls_in_a_dark_margin(tmp_path):
    grid = walled(6)
    ImageOps.invert(ImageOps.expand(paint(grid, 9), 13, "white")).save(tmp_path / "negative.png")
    assert read_map(tmp_path / "negative.png", invert=True) == grid


def test_two_starts_are_refused_unless_one_is_given(tmp_path):
    grid = GridMap(np.zeros((5, 5), bool), (0, 0), (4, 4))
    image = paint(grid, 1, BLUE)
    image.putpixel((3, 1), RED)
    image.save(tmp_path / "two.png")
    with pytest.raises(InputError, match="more than one start is marked, at 0,0 and 1,3"):
        read_map(tmp_path / "two.png")
    assert read_map(tmp_path / "two.png", start=(0, 0)) == grid


@pytest.mark.parametrize("name", ["floor.yaml", "floor.pgm"])
def test_unexplored_space_in_a_ros_map_is_blocked(name):
    assert read_map(SAMPLES / name) == read_map(SAMPLES / "plain.csv")


@pytest.mark.parametrize(
    ("settings", "floor"),
    [
        ("image: /home/robot/floor.pgm\nfree_thresh: 0.25", {254}),
        ("image: floor.pgm\nfree_thresh: 0.25\nmode: scale", {254, 205}),
        ("image: floor.pgm\nfree_thresh: 0.5\nnegate: true", {0, 100}),
        ("image: floor.pgm\nfree_thresh: 0.2\nmode: raw", {0}),
    ],
)
def test_ros_settings_choose_the_floor(tmp_path, settings, floor):
    greys = np.asarray(Image.open(shutil.copy(SAMPLES / "floor.pgm", tmp_path)))
    (tmp_path / "map.yaml").write_text(settings)
    assert set(greys[~read_map(tmp_path / "map.yaml").walls].tolist()) == floor


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("resolution: 0.05", "names no picture"),
        ("image: gone.pgm\nfree_thresh: 0.2", r"gone\.pgm: there is no such file"),
        ("image: floor.pgm\nfree_thresh: 0,2", "free_thresh is '0,2'"),
        ("image: floor.pgm\n  free_thresh: 0.2", "line 2 is not valid YAML"),
        ('image: "\\UFFFFFFFF"', "not valid YAML"),
    ],
)
def test_bad_ros_settings(tmp_path, settings, message):
    (tmp_path / "map.yaml").write_text(settings)
    with pytest.raises(InputError, match=message):
        read_map(tmp_path / "map.yaml")
