"""Validated settings for planners, networks and training. `config.yaml` explains them."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

SensorName = Literal["blind", "sight", "count", "full"]
Share = Annotated[float, Field(ge=0, le=1)]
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
    convolutions: dict[
        Literal["grid", "position", "local", "sense"],
        tuple[Annotated[int, Field(ge=1, le=32)], Annotated[int, Field(ge=1, le=5)]],
    ] = Field(default_factory=dict)
    dense: list[Annotated[int, Field(ge=1, le=1024)]] = Field(min_length=1, max_length=16)


class TrainSettings(Section):
    clone_rounds: Rounds
    dagger_rounds: Rounds
    grids: int = Field(ge=1, le=100_000)
    epochs: int = Field(ge=1, le=1000)
    states: int = Field(ge=1, le=250_000)
    batch: int = Field(ge=1, le=4096)
    optimizer: Literal["adam", "sgd"]
    learning_rate: float = Field(gt=0, le=10)
    validation_grids: int = Field(ge=1, le=100_000)
    held_out: float = Field(gt=0, lt=1)
