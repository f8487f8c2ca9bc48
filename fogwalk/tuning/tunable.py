"""Which settings a search may vary: those that change how this agent trains, and not how it is measured."""

from collections.abc import Callable, Sequence
from typing import Any

from agents.settings import DQNSettings, TrainSettings
from fogwalk.config import Config
from simulator.errors import InputError

_MEASURING = (
    *("seed", "size", "family", "density", "ends", "style", "max_steps", "arena"),
    *("train.validation_grids", "train.held_out"),
    *("dqn.validation_episodes", "dqn.play_epsilon", "dqn.rounds"),
)
_OF_PILOTS = ("mix", "clone_rounds", "grids", "epochs", "batch", "optimizer", "learning_rate", "anneal")
_ONLY_ON_THE_GRID = {"convolutions", "fixed_maps"}

# Settings that do nothing unless one of some others of their section is on, or while another is.
_NEEDS = {
    ("dqn", "atoms return_range"): "categorical",
    ("train", "patience"): "dagger_rounds",
    ("train", "grids epochs states optimizer learning_rate anneal"): "clone_rounds dagger_rounds",
    ("train", "reinforce_steps reinforce_rate entropy"): "reinforce_rounds",
    ("train", "reinforce_batch reinforce_epochs revisit_cost lost_cost"): "reinforce_rounds polish_rounds",
    ("train", "polish_steps polish_rate"): "polish_rounds",
}
_IDLED_BY = {
    "dqn.epsilon_halving": "dqn.noisy",
    "dqn.epsilon_floor": "dqn.noisy",
    "dqn.loss": "dqn.categorical",
}


def _read_by(name: str, config: Config) -> set[str]:
    """The settings that this agent's training reads."""
    if config.arena != "grid":
        return {f"dqn.{key}" for key in DQNSettings.model_fields.keys() - _ONLY_ON_THE_GRID}
    entry, network = config.roster[name], f"roster.{name}.network"
    if entry.network is None:
        own = {f"dqn.{key}" for key in DQNSettings.model_fields.keys() - DQNSettings.GAMES_ONLY.keys()}
        return own | {"train.mix", "train.practice_steps"}
    if entry.policy == "pilot":
        return {f"train.{key}" for key in _OF_PILOTS} | {f"{network}.dense"}
    shape = ["dense", *(f"convolutions.{key}" for key in entry.network.convolutions)]
    shape += ["window", "visits"] * (entry.network.inputs == "window")
    unread = () if entry.network.inputs == "published" else ("polish_rounds", "polish_steps", "polish_rate")
    own = {f"train.{key}" for key in TrainSettings.model_fields if key not in unread}
    return own | {f"{network}.{key}" for key in shape}


def check_tunable(key: str, name: str, config: Config, possible: Callable[[str], Sequence[Any]]) -> None:
    """`possible` gives the values that a setting can take in this study, or the extremes of them."""
    section, _, own = key.partition(".")
    if key in _MEASURING or section in _MEASURING:
        raise InputError(f"{key} changes what is measured, so trials could not be compared. Leave it out.")
    if key not in _read_by(name, config):
        raise InputError(f"{key} is no setting of how {name} trains. Leave it out.")
    if key in _IDLED_BY and all(possible(_IDLED_BY[key])):
        raise InputError(f"{key} does nothing while {_IDLED_BY[key]} is on. Turn that off, or search it too.")
    for (home, keys), needed in _NEEDS.items():
        switches = [f"{home}.{switch}" for switch in needed.split()]
        if home == section and own in keys.split() and not any(any(possible(s)) for s in switches):
            raise InputError(
                f"{key} does nothing without {' or '.join(switches)}. Set that, or search it too."
            )
