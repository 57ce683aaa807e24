"""Los Alamos chess. Style: an object-oriented class project, with an abstract Piece and a subclass for each kind."""

import copy
from abc import ABC, abstractmethod

import gamesearch as gs

DEPTH = 3

STRAIGHT = [(1, 0), (-1, 0), (0, 1), (0, -1)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


class Piece(ABC):
    value = 0

    def __init__(self, color):
        self.color = color
        self.has_moved = False
        self.image = "images/" + color + "_" + self.__class__.__name__.lower() + ".png"

    @abstractmethod
    def targets(self, board, row, col):
        """The squares that this piece reaches, ignoring check."""

    def walk(self, board, row, col, directions, limit=5):
        squares = []
        for dr, dc in directions:
            for i in range(1, limit + 1):
                r, c = row + dr * i, col + dc * i
                if not Board.in_range(r, c):
                    break
                other = board.squares[r][c]
                if other is None or other.color != self.color:
                    squares.append((r, c))
                if other:
                    break
        return squares

    def __str__(self):
        return self.color[0] + self.symbol


class Rook(Piece):
    symbol, value = "R", 50

    def targets(self, board, row, col):
        return self.walk(board, row, col, STRAIGHT)


class Queen(Piece):
    symbol, value = "Q", 90

    def targets(self, board, row, col):
        return self.walk(board, row, col, STRAIGHT + DIAGONAL)


class King(Piece):
    symbol = "K"

    def targets(self, board, row, col):
        return self.walk(board, row, col, STRAIGHT + DIAGONAL, limit=1)


class Knight(Piece):
    symbol, value = "N", 30

    def targets(self, board, row, col):
        jumps = [(2, 1), (2, -1), (-2, 1), (-2, -1), (1, 2), (1, -2), (-1, 2), (-1, -2)]
        return self.walk(board, row, col, jumps, limit=1)


class Pawn(Piece):
    symbol, value = "P", 10

    def __init__(self, color):
        super().__init__(color)
        self.direction = -1 if color == "white" else 1

    def targets(self, board, row, col):
        r = row + self.direction
        squares = [(r, col)] if board.squares[r][col] is None else []
        for c in (col - 1, col + 1):
            if (
                board.in_range(r, c)
                and board.squares[r][c]
                and board.squares[r][c].color != self.color
            ):
                squares.append((r, c))
        return squares


class Move:
    def __init__(self, start, end):
        self.start = start
        self.end = end

    def __eq__(self, other):
        return isinstance(other, Move) and self.start == other.start and self.end == other.end


class Board:
    def __init__(self):
        self.squares = [[None for _ in range(6)] for _ in range(6)]
        self.turn = "white"
        for col, kind in enumerate([Rook, Knight, Queen, King, Knight, Rook]):
            self.squares[0][col] = kind("black")
            self.squares[1][col] = Pawn("black")
            self.squares[4][col] = Pawn("white")
            self.squares[5][col] = kind("white")

    @staticmethod
    def in_range(*coords):
        return all(0 <= v < 6 for v in coords)

    def pieces(self, color):
        for r in range(6):
            for c in range(6):
                piece = self.squares[r][c]
                if piece is not None and piece.color == color:
                    yield piece, r, c

    def in_check(self, color):
        king = next((r, c) for p, r, c in self.pieces(color) if isinstance(p, King))
        enemy = "black" if color == "white" else "white"
        return any(king in p.targets(self, r, c) for p, r, c in self.pieces(enemy))

    def legal_moves(self):
        moves = []
        for piece, r, c in list(self.pieces(self.turn)):
            for r2, c2 in piece.targets(self, r, c):
                # try it, look for check, and put everything back
                captured = self.squares[r2][c2]
                self.squares[r2][c2], self.squares[r][c] = piece, None
                if not self.in_check(self.turn):
                    moves.append(Move((r, c), (r2, c2)))
                self.squares[r2][c2], self.squares[r][c] = captured, piece
        return moves

    def make_move(self, move):
        piece = self.squares[move.start[0]][move.start[1]]
        self.squares[move.start[0]][move.start[1]] = None
        if type(piece) == Pawn and move.end[0] in (0, 5):
            piece = Queen(piece.color)
        piece.has_moved = True
        self.squares[move.end[0]][move.end[1]] = piece
        self.turn = "black" if self.turn == "white" else "white"


class Game:
    def initial(self):
        return Board()

    def to_move(self, board):
        return 0 if board.turn == "white" else 1

    def moves(self, board):
        return board.legal_moves()

    def play(self, board, move):
        board = copy.deepcopy(board)
        board.make_move(move)
        return board

    def outcome(self, board):
        if board.legal_moves():
            return None
        if not board.in_check(board.turn):
            return gs.DRAW
        return gs.LOSS if board.turn == "white" else gs.WIN

    def evaluate(self, board):
        return sum(p.value for p, *_ in board.pieces("white")) - sum(
            p.value for p, *_ in board.pieces("black")
        )

    def key(self, board):
        return board.turn + "".join(str(p) if p else "--" for row in board.squares for p in row)
