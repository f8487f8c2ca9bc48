import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import STEPS, cells_of, grid_of, grids, position_of, walk

import fogwalk
from agents.networks.memo import MemoScorer
from agents.networks.published import Published
from agents.networks.runtime import Runtime
from agents.networks.scout import Scout
from agents.networks.window import Window
from fogwalk import resources
from fogwalk.config import load_config
from fogwalk.roster import resolve
from simulator.grid.episodes import Episode, play
from simulator.grid.state import LEFT, RIGHT, Sensor, as_grid
from simulator.maps.generate import generate

CONFIG = load_config()
NETWORKS = [name for name, entry in CONFIG.roster.items() if entry.policy == "network"]


def test_the_published_encoding_step_by_step():
    grid, counted = fogwalk.generate_map(seed=2), np.zeros((50, 50))
    for episode, action in walk(grid, resolve(["p2-teacher"], CONFIG)[0].build()):
        row, col = position_of(episode)
        counted[row, col] += 1
        blocked = np.pad(cells_of(episode) == 1, 2, constant_values=True)[row : row + 5, col : col + 5]
        local = np.pad(counted, 2)[row : row + 5, col : col + 5]
        seen = {
            name: array[0, ..., 0]
            for name, array in Published(True).observe(episode.known, episode.slots).items()
        }
        assert np.array_equal(seen["grid"], cells_of(episode) / 2)
        assert np.argwhere(seen["position"]).tolist() == [[row, col]]
        assert np.array_equal(seen["local"], np.where(blocked, local.max() + 4, local))
        assert np.array_equal(seen["sense"], as_grid(episode.known, episode.known.counts[0]) / 8)
        counted[row, col] += grid.walls[row + STEPS[action][0], col + STEPS[action][1]]
    assert episode.known.bumps[0] > 20


@pytest.mark.parametrize("encoding", [Published(True), Window(9, True), Scout(True)], ids=type)
@pytest.mark.parametrize("size", ["50", "7x31", "90x60"])
def test_a_mirrored_map_looks_the_same(encoding, size):
    grid = fogwalk.generate_map(size=size, density=0.2)
    rows, cols = grid.shape
    mirrored = fogwalk.GridMap(grid.walls[::-1, ::-1], (rows - 1, cols - 1), (0, 0))
    actions = fogwalk.run("p2-teacher", grid).actions
    plain, turned = Episode(grid, Sensor.COUNT), Episode(mirrored, Sensor.COUNT)
    for action in actions:
        for name, array in encoding.observe(plain.known, plain.slots).items():
            assert np.allclose(array, encoding.observe(turned.known, turned.slots)[name], atol=1e-6)
        plain.step(action)
        turned.step(action ^ 2)


def test_a_small_map_is_padded_with_walls_and_a_far_goal_keeps_its_direction():
    small = Episode(grid_of(["00", "10"]), Sensor.SIGHT)
    frame = Published(False).observe(small.known, small.slots)["grid"][0, ..., 0]
    assert frame[48:, 48:].tolist() == [[0, 0], [0.5, 0]]
    assert (frame[:48] == 0.5).all()
    large = Episode(grid_of(["0" * 99] * 197), Sensor.SIGHT)
    assert np.argwhere(
        Published(False).observe(large.known, large.slots)["position"][0, ..., 0]
    ).tolist() == [[0, 25]]


def test_the_window_by_hand():
    episode = Episode(grid_of(["001", "000"]), Sensor.SIGHT)
    episode.step(2)
    window = Window(3, False).observe(episode.known, episode.slots)["window"][0, ..., 0]
    assert window.tolist() == [[1, 1, 1], [4, 2, 1], [0, 0, 3]]


@given(grids(70), st.sampled_from(NETWORKS))
def test_networks_run_on_any_map_and_never_try_a_known_wall(grid, name):
    for episode, action in walk(grid, resolve([name], CONFIG)[0].build(), limit=25):
        row, col = position_of(episode)
        blocked = np.pad(cells_of(episode) == 1, 1, constant_values=True)
        legal = [
            way for way, (down, right) in enumerate(STEPS) if not blocked[row + 1 + down, col + 1 + right]
        ]
        assert action in (legal or [-1])


@pytest.mark.parametrize("name", NETWORKS)
def test_shipped_networks_solve_and_batching_changes_nothing(name):
    (spec,), (maps, _) = resolve([name], CONFIG), generate(CONFIG.recipe(), 77, 0, 70)
    together = play(maps, spec.build())
    assert (together.outcome == 1).sum() >= 68
    for index in (0, 69):
        assert fogwalk.run(name, maps.grid(index)).actions.tolist() == together.actions(index).tolist()


def test_explained_probabilities_favour_the_move_taken():
    agent, grid = resolve(["p1-scout"], CONFIG)[0].build(), fogwalk.generate_map(ends="random", seed=3)
    for episode, action in walk(grid, agent):
        probabilities = agent.explain(episode.known, 0).probabilities
        assert (probabilities.argmax(), probabilities.sum()) == (action, pytest.approx(1))


def test_results_outside_training_are_marked():
    assert not fogwalk.run("p1-nn", fogwalk.generate_map()).outside_training
    assert fogwalk.run("p1-nn", fogwalk.generate_map(size=20)).outside_training
    assert fogwalk.run("p1-nn", fogwalk.generate_map(goal=(20, 20))).outside_training
    assert not fogwalk.run("p1-teacher", fogwalk.generate_map(size=20)).outside_training


def test_the_rescue_is_off_by_default_legal_and_counted():
    walled_in = grid_of(["0000", "0000", "0011", "0010"])
    (plain,) = fogwalk.evaluate("p1-nn", [walled_in], max_steps=300).episodes
    (rescued,) = fogwalk.evaluate("p1-nn", [walled_in], max_steps=300, rescue=True).episodes
    assert plain["rescues"] is None
    assert 10 < rescued["rescues"] <= 30
    assert rescued["bumps"] == 0
    paths = [
        fogwalk.run("p1-nn", walled_in, max_steps=300, rescue=True, seed=seed).path.tolist()
        for seed in (0, 0, 1)
    ]
    assert paths[0] == paths[1] != paths[2]


@pytest.mark.parametrize("file", ["model.tflite", "card.yaml"])
@pytest.mark.parametrize("share", [0, 0.3, 0.97])
def test_a_cut_off_model_is_refused(job, tmp_path, file, share):
    path = shutil.copytree(resources.MODELS / "p1-nn", tmp_path / "mine") / file
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    assert "mine" in job("--eval", 1, "--agents", "mine", status=2).err


def test_shipped_models_have_cards_and_stay_small():
    for name in (name for name, entry in CONFIG.roster.items() if entry.network):
        card = resolve([name], CONFIG)[0].model.card
        assert card.command.startswith(f"fogwalk --headless --train {name}")
        assert card.network == CONFIG.roster[name].network
    assert sum(path.stat().st_size for path in resources.MODELS.rglob("*")) < 25e6


def test_a_writer_that_keeps_its_first_arguments_does_not_stop_the_runtime():
    """Numba keeps them when it compiles, until the next garbage collection."""
    encoding, kept = Published(False), []
    runtime = Runtime(resolve(["p1-nn"], CONFIG)[0].model.weights, encoding.shapes, 1)
    episode = Episode(grid_of(["00"]), Sensor.SIGHT)

    def write(part, out):
        kept[:] = kept or out
        encoding.write(episode.known, episode.slots, out)

    assert runtime.run(1, write).shape == (1, 4)


PUBLISHED = [name for name in NETWORKS if CONFIG.roster[name].network.inputs == "published"]


@pytest.mark.parametrize("name", PUBLISHED)
def test_remembered_branches_give_the_whole_networks_scores_bit_for_bit(name):
    """Slots pass from map to map, so nothing that is kept may outlive its input."""
    (spec,) = resolve([name], CONFIG)
    agent = spec.build()
    whole = Runtime(spec.model.weights, agent.encoding.shapes, 64)
    remembered = MemoScorer(spec.model.weights, spec.sensor.counts, 70)

    def checked(known, slots):
        scores = remembered(known, slots)
        wanted = whole.run(len(slots), lambda part, out: agent.encoding.write(known, slots[part], out))
        assert scores.tobytes() == wanted.tobytes()
        return scores

    agent.score = checked
    for size, ends, count in (("50", "corners", 7), ("12x9", "random", 70), ("70x90", "random", 3)):
        recipe = CONFIG.with_values("a test", {"size": size, "ends": ends}).recipe()
        play(generate(recipe, 5, 0, count)[0], agent, 60)


def test_a_branch_runs_only_on_an_input_that_is_new_to_it(monkeypatch):
    score = MemoScorer(resolve(["p2-nn"], CONFIG)[0].model.weights, counts=True, slots=1)
    episode = Episode(grid_of(["0000", "0000"]), Sensor.COUNT)
    run, runs = Runtime.run, []
    monkeypatch.setattr(Runtime, "run", lambda *arguments: runs.append(1) or run(*arguments))
    branches_run = []
    for action in (RIGHT, LEFT, RIGHT, LEFT):
        runs.clear()
        score(episode.known, episode.slots)
        branches_run.append(len(runs) - 1)  # the trunk always runs
        episode.step(action)
    assert branches_run == [3, 3, 0, 0]
