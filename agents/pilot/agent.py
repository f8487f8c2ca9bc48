"""The pilot: it predicts the hidden walls, plans on them, and keeps to the plan while that holds."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from agents.networks.model import Model
from agents.pilot.beliefs import PLANES, VIEW, look
from agents.pilot.frame import SIDE, as_square
from agents.pilot.steering import Helm, Temper, believe_all, intended_cells, new_helm, review_all, steer_all
from agents.planners.descent import forget
from simulator.grid.agent import Agent, Explanation
from simulator.grid.state import GIVE_UP, UNKNOWN, Knowledge, Sensor, Slots, row_col

Predictor = Callable[[NDArray[np.float32]], NDArray[np.float32]]  # views to (n, SIDE, SIDE) chances of a wall


class Pilot(Agent):
    """It arrives wherever there is a route, whatever the predictor says."""

    complete = True
    max_batch = 32
    helm: Helm

    def __init__(self, sensor: Sensor, predict: Predictor) -> None:
        self.sensor, self.predict, self.temper = sensor, predict, Temper()
        self._layout: tuple[int, ...] = ()

    def reset(self, known: Knowledge, slots: Slots) -> None:
        layout = (len(known.cells), known.rows, known.cols)
        if self._layout != layout:
            self._layout, self.helm = layout, new_helm(known, self.temper)
        helm = self.helm
        forget(helm.exact, known, slots)
        helm.seen[slots], helm.searches[slots] = -1, 0
        distance = helm.exact.bound[slots, known.position[slots]]
        helm.deadline[slots] = known.steps[slots] + self.temper.patience * (distance + SIDE // 2)

    def act(self, known: Knowledge, slots: Slots) -> NDArray[np.int64]:
        stale = np.empty(len(slots), np.bool_)
        review_all(self.helm, known, slots, stale)
        if stale.any():
            views = look(self.helm.frames, known, slots[stale])
            believe_all(self.helm, known, slots[stale], self.predict(views))
        return steer_all(self.helm, known, slots)

    def effort(self, slots: Slots) -> NDArray[np.int64]:
        return np.stack([np.maximum(self.helm.searches[slots] - 1, 0), np.full(len(slots), -1)], axis=-1)

    def explain(self, known: Knowledge, slot: int) -> Explanation:
        """The overlay is 0 on known cells and beyond the frame."""
        (action,) = self.act(known, np.array([slot]))
        frames, overlay = self.helm.frames, np.zeros((known.rows, known.cols), np.float32)
        top, left = frames.corner[slot]
        framed = overlay[top : top + SIDE, left : left + SIDE]
        hidden = as_square(frames.wall[slot] * (frames.cells[slot] == UNKNOWN))
        framed[:] = hidden[: known.rows, : known.cols]
        sketch = self.helm._replace(value=self.helm.value.copy())
        plan = np.arange(0) if action == GIVE_UP else intended_cells(sketch, known, slot)
        return Explanation(row_col(known, plan), layers={"predicted walls": overlay})


class PilotAgent(Pilot):
    """A pilot with a trained model, run by LiteRT."""

    def __init__(self, model: Model) -> None:
        from agents.networks.runtime import Runtime

        # One view is work enough: larger batches are no faster for each.
        runtime = Runtime(model.weights, {VIEW: (SIDE, SIDE, PLANES)}, 1)

        def predict(views: NDArray[np.float32]) -> NDArray[np.float32]:
            rows = views.reshape(len(views), -1)
            return runtime.run(len(rows), lambda part, inputs: np.copyto(inputs[0], rows[part]))

        super().__init__(Sensor[model.card.sensor.upper()], predict)
