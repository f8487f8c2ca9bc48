"""Learning from the network's own episodes, by proximal policy optimisation.

A step costs one, less the distance that it gains on the shortest route through what is known. Over an
episode those gains add up to a constant, so the aim is still the fewest steps, but each step is judged at
once. The planner that measures the distance, and the critic, serve training only.
"""

from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import NDArray

from agents.networks.encoding import Encoding, Inputs, to_goal
from agents.planners.planner import Planner
from agents.settings import TrainSettings
from agents.training.imitation import without_walls
from agents.training.practice import Practice
from agents.training.tf_setup import compiled, keras, tf
from simulator.grid.episodes import batch_size
from simulator.grid.state import NO_LIMIT, RUNNING, SOLVED, Sensor
from simulator.maps.batch import MapBatch

HORIZON = 24
DISCOUNT, SMOOTHING, CLIP = 0.98, 0.9, 0.2
REWARD_SCALE = 0.1
ROLLOUT_BYTES = 320 * 2**20
HINTS = 6
LOST = 4  # visits to one cell


@dataclass
class Segment:
    """HORIZON steps in each of B slots; row t * B + b is step t of slot b."""

    inputs: Inputs
    open_: NDArray[np.bool_]  # (T * B, 4)
    hints: NDArray[np.float32]  # (T * B, HINTS) for the critic
    choices: NDArray[np.int64]  # (T * B,)
    log_odds: NDArray[np.float32]  # (T * B,) of the choice, when it was made
    advantages: NDArray[np.float32]
    returns: NDArray[np.float32]


def advantages(rewards: NDArray, values: NDArray, solved: NDArray, cut: NDArray) -> NDArray[np.float32]:
    """Generalised advantage estimates. `values` has one more row; a cut-off episode is worth what it was."""
    result, later = np.zeros_like(rewards), 0.0
    for t in reversed(range(len(rewards))):
        onward = np.where(cut[t], values[t], values[t + 1]) * ~solved[t]
        later = (
            rewards[t] + DISCOUNT * onward - values[t] + DISCOUNT * SMOOTHING * later * ~(solved[t] | cut[t])
        )
        result[t] = later
    return result


class _Judged(Practice):
    """A planner measures each step, and a finished episode is followed at once by the next."""

    def __init__(
        self, maps: MapBatch, size: int, sensor: Sensor, limit: int, rng: np.random.Generator
    ) -> None:
        super().__init__(maps, size, sensor, limit, rng)
        self.planner, self.distance = Planner(sensor, diagonal=True), np.zeros(size, np.int64)
        self.begin(self.slots)

    def begin(self, slots: NDArray[np.int64]) -> None:
        super().begin(slots)
        self.planner.reset(self.known, slots)
        self.distance[slots] = self.planner.distances(self.known, slots)

    def hints(self) -> NDArray[np.float32]:
        known, straight = self.known, np.abs(to_goal(self.known, self.slots)).sum(axis=1)
        detour, visits = self.distance - straight, known.visits[self.slots, known.position]
        counts = [self.distance, detour, visits, known.steps, known.n_learned]
        return np.column_stack([*(np.log1p(counts) / 3), np.minimum(self.distance, 100) / 50]).astype(
            np.float32
        )

    def _doubling_back(self, actions: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Whether a lost agent passes over the neighbour that it left longest ago, the way that explores."""
        known, width = self.known, self.known.cols + 2
        near = (self.slots[:, None], known.position[:, None] + np.array([-1, -width, 1, width]))
        left_at = np.where(known.visits[near] > 0, known.last_visit[near], -1)
        stalest = np.where(known.cells[near] & 1, NO_LIMIT, left_at).min(axis=1)
        return (known.visits[self.slots, known.position] >= LOST) & (left_at[self.slots, actions] > stalest)

    def step(self, actions: NDArray[np.int64], settings: TrainSettings) -> tuple[NDArray, NDArray, NDArray]:
        """Return the rewards, and which episodes were solved and which cut off."""
        cost = 1 + settings.lost_cost * self._doubling_back(actions)
        self.move(actions)
        before, self.distance = self.distance, self.planner.distances(self.known, self.slots)
        circling = np.clip(self.known.visits[self.slots, self.known.position] - 2, 0, 10)
        rewards = (
            np.maximum(before - self.distance, -30) - cost - settings.revisit_cost * circling
        ) * REWARD_SCALE
        solved, ended = self.world.outcome == SOLVED, self.world.outcome != RUNNING
        if ended.any():
            self.begin(self.slots[ended])
        return rewards, solved, ended & ~solved


class Reinforcement:
    def __init__(
        self, model: keras.Model, encoding: Encoding, sensor: Sensor, settings: TrainSettings
    ) -> None:
        self.encoding, self.sensor, self.settings = encoding, sensor, settings
        self.actor = keras.Model(model.input, [model.output, model.get_layer("joined").output])
        self.critic = keras.Sequential(
            [
                keras.Input((self.actor.output[1].shape[1] + HINTS,)),
                keras.layers.Dense(64, activation="relu"),
                keras.layers.Dense(1, kernel_initializer="zeros"),
            ]
        )
        self.optimizer = keras.optimizers.Adam(global_clipnorm=1.0)
        self.critic_optimizer = keras.optimizers.Adam(1e-3)
        self.optimizer.build(self.actor.trainable_variables)
        self.critic_optimizer.build(self.critic.trainable_variables)
        convolved = (layer.output.shape[1:] for layer in model.layers if layer.name.endswith("_convolution"))
        fuse = all(prod(shape) < 100 for shape in convolved)  # XLA is slow at all but tiny convolutions
        self._act, self._learn = compiled(self._sample, fuse), compiled(self._learn_batch, fuse)

    @property
    def critic_variables(self) -> list[keras.Variable]:
        return [*self.critic.weights, *self.critic_optimizer.variables]

    def _evaluate(self, inputs: Inputs, open_: tf.Tensor, hints: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        logits, hidden = self.actor(inputs)
        features = tf.math.log1p(tf.stop_gradient(hidden))
        value = self.critic(tf.concat([features, hints], axis=1))[:, 0]
        return tf.nn.log_softmax(without_walls(logits[:, :4], open_)), value

    def _sample(
        self, inputs: Inputs, open_: tf.Tensor, hints: tf.Tensor, gumbel: tf.Tensor
    ) -> list[tf.Tensor]:
        log_odds, value = self._evaluate(inputs, open_, hints)
        choice = tf.argmax(log_odds + gumbel, axis=1)
        return [choice, tf.gather(log_odds, choice, batch_dims=1), value]

    def _learn_batch(self, batch: dict[str, tf.Tensor], entropy_bonus: tf.Tensor) -> None:
        with tf.GradientTape() as tape:
            log_odds, value = self._evaluate(batch["inputs"], batch["open_"], batch["hints"])
            chosen = tf.reduce_sum(log_odds * tf.one_hot(batch["choices"], 4), axis=1)
            ratio, gain = tf.exp(chosen - batch["log_odds"]), batch["advantages"] / REWARD_SCALE
            improvement = tf.minimum(ratio * gain, tf.clip_by_value(ratio, 1 - CLIP, 1 + CLIP) * gain)
            entropy = -tf.reduce_sum(tf.exp(log_odds) * log_odds, axis=1)
            loss = tf.reduce_mean(tf.square(value - batch["returns"]) - improvement - entropy_bonus * entropy)
        actor, critic = self.actor.trainable_variables, self.critic.trainable_variables
        actor_gradients, critic_gradients = tape.gradient(loss, [actor, critic])
        self.optimizer.apply(actor_gradients, actor)
        self.critic_optimizer.apply(critic_gradients, critic)

    def _collect(self, practice: _Judged, inputs: Inputs, rng: np.random.Generator) -> Segment:
        known, slots, steps = practice.known, practice.slots, []
        for t in range(HORIZON + 1):
            seen = self.encoding.fill(known, slots, inputs, t * len(slots))
            (moves, open_), hints = self.encoding.ways(known, slots), practice.hints()
            gumbel = rng.gumbel(size=open_.shape).astype(np.float32)
            choices, log_odds, values = (part.numpy() for part in self._act(seen, open_, hints, gumbel))
            if t < HORIZON:
                result = practice.step(moves[slots, choices], self.settings)
                steps.append((open_, hints, choices, log_odds, values, *result))
        open_, hints, choices, log_odds, past, rewards, solved, cut = map(np.stack, zip(*steps, strict=True))
        gains = advantages(rewards.astype(np.float32), np.vstack([past, values]), solved, cut)
        columns: tuple[NDArray, ...] = (open_, hints, choices, log_odds, gains - gains.mean(), gains + past)
        return Segment(inputs, *(column.reshape(-1, *column.shape[2:]) for column in columns))

    def run(
        self, maps: MapBatch, steps: int, rate: float, entropy_bonus: float, rng: np.random.Generator
    ) -> None:
        """Practise for about `steps` steps on these maps."""
        size = batch_size(maps.shape, min(512, ROLLOUT_BYTES // self.encoding.state_bytes // HORIZON))
        practice = _Judged(maps, size, self.sensor, self.settings.practice_steps, rng)
        inputs, rows = self.encoding.empty((HORIZON + 1) * size), HORIZON * size
        batch, bonus = min(self.settings.reinforce_batch, rows), np.float32(entropy_bonus)
        for _ in range(max(steps // rows, 1)):
            segment = vars(self._collect(practice, inputs, rng))
            warmed = min(int(self.critic_optimizer.iterations) / 200, 1)  # the critic learns something first
            self.optimizer.learning_rate = rate * warmed**2
            for _ in range(self.settings.reinforce_epochs):
                for chosen in rng.permutation(rows)[: rows // batch * batch].reshape(-1, batch):
                    self._learn(tf.nest.map_structure(lambda column, at=chosen: column[at], segment), bonus)
