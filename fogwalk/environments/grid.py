"""`Fogwalk/Grid-v0`, single and vectorised. `docs/gymnasium.md` is the manual."""

import operator
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from fogwalk.environments import screen
from fogwalk.environments.batch import Arrays, Batch, observation_space
from fogwalk.environments.task import NAME, is_whole, make_task
from simulator.errors import InputError

Info = dict[str, Any]

_ACTIONS = "0 (left), 1 (up), 2 (right) or 3 (down)"
_METADATA = {"render_modes": screen.MODES, "render_fps": screen.FPS}


def _check_options(options: Info | None, *allowed: str) -> None:
    for key in options or ():
        if key not in allowed:
            raise InputError(f"{NAME}: reset takes no option '{key}'. Give settings when you make it.")


def _checked_action(action: Any) -> int:
    with suppress(TypeError):
        if 0 <= (index := operator.index(action)) < 4:
            return index
    raise InputError(f"{NAME}: {action!r:.60} is no action. Give {_ACTIONS}.")


class _Episodes:
    """What the two environments share: a batch of episodes, and how it is shown."""

    metadata: dict[str, Any]
    render_mode: str | None

    def _open(self, slots: int, render_mode: str | None, settings: Info) -> None:
        self._screen, self._begun = screen.Screen(), False
        self.render_mode = screen.checked_mode(render_mode)
        self._batch = Batch(make_task(**settings), slots)

    def _need_reset(self, doing: str) -> None:
        if not self._begun:
            raise ResetNeeded(f"{NAME}: call reset() before {doing}().")

    def _show(self) -> None:
        if self.render_mode == "human":
            self._pictures()

    def _pictures(self) -> tuple[NDArray[np.uint8], ...] | None:
        if self.render_mode is None:
            gymnasium.logger.warn(f"{NAME}: render() shows nothing. Make it with render_mode='rgb_array'.")
            return None
        self._need_reset("render")
        if self.render_mode == "human":
            self._screen.show(self._batch, self.metadata["render_fps"])
            return None
        return tuple(self._batch.picture(slot, screen.SIZE) for slot in range(len(self._batch.ended)))


class GridEnv(_Episodes, gymnasium.Env):
    """Cross a grid that is seen only through a sensor. Each step costs 1: the return is minus the steps."""

    metadata = _METADATA

    def __init__(self, render_mode: str | None = None, **settings: Any) -> None:
        self._open(1, render_mode, settings)
        self.observation_space = observation_space(self._batch.task)
        self.action_space = spaces.Discrete(4)
        self._slot, self._action = np.zeros((2, 1), np.int64)
        self._dealt_by: np.random.Generator | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Arrays, Info]:
        _check_options(options)
        super().reset(seed=seed)
        self._begun = False
        if self.np_random is not self._dealt_by:  # it was seeded, or the user put in another generator
            self._dealt_by = self.np_random
            self._batch.dealer.seed(0, self.np_random)
        self._batch.begin(self._slot)
        self._begun, self._batch.ended[0] = True, False
        return self._handed(*self._batch.observe())

    def step(self, action: Any) -> tuple[Arrays, float, bool, bool, Info]:
        self._need_reset("step")
        if self._batch.ended[0]:
            raise ResetNeeded(f"{NAME}: the episode has ended. Call reset() to begin another.")
        self._action[0] = _checked_action(action)
        observations, (reward, terminated, truncated), infos = self._batch.step(self._action)
        observation, info = self._handed(observations, infos)
        return observation, reward.item(), terminated.item(), truncated.item(), info

    def _handed(self, observations: Arrays, infos: Arrays) -> tuple[Arrays, Info]:
        self._show()
        info = {key: values[0] if values.ndim > 1 else values.item() for key, values in infos.items()}
        return {key: values[0] for key, values in observations.items()}, info

    def render(self) -> Any:
        pictures = self._pictures()
        return pictures and pictures[0]

    def close(self) -> None:
        self._screen.close()


class GridVectorEnv(_Episodes, VectorEnv):
    """Many episodes stepped by one kernel, with the results of as many `GridEnv` in a `SyncVectorEnv`."""

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, num_envs: int = 1, render_mode: str | None = None, **settings: Any) -> None:
        if not is_whole(num_envs) or num_envs < 1:
            raise InputError(f"{NAME}: num_envs cannot be {num_envs!r:.60}. Give a whole number from 1 up.")
        self.num_envs = int(num_envs)
        self._open(self.num_envs, render_mode, settings)
        self.single_observation_space = observation_space(self._batch.task)
        self.single_action_space = spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Arrays, Info]:
        """One seed gives environment i that seed plus i. `options={"reset_mask": mask}` resets only some."""
        _check_options(options, "reset_mask")
        chosen, seeds = self._chosen(options), self._seeds(seed)
        if is_whole(seed):
            super().reset(seed=seeds[0])
        slots, begun, self._begun = np.flatnonzero(chosen), self._begun, False
        for slot in slots.tolist():
            if seeds[slot] is not None:
                self._batch.dealer.seed(slot, seeding.np_random(seeds[slot])[0])
            elif not begun:
                self._batch.dealer.seed(slot, self.np_random)
        self._batch.begin(slots)
        self._begun, self._batch.ended[slots] = True, False
        return self._handed(*self._batch.observe())

    def _chosen(self, options: Info | None) -> NDArray[np.bool_]:
        if not options:
            return np.ones(self.num_envs, np.bool_)
        mask = np.asarray(options["reset_mask"])
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise InputError(f"{NAME}: reset_mask must be an array of {self.num_envs} booleans.")
        if not (self._begun or mask.all()):
            raise ResetNeeded(f"{NAME}: the first reset() must take in every environment.")
        return mask

    def _seeds(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        seeds = [int(seed) + index for index in range(self.num_envs)] if is_whole(seed) else seed
        if np.shape(seeds) != (self.num_envs,) or not all(
            s is None or (is_whole(s) and s >= 0) for s in seeds
        ):
            raise InputError(f"{NAME}: seed must be a whole number from 0 up, or {self.num_envs} of them.")
        return [None if one is None else int(one) for one in seeds]

    def step(self, actions: Any) -> tuple[Arrays, NDArray, NDArray, NDArray, Info]:
        """An environment that ended on the last step ignores its action, and returns its next first view."""
        self._need_reset("step")
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu" or (actions >> 2).any():
            raise InputError(f"{NAME}: give {self.num_envs} actions, each {_ACTIONS}, not {actions!r:.80}.")
        if self._batch.ended.any():
            self._batch.begin(np.flatnonzero(self._batch.ended))
        observations, feedback, infos = self._batch.step(actions.astype(np.int64))
        observations, info = self._handed(observations, infos)
        return observations, *feedback, info

    def _handed(self, observations: Arrays, infos: Arrays) -> tuple[Arrays, Info]:
        self._show()
        present = np.ones((len(infos), self.num_envs), np.bool_)
        return observations, infos | {f"_{key}": mask for key, mask in zip(infos, present, strict=True)}

    def render(self) -> Any:
        return self._pictures()

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_screen"):  # Gymnasium also closes an environment whose making failed
            self._screen.close()
