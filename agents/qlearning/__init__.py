"""Deep Q-learning: one trainer for every arena."""
