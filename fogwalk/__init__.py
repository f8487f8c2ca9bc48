"""Fogwalk: agents that cross a grid they cannot see."""
