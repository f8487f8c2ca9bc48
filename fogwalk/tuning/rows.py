"""The table of trials that both reports print."""

from dataclasses import dataclass

from fogwalk.tuning import results
from fogwalk.tuning.plots import COLOURS, roles_of, span
from fogwalk.tuning.record import Study
from fogwalk.tuning.space import shown

MOST_ROWS = 500


@dataclass(frozen=True)
class Row:
    number: int
    role: str  # best, present, or the trial's state
    colour: str
    curve: list[tuple[float, float]]  # across and up, from 0 to 1, on scales that all rows share
    outcome: list[str]  # result, rounds, time
    values: list[str]
    reason: str


def trial_rows(study: Study) -> list[Row]:
    """The best first."""
    roles = {trial.number: role for role, trials in roles_of(study).items() for trial in trials}
    low, high = span([value for trial in study.trials for value in trial.curve])
    gaps = max(2, *(len(trial.curve) for trial in study.trials)) - 1
    return [
        Row(
            trial.number,
            roles[trial.number],
            COLOURS[roles[trial.number]],
            [(step / gaps, (value - low) / (high - low)) for step, value in enumerate(trial.curve)],
            [
                results.figure(study, study.result(trial)),
                f"{len(trial.curve)}/{trial.rounds}" if trial.rounds else "-",
                results.duration(trial.seconds) if trial.rounds else "-",
            ],
            [shown(trial.values[dimension.key]) for dimension in study.plan.space],
            trial.reason,
        )
        for trial in study.ranked()[:MOST_ROWS]
    ]


def rows_note(study: Study) -> str:
    more = f" These are the first {MOST_ROWS}; trials.csv has all." * (len(study.trials) > MOST_ROWS)
    return f"The best first. All curves share their scales. A pruned trial shows its best round so far.{more}"


def comparison(study: Study) -> list[list[str]]:
    """For each setting: its key, where it was searched, and its value in the first trial and in the best."""
    first = study.trials[0] if study.trials[0].number == 1 else None
    return [
        [
            dimension.key,
            results.describe_dimension(dimension),
            *(shown(trial.values[dimension.key]) if trial else "-" for trial in (first, study.best)),
        ]
        for dimension in study.plan.space
    ]
