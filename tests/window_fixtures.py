"""Fixtures for the window's tests. A test module names this one in `pytest_plugins`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import pytest
from window_driver import Driver, driving, launch_of

from fogwalk.window.engine import Engine
from simulator.maps.gridmap import GridMap


@pytest.fixture
def home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """No screen, and a working folder and a data folder of the test's own."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    for module in ("training", "racers"):  # the shared engine works elsewhere
        monkeypatch.setattr(f"fogwalk.window.{module}.RUNS", tmp_path / "runs")
    return tmp_path


@pytest.fixture(scope="session")
def shared_engine() -> Iterator[Engine]:
    """One real child process for most tests, since starting one and loading its kernels takes a second."""
    engine = Engine()
    yield engine
    engine.close()


@pytest.fixture
def window(home: Path, shared_engine: Engine) -> Iterator[Callable[..., Driver]]:
    """Opens a window, in place of the last one that it opened."""

    def open_one(
        grid: GridMap | None,
        agents: tuple[str, ...] | list[str] = ("p1-teacher",),
        size: tuple[int, int] = (1280, 800),
        **launch,
    ) -> Driver:
        stack.close()
        stack.enter_context(mock.patch.object(shared_engine, "close"))
        with mock.patch("fogwalk.window.desk.Engine", return_value=shared_engine):
            driver = stack.enter_context(driving(launch_of(grid, list(agents), **launch), size))
        stack.callback(shared_engine.cancel_all)
        return driver

    with ExitStack() as stack:
        yield open_one
