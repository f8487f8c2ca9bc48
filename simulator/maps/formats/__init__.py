"""Map files. Every reader gives a `Drawing`; `read_map` picks the reader and settles the ends."""

from simulator.maps.formats.reading import READ_SUFFIXES, describe, map_files, read_map
from simulator.maps.formats.scenario import Scenario, ScenarioRow, read_scenario
from simulator.maps.formats.writing import WRITE_SUFFIXES, write_map

__all__ = [
    "READ_SUFFIXES",
    "WRITE_SUFFIXES",
    "Scenario",
    "ScenarioRow",
    "describe",
    "map_files",
    "read_map",
    "read_scenario",
    "write_map",
]
