"""The loop that every kind of training shares: rounds, checkpoints and the choice of the best weights."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from agents.settings import NetworkSettings, TrainSettings
from agents.training.dataset import Dataset
from agents.training.supply import Supply
from simulator.archive import Arrays, as_array, as_document, load_arrays, prefixed, save_arrays, section
from simulator.errors import InputError
from simulator.grid.agent import Agent
from simulator.grid.episodes import play
from simulator.grid.state import SOLVED, Sensor
from simulator.maps.batch import MapBatch

CHECKPOINT = "checkpoint.npz"


@dataclass(frozen=True)
class Syllabus:
    """What to train, and on what."""

    sensor: Sensor
    network: NetworkSettings
    settings: TrainSettings
    teacher: Callable[[], Agent]
    supply: Supply
    seed: int
    dataset: Dataset | None = None
    max_steps: int | None = None


Figures = dict[str, Any]  # one round's line of the learning curves


class Scores(NamedTuple):
    """The figures of a network that learns from a teacher."""

    train_accuracy: float | None
    validation_accuracy: float | None
    solved: float
    steps: float


class Objective(NamedTuple):
    """The figure that chooses between rounds, and between the trials of a tuning."""

    key: str
    higher_is_better: bool

    def merit(self, figures: Figures) -> float:
        return figures[self.key] if self.higher_is_better else -figures[self.key]


class Course(Protocol):
    """One way to train. A round's randomness comes from the seed and its index, so resuming repeats it."""

    stages: Sequence[str]  # one name for each round
    first_candidate: int  # earlier rounds cannot be the result

    @property
    def weights(self) -> Sequence[Any]:
        """The Keras variables that make the result, as they stand after the latest round."""

    def run_round(self, index: int) -> Figures: ...

    def snapshot(self) -> Arrays:
        """All that the next round needs."""

    def restore(self, arrays: Arrays, rounds_done: int) -> None: ...


def values_of(variables: Sequence[Any]) -> Arrays:
    return {str(index): np.asarray(variable) for index, variable in enumerate(variables)}


def assign(variables: Sequence[Any], values: Arrays) -> None:
    for index, variable in enumerate(variables):
        variable.assign(values[str(index)])


def rollout_scores(batches: Sequence[MapBatch], agent: Agent, max_steps: int | None) -> tuple[float, float]:
    """The solve rate and the mean steps, with a failure charged the step limit."""
    solved, steps = [], []
    for maps in batches:
        results = play(maps, agent, max_steps)
        solved.append(results.outcome == SOLVED)
        steps.append(results.charged_steps(maps, max_steps))
    return float(np.concatenate(solved).mean()), float(np.concatenate(steps).mean())


def _resumed(course: Course, objective: Objective, arrays: Arrays) -> tuple[list[Figures], Arrays]:
    """The history and the best weights. The course is left as it stood."""
    history, best = as_document(arrays["history"]), section("best", arrays)
    if not 1 <= len(history) <= len(course.stages):
        raise ValueError("it has another number of rounds")
    for figures in history:
        numbers = [
            figures["seconds"],
            figures[objective.key],
            *(figures[key] or 0 for key in history[0] if key != "stage"),
        ]
        if len(figures) != len(history[0]) or not all(isinstance(number, int | float) for number in numbers):
            raise ValueError("a round's figures are damaged")
    course.restore(section("course", arrays), len(history))
    if len(history) > course.first_candidate and any(
        best[str(index)].shape != tuple(weight.shape) for index, weight in enumerate(course.weights)
    ):
        raise ValueError("its best weights are another network's")
    return history, best


def run_rounds(
    course: Course, objective: Objective, folder: Path, on_round: Callable[[list[Figures]], None]
) -> list[Figures]:
    """Train, going on from the folder's checkpoint if it has one. Leave the best weights in the model."""
    history: list[Figures] = []
    best: Arrays = {}
    if (folder / CHECKPOINT).exists():
        remedy = "Delete it to train from the beginning."
        arrays = load_arrays(folder / CHECKPOINT, remedy)
        try:
            history, best = _resumed(course, objective, arrays)
            on_round(history)  # it reads the figures that only this kind of training has
        except InputError:
            raise
        except (LookupError, ValueError, TypeError):
            raise InputError(f"{folder / CHECKPOINT} does not fit this training. {remedy}") from None
        del arrays  # a replay may take a gigabyte
    began = time.perf_counter() - (history[-1]["seconds"] if history else 0)
    for index in range(len(history), len(course.stages)):
        figures = course.run_round(index)
        rivals = map(objective.merit, history[course.first_candidate :])
        if index >= course.first_candidate and objective.merit(figures) >= max(rivals, default=-np.inf):
            best = values_of(course.weights)
        place = {"round": index + 1, "rounds": len(course.stages), "stage": course.stages[index]}
        history.append({**place, "seconds": round(time.perf_counter() - began, 1), **figures})
        state = {**prefixed("course", course.snapshot()), **prefixed("best", best)}
        save_arrays(folder / CHECKPOINT, {"history": as_array(history), **state})
        on_round(history)
    assign(course.weights, best)
    return history
