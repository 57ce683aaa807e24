"""Connect Four positions as text, and whether play can reach them."""

from collections.abc import Callable, Sequence

from gamesearch import FormatError
from gamesearch.games.text import MARKS, Grid, split_turn, symbol

Stacks = tuple[tuple[int, ...], ...]
"""For each column, the owners of its stones from the bottom up."""

# On very wide boards the orders of play are too many to rule out, so the diagram is accepted.
_MOST_ORDERS = 200_000


def draw(stacks: Stacks, height: int) -> str:
    room = len(str(len(stacks)))
    rows = [
        [symbol(stack[row] if row < len(stack) else None) for stack in stacks]
        for row in reversed(range(height))
    ]
    rows.append([str(column + 1) for column in range(len(stacks))])
    return "\n".join(" ".join(cell.rjust(room) for cell in row) for row in rows)


def read(text: str, width: int, height: int, has_four: Callable[[Stacks, int], bool]) -> Stacks:
    """The stones in a diagram, which must be one that play can reach."""
    diagram, named = split_turn(text)
    owners = Grid(width, height).read(diagram)
    columns = [owners[column::width][::-1] for column in range(width)]
    stacks = tuple(tuple(owner for owner in column if owner is not None) for column in columns)
    for number, (column, stack) in enumerate(zip(columns, stacks, strict=True), start=1):
        if None in column[: len(stack)]:
            raise FormatError(f"column {number} has a stone above an empty cell")

    xs, os = owners.count(0), owners.count(1)
    mover = xs - os
    if mover not in (0, 1):
        raise FormatError(
            f"X has {xs} stones and O has {os}, but X starts, so it has as many as O or one more"
        )
    if diagram != text and named != mover:
        raise FormatError(f"by the count of stones it is {MARKS[mover]}'s turn, not the other's")
    if has_four(stacks, mover):
        raise FormatError(f"{MARKS[mover]} has four in a row, and yet play went on")
    earlier = _before(stacks, 1 - mover)
    if earlier and all(has_four(each, 1 - mover) for each in earlier):
        raise FormatError(f"{MARKS[1 - mover]} had four in a row, and yet play went on")
    if xs and not _can_be_played([each for each in earlier if not has_four(each, 1 - mover)]):
        raise FormatError("no order of turns stacks the stones like this")
    return stacks


def _before(stacks: Stacks, player: int) -> list[Stacks]:
    """The boards from which `player` could have made this one."""
    return [
        (*stacks[:column], stack[:-1], *stacks[column + 1 :])
        for column, stack in enumerate(stacks)
        if stack[-1:] == (player,)
    ]


def _can_be_played(boards: Sequence[Stacks]) -> bool:
    """Whether taking stones back in turn can empty one of the boards."""
    waiting, seen = list(boards), set[Stacks]()
    while waiting and len(seen) < _MOST_ORDERS:
        stacks = tuple(sorted(waiting.pop()))
        if not any(stacks):
            return True
        if stacks not in seen and any(stack[:1] == (0,) for stack in stacks):
            seen.add(stacks)
            waiting += _before(stacks, (sum(map(len, stacks)) - 1) % 2)
    return bool(waiting)
