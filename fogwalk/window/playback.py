"""The clock of a race. It works with any arena."""

import math

import numpy as np

from simulator.arena import Arena, finished, length, ready

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000, math.inf)  # steps a second
GLIDE = 12  # steps a second at which a single step is shown


class Playback:
    def __init__(self, arena: Arena, speed: float) -> None:
        self.arena, self.speed, self._usual = arena, speed, speed
        self.time = 0.0  # in steps
        self.playing = False
        self._rest: int | None = None  # the whole step at which a paused clock is about to come to rest

    @property
    def step(self) -> int:
        return int(self.time) if self._rest is None else self._rest

    @property
    def at_end(self) -> bool:
        return finished(self.arena) and self.step >= length(self.arena)

    def show(self, arena: Arena) -> None:
        """Begin another race, as playing or as paused as this one."""
        self.arena, self.time, self._rest = arena, 0.0, None

    def play(self) -> None:
        if self.at_end:
            self.time = 0.0
        self.playing, self._rest = True, None

    def pause(self) -> None:
        if self.playing:
            self.playing = False
            self.glide_to(math.ceil(self.time))

    def seek(self, step: int) -> None:
        self.time, self._rest = float(min(max(step, 0), ready(self.arena))), None

    def glide_to(self, step: int) -> None:
        """Pause there, showing the last step of the way."""
        self.playing, self._rest = False, min(max(step, 0), ready(self.arena))
        self.time = min(max(self.time, self._rest - 1), self._rest + 1)

    def jump_to(self, step: int) -> None:
        self.playing = False
        self.seek(step)

    def change_speed(self, way: int) -> None:
        """To the next speed up or down."""
        speeds = sorted({*SPEEDS, self._usual})[::way]
        onward = [speed for speed in speeds if (speed > self.speed if way > 0 else speed < self.speed)]
        self.speed = onward[0] if onward else self.speed

    def next_mark(self, way: int, players: list[int]) -> tuple[int, int] | None:
        """The nearest marked step after this one, or before it, and whose mark it is."""
        lanes, found = self.arena.lanes(), []
        for player in players:
            marks = lanes[player].marks
            index = int(np.searchsorted(marks, np.int32(self.step), "right" if way > 0 else "left")) - (
                way < 0
            )
            if 0 <= index < len(marks) and marks[index] <= ready(self.arena):
                found.append((int(marks[index]), player))
        return min(found, key=lambda mark: way * mark[0], default=None)

    def advance(self, seconds: float, least_speed: float = 0) -> bool:
        """Return whether anything changed. The clock waits for a player whose next step is not yet known."""
        before = self.time, self.playing
        if self._rest is not None:
            reach = GLIDE * seconds
            self.time = min(max(self._rest, self.time - reach), self.time + reach)
            if self.time == self._rest:
                self._rest = None
        elif self.playing:
            speed = max(self.speed, least_speed)
            onward = math.inf if math.isinf(speed) else self.time + speed * seconds
            self.time = float(min(onward, ready(self.arena)))
            self.playing = not self.at_end
        return (self.time, self.playing) != before
