"""Gardner's 5x5 chess, won by taking the king. Style: an OO enthusiast's tree of piece classes."""

from abc import ABC, abstractmethod

import gamesearch as gs

DEPTH = 6


class Piece(ABC):
    def __init__(self, colour):
        self.colour = colour

    def __str__(self):
        return self.glyphs[self.colour == "black"]

    @abstractmethod
    def targets(self, board, x, y): ...


class Slider(Piece):
    reach = 4

    def targets(self, board, x, y):
        for dx, dy in self.directions:
            for n in range(1, self.reach + 1):
                square = (x + n * dx, y + n * dy)
                if square not in board or getattr(board[square], "colour", None) == self.colour:
                    break
                yield square
                if board[square]:
                    break


class Rook(Slider):
    glyphs, value = "♖♜", 5
    directions = [(1, 0), (0, 1), (-1, 0), (0, -1)]


class Bishop(Slider):
    glyphs, value = "♗♝", 3.25
    directions = [(1, 1), (-1, 1), (-1, -1), (1, -1)]


class Queen(Rook, Bishop):
    glyphs, value = "♕♛", 9
    directions = Rook.directions + Bishop.directions


class King(Queen):
    glyphs, value, reach = "♔♚", 0, 1


class Knight(Slider):
    glyphs, value, reach = "♘♞", 3, 1
    directions = [(a, b) for a in range(-2, 3) for b in range(-2, 3) if abs(a * b) == 2]


class Pawn(Piece):
    glyphs, value = "♙♟", 1

    def __init__(self, colour):
        super().__init__(colour)
        self.__ahead = 1 if colour == "white" else -1

    def targets(self, board, x, y):
        y += self.__ahead
        captures = [s for s in ((x - 1, y), (x + 1, y)) if board.get(s)]
        captures = [s for s in captures if board[s].colour != self.colour]
        return captures + ([(x, y)] if board[x, y] is None else [])


class Game:
    def initial(self):
        board = dict.fromkeys((x, y) for y in range(5) for x in range(5))
        for x, cls in enumerate([Rook, Knight, Bishop, Queen, King]):
            board[x, 0], board[x, 1] = cls("white"), Pawn("white")
            board[x, 4], board[x, 3] = cls("black"), Pawn("black")
        return board, 0

    def to_move(self, state):
        return state[1] % 2

    def moves(self, state):
        board, colour = state[0], ("white", "black")[self.to_move(state)]
        own = {at: p for at, p in board.items() if p and p.colour == colour}
        return [(at, to) for at, p in own.items() for to in p.targets(board, *at)]

    def play(self, state, move):
        (board, ply), (at, to) = state, move
        piece = board[at]
        if isinstance(piece, Pawn) and to[1] in {0, 4}:
            piece = Queen(piece.colour)
        return board | {at: None, to: piece}, ply + 1

    def outcome(self, state):
        kings = [p.colour for p in state[0].values() if type(p) is King]
        if len(kings) == 1:
            return gs.WIN if kings == ["white"] else gs.LOSS
        return gs.DRAW if state[1] >= 80 or not self.moves(state) else None

    def evaluate(self, state):
        pieces = filter(None, state[0].values())
        return sum(p.value if p.colour == "white" else -p.value for p in pieces)

    def noisy_moves(self, state):
        return [move for move in self.moves(state) if state[0][move[1]]]

    def key(self, state):
        return "".join(f"{p or '·'}" for p in state[0].values()), state[1]
