"""A study's plots. Each is drawn at a place in inches, so that a web page and a printed one share it."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedFormatter, FixedLocator

from fogwalk.reports import plotting
from fogwalk.tuning.record import Study, Trial
from fogwalk.tuning.results import short
from fogwalk.tuning.space import Choice, Dimension, shown

COLOURS = {
    "best": plotting.colour(2),
    "present": plotting.colour(1),
    "complete": plotting.colour(0),
    "pruned": "#9AA3B2",
    "unfinished": plotting.colour(3),
    "failed": plotting.FAILED,
}
_MARKERS = {"best": "D", "present": "s", "complete": "o", "pruned": "v", "unfinished": ">", "failed": "x"}
PROGRESS_HEIGHT, ROW_HEIGHT, ACROSS = 3.6, 2.05, 4

Roles = dict[str, list[Trial]]


def roles_of(study: Study) -> Roles:
    """The trials by how they are drawn, the most important first."""
    roles: Roles = {role: [] for role in COLOURS}
    best = study.best
    for trial in study.trials:
        is_present = trial.number == 1 and trial.state == "complete"
        roles["best" if trial is best else "present" if is_present else trial.state].append(trial)
    return {role: trials for role, trials in roles.items() if trials}


def span(values: Sequence[float], margin: float = 0.07) -> tuple[float, float]:
    low, high = min(values, default=0), max(values, default=1)
    pad = margin * (high - low or abs(high) or 1)
    return low - pad, high + pad


def _mark(axes: Axes, study: Study, roles: Roles, across: dict[int, float]) -> None:
    """Each trial's result at its place across. One with no result stands on the axis."""
    size = 5.5 if len(study.trials) <= 50 else 3.5
    results = {trial.number: study.result(trial) for trial in study.trials}
    low, high = span([result for result in results.values() if result is not None], 0.1)
    for role, trials in reversed(roles.items()):
        numbers = [t.number for t in trials if t.number in across and (role == "failed" or t.curve)]
        axes.plot(
            [across[number] for number in numbers],
            np.array([low if role == "failed" else results[number] for number in numbers], float),
            _MARKERS[role],
            color=COLOURS[role],
            markersize=7 if role in ("best", "present") else size,
            markeredgecolor=COLOURS[role] if role == "failed" else "white",
            markeredgewidth=1 if role == "failed" else 0.4,
            clip_on=False,
            zorder=3,
        )
    axes.set_ylim(low, high)
    plotting.linear_ticks(axes.yaxis)
    axes.grid(axis="y")


def measure(study: Study) -> str:
    objective = study.plan.objective
    return f"validation {objective.key} ({'higher' if objective.higher_is_better else 'lower'} is better)"


def _by_trial(axes: Axes, study: Study, roles: Roles) -> None:
    complete, last = study.having("complete"), study.trials[-1].number
    if complete:
        merits = np.maximum.accumulate([study.merit(study.result(trial) or 0) for trial in complete])
        best = [study.merit(merit) for merit in merits]
        numbers = [trial.number for trial in complete]
        axes.step([*numbers, last + 0.5], [*best, best[-1]], where="post", color=plotting.INK, linewidth=1)
    _mark(axes, study, roles, {trial.number: trial.number for trial in study.trials})
    axes.set(title="Results, and the best so far", xlabel="trial", ylabel=measure(study))
    axes.set_xlim(0.5 - last / 50, last + 0.5)
    plotting.linear_ticks(axes.xaxis, 8, whole=True)


def _curves(axes: Axes, study: Study, roles: Roles) -> None:
    faint = min(max(12 / len(study.trials), 0.3), 0.9)
    for role, trials in reversed(roles.items()):
        lines, stands_out = (
            [list(enumerate(t.curve, 1)) for t in trials if t.curve],
            role in ("best", "present"),
        )
        alpha, colour = 1 if stands_out else faint, COLOURS[role]
        axes.add_collection(
            LineCollection(lines, colors=colour, alpha=alpha, linewidths=2 if stands_out else 0.8)
        )
        ends = [line[-1] for line in lines]
        axes.plot(*zip(*ends, strict=True), marker=_MARKERS[role], ls="", color=colour, ms=4, alpha=alpha)
    rounds = max(1, *(len(trial.curve) for trial in study.trials))
    axes.set(title="Learning curves", xlabel="round", xlim=(0.7, rounds + 0.3))
    axes.set_ylim(span([value for trial in study.trials for value in trial.curve]))
    plotting.linear_ticks(axes.xaxis, 8, whole=True)
    plotting.linear_ticks(axes.yaxis)
    axes.grid(axis="y")


def draw_progress(figure: Figure, study: Study, left: float = 0, top: float = 0) -> None:
    roles = roles_of(study)
    _by_trial(first := plotting.panel(figure, left + 0.7, top + 0.3, 4.2, 2.5), study, roles)
    _curves(plotting.panel(figure, left + 5.65, top + 0.3, 4.2, 2.5), study, roles)
    names = {"best": f"best: trial {roles['best'][0].number}" if "best" in roles else ""}
    names["present"] = "present settings: trial 1"
    handles = [
        Line2D([], [], color=COLOURS[r], marker=_MARKERS[r], ls="", label=names.get(r, r)) for r in roles
    ]
    first.legend(
        handles=handles, loc="upper left", bbox_to_anchor=(-0.03, -0.19), ncols=len(roles), handletextpad=0.1
    )


def _against(axes: Axes, study: Study, roles: Roles, dimension: Dimension, width: float) -> None:
    values = {trial.number: trial.values[dimension.key] for trial in study.trials}
    if isinstance(dimension, Choice):
        choices = dimension.choices + [value for value in values.values() if not dimension.holds(value)]
        spread = {
            number: ((number - 1) * 0.618 + 0.5) % 1 * 0.4 - 0.2 for number in values
        }  # so that ties show
        _mark(axes, study, roles, {n: choices.index(value) + spread[n] for n, value in values.items()})
        places = range(0, len(choices), math.ceil(len(choices) / 6))
        labels = [shown(choices[place]).replace(", ", ",") for place in places]
        if max(map(plotting.text_width, labels)) > width / len(places):
            axes.tick_params(axis="x", labelsize=6.5, labelrotation=20, pad=1)
        axes.xaxis.set_major_locator(FixedLocator(list(places)))
        axes.xaxis.set_major_formatter(FixedFormatter([plotting.shortened(label, 1.1) for label in labels]))
        axes.set_xlim(-0.5, len(choices) - 0.5)
    else:
        values = {n: value for n, value in values.items() if isinstance(value, int | float)}  # not null
        _mark(axes, study, roles, values)
        extent = [*dimension.extremes, *values.values()]
        if dimension.log and min(extent) > 0:
            low, high = np.exp(span(np.log(extent).tolist()))
            axes.set(xscale="log", xlim=(low, high))
            plotting.log_ticks(axes.xaxis, low, high, most=3)
        else:
            axes.set_xlim(span(extent))
            plotting.linear_ticks(axes.xaxis, 4, whole=dimension.whole)
    axes.set_title(plotting.shortened(short(dimension.key), width))


def settings_height(count: int) -> float:
    return ROW_HEIGHT * math.ceil(count / ACROSS)


def draw_settings(
    figure: Figure, study: Study, dimensions: Sequence[Dimension], left: float = 0, top: float = 0
) -> None:
    roles, pitch = roles_of(study), 9.45 / min(max(len(study.plan.space), 2), ACROSS)
    for index, dimension in enumerate(dimensions):
        row, column = divmod(index, ACROSS)
        axes = plotting.panel(
            figure, left + 0.7 + column * pitch, top + 0.3 + row * ROW_HEIGHT, pitch - 0.3, 1.35
        )
        _against(axes, study, roles, dimension, pitch - 0.3)
        axes.tick_params(labelleft=not column)
        axes.set_ylabel("" if column else study.plan.objective.key)
