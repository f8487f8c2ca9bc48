"""A network's step in `--eval` beside one Keras `predict()` call for each step, on one core."""

import sys
import time

from measure import ROOT, command, one_core, show

sys.path.insert(0, str(ROOT))

from agents.networks.policy import encoding_for
from agents.training.layers import build
from agents.training.tf_setup import start
from fogwalk import generate_map
from fogwalk.config import load_config
from fogwalk.roster import resolve
from simulator.grid.episodes import Episode

NAMES = ("p1-nn", "p1-cnn", "p2-nn", "p2-cnn", "p1-scout")
CALLS = 40


def predict_seconds(name: str) -> float:
    (spec,) = resolve([name], load_config())
    encoding = encoding_for(spec.model.card.network, spec.sensor)
    model, episode = build(spec.model.card.network, encoding), Episode(generate_map(), spec.sensor)
    state = encoding.observe(episode.known, episode.slots)
    model.predict(state, verbose=0)
    began = time.perf_counter()
    for _ in range(CALLS):
        model.predict(state, verbose=0)
    return (time.perf_counter() - began) / CALLS


def main() -> None:
    one_core()
    start(threads=1, seed=0)
    run = command(
        "--headless", "--eval", 1000, "--agents", ",".join(NAMES), "--seed", 20270102, "--workers", 1
    )
    for name, figures in run.summary["agents"].items():
        step, predict = figures["seconds_each"] / figures["steps"], predict_seconds(name)
        detail = f"{predict * 1e3:.1f} ms against {step * 1e6:.1f} us"
        show(f"{name}, one step", detail, f"{predict / step:.0f}x", "400x")


if __name__ == "__main__":
    main()
