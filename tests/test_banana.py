"""The banana collector's rules, on positions worked by hand and against a ray marcher."""

import numpy as np
import pytest
from game_reference import baselines, march
from pytest import approx

from simulator.games import load_game
from simulator.games.batch import Batch
from simulator.maps.recipe import VALIDATION

GAME = load_game("banana")
FORWARD, BACK, TURN_LEFT, TURN_RIGHT = range(4)
DEGREES = np.array([20, 90, 160, 45, 135, 70, 110])
YELLOW, WALL, BLUE, NOTHING = [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]
UP = -90  # y runs down, so facing up, the agent's right is the picture's


def position(place=(25, 40), heading=UP, yellows=(), blues=(), velocity=(0, 0), steps=0):
    """The other bananas lie far outside the walls."""
    batch = Batch(GAME, 1)
    world = batch.world
    world.place[0], world.heading[0], world.velocity[0] = place, np.radians(heading), velocity
    world.bananas[0] = 1000
    world.bananas[0, :, 14 - len(yellows) : 14 + len(blues)] = np.reshape([*yellows, *blues], (-1, 2)).T
    batch.table.steps[0] = steps
    batch.game.observe(batch.world, batch.table, batch.slots)
    return batch


def step(batch, *actions):
    for action in actions:
        batch.step(batch.slots, np.full((len(batch.slots), 1), action))
    return batch


def rays(batch):
    return batch.table.observations[0, 0, :35].reshape(7, 5)


def speeds(batch):
    return batch.table.observations[0, 0, 35:]


@pytest.mark.parametrize(("colour", "flags"), [("yellows", YELLOW), ("blues", BLUE)])
@pytest.mark.parametrize("ray", range(7))
def test_each_ray_flags_a_banana_that_lies_on_it(ray, colour, flags):
    angle = np.radians(DEGREES[ray])
    expected = rays(position())
    expected[ray] = *flags, 9 / 25
    batch = position(**{colour: [(25 + 10 * np.cos(angle), 40 - 10 * np.sin(angle))]})
    assert rays(batch) == approx(expected, abs=1e-6)


def test_rays_meet_walls_within_their_range():
    assert rays(position()).tolist() == [[*NOTHING, 1]] * 7
    seen = rays(position((45, 10)))  # the top wall is 10 ahead, and the right wall 5 aside
    assert seen[:, :4].tolist() == [WALL, WALL, NOTHING, WALL, WALL, WALL, WALL]
    assert seen[:, 4] * 25 == approx([5.321, 10, 25, 7.071, 14.142, 10.642, 10.642], abs=1e-3)
    for heading, distance in ((0, 24), (90, 20), (180, None), (UP, None)):
        assert rays(position((26, 30), heading))[1] == approx(
            [*WALL, distance / 25] if distance else [*NOTHING, 1]
        )


@pytest.mark.parametrize(
    ("yellows", "blues", "seen"),
    [
        ([(25, 30)], [(25, 20)], [*YELLOW, 9 / 25]),
        ([(25, 20)], [(25, 30)], [*BLUE, 9 / 25]),
        ([(25.6, 30)], [], [*YELLOW, 9.2 / 25]),
        ([(26.01, 30)], [(25, 45)], [*NOTHING, 1]),
        ([(25, 14.5)], [], [*YELLOW, 24.5 / 25]),
        ([(25, 13.5)], [], [*NOTHING, 1]),
    ],
)
def test_a_ray_reports_the_first_surface_ahead_and_in_range(yellows, blues, seen):
    assert rays(position(yellows=yellows, blues=blues))[1] == approx(seen, abs=1e-6)


@pytest.mark.parametrize(("action", "sign"), [(FORWARD, 1), (BACK, -1)])
def test_speed_closes_six_tenths_of_the_gap_at_each_step(action, sign):
    batch = position()
    for speed, travelled in ((0.6, 0.6), (0.84, 1.44), (0.936, 2.376)):
        assert speeds(step(batch, action)) == approx([0, sign * speed], abs=1e-6)
        assert batch.world.place[0] == approx([25, 40 - sign * travelled])


@pytest.mark.parametrize(("action", "sign"), [(TURN_RIGHT, 1), (TURN_LEFT, -1)])
def test_a_turn_is_fifteen_degrees_and_the_agent_skids_outwards(action, sign):
    batch = step(position(velocity=(0, -1)), action)
    assert speeds(batch) == approx([-sign * 0.1035, 0.3864], abs=1e-4)
    assert batch.world.place[0] == approx([25, 39.6])
    assert step(position(), *[action] * 6, FORWARD).world.place[0] == approx([25 + sign * 0.6, 40])


def test_a_wall_stops_the_agent_or_lets_it_slide():
    batch = step(position((25, 1)), FORWARD, FORWARD)
    assert batch.world.place[0] == approx([25, 0.8]) and speeds(batch) == approx([0, 0], abs=1e-6)
    batch = step(position((49.2, 25), 60), FORWARD)
    assert batch.world.place[0] == approx([49.2, 25.5196], abs=1e-4)
    assert speeds(batch) == approx([0.2598, 0.45], abs=1e-4)


@pytest.mark.parametrize(
    ("yellows", "blues", "reward"),
    [
        ([(25, 37.7)], [], 1),
        ([], [(25, 37.7)], -1),
        ([(25, 37.5)], [(26.9, 39.4)], 0),
        ([(24, 39), (26, 39)], [], 2),
        ([(24, 39), (26, 39)], [(25, 38)], 1),
    ],
)
def test_touching_a_banana_earns_its_reward_once(yellows, blues, reward):
    batch = step(position(yellows=yellows, blues=blues), FORWARD)  # to (25, 39.4); it reaches 0.8 + 1
    assert (batch.table.rewards[0, 0], batch.table.scores[0, 0]) == (reward, reward)
    step(batch, BACK)
    assert (batch.table.rewards[0, 0], batch.table.scores[0, 0]) == (0, reward)


def test_bananas_appear_and_come_back_anywhere_inside_but_near_the_agent():
    batch = Batch(GAME, 500)
    batch.begin(batch.slots, 0, VALIDATION, 0)
    place, bananas = batch.world.place, batch.world.bananas
    dealt = bananas.copy()
    bananas[:, :, 3] = place
    assert (step(batch, TURN_LEFT).table.rewards == 1).all()
    assert (np.flatnonzero((bananas != dealt).any(axis=(0, 1))) == [3]).all()
    for spread in (dealt, bananas[:, :, 3:4]):
        assert 2 <= spread.min() < 3 and 47 < spread.max() <= 48 and spread.mean() == approx(25, abs=1.5)
        assert np.linalg.norm(spread - place[:, :, None], axis=1).min() >= 4 - 1e-5


def test_an_episode_is_cut_off_at_three_hundred_steps():
    batch = position()
    assert not step(batch, *[TURN_LEFT] * 299).ended[0]
    table = step(batch, TURN_LEFT).table
    assert (table.terminated[0], table.truncated[0]) == (False, True)


def test_rays_match_a_marcher():
    batch, stride, kinds = Batch(GAME, 60), 0.01, set()
    batch.begin(batch.slots, 1, VALIDATION, 0)
    world = step(batch, *np.random.default_rng(0).choice([FORWARD, FORWARD, TURN_LEFT], 20)).world
    huge = 1e7  # a wall, as the rim of a disc
    walls = [(25, -huge, huge), (25, 50 + huge, huge), (-huge, 25, huge), (50 + huge, 25, huge)]
    flags = np.array([YELLOW] * 14 + [BLUE] * 14 + [WALL] * 4 + [NOTHING])
    for slot, seen in enumerate(batch.table.observations[:, 0, :35].reshape(-1, 7, 5)):
        discs = [(x, y, 1) for x, y in world.bananas[slot].T] + walls
        far, met = march(world.place[slot], world.heading[slot] + np.radians(90 - DEGREES), discs, 25, stride)
        assert (seen[:, :4] == flags[met]).all() and seen[:, 4] * 25 == approx(far, abs=1.1 * stride)
        kinds |= set(map(tuple, flags[met]))
    assert len(kinds) == 4


@pytest.mark.parametrize(("policy", "low", "high"), [("random", -0.3, 0.3), ("scripted", 14, 17)])
def test_the_baselines_score_what_the_arena_was_fixed_for(policy, low, high):
    assert low < baselines(GAME, [policy], 400).scores.mean() < high
