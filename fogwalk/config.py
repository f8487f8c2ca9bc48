"""Settings: their layers and their validation. `config.yaml` holds every default and explains it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    ValidationError,
    field_validator,
    model_validator,
)

from agents.settings import NetworkSettings, SearchSettings, Section, SensorName, Share, TrainSettings
from fogwalk import resources
from simulator.documents import parse_yaml, read_mapping
from simulator.errors import InputError, suggestion
from simulator.maps.gridmap import Cell, check_size
from simulator.maps.recipe import FAMILIES, Recipe, Style

Layer = tuple[str, Mapping[str, Any]]  # where the values came from, and the values

_CODE = re.compile(r"\.py:\w+$", re.IGNORECASE)


def parse_size(value: object) -> tuple[int, int]:
    """From 50, '30x80' or (30, 80)."""
    text = "x".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    match = re.fullmatch(r"\s*(\d{1,12})\s*(?:[xX\u00d7,*]\s*(\d{1,12})\s*)?", text)
    if not match:
        raise InputError(f"'{text}' is no size. Write 50, or 30x80 for rows and columns.")
    rows, cols = int(match[1]), int(match[2] or match[1])
    check_size(rows, cols)
    return rows, cols


def names_code(agent: str) -> bool:
    """Whether this names a class in a Python file."""
    return bool(_CODE.search(agent))


def _split_names(value: object) -> object:
    return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value


Size = Annotated[tuple[int, int], BeforeValidator(parse_size), PlainSerializer(lambda s: f"{s[0]}x{s[1]}")]
Names = Annotated[list[str], BeforeValidator(_split_names), Field(min_length=1, max_length=64)]


class StyleSettings(Section):
    corridor: int = Field(ge=1, le=4096)
    loops: Share
    room: int = Field(ge=0, le=4096)
    doors: Share
    rock: Share


class WindowSettings(Section):
    agents: Names
    theme: Literal["dark", "light"]
    speed: float = Field(ge=1, le=1e6)


class RosterEntry(Section):
    sensor: SensorName
    policy: Literal["teacher", "diagonal", "solver", "network", "pilot", "human"]
    teacher: str | None = None
    about: str = ""
    network: NetworkSettings | None = None
    recipe: str | None = None

    @model_validator(mode="after")
    def _policy_fits_network(self) -> "RosterEntry":
        wanted = self.network and ("pilot" if self.network.inputs == "pilot" else "network")
        if wanted != (self.policy if self.policy in ("network", "pilot") else None):
            raise InputError(
                f"A roster entry with policy {self.policy} does not fit its 'network'. Change one of them."
            )
        return self


class Config(Section):
    agents: Names
    seed: int = Field(ge=0, lt=2**63)
    size: Size
    family: str
    density: Share
    ends: Literal["corners", "random", "random-start"]
    solvable: bool
    max_steps: int | None = Field(ge=1, le=10**9)
    workers: int | None = Field(ge=1, le=1024)
    known_shortest: bool
    rescue: bool
    decision_seconds: float = Field(gt=0, le=86_400)
    style: StyleSettings
    planner: SearchSettings
    window: WindowSettings
    train: TrainSettings
    recipes: dict[str, dict[str, Any]]
    presets: dict[str, dict[str, Any]]
    roster: dict[str, RosterEntry]

    @field_validator("family")
    @classmethod
    def _known_family(cls, family: str) -> str:
        if family not in FAMILIES:
            raise InputError(f"There is no map family '{family}'. {suggestion(family, FAMILIES)}")
        return family

    @field_validator("roster")
    @classmethod
    def _teachers_are_listed(cls, roster: dict[str, RosterEntry]) -> dict[str, RosterEntry]:
        for name, entry in roster.items():
            if not re.fullmatch(r"[\w-]+", name):
                raise InputError(f"'{name}' cannot be a roster name. Use letters, digits, - and _.")
            if entry.teacher and entry.teacher not in roster:
                raise InputError(
                    f"The teacher of {name} is not in the roster. {suggestion(entry.teacher, roster)}"
                )
        return roster

    def recipe(self, start: Cell | None = None, goal: Cell | None = None) -> Recipe:
        style = Style(density=self.density, **self.style.model_dump())
        if self.ends == "random-start":
            goal = goal or (self.size[0] - 1, self.size[1] - 1)
        return Recipe(self.family, self.size, style, self.ends != "corners", self.solvable, start, goal)

    def with_values(self, source: str, values: Mapping[str, Any]) -> "Config":
        """A validated copy with some keys, plain or dotted, changed."""
        return _validated([("the settings", self.model_dump(mode="json")), (source, values)])


@cache
def _defaults() -> dict[str, Any]:
    return read_mapping(resources.CONFIG)


def parse_setting(text: str, flag: str = "--set") -> tuple[str, Any]:
    """From KEY=VALUE, with the value read as YAML."""
    key, equals, value = text.partition("=")
    if not (equals and key.strip()):
        raise InputError(f"{flag} {text}: write KEY=VALUE, as in density=0.2.")
    return key.strip(), parse_yaml(value, f"{flag} {text}")


def load_config(
    file: Path | None = None,
    preset: str | None = None,
    overrides: Sequence[Layer] = (),
    *,
    trainee: str | None = None,
    stored: Layer | None = None,
) -> Config:
    """The defaults, then the trainee's own, a resumed run's, the preset, the file and the overrides."""
    base: list[Layer] = [("config.yaml", _defaults()), *([stored] if stored else [])]
    top: list[Layer] = list(overrides)
    if file:
        top.insert(0, (str(file), read_mapping(file)))
    config = _validated(base + top)
    if trainee in config.roster and (recipe := config.roster[trainee].recipe):
        if recipe not in config.recipes:
            raise InputError(
                f"roster.{trainee}: there is no recipe '{recipe}'. {suggestion(recipe, config.recipes)}"
            )
        base.insert(1, (f"recipes.{recipe}", {"train": config.recipes[recipe]}))
    if preset is not None:
        if preset not in config.presets:
            raise InputError(f"There is no preset '{preset}'. {suggestion(preset, config.presets)}")
        base.append((f"preset {preset}", config.presets[preset]))
    config = _validated(base + top)
    asked = _validated([base[0], *_agents_in(overrides)])
    for name in (*config.agents, *config.window.agents):
        if names_code(name) and name not in (*asked.agents, *asked.window.agents):
            raise InputError(
                f"The settings name the code '{name}', but code is loaded only when you ask for it yourself."
                " List the agents with --agents."
            )
    return config


def _agents_in(layers: Sequence[Layer]) -> Iterator[Layer]:
    for source, values in layers:
        lists = [("agents",), ("window", "agents")]
        yield source, {".".join(path): value for path, value in _leaves(values) if path in lists}


def _leaves(values: Mapping[Any, Any], path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in values.items():
        inner = (*path, *str(key).strip().lower().split("."))
        if isinstance(value, Mapping) and value:
            yield from _leaves(value, inner)
        else:
            yield inner, value


def _validated(layers: Sequence[Layer]) -> Config:
    merged: dict[str, Any] = {}
    origin: dict[tuple[str, ...], str] = {}
    for source, values in layers:
        for path, value in _leaves(values):
            section = merged
            for key in path[:-1]:
                if not isinstance(section.get(key), dict):
                    section[key] = {}
                section = section[key]
            if isinstance(section.get(path[-1]), dict) and value in (None, {}):
                continue  # a heading with nothing under it
            is_word = isinstance(value, str) and path[-1] not in ("agents", "about")
            section[path[-1]] = value.strip().lower() if is_word else {} if value == {} else value
            origin.update(dict.fromkeys((path[: n + 1] for n in range(len(path))), source))
    try:
        return Config.model_validate(merged)
    except ValidationError as failure:
        error = min(failure.errors(), key=lambda e: e["type"] != "extra_forbidden")
        path = tuple(map(str, error["loc"]))
        source = next(origin[path[:n]] for n in range(len(path), 0, -1) if path[:n] in origin)
        key = ".".join(path)
        if error["type"] == "extra_forbidden":
            keys = [
                ".".join(known) for known, _ in _leaves(_defaults()) if known[0] not in ("presets", "recipes")
            ]
            hint = suggestion(
                key, [known for known in keys if (path[0] == "roster") == known.startswith("roster")]
            )
            raise InputError(f"{source}: there is no setting '{key}'. {hint}") from None
        if error["type"] == "value_error":
            raise InputError(f"{source}: {error['ctx']['error']}") from None
        if error["type"] == "missing":
            raise InputError(f"{source}: '{key}' is missing. Add it.") from None
        wanted = error["msg"].replace("Input should", "it should")
        raise InputError(f"{source}: {key} cannot be {error['input']!r:.60}: {wanted}.") from None
