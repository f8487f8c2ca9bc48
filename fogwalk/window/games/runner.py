"""One table's episode, in the child process: play it to its end, and value the floor at any step on request."""

import contextlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from agents.games.players import PlayerSpec, QPlayer
from agents.games.recall import Recall
from fogwalk.config import Config
from fogwalk.launch import GameRecording
from fogwalk.roster import resolve_players
from fogwalk.window.messages import Cancel, Floor, Frames, Inbox, Moves, Seated, Survey
from simulator.archive import Arrays
from simulator.errors import InputError
from simulator.games import load_game
from simulator.games.batch import Batch
from simulator.games.player import Match
from simulator.games.trace import Trace, frame_of, joined
from simulator.games.view import load_view
from simulator.maps.recipe import EVALUATION

BURST = 100  # steps


class Runner:
    """Steps an episode by its players' decisions, people's or a recording's."""

    def __init__(
        self, specs: list[PlayerSpec], seed: int, episode: int, recording: GameRecording | None
    ) -> None:
        self.game, self.recording = load_game(specs[0].arena), recording
        self.match, self.trace = Match(self.game, 1, seed, EVALUATION, episode), Trace(self.game)
        self.batch = self.match.batch
        if recording:
            self.batch.load(self.batch.slots, recording.start)
        self.players = {seat: spec.build() for seat, spec in enumerate(specs) if spec.policy != "human"}
        self.automatic = bool(recording) or len(self.players) == len(specs)
        # A network's opinion is asked apart from its move, so it has a memory of its own.
        self.critics = {
            seat: (player, Recall(self.game, player.settings))
            for seat, player in self.players.items()
            if isinstance(player, QPlayer)
        }
        self._pending = [self._frame()]

    @property
    def _steps(self) -> int:
        return int(self.batch.table.steps[0])

    @property
    def over(self) -> bool:
        return bool(self.batch.ended[0] or (self.recording and self._steps >= len(self.recording.actions)))

    def _frame(self) -> Arrays:
        frame = frame_of(self.batch)
        for seat, (player, recall) in self.critics.items():
            seen = recall.see(self.batch.slots, frame["observations"][:, seat], frame["previous"][:, seat])
            frame[f"values.{seat}"], chances = player.opinion(seen)
            if chances is not None:
                frame[f"chances.{seat}"] = chances
        return frame

    def step(self, moves: dict[int, int]) -> None:
        """`moves` holds the people's actions, by seat."""
        slots = self.batch.slots
        if self.recording:
            actions = self.recording.actions[self._steps].tolist()
        else:
            moves = moves | {seat: p.act(self.match.turn(seat, slots))[0] for seat, p in self.players.items()}
            actions = [moves[seat] for seat in range(len(moves))]
        self.batch.step(slots, np.array([actions], np.int64))
        self._pending.append(self._frame())

    def burst(self) -> None:
        while not self.over and len(self._pending) < BURST:
            self.step({})

    def frames(self) -> Frames:
        """What has happened since the last ones."""
        frames, self._pending = Frames(joined(self._pending), self.over), []
        self.trace.extend(*frames)
        return frames

    def floor(self, step: int) -> NDArray[np.float32]:
        """The best Q-value of the first seat, had it stood at each place for as long as it remembers."""
        everywhere, (player, recall) = load_view(self.game.name).everywhere, self.critics[0]
        assert everywhere
        places = everywhere(self.trace.frame(step))
        rows, cols = places["steps"].shape
        probes = Batch(self.game, rows * cols)
        probes.load(probes.slots, {name: a.reshape(rows * cols, *a.shape[2:]) for name, a in places.items()})
        seen = probes.table.observations[:, :1].repeat(player.settings.frames, axis=1)
        return (
            player.opinion(recall.inputs(seen, probes.previous[:, 0])).values.max(axis=1).reshape(rows, cols)
        )


def _replay_specs(recording: GameRecording, config: Config) -> list[PlayerSpec]:
    """The recorded players, if they can still be built; otherwise stand-ins that have no opinion."""
    with contextlib.suppress(InputError):
        return resolve_players(recording.sources, recording.arena, config)
    return [PlayerSpec(name, recording.arena, "human", name) for name in recording.names]


def table(
    inbox: Inbox, config: Config, episode: int, who: tuple[str, ...] | GameRecording
) -> Iterator[Seated | Frames | Floor]:
    """Yield who is seated, then frames until the episode ends, and a floor for each Survey until cancelled."""
    recording = who if isinstance(who, GameRecording) else None
    specs = (
        resolve_players(who, config.arena, config) if isinstance(who, tuple) else _replay_specs(who, config)
    )
    yield Seated(
        list(recording.names) if recording else [spec.name for spec in specs],
        tuple(spec.model.card.agent if spec.model else None for spec in specs),
        [spec.model.card.dqn.return_range if spec.model else (0, 0) for spec in specs],
    )
    runner = Runner(specs, config.seed, episode, recording)
    if not runner.automatic:  # compile the rules now, and not on a person's first move
        Match(runner.game, 1, config.seed, EVALUATION).batch.step(
            runner.batch.slots, np.zeros((1, len(specs)), np.int64)
        )
    yield runner.frames()
    while True:
        if runner.automatic and not runner.over and inbox.empty():
            runner.burst()
            yield runner.frames()
            continue
        request = inbox.get()
        if isinstance(request, Cancel):
            return
        if isinstance(request, Survey):
            yield Floor(request.step, runner.floor(request.step))
        elif isinstance(request, Moves) and not runner.over:
            runner.step(request.actions)
            yield runner.frames()
