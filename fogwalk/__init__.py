"""Fogwalk: agents that cross a grid they cannot see. The names here load when first used."""

import importlib
from typing import TYPE_CHECKING, Any

from fogwalk import _imports

if TYPE_CHECKING:
    from fogwalk.api import *  # noqa: F403

__version__ = "0.1.0"

_imports.claim_inner_packages()
_imports.register_environments()


def __getattr__(name: str) -> Any:
    if name == "__all__" or not (name.startswith("_") or _imports.is_submodule(name)):
        api = importlib.import_module("fogwalk.api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
    raise AttributeError(f"module 'fogwalk' has no attribute {name!r}")


def __dir__() -> list[str]:
    return ["__version__", *__getattr__("__all__")]
