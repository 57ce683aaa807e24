"""The tree of a Monte Carlo search: what its playouts suggest, and what it has proved."""

from math import inf

from gamesearch.errors import OptionError
from gamesearch.kernel.record import Floats, Ints, Record, Tags, in_python
from gamesearch.kernel.threads import MEGABYTE
from gamesearch.runtime.buffers import lengthened, zeros
from gamesearch.score import LOSS, PAYOFF_LIMIT, WIN, is_forced

ROOT = 0
MAXIMISER, MINIMISER, DICE = 0, 1, 0xFFFF_FFFF

Columns = dict[str, tuple[str, int]]
"""By a buffer's name, its type code and how many items it has for each node."""

COLUMNS: Columns = {
    **dict.fromkeys(("parent", "first_child", "child_count", "chooser", "move_hash"), ("I", 1)),
    **dict.fromkeys(("visits", "net_wins"), ("q", 1)),
    **dict.fromkeys(("sums", "low", "high", "probability"), ("d", 1)),
}
PENDING: Columns = {"pending": ("I", 1)}
_MOST_NODES = 1 << 31
# A few small sizes keep an easy call cheap. Then the tree goes straight to its full size, so that
# no large copy can make it miss a deadline.
_GROWTH_STEPS = (1 << 9, 1 << 12, 1 << 15)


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
    """How likely the event is that leads here. After a player's move, its prior, or else 1."""

    visits: Ints
    net_wins: Ints
    """Playouts that ended in `WIN`, less those that ended in `LOSS`."""
    sums: Floats
    """The sum of all other results."""
    pending: Tags
    """With a network: the descents through this node that still wait for its answer."""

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

    def __init__(self, megabytes: float, columns: Columns) -> None:
        self.megabytes, self.columns = megabytes, columns
        sizes = [width * (4 if code == "I" else 8) for code, width in columns.values()]
        # While the tree grows, one column at a time is held twice.
        self.most = int(min(megabytes * MEGABYTE / (sum(sizes) + max(sizes)), _MOST_NODES))
        self.size = self.capacity = 1
        for name, (code, width) in columns.items():
            setattr(self, name, zeros(code, width))
        self.low[ROOT], self.high[ROOT] = LOSS, WIN
        self.lowest, self.highest, self.win = inf, -inf, 1.0

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.child_count[node])

    def is_leaf(self, node: int) -> bool:
        """Whether it has no children yet, although it needs some."""
        return not self.child_count[node] and not self.is_settled(node)

    def total(self, node: int) -> float:
        total: float = self.sums[node] + self.win * self.net_wins[node]
        return total

    def mean(self, node: int) -> float:
        """The mean result of a visited node."""
        mean: float = self.total(node) / self.visits[node]
        return mean

    def gain(self, node: int, child: int) -> float:
        """The sum of the child's results, from the side of the player at `node`."""
        return (1 if self.chooser[node] == MAXIMISER else -1) * self.total(child)

    def spread(self, node: int) -> float:
        """Half the range of the results that the player at `node` has had."""
        return (self.highest - self.lowest) / 2 if self.highest > self.lowest else 1.0

    def worth(self, result: float) -> float:
        """What a result counts as in a mean."""
        if is_forced(result):
            return self.win if result > 0 else -self.win
        return result

    def back_up(self, node: int, result: float) -> None:
        """Add a result to the means of a node and of all above it."""
        worth = self.worth(result)
        self.win = max(self.win, abs(worth))
        self.lowest, self.highest = min(self.lowest, worth), max(self.highest, worth)
        self.visits[node] += 1
        self.add_result(node, result)
        while node != ROOT:
            mean, node = self.mean(node), self.parent[node]
            # A player who is sure of more than this move's mean would not really have played it.
            if self.chooser[node] == MAXIMISER:
                result = self.low[node] if self.low[node] > mean else result
            elif self.chooser[node] != DICE:
                result = self.high[node] if self.high[node] < mean else result
            self.visits[node] += 1
            self.add_result(node, result)

    def back_up_proof(self, node: int) -> None:
        """Count a visit to a settled node."""
        self.back_up(node, self.settled_value(node))

    def add_result(self, place: int, result: float) -> None:
        if is_forced(result):
            self.net_wins[place] += 1 if result > 0 else -1
        else:
            self.sums[place] += result

    def settle(self, node: int, value: float) -> None:
        self.low[node] = self.high[node] = value

    def goes_on(self, node: int, ply: int) -> None:
        """Note that the game cannot end before this ply."""
        self.low[node], self.high[node] = LOSS + ply, WIN - ply

    def is_unknown(self, node: int) -> bool:
        """Whether it may yet be anything from a forced loss to a forced win."""
        is_unknown: bool = self.low[node] <= -PAYOFF_LIMIT and self.high[node] >= PAYOFF_LIMIT
        return is_unknown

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

    def can_happen(self, node: int, child: int) -> bool:
        can_happen: bool = self.chooser[node] != DICE or self.probability[child] > 0
        return can_happen

    def propagate(self, node: int) -> None:
        """Bring the bounds above a node up to date with its own."""
        while node != ROOT and self.tighten(self.parent[node]):
            node = self.parent[node]

    def tighten(self, node: int) -> bool:
        """Work out the node's bounds from its children's. Return whether they changed."""
        least_low, most_low, least_high, most_high = inf, -inf, inf, -inf
        average, all_known = 0.0, True
        for child in self.children(node):
            if self.can_happen(node, child):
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

    def adopt(self, node: int, children: int, chooser: int) -> None:
        """Make the next nodes, which have been filled in, the children of `node`."""
        self.first_child[node], self.child_count[node] = self.size, children
        self.chooser[node] = chooser
        self.size += children

    @in_python
    def grow(self, needed: int) -> None:
        step = next((step for step in _GROWTH_STEPS if step >= needed), self.most)
        capacity = max(min(step, self.most), needed)
        try:
            for name, (_, width) in self.columns.items():
                setattr(self, name, lengthened(getattr(self, name), capacity * width))
        except MemoryError:
            raise OptionError(f"megabytes={self.megabytes} is more than is free") from None
        self.capacity = capacity
