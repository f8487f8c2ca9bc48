"""Stepping a game's recording by hand."""

import numpy as np

from simulator.games import load_game
from simulator.games.batch import Batch


def final_scores(recording):
    batch = Batch(load_game(recording.arena), 1)
    batch.load(batch.slots, recording.start)
    for actions in recording.actions.astype(np.int64):
        assert not batch.ended[0]
        batch.step(batch.slots, actions[None])
    assert batch.ended[0]
    return batch.table.scores[0].tolist()
