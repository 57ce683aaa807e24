"""Quarto. Style: a data scientist's dataclass of arrays, with NaN for an empty square."""

from dataclasses import dataclass, field, replace
from typing import Optional

import numpy as np

import gamesearch as gs

DEPTH = 5
PIECES = np.unpackbits(np.arange(16, dtype=np.uint8)[:, None], axis=1)[:, -4:]


@dataclass(eq=False)
class Table:
    board: np.ndarray = field(default_factory=lambda: np.full((4, 4, 4), np.nan))
    stock: np.ndarray = field(default_factory=lambda: np.ones(16, dtype=bool))
    held: Optional[int] = None
    player: int = 0

    @property
    def empty(self) -> np.ndarray:
        return np.isnan(self.board[..., 0])

    @property
    def lines(self) -> np.ndarray:
        b, i = self.board, np.arange(4)
        return np.vstack([b, b.swapaxes(0, 1), b[i, i][np.newaxis], b[i, 3 - i][np.newaxis]])


class Game:
    def initial(self) -> Table:
        table = Table()
        for move in (0, (0, 0), 15, (1, 1), 6, (0, 2), 9, (3, 1), 3, (2, 3), 12, (1, 0)):
            table = self.play(table, move)
        return table

    def to_move(self, table: Table) -> int:
        return table.player

    def moves(self, table: Table) -> list:
        if table.held is None:
            return table.stock.nonzero()[0].tolist()
        return [(int(r), int(c)) for r, c in zip(*np.nonzero(table.empty))]

    def play(self, table: Table, move) -> Table:
        if isinstance(move, tuple):
            board = np.array(table.board, copy=True)
            board[move] = PIECES[table.held]
            return replace(table, board=board, held=None)
        stock = table.stock & (np.arange(16) != move)
        return replace(table, stock=stock, held=move, player=1 - table.player)

    def outcome(self, table: Table):
        if np.isin(table.lines.sum(axis=1), (0, 4)).any():
            return [gs.WIN, gs.LOSS][table.player]
        return None if table.empty.any() else gs.DRAW

    def evaluate(self, table: Table) -> float:
        agreement = np.abs(np.nansum(2 * table.lines - 1, axis=1))
        danger = np.mean(agreement.max(axis=-1) == 3)
        if table.held is None:
            danger = -danger
        return -danger if table.player else danger

    def key(self, table: Table):
        return np.nan_to_num(table.board, nan=2).astype(np.int8).tobytes(), table.held, table.player
