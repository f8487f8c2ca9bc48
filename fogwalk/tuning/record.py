"""A study on disk: study.json, and one small file for each trial, so that a write risks no other trial."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from agents.training.rounds import Objective
from fogwalk.tuning.space import Dimension
from simulator.documents import read_stored, write_json
from simulator.errors import InputError

STUDY_FILE, TRIALS = "study.json", "trials"
VERSION = 1

State = Literal["complete", "pruned", "failed", "unfinished"]


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def write(self, path: Path) -> None:
        write_json(path, self.model_dump(mode="json"))


class Trial(_Stored):
    number: int = Field(ge=1)  # the first has the settings that the study began with
    values: dict[str, Any]
    state: State = "unfinished"
    reason: str = ""  # why it failed
    rounds: int = 0  # that it would take in all
    first_candidate: int = 0  # earlier rounds cannot be the result
    seconds: float = 0
    curve: list[float] = Field(default_factory=list)  # the objective after each round


class Plan(_Stored):
    format: Literal["fogwalk-study"] = "fogwalk-study"
    version: Literal[1] = 1
    agent: str
    objective: Objective
    space: list[Dimension]
    seconds: float = 0  # spent, over all sittings


Stored = TypeVar("Stored", bound=_Stored)


@dataclass
class Study:
    folder: Path
    plan: Plan
    trials: list[Trial]

    def merit(self, value: float) -> float:
        return self.plan.objective.merit({self.plan.objective.key: value})

    def result(self, trial: Trial) -> float | None:
        """Of the round that training would keep; of the best so far, for a trial that was cut short."""
        if trial.state == "failed":
            return None
        return max(trial.curve[trial.first_candidate :] or trial.curve, key=self.merit, default=None)

    def having(self, state: State) -> list[Trial]:
        return [trial for trial in self.trials if trial.state == state]

    def ranked(self) -> list[Trial]:
        """Complete trials come first, and the earlier of two equals."""
        states: list[State] = ["complete", "pruned", "unfinished", "failed"]
        return sorted(self.trials, key=lambda t: (states.index(t.state), -self.merit(self.result(t) or 0)))

    @property
    def best(self) -> Trial | None:
        return next((trial for trial in self.ranked() if trial.state == "complete"), None)

    def workplace(self, trial: Trial) -> Path:
        """Where a trial on this machine keeps its checkpoint until it ends."""
        return self.folder / TRIALS / f"{trial.number:04d}"

    def save(self, *trials: Trial) -> None:
        self.plan.write(self.folder / STUDY_FILE)
        for trial in trials:
            (self.folder / TRIALS).mkdir(exist_ok=True)
            trial.write(self.workplace(trial).with_suffix(".json"))


def _read(kind: type[Stored], path: Path, remedy: str) -> Stored:
    try:
        return kind.model_validate(read_stored(path, VERSION, "it is not a study."))
    except ValidationError:
        raise InputError(f"{path} is damaged. {remedy}") from None


def open_study(folder: Path, fresh: Plan) -> Study:
    """What the folder holds, or a study with no trials."""
    remedy = "Delete it and resume: only the count of time spent is lost."
    plan = _read(Plan, folder / STUDY_FILE, remedy) if (folder / STUDY_FILE).exists() else fresh
    if plan.model_copy(update={"seconds": 0}).model_dump() != fresh.model_dump():
        raise InputError(f"{folder / STUDY_FILE} is of another study. {remedy}")
    return Study(folder, plan, _read_trials(folder, plan))


def _read_trials(folder: Path, plan: Plan) -> list[Trial]:
    trials, remedy = [], "Delete it and resume: the other trials are kept."
    for path in (folder / TRIALS).glob("[0-9]*.json"):
        trial = _read(Trial, path, remedy)
        fits = trial.values.keys() == {dimension.key for dimension in plan.space}
        if not fits or path.stem != f"{trial.number:04d}" or (trial.state == "complete" and not trial.curve):
            raise InputError(f"{path} is damaged. {remedy}")
        trials.append(trial)
    return sorted(trials, key=lambda trial: trial.number)
