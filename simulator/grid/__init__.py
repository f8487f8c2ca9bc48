"""The fog grid: its state, its rules and its episodes."""
