from pathlib import Path

import numpy as np
import pytest
from reference import STEPS

import fogwalk
from agents.training import replay
from fogwalk.config import load_config
from fogwalk.jobs.pieces import MapFlags
from fogwalk.jobs.replay import load_episode
from fogwalk.jobs.trainees import trainee_for
from simulator.grid.chunks import chunk_paths


@pytest.fixture
def data(job):
    job("--collect", 6, "--seed", 3, out="data")
    return Path("data")


@pytest.mark.parametrize("group_bytes", [2**28, 2**21], ids=["whole", "in small groups"])
def test_arrays_hold_the_teachers_decisions_in_order(data, monkeypatch, group_bytes):
    monkeypatch.setattr(replay, "GROUP_BYTES", group_bytes)
    dataset = fogwalk.load_dataset(data, "p2-teacher")
    arrays = dataset.arrays()
    assert {name: array.shape[1:] for name, array in arrays.items()} == {
        **dict.fromkeys(("grid", "position", "sense"), (50, 50)),
        **{"local": (5, 5), "action": (4,), "episode": ()},
    }
    assert len(arrays["action"]) == len(dataset)
    for episode in range(6):
        grid, rows = load_episode(data, episode)[0], np.flatnonzero(arrays["episode"] == episode)
        actions, here = fogwalk.run("p2-teacher", grid).actions, (0, 0)
        assert arrays["action"][rows].argmax(axis=1).tolist() == actions.tolist()
        for row, action in zip(rows, actions, strict=True):
            assert arrays["position"][row][here] == 1
            target = (here[0] + STEPS[action][0], here[1] + STEPS[action][1])
            here = here if grid.walls[target] else target


def test_a_dataset_is_small_and_holds_no_evaluation_map(job, data):
    assert "sense" not in fogwalk.load_dataset(data).arrays()
    assert load_episode(data, 0)[0] != fogwalk.generate_map(0, seed=3)
    job("--collect", 100, "--agents", "p1-teacher", out="more")
    assert sum(path.stat().st_size for path in Path("more").rglob("*")) < 5 * len(
        fogwalk.load_dataset("more")
    )


def test_a_cut_off_dataset_is_refused(job, data):
    (path,) = chunk_paths(data)
    path.write_bytes(path.read_bytes()[:-100])
    assert path.name in job("--train", "p1-nn", "--data", data, status=2).err
    path.unlink()
    assert "cut off" in job("--train", "p1-nn", "--data", data, status=2).err
    job("--collect", 6, "--resume", out=data)
    assert fogwalk.load_dataset(data).episodes == 6


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("maps.starts", np.full((6, 2), 50)),
        ("maps.layout", np.arange(6) + 1),
        ("maps.shape", np.array([6, 4000, 4000])),
        ("agent0.steps", np.full(6, 10**6)),
        ("agent0.outcome", np.full(6, 9)),
        ("about", np.array([{"first": 0}], object)),
        ("version", np.array(2)),
    ],
)
def test_damaged_arrays_never_reach_a_kernel(data, name, value):
    (path,) = chunk_paths(data)
    with np.load(path) as stored:
        arrays = {**stored, name: value}
    np.savez(path, **arrays)
    with pytest.raises(fogwalk.InputError):
        fogwalk.load_dataset(data)


def test_a_dataset_may_not_hold_the_maps_that_training_holds_out(job):
    for name, numbers in (("maps", range(4)), ("others", range(4, 8))):
        Path(name).mkdir()
        for number in numbers:
            np.save(Path(name, f"{number}.npy"), fogwalk.generate_map(number, size=8).walls)
    job("--collect", 8, "--map", "maps", "--agents", "p1-teacher", out="data")
    config = load_config(trainee="p1-nn")
    trainee_for("p1-nn", config, MapFlags(Path("others")), Path("data"))
    with pytest.raises(fogwalk.InputError, match="held out"):
        trainee_for("p1-nn", config, MapFlags(Path("maps")), Path("data"))
