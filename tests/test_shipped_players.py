"""The shipped game models, on episodes of a seed that no published figure uses."""

import fogwalk


def test_banana_dqn_outscores_the_script():
    figures = fogwalk.evaluate("scripted,banana-dqn", 60, arena="banana", seed=11).agents
    assert figures["banana-dqn"]["score"] > figures["scripted"]["score"] > 13


def test_both_dots_networks_beat_random_play():
    figures = fogwalk.evaluate("dots-red,random,random,dots-yellow", 12, arena="dots", seed=11).agents
    assert min(figures["dots-red"]["wins"], figures["dots-yellow"]["wins"]) > 0.9
