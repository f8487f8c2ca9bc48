import gc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.games.prepared.dots import prepare
from agents.games.recall import Recall
from agents.games.task import GameTask
from agents.networks.model import load_model
from agents.qlearning.replay import Replay
from agents.qlearning.task import Task
from agents.qlearning.trainer import QCourse, project
from agents.training import rounds, tf_setup
from fogwalk.config import load_config
from simulator.games import load_game
from simulator.games.batch import Batch

PLAIN = {"double": False, "dueling": False, "prioritised": False, "n_step": 1}
SMALL = {"dense": [32], "environments": 16, "warm_up": 64, "update_every": 16, "batch": 64, "rounds": 2}
TINY = (
    "--set",
    "dqn={steps: 1500, warm_up: 300, rounds: 3, dense: [16], validation_episodes: 5}",
    "--workers",
    1,
)


def settings(**changes):
    return load_config(overrides=[("test", {"dqn": changes})]).dqn


class Corridor(Task):
    """Three places. Action 0 quits for 0.3; action 1 walks on, and off the end pays 1. In the last
    place, action 2 waits for 0.2; it is illegal elsewhere, where it would pay 5. Time runs out after two steps."""

    seats, actions, shapes = 1, 3, {"place": (3,)}

    def __init__(self):
        self.place, self.steps, self.rng = np.zeros(16, int), np.zeros(16, int), np.random.default_rng(0)

    def start_round(self, index):
        return np.arange(16)

    def begin(self, slots):
        self.place[slots], self.steps[slots] = self.rng.integers(3, size=len(slots)), 0

    def see(self, slots):
        legal = np.ones((len(slots), 1, 3), bool)
        legal[:, 0, 2] = self.place[slots] == 2
        return np.eye(3, dtype=np.float32)[self.place[slots], None], legal

    def step(self, actions):
        action, last = actions[:, 0], self.place == 2
        rewards = np.choose(action, [0.3, last * 1.0, np.where(last, 0.2, 5)])
        terminated = (action == 0) | (action == 1) & last
        self.place += (action == 1) & ~last
        self.steps += 1
        return rewards[:, None], terminated, (self.steps == 2) & ~terminated

    def figures(self, networks):
        return {}


@pytest.mark.parametrize(
    "switches",
    [
        {"loss": "squared", "reward_scale": 3},
        {"double": True, "dueling": True, "prioritised": True, "head": 16},
        {"categorical": True, "atoms": 31, "return_range": [0, 3], "dueling": True, "reward_scale": 2},
    ],
    ids=["plain", "extended", "categorical"],
)
def test_it_learns_the_known_values_of_a_corridor(switches):
    """Waiting for ever is worth 0.2 / (1 - 0.9) = 2, which shows only if a time limit is no true end."""
    tf_setup.start(1, 0)
    rates = {"steps": 9600, "learning_rate": 0.01, "target_blend": 0.3, "discount": 0.9, "epsilon_floor": 1}
    course = QCourse(Corridor(), settings(**PLAIN | SMALL | rates | switches | {"rounds": 8}), 0)
    for index in range(8):
        course.run_round(index)
    values = course.learners[0].values(np.eye(3, dtype=np.float32))
    assert values[:, :2] == pytest.approx(np.array([[0.3, 1.62], [0.3, 1.8], [0.3, 1]]), abs=0.06)
    assert values[2, 2] == pytest.approx(2, abs=0.06)


def test_noise_explores_in_training_and_is_absent_in_play():
    tf_setup.start(1, 0)
    course = QCourse(Corridor(), settings(**SMALL, noisy=True, dropout=0.2), 0)
    (learner,), rng, states = course.learners, np.random.default_rng(0), np.eye(3, dtype=np.float32)
    learner.replay.arrive(np.arange(16), states[0], True)
    assert {action for _ in range(5) for action in learner.act(0, rng)} == {0, 1, 2}
    assert (learner.values(states) == learner.values(states)).all()


def filled(episodes, capacity=64):
    """Each episode is (rewards, whether it truly ended). A state's one input is its number."""
    replay, slot, state = Replay(capacity, 1, 1, 2), np.array([0]), 0
    for rewards, terminated in episodes:
        replay.arrive(slot, state, True)
        for step, reward in enumerate(rewards, 1):
            replay.acted(np.array([1]), np.array([reward]), np.array([terminated and step == len(rewards)]))
            replay.arrive(slot, state + step, True)
        state += len(rewards) + 1
    return replay


def drawn(replay, n_step):
    sample = replay.sample(400, n_step, 0.5, 1, np.random.default_rng(0))[1]
    rows = zip(sample.inputs[:, 0], sample.returns, sample.discounts, sample.later[:, 0], strict=True)
    return {state: tuple(rest) for state, *rest in rows}


def test_it_bootstraps_at_a_time_limit_and_not_at_a_true_end():
    assert drawn(filled([([1, 2, 4], True), ([8, 16], False)]), n_step=2) == {
        0: (2, 0.25, 2),
        1: (4, 0, 3),
        2: (4, 0, 3),
        4: (16, 0.25, 6),
        5: (16, 0.5, 6),
    }


@given(
    st.lists(
        st.tuples(st.lists(st.integers(-8, 8), min_size=1, max_size=9), st.booleans()), min_size=1, max_size=8
    ),
    st.integers(1, 5),
    st.integers(4, 40),
)
def test_a_ring_gives_the_returns_of_the_newest_steps(episodes, n_step, capacity):
    wanted, state = {}, 0
    for rewards, terminated in episodes:
        for step in range(len(rewards)):
            part = rewards[step : step + n_step]
            over = terminated and step + n_step >= len(rewards)
            total = sum(reward / 2**k for k, reward in enumerate(part))
            wanted[state + step] = (total, 0 if over else 0.5 ** len(part), state + step + len(part))
        state += len(rewards) + 1
    kept = {key: value for key, value in wanted.items() if key >= state - capacity}
    assert drawn(filled(episodes, capacity), n_step) == kept


def test_replay_samples_in_proportion_to_priority():
    replay, priorities, rng = (
        filled([([0] * 5, True)]),
        np.array([1, 2, 3, 4, 10.0]),
        np.random.default_rng(0),
    )
    replay.prioritise(np.arange(5), priorities)
    leaves = np.concatenate([replay.sample(3, 1, 1, 1, rng)[0] for _ in range(3000)])
    assert np.bincount(leaves) / len(leaves) == pytest.approx(priorities / 20, abs=0.012)
    leaves, sample = replay.sample(200, 1, 1, 1, rng)
    assert np.bincount(leaves, sample.weights) == pytest.approx(40, rel=0.02)  # weights undo the bias


def test_the_projection_matches_a_case_worked_by_hand():
    chances = np.tile(np.float32([0.1, 0.2, 0.3, 0.4]), (3, 1))
    returns, discounts = np.float32([1, 5, 4.5]), np.float32([0.5, 1, 0])
    projected = project(chances, returns, discounts, np.float32([0, 2, 4, 6])).numpy()
    assert projected[0] == pytest.approx([0.05, 0.05 + 0.2 + 0.15, 0.15 + 0.4, 0])  # to 1, 2, 3, 4
    assert projected[1] == pytest.approx([0, 0, 0.05, 0.95])  # to 5, and past the top
    assert projected[2] == pytest.approx([0, 0, 0.75, 0.25])  # a true end: all to 4.5


def test_frames_stack_newest_first_and_never_cross_episodes():
    recall, slots = Recall(load_game("banana"), settings(frames=3, previous_action=True)), np.array([2])
    seen = [
        recall.see(slots, np.full((1, 37), value), np.array([last]))[0]
        for value, last in ((1, -1), (2, 3), (3, 0), (4, -1))
    ]
    assert [list(row[:111:37]) for row in seen] == [[1, 1, 1], [2, 1, 1], [3, 2, 1], [4, 4, 4]]
    assert [list(row[111:]) for row in seen] == [[0, 0, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 0, 0]]


def test_prepared_inputs_show_a_lead_of_one_dot_and_do_not_depend_on_the_batch():
    batch = Batch(load_game("dots"), 70)
    batch.begin(batch.slots, 0, 1, 0)
    batch.world.mass[:3] = [[31, 30], [30, 30], [30, 31]]
    batch.game.observe(batch.world, batch.table, batch.slots)
    seen = batch.table.observations[:, 0]
    prepared = prepare(seen)
    assert prepared[0, -1] > 0.7 and prepared[1, -1] == 0 and prepared[2, -1] < -0.7
    assert prepared[:, :360].sum(axis=1) == pytest.approx((1 - seen[:, :360]).sum(axis=1), rel=0.01)
    assert (np.concatenate([prepare(row[None]) for row in seen]) == prepared).all()


def test_in_sparring_the_baseline_takes_one_seat_and_its_moves_are_learned_from():
    game = load_game("dots")
    task = GameTask(game, settings(environments=40, sparring=0.5, hold=3, step_reward=False), 0)
    task.begin(slots := task.start_round(0))
    seen, actions = task.batch.table.observations.copy(), np.zeros((40, 2), np.int64)
    rewards = task.step(actions)[0]
    for seat, own in enumerate((slots[:10], slots[10:20])):
        degrees = np.radians(seen[own, seat, :360].argmin(axis=1))
        moves = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])[actions[own, seat]]
        assert (moves[:, 0] * np.cos(degrees) + moves[:, 1] * np.sin(degrees) > 0.7).all()
        assert not actions[np.setdiff1d(slots, own), seat].any()
    assert (task.batch.table.steps == 3).all()
    assert rewards == pytest.approx(0.01 * task.batch.table.scores, abs=1e-6)


def test_a_restored_course_goes_on_as_the_first_would_have():
    changes = SMALL | {"steps": 640, "frames": 2, "prioritised": True, "validation_episodes": 2}
    first, second = (
        QCourse(GameTask(load_game("banana"), dqn, 0), dqn, 0) for dqn in [settings(**changes)] * 2
    )
    first.run_round(0)
    second.restore(first.snapshot(), 1)
    assert first.run_round(1) == second.run_round(1)


@pytest.mark.slow
def test_a_finished_training_lets_go_of_its_replay(job):
    job("--train", "banana-dqn", *TINY, "--set", "dqn.environments=7", out="run")
    assert not [kept for kept in gc.get_objects() if type(kept) is Replay and len(kept.slots) == 7]


@pytest.mark.slow
def test_an_interrupted_training_resumes_to_the_same_model(job, monkeypatch):
    words = (
        "--train",
        "dots-yellow",
        *TINY,
        "--set",
        "dqn={frames: 2, hold: 1, noisy: true, prioritised: true}",
    )
    job(*words, out="whole")
    save = rounds.save_arrays

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(rounds, "save_arrays", save_and_stop)
        job(*words, out="broken", status=130)
    checkpoint = Path("broken/checkpoint.npz")
    saved = checkpoint.read_bytes()
    checkpoint.write_bytes(saved[: len(saved) // 2])
    assert "cut off" in job(*words, "--resume", out="broken", status=2).err
    checkpoint.write_bytes(saved)
    job(*words, "--resume", out="broken")
    for place, seat in (("", "yellow"), ("dots-red", "red")):
        whole, resumed = (load_model(Path(run, place), "dots").card for run in ("whole", "broken"))
        assert (resumed.seat, resumed.scores) == (seat, whole.scores)
    errors = [
        [line.split(",")[6] for line in Path(run, "history.csv").read_text().split()]
        for run in ("whole", "broken")
    ]
    assert errors[0] == errors[1]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("--train", "banana-dqn", "--arena", "dots"), "plays in the banana arena"),
        (("--train", "banana-dqn", "--preset", "imitation"), "another kind of training"),
        (("--train", "banana-dqn", "--size", "20"), "is for the grid"),
        (("--train", "scripted", "--arena", "banana"), "not a network"),
        (("--train", "banana-dqn", "--set", "dqn.return_range=[3,1]"), "lowest return"),
        (("--train", "banana-dqn", "--set", "dqn.fixed_maps=5"), "is for the grid"),
        (("--train", "dots-red", "--set", "dqn.frames=2"), "Set dqn.hold or dqn.frames to 1"),
        (("--train", "banana-dqn", "--set", "dqn.sparring=0.5"), "needs an opponent"),
        (("--train", "banana-dqn", "--set", "dqn.inputs=prepared"), "set dqn.inputs to observation"),
        (("--train", "dots-red", "--set", "dqn.replay=9000000"), "Lower dqn.replay"),
        (("--eval", "1", "--agents", "banana-dqn"), "Give --arena banana"),
        (("--eval", "1", "--arena", "bananas"), "banana"),
    ],
)
def test_a_mistake_gets_a_plain_message_and_leaves_nothing(job, words, said):
    assert said in job(*words, out="run", status=2).err
    assert not Path("run").exists()


def test_the_published_presets_are_the_published_recipes():
    banana, dots = (load_config(preset="published", trainee=name).dqn for name in ("banana-dqn", "dots-red"))
    assert banana.epsilon(100 * 300) == pytest.approx(0.995**100, rel=0.01)
    assert dots.epsilon(100 * 1000) == pytest.approx(np.exp(-1), rel=0.01)
    assert (dots.dense, dots.dueling, dots.head, dots.frames, dots.previous_action) == (
        [1024, 1024],
        False,
        0,
        1,
        False,
    )
