"""Tiny jobs of every kind, and what it means for a run's files to be whole and for two runs to be equal."""

import csv
import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import yaml
from PIL import Image, ImageSequence
from reference import ROOT

from agents.networks.model import load_model
from agents.quiet import quiet

MAIN = [sys.executable, str(ROOT / "main.py"), "--headless"]

_IMITATOR = "train={clone_rounds: 2, dagger_rounds: 2, reinforce_rounds: 2, reinforce_steps: 2000, grids: 20}"
_LESSONS = "train={mix: [], validation_grids: 10, practice_steps: 50, batch: 64, reinforce_batch: 64}"
_Q = "dqn={steps: 900, rounds: 3, warm_up: 100, replay: 500, dense: [8], validation_episodes: 2, prioritised: true}"
_SPACE = "tune={trials: 2, space: [{key: dqn.n_step, low: 1, high: 9}]}"

JOBS = {
    name: [*words, "--workers", "1"]
    for name, words in {
        "collect": ["--collect", "3", "--size", "6", "--agents", "p1-teacher"],
        "solve": ["--solve", "labyrinthe été.txt", "--agents", "p1-teacher,oracle"],
        "grid": ["--eval", "3", "--size", "6", "--agents", "p1-teacher,oracle"],
        "game": ["--eval", "2", "--arena", "banana", "--agents", "random,scripted"],
        "sweep": ["--eval", "2", "--agents", "oracle", "--sweep", "size=4,5"],
        "imitator": ["--train", "p1-scout", "--size", "8", "--set", _IMITATOR, "--set", _LESSONS],
        "q-learner": ["--train", "dots-red", "--set", _Q],
        "tune": ["--tune", "banana-dqn", "--set", _Q, "--set", _SPACE],
    }.items()
}


def _table(path):
    text = path.read_text("utf-8")
    rows = list(csv.DictReader(text.splitlines()))
    assert text.endswith("\n") and not any(None in row or None in row.values() for row in rows)
    return rows


def _arrays(path):
    with np.load(path) as arrays:
        return {
            name: array.tobytes() for name, array in arrays.items() if not name.endswith(("notes", "about"))
        }


def _yaml(path):
    document = yaml.safe_load(path.read_text("utf-8"))
    if path.name == "card.yaml":
        load_model(path.parent, document["arena"])
    return document


def _picture(path):
    with Image.open(path) as image:
        assert [frame.load() for frame in ImageSequence.Iterator(image)]


def _network(path):
    from ai_edge_litert.interpreter import Interpreter

    with quiet():
        network = Interpreter(model_content=path.read_bytes()).get_signature_runner()
        shapes, rng = sorted(network.get_input_details().items()), np.random.default_rng(0)
        outputs = network(**{name: rng.random(about["shape"], np.float32) for name, about in shapes})
    return [output.tolist() for output in outputs.values()]


def _ending(last):
    def read(path):
        assert path.read_bytes().rstrip().endswith(last)

    return read


_READERS = {
    ".json": lambda path: json.loads(path.read_text("utf-8")),
    ".csv": _table,
    ".npz": _arrays,
    ".yaml": _yaml,
    ".png": _picture,
    ".gif": _picture,
    ".svg": lambda path: ElementTree.parse(path).getroot().tag,
    ".tflite": _network,
    ".html": _ending(b"</html>"),
    ".pdf": _ending(b"%%EOF"),
}


def _timeless(value):
    if isinstance(value, dict):
        timed = ("seconds", "sha256")  # an export's bytes hold names that count up within a process
        return {key: _timeless(one) for key, one in value.items() if not any(word in key for word in timed)}
    return [_timeless(one) for one in value] if isinstance(value, list) else value


def opened(folder):
    """Read every file but hidden ones to its end. Return what they hold, less timings and pictures."""
    paths = sorted(path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): _timeless(_READERS[path.suffix](path)) for path in paths}


def assert_same_run(folder, unbroken):
    assert not list(Path(folder).rglob(".*"))
    assert opened(folder) == opened(unbroken)
