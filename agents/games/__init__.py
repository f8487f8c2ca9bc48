"""Who plays the games: baselines and Q-networks."""
