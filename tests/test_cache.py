"""The kernels' disk cache, seen from fresh processes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = """
import sys
import numpy as np
from fogwalk import console
from simulator.grid.rules import copy_trails
from simulator.grid.state import Sensor, new_world

console.announce_compiling()
copy_trails(new_world(1, (2, 2), Sensor.BLIND), np.zeros(1, sys.argv[1]), np.zeros(0, np.uint8))
print("compiler" if "numba.np.linalg" in sys.modules else "no compiler")
"""


def run_a_kernel(cache, slots="int64"):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    return subprocess.run(
        [sys.executable, "-c", PROGRAM, slots],
        cwd=ROOT,
        env=environment,
        capture_output=True,
        text=True,
        check=True,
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


@pytest.mark.slow
def test_each_signature_has_a_file_of_its_own_which_is_made_again_if_it_is_cut_off(tmp_path):
    run_a_kernel(tmp_path)
    (path,) = tmp_path.rglob("copy_trails-*")
    path.write_bytes(path.read_bytes()[:1000])
    assert run_a_kernel(tmp_path, "int32").stdout == "compiler\n"
    assert [run_a_kernel(tmp_path).stdout for _ in range(2)] == ["compiler\n", "no compiler\n"]
    assert run_a_kernel(tmp_path, "int32").stdout == "no compiler\n"
