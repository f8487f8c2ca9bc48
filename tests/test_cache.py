"""The kernels' disk cache, seen from fresh processes."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = """
import sys
import numpy as np
from fogwalk import console
from simulator.grid.rules import copy_trails
from simulator.grid.state import Sensor, new_world

console.announce_compiling()
copy_trails(new_world(1, (2, 2), Sensor.BLIND), np.zeros(1, np.int64), np.zeros(0, np.uint8))
print("compiler" if "numba.np.linalg" in sys.modules else "no compiler")
"""


def run_a_kernel(cache):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    return subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=ROOT, env=environment, capture_output=True, text=True, check=True
    )


def test_the_first_run_says_that_it_compiles_and_the_next_loads_no_compiler(tmp_path):
    first, second = run_a_kernel(tmp_path), run_a_kernel(tmp_path)
    assert (first.stdout, second.stdout) == ("compiler\n", "no compiler\n")
    assert "happens once" in first.stderr
    assert second.stderr == ""


def test_a_cache_that_cannot_be_written_is_named_and_the_package_is_left_alone(tmp_path):
    (tmp_path / "file").touch()  # a folder under a file stops root too
    before = set((ROOT / "simulator").rglob("*.nb[ic]"))
    said = run_a_kernel(tmp_path / "file" / "cache").stderr
    assert str(tmp_path / "file" / "cache") in said
    assert "NUMBA_CACHE_DIR" in said
    assert set((ROOT / "simulator").rglob("*.nb[ic]")) == before
