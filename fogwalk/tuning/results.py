"""What a study found, as words and cells for the terminal and both reports, and as trials.csv and best.yaml."""

import csv
import io
import json
from typing import get_args

from fogwalk.config import Config
from fogwalk.jobs.runs import settings_of
from fogwalk.reports.episodes import as_text
from fogwalk.reports.page import as_yaml
from fogwalk.tuning.record import State, Study, Trial
from fogwalk.tuning.space import Choice, Dimension, shown
from simulator.files import write_text

BEST = "best.yaml"
CAUTION = (
    "The best of many noisy trials flatters itself: all had one seed and the same validation episodes, and each"
    " counts its best round. Before you trust a gain, train both settings with another --seed and --eval them."
)


def short(key: str) -> str:
    """Without its section."""
    return key.partition(".network.")[2] or key.partition(".")[2]


def figure(study: Study, value: float | None) -> str:
    return (
        "-"
        if value is None
        else format(value, ".3f" if study.plan.objective.key in ("wins", "solved") else ".2f")
    )


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 600 else f"{seconds / 60:.0f} min"


def describe_dimension(dimension: Dimension) -> str:
    if isinstance(dimension, Choice):
        return ", ".join(map(shown, dimension.choices))
    return f"{shown(dimension.low)} to {shown(dimension.high)}" + ", log scale" * dimension.log


def describe_trial(study: Study, trial: Trial, trials: int) -> str:
    values = " ".join(f"{short(key)}={shown(value)}" for key, value in trial.values.items())
    if trial.state == "failed":
        return f"Trial {trial.number}/{trials} failed with {values}: {trial.reason}"
    state = trial.state + f" at round {len(trial.curve)}/{trial.rounds}" * (trial.state != "complete")
    result = f"{study.plan.objective.key} {figure(study, study.result(trial))}"
    best = ", best so far" * (trial is study.best)
    return f"Trial {trial.number}/{trials} ({state}, {duration(trial.seconds)}): {result}{best}; {values}"


def findings(study: Study) -> list[str]:
    """How the trials ended, and what tuning gained."""
    counts = [f"{len(some):,} {state}" for state in get_args(State) if (some := study.having(state))]
    tally = f"Trials, in {duration(study.plan.seconds)}: {', '.join(counts)}."
    best, first, key = study.best, study.trials[0], study.plan.objective.key
    if not best:
        return [tally, "No trial is complete, so none is best."]
    result = f"validation {key} {figure(study, study.result(best))}"
    if best.number == 1:
        return [tally, f"No trial beat the present settings, with {result}."]
    if first.number > 1 or first.state != "complete":
        return [tally, f"Trial {best.number} is best, with {result}. The present settings have no result."]
    present = figure(study, study.result(first))
    return [tally, f"Trial {best.number} is best, with {result} against {present} for the present settings."]


def write_results(study: Study, config: Config) -> None:
    keys, text = [dimension.key for dimension in study.plan.space], io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["trial", "state", study.plan.objective.key, "rounds", "seconds", *keys, "reason"])
    for trial in study.trials:
        values = [as_text(v) if isinstance(v := trial.values[key], str) else json.dumps(v) for key in keys]
        outcome = [trial.state, study.result(trial), len(trial.curve), trial.seconds]
        writer.writerow([trial.number, *outcome, *values, as_text(trial.reason)])
    write_text(study.folder / "trials.csv", text.getvalue())
    if best := study.best:
        settings = settings_of(config.with_values(f"trial {best.number}", best.values), study.plan.agent)
        heading = f"# The settings of trial {best.number}, for --train {study.plan.agent} --config {BEST}\n"
        write_text(study.folder / BEST, heading + as_yaml(settings))
