"""Time the window: launching, answering input, drawing, seeking, idling and closing.

    python benchmarks/window.py

It opens real windows if there is a display (`xvfb-run -s "-screen 0 1920x1080x24"` gives one), and otherwise
draws with SDL's dummy driver, which leaves out the copy to the screen. It exits with 1 if a target is missed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest import mock

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

if TYPE_CHECKING:
    from fogwalk.window.app import App
    from simulator.maps.gridmap import GridMap

Figure = tuple[str, float, float | None, str]  # what, measured, target, unit

SIZE = 1920, 1080
SIX = ["p1-teacher", "p1-nn", "p1-cnn", "p2-teacher", "p2-nn", "p2-cnn"]
FRAMES, SEEKS = 900, 100


def post(kind: str, **fields: Any) -> None:
    import pygame

    pygame.event.post(pygame.event.Event(getattr(pygame, kind), **fields))


def click(at: tuple[float, float], button: int = 1) -> None:
    for kind in ("MOUSEBUTTONDOWN", "MOUSEBUTTONUP"):
        post(kind, pos=(int(at[0]), int(at[1])), button=button)


def probe(quit_after: float) -> None:
    """The real command, with a user who erases a cell now and then, and closes the window in the end."""
    from fogwalk.cli import main
    from fogwalk.window.app import App
    from simulator.arena import finished

    ends: list[float] = []
    frame, log = App.frame, {}

    def watched(app: App, seconds: float) -> bool:
        drew = frame(app, seconds)
        ends.append(time.time())
        session, waited = app.session, ends[-1] - ends[0]
        view = session.arena.cards(app.pen, app.layout.stage)[0].view
        post("MOUSEMOTION", pos=(view.rect.x + len(ends) % 200, view.rect.centery), buttons=(0, 0, 0))
        if len(ends) % 90 == 0 and session.race.loading:
            click(view.centre(25, len(ends) // 90), 3)
        explained = finished(session.arena) and all(player.explanations for player in session.arena.players)
        failed = [player.trace.fault for player in session.arena.players if player.trace.fault]
        if "quit" not in log and (explained or failed or waited > quit_after):
            log.update(quit=time.time(), faults=failed)
            post("QUIT")
        return drew

    with mock.patch.object(App, "frame", watched):
        sys.argv[1:] = []
        main()
    gap = max(after - before for before, after in pairwise(ends))
    print(json.dumps(log | {"first": ends[0], "gap": gap}))


def launch(cache: str, quit_after: float) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        command = [sys.executable, __file__, "--probe", str(quit_after), home]
        began = time.time()
        run = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True, cwd=home)
        ended, log = time.time(), json.loads(run.stdout.splitlines()[-1])
    if log["faults"]:
        sys.exit(f"A racer failed: {log['faults'][0]}")
    return {
        "first": log["first"] - began,
        "gap": log["gap"],
        "ready": log["quit"] - began,
        "close": ended - log["quit"],
    }


def launches() -> Iterator[Figure]:
    runs = []
    for moment in (0.05, 1.5, 4):  # while the child starts, imports and compiles
        with tempfile.TemporaryDirectory() as cache:
            runs.append(launch(cache, moment))
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = launch(cache, 300), launch(cache, 300)
    runs += [cold, warm]
    yield "first frame, slowest of 5 launches", 1000 * max(run["first"] for run in runs), 1000, "ms"
    yield "longest gap in input, empty cache", 1000 * max(run["gap"] for run in runs), 100, "ms"
    yield "closing, slowest of 5 moments", 1000 * max(run["close"] for run in runs), 1000, "ms"
    yield "launch to a race that is ready, empty cache", cold["ready"], None, "s"
    yield "launch to a race that is ready, later", warm["ready"], None, "s"


def open_app(agents: list[str], size: int = 50, grid: "GridMap | None" = None) -> "App":
    from fogwalk.config import load_config
    from fogwalk.launch import Launch
    from fogwalk.window.app import App

    config = load_config(overrides=[("the benchmark", {"window.agents": agents, "size": size})])
    return App(Launch(config, grid, generate=grid is None), SIZE)


def spin(app: "App", done: Callable[[int], object]) -> list[float]:
    """Run the loop at its own pace until `done(frames)`. Return the milliseconds of each frame that drew."""
    import pygame

    clock, spent = pygame.Clock(), []
    while not done(len(spent)):
        seconds = clock.tick(60) / 1000
        began = time.perf_counter()
        if app.frame(seconds):
            spent.append(1000 * (time.perf_counter() - began))
    return spent


def prepare(app: "App") -> None:
    from simulator.arena import finished

    session = app.session
    spin(app, lambda _: session.race.grid.name and finished(session.arena) and not session.waiting_for)
    if faults := [player.trace.fault for player in session.arena.players if player.trace.fault]:
        sys.exit(f"A racer failed: {faults[0]}")


def racing(app: "App") -> float:
    """The 99th-percentile frame of races played over and over, each in about five seconds."""
    import numpy as np

    playback = app.session.playback
    playback.speed = max(min(lane.steps for lane in playback.arena.lanes()) / 5, 20)

    def done(frames: int) -> bool:
        playback.play()
        return frames >= FRAMES

    return float(np.percentile(spin(app, done), 99))


def idle_share(app: "App", seconds: float = 5) -> float:
    """Per cent of one core that a paused window takes, its child process included."""
    import psutil

    def used() -> float:
        processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    app.session.playback.pause()
    settled = time.monotonic() + 1
    spin(app, lambda _: time.monotonic() > settled)
    began, before = time.monotonic(), used()
    spin(app, lambda _: time.monotonic() > began + seconds)
    return 100 * (used() - before) / (time.monotonic() - began)


def frames() -> Iterator[Figure]:
    with open_app(SIX) as app:
        prepare(app)
        yield "99th-percentile frame, six agents on 50x50", racing(app), 16, "ms"
        yield "paused", idle_share(app), 5, "% of a core"
    with open_app(["p1-teacher", "p2-teacher"], 512) as app:
        prepare(app)
        yield "99th-percentile frame, two agents on 512x512", racing(app), 16, "ms"


def seeks() -> Iterator[Figure]:
    """A teacher walks every corridor of a winding map; each click on the timeline is timed until drawn."""
    import numpy as np

    from simulator.arena import length
    from simulator.maps.gridmap import GridMap

    walls = np.zeros((449, 449), bool)
    walls[1::4, :-1] = walls[3::4, 1:] = True
    with open_app(["p1-teacher"], grid=GridMap(walls, (0, 0), (448, 448), "winding")) as app:
        prepare(app)
        track, slowest = app.layout.track, 0.0
        for share in [1, 0, 1, *np.random.default_rng(0).random(SEEKS)]:
            click(((track.x + share * track.width) / app.density, track.centery / app.density))
            began = time.perf_counter()
            app.frame(0)
            slowest = max(slowest, time.perf_counter() - began)
            if abs(app.session.playback.step / length(app.session.arena) - share) > 0.01:
                sys.exit("A click on the timeline did not seek.")
        yield f"slowest seek in {length(app.session.arena):,} steps", 1000 * slowest, 100, "ms"


def keeping_drawings_in(folder: str) -> Any:
    return mock.patch("platformdirs.user_data_path", return_value=Path(folder))


def report() -> int:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    print(f"Frames at {SIZE[0]}x{SIZE[1]}, on {os.environ.get('SDL_VIDEODRIVER', 'the display')}")
    missed = False
    with tempfile.TemporaryDirectory() as home, keeping_drawings_in(home):
        for measure in (launches, frames, seeks):
            for what, value, target, unit in measure():
                verdict = (
                    "" if target is None else f"under {target:g}: {'met' if value < target else 'MISSED'}"
                )
                print(f"{what:<48}{value:8.1f} {unit:<13}{verdict}", flush=True)
                missed |= target is not None and value >= target
    return int(missed)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--probe"]:
        with keeping_drawings_in(sys.argv[3]):
            probe(float(sys.argv[2]))
    else:
        sys.exit(report())
