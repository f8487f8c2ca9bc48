"""One sitting of a study: starting trials, judging their rounds, and keeping the budget."""

import itertools
import shutil
import time
from collections.abc import Callable
from dataclasses import replace

from fogwalk.tuning.pools import Pool
from fogwalk.tuning.record import Study, Trial
from fogwalk.tuning.search import Search
from fogwalk.tuning.space import value_of
from fogwalk.tuning.trial import News, Order
from simulator.errors import InputError

HOPELESS = 5  # failures in one sitting, with no trial complete


class Sitting:
    """`order` is that of the study's own settings. `on_end` is told of each trial that stops running."""

    def __init__(self, study: Study, order: Order, pool: Pool, on_end: Callable[[Trial], None]) -> None:
        self.study, self.order, self.pool, self.on_end = study, order, pool, on_end
        self.budget, self.search = order.config.tune, Search(study, order.config.seed)
        ended = {trial.number for trial in study.trials if trial.state != "unfinished"}
        self.numbers = itertools.filterfalse(ended.__contains__, range(1, self.budget.trials + 1))
        self.running: dict[int, Trial] = {}
        self.began, self.failures = time.monotonic() - study.plan.seconds, 0

    def _time_is_left(self) -> bool:
        self.study.plan.seconds = round(time.monotonic() - self.began, 2)
        return self.study.plan.seconds < 60 * self.budget.minutes

    def _trial(self, number: int) -> Trial | None:
        """An unfinished trial is taken up again."""
        trial = next((trial for trial in self.study.trials if trial.number == number), None)
        if trial:
            self.search.take_up(trial)
            return trial
        if number == 1:
            present = {d.key: value_of(self.order.config, d.key) for d in self.study.plan.space}
            self.search.take_up(trial := Trial(number=1, values=present))
        elif not (trial := self.search.propose(number)):
            return None
        self.study.trials.append(trial)
        self.study.trials.sort(key=lambda trial: trial.number)
        return trial

    def _start(self, trial: Trial) -> None:
        self.study.save(trial)
        self.pool.start(
            trial.number, replace(self.order, values=trial.values, folder=self.study.workplace(trial))
        )
        self.running[trial.number] = trial

    def _hear(self, trial: Trial, news: News) -> None:
        if "trouble" in news:
            raise InputError(f"Trial {trial.number}: {news['trouble']}. Mend that, and go on with --resume.")
        for field, value in Trial.model_validate({**trial.model_dump(), **news}):
            setattr(trial, field, value)
        if trial.state == "unfinished" and self.search.lags(trial):
            trial.state = "pruned"
        goes_on = self._time_is_left() and trial.state == "unfinished"
        self.study.save(trial)
        if goes_on:
            return
        self.pool.stop(self.running.pop(trial.number).number)
        if trial.state != "unfinished":
            self.search.close(trial)
            shutil.rmtree(self.study.workplace(trial), ignore_errors=True)
        self.failures += trial.state == "failed"
        self.on_end(trial)

    def run(self) -> None:
        """Until the trials, the time or the space is used up, or nothing seems able to train."""
        upcoming = next(self.numbers, None)
        try:
            while self.failures < HOPELESS or self.study.having("complete"):
                width = self.pool.width()
                while upcoming and len(self.running) < width and self._time_is_left():
                    if trial := self._trial(upcoming):
                        self._start(trial)
                    upcoming = next(self.numbers, None)
                # With no worker left, no round will end, so only time can end the wait.
                if not ((self.running and width) or ((upcoming or self.running) and self._time_is_left())):
                    return
                for number, news in self.pool.news():
                    if number in self.running:
                        self._hear(self.running[number], news)
        finally:
            self._time_is_left()
            self.study.save()
