"""`--eval` beside the same networks in batched float32 TensorFlow, how it scales, and how soon `--solve` answers."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

import numpy as np
from measure import ROOT, Measured, command, show
from numpy.typing import NDArray

sys.path.insert(0, str(ROOT))

from agents.networks.policy import Greedy, encoding_for
from agents.spec import AgentSpec
from fogwalk import generate_map, save_map
from fogwalk.config import load_config
from fogwalk.roster import resolve
from simulator.grid.chunks import Chunk, chunk_paths, load_chunk
from simulator.grid.episodes import play
from simulator.grid.state import Knowledge, Slots
from simulator.maps.batch import batch_of, joined

SEED = 20270102  # not one that anything was tuned on
SMALL_MAP = ROOT / "assets" / "mazes" / "cups.txt"


class Peer(Greedy):
    """A network's layers in TensorFlow, in the arrangement that is fastest there too.

    It scores every state and chooses, but then takes the move that the shipped model took. So the states and the
    number of steps are exactly those of `--eval`, whatever the weights.
    """

    def __init__(self, spec: AgentSpec, routes: list[NDArray[np.uint8]]) -> None:
        from agents.training.layers import build
        from agents.training.repack import repacked
        from agents.training.tf_setup import compiled

        assert spec.model
        network = spec.model.card.network
        encoding = encoding_for(network, spec.sensor)
        model = build(network, encoding)
        self._forward = compiled(repacked(model) if network.convolutions else model)
        self._inputs = {name: np.zeros_like(array) for name, array in encoding.empty(self.max_batch).items()}
        self._forward(self._inputs)
        self._moves = np.concatenate(routes).astype(np.int64)
        self._firsts = iter(np.cumsum([0, *map(len, routes)]))  # maps enter the batch in order
        self._first = np.zeros(self.max_batch, np.int64)
        self.calls: list[tuple[int, float]] = []  # states, seconds
        super().__init__(spec.sensor, encoding, spec.model.card.masked, self._score)

    def _score(self, known: Knowledge, slots: Slots) -> NDArray[np.float32]:
        self.encoding.fill(known, slots, self._inputs)
        count = max(len(slots), 2)  # one row alone takes a path several times slower
        return self._forward({name: array[:count] for name, array in self._inputs.items()}).numpy()

    def reset(self, known: Knowledge, slots: Slots) -> None:
        self._first[slots] = [next(self._firsts) for _ in slots]

    def act(self, known: Knowledge, slots: Slots) -> NDArray[np.int64]:
        began = time.perf_counter()
        super().act(known, slots)
        self.calls.append((len(slots), time.perf_counter() - began))
        return self._moves[self._first[slots] + known.steps[slots]]

    def thin_seconds(self) -> float:
        """The time lost to the last episodes' thin batches: beyond what their steps would cost in full ones."""
        states, seconds = np.array(self.calls).T
        full = states > states.max() / 2
        return float(seconds.sum() - states.sum() * seconds[full].sum() / states[full].sum())


def evaluation(episodes: int, *words: object, out: bool = True) -> Measured:
    return command("--headless", "--eval", episodes, "--seed", SEED, *words, out=out)


def peer_seconds(specs: list[AgentSpec], chunks: list[Chunk]) -> tuple[float, float]:
    """Time in episodes alone, all maps in one queue; and the part of it lost to thin batches."""
    from agents.training.tf_setup import start

    start(threads=2, seed=0)
    maps, total, thin = joined([chunk.maps for chunk in chunks]), 0.0, 0.0
    for index, spec in enumerate(specs):
        ours = [chunk.results[index] for chunk in chunks]
        routes = [results.actions(episode) for results in ours for episode in range(len(results.steps))]
        play(batch_of([maps.grid(0)]), Peer(spec, routes) if spec.model else spec.build(), 1)  # loads kernels
        agent = Peer(spec, routes) if spec.model else spec.build()
        theirs = play(maps, agent)
        if theirs.steps.tolist() != [len(route) for route in routes]:
            raise SystemExit(f"{spec.name} took other steps in TensorFlow")
        total += theirs.seconds
        if isinstance(agent, Peer):
            thin += agent.thin_seconds()
            steps, seconds = theirs.steps.sum(), sum(results.seconds for results in ours)
            detail = f"{theirs.seconds / steps * 1e6:.1f} us against {seconds / steps * 1e6:.1f} us"
            show(f"{spec.name}, a step: on two threads; on one", detail, "")
    return total, thin


def against_tensorflow(episodes: int) -> None:
    config = load_config()
    specs = resolve(config.agents, config)
    with tempfile.TemporaryDirectory() as folder:
        ours = evaluation(episodes, "--workers", 2, "--out", folder, out=False).seconds
        chunks = [load_chunk(path, len(specs)) for path in chunk_paths(Path(folder))]
    total, thin = peer_seconds(specs, chunks)
    for what, theirs, target in (
        (f"all of --eval {episodes}, TensorFlow's episodes", total, "2x"),
        ("the same, were its batches always full", total - thin, ""),
    ):
        show(what, f"{theirs:.1f} s against {ours:.1f} s", f"{theirs / ours:.2f}x", target)


def two_workers(episodes: int) -> None:
    one, two = (evaluation(episodes, "--workers", workers).seconds for workers in (1, 2))
    show("two workers", f"{one:.1f} s against {two:.1f} s", f"{one / two:.2f}x", "1.8x")
    with ThreadPoolExecutor(2) as both:
        pair = np.mean(
            [run.seconds for run in both.map(lambda _: evaluation(episodes, "--workers", 1), "ab")]
        )
    show("the ceiling: two commands at once", f"{pair:.1f} s each", f"{2 * one / pair:.2f}x")


def ten_times(episodes: int) -> None:
    """Without the two CNNs, which would only make it longer."""
    agents = "p1-teacher,p1-nn,p1-scout,p2-teacher"
    few, many = (evaluation(count, "--agents", agents) for count in (episodes, 10 * episodes))
    detail = f"{many.seconds:.1f} s against {few.seconds:.1f} s"
    show("ten times the episodes, time", detail, f"{many.seconds / few.seconds:.1f}x", "11x")
    detail = f"{many.megabytes:.0f} MB against {few.megabytes:.0f} MB"
    show("ten times the episodes, memory", detail, f"{many.megabytes / few.megabytes:.2f}x", "about 1x")


def solving(path: Path, *words: object, runs: int = 5) -> Measured:
    """The median run."""
    measured = (command("--headless", "--solve", path, *words) for _ in range(runs))
    return sorted(measured, key=lambda run: run.seconds)[runs // 2]


def solve(_: int) -> None:
    for name in ("p1-teacher", "p1-scout", "p2-cnn", ""):
        words = ["--agents", name] if name else []
        with tempfile.TemporaryDirectory() as cache, patch.dict("os.environ", NUMBA_CACHE_DIR=cache):
            first, later = solving(SMALL_MAP, *words, runs=1).seconds, solving(SMALL_MAP, *words).seconds
        show(f"--solve, 50x50, {name or 'all ten agents'}", "", f"{later:.2f} s", "1 s")
        show("  the first run, with nothing cached", "", f"+{first - later:.1f} s", "+20 s")
    with tempfile.TemporaryDirectory() as folder:
        save_map(generate_map(size=2048, seed=SEED), path := Path(folder, "large.txt"))
        run = solving(path, "--agents", "p1-teacher")
    show("--solve, 2048x2048, p1-teacher", f"{run.megabytes:.0f} MB", f"{run.seconds:.2f} s", "2 s, 600 MB")


PARTS: dict[str, Callable[[int], None]] = {
    "solve": solve,
    "workers": two_workers,
    "growth": ten_times,
    "tensorflow": against_tensorflow,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=3000, metavar="N")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
    flags = parser.parse_args()
    evaluation(40)  # so that no part is charged for compiling
    for name in flags.only:
        PARTS[name](flags.episodes)


if __name__ == "__main__":
    main()
