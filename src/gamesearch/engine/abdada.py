"""How threads that share a table keep out of each other's way: the simplified form of ABDADA.

A thread notes each move while it is searching it. Another thread that comes to the same move defers
it until its other moves are done, and by then the table often has the answer. A node's first move
is never deferred. The algorithm is Jean-Christophe Weill's, and this form of it Tom Kerrigan's.
"""

from collections.abc import Iterator

from gamesearch.engine.ordering import MoveStack
from gamesearch.kernel.primitives import Words, hash_words
from gamesearch.kernel.record import Ints, Record

SIZE = 4096


class Abdada(Record):
    """One thread's view of the moves being searched. It only orders work, so races do no harm."""

    searching: Ints
    """A hash table of move hashes, which all the threads share. 0 is an empty place."""
    has_peers: bool

    def __init__(self, searching: Ints, has_peers: bool) -> None:
        self.searching, self.has_peers = searching, has_peers

    def in_order(
        self, stack: MoveStack, first: int, key: Words, is_large: bool
    ) -> Iterator[tuple[int, int]]:
        """The places of a node's moves on the stack, best first, each with a hash for `finish`.

        Only the moves of a large subtree are noted: a small one is over before another thread
        could notice.
        """
        turn, first_deferred = first, stack.top
        while turn < stack.top:
            place, move_hash = stack.take(first, turn), 0
            may_defer = first < turn < first_deferred
            turn += 1
            if is_large and self.has_peers:
                move_hash = hash_words(key) + 521 * stack.indexes[place] + 1
                if may_defer and self.searching[move_hash & (SIZE - 1)] == move_hash:
                    stack.enqueue(place)
                    continue
                self.searching[move_hash & (SIZE - 1)] = move_hash
            yield place, move_hash

    def finish(self, move_hash: int) -> None:
        """This thread has searched the move."""
        if move_hash:
            self.searching[move_hash & (SIZE - 1)] = 0
