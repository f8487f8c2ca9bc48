"""`p1-teacher` beside a Python replanning loop around pyastar2d, a C++ A*, on one core.

python benchmarks/teachers.py [SCENARIO.scen ...]
"""

import sys
import time

import numpy as np
import pyastar2d
from measure import ROOT, command, one_core, show

sys.path.insert(0, str(ROOT))

import fogwalk
from fogwalk.jobs.pieces import scenario

SEED = 20270102


def pyastar_loop(grid: fogwalk.GridMap) -> int:
    """See four neighbours, walk the plan, and plan again only when its next cell is a wall."""
    rows, cols = grid.shape
    walls, weights = grid.walls.tolist(), np.ones(grid.shape, np.float32)
    here, plan, moves = grid.start, [], 0
    while here != grid.goal:
        row, col = here
        for r, c in ((row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1)):
            if 0 <= r < rows and 0 <= c < cols and walls[r][c]:
                weights[r, c] = np.inf
        if not plan or walls[plan[-1][0]][plan[-1][1]]:
            plan = pyastar2d.astar_path(weights, here, grid.goal).tolist()[:0:-1]
        here, moves = tuple(plan.pop()), moves + 1
    return moves


def loop_seconds(grids: list[fogwalk.GridMap]) -> float:
    began = time.perf_counter()
    for grid in grids:
        pyastar_loop(grid)
    return (time.perf_counter() - began) / len(grids)


def compare(what: str, loop: float, ours: float, target: str = "") -> None:
    show(what, f"{loop * 1e3:.3f} ms against {ours * 1e3:.4f} ms", f"{loop / ours:.0f}x", target)


def on_the_same_maps(what: str, grids: list[fogwalk.GridMap], target: str) -> float:
    ours = fogwalk.evaluate("p1-teacher", grids, workers=1).agents["p1-teacher"]
    assert ours["solved"] == 1
    loop = loop_seconds(grids)
    compare(what, loop, ours["seconds_each"], target)
    return loop


def main() -> None:
    one_core()
    grids = [fogwalk.generate_map(index, seed=SEED) for index in range(4000)]
    loop = on_the_same_maps("50x50, time in episodes", grids, "40x")
    million = command("--headless", "--eval", 10**6, "--agents", "p1-teacher", "--seed", SEED, "--workers", 1)
    compare("50x50, the whole --eval 1000000 command", loop, million.seconds / 10**6, "12x")
    show("  its peak memory", "", f"{million.megabytes:.0f} MB", "500 MB")
    grids = [fogwalk.generate_map(index, seed=SEED, size=512) for index in range(12)]
    on_the_same_maps("512x512, time in episodes", grids, "50x")
    for path in sys.argv[1:]:
        pieces = [piece.load(None)[0] for piece in scenario(ROOT.cwd() / path, 6).pieces(10**9)]
        grids = [maps.grid(index) for maps in pieces for index in range(maps.n)]
        on_the_same_maps(f"6 rows of {path[-30:]}", grids, "5x on maze512-32-7")


if __name__ == "__main__":
    main()
