"""Graph games with dice or with cycles, and oracles that share no code with the library."""

import random
from dataclasses import dataclass
from fractions import Fraction

from gamesearch import CHANCE, LOSS, WIN
from tests.support.graphs import ENDINGS, PAYOFFS, Graph

ODDS = {1: [(1.0,)], 2: [(0.5, 0.5), (0.875, 0.125), (0.0, 1.0)], 3: [(0.25, 0.25, 0.5)]}


@dataclass(frozen=True)
class DiceGraph(Graph):
    odds: tuple

    def chances(self, node):
        for event in range(len(self.children[node])):
            yield event, self.odds[node][event]


def dice_graph(seed, size, count=1, endings=ENDINGS):
    """`count` graphs of `size` nodes in one game. Edges lead to later nodes."""
    rng, nodes = random.Random(seed), []
    for node in range(size * count):
        last = min(node + 5, node // size * size + size - 1)
        width = 0 if node == last else rng.choice((0, 1, 2, 2, 3))
        children = tuple(rng.randint(node + 1, last) for _ in range(width))
        odds = rng.choice(ODDS[width]) if width else ()
        value = rng.choice(PAYOFFS if width else endings)
        nodes.append((children, rng.choice((0, 1, 2, CHANCE, CHANCE)), value, odds))
    return DiceGraph(*zip(*nodes, strict=True))


def cyclic_graph(seed, size, count=1):
    """`count` graphs of `size` nodes in one game. Edges lead anywhere in their own graph."""
    rng, nodes = random.Random(seed), []
    for node in range(size * count):
        first = node // size * size
        children = tuple(first + rng.randrange(size) for _ in range(rng.choice((0, 1, 2, 2, 3))))
        nodes.append((children, rng.choice((0, 1, 0, 1, 2)), rng.choice(ENDINGS)))
    return Graph(*zip(*nodes, strict=True))


# One game for the compiled path, since every new one would be compiled anew.
DICE = dice_graph(seed=1, size=12, count=40)
LOOPS = cyclic_graph(seed=1, size=12, count=40)


def earlier(value):
    return value - 1 if value > 10**9 else value + 1 if value < -(10**9) else value


def hinted_value(game, state, depth, at_root=True):
    """What `search` promises for a game with hints."""
    if (outcome := game.outcome(state)) is not None:
        return outcome
    noisy_moves = getattr(game, "noisy_moves", lambda state: ())
    moves = game.candidates(state) if depth > 0 else noisy_moves(state)
    values = [earlier(hinted_value(game, game.play(state, m), depth - 1, False)) for m in moves]
    values += [] if depth > 0 else [game.evaluate(state)]
    value = (min if game.to_move(state) else max)(values)
    low, high = game.bounds(state)
    return value if at_root else min(max(value, low), high)


def expected(game, node, depth=None, win=10**9):
    """The expectiminimax value, in exact arithmetic."""
    if not game.children[node] or depth == 0:
        return Fraction(game.values[node])
    values = [earlier(expected(game, c, depth and depth - 1, win)) for c in game.children[node]]
    if game.players[node] != CHANCE:
        return max(values) if game.players[node] == 0 else min(values)
    events = [(Fraction(p), value) for p, value in zip(game.odds[node], values, strict=True) if p]
    if all(value > 10**9 for _, value in events):
        return min(value for _, value in events)
    if all(value < -(10**9) for _, value in events):
        return max(value for _, value in events)
    return sum(p * (win if v > 10**9 else -win if v < -(10**9) else v) for p, v in events)


def reachable(game, state):
    states, stack = {state}, [state]
    while stack:
        state = stack.pop()
        if game.outcome(state) is None:
            new = {game.play(state, move) for move in game.moves(state)} - states
            states |= new
            stack += new
    return states


def endless_values(game, root):
    """The value of each state, by minimax to ever greater depths with 0 at the limit."""
    states = reachable(game, root)
    values = {state: game.outcome(state) or 0 for state in states}
    children = {
        state: [game.play(state, move) for move in game.moves(state)]
        for state in states
        if game.outcome(state) is None
    }
    while True:
        deeper = values | {
            state: (max if game.to_move(state) == 0 else min)(earlier(values[c]) for c in after)
            for state, after in children.items()
        }
        if deeper == values:
            return values
        values = deeper


@dataclass(frozen=True)
class Pile:
    """Take 1 to `most` stones; whoever takes the last one wins."""

    stones: int = 10
    most: int = 3

    def initial(self):
        return self.stones, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return range(1, min(self.most, state[0]) + 1)

    def play(self, state, take):
        return state[0] - take, 1 - state[1]

    def outcome(self, state):
        return None if state[0] else WIN if state[1] == 1 else LOSS


class Disguised:
    """A game whose states go by other keys."""

    def __init__(self, game, key):
        self.initial, self.to_move, self.moves = game.initial, game.to_move, game.moves
        self.play, self.outcome, self.key = game.play, game.outcome, key
