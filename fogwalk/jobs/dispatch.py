"""Choosing and setting up the job that the flags ask for."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from fogwalk import console
from fogwalk.commands import check_arena
from fogwalk.config import Config, Layer, load_config, parse_size
from fogwalk.jobs.evaluate import evaluate
from fogwalk.jobs.pieces import MapFlags
from fogwalk.jobs.runs import RUN_FILE, Output, latest, read_run, settings_of
from fogwalk.roster import check_names, resolve, resolve_players
from simulator.errors import InputError
from simulator.maps.recipe import EVALUATION, TRAINING


def _repeatable(words: Sequence[str]) -> list[str]:
    """The flags, without those that say only where this run's files are."""
    kept = [word for before, word in zip(["", *words], words, strict=False) if before != "--out"]
    return [word for word in kept if word not in ("--out", "--resume") and not word.startswith("--out=")]


def run_job(flags: Namespace, words: Sequence[str], layers: Sequence[Layer]) -> None:
    job = flags.train or next(name for name in ("eval", "solve", "collect", "tune") if getattr(flags, name))
    folder = flags.out or (latest("sweep" if flags.sweep else job) if flags.resume else None)
    stored, command = None, console.command(*_repeatable(words))
    if flags.resume and folder and (folder / RUN_FILE).exists():
        earlier = read_run(folder)
        stored, command = (str(folder / RUN_FILE), earlier["settings"]), str(earlier.get("command"))
    load = partial(load_config, flags.config, flags.preset, trainee=flags.train or flags.tune, stored=stored)
    config = load(layers)
    check_arena(flags, config.arena)
    output = Output(folder, flags.resume, flags.scheduler, command)
    maps = MapFlags(
        flags.map, flags.scen, flags.start, flags.goal, flags.size and parse_size(flags.size), flags.invert
    )
    console.announce_compiling()
    if flags.sweep:
        _sweep(flags, maps, config, lambda *more: load([*layers, *more]), output)
    elif flags.eval:
        _evaluate(flags, maps, config, output)
    elif flags.solve:
        from fogwalk.jobs.solve import solve

        specs = resolve(config.agents, config)
        solve(maps.read(flags.solve), specs, config, output, flags.record)
    elif flags.collect:
        from fogwalk.jobs.collect import collect

        if config.agents == load_config().agents:  # nobody was chosen: the teachers among the usual field
            teachers = [name for name in config.agents if config.roster[name].policy == "teacher"]
            config = config.with_values("config.yaml", {"agents": teachers})
        specs = resolve(config.agents, config)
        collect(maps.source(config.recipe(), config.seed, TRAINING, flags.collect), specs, config, output)
    elif flags.tune:
        from fogwalk.tuning.study import tune

        tune(flags.tune, config, maps, flags.data, output)
    else:
        from fogwalk.jobs.train import train

        train(flags.train, config, maps, flags.data, output)


def _evaluate(flags: Namespace, maps: MapFlags, config: Config, output: Output) -> dict[str, Any]:
    if config.arena != "grid":
        from fogwalk.jobs.evaluate_game import evaluate_game

        players = resolve_players(config.agents, config.arena, config)
        return evaluate_game(flags.eval, players, config, output, report=not flags.sweep, gif=flags.record)
    specs = resolve(config.agents, config)
    source = maps.source(config.recipe(), config.seed, EVALUATION, flags.eval)
    return evaluate(source, specs, config, output, report=not flags.sweep)


def _check_sweep(flags: Namespace, key: str, count: int, config: Config) -> None:
    from fogwalk.jobs.sweep import MAX_VALUES

    section = key.partition(".")[0]
    if config.repeats > 1 and not flags.train:
        raise InputError("--repeats trains several seeds, so it goes with --train. Use --sweep seed=0,1,2.")
    if config.repeats > 1 and section == "seed":
        raise InputError("--repeats already changes the seed. Sweep another key, or leave it out.")
    if count * config.repeats > MAX_VALUES:
        raise InputError(f"A sweep has at most {MAX_VALUES:,} runs. Give fewer values or --repeats.")
    if flags.record:
        raise InputError("--record shows one run. Leave out --sweep.")
    if section in ("arena", "repeats"):
        raise InputError(
            f"One sweep has one value of {section}. Give it with --{section}, and sweep another key."
        )
    if (flags.map or flags.scen) and section in ("size", "density", "family", "ends", "style"):
        raise InputError(
            f"--sweep {key} changes generated maps, but these come from a file. Sweep another key."
        )
    useful = ("seed", "dqn" if flags.train else "agents", "workers", "games")
    if config.arena != "grid" and section not in useful and section in Config.model_fields:
        raise InputError(
            f"--sweep {key} changes nothing in this {config.arena} job. Sweep seed or {useful[1]}."
        )


def _sweep(
    flags: Namespace, maps: MapFlags, config: Config, load: Callable[..., Config], output: Output
) -> None:
    """`load` gives the settings with further layers on top."""
    from fogwalk.jobs.sweep import Job, parse_sweep, sweep

    key, values = parse_sweep(flags.sweep)
    _check_sweep(flags, key, len(values), config)
    seeds = [("--repeats", {"seed": config.seed + repeat}) for repeat in range(config.repeats)]
    configs = [[load(seed, ("--sweep", {key: value})) for seed in seeds] for value in values]
    settings = settings_of(config, flags.train) | ({"repeats": config.repeats} if config.repeats > 1 else {})
    job: Job
    if flags.train:  # either way, a bad last value is refused before the first has run
        from fogwalk.jobs.examined import train_and_evaluate
        from fogwalk.jobs.trainees import trainee_for

        for first, *_ in configs if not flags.map else ():  # a folder of maps would be read each time
            trainee_for(flags.train, first, maps, flags.data)
        job = partial(train_and_evaluate, flags.train, maps, flags.data, config.seed)
    else:
        for (one,) in configs if key == "agents" else ():
            check_names(one.agents, one)
        job = partial(_evaluate, flags, maps)
    sweep(key, values, configs, job, {"of": flags.train or flags.eval, "settings": settings}, output)
