"""From the names that users type to recipes for agents."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from agents.networks.model import CARD, Model, load_model
from agents.spec import AgentSpec
from fogwalk import resources
from fogwalk.config import Config, names_code
from fogwalk.folders import RUNS
from simulator.errors import InputError, suggestion
from simulator.grid.state import Sensor

if TYPE_CHECKING:
    from agents.games.players import PlayerSpec


Spec = TypeVar("Spec", AgentSpec, "PlayerSpec")


def resolve(names: Sequence[str | type], config: Config) -> list[AgentSpec]:
    """The grid's agents, from roster names, model folders, `file.py:Class` or classes."""
    specs = []
    for name in names:
        spec = _agent(name, config)
        rescued = config.rescue and spec.policy == "network"
        specs.append(replace(spec, rescue_seed=config.seed) if rescued else spec)
    return _numbered(specs)


def resolve_players(names: Sequence[str | type], arena: str, config: Config) -> "list[PlayerSpec]":
    """A game's players, from roster names or model folders. In order, they fill the seats of one table or more."""
    from agents.games.players import PlayerSpec
    from simulator.games import load_game

    if len(names) % len(seats := load_game(arena).seats):
        raise InputError(f"{arena} is for {len(seats)} players. Write --agents {','.join(seats).upper()}.")
    specs = []
    for name in names:
        if isinstance(name, type) or names_code(name):
            raise InputError(
                f"Your own classes run on the grid. For {arena}, see the Gymnasium page of the manual."
            )
        label, source, model = _find(name, arena, config)
        policy = "dqn" if model else config.games[arena].roster[source].policy
        specs.append(PlayerSpec(label, arena, policy, source, model))
    return _numbered(specs)


def check_names(names: Sequence[str], config: Config) -> None:
    """Refuse unknown names and damaged models at once, without running anybody's code."""
    if config.arena == "grid":
        resolve([name for name in names if not names_code(name)], config)
    else:
        resolve_players(names, config.arena, config)


def _numbered(specs: Sequence[Spec]) -> list[Spec]:
    """A repeated name gets a number."""
    named: dict[str, Spec] = {}
    for spec in specs:
        label, repeat = spec.name, 1
        while label.lower() in named:
            repeat += 1
            label = f"{spec.name}-{repeat}"
        named[label.lower()] = replace(spec, name=label)
    return list(named.values())


def _find(name: str, arena: str, config: Config) -> tuple[str, str, Model[Any] | None]:
    """What to call it, the roster name or folder that makes it again, and its model if it has one."""
    typed = Path(os.path.expanduser(name))  # noqa: PTH111  (Path's own raises on a name such as ~model)
    folders, roster = (typed, RUNS / name), config.roster_of(arena)
    if entry := roster.get(key := name.lower()):
        for folder in folders:
            if (folder / CARD).exists() and folder.resolve() != resources.MODELS / name:
                raise InputError(
                    f"'{name}' is both a roster name and your model in {folder}. Write {Path.cwd() / folder}"
                    " for yours, or rename that folder."
                )
        if entry.trainable and not (resources.MODELS / key).is_dir():
            raise InputError(f"'{key}' has no model. Make one with --train {key}, then name its folder.")
        return key, key, load_model(resources.MODELS / key, arena) if entry.trainable else None
    for folder in folders:
        if folder.is_dir():
            return folder.resolve().name, str(folder.resolve()), load_model(folder, arena)
    if home := config.home_of(key):
        raise InputError(f"{key} plays in the {home} arena, not in {arena}. Give --arena {home}.")
    trained = [card.parent.name for card in RUNS.glob(f"*/{CARD}")]
    hint = f"Write {name}:ClassName." if name.endswith(".py") else suggestion(name, [*roster, *trained])
    raise InputError(f"There is no agent or model folder '{name}'. {hint}")


def _agent(name: str | type, config: Config) -> AgentSpec:
    if isinstance(name, type) or names_code(name):
        from agents.custom.adapter import load_code

        code = load_code(name, config.decision_seconds, config.seed)
        return AgentSpec(code.name, code.sensor, "user", _teacher_for(code.sensor, config), code=code)
    label, source, model = _find(name, "grid", config)
    entry = config.roster.get(source)
    if model:
        if entry and entry.sensor != model.card.sensor:
            raise InputError(
                f"The shipped {label} was not trained with the sensor {entry.sensor}. Train your own."
            )
        policy = "pilot" if model.card.network.inputs == "pilot" else "network"
        sensor = Sensor[model.card.sensor.upper()]
        return AgentSpec(label, sensor, policy, model.card.teacher, model=model, source=source)
    assert entry
    sensor = Sensor[entry.sensor.upper()]
    if entry.policy == "solver" and sensor == Sensor.COUNT:
        sensor = Sensor.JOINT
    search = None if sensor == Sensor.FULL else config.planner
    return AgentSpec(label, sensor, entry.policy, entry.teacher, search, source=source)


def _teacher_for(sensor: Sensor, config: Config) -> str | None:
    alike = (n for n, e in config.roster.items() if (e.policy, e.sensor) == ("teacher", sensor.name.lower()))
    return next(alike, None)
