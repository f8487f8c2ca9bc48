"""The window on any game: episodes to watch, and to play with the keys."""
