"""A grid network that learns with a teacher: the imitators, the scouts and the pilots."""

from pathlib import Path
from typing import Any

from agents.networks.model import Card, Model
from agents.spec import AgentSpec
from agents.training import supply
from agents.training.dataset import Dataset, read_manifest
from agents.training.rounds import Course, Objective, Syllabus
from fogwalk.config import Config, RosterEntry
from fogwalk.jobs.pieces import MapFlags
from fogwalk.jobs.trainees import Trainee, maps
from fogwalk.roster import resolve
from simulator.errors import InputError


def _teacher(entry: RosterEntry, config: Config) -> AgentSpec:
    wanted = (entry.sensor, config.train.teacher)
    names = [name for name, other in config.roster.items() if (other.sensor, other.policy) == wanted]
    if not names:
        raise InputError(
            f"The roster has no agent with sensor {wanted[0]} and policy {wanted[1]} to learn from."
        )
    return resolve(names[:1], config)[0]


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


class Imitator(Trainee):
    objective = Objective("steps", higher_is_better=False)

    def __init__(self, name: str, config: Config, flags: MapFlags, data: Path | None) -> None:
        self.name, self.entry = name, config.roster[name]
        assert self.entry.network
        self.teacher, (grids, identity) = _teacher(self.entry, config), maps.supply_of(config, flags)
        dataset = _dataset(data, self.teacher, name) if data else None
        if dataset and isinstance(grids, supply.Listed) and (seen := dataset.overlap(grids.held)):
            raise InputError(
                f"{data} holds episodes on {seen.name}, which is held out to score the network."
                " Leave out --data, or give --map other maps."
            )
        grids.validation(1)  # a hopeless recipe is refused before TensorFlow loads
        self.syllabus = Syllabus(
            self.teacher.sensor,
            self.entry.network,
            config.train,
            self.teacher.build,
            grids,
            config.seed,
            dataset,
            config.max_steps,
        )
        about_data = (
            dataset and f"{dataset.episodes} episodes, {dataset.steps} decisions of {dataset.teacher}"
        )
        self.identity = {"maps": identity, "data": about_data}

    def course(self, folder: Path) -> Course:
        maps.list_held_out(self.syllabus.supply, folder)
        if self.entry.policy == "pilot":
            from agents.pilot.course import PilotCourse

            return PilotCourse(self.syllabus)
        from agents.training.course import PolicyCourse

        return PolicyCourse(self.syllabus)

    def _grounds(self) -> set[supply.Ground]:
        settings, dataset = self.syllabus.settings, self.syllabus.dataset
        stored = dataset.grounds if dataset and settings.clone_rounds else set()
        practised = settings.dagger_rounds or settings.reinforce_rounds or settings.polish_rounds
        return stored | self.syllabus.supply.grounds if practised or not stored else stored

    def models(self, course: Any) -> list[Model[Card]]:
        from agents.training.repack import repacked
        from agents.training.tf_setup import export_int8

        syllabus, entry = self.syllabus, self.entry
        weights = export_int8(
            repacked(course.model) if syllabus.network.inputs == "published" else course.model
        )
        card = Card(
            agent=self.name,
            sensor=entry.sensor,
            teacher=entry.teacher or self.teacher.name,
            network=syllabus.network,
            masked=syllabus.settings.masked,
            **maps.trained_on(self._grounds()),
        )
        spec = AgentSpec(self.name, syllabus.sensor, entry.policy, model=Model(card, weights))
        batches = syllabus.supply.validation(syllabus.settings.validation_grids, final=True)
        scores = maps.scores(spec, self.teacher, batches, syllabus.max_steps)
        return [Model(card.model_copy(update={"scores": scores}), weights)]

    def verdict(self, card: Card, place: str) -> list[str]:
        return maps.verdict(card, place)
