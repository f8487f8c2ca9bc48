"""The world: maps, sensing, episodes, the arenas, and how each is drawn."""
