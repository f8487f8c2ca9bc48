"""Training: a model, its card and its learning curves."""

import csv
import io
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from agents.networks.model import CARD, Card, Model, load_model, save_model
from agents.spec import AgentSpec
from agents.training import supply
from agents.training.dataset import Dataset, read_manifest
from agents.training.rounds import CHECKPOINT, Course, Syllabus, rollout_scores, run_rounds
from fogwalk import console
from fogwalk.config import Config, RosterEntry
from fogwalk.jobs.pieces import MapFlags, listed
from fogwalk.jobs.runs import Output, claimed, settings_of, versions
from fogwalk.jobs.workers import core_count
from fogwalk.reports.curves import plot_curves
from fogwalk.roster import resolve
from simulator.errors import InputError, suggestion
from simulator.files import write_text
from simulator.maps.formats import map_files
from simulator.maps.gridmap import GridMap


def trainable(name: str, config: Config) -> RosterEntry:
    names = [key for key, entry in config.roster.items() if entry.network]
    if name not in names:
        raise InputError(f"'{name}' is not a network that can be trained. {suggestion(name, names)}")
    return config.roster[name]


def _teacher(entry: RosterEntry, config: Config) -> AgentSpec:
    wanted = (entry.sensor, config.train.teacher)
    names = [name for name, other in config.roster.items() if (other.sensor, other.policy) == wanted]
    if not names:
        raise InputError(
            f"The roster has no agent with sensor {wanted[0]} and policy {wanted[1]} to learn from."
        )
    return resolve(names[:1], config)[0]


def held_out_maps(config: Config, flags: MapFlags) -> list[GridMap]:
    assert flags.map
    return supply.Listed(
        [flags.read(path) for path in map_files(flags.map)], config.train.held_out, config.seed
    ).held


def _supply(config: Config, flags: MapFlags) -> tuple[supply.Supply, str]:
    if flags.scen or (flags.map and not flags.map.is_dir()):
        raise InputError("Training needs many maps, some of them held out. Give --map a folder of maps.")
    if flags.map:
        grids = [flags.read(path) for path in map_files(flags.map)]
        chosen = supply.Listed(grids, config.train.held_out, config.seed)
        console.say(
            f"Read {len(grids):,} maps: {len(chosen.trained):,} to train on, {len(chosen.held):,} held out."
        )
        return chosen, listed(grids, "").digest
    solvable = config.with_values("training", {"solvable": True})
    mix = [(solvable.recipe(flags.start, flags.goal), 1.0)]
    for changes in config.train.mix:
        share = changes.get("share", 1)
        if not isinstance(share, int | float) or not 0 < share < 1000:
            raise InputError(f"train.mix: a share cannot be {share!r}. Give a number above 0.")
        others = {key: value for key, value in changes.items() if key != "share"}
        mix.append((solvable.with_values("train.mix", others).recipe(), share))
    if any(recipe.shape == (1, 1) or (recipe.start and recipe.start == recipe.goal) for recipe, _ in mix):
        raise InputError(
            "There is nothing to learn where the start is the goal. Choose another size or other ends."
        )
    return supply.Generated(mix, config.seed), f"start {flags.start}, goal {flags.goal}"


def _dataset(folder: Path, teacher: AgentSpec, name: str) -> Dataset:
    fitting = [
        entry.name for entry in read_manifest(folder).teachers if entry.sensor == teacher.sensor.name.lower()
    ]
    if not fitting:
        raise InputError(
            f"{folder} has no teacher that senses as {name} does. Collect with --agents {teacher.name}."
        )
    dataset = Dataset(folder, teacher.name if teacher.name in fitting else fitting[0])
    if not dataset.steps:
        raise InputError(f"{folder} holds no decisions. Collect on maps whose start is not the goal.")
    return dataset


def _course(syllabus: Syllabus) -> Course:
    if syllabus.network.inputs == "pilot":
        from agents.pilot.course import PilotCourse

        return PilotCourse(syllabus)
    from agents.training.course import PolicyCourse

    return PolicyCourse(syllabus)


def _record(history: list[dict[str, Any]], folder: Path) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(history[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(history)
    write_text(folder / "history.csv", text.getvalue())
    plot_curves(history, folder / "curves.png")
    row = history[-1]
    accuracy = "" if row["validation_accuracy"] is None else f", accuracy {row['validation_accuracy']:.1%}"
    console.say(
        f"Round {row['round']}/{row['rounds']} ({row['stage']}, {row['seconds']:.0f} s):"
        f" solved {row['solved']:.1%} in {row['steps']:.1f} steps{accuracy}"
    )


def train(name: str, config: Config, flags: MapFlags, data: Path | None, output: Output) -> Card:
    entry = trainable(name, config)
    assert entry.network
    teacher, (maps, identity) = _teacher(entry, config), _supply(config, flags)
    dataset = _dataset(data, teacher, name) if data else None
    maps.validation(1)  # a hopeless recipe is refused before TensorFlow loads
    syllabus = Syllabus(
        teacher.sensor,
        entry.network,
        config.train,
        teacher.build,
        maps,
        config.seed,
        dataset,
        config.max_steps,
    )
    about_data = dataset and f"{dataset.episodes} episodes, {dataset.steps} decisions of {dataset.teacher}"
    job = {
        "job": "train",
        "agent": name,
        "settings": settings_of(config, name),
        "maps": identity,
        "data": about_data,
    }
    with claimed(name, output, job) as folder:
        if not (folder / CARD).exists():
            console.say(f"Training {name} in {folder}")
            if isinstance(maps, supply.Listed):
                write_text(folder / "held-out.txt", "".join(f"{grid.name}\n" for grid in maps.held))
            weights, seconds = _learn(syllabus, core_count(config), folder)
            card = Card(
                agent=name,
                sensor=entry.sensor,
                teacher=entry.teacher or teacher.name,
                network=entry.network,
                masked=config.train.masked,
                command=output.command,
                seed=config.seed,
                training_seconds=round(seconds),
                threads=core_count(config),
                versions=versions("tensorflow", "keras"),
                **_trained_on(syllabus),
            )
            spec = AgentSpec(name, teacher.sensor, entry.policy, model=Model(card, weights))
            save_model(
                Model(card.model_copy(update={"scores": _scores(spec, teacher, syllabus)}), weights), folder
            )
        (folder / CHECKPOINT).unlink(missing_ok=True)
    card = load_model(folder).card
    scores = card.scores
    console.say(
        f"On {scores['maps']:,} maps that it never trained on, the int8 model solves {scores['solved']:.2%}"
        f" in {scores['steps']:.1f} steps; {scores['teacher']} takes {scores['teacher_steps']:.1f}."
    )
    place = folder.resolve() if str(folder).lower() in config.roster else folder
    console.say(f"Race it: {console.command('--agents', f'{card.teacher},{place}')}")
    return card


def _learn(syllabus: Syllabus, threads: int, folder: Path) -> tuple[bytes, float]:
    """The exported weights, and the seconds that they took over all sittings."""
    from agents.training.repack import repacked
    from agents.training.tf_setup import export_int8, start

    start(threads, syllabus.seed)
    course = _course(syllabus)
    history = run_rounds(course, folder, lambda history: _record(history, folder))
    began = time.perf_counter()
    weights = export_int8(repacked(course.model) if syllabus.network.inputs == "published" else course.model)
    return weights, history[-1]["seconds"] + time.perf_counter() - began


def _trained_on(syllabus: Syllabus) -> dict[str, Any]:
    """The card's account of the maps, from which results outside its training are marked."""
    settings, grounds = syllabus.settings, set()
    if syllabus.dataset and settings.clone_rounds:
        grounds |= syllabus.dataset.grounds
    if not grounds or settings.dagger_rounds or settings.reinforce_rounds or settings.polish_rounds:
        grounds |= syllabus.supply.grounds
    shapes = {ground.shape for ground in grounds}
    return {
        "size": shapes.pop() if len(shapes) == 1 else None,
        "corners": all(ground.corner_start and ground.corner_goal for ground in grounds),
        "corner_goal": all(ground.corner_goal for ground in grounds),
    }


def _scores(spec: AgentSpec, teacher: AgentSpec, syllabus: Syllabus) -> dict[str, Any]:
    """Of the exported file, since that is what users run."""
    batches = syllabus.supply.validation(syllabus.settings.validation_grids, final=True)
    with closing(spec.build()) as agent:
        solved, steps = rollout_scores(batches, agent, syllabus.max_steps)
    teacher_steps = rollout_scores(batches, teacher.build(), syllabus.max_steps)[1]
    scores = {"maps": sum(maps.n for maps in batches), "solved": round(solved, 5), "steps": round(steps, 2)}
    return {**scores, "teacher": teacher.name, "teacher_steps": round(teacher_steps, 2)}
