"""A race on one map: it sends the racers to the engine and gathers what they do into an arena."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from fogwalk.config import Config, names_code
from fogwalk.launch import Recording
from fogwalk.window.engine import Engine, Job
from fogwalk.window.messages import Entry, Explain, Explained, Move
from fogwalk.window.racers import label
from simulator.grid.arena import GridArena, GridViewing, Player
from simulator.grid.state import ERROR, Sensor
from simulator.grid.trace import Chunk, Trace
from simulator.maps.gridmap import GridMap

KEPT_EXPLANATIONS = 6


@dataclass
class Racer:
    who: str | Recording
    player: Player
    human: bool
    job: Job | None = None
    entry: Entry | None = None
    asked: frozenset[str] | None = None  # the overlays of an explanation that is on its way


class Race:
    def __init__(
        self,
        engine: Engine,
        config: Config,
        grid: GridMap,
        field: list[str] | list[Recording],
        viewing: GridViewing,
        on_trouble: Callable[[str], object],
    ) -> None:
        self._engine, self._config, self._on_trouble = engine, config, on_trouble
        self.grid, self.begun = grid, False
        self._overlays: frozenset[str] = frozenset()  # those that the explanations at hand can serve
        self.racers = [self._racer(who) for who in field]
        self.arena = GridArena(grid, [racer.player for racer in self.racers], viewing)

    def _racer(self, who: str | Recording) -> Racer:
        """What can be told before the engine answers, so that the layout does not jump when it does."""
        if isinstance(who, Recording):
            return Racer(who, Player(who.name, Trace(self.grid, who.sensor)), human=False)
        listed = self._config.roster.get(who.lower())
        policy = listed.policy if listed else "user" if names_code(who) else "network"
        trace = Trace(self.grid, Sensor[listed.sensor.upper()] if listed else Sensor.SIGHT)
        return Racer(who, Player(label(who), trace, network=policy in ("network", "dqn")), policy == "human")

    def begin(self) -> None:
        self.begun = True
        for racer in self.racers:
            hear, fail = partial(self._hear, racer), partial(self._fail, racer)
            racer.job = self._engine.start(
                "race", self._config, self.grid, racer.who, on_message=hear, on_failure=fail
            )

    def cancel(self) -> None:
        for racer in self.racers:
            self._engine.cancel(racer.job)
            racer.job = None  # it refers back to the racer, and the traces should not wait for the collector

    def _hear(self, racer: Racer, message: Entry | Chunk | Explained) -> None:
        player = racer.player
        if isinstance(message, Entry):
            racer.entry, player.trace.sensor = message, message.sensor
            player.name, player.teacher = message.name, message.teacher
            player.network = bool(message.trained_as) and not message.hybrid
            player.hybrid, player.outside_training = message.hybrid, message.outside_training
        elif isinstance(message, Chunk):
            player.trace.extend(message)
            if message.fault:
                self._on_trouble(f"{player.name}: {message.fault}")
        else:
            asked, racer.asked = racer.asked, None
            if asked is not None and self._overlays <= asked:
                player.explanations[message.step] = message.explanation
            player.valued |= "value" in message.explanation.layers
            if len(player.explanations) > KEPT_EXPLANATIONS:
                del player.explanations[next(iter(player.explanations))]

    def _fail(self, racer: Racer, failure: str) -> None:
        trace, racer.entry, racer.asked = racer.player.trace, None, None
        if not trace.finished:
            trace.outcome, trace.fault = ERROR, failure
        self._on_trouble(f"{racer.player.name}: {failure}")

    @property
    def loading(self) -> list[str]:
        """The racers that have not yet taken their places."""
        players = self.arena.players if self.begun else []
        return [player.name for player in players if not (player.trace.begun or player.trace.finished)]

    @property
    def person(self) -> int | None:
        """The racer who is waiting for the arrow keys."""
        return next((i for i, r in enumerate(self.racers) if r.human and not r.player.trace.finished), None)

    def move(self, action: int) -> None:
        racer = None if self.person is None else self.racers[self.person]
        if racer and racer.job and racer.player.trace.begun:
            self._engine.tell(racer.job, Move(action))

    def explain(self, players: list[int], steps: list[int], overlays: frozenset[str]) -> None:
        """For each player, ask about the first of these steps that it has not explained yet."""
        if not overlays <= self._overlays:
            for player in self.arena.players:
                player.explanations.clear()
        self._overlays = overlays
        for racer in (self.racers[index] for index in players):
            trace, known = racer.player.trace, racer.player.explanations
            if racer.job and racer.entry and racer.entry.explains and racer.asked is None:
                step = next((step for step in steps if 0 <= step < trace.steps and step not in known), None)
                if step is not None:
                    racer.asked = overlays
                    self._engine.tell(racer.job, Explain(step, overlays))

    def recordings(self) -> list[Recording]:
        players = self.arena.players
        return [Recording(p.name, p.trace.sensor, p.trace.actions, p.trace.outcome) for p in players]
