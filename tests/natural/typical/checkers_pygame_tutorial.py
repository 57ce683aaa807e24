"""Checkers. Style: a pygame tutorial, with RGB colours as sides, pixel coordinates and 0 for an empty square."""

from copy import deepcopy

import gamesearch as gs

DEPTH = 5

WIDTH, HEIGHT = 640, 640
ROWS, COLS = 8, 8
TILE = WIDTH // COLS

RED = (200, 30, 30)
CREAM = (250, 240, 210)
GREY = (120, 120, 120)


class Piece:
    MARGIN = 12

    def __init__(self, row, col, color):
        self.color = color
        self.king = False
        self.place(row, col)

    def place(self, row, col):
        self.row = row
        self.col = col
        self.x = col * TILE + TILE / 2
        self.y = row * TILE + TILE / 2

    def draw(self, screen):
        import pygame

        pygame.draw.circle(screen, self.color, (self.x, self.y), TILE // 2 - self.MARGIN)

    def __repr__(self):
        letter = "r" if self.color == RED else "c"
        return letter.upper() if self.king else letter


class Board:
    def __init__(self):
        self.grid = []
        self.turn = RED
        self.selected = None
        self.red_count = self.cream_count = 12
        self.red_kings = self.cream_kings = 0
        self.set_up()

    def set_up(self):
        for row in range(ROWS):
            line = []
            for col in range(COLS):
                if (row + col) % 2 == 0 or 3 <= row <= 4:
                    line.append(0)
                else:
                    line.append(Piece(row, col, CREAM if row < 3 else RED))
            self.grid.append(line)

    def pieces_of(self, color):
        return [p for line in self.grid for p in line if p != 0 and p.color == color]

    def destinations(self, piece):
        found = {}
        for dr in self._forward(piece):
            for dc in (-1, 1):
                r, c = piece.row + dr, piece.col + dc
                if 0 <= r < ROWS and 0 <= c < COLS and self.grid[r][c] == 0:
                    found[(r, c)] = []
        found.update(self._jumps(piece, piece.row, piece.col))
        return found

    def _forward(self, piece):
        if piece.king:
            return [-1, 1]
        return [-1] if piece.color == RED else [1]

    def _jumps(self, piece, row, col, taken=[]):
        found = {}
        for dr in self._forward(piece):
            for dc in (-1, 1):
                r, c = row + 2 * dr, col + 2 * dc
                if r < 0 or r >= ROWS or c < 0 or c >= COLS:
                    continue
                over = self.grid[row + dr][col + dc]
                if over == 0 or over.color == piece.color or over in taken:
                    continue
                if self.grid[r][c] == 0:
                    found[(r, c)] = taken + [over]
                    found.update(self._jumps(piece, r, c, taken=taken + [over]))
        return found

    def move(self, piece, row, col):
        for victim in self.destinations(piece)[(row, col)]:
            self.grid[victim.row][victim.col] = 0
            if victim.color == RED:
                self.red_count -= 1
                self.red_kings -= victim.king
            else:
                self.cream_count -= 1
                self.cream_kings -= victim.king
        self.grid[piece.row][piece.col] = 0
        self.grid[row][col] = piece
        piece.place(row, col)
        if row in (0, ROWS - 1) and not piece.king:
            piece.king = True
            if piece.color == RED:
                self.red_kings += 1
            else:
                self.cream_kings += 1
        self.turn = CREAM if self.turn == RED else RED

    def winner(self):
        for piece in self.pieces_of(self.turn):
            if self.destinations(piece):
                return None
        return CREAM if self.turn == RED else RED


class Game:
    def initial(self):
        return Board()

    def to_move(self, board):
        return 0 if board.turn == RED else 1

    def moves(self, board):
        moves = []
        for piece in board.pieces_of(board.turn):
            for target, taken in board.destinations(piece).items():
                moves.append(((piece.row, piece.col), target))
        return moves

    def play(self, board, move):
        (row, col), target = move
        temp = deepcopy(board)
        temp.move(temp.grid[row][col], *target)
        return temp

    def outcome(self, board):
        if board.winner() != None:
            return gs.WIN if board.winner() == RED else gs.LOSS
        return None

    def evaluate(self, board):
        return board.red_count - board.cream_count + 0.5 * (board.red_kings - board.cream_kings)

    def key(self, board):
        return str(board.grid), board.turn
