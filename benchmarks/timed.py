"""`python timed.py SETUP STATEMENT [SETUP STATEMENT ...]` prints the last statement's median time in seconds.

Earlier pairs run once, to load what the first call would otherwise wait for.
"""

import sys
import time
from statistics import median

from measure import ROOT

sys.path.insert(0, str(ROOT))

ENOUGH_SECONDS = 0.3


def main(*warm_up: str, setup: str, statement: str) -> None:
    names: dict[str, object] = {}
    for code in (*warm_up, setup):
        exec(code, names)
    timed, times, first = compile(statement, "the statement", "exec"), [], time.perf_counter()
    while (began := time.perf_counter()) - first < ENOUGH_SECONDS or not times:
        exec(timed, names)
        times.append(time.perf_counter() - began)
    print(median(times))


if __name__ == "__main__":
    main(*sys.argv[1:-2], setup=sys.argv[-2], statement=sys.argv[-1])
