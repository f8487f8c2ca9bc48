"""Who decides: planners, networks, their encodings and their training."""
