"""A game for one player as a Gymnasium environment, single and vectorised. `docs/gymnasium.md` is the manual."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from fogwalk.environments.episodes import Arrays, Episodes, Feedback
from fogwalk.environments.interface import Info, NativeVectorEnv, SingleEnv, checked_count
from simulator.errors import InputError, suggestion
from simulator.games import GAMES, load_game
from simulator.games.batch import Batch
from simulator.games.game import Game, Slots
from simulator.maps.recipe import TRAINING


def checked_game(arena: str, settings: Info, several: bool) -> Game:
    """`several` is whether the interface is for several players."""
    if arena not in GAMES:
        raise InputError(f"There is no game {arena!r:.60}. {suggestion(str(arena), GAMES)}")
    game = load_game(arena)
    if several != (len(game.seats) > 1):
        other = "one player. Use gymnasium.make" if several else "several. Use fogwalk.parallel_env"
        raise InputError(f"{game.title} is a game for {other}.")
    for key in settings:
        hint = "Give it to reset(seed=...)." if key == "seed" else "Its only setting is render_mode."
        raise InputError(f"{game.title} takes no '{key}'. {hint}")
    return game


class GameEpisodes(Episodes):
    """`observe` and `step` are for a game of one seat. A single episode is quicker to step through `batch`."""

    def __init__(self, game: Game, size: int) -> None:
        self.name, self.actions, self.size, self.fps = game.title, game.actions, size, game.pace
        self.batch = Batch(game, size)
        self._seeds, self._dealt = [0] * size, [0] * size

    def observation_space(self) -> spaces.Box:
        game = self.batch.game
        return spaces.Box(*game.observation_range, (game.observation_size,), np.float32)

    def seed(self, slot: int, random: np.random.Generator) -> None:
        self._seeds[slot], self._dealt[slot] = int(random.integers(2**63)), 0

    def reset(self, slots: Slots) -> None:
        for slot in slots.tolist():
            self.batch.begin(
                self.batch.slots[slot : slot + 1], self._seeds[slot], TRAINING, self._dealt[slot]
            )
            self._dealt[slot] += 1

    def observe(self) -> tuple[NDArray[np.float32], Arrays]:
        table = self.batch.table
        infos = {"score": table.scores[:, 0].astype(np.int64), "steps": table.steps.astype(np.int64)}
        return table.observations[:, 0].copy(), infos

    def step(self, actions: NDArray[np.int64]) -> tuple[NDArray[np.float32], Feedback, Arrays]:
        ended, table = self.batch.ended, self.batch.table
        running = np.flatnonzero(~ended)
        self.batch.step(running, actions[running, None])
        if len(running) < self.size:
            self.reset(np.flatnonzero(ended))
        feedback = table.rewards[:, 0].astype(np.float64), table.terminated.copy(), table.truncated.copy()
        observations, infos = self.observe()
        return observations, feedback, infos

    def picture(self, slot: int, size: int) -> NDArray[np.uint8]:
        from simulator.games.picture import picture

        return picture(self.batch, slot, size=size)


def seat_info(batch: Batch, seat: int) -> Info:
    """In a batch of one."""
    return {"score": batch.table.scores.item(seat), "steps": batch.table.steps.item()}


class GameEnv(SingleEnv):
    def __init__(self, arena: str, render_mode: str | None = None, **settings: Any) -> None:
        episodes = GameEpisodes(checked_game(arena, settings, several=False), 1)
        super().__init__(episodes, render_mode)
        self._batch, self._action = episodes.batch, np.zeros((1, 1), np.int64)

    def step(self, action: Any) -> tuple[NDArray[np.float32], float, bool, bool, Info]:
        self._need_running()
        self._action[0, 0] = self._checked(action)
        batch, table = self._batch, self._batch.table
        batch.step(batch.slots, self._action)
        terminated, truncated = table.terminated.item(), table.truncated.item()
        self._running = not (terminated or truncated)
        self._show()
        return (
            table.observations[0, 0].copy(),
            table.rewards.item(),
            terminated,
            truncated,
            seat_info(batch, 0),
        )


class GameVectorEnv(NativeVectorEnv):
    def __init__(
        self, num_envs: int = 1, *, arena: str, render_mode: str | None = None, **settings: Any
    ) -> None:
        game = checked_game(arena, settings, several=False)
        super().__init__(GameEpisodes(game, checked_count(game.title, num_envs)), render_mode)
