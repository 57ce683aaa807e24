"""The 32 bits that say what a stored value means. A tag of 0 is an empty entry.

bits  0-1   LOWER, UPPER, or both for an exact value
      2     PROVEN: no estimate went into the value
      3     HINTED: found with the game's hints, so it may differ from plain minimax
      4-14  the depth searched; TO_THE_END if there was no limit
     15-23  the index of the best move, plus one; 0 if unknown
     24-28  the work that the value cost: log2 of its nodes
     29-30  the age: the number of the search that stored it, modulo 4
     31     SELECTIVE: it may differ from what a search of every move to that depth would find
"""

from gamesearch.bits import highest_bit

LOWER = 1
UPPER = 2
EXACT = LOWER | UPPER
PROVEN = 4
HINTED = 8
TO_THE_END = 2047
SELECTIVE = 1 << 31
STYLE = HINTED | SELECTIVE
AGES = 4
NO_MOVE = -1


def make_tag(flags: int, depth: int, move: int, nodes: int) -> int:
    move_bits = move + 1 if move < 511 else 0
    work = min(highest_bit(nodes | 1), 31)
    return flags | min(depth, TO_THE_END) << 4 | move_bits << 15 | work << 24


def depth_of(tag: int) -> int:
    return tag >> 4 & TO_THE_END


def move_of(tag: int) -> int:
    return (tag >> 15 & 511) - 1


def work_of(tag: int) -> int:
    return tag >> 24 & 31


def age_of(tag: int) -> int:
    return tag >> 29 & AGES - 1


def with_age(tag: int, age: int) -> int:
    return tag | age << 29


def answers(tag: int, depth: int, style: int) -> bool:
    """Whether the entry holds for a search to `depth`, with those of the flags in `STYLE`.

    A deeper estimate does not, as it would make the answer depend on what was searched before. Only
    a selective search may take one.
    """
    if depth >= TO_THE_END:
        return tag & PROVEN != 0
    if tag & STYLE != style:
        return False
    if style & SELECTIVE:
        return depth_of(tag) >= depth or tag & PROVEN != 0
    return depth_of(tag) == depth or (tag & PROVEN != 0 and depth_of(tag) < depth)


def settles(tag: int, value: float, alpha: float, beta: float) -> bool:
    """Whether the entry makes a search with this window needless."""
    return (
        tag & EXACT == EXACT
        or (tag & LOWER != 0 and value >= beta)
        or (tag & UPPER != 0 and value <= alpha)
    )


def bound_flags(value: float, alpha: float, beta: float) -> int:
    """What a fail-soft search with this window has shown by returning `value`."""
    if value <= alpha:
        return UPPER
    return LOWER if value >= beta else EXACT
