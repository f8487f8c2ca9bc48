"""The `--tune` job: its checks, its folder, and what it says."""

import importlib.util
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from agents.training.rounds import CHECKPOINT
from fogwalk import console
from fogwalk.config import Config
from fogwalk.jobs.pieces import MapFlags
from fogwalk.jobs.runs import RUN_FILE, Output, claimed, how_to_resume, read_run, settings_of
from fogwalk.jobs.trainees import trainee_for
from fogwalk.jobs.workers import core_count
from fogwalk.tuning import pools, results
from fogwalk.tuning.record import Plan, Study, Trial, open_study
from fogwalk.tuning.space import space_key, space_of
from fogwalk.tuning.trial import Order
from simulator.archive import load_arrays
from simulator.documents import write_json
from simulator.errors import InputError

_BUDGET = ("trials", "minutes")  # the settings that a resumed study may change


def _earlier_budget(output: Output) -> dict[str, Any]:
    if not (output.resume and output.folder and (output.folder / RUN_FILE).exists()):
        return {}
    earlier = read_run(output.folder)["settings"].get("tune") or {}
    return {key: earlier[key] for key in _BUDGET if key in earlier}


def _keep_budget(folder: Path, config: Config) -> dict[str, Any]:
    """Write a changed budget into the run, where the next sitting reads it. Return the run."""
    run = read_run(folder)
    for key in _BUDGET:
        if run["settings"]["tune"][key] != (value := getattr(config.tune, key)):
            run["settings"]["tune"][key] = value
            run["command"] = f"{run.get('command')} --set tune.{key}={value:g}"
            write_json(folder / RUN_FILE, run)
    return run


def _tidy(study: Study) -> None:
    """Clear what a kill left, and refuse a damaged checkpoint, which would pass for a trial's own failure."""
    for trial in study.trials:
        place = study.workplace(trial)
        if trial.state != "unfinished":
            shutil.rmtree(place, ignore_errors=True)
        elif (place / CHECKPOINT).exists():
            load_arrays(place / CHECKPOINT, "Delete it and resume: only that trial starts again.")


def _train_command(order: Order) -> str:
    """With the flags that no config file can hold."""
    maps, words = (
        order.maps,
        ["--headless", "--train", order.agent, "--config", str(order.folder / results.BEST)],
    )
    for flag, value, joint in (
        ("--map", maps.map and [maps.map], ""),
        ("--data", order.data and [order.data], ""),
        ("--size", maps.map and maps.size, "x"),
        ("--start", maps.start, ","),
        ("--goal", maps.goal, ","),
    ):
        words += [flag, joint.join(map(str, value))] if value else []
    return console.command(*words, *["--invert"] * maps.invert)


def _conclude(study: Study, order: Order, run: dict[str, Any]) -> None:
    from fogwalk.tuning.report import write_report

    results.write_results(study, order.config)
    if study.trials:
        write_report(study, run, _train_command(order))
        console.say_all(["", *results.findings(study), f"Report: {study.folder / 'report.html'}"])
    if study.best:
        console.say(f"Train the best: {_train_command(order)}")


def tune(name: str, config: Config, maps: MapFlags, data: Path | None, output: Output) -> None:
    if not importlib.util.find_spec("optuna"):
        raise InputError("--tune needs Optuna. Install Fogwalk with its extra: pip install '.[tune]'.")
    trainee = trainee_for(name, config, maps, data)
    plan = Plan(agent=name, objective=trainee.objective, space=space_of(name, config))
    from fogwalk.tuning.sitting import Sitting

    own = config.tune.model_dump(mode="json", include={*_BUDGET, "space", space_key(name, config)})
    settings = {**settings_of(config, name), "tune": own | _earlier_budget(output)}
    job = {"job": "tune", "agent": name, "settings": settings, **trainee.identity}
    with claimed("tune", output, job) as folder:
        study = open_study(folder, plan)
        _tidy(study)
        run, order = _keep_budget(folder, config), Order(name, config, maps, data, folder, core_count(config))

        def on_end(trial: Trial) -> None:
            results.write_results(study, config)
            console.say(results.describe_trial(study, trial, config.tune.trials))

        try:
            with pools.opened(output.scheduler, maps, data) as pool:
                budget = f"up to {config.tune.trials:,} trials in {config.tune.minutes:g} minutes"
                console.say(f"Tuning {name} in {folder}: {budget}")
                Sitting(study, order, pool, on_end).run()
        except KeyboardInterrupt:
            with suppress(KeyboardInterrupt):  # a second one skips the report
                _conclude(study, order, run)
            raise
        if late := study.plan.seconds >= 60 * config.tune.minutes:
            more = f"tune.minutes={2 * study.plan.seconds / 60 + 1:.0f}"
            console.say(f"The time is spent. {how_to_resume(folder, '--set', more)}")
        _conclude(study, order, run)
    if (failed := study.having("failed")) and not study.best and not (late and study.having("unfinished")):
        raise InputError(f"Every trial failed. Trial {failed[0].number}: {failed[0].reason}")
