"""Validated settings for planners, networks and training. `config.yaml` explains them."""

from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, model_validator

from simulator.errors import InputError

SensorName = Literal["blind", "sight", "count", "full"]
Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(gt=0, le=10)]
Rounds = Annotated[int, Field(ge=0, le=100_000)]
Layers = Annotated[list[Annotated[int, Field(ge=1, le=4096)]], Field(min_length=1, max_length=32)]
Convolution = tuple[Annotated[int, Field(ge=1, le=128)], Annotated[int, Field(ge=1, le=5)]]  # filters, side


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class SearchSettings(Section):
    heuristic: Literal["manhattan", "euclidean", "chebyshev"]
    weight: float = Field(ge=0, le=1000)
    ties: Literal["settled", "deep", "shallow"]
    count_expansions: bool

    @property
    def exact(self) -> bool:
        """Whether the moves are the defined ones, which every exact search gives."""
        return self.weight <= 1 and self.ties == "settled"

    @property
    def textbook(self) -> bool:
        """Whether A* itself must run."""
        return self.count_expansions or (self.heuristic, self.weight, self.ties) != (
            "manhattan",
            1,
            "settled",
        )


class NetworkSettings(Section):
    inputs: Literal["published", "window", "scout", "pilot", "picture", "ahead"] = "published"
    window: Literal[3, 5, 7, 9, 11, 13, 15] = 9
    visits: bool = False
    convolutions: dict[
        Literal["grid", "position", "local", "sense", "window", "near", "far"],
        Convolution,
    ] = Field(default_factory=dict)
    dense: Layers


class TrainSettings(Section):
    teacher: Literal["teacher", "diagonal"]
    masked: bool
    mix: list[dict[str, Any]] = Field(max_length=64)
    practice_steps: int = Field(ge=1, le=100_000)
    validation_grids: int = Field(ge=1, le=100_000)
    held_out: float = Field(gt=0, lt=1)
    clone_rounds: Rounds
    dagger_rounds: Rounds
    patience: int = Field(ge=1, le=1000)
    grids: int = Field(ge=1, le=100_000)
    epochs: int = Field(ge=1, le=1000)
    states: int = Field(ge=1, le=10_000_000)
    batch: int = Field(ge=1, le=2048)
    optimizer: Literal["adam", "sgd"]
    learning_rate: Rate
    anneal: Share
    reinforce_rounds: Rounds
    reinforce_steps: int = Field(ge=1, le=10_000_000)
    reinforce_batch: int = Field(ge=1, le=2048)
    reinforce_epochs: int = Field(ge=1, le=100)
    reinforce_rate: Rate
    entropy: float = Field(ge=0, le=10)
    revisit_cost: float = Field(ge=0, le=10)
    lost_cost: float = Field(ge=0, le=10)
    polish_rounds: Rounds
    polish_steps: int = Field(ge=1, le=10_000_000)
    polish_rate: Rate


class DQNSettings(Section):
    GAMES_ONLY: ClassVar = {
        "frames": 1,
        "previous_action": False,
        "hold": 1,
        "sparring": 0,
        "step_reward": True,
    }

    inputs: Literal["observation", "prepared", "scout", "picture", "ahead"]
    frames: int = Field(ge=1, le=16)
    previous_action: bool
    hold: int = Field(default=1, ge=1, le=100)
    convolutions: list[Convolution] = Field(max_length=16)
    dense: Layers
    head: int = Field(ge=0, le=4096)
    dropout: float = Field(ge=0, lt=1)
    double: bool
    dueling: bool
    prioritised: bool
    n_step: int = Field(ge=1, le=100)
    noisy: bool
    categorical: bool
    atoms: int = Field(ge=2, le=201)
    return_range: tuple[float, float]
    steps: int = Field(ge=1, le=10**10)
    rounds: int = Field(ge=1, le=100_000)
    environments: int = Field(ge=1, le=4096)
    sparring: float = Field(default=0, ge=0, lt=1)
    replay: int = Field(ge=1, le=10**7)
    warm_up: int = Field(ge=0, le=10**7)
    update_every: int = Field(ge=1, le=100_000)
    batch: int = Field(ge=1, le=4096)
    discount: Share
    step_reward: bool = True
    reward_scale: float = Field(ge=1e-6, le=1e6)
    reward_clip: float | None = Field(default=None, gt=0)
    penalty_clip: float | None = Field(default=None, gt=0)
    loss: Literal["huber", "squared"]
    learning_rate: Rate
    anneal: Share
    target_every: int = Field(ge=1, le=10**7)
    target_blend: float = Field(gt=0, le=1)
    epsilon_halving: int = Field(ge=1, le=10**10)
    epsilon_floor: Share
    play_epsilon: Share
    validation_episodes: int = Field(ge=1, le=100_000)
    fixed_maps: int = Field(default=0, ge=0, le=10_000)

    @model_validator(mode="after")
    def _coherent(self) -> "DQNSettings":
        if self.hold > 1 and self.frames > 1:
            raise InputError(
                "Held frames would lie further apart in training than in play. Set dqn.hold or dqn.frames to 1."
            )
        if not -1e6 <= self.return_range[0] < self.return_range[1] <= 1e6:
            raise InputError("dqn.return_range is the lowest return and then a higher one, as in [-2, 8].")
        return self

    @property
    def returns(self) -> NDArray[np.float32]:
        """The atoms of a categorical network, in the arena's own rewards."""
        return np.linspace(*self.return_range, self.atoms, dtype=np.float32)

    def epsilon(self, steps: int) -> float:
        """The chance of a random action in training. A noisy network explores by itself once it learns."""
        if self.noisy:
            return float(steps < self.warm_up)
        return max(0.5 ** (steps / self.epsilon_halving), self.epsilon_floor)
