"""A recipe for an agent: plain data that can travel to another process or machine and be built there."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from agents.settings import SearchSettings
from simulator.errors import InputError
from simulator.grid.agent import Agent
from simulator.grid.state import Sensor

if TYPE_CHECKING:
    from agents.custom.adapter import UserCode
    from agents.networks.model import Model


@dataclass(frozen=True)
class AgentSpec:
    name: str
    sensor: Sensor
    policy: str  # teacher, diagonal, solver, network, pilot, user or human
    teacher: str | None = None  # the roster name of the agent that it is compared with
    search: SearchSettings | None = None
    model: "Model | None" = None
    code: "UserCode | None" = None
    rescue_seed: int | None = None  # set only when the user asks for the published rescue
    source: str | None = None  # the roster name or model folder that makes this again; never code

    @property
    def hybrid(self) -> bool:
        """Whether it mixes a network with search."""
        return self.policy == "pilot"

    @property
    def right_and_down(self) -> bool:
        """Whether those are its only moves, and one into a block is fatal."""
        return self.model is not None and self.model.card.network.inputs in ("picture", "ahead")

    def build(self) -> Agent:
        """A fresh agent. Close it when done."""
        if self.model and self.hybrid:
            from agents.pilot.agent import PilotAgent

            return PilotAgent(self.model)
        if self.model:
            from agents.networks.picture_agent import PictureAgent
            from agents.networks.policy import NetworkAgent
            from agents.networks.rescue import Rescued

            network = NetworkAgent(self.model)
            if self.right_and_down:
                return PictureAgent(network)
            return network if self.rescue_seed is None else Rescued(network, self.rescue_seed)
        if self.code:
            from agents.custom.adapter import UserAgent

            return UserAgent(self.code)
        if self.policy == "human":
            raise InputError(
                f"'{self.name}' plays with the arrow keys. Leave out --headless to open the window."
            )
        from agents.planners.planner import Planner, TextbookPlanner

        if self.search and self.search.textbook:
            return TextbookPlanner(self.sensor, self.policy == "diagonal", self.search)
        return Planner(self.sensor, self.policy == "diagonal")

    def outside_training(self, shape: tuple[int, int], start: tuple[int, int], goal: tuple[int, int]) -> bool:
        """Whether this is a network on a map whose size or ends are unlike those it was trained on."""
        return self.model is not None and not self.model.card.covers(shape, start, goal)
