"""Racing, scrubbing and explaining, through real events and the real child process."""

import sys
from collections import Counter
from contextlib import closing
from itertools import pairwise

import numpy as np
import pytest
from window_driver import driving, launch_of, open_grid, pygame, random_grid

from fogwalk import roster
from fogwalk.config import load_config
from fogwalk.launch import Launch, Recording
from fogwalk.window import open_window
from fogwalk.window.children import kill_tree
from simulator.arena import length
from simulator.errors import InputError
from simulator.grid import trace as kinds
from simulator.grid.arena import TRUTH
from simulator.grid.episodes import Episode, play
from simulator.grid.state import (
    ACTION_NAMES,
    BLOCKED,
    ERROR,
    SOLVED,
    STUCK,
    UNKNOWN,
    UNREACHABLE,
    Sensor,
    as_grid,
)
from simulator.maps.batch import batch_of
from simulator.maps.gridmap import GridMap

pytest_plugins = ["window_fixtures"]

EVERYTHING = slice(None), slice(None)

AGENTS = """
import time

class Edge:
    sensor = "sight"

    def act(self, view):
        return 2 if view.position[1] < view.goal[1] else 3

class Raises(Edge):
    def act(self, view):
        raise RuntimeError("<b>broken</b>")

class Hangs(Edge):
    def act(self, view):
        time.sleep(600)
"""


def benchmarked(name, grid):
    (spec,) = roster.resolve([name], load_config())
    with closing(spec.build()) as agent:
        return play(batch_of([grid]), agent)


def standing(user, name):
    return next(s for s in user.session.arena.standings(user.session.playback.step) if s.name == name)


def test_the_window_gives_the_benchmarks_trajectories(window):
    names, grid = (
        ["p1-teacher", "p2-solver", "blind-teacher", "oracle", "p1-nn", "p1-cnn"],
        random_grid(50, 3),
    )
    user = window(grid, names)
    user.computed()
    user.key("end")
    for name, player in zip(names, user.session.arena.players, strict=True):
        results = benchmarked(name, grid)
        assert player.trace.actions.tolist() == results.actions(0).tolist()
        assert player.trace.outcome == results.outcome[0]
        (steps,), (bumps,), replans = results.steps, results.bumps, results.effort[0, 0]
        figures = {"moves": steps - bumps, "bumps": bumps, "replans": replans if replans >= 0 else None}
        assert standing(user, name).figures == figures
    assert user.session.arena.standings(user.session.playback.step)[0].name == "oracle"


def test_any_step_shows_what_the_engine_knew_then(window):
    grid = random_grid(30, 1)
    user = window(grid, ["p2-solver"])
    user.computed()
    trace = user.session.arena.players[0].trace
    for step in np.random.default_rng(0).permutation(trace.steps + 1)[:25].tolist():
        episode = Episode(grid, Sensor.JOINT)
        stood, known = episode.follow(trace.actions[:step]), episode.known
        cells, shown = as_grid(known, known.cells[0]), trace.kinds(step, EVERYTHING)
        assert trace.cell(step) == tuple(stood[-1])
        assert np.array_equal(shown == kinds.HIDDEN, cells == UNKNOWN)
        assert np.array_equal(
            np.isin(shown, [kinds.SEEN_WALL, kinds.INFERRED_WALL, kinds.BUMPED_WALL]), cells == BLOCKED
        )
        assert np.array_equal(trace.visits(step), as_grid(known, known.visits[0]))
        crossed = {(tuple(np.minimum(a, b)), int(a[0] != b[0])) for a, b in pairwise(stood) if any(a != b)}
        edges = Counter(
            (tuple(cell), down) for down, cells in enumerate(trace.edges(step)) for cell in cells.T
        )
        assert edges == Counter(crossed)


def test_a_wall_drawn_mid_race_restarts_it_and_is_never_crossed(window):
    user = window(open_grid(20, 20), ["p1-teacher", "p2-diagonal", "p1-nn"])
    user.click("play")
    user.until(lambda: user.session.playback.step >= 5)
    user.draw((12, 0), (12, 17))
    assert (user.session.playback.step, user.session.playback.playing) == (0, True)
    assert "starts again" in user.notice
    user.computed()
    assert user.grid.walls[12, :18].all()
    for player in user.session.arena.players:
        path = np.array([player.trace.cell(step) for step in range(player.trace.steps + 1)])
        assert len(path) > 38
        assert not user.grid.walls[tuple(path.T)].any()
        assert np.abs(np.diff(path, axis=0)).sum(axis=1).max() == 1


def test_play_pause_step_scrub_and_speed(window):
    user = window(open_grid(51, 51))
    user.computed()
    playback = user.session.playback
    user.key(*["["] * 6, "space")
    for _ in range(10):
        user.frame(0.25)
    assert (playback.speed, playback.step) == (1, 2)
    assert 2 < user.session.arena.players[0].place(playback.time)[0] < 3  # on its way between two cells
    user.key("space", ".", "right")
    assert (playback.playing, playback.step) == (False, 5)
    user.click("back")
    assert playback.step == 4
    user.scrub(0.5)
    assert playback.step == 50
    user.key(*["]"] * 12, "space")
    assert (playback.step, playback.playing, standing(user, "p1-teacher").outcome) == (100, False, "solved")
    user.key("home")
    assert (playback.step, standing(user, "p1-teacher").outcome) == (0, "ready")


def test_a_paused_window_stops_drawing(window):
    user = window(open_grid())
    user.computed()
    user.until(lambda: not any([user.frame() for _ in range(200)]), patience=60)  # noqa: C419
    user.key("space")
    assert user.frame()


def test_a_key_finds_each_move_that_is_unlike_the_teachers(window):
    grid = random_grid(50, 3)
    user = window(grid, ["p1-teacher", "p1-nn"])
    user.computed()
    network = user.session.arena.players[1]
    teacher, episode, expected = (
        roster.resolve(["p1-teacher"], load_config())[0].build(),
        Episode(grid, Sensor.SIGHT),
        [],
    )
    for step, action in enumerate(network.trace.actions):
        teacher.reset(episode.known, episode.slots)  # a fresh search, where the window keeps one going
        if (advice := teacher.act(episode.known, episode.slots)[0]) != action:
            expected.append((step, action, advice))
        episode.step(action)
    assert network.trace.disagreements.tolist() == [step for step, _, _ in expected]
    later = [choice for choice in expected if choice[0] > 0][:3]
    assert len(later) > 1
    for step, action, advice in later:
        user.key("d")
        assert user.session.playback.step == step
        assert f"goes {ACTION_NAMES[action]}; p1-teacher would go {ACTION_NAMES[advice]}" in user.notice
        user.until(lambda: user.session.playback.step in network.explanations)
        assert network.explanations[step].probabilities.argmax() == action
    user.key("shift+d")
    assert user.session.playback.step == later[-2][0]


def test_each_overlay_changes_the_boards_and_has_a_legend(window):
    user = window(random_grid(20, 2), ["p2-teacher", "p1-nn"], (1920, 1080))
    session = user.session
    user.computed()
    session.viewing.overlays.clear()
    session.playback.seek(15)
    for key, name in zip(
        "1234567", ["visits", "trail", "plan", "expanded", "counts", "arrows", "input"], strict=True
    ):
        area = user.card(name in ("arrows", "input")).rect
        legend = user.app.layout.stage.copy()
        legend.update(legend.x, legend.bottom - 22, legend.width, 22)
        before = user.pixels(area), user.pixels(legend)
        user.key(key)
        if name not in ("visits", "trail", "counts"):
            user.until(lambda: all(15 in player.explanations for player in session.arena.players))
        assert not np.array_equal(user.pixels(area), before[0]), name
        assert not np.array_equal(user.pixels(legend), before[1]), name
        user.click(name)
        assert not session.viewing.overlays
    planner = session.arena.players[0]
    plan = planner.explanations[15].plan
    assert (tuple(plan[0]), tuple(plan[-1])) == (planner.trace.cell(15), user.grid.goal)


def test_pointing_at_an_inferred_cell_shows_the_count_that_proved_it(window):
    walls = np.zeros((6, 6), bool)
    user = window(GridMap(walls, (2, 2), (5, 5)), ["p2-teacher"])
    user.computed()
    user.key(".", ".", ".")
    user.until(lambda: user.session.playback.time == 3)
    witness = user.card(0).view.square((2, 2))
    before = user.pixels(witness)
    user.move(user.at((1, 1), 0))
    user.until(lambda: user.app.tip())
    assert user.app.tip()[0] == "1,1: floor, inferred at step 0\nProved by the 0 at 2,2"
    assert tuple(before[2, 2]) != tuple(user.pixels(witness)[2, 2]) == user.session.theme.warning


def test_a_person_races_without_the_true_grid_and_a_bump_costs_a_turn(window):
    user = window(GridMap(np.array([[0, 1, 0], [0, 0, 0]], bool), (0, 0), (0, 2)), ["oracle", "human"])
    session = user.session
    user.until(lambda: not session.race.loading)
    assert [card.owner for card in session.arena.cards(user.app.pen, user.app.layout.stage)] == [1]
    user.key("right", "down")
    user.until(lambda: session.playback.time == 2)
    assert standing(user, "human").figures == {"moves": 1, "bumps": 1, "replans": None}
    assert standing(user, "oracle").figures["moves"] == 2
    user.key("right", "right", "up")
    user.until(lambda: session.playback.at_end)
    assert [(s.name, s.outcome) for s in session.arena.standings(5)] == [
        ("oracle", "solved"),
        ("human", "solved"),
    ]
    assert user.card(TRUTH)
    user.key("home")
    user.until(lambda: not session.race.loading)
    assert not session.viewing.truth
    user.key("escape")
    user.until(lambda: session.viewing.truth)
    assert session.arena.players[1].trace.outcome == STUCK


def test_the_racers_dialog_picks_a_project_and_stops_at_six(window):
    user = window(open_grid(5, 5), ["p2-solver"])
    user.click("racers")
    user.click("Project 1")
    for name in ("oracle", "p2-teacher", "blind-teacher", "p1-diagonal"):
        user.click(name)
    assert "most" in user.notice
    user.click("p1-nn")
    user.click("Done")
    user.computed()
    players = user.session.arena.players
    assert [p.name for p in players] == ["p1-teacher", "p1-cnn", "oracle", "p2-teacher", "blind-teacher"]
    assert [p.name for p in players if p.outside_training] == ["p1-cnn"]


@pytest.mark.parametrize(
    ("grid", "outcome"),
    [(open_grid(1, 1), SOLVED), (GridMap(np.array([[0, 1, 0]], bool), (0, 0), (0, 2)), UNREACHABLE)],
)
def test_a_race_with_nowhere_to_go_ends_at_once(window, grid, outcome):
    user = window(grid, ["p1-teacher", "p1-nn"])
    user.computed()
    user.key("space", "d", "7", "+", "end")
    assert [player.trace.outcome for player in user.session.arena.players] == [outcome] * 2
    assert length(user.session.arena) == 0


def test_users_agents_race_and_a_broken_one_stops_nobody(window, home):
    (home / "agents.py").write_text(AGENTS)
    names = [f"{home / 'agents.py'}:{name}" for name in ("Edge", "Raises", "Hangs")]
    user = window(open_grid(6, 6), [*names, "nobody", "p1-teacher"], settings={"decision_seconds": 600})
    edge, raises, hangs, nobody, teacher = (player.trace for player in user.session.arena.players)
    user.until(lambda: all(trace.finished for trace in (edge, raises, nobody, teacher)) and hangs.begun)
    assert (edge.actions.tolist(), edge.outcome, teacher.outcome) == ([2] * 5 + [3] * 5, SOLVED, SOLVED)
    assert (raises.outcome, nobody.outcome, hangs.finished) == (ERROR, ERROR, False)
    assert "<b>broken</b>" in standing(user, "Raises").caveat
    assert "no agent" in nobody.fault
    user.key("space")
    user.until(lambda: user.session.waiting_for == "Waiting for Hangs to move")


def test_a_recording_is_replayed_as_it_was_until_the_map_is_edited(window):
    grid, actions = open_grid(4, 4), np.array([0, 2, 2, 3], np.uint8)
    recordings = [
        Recording("gone", Sensor.COUNT, actions, ERROR, "p2-teacher", "no/such/model", "it hung"),
        Recording(
            "p1-teacher", Sensor.SIGHT, np.array([3, 3, 3, 2, 2, 2], np.uint8), SOLVED, None, "p1-teacher"
        ),
    ]
    user = window(grid, recordings=recordings)
    user.computed()
    gone, teacher = user.session.arena.players
    assert (gone.trace.actions.tolist(), gone.trace.fault) == (actions.tolist(), "it hung")
    assert gone.trace.disagreements.tolist() == [0, 1, 2]
    user.until(lambda: 0 in teacher.explanations)
    user.draw((2, 0))
    user.computed()
    assert (
        user.session.arena.players[-1].trace.actions.tolist()
        == benchmarked("p1-teacher", user.grid).actions(0).tolist()
    )


def test_a_dead_engine_is_reported_and_replaced(home):
    with driving(launch_of(open_grid(5, 5), ["p1-teacher"])) as user:
        kill_tree(user.session.desk.engine.child.pid)
        user.until(lambda: "engine stopped" in user.notice)
        user.key("home")
        user.computed()
        assert (user.session.arena.players[0].trace.outcome, user.session.shortest) == (SOLVED, 8)
    assert user.session.desk.engine.child.poll() is not None


def test_closing_ends_the_loop(window):
    user = window(open_grid())
    user.post(pygame.QUIT)
    user.frame()
    assert not user.app.running


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a desktop")
def test_no_display_is_a_plain_message(home, monkeypatch):
    for name in ("SDL_VIDEODRIVER", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match=r"no display.*--headless"):
        open_window(Launch(load_config()))


def test_pygame_installed_over_pygame_ce_is_a_plain_message(monkeypatch):
    monkeypatch.delattr("pygame.IS_CE")
    with pytest.raises(InputError, match="pip install pygame-ce"):
        open_window(Launch(load_config()))
