"""Settings: their layers and their validation. `config.yaml` holds every default and explains it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    ValidationError,
    field_validator,
    model_validator,
)

from agents.settings import (
    DQNSettings,
    NetworkSettings,
    SearchSettings,
    Section,
    SensorName,
    Share,
    TrainSettings,
)
from fogwalk import resources
from simulator.documents import parse_yaml, read_mapping
from simulator.errors import InputError, suggestion
from simulator.games import GAMES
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


def _roster_name(name: str) -> str:
    if not re.fullmatch(r"[\w-]+", name):
        raise InputError(f"'{name}' cannot be a roster name. Use letters, digits, - and _.")
    return name


RosterName = Annotated[str, AfterValidator(_roster_name)]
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


class TuneSettings(Section):
    trials: int = Field(ge=1, le=100_000)
    minutes: float = Field(gt=0, le=100_000)
    space: list[dict[str, Any]] = Field(max_length=64)
    dqn_space: list[dict[str, Any]]
    train_space: list[dict[str, Any]]


class PlayerEntry(Section):
    policy: Literal["random", "scripted", "dqn", "human"]
    about: str = ""
    recipe: str | None = None
    seat: str | None = None  # that it trains in; by default the first

    @property
    def trainable(self) -> bool:
        return self.policy == "dqn"


class GameSettings(Section):
    agents: Names
    watch: Names
    roster: dict[RosterName, PlayerEntry]


class RosterEntry(Section):
    sensor: SensorName
    policy: Literal["teacher", "diagonal", "solver", "network", "pilot", "dqn", "human"]
    teacher: str | None = None
    about: str = ""
    network: NetworkSettings | None = None
    recipe: str | None = None

    @property
    def trainable(self) -> bool:
        return self.policy in ("network", "pilot", "dqn")

    @model_validator(mode="after")
    def _policy_fits_network(self) -> "RosterEntry":
        wanted = self.network and ("pilot" if self.network.inputs == "pilot" else "network")
        if wanted != (self.policy if self.policy in ("network", "pilot") else None):
            raise InputError(
                f"A roster entry with policy {self.policy} does not fit its 'network'. Change one of them."
            )
        return self


class Config(Section):
    arena: str
    agents: Names
    seed: int = Field(ge=0, lt=2**63)
    size: Size
    family: str
    density: Share
    ends: Literal["corners", "random", "random-start"]
    solvable: bool
    max_steps: int | None = Field(ge=1, le=10**9)
    repeats: int = Field(ge=1, le=100)
    workers: int | None = Field(ge=1, le=1024)
    known_shortest: bool
    rescue: bool
    decision_seconds: float = Field(gt=0, le=86_400)
    style: StyleSettings
    families: dict[str, dict[str, Any]]
    planner: SearchSettings
    window: WindowSettings
    train: TrainSettings
    dqn: DQNSettings
    tune: TuneSettings
    recipes: dict[str, dict[str, Any]]
    presets: dict[str, dict[str, Any]]
    roster: dict[RosterName, RosterEntry]
    games: dict[str, GameSettings]

    @field_validator("arena")
    @classmethod
    def _known_arena(cls, arena: str) -> str:
        if arena not in ("grid", *GAMES):
            raise InputError(f"There is no arena '{arena}'. {suggestion(arena, ('grid', *GAMES))}")
        return arena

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
            if entry.teacher and entry.teacher not in roster:
                raise InputError(
                    f"The teacher of {name} is not in the roster. {suggestion(entry.teacher, roster)}"
                )
        return roster

    @field_validator("games")
    @classmethod
    def _every_game_is_listed(cls, games: dict[str, GameSettings]) -> dict[str, GameSettings]:
        for name in GAMES:
            if name not in games:
                raise InputError(f"The game {name} has no roster. Add games.{name}.")
        return games

    def roster_of(self, arena: str) -> Mapping[str, RosterEntry | PlayerEntry]:
        return self.roster if arena == "grid" else self.games[arena].roster

    def home_of(self, name: str) -> str | None:
        """The arena whose roster has this name; the chosen arena, if several have."""
        return next((arena for arena in (self.arena, "grid", *GAMES) if name in self.roster_of(arena)), None)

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
    config, given = _validated(base + top), len(base)
    arena = (trainee and config.home_of(trainee)) or config.arena
    entry = config.roster_of(arena).get(trainee or "")
    if entry and entry.recipe:
        if entry.recipe not in config.recipes:
            hint = suggestion(entry.recipe, config.recipes)
            raise InputError(f"roster.{trainee}: there is no recipe '{entry.recipe}'. {hint}")
        recipe = {
            key if key.partition(".")[0] in Config.model_fields else f"{training_section(entry)}.{key}": value
            for key, value in config.recipes[entry.recipe].items()
        }
        base.insert(1, (f"recipes.{entry.recipe}", recipe))
    if arena != "grid":
        game = config.games[arena]
        base.insert(
            1, (f"games.{arena}", {"arena": arena, "agents": game.agents, "window.agents": game.watch})
        )
    if preset is not None:
        base.append((f"preset {preset}", _preset(config, preset, entry)))
    if len(base) > given:
        config = _validated(base + top)
    if config.family in config.families:
        base.insert(1, (f"families.{config.family}", config.families[config.family]))
        config = _validated(base + top)
    if entry and config.arena != arena:
        raise InputError(
            f"{trainee} plays in the {arena} arena, not in {config.arena}. Give --arena {arena}."
        )
    for name in filter(names_code, (*config.agents, *config.window.agents)):
        asked = _validated([base[0], *_agents_in(overrides)])
        if name not in (*asked.agents, *asked.window.agents):
            raise InputError(
                f"The settings name the code '{name}', but code is loaded only when you ask for it yourself."
                " List the agents with --agents."
            )
    return config


def training_section(entry: RosterEntry | PlayerEntry) -> str:
    return "dqn" if entry.policy == "dqn" else "train"


def _preset(config: Config, name: str, trainee: RosterEntry | PlayerEntry | None) -> dict[str, Any]:
    values = config.presets.get(f"{name}-{trainee and trainee.recipe}", config.presets.get(name))
    if values is None:
        raise InputError(f"There is no preset '{name}'. {suggestion(name, config.presets)}")
    sections = {path[0] for path, _ in _leaves(values)} & {"train", "dqn"}
    if trainee and sections and training_section(trainee) not in sections:
        raise InputError(f"The preset {name} is for another kind of training. Leave it out, or use --set.")
    return values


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
            is_word = isinstance(value, str) and path[-1] not in ("agents", "watch", "about")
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
                ".".join(known)
                for known, _ in _leaves(_defaults())
                if known[0] not in ("presets", "recipes", "games", "families")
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
