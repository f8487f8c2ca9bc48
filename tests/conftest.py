import csv
import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from fogwalk.cli import main

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def job(tmp_path, monkeypatch, capfd):
    """Run `fogwalk --headless ...` in an empty folder, and read what it wrote."""
    monkeypatch.chdir(tmp_path)

    def run(*words, out=None, status=0):
        words = ["--headless", *map(str, words), *(["--out", str(out)] if out else [])]
        returned, printed = main(words), capfd.readouterr()
        assert returned == status, printed.err
        result = SimpleNamespace(out=printed.out, err=printed.err)
        if out and Path(out, "episodes.csv").exists():
            result.bytes = Path(out, "episodes.csv").read_bytes()
            result.rows = list(csv.DictReader(result.bytes.decode().splitlines()))
        if out and Path(out, "summary.json").exists():
            result.summary = json.loads(Path(out, "summary.json").read_text("utf-8"))
        return result

    return run
