"""Validated settings for planners, networks and training. `config.yaml` explains them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

SensorName = Literal["blind", "sight", "count", "full"]
Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(gt=0, le=10)]
Rounds = Annotated[int, Field(ge=0, le=100_000)]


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
    inputs: Literal["published", "window", "scout", "pilot"] = "published"
    window: Literal[3, 5, 7, 9, 11, 13, 15] = 9
    visits: bool = False
    convolutions: dict[
        Literal["grid", "position", "local", "sense", "window", "near", "far"],
        tuple[Annotated[int, Field(ge=1, le=128)], Annotated[int, Field(ge=1, le=5)]],
    ] = Field(default_factory=dict)
    dense: list[Annotated[int, Field(ge=1, le=1024)]] = Field(min_length=1, max_length=16)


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
