"""One deal of a game: it sends each table to the engine and gathers what happens into an arena."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from fogwalk.config import Config
from fogwalk.launch import GameRecording
from fogwalk.window.engine import Engine, Job
from fogwalk.window.games.keyboard import Hands, hand_out
from fogwalk.window.messages import Floor, Frames, Moves, Seated, Survey
from fogwalk.window.racers import label
from simulator.arena import Viewing
from simulator.games.arena import Bout, GameArena

KEPT_FLOORS = 6

Who = tuple[str, ...] | GameRecording


@dataclass
class Table:
    bout: Bout
    people: dict[int, Hands] = field(default_factory=dict)  # by seat
    trained_as: tuple[str | None, ...] = ()
    job: Job | None = None
    sent: int = 0  # the steps for which its people have moved
    surveying: bool = False  # a floor's values are on their way


class GameRace:
    def __init__(
        self,
        engine: Engine,
        config: Config,
        episode: int,
        field: list[Who],
        viewing: Viewing,
        on_trouble: Callable[[str], object],
    ) -> None:
        self._engine, self._on_trouble = engine, on_trouble
        names = (who.names if isinstance(who, GameRecording) else list(map(label, who)) for who in field)
        self.tables = [Table(Bout(config.arena, seated)) for seated in names]
        self.arena = GameArena(config.arena, [table.bout for table in self.tables], viewing)
        humans = [name for name, entry in config.roster_of(config.arena).items() if entry.policy == "human"]
        places: list[tuple[Table, int]] = []
        for table, who in zip(self.tables, field, strict=True):
            hear, fail = partial(self._hear, table), partial(self._fail, table)
            table.job = engine.start("game", config, episode, who, on_message=hear, on_failure=fail)
            if isinstance(who, tuple):
                places += [(table, seat) for seat, name in enumerate(who) if name.lower() in humans]
        for (table, seat), hands in zip(places, hand_out(self.arena.view, len(places)), strict=True):
            table.people[seat] = hands

    def cancel(self) -> None:
        for table in self.tables:
            self._engine.cancel(table.job)
            table.job = None  # it refers back to the table, and the traces should not wait for the collector

    def _hear(self, table: Table, message: Seated | Frames | Floor) -> None:
        bout = table.bout
        if isinstance(message, Seated):
            bout.names, table.trained_as, bout.returns = message
        elif isinstance(message, Frames):
            bout.extend(*message)
        else:
            bout.floors[message.step], table.surveying = message.values, False
            if len(bout.floors) > KEPT_FLOORS:
                del bout.floors[next(iter(bout.floors))]

    def _fail(self, table: Table, failure: str) -> None:
        if not table.bout.trace.finished:
            table.bout.trace.finished, table.bout.fault = True, failure
        self._on_trouble(failure)

    @property
    def loading(self) -> list[str]:
        """The tables that have not been dealt yet."""
        return [" and ".join(b.names) for b in self.arena.bouts if not (b.trace.begun or b.trace.finished)]

    @property
    def live(self) -> list[Table]:
        """The tables that wait for the keys."""
        return [table for table in self.tables if table.people and not table.bout.trace.finished]

    @property
    def hands(self) -> list[Hands]:
        return [hands for table in self.tables for hands in table.people.values()]

    def move(self, until: float) -> None:
        """Send the people's moves for the steps up to this time."""
        for table in self.live:
            while table.job and table.sent <= until and all(hands.decided for hands in table.people.values()):
                self._engine.tell(
                    table.job, Moves({s: hands.take_action() for s, hands in table.people.items()})
                )
                table.sent += 1

    def survey(self, steps: list[int]) -> None:
        """For each network in view, ask about the floor at the first of these steps that has no values yet."""
        for table in (self.tables[index] for index in self.arena.shown_tables()):
            trace, known = table.bout.trace, table.bout.floors
            if table.job and "values.0" in trace and not table.surveying:
                step = next((s for s in (min(max(s, 0), trace.steps) for s in steps) if s not in known), None)
                if step is not None:
                    table.surveying = True
                    self._engine.tell(table.job, Survey(step))

    def recordings(self) -> list[GameRecording]:
        return [
            GameRecording(self.arena.name, tuple(bout.names), (), bout.trace.frame(0), bout.trace.actions)
            for bout in self.arena.bouts
            if bout.trace.begun
        ]
