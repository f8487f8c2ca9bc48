"""What the games' tests share: baselines at play, and a ray marcher that knows no geometry but distance."""

import numpy as np

from agents.games.players import PlayerSpec
from simulator.games.player import play
from simulator.maps.recipe import VALIDATION


def baselines(game, policies, count, seed=0, first=0):
    players = [PlayerSpec(policy, game.name, policy, policy).build() for policy in policies]
    return play(game, players, count, seed, VALIDATION, first)


def march(origin, angles, discs, reach, stride):
    """Walk each ray until it stands in a disc (x, y, radius): how far it went, and which disc, or -1."""
    lengths = np.arange(0, reach, stride)
    points = complex(*origin) + np.exp(1j * angles)[:, None] * lengths
    distances, met = np.full(len(angles), float(reach)), np.full(len(angles), -1)
    for index, (x, y, radius) in enumerate(discs):
        if abs(complex(x, y) - complex(*origin)) < reach + radius:
            entry = np.where(abs(points - complex(x, y)) <= radius, lengths, np.inf).min(axis=1)
            distances, met = np.minimum(entry, distances), np.where(entry < distances, index, met)
    return distances, met
