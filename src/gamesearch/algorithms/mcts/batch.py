"""The leaves that wait for the network, and the call that gets their values and priors."""

from array import array
from itertools import pairwise
from typing import Any

import numpy as np

from gamesearch.algorithms.mcts.network import Network, evaluated
from gamesearch.algorithms.mcts.sampler import Sampler
from gamesearch.game import Move, State
from gamesearch.introspection.snapshot import snapshot
from gamesearch.kernel.playouts import constants_among, copy_of, crawl
from gamesearch.kernel.record import Floats, Ints, Moves, States, in_python, ints
from gamesearch.kernel.rules import Rules
from gamesearch.runtime.limits import Limits

_LARGEST_STATE = 100_000
_NOISE_ALPHA_TIMES_MOVES = 10
"""About what AlphaZero's 0.3 for chess, 0.15 for shogi and 0.03 for Go come to."""


class Batch(Sampler):
    """A search with a network. Each leaf of the batch has a *slot*."""

    most_leaves: int
    waiting: int
    """The slots in use."""
    leaf: Ints
    ply: Ints
    """-1 if the slot's state lies beyond its leaf, outside the tree."""
    player: Ints
    states: States
    values: Floats
    first_move: Ints
    """Where each slot's part of the next three buffers starts."""
    leaf_moves: Moves
    hashes: Ints
    priors: Floats

    descents: int
    ends: Ints
    """The node at which each descent that holds a virtual loss has ended."""

    slot_room: int
    move_room: int

    noise: float
    dirichlet: Floats
    """The noise for each move of the root. It is kept out of the tree, which may be used again."""

    network: Network[Any, Any]
    noise_alpha: float | None
    root: object

    def __init__(self, rules: Rules[Any, Any], limits: Limits, seed: int | None) -> None:
        super().__init__(rules, limits, seed)
        self.waiting = self.descents = self.slot_room = self.move_room = 0
        self.first_move = ints(1)

    def clear(self) -> None:
        self.waiting = self.descents = 0

    def add_leaf(self, game: Rules[State, Move], node: int, state: State, ply: int) -> None:
        """Give a slot to the state whose moves were last listed."""
        slot, first = self.waiting, self.first_move[self.waiting]
        while slot == self.slot_room or first + self.count > self.move_room:
            self.make_room(first + self.count)
        self.leaf[slot], self.ply[slot], self.player[slot] = node, ply, self.chooser
        self.states[slot] = state
        for index in range(self.count):
            self.leaf_moves[first + index] = self.moves[index]
            self.hashes[first + index] = game.hash_move(self.moves[index])
        self.first_move[slot + 1] = first + self.count
        self.waiting += 1

    def wait_at(self, node: int) -> None:
        if self.descents == self.slot_room:
            self.make_room(0)
        self.ends[self.descents] = node
        self.descents += 1
        self.add_virtual_loss(node, 1)

    def add_virtual_loss(self, node: int, losses: int) -> None:
        tree = self.tree
        tree.pending[node] += losses
        while node:
            node = tree.parent[node]
            tree.pending[node] += losses

    def value_of(self, slot: int) -> float:
        value: float = self.values[slot]
        return value

    @in_python
    def make_room(self, moves: int) -> None:
        """Double the room for moves if there are to be more than it holds, or else for slots."""
        if not self.slot_room:  # The object route's shapes are known only once a kernel runs.
            self.slot_room, self.move_room = 16, 256
            self.leaf, self.ply, self.player, self.ends = (ints(16) for _ in range(4))
            self.first_move, self.hashes = ints(17), ints(256)
            self.states, self.leaf_moves = self.state_buffer(16), self.move_buffer(256)
        elif moves > self.move_room:
            self.move_room *= 2
            self.leaf_moves *= 2
            self.hashes *= 2
        else:
            self.slot_room *= 2
            for name in ("leaf", "ply", "player", "ends", "first_move", "states"):
                buffer = getattr(self, name)
                buffer *= 2
                setattr(self, name, buffer)

    @in_python
    def ask_network(self) -> None:
        count = self.waiting
        starts = self.first_move[: count + 1]
        states, every_move = self.states[:count], self.leaf_moves[: starts[count]]
        if states[0] is self.root:
            states[0] = _own_copy(self.rules.game, self.root)
        moves = [every_move[start:end] for start, end in pairwise(starts)]
        self.values, self.priors = evaluated(self.network, states, moves, self.players)
        self.leaves += count
        self.estimates += count
        self.check_at = self.nodes  # The call may have taken long.

    @in_python
    def draw_noise(self, moves: int) -> None:
        alpha = self.noise_alpha or _NOISE_ALPHA_TIMES_MOVES / moves
        generator = np.random.default_rng(self.generator % (1 << 64))
        self.dirichlet = array("d", generator.dirichlet([alpha] * moves))


def _own_copy(game: object, root: object) -> object:
    """The network may change its states in place, and this one belongs to the caller."""
    contents = snapshot(root, _LARGEST_STATE, skip=game)
    if contents and not contents.mutable:
        return root
    constants = constants_among(crawl(game).objects) if contents and not contents.plain else []
    try:
        return copy_of(root, [game, *constants])
    except Exception:  # It holds something that cannot be copied.
        return root
