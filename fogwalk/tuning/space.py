"""The search space: read from the settings, and checked before anything trains."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from agents.settings import Section
from fogwalk.config import Config, training_section
from fogwalk.tuning.tunable import check_tunable
from simulator.errors import InputError

MAX_CHOICES = 100
_FORMS = "Write {key: KEY, low: A, high: B}, with log: true if wanted, or {key: KEY, choices: [A, B]}."


class Range(Section):
    key: str
    low: int | float
    high: int | float
    log: bool = False

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    @property
    def extremes(self) -> list[Any]:
        return [self.low, self.high]

    @property
    def size(self) -> float:
        return self.high - self.low + 1 if self.whole else float("inf")

    def holds(self, value: Any) -> bool:
        inside = isinstance(value, int | float) and self.low <= value <= self.high
        return inside and (not self.whole or value == int(value))


class Choice(Section):
    key: str
    choices: list[Any]

    @property
    def extremes(self) -> list[Any]:
        return self.choices

    @property
    def size(self) -> float:
        return len(self.choices)

    def holds(self, value: Any) -> bool:
        return value in self.choices


Dimension = Range | Choice


def value_of(config: Config, key: str) -> Any:
    """As a config file would write it."""
    value: Any = config.model_dump(mode="json", include={key.partition(".")[0]})
    for name in key.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def shown(value: Any) -> str:
    return (
        value if isinstance(value, str) else f"{value:.4g}" if isinstance(value, float) else json.dumps(value)
    )


def space_key(name: str, config: Config) -> str:
    """The key of `tune` that holds this agent's space."""
    section = training_section(config.roster_of(config.arena)[name])
    return "space" if config.tune.space else f"{section}_space"


def _parsed(entry: Mapping[str, Any]) -> Dimension:
    fields = {str(key).strip().lower(): value for key, value in entry.items()}
    try:
        dimension = Choice.model_validate(fields) if "choices" in fields else Range.model_validate(fields)
    except ValidationError as failure:
        error = failure.errors()[0]
        fault = {"missing": "is missing", "extra_forbidden": "does not belong"}.get(error["type"], "is wrong")
        raise InputError(f"'{error['loc'][0]}' {fault}. {_FORMS}") from None
    return dimension.model_copy(update={"key": dimension.key.strip().lower()})


def _settled(dimension: Dimension, config: Config) -> Dimension:
    """With its values as the setting reads them, so that 1e4 steps are 10000."""
    key = dimension.key
    if not 1 <= len(dimension.extremes) <= MAX_CHOICES:
        raise InputError(f"{key} needs 1 to {MAX_CHOICES} choices.")
    values = [value_of(config.with_values("as a value", {key: value}), key) for value in dimension.extremes]
    if isinstance(dimension, Choice):
        if any(value in values[:index] for index, value in enumerate(values)):
            raise InputError(f"{key} has the same choice twice. Keep one.")
        return Choice(key=key, choices=values)
    low, high = values
    if type(low) not in (int, float):
        raise InputError(f"{key} is not a number. Give it choices, not low and high.")
    if low >= high:
        raise InputError(f"{key} has low {low:g} and high {high:g}. Make low the smaller.")
    if dimension.log and low <= 0:
        raise InputError(
            f"{key} has low {low:g}, which has no logarithm. Raise it above 0, or leave out log."
        )
    return dimension if dimension.whole else Range(key=key, low=low, high=high, log=dimension.log)


def space_of(name: str, config: Config) -> list[Dimension]:
    source, space = space_key(name, config), dict[str, Dimension]()

    def possible(key: str) -> Sequence[Any]:
        return space[key].extremes if key in space else [value_of(config, key)]

    for number, entry in enumerate(getattr(config.tune, source), 1):
        try:
            dimension = _settled(_parsed(entry), config)
            if dimension.key in space:
                raise InputError(f"{dimension.key} is listed twice. Keep one.")
        except InputError as error:
            reason = str(error).removeprefix("as a value: ")
            raise InputError(f"tune.{source}, entry {number}: {reason}") from None
        space[dimension.key] = dimension
    if not space:
        raise InputError(f"tune.space and tune.{source} are empty, so there is nothing to search. {_FORMS}")
    for number, key in enumerate(space, 1):
        try:
            check_tunable(key, name, config, possible)
        except InputError as error:
            raise InputError(f"tune.{source}, entry {number}: {error}") from None
    return list(space.values())
