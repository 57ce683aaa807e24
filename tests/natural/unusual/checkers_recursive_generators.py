"""English checkers. Style: a Pythonista's immutable mapping, with lazy recursive generators."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import chain, pairwise

import gamesearch as gs

DEPTH = 7
DARK = frozenset((r, c) for r in range(8) for c in range(8) if (r + c) % 2)
HEADINGS = {"⛂": (1,), "⛃": (1, -1), "⛀": (-1,), "⛁": (-1, 1)}
SIDES = ("⛂⛃", "⛀⛁")
CROWN = str.maketrans("⛂⛀", "⛃⛁")


class Board(Mapping):
    def __init__(self, men, ply: int = 0) -> None:
        self._men, self.ply = dict(men), ply

    def __getitem__(self, square):
        return self._men[square]

    def __iter__(self):
        return iter(sorted(self._men))

    def __len__(self) -> int:
        return len(self._men)

    def __contains__(self, square) -> bool:
        return square in self._men

    def diagonals(self, man, r, c):
        for dr in HEADINGS[man]:
            for dc in (-1, +1):
                yield (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)

    def jumps(self, path: tuple, eaten=frozenset()) -> Iterator[tuple]:
        origin, here, finished = path[0], path[-1], True
        for over, land in self.diagonals(self[origin], *here):
            prey = over not in eaten and self.get(over, "?") in SIDES[~self.ply & 1]
            if prey and land in DARK and (land not in self or land == origin):
                finished = False
                yield from self.jumps((*path, land), eaten | {over})
        if finished and eaten:
            yield path

    def paths(self) -> Iterator[tuple]:
        mine = [square for square, man in self.items() if man in SIDES[self.ply & 1]]
        captures = chain.from_iterable(self.jumps((square,)) for square in mine)
        try:
            first = next(captures)
        except StopIteration:
            for square in mine:
                near = (to for to, _ in self.diagonals(self[square], *square))
                yield from ((square, to) for to in near if to in DARK and to not in self)
        else:
            yield from chain([first], captures)


class Game:
    def initial(self) -> Board:
        return Board((sq, "⛂" if sq[0] < 3 else "⛀") for sq in DARK if sq[0] not in (3, 4))

    def to_move(self, board: Board) -> int:
        return board.ply & 1

    def moves(self, board: Board) -> Iterator[tuple]:
        return board.paths()

    def play(self, board: Board, path: tuple) -> Board:
        origin, *_, goal = path
        men = {**board}
        man = men.pop(origin)
        for (r1, c1), (r2, c2) in pairwise(path):
            if abs(r1 - r2) == 2:
                del men[(r1 + r2) // 2, (c1 + c2) // 2]
        men[goal] = man.translate(CROWN) if goal[0] in (0, 7) else man
        return Board(men, board.ply + 1)

    def outcome(self, board: Board) -> int | None:
        for _ in board.paths():
            return gs.DRAW if board.ply >= 120 else None
        return gs.WIN if board.ply & 1 else gs.LOSS

    def evaluate(self, board: Board) -> int:
        return sum(map({"⛂": 2, "⛃": 3, "⛀": -2, "⛁": -3}.get, board.values()))

    def key(self, board: Board):
        return frozenset(board.items()), board.ply
