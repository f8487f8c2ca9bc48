"""The PettingZoo environment, against that library's own checks and the engine."""

import copy
import warnings

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.utils import parallel_to_aec

import fogwalk
from simulator.games import load_game
from simulator.games.batch import Batch
from simulator.maps.recipe import TRAINING

LEFT, UP, RIGHT, DOWN = range(4)
APART = {"red": LEFT, "yellow": RIGHT}


@pytest.mark.filterwarnings(
    "ignore:The old environment creation API"
)  # the checks import one of its own games
def test_pettingzoos_checks_pass_with_no_warning():
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        parallel_api_test(fogwalk.parallel_env("dots"), num_cycles=1001)
        parallel_seed_test(lambda: fogwalk.parallel_env("dots"))
        turns = parallel_to_aec(fogwalk.parallel_env("dots"))
        turns.reset(seed=0)
        for agent in turns.agent_iter():
            turns.step(None if any(turns.last()[2:4]) else APART[agent])
        assert turns.agents == []


def test_it_plays_the_engines_training_episodes_to_either_end():
    env, batch = fogwalk.parallel_env("dots"), Batch(load_game("dots"), 1)
    key, table = int(np.random.default_rng(5).integers(2**63)), batch.table
    for episode, colliding in enumerate([True, False]):
        batch.begin(batch.slots, key, TRAINING, episode)
        observations, infos = env.reset(seed=None if episode else 5)
        assert env.agents == env.possible_agents == ["red", "yellow"]
        while env.agents:
            # Both go to the top wall, and then along it.
            actions = [UP, UP] if table.steps[0] < 150 else [RIGHT, LEFT] if colliding else [LEFT, RIGHT]
            observations, rewards, terminations, truncations, infos = env.step(
                {"yellow": actions[1], "red": actions[0]}
            )
            batch.step(batch.slots, np.array([actions]))
            for seat, agent in enumerate(env.possible_agents):
                assert (observations[agent] == table.observations[0, seat]).all()
                assert rewards[agent] == table.rewards[0, seat]
                assert infos[agent] == {"score": table.scores[0, seat], "steps": table.steps[0]}
        assert all(observations[agent] in env.observation_space(agent) for agent in env.possible_agents)
        assert terminations == {"red": colliding, "yellow": colliding}
        assert truncations == {"red": not colliding, "yellow": not colliding}
        assert (infos["red"]["steps"] == 1000) != colliding
        with pytest.raises(ResetNeeded, match="has ended"):
            env.step(APART)


def test_returned_arrays_belong_to_the_caller():
    env, twin = (fogwalk.parallel_env("dots") for _ in range(2))
    kept, copies = [env.reset(seed=0)], [copy.deepcopy(twin.reset(seed=0))]
    for _ in range(3):
        kept.append(env.step(APART))
        copies.append(copy.deepcopy(scribbled := twin.step(APART)))
        scribbled[0]["red"].fill(0)
    env.reset()
    assert data_equivalence(kept, copies, exact=True)


def test_misuse_is_refused_and_changes_nothing():
    env = fogwalk.parallel_env("dots")
    with pytest.raises(ResetNeeded, match="before step"):
        env.step(APART)
    env.reset()
    for actions in (None, [0, 0], {}, {"red": 0}, {"red": 0, "blue": 0}, APART | {"blue": 0}):
        with pytest.raises(fogwalk.InputError, match="each of red, yellow"):
            env.step(actions)
    for action in (-1, 4, 1.0, None):
        with pytest.raises(fogwalk.InputError, match=r"no action. Give 0 \(left\)"):
            env.step(APART | {"yellow": action})
    assert env.step({"red": np.uint8(0), "yellow": np.array(3)})[4]["red"]["steps"] == 1
    for arena, words in (("dot", "Did you mean 'dots'"), ("banana", "gymnasium.make")):
        with pytest.raises(fogwalk.InputError, match=words):
            fogwalk.parallel_env(arena)


def test_the_window_shows_the_picture_of_each_step():
    env, offscreen = (fogwalk.parallel_env("dots", render_mode=mode) for mode in ("human", "rgb_array"))
    for one in (env, offscreen):
        one.reset(seed=0)
    before = offscreen.render()
    for one in (env, offscreen):
        one.step(APART)
    import pygame

    shown = pygame.surfarray.array3d(env._screen._window.get_surface()).swapaxes(0, 1)
    assert (shown == offscreen.render()).all() and (shown != before).any()
    env.close()
    assert env._screen._window is None
