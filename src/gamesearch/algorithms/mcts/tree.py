"""The tree of a Monte Carlo search: what its playouts suggest, and what it has proved."""

from math import inf

from gamesearch.errors import OptionError
from gamesearch.kernel.record import Floats, Ints, Record, Tags, in_python
from gamesearch.kernel.threads import MEGABYTE
from gamesearch.runtime.buffers import lengthened, zeros
from gamesearch.score import LOSS, PAYOFF_LIMIT, WIN, is_forced

ROOT = 0
MAXIMISER, MINIMISER, DICE = range(3)

_COLUMNS = {
    **dict.fromkeys(("parent", "first_child", "child_count", "chooser", "move_hash"), "I"),
    **dict.fromkeys(("visits", "net_wins"), "q"),
    **dict.fromkeys(("payoffs", "low", "high", "probability"), "d"),
}
# 68 for the node, and 8 for the one column that is held twice while the tree grows.
_NODE_BYTES = 76
_MOST_NODES = 1 << 31
# Two small sizes keep an easy call cheap. Then the tree goes straight to its full size, so that no
# large copy can make it miss a deadline.
_GROWTH_STEPS = (1 << 9, 1 << 15)


class UctTree(Record):
    """A node is an index into each buffer. Its children lie together, in the order of the moves.

    No state is kept: a playout reaches a node's state by playing the moves that lead to it.
    """

    parent: Tags
    first_child: Tags
    child_count: Tags
    """0 until the node is expanded."""
    chooser: Tags
    """Who picks the child: `MAXIMISER`, `MINIMISER` or `DICE`."""
    move_hash: Tags
    """Of the move that leads here, in case the game's moves come in another order next time."""
    probability: Floats
    """How likely the event is that leads here; 1 after a player's move."""

    visits: Ints
    net_wins: Ints
    """Playouts that ended in `WIN`, less those that ended in `LOSS`."""
    payoffs: Floats
    """The sum of all other results."""

    low: Floats
    high: Floats
    """Proven bounds on the node's value. Wins count their plies from the root."""

    size: int
    capacity: int
    most: int
    """The nodes that `megabytes` allows."""

    lowest: float
    highest: float
    """The range of the results so far."""
    win: float
    """What `WIN` counts as in a mean: the size of the largest payoff so far, and at least 1."""

    def __init__(self, megabytes: float) -> None:
        self.megabytes = megabytes
        self.most = int(min(megabytes * MEGABYTE / _NODE_BYTES, _MOST_NODES))
        self.size = self.capacity = 1
        for name, code in _COLUMNS.items():
            setattr(self, name, zeros(code, self.capacity))
        self.low[ROOT], self.high[ROOT] = LOSS, WIN
        self.lowest, self.highest, self.win = inf, -inf, 1.0

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.child_count[node])

    def mean(self, node: int) -> float:
        """The mean result of a visited node."""
        mean: float = (self.payoffs[node] + self.win * self.net_wins[node]) / self.visits[node]
        return mean

    def worth(self, result: float) -> float:
        """What a result counts as in a mean."""
        if is_forced(result):
            return self.win if result > 0 else -self.win
        return result

    def record(self, node: int, result: float) -> None:
        self.visits[node] += 1
        if is_forced(result):
            self.net_wins[node] += 1 if result > 0 else -1
        else:
            self.payoffs[node] += result

    def widen_range(self, result: float) -> None:
        worth = self.worth(result)
        self.win = max(self.win, abs(worth))
        self.lowest, self.highest = min(self.lowest, worth), max(self.highest, worth)

    def is_settled(self, node: int) -> bool:
        """Whether the node's value is proven, or at least that it is a forced win or loss."""
        low: float = self.low[node]
        high: float = self.high[node]
        return low == high or low >= PAYOFF_LIMIT or high <= -PAYOFF_LIMIT

    def settled_value(self, node: int) -> float:
        """A settled node's value. For a win or a loss, the slowest that it can be."""
        value: float = self.low[node] if self.low[node] > 0 else self.high[node]
        return value

    def is_open(self, node: int, child: int) -> bool:
        """Whether `child` is unsettled, and may beat what the player at `node` is sure of."""
        may_gain: bool = (
            self.high[child] > self.low[node]
            if self.chooser[node] == MAXIMISER
            else self.low[child] < self.high[node]
        )
        return may_gain and not self.is_settled(child)

    def tighten(self, node: int) -> bool:
        """Work out the node's bounds from its children's. Return whether they changed."""
        least_low, most_low, least_high, most_high = inf, -inf, inf, -inf
        average, all_known = 0.0, True
        for child in self.children(node):
            if self.probability[child] > 0:
                low, high = self.low[child], self.high[child]
                least_low, most_low = min(least_low, low), max(most_low, low)
                least_high, most_high = min(least_high, high), max(most_high, high)
                average += self.probability[child] * low
                all_known = all_known and low == high and not is_forced(low)

        if self.chooser[node] == MAXIMISER:
            low, high = most_low, most_high
        elif self.chooser[node] == MINIMISER:
            low, high = least_low, least_high
        elif all_known:
            low = high = min(max(average, least_low), most_high)
        else:
            low, high = least_low, most_high
        changed: bool = low != self.low[node] or high != self.high[node]
        self.low[node], self.high[node] = low, high
        return changed

    def reserve(self, node: int, children: int) -> bool:
        """Make room for the node's children if the bound allows. The root's always get it."""
        if self.size + children > self.capacity:
            if node != ROOT and self.size + children > self.most:
                return False
            self.grow(self.size + children)
        return True

    @in_python
    def grow(self, needed: int) -> None:
        step = next((step for step in _GROWTH_STEPS if step >= needed), self.most)
        capacity = max(min(step, self.most), needed)
        try:
            for name in _COLUMNS:
                setattr(self, name, lengthened(getattr(self, name), capacity))
        except MemoryError:
            raise OptionError(f"megabytes={self.megabytes} is more than is free") from None
        self.capacity = capacity
