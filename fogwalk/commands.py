"""From parsed flags to a job or the window."""

from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fogwalk.config import Layer, load_config, parse_setting
from simulator.errors import InputError

if TYPE_CHECKING:
    from fogwalk.launch import Launch

_SETTINGS = ("arena", "repeats", "size", "density", "family", "ends", "seed", "max_steps", "workers")
_JOBS = ("eval", "solve", "collect", "train", "tune")
_GRID_ONLY = (
    "solve",
    "collect",
    "data",
    "map",
    "scen",
    "size",
    "density",
    "family",
    "ends",
    "start",
    "goal",
    "max_steps",
)
_ONLY_WITH = {
    "sweep": ("eval", "train"),
    "repeats": ("sweep",),
    "data": ("train", "tune"),
    "record": ("solve", "eval"),
    "episode": ("replay",),
    "scen": ("eval", "collect"),
    "scheduler": ("eval", "collect", "tune"),
    "out": _JOBS,
    "resume": _JOBS,
    "invert": ("map", "solve", "scen"),
}


def _given(flags: Namespace, name: str) -> bool:
    return getattr(flags, name) is not None and getattr(flags, name) is not False


def _check(flags: Namespace) -> None:
    for name, partners in _ONLY_WITH.items():
        if _given(flags, name) and not any(_given(flags, partner) for partner in partners):
            raise InputError(f"--{name} goes with {' or '.join(f'--{partner}' for partner in partners)}.")
    if flags.headless and not any(_given(flags, job) for job in _JOBS):
        raise InputError(
            "--headless needs a job: --eval N, --solve FILE, --collect N, --train AGENT or --tune AGENT."
        )
    if flags.solve and flags.map:
        raise InputError("--solve names its own map. Leave out --map.")
    for name in ("density", "family", "ends"):
        if _given(flags, name) and (flags.map or flags.scen or flags.solve):
            raise InputError(f"--{name} is for generated maps, and this map comes from a file. Leave it out.")


def check_arena(flags: Namespace, arena: str) -> None:
    """Refuse flags that would do nothing in this arena."""
    if arena == "grid" and flags.record and flags.eval:
        raise InputError("On the grid, --record goes with --solve.")
    for name in _GRID_ONLY * (arena != "grid"):
        if _given(flags, name):
            raise InputError(
                f"--{name.replace('_', '-')} is for the grid, not the {arena} arena. Leave it out."
            )


def _layers(flags: Namespace, agents_key: str) -> list[Layer]:
    layers: list[Layer] = [(f"--set {text}", dict([parse_setting(text)])) for text in flags.set]
    layers += [
        (f"--{key.replace('_', '-')}", {key: getattr(flags, key)}) for key in _SETTINGS if _given(flags, key)
    ]
    return layers if flags.agents is None else [*layers, ("--agents", {agents_key: flags.agents})]


def run(flags: Namespace, words: Sequence[str]) -> None:
    _check(flags)
    only_a_map = flags.solve and not (flags.headless or flags.out or flags.record)
    if only_a_map or not any(_given(flags, job) for job in _JOBS):
        _open_window(flags)
    else:
        from fogwalk.jobs.dispatch import run_job

        run_job(flags, words, _layers(flags, "agents"))


def _replay(flags: Namespace) -> "Launch":
    from fogwalk.jobs.replay import arena_of, load_episode, load_game_episode
    from fogwalk.jobs.runs import read_run
    from fogwalk.launch import Launch

    names = flags.agents and [name.strip() for name in flags.agents.split(",")]
    flags.agents, arena, episode = None, arena_of(flags.replay), flags.episode or 0
    if (flags.arena or arena).lower() != arena:
        raise InputError(f"{flags.replay} is a run of the {arena} arena. Leave out --arena.")
    check_arena(flags, arena)
    layers = [*_layers(flags, "window.agents"), (str(flags.replay), {"arena": arena})]
    if arena == "grid":
        grid, recordings = load_episode(flags.replay, episode, names)
        return Launch(load_config(flags.config, flags.preset, layers), grid, recordings=recordings)
    seed = (
        str(flags.replay),
        {"seed": read_run(flags.replay)["settings"].get("seed")},
    )  # for the next episodes
    config = load_config(flags.config, flags.preset, [*layers, seed])
    return Launch(config, game_recordings=load_game_episode(flags.replay, episode, names), episode=episode)


def _open_window(flags: Namespace) -> None:
    from fogwalk.launch import Launch
    from fogwalk.window import open_window

    if flags.replay:
        open_window(_replay(flags))
        return
    config = load_config(flags.config, flags.preset, _layers(flags, "window.agents"))
    check_arena(flags, config.arena)
    if flags.agents or config.arena != "grid":
        from fogwalk.roster import check_names

        check_names(config.window.agents, config)
    if path := flags.map or flags.solve:
        from simulator.maps.formats import describe, read_map

        size = config.size if flags.size else None
        grid = read_map(path, start=flags.start, goal=flags.goal, size=size, invert=flags.invert)
        print(describe(grid))
        open_window(Launch(config, grid))
        return
    config.recipe(flags.start, flags.goal).corner_map()
    chose = any(
        _given(flags, name) for name in ("size", "density", "family", "ends", "seed", "start", "goal")
    )
    open_window(Launch(config, generate=chose, start=flags.start, goal=flags.goal))
