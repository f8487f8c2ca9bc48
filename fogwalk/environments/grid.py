"""`Fogwalk/Grid-v0`, single and vectorised. `docs/gymnasium.md` is the manual."""

from typing import Any

import numpy as np

from fogwalk.environments.batch import Batch
from fogwalk.environments.episodes import Arrays
from fogwalk.environments.interface import Info, NativeVectorEnv, SingleEnv, checked_count
from fogwalk.environments.task import NAME, make_task


class GridEnv(SingleEnv):
    """Cross a grid that is seen only through a sensor. Each step costs 1: the return is minus the steps."""

    def __init__(self, render_mode: str | None = None, **settings: Any) -> None:
        super().__init__(Batch(make_task(**settings), 1), render_mode)
        self._action = np.zeros(1, np.int64)

    def step(self, action: Any) -> tuple[Arrays, float, bool, bool, Info]:
        self._need_running()
        self._action[0] = self._checked(action)
        observations, feedback, infos = self._episodes.step(self._action)
        reward, terminated, truncated = feedback[0].item(), feedback[1].item(), feedback[2].item()
        self._running = not (terminated or truncated)
        observation, info = self._handed(observations, infos)
        return observation, reward, terminated, truncated, info


class GridVectorEnv(NativeVectorEnv):
    def __init__(self, num_envs: int = 1, render_mode: str | None = None, **settings: Any) -> None:
        super().__init__(Batch(make_task(**settings), checked_count(NAME, num_envs)), render_mode)
