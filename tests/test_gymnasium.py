"""The Gymnasium environments, against Gymnasium's own checks and a plain model of the rules."""

import copy
import re
import subprocess
import sys
import warnings
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from scipy import ndimage

import fogwalk
from fogwalk.environments import dealer
from fogwalk.environments.game import GameEnv, GameVectorEnv
from fogwalk.environments.grid import GridEnv, GridVectorEnv
from fogwalk.environments.interface import NativeVectorEnv
from simulator.games import load_game
from simulator.games.batch import Batch
from simulator.maps.recipe import TRAINING

NAME, BANANA = "Fogwalk/Grid-v0", "Fogwalk/Banana-v0"
ROOT = Path(__file__).resolve().parent.parent
MOVES = [(0, -1), (-1, 0), (0, 1), (1, 0)]
WALLS = np.random.default_rng(5).random((7, 11)) < 0.25
WALLS[0, :2] = WALLS[6, 10] = False
YARD = fogwalk.GridMap(WALLS, (0, 0), (6, 10))
SPLIT = fogwalk.GridMap(np.array([[0, 0, 1, 0, 0]]), (0, 0), (0, 4))


each_arena = pytest.mark.parametrize(
    ("name", "settings"),
    [(NAME, {"size": 8, "sensor": "count", "view": None}), (BANANA, {})],
    ids=["grid", "banana"],
)


def bare(name, **settings):
    return gymnasium.make(name, **settings).unwrapped


def arrays_in(*parts):
    return [
        np.asarray(value) for part in parts for value in (part.values() if isinstance(part, dict) else [part])
    ]


def true_maps(count, seed, **settings):
    env = GridEnv(sensor="full", view=None, **settings)
    return [env.reset(seed=None if index else seed)[0] for index in range(count)]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        (NAME, {}),
        (NAME, {"sensor": "count", "size": "6x9", "view": None, "ends": "random"}),
        (NAME, {"sensor": "blind", "family": "maze", "size": 9, "view": 1}),
        (NAME, {"sensor": "full", "map": YARD, "ends": "random-start"}),
        (NAME, {"size": (1, 2), "density": 0}),
        (BANANA, {}),
    ],
)
def test_check_env_passes_with_no_warning(name, settings):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        env = gymnasium.make(name, **settings)
        check_env(env.unwrapped, skip_render_check=bool(settings))
        assert env.reset(seed=0)[0] in env.observation_space


@pytest.mark.parametrize("view", [3, 9, 25, None])
@pytest.mark.parametrize("sensor", ["blind", "sight", "count"])
def test_a_walk_matches_a_plain_model(sensor, view):
    env, random = GridEnv(map=YARD, sensor=sensor, view=view, max_steps=300), np.random.default_rng(1)
    pad = 13
    truth = np.pad(WALLS.astype(int), pad, constant_values=3)
    known, visits = np.where(truth == 3, 3, 2), np.zeros_like(truth)
    around = ndimage.convolve((truth == 1).astype(int), np.ones((3, 3), int))
    here, goal, bumps = (pad, pad), (6 + pad, 10 + pad), 0
    known[goal], known[here], visits[here] = 0, 0, 1
    observation, info = env.reset(seed=0)
    for steps in range(1, 301):
        near = [(here[0] + down, here[1] + right) for down, right in MOVES]
        for cell in near if sensor == "sight" else ():
            known[cell] = truth[cell]
        window = (
            tuple(slice(at - view // 2, at + view // 2 + 1) for at in here)
            if view
            else (slice(pad, -pad),) * 2
        )
        cells = observation["cells"]
        if sensor == "count":  # it infers more than it touches, and all of it must be true
            assert ((cells == truth[window]) | ((cells == 2) & (known[window] == 2))).all()
            assert (observation["counts"] == np.where(visits, around, -1)[window]).all()
        else:
            assert (cells == known[window]).all()
            assert info["action_mask"].tolist() == [known[cell] in (0, 2) for cell in near]
        assert (observation["visits"] == visits[window]).all()
        assert (observation["position"] + pad).tolist() == list(here)
        assert (observation["to_goal"] + here).tolist() == list(goal)

        action = random.integers(4)
        observation, reward, terminated, truncated, info = env.step(action)
        known[near[action]] = truth[near[action]]
        if truth[near[action]]:
            bumps += 1
        else:
            here = near[action]
            visits[here] += 1
        assert (reward, info["steps"], info["bumps"]) == (-1, steps, bumps)
        assert (terminated, truncated) == (here == goal, here != goal and steps == 300)
        if terminated:
            break
    assert steps > 50


def test_a_planners_episode_has_the_same_cost_here():
    grid = fogwalk.generate_map(size=20)
    run, env = fogwalk.run("p2-teacher", grid, workers=1), gymnasium.make(NAME, map=grid, sensor="count")
    assert env.reset()[1]["shortest"] == run.shortest
    results = [env.step(action) for action in run.actions]
    assert sum(result[1] for result in results) == -(run.moves + run.bumps)
    assert [result[2] for result in results] == [False] * (len(results) - 1) + [True]


def test_a_game_plays_the_engines_training_episodes():
    env, batch, random = gymnasium.make(BANANA), Batch(load_game("banana"), 1), np.random.default_rng(0)
    key, earned = int(np.random.default_rng(5).integers(2**63)), []
    assert (env.observation_space.shape, env.action_space.n) == ((37,), 4)
    for episode in range(2):
        batch.begin(batch.slots, key, TRAINING, episode)
        observation, info = env.reset(seed=None if episode else 5)
        for step, action in enumerate(random.choice([0, 0, 0, 2], 300)):
            assert (observation == batch.table.observations[0, 0]).all()
            assert info == {"score": sum(earned[300 * episode :]), "steps": step}
            observation, reward, terminated, truncated, info = env.step(action)
            batch.step(batch.slots, np.array([[action]]))
            assert (reward, terminated, truncated) == (batch.table.rewards[0, 0], False, step == 299)
            earned.append(reward)
    assert {-1, 0, 1} <= set(earned)


@pytest.mark.parametrize(
    ("name", "settings", "steps", "least_endings"),
    [
        (NAME, {"size": 4, "max_steps": 12, "sensor": "count", "view": 3}, 120, 100),
        (NAME, {"size": "3x5", "max_steps": 6, "ends": "random", "solvable": False, "view": None}, 120, 100),
        (NAME, {"map": SPLIT, "max_steps": 4, "ends": "random"}, 120, 100),
        (NAME, {"size": 1}, 120, 100),
        (BANANA, {}, 420, 12),
    ],
)
def test_the_vector_agrees_with_single_environments(name, settings, steps, least_endings):
    native = gymnasium.make_vec(name, 5, **settings)
    singles = gymnasium.make_vec(name, 5, vectorization_mode="sync", **settings)
    assert isinstance(native, NativeVectorEnv)
    assert native.metadata["autoreset_mode"] == singles.metadata["autoreset_mode"]
    assert native.observation_space == singles.observation_space
    assert native.action_space == singles.action_space
    random, endings = np.random.default_rng(0), 0
    for seed in (3, None, [9, 9, None, 2, 1]):
        assert data_equivalence(native.reset(seed=seed), singles.reset(seed=seed), exact=True)
        for step in range(steps):
            actions = random.integers(4, size=5)
            ours = native.step(actions)
            assert data_equivalence(ours, singles.step(actions), exact=True)
            endings += (ours[2] | ours[3]).sum()
            if step % 25 == 0 and step < 120:
                mask = np.array([True, False, False, True, False])
                first, second = (envs.reset(options={"reset_mask": mask})[0] for envs in (native, singles))
                assert data_equivalence(first, second, exact=True)
    assert endings > least_endings


def test_seeds_fix_the_maps_however_many_are_made_ahead(monkeypatch):
    usual = true_maps(80, 7, size=8)
    monkeypatch.setattr(dealer, "LARGEST_HAND", 3)
    assert data_equivalence(usual, true_maps(80, 7, size=8))
    assert len({seen["cells"].tobytes() for seen in usual + true_maps(80, 8, size=8)}) == 160
    for seen in usual:
        regions, _ = ndimage.label(seen["cells"] == 0)
        assert regions[0, 0] == regions[-1, -1] != 0


@pytest.mark.parametrize(("name", "settings"), [(NAME, {"sensor": "full", "size": 8}), (BANANA, {})])
def test_a_generator_put_in_by_the_user_decides_the_episodes(name, settings):
    env = bare(name, **settings)
    first = env.reset(seed=1)
    env.np_random = np.random.default_rng(7)
    assert data_equivalence(second := env.reset(), bare(name, **settings).reset(seed=7))
    assert not data_equivalence(first, second)


@each_arena
def test_a_copy_goes_on_as_the_original_does(name, settings):
    env = gymnasium.make(name, **settings)
    env.reset(seed=0)
    ours, theirs = ([one.step(0), one.step(2), one.reset(), one.step(3)] for one in (copy.deepcopy(env), env))
    assert data_equivalence(ours, theirs, exact=True)


def test_the_maps_of_an_evaluation_are_never_dealt():
    key = int(np.random.default_rng(0).integers(2**63))  # the seed that the generator of maps is given
    tested = {fogwalk.generate_map(i, size=8, seed=s).walls.tobytes() for i in range(10) for s in (0, key)}
    assert not tested & {seen["cells"].tobytes() for seen in true_maps(10, 0, size=8)}


def test_ends_on_a_fixed_map(tmp_path):
    def ends(**settings):
        seen = true_maps(100, 0, **settings)
        return {(int(one["position"][1]), int((one["position"] + one["to_goal"])[1])) for one in seen}

    fogwalk.save_map(SPLIT, tmp_path / "split.txt")
    assert ends(map=tmp_path / "split.txt") == {(0, 4)}
    assert ends(map=SPLIT, goal=(0, 1)) == {(0, 1)}
    assert ends(map=SPLIT, ends="random-start") == {(3, 4)}
    assert ends(map=SPLIT, ends="random") == {(0, 1), (1, 0), (3, 4), (4, 3)}
    assert len(ends(map=SPLIT, ends="random", solvable=False)) == 12
    with pytest.raises(fogwalk.InputError, match="solvable=False"):
        ends(map=fogwalk.GridMap(np.array([[0, 1, 0]]), (0, 0), (0, 2)), ends="random")


def test_a_map_with_no_route_runs_to_a_limit_longer_than_the_first_trail():
    env = GridEnv(map=SPLIT, max_steps=3000)
    assert env.reset()[1]["shortest"] == -1
    results = [env.step(2 * (step % 2)) for step in range(3000)]
    assert [result[2:4] for result in results] == [(False, False)] * 2999 + [(False, True)]
    assert results[-1][0]["visits"].max() == 255


def test_arriving_on_the_last_step_or_before_the_first_terminates():
    env = GridEnv(map=SPLIT, goal=(0, 1), max_steps=1)
    env.reset()
    assert env.step(2)[1:4] == (-1, True, False)
    env = GridEnv(map=SPLIT, goal=(0, 0))
    env.reset()
    observation, *feedback, _ = env.step(2)
    assert (observation["position"].tolist(), feedback) == ([0, 0], [0, True, False])


@each_arena
@pytest.mark.parametrize("make", [bare, partial(gymnasium.make_vec, num_envs=3)], ids=["single", "vector"])
def test_returned_arrays_belong_to_the_caller(make, name, settings):
    env, twin = (make(name, **settings) for _ in range(2))
    kept, copies = [env.reset(seed=0)], [copy.deepcopy(twin.reset(seed=0))]
    for _ in range(8):
        action = env.action_space.sample()
        kept.append(env.step(action))
        copies.append(copy.deepcopy(scribbled := twin.step(action)))
        for array in arrays_in(*scribbled):
            array.fill(1)
    env.reset()
    assert data_equivalence(kept, copies, exact=True)


@pytest.mark.parametrize(("name", "settings", "limit"), [(NAME, {"max_steps": 1}, 1), (BANANA, {}, 300)])
def test_misuse_is_refused_and_changes_nothing(name, settings, limit):
    env, envs = bare(name, **settings), gymnasium.make_vec(name, 2)
    for call in (lambda: env.step(0), lambda: envs.step([0, 0]), bare(name, render_mode="rgb_array").render):
        with pytest.raises(ResetNeeded, match="reset"):
            call()
    env.reset()
    envs.reset()
    for action in (-1, 4, 2**70, 1.0, "1", None, [1], np.array([1, 2])):
        with pytest.raises(fogwalk.InputError, match="no action"):
            env.step(action)
    for actions in (0, [0], [0, 4], [-1, 0], [0.0, 1.0], [[0, 1]], None, np.array([0, 2**63], np.uint64)):
        with pytest.raises(fogwalk.InputError, match="give 2 actions"):
            envs.step(actions)
    for arguments in ({"seed": [1]}, {"seed": -1}, {"options": {"reset_mask": [1]}}, {"options": {"a": 1}}):
        with pytest.raises(fogwalk.InputError):
            envs.reset(**arguments)
    assert envs.step(np.array([0, 1], np.uint8))[4]["steps"].tolist() == [1, 1]
    assert [env.step(np.array(0))[3] for _ in range(limit)] == [False] * (limit - 1) + [True]
    with pytest.raises(ResetNeeded, match="has ended"):
        env.step(0)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"densty": 0.2}, "Did you mean 'density'"),
        ({"density": 2}, "density cannot be 2"),
        ({"seed": 1}, "reset"),
        ({"sensor": "sigt"}, "Did you mean 'sight'"),
        ({"view": 4}, "odd"),
        ({"start": (50, 0)}, "off the map"),
        ({"goal": 3}, "row, col"),
        ({"map": YARD, "size": 9}, "generated maps"),
        ({"map": WALLS}, "GridMap"),
        ({"render_mode": "ansi"}, "rgb_array"),
        ({"num_envs": 0}, "num_envs"),
    ],
)
def test_bad_settings_are_explained(settings, words):
    with pytest.raises(fogwalk.InputError, match=words):
        GridVectorEnv(**settings)


@pytest.mark.parametrize("make", [GameEnv, GameVectorEnv])
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"arena": "banan"}, "Did you mean 'banana'"),
        ({"arena": "dots"}, "parallel_env"),
        ({"arena": "banana", "size": 9}, "takes no 'size'"),
        ({"arena": "banana", "seed": 1}, "reset"),
        ({"arena": "banana", "render_mode": "ansi"}, "rgb_array"),
    ],
)
def test_bad_settings_of_a_game_are_explained(make, settings, words):
    with pytest.raises(fogwalk.InputError, match=words):
        make(**settings)


@each_arena
def test_pictures_follow_each_episode(name, settings):
    envs = gymnasium.make_vec(name, 2, render_mode="rgb_array", **settings)
    env = gymnasium.make(name, render_mode="rgb_array", **settings)
    envs.reset(seed=3)
    env.reset(seed=4)
    action = 2
    before = env.render()
    env.step(action)
    envs.step([action, action])
    assert (before != env.render()).any()
    assert [np.array_equal(frame, env.render()) for frame in envs.render()] == [False, True]


@each_arena
def test_human_mode_draws_in_a_window_until_it_is_closed(name, settings):
    env, offscreen = (bare(name, render_mode=mode, **settings) for mode in ("human", "rgb_array"))
    envs = gymnasium.make_vec(name, 3, render_mode="human", **settings)
    for one in (env, envs, offscreen):
        one.reset(seed=0)
    import pygame

    window = env._screen._window
    assert (pygame.surfarray.array3d(window.get_surface()).swapaxes(0, 1) == offscreen.render()).all()
    pygame.event.post(pygame.event.Event(pygame.WINDOWCLOSE, window=window))
    envs.step([0, 0, 0])
    assert [env.step(0)[4]["steps"] for _ in range(2)] == [1, 2]
    assert env._screen._window is None and envs._screen._window is not None
    envs.close()
    assert envs._screen._window is None


def test_the_manuals_examples_run_without_loading_the_window_or_tensorflow():
    grid, *games = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/gymnasium.md").read_text("utf-8"), re.DOTALL
    )
    check = "import sys; assert not {'pygame', 'tensorflow'} & set(sys.modules)"
    script = "\n".join([grid, "assert terminated", *games, check])
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    score, shortest = re.fullmatch(
        r"return (\S+), shortest route (\d+)\n\(256, 9, 9\)\n\(256, 37\) \S+\n\{'red': \d+, 'yellow': \d+\}\n",
        done.stdout,
    ).groups()
    assert -float(score) >= int(shortest) >= 38
