"""The arenas that are played for a score. Each is a package here, with a `rules` module and a `view`."""

import pkgutil
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from simulator.games.game import Game

GAMES = tuple(module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)


def load_game(name: str) -> "Game":
    return import_module(f"{__name__}.{name}.rules").GAME
