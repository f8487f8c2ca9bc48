"""The maps that a grid network trains on, and its card's account of them and of its scores."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from agents.networks.model import Card
from agents.spec import AgentSpec
from agents.training import supply
from agents.training.rounds import rollout_scores
from fogwalk import console
from fogwalk.config import Config
from fogwalk.jobs.pieces import MapFlags, listed
from simulator.errors import InputError
from simulator.files import write_text
from simulator.maps.batch import MapBatch
from simulator.maps.formats import map_files
from simulator.maps.gridmap import GridMap


def held_out_maps(config: Config, flags: MapFlags) -> list[GridMap]:
    assert flags.map
    return supply.Listed(
        [flags.read(path) for path in map_files(flags.map)], config.train.held_out, config.seed
    ).held


def supply_of(config: Config, flags: MapFlags) -> tuple[supply.Supply, str]:
    """The maps, and what tells them from others when a run is resumed."""
    if flags.scen or (flags.map and not flags.map.is_dir()):
        raise InputError("Training needs many maps, some of them held out. Give --map a folder of maps.")
    if flags.map:
        grids = [flags.read(path) for path in map_files(flags.map)]
        chosen = supply.Listed(grids, config.train.held_out, config.seed)
        console.say(
            f"Read {len(grids):,} maps: {len(chosen.trained):,} to train on, {len(chosen.held):,} held out."
        )
        return chosen, listed(grids, "").digest
    solvable = config.with_values("training", {"solvable": True})
    mix = [(solvable.recipe(flags.start, flags.goal), 1.0)]
    for changes in config.train.mix:
        share = changes.get("share", 1)
        if not isinstance(share, int | float) or not 0 < share < 1000:
            raise InputError(f"train.mix: a share cannot be {share!r}. Give a number above 0.")
        others = {key: value for key, value in changes.items() if key != "share"}
        mix.append((solvable.with_values("train.mix", others).recipe(), share))
    if any(recipe.shape == (1, 1) or (recipe.start and recipe.start == recipe.goal) for recipe, _ in mix):
        raise InputError(
            "There is nothing to learn where the start is the goal. Choose another size or other ends."
        )
    return supply.Generated(mix, config.seed), f"start {flags.start}, goal {flags.goal}"


def list_held_out(grids: supply.Supply, folder: Path) -> None:
    if isinstance(grids, supply.Listed):
        write_text(folder / "held-out.txt", "".join(f"{grid.name}\n" for grid in grids.held))


def trained_on(grounds: Iterable[supply.Ground]) -> dict[str, Any]:
    """The card's account of the maps, from which results outside its training are marked."""
    shapes, starts, goals = map(set, zip(*grounds, strict=True))
    size = shapes.pop() if len(shapes) == 1 else None
    return {"size": size, "corners": all(starts) and all(goals), "corner_goal": all(goals)}


def scores(
    spec: AgentSpec, teacher: AgentSpec, batches: Sequence[MapBatch], max_steps: int | None
) -> dict[str, Any]:
    """Of the exported file, since that is what users run."""
    with closing(spec.build()) as agent:
        solved, steps = rollout_scores(batches, agent, max_steps)
    teacher_steps = rollout_scores(batches, teacher.build(), max_steps)[1]
    own = {"maps": sum(maps.n for maps in batches), "solved": round(solved, 5), "steps": round(steps, 2)}
    return {**own, "teacher": teacher.name, "teacher_steps": round(teacher_steps, 2)}


def verdict(card: Card, place: str, flags: Sequence[str] = ()) -> list[str]:
    return [
        "On {maps:,} maps that it never trained on, the int8 model solves {solved:.2%} in {steps:.1f} steps;"
        " {teacher} takes {teacher_steps:.1f}.".format(**card.scores),
        f"Race it: {console.command('--agents', f'{card.teacher},{place}', *flags)}",
    ]
