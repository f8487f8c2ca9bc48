"""A network as an agent: unaided, it takes its best-scoring move among those not known to be blocked."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from agents.networks.encoding import Encoding
from agents.networks.model import Model
from agents.networks.picture import Ahead, Picture
from agents.networks.published import Published
from agents.networks.scout import Scout
from agents.networks.window import Window
from agents.settings import NetworkSettings
from simulator.errors import InputError
from simulator.grid.agent import Agent, Explanation
from simulator.grid.state import GIVE_UP, Knowledge, Sensor, Slots
from simulator.jit import kernel

Scorer = Callable[[Knowledge, Slots], NDArray[np.float32]]  # (n, outputs) logits

_MEMO_CELLS = 10_000  # a smaller batch is over before a memo has paid for cutting the network up


def encoding_for(network: NetworkSettings, sensor: Sensor) -> Encoding:
    if network.inputs == "window":
        return Window(network.window, network.visits)
    if network.inputs in ("picture", "ahead"):
        return Picture() if network.inputs == "picture" else Ahead()
    return Scout(sensor.counts) if network.inputs == "scout" else Published(sensor.counts)


@kernel
def _choose(scores: NDArray, moves: NDArray, open_: NDArray, masked: bool, actions: NDArray) -> None:
    for i in range(len(actions)):
        best = -1
        for way in range(moves.shape[1]):
            if (open_[i, way] or not masked) and (best < 0 or scores[i, way] > scores[i, best]):
                best = way
        actions[i] = moves[i, best] if best >= 0 else GIVE_UP


class Greedy(Agent):
    max_batch = 512

    def __init__(self, sensor: Sensor, encoding: Encoding, masked: bool, score: Scorer) -> None:
        self.sensor, self.encoding, self.masked, self.score = sensor, encoding, masked, score

    def reset(self, known: Knowledge, slots: Slots) -> None:
        """Nothing to forget: a decision depends on knowledge alone."""

    def act(self, known: Knowledge, slots: Slots) -> NDArray[np.int64]:
        actions = np.empty(len(slots), np.int64)
        _choose(self.score(known, slots), *self.encoding.ways(known, slots), self.masked, actions)
        return actions

    def explain(self, known: Knowledge, slot: int) -> Explanation:
        slots = np.array([slot])
        (moves,), (open_,) = self.encoding.ways(known, slots)
        legal = open_ | (not self.masked)
        probabilities = np.zeros(4, np.float32)
        if legal.any():
            scores = self.score(known, slots)[0, : len(moves)][legal]
            odds = np.exp(scores - scores.max())
            probabilities[moves[legal]] = odds / odds.sum()
        inputs = {name: array[0] for name, array in self.encoding.observe(known, slots).items()}
        return Explanation(probabilities=probabilities, inputs=self.encoding.pictures(inputs))


def _scorer(model: Model, sensor: Sensor, encoding: Encoding) -> Scorer:
    from agents.networks.runtime import Runtime

    runtime = Runtime(model.weights, encoding.shapes, 64 if encoding.state_bytes > 10_000 else 256)
    if runtime.output_shape != (encoding.outputs,):
        raise InputError("A model's outputs are not those that its card describes. Train it again.")

    @lru_cache(maxsize=1)
    def memo(slots: int) -> Scorer:
        from agents.networks.memo import MemoScorer

        return MemoScorer(model.weights, sensor.counts, slots)

    def score(known: Knowledge, slots: Slots) -> NDArray[np.float32]:
        if isinstance(encoding, Published) and known.cells.size > _MEMO_CELLS:
            return memo(len(known.cells))(known, slots)
        return runtime.run(len(slots), lambda part, out: encoding.write(known, slots[part], out))

    return score


class NetworkAgent(Greedy):
    """A trained model, run by LiteRT."""

    def __init__(self, model: Model) -> None:
        sensor = Sensor[model.card.sensor.upper()]
        encoding = encoding_for(model.card.network, sensor)
        super().__init__(sensor, encoding, model.card.masked, _scorer(model, sensor, encoding))
