"""Where the shipped config, assets and models are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

CONFIG = _ROOT / "config.yaml"
ASSETS = _ROOT / "assets"
MODELS = _ROOT / "models"
