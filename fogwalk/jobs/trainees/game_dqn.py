"""A Q-network for a game. Where there are several seats, each trains its own against the others."""

from pathlib import Path
from typing import TYPE_CHECKING

from agents.games.players import trained_player
from agents.games.recall import Recall
from agents.games.task import GameTask, examine
from agents.networks.model import GameCard, Model
from agents.training.rounds import Course, Objective
from fogwalk import console
from fogwalk.config import Config
from fogwalk.jobs.trainees import Trainee
from simulator.errors import InputError, suggestion
from simulator.games import load_game

if TYPE_CHECKING:
    from agents.qlearning.trainer import QCourse

_FRESH = 1 << 40  # validation episodes from here on did not choose the checkpoint


class GameLearner(Trainee):
    def __init__(self, name: str, config: Config) -> None:
        self.game, self.settings, self.seed = load_game(config.arena), config.dqn, config.seed
        seats, roster = self.game.seats, config.games[config.arena].roster
        if (seat := roster[name].seat or seats[0]) not in seats:
            raise InputError(f"{config.arena} has no seat '{seat}'. {suggestion(seat, seats)}")
        if config.dqn.sparring and len(seats) == 1:
            raise InputError(f"dqn.sparring needs an opponent, and {config.arena} has none. Leave it at 0.")
        if config.dqn.fixed_maps:
            raise InputError(f"dqn.fixed_maps is for the grid, not for {config.arena}. Leave it at 0.")
        Recall(self.game, config.dqn)  # refuses inputs that the game does not have
        rivals = {other: f"{config.arena}-{other}" for other in seats if other != seat}
        self.names, self.identity = {seat: name, **rivals}, {}
        self.objective = Objective("wins" if rivals else "score", higher_is_better=True)

    def course(self, folder: Path) -> Course:
        from agents.qlearning.trainer import QCourse

        return QCourse(GameTask(self.game, self.settings, self.seed), self.settings, self.seed)

    def models(self, course: "QCourse") -> list[Model[GameCard]]:
        from agents.qlearning.network import for_play
        from agents.training.tf_setup import export_int8

        models, episodes = [], self.settings.validation_episodes
        for seat, name in self.names.items():
            index = self.game.seats.index(seat)
            network = course.learners[index].online
            weights = export_int8(for_play(network, self.settings, distributions=True))
            card = GameCard(
                agent=name, arena=self.game.name, seat=seat, dqn=self.settings, weights=network.count_params()
            )
            exam = examine(
                self.game, trained_player(Model(card, weights)), index, episodes, self.seed, _FRESH
            )
            scores = {"episodes": episodes, **{key: round(value, 3) for key, value in exam.items()}}
            models.append(Model(card.model_copy(update={"scores": scores}), weights))
        return models

    def verdict(self, card: GameCard, place: str) -> list[str]:
        scores = card.scores
        against = f" against scripted, and wins {scores['wins']:.1%}" if "wins" in scores else ""
        table = [
            place if seat == card.seat else str(Path(place, self.names[seat])) for seat in self.game.seats
        ]
        return [
            f"In {scores['episodes']:,} fresh episodes, the int8 model scores {scores['score']:.2f}{against}.",
            f"Watch it: {console.command('--arena', card.arena, '--agents', ','.join(table))}",
        ]
