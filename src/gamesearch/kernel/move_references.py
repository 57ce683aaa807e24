"""A move as one int, by which it can be found again among the moves of its state.

Lines of play and search trees keep these, since a move may be any object, and on the object route
does not outlive its node. A reference is the move's index, and a hash of its contents. The hash
finds the move when the game gives its moves in another order the next time: shuffled, say.
"""

import zlib
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

from gamesearch.errors import GameError
from gamesearch.game import LARGEST_MOVE, Move, State
from gamesearch.introspection.attributes import is_pure_python
from gamesearch.introspection.freezer import marshalled
from gamesearch.introspection.snapshot import snapshot

Hasher = Callable[[Any], int]
MovesOf = Callable[[State], Iterable[Move]]

NO_HASH = 0
"""In place of a hash, where the order of the moves is known to repeat."""

_PRIME = (1 << 31) - 19
_ORDERS_TO_COMPARE = 20

SMALL_MOVES = 1 << 30
"""On the numeric route an int move below this is its own hash, as `2 * move + 1`. Others are even.

So Python can read such a move from a reference, without asking the rules, which are slow there.
"""


def hash_move(move: Any) -> int:
    """A hash from 1 to 2**31, the same in every process. Each compiled route has its own form."""
    if type(move) is int:
        return move % _PRIME + 1
    if isinstance(move, tuple):
        data = marshalled(tuple(move))
    elif is_pure_python(type(move)):
        data = marshalled(vars(move)) if getattr(move, "__dict__", None) else None
    else:
        data = marshalled(move)
    if data is None:
        contents = snapshot(move, LARGEST_MOVE)
        data = ascii(contents.form if contents else move).encode()
    return zlib.crc32(data) % _PRIME + 1


def reference(index: int, move_hash: int) -> int:
    return move_hash << 32 | index


def index_in(reference: int) -> int:
    return reference & 0xFFFF_FFFF


def small_move_in(reference: int) -> int | None:
    """The move in a reference from the numeric route, if it is one of the `SMALL_MOVES`."""
    return reference >> 33 if reference >> 32 & 1 else None


def resolve(
    reference: int, moves_of: MovesOf[State, Move], state: State, hasher: Hasher = hash_move
) -> Move:
    """The move that `reference` stands for. `hasher` is the function that it was made with."""
    index, wanted = index_in(reference), reference >> 32
    for move in islice(moves_of(state), index, index + 1):
        if wanted == NO_HASH or hasher(move) == wanted:
            return move
    moves = list(moves_of(state))
    for move in moves if wanted != NO_HASH else ():
        if hasher(move) == wanted:
            return move
    if index >= len(moves):
        raise moves_changed_error(state)
    require_fixed_order(moves_of, state)
    return moves[index]


def in_former_order(
    hashes: Sequence[int], moves_of: MovesOf[State, Move], state: State, hasher: Hasher
) -> list[Move]:
    """All of a state's moves, in the order that they had when they were given these hashes."""
    moves = list(moves_of(state))
    if len(moves) != len(hashes):
        raise moves_changed_error(state)
    if not any(hashes) or (now := list(map(hasher, moves))) == list(hashes):
        return moves
    if sorted(now) != sorted(hashes):
        require_fixed_order(moves_of, state)
        return moves
    by_hash = dict(zip(now, moves, strict=True))
    return [by_hash[each] for each in hashes]


def require_fixed_order(moves_of: MovesOf[State, Any], state: State) -> None:
    """For moves that no hash can find again, as when `play` writes a capture into its move.

    Their indexes will do, unless the game is seen to vary them. Moves that are unlike in every
    call, as serial numbers would make them, show nothing either way.
    """
    first = moves_of(state)
    hashes = list(map(hash_move, first))
    for _ in range(_ORDERS_TO_COMPARE):
        again = list(map(hash_move, moves_of(state)))
        are_unlike = len(again) == len(hashes) and set(again).isdisjoint(hashes)
        if isinstance(first, set | frozenset) or (again != hashes and not are_unlike):
            raise moves_changed_error(state)


def moves_changed_error(state: object) -> GameError:
    return GameError(
        f"`moves` did not give the same moves twice for the state {state!r}. Their order may vary, "
        "but rules must be deterministic, and `play` must leave its state and its move as they "
        "were. For dice, use `chances`."
    )
