"""What can be checked of the look without eyes."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from window_driver import open_grid, pygame, random_grid

from fogwalk.window.desk import ARENAS
from simulator.drawing import pen as pens
from simulator.drawing.board import palette
from simulator.drawing.figures import spread
from simulator.drawing.theme import THEMES
from simulator.grid.agent import Explanation

pytest_plugins = ["window_fixtures"]

SIX = ["p1-teacher", "p1-nn", "blind-teacher", "p1-diagonal", "p2-solver", "p2-diagonal"]
DIALOGS = ("shift+n", "g", "a", "f1", "ctrl+o", "ctrl+s")

# Viénot, Brettel and Mollon's simulations of protanopia and deuteranopia, on linear RGB.
VISIONS = (
    np.eye(3),
    np.array([[0.11238, 0.88762, 0], [0.11238, 0.88762, 0], [0.00401, -0.00401, 1]]),
    np.array([[0.29275, 0.70725, 0], [0.29275, 0.70725, 0], [-0.02234, 0.02234, 1]]),
)


def linear(colour):
    share = np.array(colour) / 255
    return np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)


def contrast(a, b):
    dark, light = sorted(linear(colour) @ [0.2126, 0.7152, 0.0722] + 0.05 for colour in (a, b))
    return light / dark


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_text_has_contrast_and_kinds_of_cell_differ_to_colour_blind_eyes(theme):
    for ink in (theme.ink, theme.muted, theme.accent, theme.good, theme.warning, theme.bad):
        assert min(contrast(ink, ground) for ground in (theme.page, theme.panel, theme.raised)) >= 4.5
    assert min(contrast(colour, theme.floor) for colour in theme.players) >= 2.8
    for vision in VISIONS:
        seen = [255 * (vision @ linear(colour)).clip(0, 1) ** (1 / 2.2) for colour in palette(theme)[:6]]
        assert min(np.linalg.norm(a - b) for a, b in combinations(seen, 2)) > 28


@given(
    st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), min_size=2, max_size=6), st.integers(8, 60)
)
def test_no_marker_hides_another(points, gap):
    places = spread(points, gap, pygame.Rect(0, 0, 300, 300))
    assert min(np.hypot(a[0] - b[0], a[1] - b[1]) for a, b in combinations(places, 2)) >= 0.95 * gap


def test_six_racers_on_one_cell_all_show(window):
    user = window(open_grid(), SIX)
    board = user.pixels(user.card().rect)
    for colour in user.session.theme.players:
        assert (board == colour).all(axis=-1).sum() >= 20


@pytest.mark.parametrize(
    ("size", "theme"), [((1024, 640), "dark"), ((1920, 1080), "light"), ((3840, 2160), "dark")]
)
def test_no_text_is_clipped_or_overlaps(window, monkeypatch, size, theme):
    user = window(random_grid(30), SIX, size, settings={"window.theme": theme})
    user.computed()
    user.key("4", "5", "7")
    user.session.playback.seek(12)
    user.session.desk.notice = None
    user.until(lambda: all(12 in player.explanations for player in user.session.arena.players))
    check_lettering(user, monkeypatch, DIALOGS)


@pytest.mark.parametrize(("size", "theme"), [((1024, 640), "light"), ((1920, 1080), "dark")])
@pytest.mark.parametrize(
    ("arena", "agents"),
    [("banana", ["banana-dqn", "scripted", "random"]), ("dots", ["dots-red", "scripted"])],
)
def test_nor_is_any_in_a_game(window, monkeypatch, size, theme, arena, agents):
    user = window(None, agents, size, settings={"window.theme": theme, "arena": arena})
    user.computed()
    assert not user.notice
    check_lettering(user, monkeypatch, ("r", "f1"))


def check_lettering(user, monkeypatch, dialogs):
    written, text = [], pens.Pen.text

    def watched(pen, words, at, colour=None, size=13, **style):
        rect = text(pen, words, at, colour, size, **style)
        whole = pen.measure(words, size, style.get("bold", False))
        assert not words or rect.width >= whole or str(user.session.desk.folder)[-20:] in words, (
            f"{words!r} is cut short"
        )
        ink = rect.inflate(0, -rect.height // 3)  # a line's box is taller than its letters
        assert pen.surface.get_rect().contains(ink), f"{words!r} runs off the edge"
        if pen.surface.get_size() == user.app.pen.surface.get_size() and words:
            written.append((words, ink))
        return rect

    monkeypatch.setattr(pens.Pen, "text", watched)
    user.key("t", "t")  # the buttons are lettered again
    for key in (None, *dialogs):
        if key:
            user.key(key)
        written.clear()
        user.app.draw(0)
        assert written
        buttons = [
            (button.tip or button.face.label, button.rect)
            for button in (user.app.dialog or user.app.chrome).kit.buttons
        ]
        assert not [
            (a, b) for (a, one), (b, other) in combinations(written + buttons, 2) if one.colliderect(other)
        ]
        if key:
            user.key("escape")


def test_a_forecast_shades_only_the_fog(window):
    user = window(open_grid(9, 9))
    user.computed()
    player, theme = user.session.arena.players[0], user.session.theme
    user.until(lambda: 0 in player.explanations)
    player.explanations[0] = Explanation(layers={"walls": np.ones((9, 9), np.float32)})
    shown = user.pixels()
    assert [tuple(shown[user.at(cell, 0)[::-1]]) for cell in ((0, 1), (4, 4))] == [
        theme.floor,
        theme.forecast,
    ]


def test_a_layer_of_values_shades_the_floor_and_leaves_the_walls(window):
    user = window(grid := random_grid(9), ["oracle"])
    user.computed()
    player, theme = user.session.arena.players[0], user.session.theme
    user.until(lambda: 0 in player.explanations)
    player.explanations[0] = Explanation(layers={"value": np.ones((9, 9), np.float32)})
    shown = user.pixels()
    for cell in np.ndindex(7, 7):
        cell = cell[0] + 1, cell[1] + 1
        assert tuple(shown[user.at(cell, 0)[::-1]]) == (theme.wall if grid.walls[cell] else theme.value)


def test_no_key_is_bound_twice_and_every_button_has_a_tooltip(window):
    user = window(open_grid())
    for arena in reversed(ARENAS):
        user.click(arena)
        front = user.app.front
        assert len(front.by_key) == sum(len(command.keys) for command in front.commands.values())
        assert all(button.tip for button in user.app.chrome.buttons.values())
    user.move(user.app.chrome.buttons["brush"].rect.center)
    user.until(lambda: user.app.tip())
    assert user.app.tip()[0] == "Brush: draw walls  (B)"
