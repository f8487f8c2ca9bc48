"""Training: a model, its card and its learning curves."""

import gc
import time
from pathlib import Path
from typing import Any

from agents.networks.model import CARD, Model, load_model, save_model
from agents.training.rounds import CHECKPOINT, Figures, run_rounds
from fogwalk import console
from fogwalk.config import Config
from fogwalk.jobs.pieces import MapFlags
from fogwalk.jobs.runs import Output, claimed, settings_of, versions
from fogwalk.jobs.trainees import Trainee, trainee_for
from fogwalk.jobs.workers import core_count
from fogwalk.reports.rounds import describe_round
from simulator.documents import write_csv

_PLOT_SECONDS = 30  # of training between drawings of the curves; the first one also loads Matplotlib


def _record(history: list[Figures], folder: Path) -> None:
    write_csv(folder / "history.csv", history)
    console.say(describe_round(history[-1]))
    before = history[-2]["seconds"] if len(history) > 1 else 0
    if (
        history[-1]["seconds"] // _PLOT_SECONDS > before // _PLOT_SECONDS
        or len(history) == history[-1]["rounds"]
    ):
        from fogwalk.reports.curves import plot_curves

        plot_curves(history, folder / "curves.png")


def train(name: str, config: Config, flags: MapFlags, data: Path | None, output: Output) -> Any:
    """Return the model's card."""
    trainee = trainee_for(name, config, flags, data)
    job = {"job": "train", "agent": name, "settings": settings_of(config, name), **trainee.identity}
    with claimed(name, output, job) as folder:
        if not (folder / CARD).exists():
            console.say(f"Training {name} in {folder}")
            _learn(trainee, config, output.command, folder)
            gc.collect()  # compiled graphs and their owner hold each other, and a sweep would pile them up
        (folder / CHECKPOINT).unlink(missing_ok=True)
    card = load_model(folder, config.arena).card
    place = folder.resolve() if config.home_of(str(folder).lower()) else folder
    console.say_all(trainee.verdict(card, str(place)))
    return card


def _learn(trainee: Trainee, config: Config, command: str, folder: Path) -> None:
    from agents.training.tf_setup import start

    start(threads := core_count(config), config.seed)
    course = trainee.course(folder)
    history = run_rounds(course, trainee.objective, folder, lambda history: _record(history, folder))
    began = time.perf_counter()
    own, *rivals = trainee.models(course)
    stamp = {
        "command": command,
        "seed": config.seed,
        "training_seconds": float(round(history[-1]["seconds"] + time.perf_counter() - began)),
        "threads": threads,
        "versions": versions("tensorflow", "keras"),
    }
    for model in (*rivals, own):  # its own card comes last, and says that the run is whole
        (place := folder if model is own else folder / model.card.agent).mkdir(exist_ok=True)
        save_model(Model(model.card.model_copy(update=stamp), model.weights), place)
