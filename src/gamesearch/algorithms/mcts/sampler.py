"""The bookkeeping of a Monte Carlo search: random numbers, and the moves to draw from."""

import random
from functools import partial
from typing import Any

from gamesearch.algorithms.mcts.tree import DICE, MAXIMISER, MINIMISER, UctTree
from gamesearch.bits import shift_right, wrap
from gamesearch.game import CHANCE, Move, State, legal_moves
from gamesearch.kernel.move_references import NO_HASH, moves_changed_error, require_fixed_order
from gamesearch.kernel.primitives import as_float
from gamesearch.kernel.record import Floats, Moves, floats, in_python
from gamesearch.kernel.rules import Rules
from gamesearch.runtime.chance import ChanceChecks
from gamesearch.runtime.limits import Limits

# Knuth's linear congruential generator modulo 2**64. Only its high bits are used.
_MULTIPLIER = 6364136223846793005
_INCREMENT = 1442695040888963407
_FIRST_CAPACITY = 64


class Sampler(ChanceChecks):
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

    def __init__(self, rules: Rules[Any, Any], limits: Limits, seed: int | None) -> None:
        super().__init__(rules, limits)
        self.generator = wrap(random.Random(seed).getrandbits(64))
        self.capacity = _FIRST_CAPACITY
        self.moves = self.move_buffer(self.capacity)
        self.probabilities = floats(self.capacity)
        self.count = self.chooser = 0
        self.trusts_order = False

    def random_bits(self) -> int:
        """32 random bits."""
        self.generator = wrap(self.generator * _MULTIPLIER + _INCREMENT)
        return shift_right(self.generator, 32)

    def random_below(self, limit: int) -> int:
        return self.random_bits() * limit >> 32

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
            self.chooser = MAXIMISER if self.maximises(game, state) else MINIMISER
            for move in game.moves(state):
                if count == self.capacity:
                    self.grow()
                self.moves[count] = move
                count += 1
        if count == 0:
            self.no_moves(state)
        self.count = count

    def draw(self) -> int:
        """The index of a random listed move, or of an event by its probability."""
        if self.chooser != DICE:
            return self.random_below(self.count)
        return self.draw_event(self.probabilities, 0)

    def draw_event(self, probabilities: Floats, first: int) -> int:
        left, drawn = self.random_bits() / 2**32, 0
        for index in range(self.count):
            if left >= 0 and probabilities[first + index] > 0:
                left -= probabilities[first + index]
                drawn = index
        return drawn

    def place_of(self, game: Rules[State, Move], state: State, index: int, wanted: int) -> int:
        """Where the move is listed now that once had this index, and the hash `wanted`."""
        if wanted == NO_HASH or self.trusts_order or game.hash_move(self.moves[index]) == wanted:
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
    def trust_order(self, state: State) -> None:
        require_fixed_order(partial(legal_moves, self.rules.game), state)
        self.trusts_order = True
