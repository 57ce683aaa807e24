"""How threads that share a table keep out of each other's way: the simplified form of ABDADA.

A thread notes each move while it is searching it. Another thread that comes to the same move defers
it until its other moves are done, and by then the table often has the answer. The eldest moves are
never deferred: they cause nearly all the cutoffs, and so work on the others would be wasted. The
algorithm is Jean-Christophe Weill's, and this form of it Tom Kerrigan's.

In `solve` a node that is expected to cut off has two such moves, and there are cutoff checks too.
A thread is *overtaken* when another finishes a move that it is still searching. It then goes back
to that move and asks again, for now the table has the answer.
"""

from collections.abc import Iterator

from gamesearch.engine.ordering import MoveStack
from gamesearch.kernel.primitives import Words, hash_words
from gamesearch.kernel.record import Ints, Record, ints
from gamesearch.score import MAX_PLY

SIZE = 4096


class Abdada(Record):
    """One thread's view of the moves being searched. It only orders work, so races do no harm."""

    searching: Ints
    """A hash table that all the threads share: a move's hash, or its complement once it is done."""
    has_peers: bool
    checks_cutoffs: bool
    is_all_node: Ints
    """By ply: whether every move is expected to fail, as after the first move of a cut-node."""
    path: Ints
    """For cutoff checks: the hashes of the noted moves that this thread is in, from the root."""
    height: int
    overtaken_at: int
    """The hash of the move to go back to, or 0. Until it is reached, nodes are left unfinished."""

    def __init__(self, searching: Ints, has_peers: bool, checks_cutoffs: bool) -> None:
        self.searching, self.has_peers, self.checks_cutoffs = searching, has_peers, checks_cutoffs
        self.is_all_node = ints(MAX_PLY + 2 if has_peers else 0)
        self.path = ints(MAX_PLY + 1 if has_peers else 0)
        self.height = self.overtaken_at = 0

    def start_at_root(self) -> None:
        """Forget the path of a search that was stopped."""
        self.height = self.overtaken_at = 0

    def in_order(
        self, stack: MoveStack, first: int, key: Words, ply: int, is_large: bool
    ) -> Iterator[tuple[int, int]]:
        """The places of a node's moves on the stack, best first, each with a hash for `finish`.

        Only the moves of a large subtree are noted: a small one is over before another thread
        could notice.
        """
        turn, moves = first, stack.top - first
        while turn < stack.top and not self.overtaken_at:
            place, rank, move_hash = stack.take(first, turn), turn - first, 0
            turn += 1
            if is_large and self.has_peers:
                eldest = 2 if self.checks_cutoffs and not self.is_all_node[ply] else 1
                self.is_all_node[ply + 1] = eldest == 2 and rank == 0
                may_defer = eldest <= rank < moves  # A move is deferred only once.
                # With the ply in it, no move on a thread's path is taken for another on that path.
                move_hash = hash_words(key) + 521 * stack.indexes[place] + (ply << 32) + 1
                if may_defer and self.searching[move_hash & (SIZE - 1)] == move_hash:
                    stack.enqueue(place)
                    continue
                if self.is_overtaken():
                    return
                self.begin(move_hash)
            yield place, move_hash
            while move_hash and move_hash == self.overtaken_at:
                self.overtaken_at = 0
                self.begin(move_hash)
                yield place, move_hash

    def begin(self, move_hash: int) -> None:
        self.searching[move_hash & (SIZE - 1)] = move_hash
        if self.checks_cutoffs:
            self.path[self.height] = move_hash
            self.height += 1

    def finish(self, move_hash: int) -> None:
        """This thread has searched the move, or has left it because it was overtaken."""
        if move_hash:
            self.searching[move_hash & (SIZE - 1)] = 0 if self.overtaken_at else ~move_hash
            self.height -= self.checks_cutoffs

    def is_overtaken(self) -> bool:
        for level in range(self.height):
            move_hash = self.path[level]
            if self.searching[move_hash & (SIZE - 1)] == ~move_hash:
                self.overtaken_at = move_hash
                return True
        return False
