"""Collection: teachers' episodes as a dataset."""

from collections.abc import Sequence
from contextlib import closing

import numpy as np

from agents.spec import AgentSpec
from agents.training.dataset import Manifest, Teacher
from fogwalk import console
from fogwalk.config import Config
from fogwalk.jobs.evaluate import chunks_with_progress, describe_job
from fogwalk.jobs.pieces import MapSource
from fogwalk.jobs.runs import Output, claimed
from simulator.grid.chunks import chunk_paths


def collect(source: MapSource, specs: Sequence[AgentSpec], config: Config, output: Output) -> None:
    console.say_all(source.notes)
    with claimed("collect", output, describe_job("collect", source, specs, config)) as folder:
        with closing(chunks_with_progress(source, specs, config, folder, output.scheduler)) as chunks:
            steps = sum(np.array([results.steps.sum() for results in chunk.results]) for chunk in chunks)
        teachers = [
            Teacher.model_validate({"name": spec.name, "sensor": spec.sensor.name.lower(), "steps": count})
            for spec, count in zip(specs, np.asarray(steps).tolist(), strict=True)
        ]
        Manifest(episodes=source.count, teachers=teachers).save(folder)
    console.say(source.about)
    console.say_all([f"{teacher.name}: {teacher.steps:,} decisions" for teacher in teachers])
    size = sum(path.stat().st_size for path in chunk_paths(folder))
    console.say(f"Dataset: {folder} ({size / 1e6:.2f} MB)")
