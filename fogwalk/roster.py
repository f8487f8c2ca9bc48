"""From the names that users type to recipes for agents."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from agents.networks.model import CARD, load_model
from agents.spec import AgentSpec
from fogwalk import resources
from fogwalk.config import Config, names_code
from simulator.errors import InputError, suggestion
from simulator.grid.state import Sensor

RUNS = Path("runs")


def resolve(names: Sequence[str | type], config: Config) -> list[AgentSpec]:
    """Roster names, model folders, `file.py:Class` or classes. A repeated name gets a number."""
    specs: dict[str, AgentSpec] = {}
    for name in names:
        spec = _resolve(name, config)
        if not spec.code:
            spec = replace(spec, source=spec.source or spec.name)
        if config.rescue and spec.policy == "network":
            spec = replace(spec, rescue_seed=config.seed)
        label, repeat = spec.name, 1
        while label.lower() in specs:
            repeat += 1
            label = f"{spec.name}-{repeat}"
        specs[label.lower()] = replace(spec, name=label)
    return list(specs.values())


def check_names(names: Sequence[str], config: Config) -> None:
    """Refuse unknown names and damaged models at once, without running anybody's code."""
    resolve([name for name in names if not names_code(name)], config)


def _resolve(name: str | type, config: Config) -> AgentSpec:
    if isinstance(name, type) or names_code(name):
        from agents.custom.adapter import load_code

        code = load_code(name, config.decision_seconds, config.seed)
        return AgentSpec(code.name, code.sensor, "user", _teacher_for(code.sensor, config), code=code)
    if entry := config.roster.get(name.lower()):
        for folder in (Path(name), RUNS / name):
            if (folder / CARD).exists() and folder.resolve() != resources.MODELS / name:
                raise InputError(
                    f"'{name}' is both a roster name and your model in {folder}. Write {Path.cwd() / folder}"
                    " for yours, or rename that folder."
                )
        name = name.lower()
        if entry.network:
            if not (resources.MODELS / name).is_dir():
                raise InputError(
                    f"'{name}' has no model. Make one with --train {name}, then name its folder."
                )
            if (shipped := _trained(resources.MODELS / name)).sensor.name.lower() != entry.sensor:
                raise InputError(
                    f"The shipped {name} was not trained with the sensor {entry.sensor}. Train your own."
                )
            return shipped
        sensor = Sensor[entry.sensor.upper()]
        if entry.policy == "solver" and sensor == Sensor.COUNT:
            sensor = Sensor.JOINT
        return AgentSpec(
            name, sensor, entry.policy, entry.teacher, None if sensor == Sensor.FULL else config.planner
        )
    for folder in (Path(name).expanduser(), RUNS / name):
        if folder.is_dir():
            return replace(_trained(folder), source=str(folder.resolve()))
    trained = [card.parent.name for card in RUNS.glob(f"*/{CARD}")]
    hint = (
        f"Write {name}:ClassName." if name.endswith(".py") else suggestion(name, [*config.roster, *trained])
    )
    raise InputError(f"There is no agent or model folder '{name}'. {hint}")


def _trained(folder: Path) -> AgentSpec:
    model = load_model(folder)
    sensor = Sensor[model.card.sensor.upper()]
    policy = "pilot" if model.card.network.inputs == "pilot" else "network"
    return AgentSpec(folder.resolve().name, sensor, policy, model.card.teacher, model=model)


def _teacher_for(sensor: Sensor, config: Config) -> str | None:
    alike = (n for n, e in config.roster.items() if (e.policy, e.sensor) == ("teacher", sensor.name.lower()))
    return next(alike, None)
