"""The well-known list of ideas for tic-tac-toe, from the most urgent to the least."""

from gamesearch.games.tictactoe import Boards, TicTacToe

Cells = frozenset[int]

_LINES = [frozenset(line) for line in TicTacToe.lines]
_ALL = frozenset(range(9))
_CENTRE = frozenset({4})
_CORNERS = frozenset({0, 2, 6, 8})
_EDGES = frozenset({1, 3, 5, 7})


def ideas(game: TicTacToe, state: Boards) -> dict[str, Cells]:
    """Each idea that the player to move can follow, in order, with the cells that follow it."""
    mover = game.to_move(state)
    mine = frozenset(cell for cell in _ALL if game.owner(state, cell) == mover)
    theirs = frozenset(cell for cell in _ALL if game.owner(state, cell) == 1 - mover)
    free = _ALL - mine - theirs
    listed = {
        "win": _wins(mine, theirs),
        "block": _wins(theirs, mine),
        "fork": _forks(mine, theirs),
        "block a fork": _fork_blocks(mine, theirs),
        "centre": free & _CENTRE,
        "opposite corner": free & {8 - corner for corner in theirs & _CORNERS},
        "empty corner": free & _CORNERS,
        "empty edge": free & _EDGES,
    }
    return {idea: cells for idea, cells in listed.items() if cells}


def _wins(mine: Cells, theirs: Cells) -> Cells:
    """The cells that complete one of my lines."""
    gaps = (line - mine for line in _LINES if not line & theirs)
    return frozenset(cell for gap in gaps if len(gap) == 1 for cell in gap)


def _forks(mine: Cells, theirs: Cells) -> Cells:
    """The cells that give me two ways to win at once."""
    free = _ALL - mine - theirs - _wins(mine, theirs)
    return frozenset(cell for cell in free if len(_wins(mine | {cell}, theirs)) >= 2)


def _fork_blocks(mine: Cells, theirs: Cells) -> Cells:
    """Take their only fork. If they have more, make a threat whose forced answer is not one."""
    forks = _forks(theirs, mine)
    if len(forks) <= 1:
        return forks
    threats = frozenset(
        cell
        for cell in _ALL - mine - theirs
        if _wins(mine | {cell}, theirs) - _forks(theirs, mine | {cell})
    )
    return threats or forks
