"""Sets of cells on boards of any size: tuples of 64-bit words, with a bit for each cell."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from gamesearch.bits import bit, popcount, replace, set_bits, wrap

CellSet: TypeAlias = tuple[int, ...]


def of(cells: Iterable[int], board_size: int) -> CellSet:
    whole = sum(1 << cell for cell in cells)
    return tuple(wrap(whole >> start) for start in range(0, board_size, 64))


def contains(cells: CellSet, cell: int) -> bool:
    return cells[cell >> 6] >> (cell & 63) & 1 == 1


def including(cells: CellSet, cell: int) -> CellSet:
    return replace(cells, cell >> 6, cells[cell >> 6] | bit(cell & 63))


def union(cells: CellSet, others: CellSet) -> CellSet:
    for i in range(len(cells)):
        cells = replace(cells, i, cells[i] | others[i])
    return cells


def without(cells: CellSet, others: CellSet) -> CellSet:
    for i in range(len(cells)):
        cells = replace(cells, i, cells[i] & ~others[i])
    return cells


def overlap(cells: CellSet, others: CellSet) -> int:
    """How many cells are in both sets."""
    count = 0
    for i in range(len(cells)):
        count += popcount(cells[i] & others[i])
    return count


def size(cells: CellSet) -> int:
    return overlap(cells, cells)


def members(cells: CellSet) -> Iterator[int]:
    for i in range(len(cells)):
        for index in set_bits(cells[i]):
            yield 64 * i + index
