"""Games made from graphs, and an oracle for them that shares no code with the library."""

import random
from dataclasses import dataclass
from functools import cache

from hypothesis import strategies as st

from gamesearch import LOSS, WIN

# Few values, so that ties are common; some so close that a window of width 1 would confuse them.
PAYOFFS = (-3, -1, 0, 0, 1, 2, 0.1, 0.1000001, -0.5, 10**8)
ENDINGS = (*PAYOFFS, WIN, WIN, WIN, LOSS, LOSS, LOSS)


@dataclass(frozen=True)
class Graph:
    """A state is a node's number, and a move an index into its children."""

    children: tuple
    players: tuple
    values: tuple
    """The outcome of a node with no children, and the estimate of any other."""

    def initial(self):
        return 0

    def to_move(self, node):
        return self.players[node]

    def moves(self, node):
        return range(len(self.children[node]))

    def play(self, node, move):
        return self.children[node][move]

    def outcome(self, node):
        return None if len(self.children[node]) else self.values[node]

    def evaluate(self, node):
        return self.values[node]


def _nodes(size, whole, pick, first=0):
    """Edges lead to later nodes, so play ends, and one node is often reached at several depths."""
    for node in range(first, first + size):
        last = min(first + size - 1, node + 6)
        count = 0 if node == last else pick((2, 3, 0, 1, 2, 3))
        children = tuple(whole(node + 1, last) for _ in range(count))
        yield children, pick((0, 1, 0, 1, 2)), pick(PAYOFFS if children else ENDINGS)


@st.composite
def graphs(draw):
    def whole(low, high):
        return draw(st.integers(low, high))

    def pick(items):
        return draw(st.sampled_from(items))

    return Graph(*zip(*_nodes(whole(1, 18), whole, pick), strict=True))


def _forest(count, size):
    rng = random.Random(1)
    nodes = [
        node for tree in range(count) for node in _nodes(size, rng.randint, rng.choice, tree * size)
    ]
    return Graph(*zip(*nodes, strict=True))


# Every new Graph would be compiled anew, so the compiled path gets many graphs in one game.
FOREST = _forest(count=150, size=24)


def positions(jit):
    """A strategy for (game, state)."""
    if jit:
        return st.tuples(st.just(FOREST), st.integers(0, len(FOREST.children) - 1))
    return st.tuples(graphs(), st.just(0))


def nested(*trees):
    """One Graph, and the root of each tree in it. A list is a node; the same list is the same node.

    Players alternate from player 0, but a pair `(player, list)` says who moves.
    """
    nodes, numbers = [], {}

    def add(tree, player):
        if isinstance(tree, tuple):
            player, tree = tree
        is_leaf = not isinstance(tree, list)
        if not is_leaf and id(tree) in numbers:
            return numbers[id(tree)]
        number = numbers[id(tree)] = len(nodes)
        nodes.append(None)
        children = () if is_leaf else tuple(add(child, 1 - player) for child in tree)
        nodes[number] = children, player, tree if is_leaf else 0
        return number

    roots = [add(tree, 0) for tree in trees]
    return Graph(*zip(*nodes, strict=True)), *roots


def winners(game, value):
    """What a result with this proven value may name as the winner. A loss to several names none."""
    if value >= 0:
        return {0 if value > 0 else None}
    return {1, None} if 2 in game.players else {1}


def oracle(game, state, depth=None, evaluate=None):
    """The minimax value and the line of first best moves, for any game with hashable states."""
    evaluate = evaluate or getattr(game, "evaluate", lambda state: 0)

    @cache
    def best(state, depth):
        outcome = game.outcome(state)
        if outcome is not None:
            return outcome, ()
        if depth == 0:
            return evaluate(state), ()
        options = []
        for move in game.moves(state):
            value, line = best(game.play(state, move), depth and depth - 1)
            if abs(value) > 10**9:
                value -= 1 if value > 0 else -1
            options.append((value, (move, *line)))
        choose = max if game.to_move(state) == 0 else min
        return choose(options, key=lambda option: option[0])

    return best(state, depth)
