"""What holds for every game: declared ranges, episodes that stand alone, and exact replays."""

from functools import cache

import numpy as np
import pytest
from game_reference import baselines

from simulator.games import GAMES, load_game
from simulator.games.batch import Batch
from simulator.maps.recipe import EVALUATION, TRAINING, VALIDATION

pytestmark = pytest.mark.parametrize("game", [load_game(name) for name in GAMES], ids=GAMES)


@cache
def played(game, count=12, first=0):
    return baselines(game, ["scripted"] * len(game.seats), count, seed=3, first=first)


def replay(batch, actions, steps):
    """Yield after each step."""
    for step in steps:
        slots = np.flatnonzero(~batch.ended)
        batch.step(slots, actions[slots, step].astype(np.int64))
        yield


def loaded(game, saved):
    batch = Batch(game, len(saved["steps"]))
    batch.begin(batch.slots, 99, TRAINING, 0)  # none of which may survive
    batch.load(batch.slots, saved)
    return batch


def same(one, other, slots=slice(None)):
    parts = zip(
        (*one.world, *one.table, one.previous), (*other.world, *other.table, other.previous), strict=True
    )
    return all(np.array_equal(ours[slots], theirs[slots]) for ours, theirs in parts)


def test_observations_stay_in_the_declared_range(game):
    batch, (low, high) = loaded(game, played(game).starts), game.observation_range
    held = np.random.default_rng(0).integers(
        len(game.actions), size=(12, game.max_steps // 100, len(game.seats))
    )
    for actions in (played(game).actions, held.repeat(100, axis=1)):  # held keys run into walls and corners
        batch.load(batch.slots, played(game).starts)
        for _ in replay(batch, actions, range(game.max_steps)):
            assert low <= batch.table.observations.min() and batch.table.observations.max() <= high


def test_stored_actions_replay_exactly_from_the_start_or_from_a_save(game):
    original, third = played(game), game.max_steps // 3
    batch = loaded(game, original.starts)
    list(replay(batch, original.actions, range(third)))
    saved = batch.save(batch.slots)
    assert same(batch, loaded(game, saved))
    list(replay(batch, original.actions, range(third, game.max_steps)))
    list(replay(resumed := loaded(game, saved), original.actions, range(third, game.max_steps)))
    assert same(batch, resumed) and batch.ended.all() and original.scores.any()
    for name in ("scores", "steps", "terminated"):
        assert (getattr(batch.table, name) == getattr(original, name)).all()


def test_an_episode_does_not_depend_on_its_batch(game):
    whole, part = played(game), played(game, 2, first=7)
    assert (whole.actions[7:9] == part.actions).all() and (whole.scores[7:9] == part.scores).all()


def test_beginning_again_leaves_no_trace_and_spares_the_other_slots(game):
    used, twin, fresh, slots = *(loaded(game, played(game).starts) for _ in range(2)), Batch(game, 12), [2, 5]
    for batch in (used, twin):
        list(replay(batch, played(game).actions, range(50)))
    for batch in (used, fresh):
        batch.begin(np.array(slots), 4, TRAINING, 10)
    assert same(used, fresh, slots) and same(used, twin, np.delete(used.slots, slots))


def test_every_seed_stream_and_number_deals_another_episode(game):
    batch, dealt = Batch(game, 20), set()
    for seed in (0, 1, 2**63 - 1):
        for stream in (EVALUATION, TRAINING, VALIDATION):
            batch.begin(batch.slots, seed, stream, 0)
            dealt |= {seen.tobytes() for seen in batch.table.observations}
    assert len(dealt) == 180
