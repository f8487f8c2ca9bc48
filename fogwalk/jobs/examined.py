"""One run of a training sweep: a model is trained, then evaluated on episodes that it never trained on."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from agents.networks.model import CARD, Card, load_model
from fogwalk.config import Config
from fogwalk.jobs.evaluate import evaluate
from fogwalk.jobs.evaluate_game import evaluate_game
from fogwalk.jobs.pieces import MapFlags, listed
from fogwalk.jobs.runs import Output
from fogwalk.jobs.train import train
from fogwalk.jobs.trainees.maps import held_out_maps
from fogwalk.roster import resolve, resolve_players
from simulator.games import load_game
from simulator.maps.recipe import EVALUATION


def train_and_evaluate(
    name: str, maps: MapFlags, data: Path | None, seed: int, config: Config, output: Output
) -> dict[str, Any]:
    """`seed` deals the evaluation, so that it is the same whichever seed the model trained with."""
    assert output.folder
    card, model = train(name, config, maps, data, output), output.folder.resolve()
    output = replace(output, folder=output.folder / "eval")
    if config.arena == "grid":
        summary, trained = _against_teacher(name, card, model, maps, seed, config, output), [name]
    else:
        summary, trained = _against_scripted(model, seed, config, output)
    cost = {"weights": card.weights, "training_seconds": card.training_seconds}
    return {"seed": config.seed, "trained": trained, **cost, **summary}


def _against_teacher(
    name: str, card: Card, model: Path, maps: MapFlags, seed: int, trained_with: Config, output: Output
) -> dict[str, Any]:
    config = trained_with.with_values("--sweep", {"agents": [card.teacher, str(model)], "seed": seed})
    teacher, trained = resolve(config.agents, config)
    if maps.map:  # which maps were held out depends on the training's seed
        source = listed(held_out_maps(trained_with, maps), f"the held-out maps of {maps.map.name}")
    else:
        count = config.dqn.validation_episodes if card.dqn else config.train.validation_grids
        source = maps.source(config.recipe(), seed, EVALUATION, count)
    return evaluate(source, [teacher, replace(trained, name=name)], config, output, report=False)


def _against_scripted(
    model: Path, seed: int, config: Config, output: Output
) -> tuple[dict[str, Any], list[str]]:
    """Each seat that trained has a table of its own. Also return the names of those seats' players."""
    seats, folders = (
        load_game(config.arena).seats,
        [model, *(card.parent for card in model.glob(f"*/{CARD}"))],
    )
    cards = {str(folder): load_model(folder, config.arena).card for folder in folders}
    seated = {card.seat: folder for folder, card in cards.items()}
    names = [seated[seat] if seat == own else "scripted" for own in seats for seat in seats]
    config = config.with_values("--sweep", {"agents": names, "seed": seed})
    specs = [
        replace(spec, name=spec.model.card.agent) if spec.model else spec
        for spec in resolve_players(names, config.arena, config)
    ]
    summary = evaluate_game(config.dqn.validation_episodes, specs, config, output, report=False)
    return summary, [spec.name for spec in specs if spec.model]
