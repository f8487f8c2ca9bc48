"""A game as the Q-learning trainer sees it, and the scores by which a trained player is judged."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from agents.games.players import QPlayer, scripted
from agents.games.recall import OBSERVATION, Recall
from agents.qlearning.task import Task, Values
from agents.settings import DQNSettings
from simulator.archive import Arrays, prefixed, section
from simulator.games.batch import Batch
from simulator.games.game import Game, Slots
from simulator.games.player import Player, Turn, play
from simulator.maps.recipe import TRAINING, VALIDATION

_AT_ONCE = 1024


def examine(
    game: Game, player: Player, seat: int, episodes: int, seed: int, first: int = 0
) -> dict[str, float]:
    """Its mean score on validation episodes. Any other seat is scripted, and then also its share of wins."""
    players = [player if other == seat else scripted(game) for other in range(len(game.seats))]
    scores = np.concatenate(
        [
            play(game, players, min(_AT_ONCE, episodes - done), seed, VALIDATION, first + done).scores
            for done in range(0, episodes, _AT_ONCE)
        ]
    )
    figures = {"score": float(scores[:, seat].mean())}
    if len(players) > 1:
        figures["wins"] = float((scores[:, seat] > np.delete(scores, seat, axis=1).max(axis=1)).mean())
    return figures


class GameTask(Task):
    def __init__(self, game: Game, settings: DQNSettings, seed: int) -> None:
        self.game, self.settings, self.seed = game, settings, seed
        self.seats, self.actions = len(game.seats), len(game.actions)
        self.batch, self.begun = Batch(game, settings.environments), 0
        self.recalls = [Recall(game, settings) for _ in game.seats]
        self.shapes = {OBSERVATION: (self.recalls[0].size,)}
        self.left_out = np.array(game.step_rewards, np.float32) * (not settings.step_reward)
        self.finished: list[NDArray[np.int32]] = []  # this round's final scores, where only learners played
        each = int(settings.sparring * settings.environments) // self.seats
        # For each seat, the slots in which it is scripted.
        self.sparring = self.batch.slots[: each * self.seats].reshape(self.seats, each)

    def start_round(self, index: int) -> Slots:
        self.finished = []
        return self.batch.slots[: 0 if index else None]

    def begin(self, slots: Slots) -> None:
        self.batch.begin(slots, self.seed, TRAINING, self.begun)
        self.begun += len(slots)

    def see(self, slots: Slots) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        seen, previous = self.batch.table.observations, self.batch.previous
        inputs = [
            recall.see(slots, seen[slots, seat], previous[slots, seat])
            for seat, recall in enumerate(self.recalls)
        ]
        return np.stack(inputs, axis=1), np.ones((len(slots), self.seats, self.actions), np.bool_)

    def _spar(self, actions: NDArray[np.int64]) -> None:
        batch = self.batch
        rng = np.random.default_rng([self.seed, self.begun, batch.table.steps.sum()])
        for seat, slots in enumerate(self.sparring):
            # It chooses less often, so its rare turns must be likelier.
            luck = rng.random(len(slots)) / self.settings.hold
            turn = Turn(slots, batch.table.observations[slots, seat], batch.previous[slots, seat], luck)
            actions[slots, seat] = scripted(self.game).act(turn)

    def step(self, actions: NDArray[np.int64]) -> tuple[NDArray, NDArray[np.bool_], NDArray[np.bool_]]:
        if self.sparring.size:
            self._spar(actions)
        table, rewards = self.batch.table, np.zeros(actions.shape, np.float32)
        for _ in range(self.settings.hold):
            slots = np.flatnonzero(~self.batch.ended)
            self.batch.step(slots, actions[slots])
            rewards[slots] += table.rewards[slots] - self.left_out
        self.finished += list(table.scores[self.batch.ended & (self.batch.slots >= self.sparring.size)])
        return rewards, table.terminated, table.truncated

    def figures(self, networks: Sequence[Values]) -> dict[str, float | None]:
        """With several seats, each has its own scores, and `wins` is their mean share against `scripted`."""
        figures: dict[str, float | None] = {}
        wins = []
        for seat, (name, network) in enumerate(zip(self.game.seats, networks, strict=True)):
            player, suffix = QPlayer(self.game, self.settings, network), f"_{name}" * (self.seats > 1)
            exam = examine(self.game, player, seat, self.settings.validation_episodes, self.seed)
            trained = float(np.mean(self.finished, axis=0)[seat]) if self.finished else None
            figures |= {f"train_score{suffix}": trained, f"score{suffix}": exam["score"]}
            wins.append(exam.get("wins", 0))
        return figures | ({"wins": float(np.mean(wins))} if self.seats > 1 else {})

    def snapshot(self) -> Arrays:
        frames = np.stack([recall.frames for recall in self.recalls])
        return {
            "begun": np.array(self.begun),
            "frames": frames,
            **prefixed("batch", self.batch.save(self.batch.slots)),
        }

    def restore(self, arrays: Arrays) -> None:
        self.begun = int(arrays["begun"])
        self.batch.load(self.batch.slots, section("batch", arrays))
        for recall, frames in zip(self.recalls, arrays["frames"], strict=True):
            recall.frames = frames.astype(np.float32).reshape(len(frames), *recall.frames.shape[1:])
