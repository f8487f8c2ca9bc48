"""A Q-network for the grid: in the fog, or from the whole picture."""

from pathlib import Path
from typing import TYPE_CHECKING

from agents.networks.model import Card, Model
from agents.qlearning.grid_task import GridTask
from agents.settings import DQNSettings
from agents.spec import AgentSpec
from agents.training.rounds import Course, Objective, rollout_scores
from agents.training.supply import EveryStart
from fogwalk.config import Config
from fogwalk.jobs.pieces import MapFlags
from fogwalk.jobs.trainees import Trainee, maps
from fogwalk.roster import resolve
from simulator.errors import InputError
from simulator.grid.state import Sensor
from simulator.maps.generate import right_and_down_suffice

if TYPE_CHECKING:
    from agents.qlearning.trainer import QCourse


def _check(name: str, config: Config) -> None:
    settings = config.dqn
    if settings.inputs not in ("scout", "picture", "ahead"):
        raise InputError("On the grid, dqn.inputs is scout, picture or ahead. Choose one of them.")
    if settings.inputs != "scout" and config.roster[name].sensor != "full":
        raise InputError(
            f"The inputs '{settings.inputs}' show cells that {name} cannot sense. Set dqn.inputs to scout."
        )
    for key, usual in DQNSettings.GAMES_ONLY.items():
        if getattr(settings, key) != usual:
            raise InputError(f"dqn.{key} is for the games, not the grid. Leave it at {str(usual).lower()}.")


class GridLearner(Trainee):
    def __init__(self, name: str, config: Config, flags: MapFlags) -> None:
        _check(name, config)
        self.name, self.entry, settings = name, config.roster[name], config.dqn
        self.teacher = resolve([self.entry.teacher or "oracle"], config)[0]  # only to compare with
        self.source, identity = maps.supply_of(config, flags)
        supply = EveryStart(self.source, settings.fixed_maps) if settings.fixed_maps else self.source
        limits = config.train.practice_steps, config.max_steps
        self.task = task = GridTask(Sensor[self.entry.sensor.upper()], settings, supply, config.seed, limits)
        if task.fatal and not any(right_and_down_suffice(batch).any() for batch in task.validation):
            raise InputError(
                f"{name} moves only right and down, which solves none of these maps. Give --family monotone."
            )
        self.identity = {"maps": identity}
        self.objective = Objective("solved" if task.fatal else "steps", higher_is_better=task.fatal)

    def course(self, folder: Path) -> Course:
        from agents.qlearning.trainer import QCourse

        maps.list_held_out(self.source, folder)
        return QCourse(self.task, self.task.settings, self.task.seed)

    def models(self, course: "QCourse") -> list[Model[Card]]:
        from agents.qlearning.network import for_play
        from agents.training.tf_setup import export_int8

        task, settings, network = self.task, self.task.settings, course.learners[0].online
        weights = export_int8(for_play(network, settings, distributions=False))
        card = Card(
            agent=self.name,
            sensor=self.entry.sensor,
            teacher=self.teacher.name,
            network=task.network,
            masked=not task.fatal,
            dqn=settings,
            weights=network.count_params(),
            **maps.trained_on(task.supply.grounds),
        )
        spec = AgentSpec(self.name, task.sensor, "network", model=Model(card, weights))
        fresh = task.supply.validation(settings.validation_episodes, final=True)
        scores = maps.scores(spec, self.teacher, fresh, task.max_steps)
        if isinstance(task.supply, EveryStart):
            scores["own_maps_solved"] = round(
                rollout_scores(task.supply.games, spec.build(), task.max_steps)[0], 5
            )
        return [Model(card.model_copy(update={"scores": scores}), weights)]

    def verdict(self, card: Card, place: str) -> list[str]:
        lines = maps.verdict(card, place, ("--family", "monotone") if self.task.fatal else ())
        if "own_maps_solved" in card.scores:
            lines.insert(0, f"It solves {card.scores['own_maps_solved']:.2%} of the maps that it trained on.")
        return lines
