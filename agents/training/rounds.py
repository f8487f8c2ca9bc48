"""The loop that every kind of training shares: rounds, checkpoints and the choice of the best weights."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Protocol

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


@dataclass(frozen=True)
class Scores:
    train_accuracy: float | None
    validation_accuracy: float | None
    solved: float
    steps: float  # the lowest chooses the weights


class Course(Protocol):
    """One way to train. A round's randomness comes from the seed and its index, so resuming repeats it."""

    stages: Sequence[str]  # one name for each round
    first_candidate: int  # earlier rounds cannot be the result
    model: Any  # the Keras model, as it stands after the latest round

    def run_round(self, index: int) -> Scores: ...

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


def run_rounds(
    course: Course, folder: Path, on_round: Callable[[list[dict[str, Any]]], None]
) -> list[dict[str, Any]]:
    """Train, going on from the folder's checkpoint if it has one. Leave the best weights in the model."""
    history: list[dict[str, Any]] = []
    best: Arrays = {}
    if (folder / CHECKPOINT).exists():
        remedy = "Delete it to train from the beginning."
        arrays = load_arrays(folder / CHECKPOINT, remedy)
        try:
            history, best = as_document(arrays["history"]), section("best", arrays)
            course.restore(section("course", arrays), len(history))
        except (KeyError, ValueError, TypeError):
            raise InputError(f"{folder / CHECKPOINT} does not fit this training. {remedy}") from None
        on_round(history)
    began = time.perf_counter() - (history[-1]["seconds"] if history else 0)
    for index in range(len(history), len(course.stages)):
        scores = course.run_round(index)
        rivals = [row["steps"] for row in history[course.first_candidate :]]
        if index >= course.first_candidate and scores.steps <= min(rivals, default=np.inf):
            best = values_of(course.model.weights)
        place = {"round": index + 1, "rounds": len(course.stages), "stage": course.stages[index]}
        history.append({**place, "seconds": round(time.perf_counter() - began, 1), **asdict(scores)})
        state = {**prefixed("course", course.snapshot()), **prefixed("best", best)}
        save_arrays(folder / CHECKPOINT, {"history": as_array(history), **state})
        on_round(history)
    assign(course.model.weights, best)
    return history
