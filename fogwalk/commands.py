"""From parsed flags to a job or the window."""

from argparse import Namespace
from collections.abc import Sequence

from fogwalk.config import Layer, load_config, parse_setting
from simulator.errors import InputError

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


def _open_window(flags: Namespace) -> None:
    from fogwalk.launch import Launch
    from fogwalk.window import open_window

    if flags.replay:
        from fogwalk.jobs.replay import load_episode

        names = flags.agents and [name.strip() for name in flags.agents.split(",")]
        grid, recordings = load_episode(flags.replay, flags.episode or 0, names)
        flags.agents = None
        config = load_config(flags.config, flags.preset, _layers(flags, "window.agents"))
        open_window(Launch(config, grid, recordings=recordings))
        return
    config = load_config(flags.config, flags.preset, _layers(flags, "window.agents"))
    if flags.agents:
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
