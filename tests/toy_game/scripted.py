def act(turn):
    return turn.observations[:, 0].astype("int64")
