"""One trial: a training with no export, which reports after each round."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from agents.training.rounds import Figures, run_rounds
from fogwalk.config import Config
from fogwalk.jobs.pieces import MapFlags
from fogwalk.jobs.trainees import trainee_for
from simulator.errors import InputError

# The fields of the trial's record that have changed; or `trouble`, which is the machine's and ends the study.
News = dict[str, Any]


@dataclass(frozen=True)
class Order:
    agent: str
    config: Config
    maps: MapFlags
    data: Path | None
    folder: Path
    threads: int
    values: dict[str, Any] = field(default_factory=dict)  # the trial's changes to `config`


def failure(reason: str) -> News:
    return {"state": "failed", "reason": reason}


def is_last(news: News) -> bool:
    return news.get("state") != "unfinished"


def _train(order: Order, tell: Callable[[News], None]) -> None:
    config = order.config.with_values("its settings", order.values)
    trainee = trainee_for(order.agent, config, order.maps, order.data)
    order.folder.mkdir(parents=True, exist_ok=True)
    course = trainee.course(order.folder)

    def on_round(history: list[Figures]) -> None:
        curve = [round(float(figures[trainee.objective.key]), 6) for figures in history]
        if not all(np.isfinite(np.asarray(values)).all() for values in (curve, *course.weights)):
            raise InputError(f"The training diverged in round {len(history)}. Lower the learning rate.")
        state = "complete" if len(history) == len(course.stages) else "unfinished"
        plan = {"rounds": len(course.stages), "first_candidate": course.first_candidate}
        tell({"state": state, "curve": curve, "seconds": history[-1]["seconds"], **plan})

    run_rounds(course, trainee.objective, order.folder, on_round)


def run_trial(order: Order, tell: Callable[[News], None]) -> None:
    try:
        _train(order, tell)
    except InputError as error:
        tell(failure(str(error)))
    except OSError as error:
        tell({"trouble": f"{error.filename or order.folder}: {error.strerror or error}"})
    except Exception as error:  # such as TensorFlow's own, for a shape that cannot be or a lack of memory
        tell(failure(f"{type(error).__name__}: {' '.join(str(error).split()):.300}"))
