"""The bookkeeping of a Monte Carlo search: random numbers, and the moves to draw from."""

import random
from functools import partial
from math import inf
from typing import Any

from gamesearch.algorithms.mcts.tree import DICE, MAXIMISER, MINIMISER, UctTree
from gamesearch.bits import shift_right, wrap
from gamesearch.errors import GameError
from gamesearch.game import CHANCE, Move, State, legal_moves
from gamesearch.kernel.move_references import NO_HASH, moves_changed_error, require_fixed_order
from gamesearch.kernel.primitives import as_float
from gamesearch.kernel.record import Floats, Moves, floats, in_python
from gamesearch.kernel.rules import Rules
from gamesearch.runtime.limits import Limits
from gamesearch.runtime.payoffs import PayoffChecks
from gamesearch.score import BEST_ESTIMATE, LOSS, WIN

# Knuth's linear congruential generator modulo 2**64. Only its high bits are used.
_MULTIPLIER = 6364136223846793005
_INCREMENT = 1442695040888963407
_FIRST_CAPACITY = 64


def as_result(estimate: float) -> float:
    """As a number, an infinite estimate would drown every other in the means."""
    if abs(estimate) == BEST_ESTIMATE:
        return WIN if estimate > 0 else LOSS
    return estimate


class Sampler(PayoffChecks):
    """It has a random number generator of its own, so that a seed means the same on both paths."""

    tree: UctTree
    exploration: float
    playout_plies: int
    generator: int

    moves: Moves
    """The moves or events that `list_moves` last found."""
    probabilities: Floats
    count: int
    chooser: int
    capacity: int
    trusts_order: bool
    """Whether the moves have turned out to have a fixed order, but no fixed hashes."""
    has_endless_line: bool
    """Whether play has turned out to be forced for ever somewhere."""

    def __init__(self, rules: Rules[Any, Any], limits: Limits, seed: int | None) -> None:
        super().__init__(rules, limits)
        self.generator = wrap(random.Random(seed).getrandbits(64))
        self.capacity = _FIRST_CAPACITY
        self.moves = self.move_buffer(self.capacity)
        self.probabilities = floats(self.capacity)
        self.count = self.chooser = 0
        self.trusts_order = self.has_endless_line = False

    def random_bits(self) -> int:
        """32 random bits."""
        self.generator = wrap(self.generator * _MULTIPLIER + _INCREMENT)
        return shift_right(self.generator, 32)

    def random_below(self, limit: int) -> int:
        return self.random_bits() * limit >> 32

    def chooser_at(self, game: Rules[State, Move], state: State) -> int:
        return MAXIMISER if self.maximises(game, state) else MINIMISER

    def ending(self, game: Rules[State, Move], state: State, outcome: float, ply: int) -> float:
        """The result of a game that has ended."""
        return self.final_value(state, outcome, ply)

    def guess(self, game: Rules[State, Move], state: State) -> float:
        """The result of a playout that is cut short."""
        return as_result(self.estimate(game, state))

    def list_moves(self, game: Rules[State, Move], state: State) -> None:
        count = 0
        if game.has_chances and game.to_move(state) == CHANCE:
            self.check_chances(game, state)
            self.chooser = DICE
            for event, probability in game.chances(state):
                if count == self.capacity:
                    self.grow()
                self.moves[count] = event
                self.probabilities[count] = as_float(probability)
                count += 1
        else:
            self.chooser = self.chooser_at(game, state)
            for move in game.moves(state):
                if count == self.capacity:
                    self.grow()
                self.moves[count] = move
                count += 1
        if count == 0:
            self.no_moves(state)
        self.count = count

    def draw(self, game: Rules[State, Move], state: State) -> int:
        """The index of a random listed move, or of an event by its probability."""
        if self.chooser == DICE:
            return self.draw_share(self.probabilities, 0, self.count, 1.0)
        if game.has_playout_weight:
            total = 0.0
            for index in range(self.count):
                self.probabilities[index] = self.playout_weight(game, state, self.moves[index])
                total += self.probabilities[index]
            if total == inf:
                self.weights_overflow(state)
            if total > 0:  # If every weight is 0, a move must still be made.
                return self.draw_share(self.probabilities, 0, self.count, total)
        return self.random_below(self.count)

    def draw_event(self, node: int) -> int:
        """The child that chance picks."""
        tree, first = self.tree, self.tree.first_child[node]
        child: int = first + self.draw_share(tree.probability, first, tree.child_count[node], 1.0)
        return child

    def draw_share(self, probabilities: Floats, first: int, count: int, total: float) -> int:
        left, drawn = self.random_bits() / 2**32 * total, 0
        for index in range(count):
            if left >= 0 and probabilities[first + index] > 0:
                left -= probabilities[first + index]
                drawn = index
        return drawn

    def step(self, game: Rules[State, Move], node: int, state: State, child: int) -> State:
        """The state of a node's child."""
        self.count_node()
        self.list_children(game, node, state)
        return game.play(state, self.moves[self.place_of(game, node, state, child)])

    def list_children(self, game: Rules[State, Move], node: int, state: State) -> None:
        self.list_moves(game, state)
        if self.count != self.tree.child_count[node]:
            self.moves_changed(state)

    def place_of(self, game: Rules[State, Move], node: int, state: State, child: int) -> int:
        """Where the move that leads to `child` is listed now."""
        index: int = child - self.tree.first_child[node]
        wanted = self.tree.move_hash[child]
        if wanted == NO_HASH or self.trusts_order:
            return index
        found = game.hash_move(self.moves[index])
        if found in (wanted, NO_HASH):
            return index
        for place in range(self.count):
            if game.hash_move(self.moves[place]) == wanted:
                return place
        self.trust_order(state)
        return index

    @in_python
    def grow(self) -> None:
        self.moves *= 2
        self.probabilities = self.probabilities + floats(self.capacity)
        self.capacity *= 2

    @in_python
    def moves_changed(self, state: State) -> None:
        raise moves_changed_error(state)

    @in_python
    def weights_overflow(self, state: State) -> None:
        raise GameError(f"The sum of `playout_weight` is infinite in the state {state!r}.")

    @in_python
    def trust_order(self, state: State) -> None:
        require_fixed_order(partial(legal_moves, self.rules.game), state)
        self.trusts_order = True
