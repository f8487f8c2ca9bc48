"""Seeded random events, across all the arenas."""

import gc
import random
import sys
from unittest import mock

import pytest
from window_driver import pygame, random_grid

from fogwalk.window.desk import ARENAS

pytest_plugins = ["window_fixtures"]


def wander(user, dice, events):
    """Return the arenas that were visited."""

    def somewhere():
        width, height = user.app.window.size
        return dice.randint(-20, width + 20), dice.randint(-20, height + 20)

    def click_a_button():
        at = dice.choice((user.app.dialog or user.app.chrome).kit.buttons).rect.center
        user.press(at)
        user.release(at)

    def tap_a_key():
        user.hold(key := dice.choice([*user.app.front.by_key, *["return", "escape"] * 3]))
        user.hold(key, down=False)

    acts = {
        tap_a_key: 16,
        lambda: user.hold(dice.choice([*"wasd", "left", "up", "right", "down"]), dice.random() < 0.5): 8,
        lambda: user.press(somewhere(), dice.randint(1, 5)): 12,
        lambda: user.release(somewhere(), dice.randint(1, 3)): 12,
        lambda: user.move(somewhere(), dice.randint(0, 3)): 30,
        lambda: user.post(pygame.MOUSEWHEEL, x=0, y=dice.randint(-4, 4)): 6,
        lambda: user.type(dice.choice(["7", "0", "é", "<b>", "-", " "])): 2,
        lambda: user.resize((dice.randint(900, 1400), dice.randint(600, 900))): 0.3,
        lambda: user.post(pygame.WINDOWFOCUSLOST): 0.3,
        click_a_button: 5,
        lambda: user.frame(dice.choice([1 / 60, 0.25])): 10,
    }
    visited, home = set(), user.session.desk.folder
    for act in dice.choices(list(acts), list(acts.values()), k=events):
        act()
        visited.add(user.session.config.arena)
        user.session.desk.folder = home  # the file dialogs stay near it
    return visited


def check_each_arena_still_works(user):
    user.post(pygame.WINDOWFOCUSLOST)
    user.key("escape")
    for arena in reversed(ARENAS):
        user.click(arena)
        user.session.set_field(["oracle"] if arena == "grid" else ["scripted"] * user.session.arena.seats)
        user.computed()
        assert not any(standing.caveat for standing in user.session.arena.standings(10**6))
    assert user.session.arena.players[0].trace.steps == max(user.session.shortest, 0)


@pytest.fixture
def user(window, monkeypatch):
    monkeypatch.setattr("fogwalk.window.session.Training", mock.Mock(side_effect=PermissionError))
    monkeypatch.setattr("fogwalk.window.files.Save._save", lambda dialog, _: dialog.close())
    people = {"games.banana.watch": "human,banana-dqn", "games.dots.watch": "dots-red,human"}
    return window(random_grid(), ["p2-teacher", "p1-nn"], (1024, 640), settings=people)


def test_random_events_break_nothing(user):
    dice = random.Random(0)
    for arena in ARENAS:
        user.post(pygame.WINDOWFOCUSLOST)
        user.key("escape", f"ctrl+{ARENAS.index(arena) + 1}")
        user.until(lambda: not user.session.race.loading)
        assert arena in wander(user, dice, 200)
    check_each_arena_still_works(user)


def resident_megabytes(pid):
    with open(f"/proc/{pid}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith("VmRSS")) / 1024


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads memory from /proc")
def test_a_hundred_thousand_random_events_leave_memory_as_it_was(user):
    dice, used = random.Random(1), []
    for _ in range(10):
        assert wander(user, dice, 10_000) == set(ARENAS)
        check_each_arena_still_works(user)
        gc.collect()
        used.append([resident_megabytes(pid) for pid in ("self", user.session.desk.engine.child.pid)])
        print("MB in the window and in its engine:", [round(size) for size in used[-1]])
    for sizes in zip(*used, strict=True):  # the first half fills the caches
        assert min(sizes[-3:]) < max(sizes[:5]) * 1.05


@pytest.mark.parametrize("interruption", ["a dialog", "another window"])
def test_a_press_whose_release_went_elsewhere_costs_no_later_click(user, interruption):
    for name in list(user.app.chrome.buttons):
        user.key("ctrl+1")
        user.press(user.app.chrome.buttons[name].rect.center)
        if interruption == "a dialog":
            user.key("f1")
            user.release((0, 0))
            user.key("escape")
        else:
            user.post(pygame.WINDOWFOCUSLOST)
        user.frame()
        user.click("dots")
        assert user.session.config.arena == "dots", name
