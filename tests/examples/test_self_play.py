"""The example that learns Hex by self-play, cut short."""

import numpy as np
import pytest

import gamesearch as gs
from tests.support import ROOT


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    module = __import__("self_play")
    monkeypatch.setattr(module.Hex, "jit", False)
    return module


def test_the_rules_of_hex(example):
    game = example.Hex()
    assert game.outcome(gs.replay(game, "4 0 8 1 12 2 16 3 20")) == 1
    assert game.outcome(gs.replay(game, "0 1 6 2 12 3 18 4 24")) is None  # These do not touch.
    assert game.outcome(gs.replay(game, "0 10 1 11 2 12 3 13 4 14")) == -1


def test_the_network_learns_what_self_play_has_shown_it(example):
    game, random = example.Hex(), np.random.default_rng(0)
    network = example.Network(random)
    rows = np.vstack([example.self_play(game, network, random) for _ in range(3)])
    inputs, visits, outcomes = rows[:, :50], rows[:, 50:75], rows[:, 75]
    assert np.allclose(visits.sum(axis=1), 1)
    assert not (visits * (inputs[:, :25] + inputs[:, 25:])).any()
    assert outcomes[-1] == 1  # Whoever moves last in Hex wins.

    def errors():
        _, policies, values = network.forward(inputs)
        return np.array([np.square(policies - visits).sum(), np.square(values - outcomes).sum()])

    before = errors()
    for _ in range(200):
        network.learn(rows)
    assert all(errors() < before / 2)
    example.train(game, network, random, 1)
    assert example.against_plain_mcts(game, network, 2).games == 2
