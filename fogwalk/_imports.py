"""What `import fogwalk` arranges, without paying for any large library."""

import importlib.util
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

_PACKAGE = Path(__file__).resolve().parent


def is_submodule(name: str) -> bool:
    return PathFinder.find_spec(name, [str(_PACKAGE)]) is not None


def claim_inner_packages() -> None:
    """Load our `agents` and `simulator` by place: a user's own agents.py may come first on the path."""
    for name in ("simulator", "agents"):
        spec = PathFinder.find_spec(name, [str(_PACKAGE.parent)])
        assert spec and spec.loader and spec.origin
        if name not in sys.modules:
            sys.modules[name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(sys.modules[name])
        elif Path(sys.modules[name].__file__ or "").resolve() != Path(spec.origin):
            raise ImportError(
                f"Fogwalk has a package named '{name}', and another module of that name is already imported."
                f" Rename yours, or give its classes to Fogwalk by path, as '{name}.py:Class'."
            )


def _register(gymnasium: Any) -> None:
    gymnasium.register(
        "Fogwalk/Grid-v0",
        entry_point="fogwalk.environments.grid:GridEnv",
        vector_entry_point="fogwalk.environments.grid:GridVectorEnv",
    )
    gymnasium.register(
        "Fogwalk/Banana-v0",
        entry_point="fogwalk.environments.game:GameEnv",
        vector_entry_point="fogwalk.environments.game:GameVectorEnv",
        kwargs={"arena": "banana"},
    )


class _AfterGymnasium:
    """An import finder that registers our environments as soon as Gymnasium has loaded."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name == "gymnasium" else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_register(module: ModuleType) -> None:
                load(module)
                _register(module)

            spec.loader.exec_module = load_and_register  # type: ignore[method-assign]
        return spec


def register_environments() -> None:
    if "gymnasium" in sys.modules:
        _register(sys.modules["gymnasium"])
    else:
        sys.meta_path.insert(0, _AfterGymnasium())
