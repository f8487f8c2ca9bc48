"""Optuna's part: which settings to try next, and which trials to give up. It is rebuilt from the record."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.trial import TrialState

from fogwalk.tuning.record import Study, Trial
from fogwalk.tuning.space import Choice, Dimension

RANDOM_TRIALS = 8  # before TPE has enough to go on
PRUNING_AFTER = 3  # complete trials
GRACE = 1 / 3  # of a trial's rounds: judging sooner would favour settings that only start well


def _distribution(dimension: Dimension) -> BaseDistribution:
    if isinstance(dimension, Choice):  # by index, since Optuna's choices cannot be lists
        return CategoricalDistribution(range(len(dimension.choices)))
    if dimension.whole:
        return IntDistribution(int(dimension.low), int(dimension.high), log=dimension.log)
    return FloatDistribution(dimension.low, dimension.high, log=dimension.log)


class Search:
    def __init__(self, study: Study, seed: int) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self.study, self.seed = study, seed
        self.space = {dimension.key: dimension for dimension in study.plan.space}
        self.distributions = {key: _distribution(dimension) for key, dimension in self.space.items()}
        self.optuna = optuna.create_study(
            direction="maximize", pruner=optuna.pruners.MedianPruner(n_startup_trials=PRUNING_AFTER)
        )
        self.open: dict[int, optuna.Trial] = {}
        self.reported: dict[int, int] = {}  # rounds, for each open trial
        for trial in study.trials:
            if trial.state != "unfinished":
                self.take_up(trial)
                self.close(trial)

    def _inside(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """In Optuna's terms. The first trial's values may lie outside the space, and those are left out."""
        return {
            key: dimension.choices.index(values[key]) if isinstance(dimension, Choice) else values[key]
            for key, dimension in self.space.items()
            if dimension.holds(values[key])
        }

    def take_up(self, trial: Trial) -> None:
        """Open a trial whose values are already chosen."""
        inside = self._inside(trial.values)
        self.optuna.enqueue_trial(inside)
        self.open[trial.number] = self.optuna.ask({key: self.distributions[key] for key in inside})

    def propose(self, number: int) -> Trial | None:
        """Open a trial of values never tried, if any are left: with one seed, a repeat would teach nothing."""
        tried = [self._inside(trial.values) for trial in self.study.trials]
        if sum(len(some) == len(self.space) for some in tried) >= math.prod(
            d.size for d in self.space.values()
        ):
            return None
        # A seed for each trial, so that a resumed study proposes what an unbroken one would.
        seed = int(np.random.SeedSequence([self.seed, number]).generate_state(1)[0])
        self.optuna.sampler = optuna.samplers.TPESampler(
            seed=seed, n_startup_trials=RANDOM_TRIALS, multivariate=False, constant_liar=True
        )
        at_random = optuna.samplers.RandomSampler(seed)
        while (asked := self.optuna.ask(self.distributions)).params in tried:
            self.optuna.tell(asked, state=TrialState.FAIL)  # which samplers and pruners ignore
            self.optuna.sampler = at_random
        self.open[number] = asked
        values = {
            key: dimension.choices[asked.params[key]] if isinstance(dimension, Choice) else asked.params[key]
            for key, dimension in self.space.items()
        }
        return Trial(number=number, values=values)

    def _report(self, trial: Trial) -> None:
        done = self.reported.get(trial.number, 0)
        for step, value in enumerate(trial.curve[done:], done):
            self.open[trial.number].report(self.study.merit(value), step)
        self.reported[trial.number] = max(done, len(trial.curve))

    def lags(self, trial: Trial) -> bool:
        """Whether it is behind the median of complete trials. The first is the yardstick, and always runs out."""
        self._report(trial)
        judged = trial.number > 1 and len(trial.curve) >= GRACE * trial.rounds
        return judged and self.open[trial.number].should_prune()

    def close(self, trial: Trial) -> None:
        """A failure is told as pruned: TPE steers away from those, but takes no notice of failures."""
        self._report(trial)
        asked, result = self.open.pop(trial.number), self.study.result(trial)
        if trial.state == "complete" and result is not None:
            self.optuna.tell(asked, self.study.merit(result))
        else:
            self.optuna.tell(asked, state=TrialState.PRUNED)
