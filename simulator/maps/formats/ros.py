"""ROS occupancy maps: a YAML file that names a picture and gives its thresholds."""

from pathlib import Path, PureWindowsPath

import numpy as np
import yaml

from simulator.errors import InputError
from simulator.maps.formats.drawing import Drawing
from simulator.maps.formats.pixels import load_pixels, looked_up
from simulator.maps.formats.source import naming, quoted, read_text
from simulator.maps.gridmap import check_size

MAX_YAML_BYTES = 20_000
MAX_DEPTH = 8
UNKNOWN_GREY = 205  # what map_saver writes for unexplored space


def read_settings(path: Path) -> dict[str, str]:
    """The top-level scalars. Only parser events are read, so aliases never expand and tags build nothing."""
    items: list[str] = []
    depth = 0
    text = read_text(path, MAX_YAML_BYTES)
    try:
        for event in yaml.parse(text, yaml.SafeLoader):
            if depth == 1 and isinstance(event, yaml.NodeEvent):
                items.append(getattr(event, "value", "").strip())
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                break
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the last two from impossible escapes
        mark = getattr(error, "problem_mark", None)
        place = f"line {mark.line + 1}" if mark else "it"
        raise InputError(f"{place} is not valid YAML. Write one 'key: value' on each line.") from None
    if depth:
        raise InputError(f"it nests over {MAX_DEPTH} levels deep. Give the YAML file of a ROS map.")
    return {key.lower(): value for key, value in zip(items[::2], items[1::2], strict=False)}


def image_of(path: Path, settings: dict[str, str]) -> Path:
    """The picture that the settings name. Its folder is often another machine's, so look beside them too."""
    name = settings.get("image")
    if not name or not name.isprintable():
        raise InputError("it names no picture. A ROS map needs a line such as 'image: map.pgm'.")
    named = path.parent / name
    return named if named.is_file() else path.parent / PureWindowsPath(name).name


def read_ros(path: Path, invert: bool) -> Drawing:
    settings = read_settings(path)
    image = image_of(path, settings)
    mode = settings.get("mode", "trinary").lower()
    if mode not in ("trinary", "scale", "raw"):
        raise InputError(f"the mode {quoted(mode)} is unknown. Use trinary, scale or raw.")
    negate, free = _fraction(settings, "negate", "0"), _fraction(settings, "free_thresh", "")
    with naming(image):
        pixels = load_pixels(image)
        check_size(*pixels.channels.shape[1:])
    levels = np.arange(256)
    occupancy = levels / 100 if mode == "raw" else (levels if negate else 255 - levels) / 255
    blocked = occupancy >= free
    if mode == "trinary" and not negate:
        blocked[UNKNOWN_GREY] = True  # ROS 2 saves free_thresh 0.25, which would make it floor
    grey = pixels.channels.sum(axis=0, dtype=np.uint16) // len(pixels.channels)
    walls = looked_up(blocked, grey.astype(np.uint8))
    if pixels.opaque is not None:
        walls |= ~pixels.opaque
    return Drawing(walls ^ invert)


def _fraction(settings: dict[str, str], key: str, default: str) -> float:
    word = settings.get(key, default).lower()
    try:
        value = float({"true": "1", "yes": "1", "false": "0", "no": "0"}.get(word, word))
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        found = quoted(word) if word else "missing"
        raise InputError(f"{key} is {found}. Give a number from 0 to 1, with a decimal point.")
    return value
