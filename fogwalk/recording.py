"""Pictures and GIFs of finished episodes. Neither needs a display."""

from collections.abc import Collection, Iterator, Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

import simulator.drawing  # noqa: F401  (it silences pygame's banner, so it comes first)

# isort: split
import pygame

from fogwalk.config import Config
from fogwalk.launch import GameRecording, Recording
from simulator.arena import Arena, Viewing, length
from simulator.drawing import cards
from simulator.drawing.board import palette
from simulator.drawing.legend import ROW
from simulator.drawing.pen import Pen
from simulator.drawing.theme import THEMES, Theme
from simulator.files import write_bytes
from simulator.grid.arena import GridArena, GridViewing, Player
from simulator.grid.trace import NOT_GIVEN, Trace, cut
from simulator.maps.gridmap import GridMap

MARGIN = 10
BGRX = 0xFF0000, 0xFF00, 0xFF, 0  # a layout of pixels that Pillow reads as it lies
MOST_FRAMES = 160
FRAME_MS, SLOWEST_FRAME_MS, LAST_FRAME_MS = 50, 160, 2500


def save_picture(
    grid: GridMap,
    recording: Recording,
    path: Path,
    theme: str = "light",
    size: int = 640,
    outside: bool = False,
) -> None:
    """A PNG of the map, what was discovered of it, and the path. The map's longer side is `size` pixels."""
    player = _replayed(grid, recording, outside)
    viewing = GridViewing({"visits", "trail", "undiscovered"}, focus=0, truth=False)
    height, width = (round(size * side / max(grid.shape)) for side in grid.shape)
    extent = max(width, 320) + 2 * cards.PADDING, max(height, 24) + cards.HEADER + cards.PADDING + 2 * ROW + 4
    write_png(still(GridArena(grid, [player], viewing), player.trace.steps, THEMES[theme], extent), path)


def save_gif(
    grid: GridMap,
    recordings: list[Recording],
    path: Path,
    theme: str = "light",
    outside: Collection[str] = (),
) -> None:
    """The race as a GIF. `outside` names the networks for which this map is outside their training."""
    players = [_replayed(grid, recording, recording.name in outside) for recording in recordings]
    write_gif(GridArena(grid, players), path, THEMES[theme])


def record_game(recordings: Sequence[GameRecording], config: Config, path: Path) -> None:
    """Finished episodes of one game, side by side, as a GIF."""
    from simulator.games import load_game  # these need the compiler too
    from simulator.games.arena import Bout, GameArena
    from simulator.games.trace import replayed
    from simulator.games.view import load_view

    name = recordings[0].arena
    bouts = [Bout(name, recording.names) for recording in recordings]
    for bout, recording in zip(bouts, recordings, strict=True):
        bout.extend(replayed(load_game(name), recording.start, recording.actions), finished=True)
    arena = GameArena(name, bouts, Viewing(set(load_view(name).overlays)))
    write_gif(arena, path, arena.dress(THEMES[config.window.theme]))


def _replayed(grid: GridMap, recording: Recording, outside: bool) -> Player:
    from simulator.grid.episodes import Episode  # needs the compiler, which the window's process never loads

    episode = Episode(grid, recording.sensor)
    stood = episode.follow(recording.actions)
    choices = np.full((len(stood), 3), NOT_GIVEN, np.int32)
    choices[1:, 0] = recording.actions
    trace = Trace(grid, recording.sensor)
    trace.extend(cut(episode.known, 0, stood, choices, recording.outcome, fault=recording.fault))
    return Player(recording.name, trace, outside_training=outside)


def still(arena: Arena, time: float, theme: Theme, size: tuple[int, int], scale: float = 1) -> Image.Image:
    """The arena at one moment, `size` pixels wide and high within a margin."""
    area = pygame.Rect((round(MARGIN * scale),) * 2, size)
    surface = pygame.Surface((area.right + area.x, area.bottom + area.y // 2), 0, 32, BGRX)
    surface.fill(theme.page)
    arena.draw(Pen(surface, theme, scale), area, time)
    return Image.frombytes("RGB", surface.get_size(), surface.get_buffer().raw, "raw", "BGRX")


def write_png(image: Image.Image, path: Path) -> None:
    data = BytesIO()
    image.save(data, "PNG", compress_level=3)
    write_bytes(path, data.getvalue())


def frame_steps(arena: Arena) -> list[int]:
    """The steps that a GIF shows. It speeds up as it goes, so that a straggler cannot crowd out the race."""
    last = length(arena)
    if last < MOST_FRAMES:
        return list(range(last + 1))
    pace = max(min(lane.steps for lane in arena.lanes()), MOST_FRAMES)
    steps = pace * np.expm1(np.linspace(0, np.log1p(last / pace), MOST_FRAMES))
    return np.unique(np.rint(steps).astype(np.int64)).tolist()


def write_gif(arena: Arena, path: Path, theme: Theme) -> None:
    steps, size = frame_steps(arena), arena.natural_size()
    colours = _gif_palette(still(arena, steps[-1], theme, size), theme)

    def frames() -> Iterator[Image.Image]:
        for step in steps:
            yield still(arena, step, theme, size).quantize(palette=colours, dither=Image.Dither.NONE)

    pause = min(max(6000 // len(steps) // 10 * 10, FRAME_MS), SLOWEST_FRAME_MS)
    durations = [pause] * (len(steps) - 1) + [LAST_FRAME_MS]
    data, rest = BytesIO(), frames()
    next(rest).save(data, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    write_bytes(path, data.getvalue())


def _gif_palette(last: Image.Image, theme: Theme) -> Image.Image:
    """One palette for all frames, so that nothing flickers: the theme's colours, and blends for edges."""
    exact = [theme.page, theme.panel, theme.ink, theme.muted, *theme.players, *palette(theme)]
    blends = last.quantize(255 - len(exact), Image.Quantize.FASTOCTREE).getpalette() or []
    colours = Image.new("P", (1, 1))
    colours.putpalette([level for colour in exact for level in colour] + blends[: 3 * (255 - len(exact))])
    return colours
