"""What `--train` and `--tune` need of each kind of trainable agent."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from agents.networks.model import BaseCard, Model
from agents.training.rounds import Course, Objective
from fogwalk.config import Config
from fogwalk.jobs.pieces import MapFlags
from simulator.errors import InputError, suggestion
from simulator.games import GAMES


class Trainee(Protocol):
    """Making one checks its settings and maps, and loads no TensorFlow."""

    objective: Objective
    identity: dict[str, Any]  # what decides the result, beyond the settings

    def course(self, folder: Path) -> Course: ...

    def models(self, course: Any) -> Sequence[Model[BaseCard]]:
        """Exported and scored: its own, and then those of any rivals that trained with it."""

    def verdict(self, card: Any, place: str) -> list[str]:
        """What to tell the user of the model that is saved at `place`."""


def trainee_for(name: str, config: Config, flags: MapFlags, data: Path | None) -> Trainee:
    entry = config.roster_of(config.arena).get(name)
    if not (entry and entry.trainable):
        names = [
            key for arena in ("grid", *GAMES) for key, e in config.roster_of(arena).items() if e.trainable
        ]
        raise InputError(f"'{name}' is not a network that can be trained. {suggestion(name, names)}")
    if entry.policy != "dqn":
        from fogwalk.jobs.trainees.imitator import Imitator

        return Imitator(name, config, flags, data)
    if data:
        raise InputError(f"{name} learns from reward, not from a teacher's decisions. Leave out --data.")
    if config.arena == "grid":
        from fogwalk.jobs.trainees.grid_dqn import GridLearner

        return GridLearner(name, config, flags)
    from fogwalk.jobs.trainees.game_dqn import GameLearner

    return GameLearner(name, config)
