"""Stable-Baselines3's DQN on `Fogwalk/Banana-v0`. `dqn.py` runs this with a Python that has that library.

It gets what `banana-dqn` gets: the native vector environment, stacked frames and the previous action, n-step
returns, hidden layers of about our size, and the same batched examination. It trains until it is stopped.
"""

import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import gymnasium
import numpy as np
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.vec_env import VecEnv

import fogwalk  # noqa: F401
from agents.games.players import QPlayer
from agents.games.recall import Recall
from agents.games.task import examine
from fogwalk.config import load_config
from simulator.files import write_text
from simulator.games import load_game
from simulator.games.batch import NO_ACTION

GAME = load_game("banana")
ENDLESS = 10**8  # steps
OURS = load_config(preset="quick", trainee="banana-dqn").dqn
EXPLORING, ANNEALING = 15_000, 75_000  # the steps over which epsilon and the learning rate fall

SETTINGS = {  # each update follows one step of every environment
    "as-ours": {"envs": 16, "batch_size": 128, "rate": 1e-3, "tau": 0.02, "n_steps": 5, "gamma": 0.97},
    "fewer-updates": {"envs": 32, "batch_size": 256, "rate": 2e-3, "tau": 0.04, "n_steps": 5, "gamma": 0.97},
    "longer-returns": {"envs": 32, "batch_size": 256, "rate": 2e-3, "tau": 0.04, "n_steps": 8, "gamma": 0.95},
}


class WithRecall(VecEnv):
    """Our vector environment as this library wants one: an episode's last step also begins the next."""

    get_attr = staticmethod(lambda name, indices=None: [None])  # asked only for `render_mode`
    set_attr = env_method = env_is_wrapped = None

    def __init__(self, count: int, recall: Recall) -> None:
        self.envs, self.recall = gymnasium.make_vec("Fogwalk/Banana-v0", count), recall
        space = gymnasium.spaces.Box(*GAME.observation_range, (self.recall.size,))
        super().__init__(count, space, self.envs.single_action_space)

    def reset(self) -> np.ndarray:
        seen = self.envs.reset(seed=self._seeds)[0]
        return self.recall.see(np.arange(len(seen)), seen, np.full(len(seen), NO_ACTION))

    def step_async(self, actions: np.ndarray) -> None:
        self.actions = actions

    def step_wait(self) -> tuple:
        seen, rewards, terminated, truncated, _ = self.envs.step(self.actions)
        inputs, ended = self.recall.see(np.arange(len(seen)), seen, self.actions), terminated | truncated
        infos: list[dict] = [{} for _ in ended]
        if ended.any():
            for slot in (slots := np.flatnonzero(ended)):
                infos[slot] = {
                    "terminal_observation": inputs[slot].copy(),
                    "TimeLimit.truncated": truncated[slot],
                }
            seen = self.envs.reset(options={"reset_mask": ended})[0]
            inputs[slots] = self.recall.see(slots, seen[slots], np.full(len(slots), NO_ACTION))
        return inputs, rewards, ended, infos

    def close(self) -> None:
        self.envs.close()


def make_model(seed: int, recall: Recall, envs: int, rate: float, **settings: float) -> DQN:
    return DQN(
        "MlpPolicy",
        WithRecall(envs, recall),
        learning_rate=lambda left: rate * (1 - 0.9 * min((1 - left) * ENDLESS / ANNEALING, 1)),
        buffer_size=100_000,
        learning_starts=2000,
        train_freq=1,
        target_update_interval=envs,
        exploration_fraction=EXPLORING / ENDLESS,
        exploration_final_eps=OURS.epsilon_floor,
        policy_kwargs={"net_arch": [128, 128], "optimizer_kwargs": {"fused": True}},
        seed=seed,
        device="cpu",
        **settings,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--every", type=int, required=True, help="steps between examinations")
    parser.add_argument("--settings", choices=SETTINGS, default="fewer-updates")
    parser.add_argument("--frames", type=int, default=OURS.frames)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)  # as TensorFlow does: tiny moments in Adam are slow otherwise
    playing, lines = OURS.model_copy(update={"frames": args.frames}), ["seconds,experience,score\n"]
    model = make_model(args.seed, Recall(GAME, playing), **SETTINGS[args.settings])
    network = torch.no_grad()(lambda inputs: model.q_net(torch.from_numpy(inputs)).numpy())
    player = QPlayer(GAME, playing, network)

    began = time.perf_counter()

    def after_step(*_: dict) -> bool:
        if model.num_timesteps >= args.every * len(lines):
            score = examine(GAME, player, 0, OURS.validation_episodes, args.seed)["score"]
            lines.append(f"{time.perf_counter() - began:.1f},{model.num_timesteps},{score}\n")
            write_text(args.out / "history.csv", "".join(lines))
        return True

    model.learn(ENDLESS, after_step, log_interval=None)


if __name__ == "__main__":
    main()
