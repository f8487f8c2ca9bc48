"""What every environment does alike, whatever its arena: seeding, refusing misuse, and showing itself."""

import operator
from collections.abc import Sequence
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
from fogwalk.environments.episodes import Arrays, Episodes, is_whole
from simulator.errors import InputError

Info = dict[str, Any]

METADATA = {"render_modes": screen.MODES, "render_fps": screen.FPS}


def checked_count(name: str, num_envs: Any) -> int:
    if not is_whole(num_envs) or num_envs < 1:
        raise InputError(f"{name}: num_envs cannot be {num_envs!r:.60}. Give a whole number from 1 up.")
    return int(num_envs)


class _Shown:
    """A batch of episodes, and how it is shown."""

    metadata: dict[str, Any]
    render_mode: str | None

    def _open(self, episodes: Episodes, render_mode: str | None) -> None:
        self._episodes, self._name, self._begun = episodes, episodes.name, False
        self._screen = screen.Screen()
        self.render_mode = screen.checked_mode(self._name, render_mode)
        self.metadata = self.metadata | {"render_fps": episodes.fps}

    def _check_options(self, options: Info | None, *allowed: str) -> None:
        for key in options or ():
            if key not in allowed:
                raise InputError(
                    f"{self._name}: reset takes no option '{key}'. Give settings when you make it."
                )

    def _need_reset(self, doing: str) -> None:
        if not self._begun:
            raise ResetNeeded(f"{self._name}: call reset() before {doing}().")

    def _choices(self) -> str:
        *most, last = (f"{index} ({name})" for index, name in enumerate(self._episodes.actions))
        return f"{', '.join(most)} or {last}"

    def _show(self) -> None:
        if self.render_mode == "human":
            self._pictures()

    def _pictures(self) -> tuple[NDArray[np.uint8], ...] | None:
        if self.render_mode is None:
            gymnasium.logger.warn(
                f"{self._name}: render() shows nothing. Make it with render_mode='rgb_array'."
            )
            return None
        self._need_reset("render")
        if self.render_mode == "human":
            self._screen.show(self._episodes, self.metadata["render_fps"])
            return None
        return tuple(self._episodes.picture(slot, screen.SIZE) for slot in range(self._episodes.size))


class OneEpisode(_Shown):
    """One episode at a time, for Gymnasium or PettingZoo. Whoever steps it keeps `_running` true to it."""

    _running = False
    _dealt_by: np.random.Generator | None = None

    def _begin(self, random: np.random.Generator) -> None:
        self._begun = self._running = False
        if random is not self._dealt_by:  # it was seeded, or the user put in another generator
            self._dealt_by = random
            self._episodes.seed(0, random)
        self._episodes.reset(np.zeros(1, np.int64))
        self._begun = self._running = True

    def _need_running(self) -> None:
        if not self._running:
            self._need_reset("step")
            raise ResetNeeded(f"{self._name}: the episode has ended. Call reset() to begin another.")

    def _checked(self, action: Any) -> int:
        try:
            index = operator.index(action)
        except TypeError:
            index = -1
        if not 0 <= index < len(self._episodes.actions):
            raise InputError(f"{self._name}: {action!r:.60} is no action. Give {self._choices()}.")
        return index

    def render(self) -> Any:
        pictures = self._pictures()
        return pictures and pictures[0]

    def close(self) -> None:
        self._screen.close()


class SingleEnv(OneEpisode, gymnasium.Env):
    metadata = METADATA

    def __init__(self, episodes: Episodes, render_mode: str | None) -> None:
        self._open(episodes, render_mode)
        self.observation_space = episodes.observation_space()
        self.action_space = spaces.Discrete(len(episodes.actions))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        self._check_options(options)
        super().reset(seed=seed)
        self._begin(self.np_random)
        return self._handed(*self._episodes.observe())

    def _handed(self, observations: Any, infos: Arrays) -> tuple[Any, Info]:
        self._show()
        info = {key: values[0] if values.ndim > 1 else values.item() for key, values in infos.items()}
        if isinstance(observations, dict):
            return {key: values[0] for key, values in observations.items()}, info
        return observations[0], info


class NativeVectorEnv(_Shown, VectorEnv):
    """Many episodes stepped together, with the results of as many single environments in a `SyncVectorEnv`."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, episodes: Episodes, render_mode: str | None) -> None:
        self._open(episodes, render_mode)
        self.num_envs = episodes.size
        self.single_observation_space = episodes.observation_space()
        self.single_action_space = spaces.Discrete(len(episodes.actions))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Any, Info]:
        """One seed gives environment i that seed plus i. `options={"reset_mask": mask}` resets only some."""
        self._check_options(options, "reset_mask")
        chosen, seeds = self._chosen(options), self._seeds(seed)
        if is_whole(seed):
            super().reset(seed=seeds[0])
        slots, begun, self._begun = np.flatnonzero(chosen), self._begun, False
        for slot in slots.tolist():
            if seeds[slot] is not None:
                self._episodes.seed(slot, seeding.np_random(seeds[slot])[0])
            elif not begun:
                self._episodes.seed(slot, self.np_random)
        self._episodes.reset(slots)
        self._begun = True
        return self._handed(*self._episodes.observe())

    def _chosen(self, options: Info | None) -> NDArray[np.bool_]:
        if not options:
            return np.ones(self.num_envs, np.bool_)
        mask = np.asarray(options["reset_mask"])
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise InputError(f"{self._name}: reset_mask must be an array of {self.num_envs} booleans.")
        if not (self._begun or mask.all()):
            raise ResetNeeded(f"{self._name}: the first reset() must take in every environment.")
        return mask

    def _seeds(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        seeds = [int(seed) + index for index in range(self.num_envs)] if is_whole(seed) else seed
        if np.shape(seeds) != (self.num_envs,) or not all(
            s is None or (is_whole(s) and s >= 0) for s in seeds
        ):
            raise InputError(
                f"{self._name}: seed must be a whole number from 0 up, or {self.num_envs} of them."
            )
        return [None if one is None else int(one) for one in seeds]

    def step(self, actions: Any) -> tuple[Any, NDArray, NDArray, NDArray, Info]:
        """An environment that ended on the last step ignores its action, and returns its next first view."""
        self._need_reset("step")
        observations, feedback, infos = self._episodes.step(self._checked(actions))
        observations, info = self._handed(observations, infos)
        return observations, *feedback, info

    def _checked(self, actions: Any) -> NDArray[np.int64]:
        actions = np.asarray(actions)
        if actions.shape == (self.num_envs,) and actions.dtype.kind in "iu":
            wide = actions.astype(np.int64)
            if wide.view(np.uint64).max() < len(self._episodes.actions):  # unsigned, a negative one is huge
                return wide
        raise InputError(
            f"{self._name}: give {self.num_envs} actions, each {self._choices()}, not {actions!r:.80}."
        )

    def _handed(self, observations: Any, infos: Arrays) -> tuple[Any, Info]:
        self._show()
        present = np.ones((len(infos), self.num_envs), np.bool_)
        return observations, infos | {f"_{key}": mask for key, mask in zip(infos, present, strict=True)}

    def render(self) -> Any:
        return self._pictures()

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_screen"):  # Gymnasium also closes an environment whose making failed
            self._screen.close()
