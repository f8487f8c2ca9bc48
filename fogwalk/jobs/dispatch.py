"""Choosing and setting up the job that the flags ask for."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from fogwalk import console
from fogwalk.commands import check_arena
from fogwalk.config import Config, Layer, load_config, parse_size
from fogwalk.jobs.evaluate import evaluate
from fogwalk.jobs.pieces import MapFlags, listed
from fogwalk.jobs.runs import RUN_FILE, Output, latest, read_run, settings_of
from fogwalk.roster import resolve, resolve_players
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
        from fogwalk.jobs.sweep import parse_sweep, sweep

        key, values = parse_sweep(flags.sweep)
        if (flags.map or flags.scen) and key.partition(".")[0] in (
            "size",
            "density",
            "family",
            "ends",
            "style",
        ):
            raise InputError(
                f"--sweep {key} changes generated maps, but these come from a file. Sweep another key."
            )
        configs = [load([*layers, ("--sweep", {key: value})]) for value in values]
        about = {"of": flags.train or flags.eval, "settings": settings_of(config, flags.train)}
        point = partial(_train_and_evaluate if flags.train else _evaluate, flags, maps)
        sweep(key, values, configs, point, about, output)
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
        return evaluate_game(flags.eval, players, config, output, report=not flags.sweep)
    specs = resolve(config.agents, config)
    source = maps.source(config.recipe(), config.seed, EVALUATION, flags.eval)
    return evaluate(source, specs, config, output, report=not flags.sweep)


def _train_and_evaluate(flags: Namespace, maps: MapFlags, config: Config, output: Output) -> dict[str, Any]:
    """One value of a training sweep. The model meets its teacher on maps that it never trained on."""
    from fogwalk.jobs.train import train
    from fogwalk.jobs.trainees.maps import held_out_maps

    assert output.folder
    card = train(flags.train, config, maps, flags.data, output)
    config = config.with_values("--sweep", {"agents": [card.teacher, str(output.folder.resolve())]})
    teacher, trained = resolve(config.agents, config)
    if maps.map:
        source = listed(held_out_maps(config, maps), f"the held-out maps of {maps.map.name}")
    else:
        source = maps.source(config.recipe(), config.seed, EVALUATION, config.train.validation_grids)
    specs = [teacher, replace(trained, name=flags.train)]
    return evaluate(source, specs, config, replace(output, folder=output.folder / "eval"), report=False)
