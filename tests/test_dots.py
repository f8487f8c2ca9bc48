"""The rules of Dots, on positions worked by hand and against a ray marcher."""

import numpy as np
import pytest
from game_reference import baselines, march
from pytest import approx

from simulator.games import load_game
from simulator.games.batch import Batch
from simulator.maps.recipe import VALIDATION

GAME = load_game("dots")
LEFT, UP, RIGHT, DOWN = range(4)


def position(red=(100, 100), yellow=(500, 400), masses=(1, 1), dots=(), steps=0):
    batch = Batch(GAME, 1)
    world = batch.world
    world.place[0], world.mass[0], world.left[0] = (red, yellow), masses, len(dots)
    world.dots[0, : len(dots)] = np.reshape(dots, (-1, 2))
    batch.table.steps[0] = steps
    batch.load(batch.slots, batch.save(batch.slots))
    return batch


def step(batch, red=RIGHT, yellow=LEFT):
    batch.step(batch.slots, np.array([[red, yellow]]))
    return batch


def dots_left(batch):
    return sorted(map(tuple, batch.world.dots[0, : batch.world.left[0]].tolist()))


def test_a_deal_is_a_hundred_dots_on_the_field_and_two_small_players_apart():
    batch = Batch(GAME, 200)
    batch.begin(batch.slots, 0, VALIDATION, 0)
    place, mass, dots, left = batch.world
    assert (left == 100).all() and (mass == 1).all()
    assert (dots.min((0, 1)).tolist(), dots.max((0, 1)).tolist()) == ([5, 5], [635, 475])
    assert (place.sum(axis=1) == (640, 480)).all() and (place[:, 1, 0] - place[:, 0, 0] > 200).all()
    assert np.linalg.norm(dots[:, None] - place[:, :, None], axis=3).min() >= 11 + 5


@pytest.mark.parametrize(
    ("action", "free", "cornered"),
    [
        (LEFT, [95, 100], [[0, 3], [633, 477]]),
        (UP, [100, 95], [[2, 0], [638, 472]]),
        (RIGHT, [105, 100], [[7, 3], [640, 477]]),
        (DOWN, [100, 105], [[2, 8], [638, 480]]),
    ],
)
def test_four_moves_and_a_centre_that_stays_on_the_field(action, free, cornered):
    assert step(position(), action).world.place[0].tolist() == [free, [495, 400]]
    assert step(position((2, 3), (638, 477)), action, action).world.place[0].tolist() == cornered


def test_speed_at_every_mass():
    # mass / 14 is a half at 7, 21, 35 and 49, and goes to the even number.
    speeds = [5] * 7 + [4] * 13 + [3] * 15 + [2] * 13 + [1] * 53
    for mass, speed in enumerate(speeds, 1):
        place = step(position(masses=(mass, mass))).world.place[0]
        assert (place[0, 0] - 100, 500 - place[1, 0]) == (speed, speed), mass


def test_dots_that_overlap_are_eaten_for_good_and_those_that_only_touch_are_not():
    # Red arrives at (105, 100), and reaches 11 + 5. Yellow arrives at (495, 400).
    dots = [(120, 100), (300, 300), (105, 116), (116, 111), (495, 385), (93, 89)]
    batch = step(position(dots=dots))
    assert dots_left(batch) == [(93, 89), (105, 116), (300, 300)]
    assert (batch.world.mass[0].tolist(), batch.table.scores[0].tolist()) == ([3, 2], [2, 1])
    assert batch.table.rewards[0] == approx([0.019, 0.011])
    assert step(batch).table.scores[0].tolist() == [3, 1]  # (105, 116) is 16.8 away, and red now reaches 18
    assert step(batch).table.rewards[0] == approx([-0.001, 0.001])
    assert dots_left(batch) == [(93, 89), (300, 300)]


def test_the_last_dot_does_not_end_the_game():
    batch = step(position(dots=[(110, 100)]))
    assert dots_left(batch) == [] and not batch.ended[0]


@pytest.mark.parametrize(("masses", "scores"), [((1, 1), [1, 0]), ((2, 1), [1, 0]), ((1, 2), [0, 1])])
def test_a_dot_that_both_reach_goes_to_the_heavier_or_to_red(masses, scores):
    batch = step(position((100, 100), (140, 100), masses, [(120, 100)]))
    assert batch.table.scores[0].tolist() == scores and not batch.ended[0]


@pytest.mark.parametrize(
    ("masses", "scores", "rewards"),
    [
        ((3, 1), [100, 0], [0.999, -0.999]),
        ((2, 2), [100, 0], [0.999, -0.999]),
        ((1, 3), [0, 100], [-1.001, 1.001]),
    ],
)
def test_the_heavier_eats_the_other_and_red_wins_a_tie(masses, scores, rewards):
    # The radii add up to 24, and the players close by 10.
    assert not step(position((100, 100), (134, 100), masses)).ended[0]
    table = step(position((100, 100), (133, 100), masses)).table
    assert (table.scores[0].tolist(), table.terminated[0], table.truncated[0]) == (scores, True, False)
    assert table.rewards[0] == approx(rewards)


def test_a_dot_eaten_on_the_way_in_decides_who_is_heavier():
    table = step(position((100, 100), (130, 100), dots=[(135, 100)])).table
    assert table.scores[0].tolist() == [0, 101]
    assert table.rewards[0] == approx([-1.001, 1.011])


@pytest.mark.parametrize(
    ("mass", "after"), [(1, 1), (10, 10), (11, 10), (33, 32), (34, 32), (67, 64), (100, 97)]
)
def test_a_mass_over_ten_decays_on_every_sixtieth_step(mass, after):
    for steps in (0, 58, 59, 60, 119, 959):
        batch = step(position(masses=(mass, mass), steps=steps))
        assert batch.world.mass[0].tolist() == [after if steps in (59, 119, 959) else mass] * 2
        assert not batch.table.scores.any()


def test_time_runs_out_at_a_thousand_steps_unless_the_game_ends_then():
    assert not step(position(steps=998)).ended[0]
    table = step(position(steps=999)).table
    assert (table.terminated[0], table.truncated[0]) == (False, True)
    table = step(position(yellow=(125, 100), steps=999)).table
    assert (table.terminated[0], table.truncated[0]) == (True, False)


def test_walls_and_radii_are_divided_by_each_players_own_range():
    red, yellow = position((100, 60), (500, 400), (10, 40)).table.observations[0]
    assert red.shape == (366,) and (red[:360] == 1).all() and (yellow[:360] == 1).all()
    assert red[360:] * 120 == approx([100, 60, 540, 420, 20, 50])
    assert yellow[360:] * 150 == approx([500, 400, 140, 80, 50, 20])


@pytest.mark.parametrize(
    ("dot", "degree"), [((350, 200), 0), ((300, 150), 90), ((250, 200), 180), ((300, 250), 270)]
)
def test_a_dot_shortens_the_rays_that_meet_it(dot, degree):
    # From 50 away, a dot spans asin(5 / 50) = 5.7 degrees each way.
    rays = np.roll(position((300, 200), dots=[dot]).table.observations[0, 0, :360], 5 - degree)
    assert np.flatnonzero(rays != 1).tolist() == list(range(11))
    assert rays[[0, 5, 10]] * 111 == approx([47.358, 45, 47.358], abs=1e-3)


def test_sight_ends_a_hundred_beyond_the_radius():
    rays = position((300, 200), dots=[(415, 200), (184, 200)]).table.observations[0, 0]
    assert rays[[0, 180]] == approx([110 / 111, 1])
    rays = position((300, 200), masses=(30, 1), dots=[(444, 200), (155, 200)]).table.observations[0, 0]
    assert rays[[0, 180]] == approx([139 / 140, 1])


def test_the_opponent_is_negative_and_the_nearer_thing_hides_the_farther():
    dots = [(330, 200), (420, 200)]  # one between them, and one behind yellow
    red, yellow = position((300, 200), (380, 200), (1, 20), dots).table.observations[0]
    assert red[0] * 111 == approx(25) and yellow[[180, 0]] * 130 == approx([45, 35])
    assert np.flatnonzero(red < 0).tolist() == [
        *range(10, 23),
        *range(338, 351),
    ]  # asin(5 / 30), asin(30 / 80)
    assert np.flatnonzero(yellow < 0).tolist() == [173, 174, 186, 187]  # asin(5 / 50), asin(11 / 80)
    red, yellow = position((300, 200), (380, 200), (1, 20), dots[1:]).table.observations[0]
    assert (red[0] * 111, yellow[180] * 130) == approx((-50, -69))


@pytest.mark.parametrize("seed", range(6))
def test_rays_match_a_marcher(seed):
    random, stride = np.random.default_rng(seed), 0.25
    masses, red = random.integers(1, 40, 2), random.integers((150, 150), (490, 330))
    apart = (22 + masses.sum() + random.integers(60)) * np.exp(1j * random.uniform(0, 7))
    places = np.array([red, red + np.round([apart.real, apart.imag])], int)
    dots = random.integers(5, (636, 476), (100, 2))
    dots = dots[(np.linalg.norm(dots[:, None] - places, axis=2) >= masses + 15).all(axis=1)]
    for seat, seen in enumerate(position(*places, masses, dots).table.observations[0]):
        discs = np.array([(*places[1 - seat], 10 + masses[1 - seat]), *((x, y, 5) for x, y in dots)], float)
        reach, agreed = masses[seat] + 110, np.zeros(360, bool)
        for swelling in (0, 0.002):  # the marcher can stride over a disc that a ray only grazes
            rays = np.flatnonzero(~agreed)
            far, met = march(places[seat], -np.radians(rays), np.add(discs, (0, 0, swelling)), reach, stride)
            agreed[rays] = abs(np.where(met == 0, -far, far) - seen[rays] * reach) <= stride + 1e-3
        assert agreed.all() and (seen < 0).any()


@pytest.mark.parametrize("seat", [0, 1])
def test_scripted_beats_random_from_either_seat(seat):
    scores = baselines(GAME, np.roll(["scripted", "random"], seat), 40).scores
    assert (scores[:, seat] > scores[:, 1 - seat]).mean() >= 0.95
