"""Filling the templates of `assets/report` to make one page that needs no other file."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fogwalk import console, resources
from simulator.files import write_text

PLOTS = "plots"

_TYPES = {".svg": "image/svg+xml", ".png": "image/png"}


def plots_folder(folder: Path) -> Path:
    (folder / PLOTS).mkdir(exist_ok=True)
    return folder / PLOTS


def _embedded(path: Path) -> str:
    return f"data:{_TYPES[path.suffix]};base64,{base64.b64encode(path.read_bytes()).decode()}"


def as_yaml(settings: Mapping[str, Any]) -> str:
    import yaml

    return yaml.safe_dump(dict(settings), sort_keys=False, allow_unicode=True, default_flow_style=None)


def write_page(folder: Path, template: str, **values: Any) -> None:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.ASSETS / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"embedded": _embedded, "yaml": as_yaml, "commas": "{:,}".format}
    write_text(folder / "report.html", console.plain(environment.get_template(template).render(values)))
