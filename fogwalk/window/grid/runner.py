"""One racer's episode, in the child process: run it to its end, and explain any step of it on request."""

import contextlib
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing

import numpy as np
from numpy.typing import NDArray

from agents.spec import AgentSpec
from fogwalk import roster
from fogwalk.config import Config, names_code
from fogwalk.launch import Recording
from fogwalk.window.messages import Cancel, Entry, Explain, Explained, Inbox, Move
from simulator.errors import InputError
from simulator.grid.agent import Agent, Explanation
from simulator.grid.episodes import Episode, step_limit
from simulator.grid.state import ERROR, NO_LIMIT, RUNNING, row_col
from simulator.grid.trace import NOT_GIVEN, Chunk, cut
from simulator.maps.gridmap import GridMap

BURST_SECONDS = 0.015
_PUPILS = ("network", "user", "human")  # the policies whose choices are held against their teacher's
# Racers take turns, since threads that fight over the interpreter are slower than one. A user's agent may
# hang, so it never holds the turn.
_TURN = threading.Lock()


class Runner:
    """Steps an episode by an agent's decisions, a recording's or a person's."""

    def __init__(
        self, grid: GridMap, spec: AgentSpec, recording: Recording | None, config: Config, agents: ExitStack
    ) -> None:
        self.recording, self._agents = recording, agents
        self.agent = self._build(spec) if spec.policy != "human" else None
        live = self.agent is not None and recording is None
        limit = step_limit(self.agent, grid.shape, config.max_steps) if self.agent and live else NO_LIMIT
        self.episode = Episode(grid, spec.sensor, limit)
        self.teacher: Agent | None = None
        if spec.policy in _PUPILS and spec.teacher in config.roster:
            self.teacher = self._build(roster.resolve([spec.teacher], config)[0])
        self._decides = self.agent is not None and (
            live or self.agent.complete
        )  # a replay counts replans too
        for agent in filter(None, (self.teacher, self.agent if self._decides else None)):
            agent.reset(self.episode.known, Episode.slots)
        self._replans = self._effort()
        self._pending = [(int(self.episode.known.position[0]), NOT_GIVEN, NOT_GIVEN, self._replans)]
        self._logged = 0

    def _build(self, spec: AgentSpec) -> Agent:
        return self._agents.enter_context(closing(spec.build()))

    def _effort(self) -> int:
        return int(self.agent.effort(Episode.slots)[0, 0]) if self.agent and self._decides else NOT_GIVEN

    @property
    def outcome(self) -> int:
        if self.recording is None:
            return self.episode.outcome
        going = self.episode.running and self.episode.known.steps[0] < len(self.recording.actions)
        return RUNNING if going else self.recording.outcome

    def step(self, action: int = NOT_GIVEN) -> None:
        episode, known = self.episode, self.episode.known
        before = int(known.steps[0])
        advice = int(self.teacher.act(known, episode.slots)[0]) if self.teacher else NOT_GIVEN
        if self.agent and self._decides:
            action = int(self.agent.act(known, episode.slots)[0])
        if self.recording:
            action = int(self.recording.actions[before])
        episode.step(action)
        if self._replans != NOT_GIVEN:
            self._replans = self._effort()
        if known.steps[0] > before:
            self._pending.append((int(known.position[0]), action, advice, self._replans))

    def burst(self) -> None:
        deadline = time.perf_counter() + BURST_SECONDS
        while self.outcome == RUNNING:
            self.step()
            if time.perf_counter() > deadline:
                return

    def chunk(self) -> Chunk:
        """What has happened since the last one."""
        known, steps = self.episode.known, np.array(self._pending, np.int32).reshape(-1, 4)
        first, self._logged, self._pending = self._logged, int(known.n_learned[0]), []
        fault = self.recording.fault if self.recording else ""
        if self.agent and self.episode.world.outcome[0] == ERROR:
            fault = self.agent.fault(0)
        return cut(
            known, first, row_col(known, steps[:, 0]), steps[:, 1:], self.outcome, self._replans, fault
        )


class Inspector:
    """A second agent takes up a second episode at any step, so the race itself is not disturbed."""

    def __init__(self, grid: GridMap, spec: AgentSpec, agents: ExitStack) -> None:
        self.grid, self.spec, self._agents = grid, spec, agents
        self._inspection: tuple[Episode, Agent] | None = None

    def explain(self, actions: NDArray[np.uint8], request: Explain) -> Explanation:
        if self._inspection is None:
            agent = self._agents.enter_context(closing(self.spec.build()))
            self._inspection = Episode(self.grid, self.spec.sensor), agent
        episode, agent = self._inspection
        if request.step < episode.known.steps[0]:
            episode.restart()
        episode.follow(actions[episode.known.steps[0] : request.step])
        if not episode.running:
            return Explanation()
        agent.reset(episode.known, episode.slots)
        explanation = agent.explain(episode.known, 0)
        if "expanded" not in request.overlays:
            explanation.expanded = None
        if "forecast" not in request.overlays:
            explanation.layers = {}
        return explanation


def _replay_spec(recording: Recording, config: Config) -> AgentSpec:
    """The recorded agent, if it can still be built; otherwise a stand-in that explains nothing."""
    if recording.source and not names_code(recording.source):
        with contextlib.suppress(InputError):
            spec = roster.resolve([recording.source], config)[0]
            if spec.sensor == recording.sensor:
                return spec
    return AgentSpec(recording.name, recording.sensor, "human", recording.teacher)


def race(
    inbox: Inbox, config: Config, grid: GridMap, who: str | Recording
) -> Iterator[Entry | Chunk | Explained]:
    """Yield an Entry, then chunks until the episode ends, and an answer to each Explain until cancelled."""
    recording = who if isinstance(who, Recording) else None
    spec = _replay_spec(who, config) if isinstance(who, Recording) else roster.resolve([who], config)[0]
    yield Entry(
        recording.name if recording else spec.name,
        spec.sensor,
        spec.teacher,
        spec.model.card.agent if spec.model else None,
        spec.outside_training(grid.shape, grid.start, grid.goal),
        spec.hybrid,
        explains=spec.policy not in ("human", "user"),
    )
    with ExitStack() as agents:
        inspector = Inspector(grid, spec, agents)
        # On a large map the race's own episode and agents hold hundreds of megabytes, so only its actions stay.
        actions = yield from _run(inbox, config, grid, spec, recording, inspector)
        while actions is not None and not isinstance(request := inbox.get(), Cancel):
            if isinstance(request, Explain):
                yield Explained(request.step, inspector.explain(actions, request))


def _run(
    inbox: Inbox,
    config: Config,
    grid: GridMap,
    spec: AgentSpec,
    recording: Recording | None,
    inspector: Inspector,
) -> Generator[Chunk | Explained, None, NDArray[np.uint8] | None]:
    """Return the episode's actions, or None if it was cancelled."""
    turn = contextlib.nullcontext() if spec.policy == "user" else _TURN
    automatic = spec.policy != "human" or recording is not None
    with ExitStack() as agents:
        with turn:
            if not inbox.empty():  # only Cancel is sent before the first chunk
                return None
            runner = Runner(grid, spec, recording, config, agents)
        # A first step may have to be compiled, and until then a racer counts as loading.
        if spec.policy in ("human", "user") or runner.outcome != RUNNING:
            yield runner.chunk()
        while runner.outcome == RUNNING:
            if automatic:
                with turn:
                    runner.burst()
                yield runner.chunk()
                if inbox.empty():
                    continue
            request = inbox.get()
            if isinstance(request, Cancel):
                return None
            if isinstance(request, Explain):
                yield Explained(request.step, inspector.explain(runner.episode.actions, request))
            elif isinstance(request, Move) and runner.outcome == RUNNING:
                runner.step(request.action)
                yield runner.chunk()
        return runner.episode.actions.copy()
