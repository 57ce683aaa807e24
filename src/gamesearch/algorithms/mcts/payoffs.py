"""Games with `payoffs`, where each player maximises their own, as in max^n.

The algorithms still pass one number around as a result, which is player 0's. Everyone's are in the
buffer `payoffs`, which the search and its tree share.
"""

from math import inf

from gamesearch.algorithms.mcts.batch import Batch
from gamesearch.algorithms.mcts.sampler import Sampler, as_result
from gamesearch.algorithms.mcts.tree import DICE, ROOT, Columns, UctTree
from gamesearch.game import Move, State
from gamesearch.kernel.record import Floats, Tags, floats
from gamesearch.kernel.rules import Rules
from gamesearch.score import is_forced


class PayoffTree(UctTree):
    """`chooser` is the player, and `sums` and `net_wins` have an item for each player.

    One player's bound says nothing of another's payoff, so a node is either settled or unknown.
    Until it is settled, `low` and `high` bound every player's payoff.
    """

    players: int
    payoffs: Floats
    proven: Floats
    """A settled node's payoffs."""
    surest: Tags
    """1 more than the index of the best settled child for the player at this node; or 0."""
    lowests: Floats
    highests: Floats
    """The range of each player's results."""

    def __init__(self, megabytes: float, columns: Columns, payoffs: Floats) -> None:
        self.players, self.payoffs = len(payoffs), payoffs
        wide = {"net_wins": "q", "sums": "d", "proven": "d"}
        columns = columns | {name: (code, self.players) for name, code in wide.items()}
        super().__init__(megabytes, columns | {"surest": ("I", 1)})
        self.lowests, self.highests = floats(self.players), floats(self.players)
        for player in range(self.players):
            self.lowests[player], self.highests[player] = inf, -inf

    def total_for(self, node: int, player: int) -> float:
        place = node * self.players + player
        total: float = self.sums[place] + self.win * self.net_wins[place]
        return total

    def proven_for(self, node: int, player: int) -> float:
        payoff: float = self.proven[node * self.players + player]
        return payoff

    def total(self, node: int) -> float:
        return self.total_for(node, 0)

    def gain(self, node: int, child: int) -> float:
        return self.total_for(child, self.chooser[node])

    def spread(self, node: int) -> float:
        spread: float = (self.highests[self.chooser[node]] - self.lowests[self.chooser[node]]) / 2
        return spread if spread > 0 else 1.0

    def surest_child(self, node: int) -> int:
        child: int = self.first_child[node] + self.surest[node] - 1
        return child

    def back_up(self, node: int, result: float) -> None:
        for player in range(self.players):
            self.win = max(self.win, abs(self.worth(self.payoffs[player])))
        for player in range(self.players):
            worth = self.worth(self.payoffs[player])
            self.lowests[player] = min(self.lowests[player], worth)
            self.highests[player] = max(self.highests[player], worth)
        self.record(node)
        while node != ROOT:
            child, node = node, self.parent[node]
            # A player who is sure of more than this move's mean would not really have played it.
            if self.surest[node]:
                sure = self.surest_child(node)
                mean = self.gain(node, child) / self.visits[child]
                if self.proven_for(sure, self.chooser[node]) > mean:
                    self.recall(sure)
            self.record(node)

    def back_up_proof(self, node: int) -> None:
        self.recall(node)
        self.back_up(node, self.payoffs[0])

    def record(self, node: int) -> None:
        self.visits[node] += 1
        for player in range(self.players):
            self.add_result(node * self.players + player, self.payoffs[player])

    def recall(self, node: int) -> None:
        for player in range(self.players):
            self.payoffs[player] = self.proven_for(node, player)

    def settle(self, node: int, value: float) -> None:
        self.low[node] = self.high[node] = value
        for player in range(self.players):
            self.proven[node * self.players + player] = self.payoffs[player]

    def is_settled(self, node: int) -> bool:
        is_settled: bool = self.low[node] == self.high[node]
        return is_settled

    def is_open(self, node: int, child: int) -> bool:
        return not self.is_settled(child)

    def tighten(self, node: int) -> bool:
        """Settle the node if its children allow. Return whether they did."""
        if self.is_settled(node):
            return False
        if not (self.average(node) if self.chooser[node] == DICE else self.choose(node)):
            return False
        self.settle(node, self.payoffs[0])
        return True

    def choose(self, node: int) -> bool:
        """Find the payoffs of the mover's best move. Return whether no open move could equal it.

        Of equal moves it takes the first, as `maxn` does, since they may differ for the others.
        """
        best = hope = -inf
        for child in self.children(node):
            if not self.is_settled(child):
                hope = max(hope, self.high[child])
            elif self.proven_for(child, self.chooser[node]) > best:
                best = self.proven_for(child, self.chooser[node])
                self.surest[node] = child - self.first_child[node] + 1
        if best > hope:
            self.recall(self.surest_child(node))
        return best > hope

    def average(self, node: int) -> bool:
        """Find the expected payoffs, if all events are settled. `WIN` and `LOSS` have no mean."""
        for player in range(self.players):
            least, most, average = inf, -inf, 0.0
            for child in self.children(node):
                if self.can_happen(node, child):
                    if not self.is_settled(child):
                        return False
                    payoff = self.proven_for(child, player)
                    least, most = min(least, payoff), max(most, payoff)
                    average += self.probability[child] * payoff
            if least != most and (is_forced(least) or is_forced(most)):
                return False
            self.payoffs[player] = min(max(average, least), most)
        return True


class PayoffSampler(Sampler):
    tree: PayoffTree

    def chooser_at(self, game: Rules[State, Move], state: State) -> int:
        return self.mover(game, state)

    def ending(self, game: Rules[State, Move], state: State, outcome: float, ply: int) -> float:
        self.read_payoffs(game, state, outcome, ply)
        result: float = self.payoffs[0]
        return result

    def guess(self, game: Rules[State, Move], state: State) -> float:
        self.read_estimates(game, state)
        for player in range(self.players):
            self.payoffs[player] = as_result(self.payoffs[player])
        result: float = self.payoffs[0]
        return result


class PayoffBatch(PayoffSampler, Batch):
    def value_of(self, slot: int) -> float:
        for player in range(self.players):
            self.payoffs[player] = self.values[slot * self.players + player]
        result: float = self.payoffs[0]
        return result
