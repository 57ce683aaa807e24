"""English draughts (American checkers), in ordinary Python that compiles unchanged.

 .  1  .  2  .  3  .  4    Black starts on 1 to 12, moves first, and is player 0. White starts
 5  .  6  .  7  .  8  .    on 21 to 32. A man steps or jumps diagonally forwards, and a king
 .  9  . 10  . 11  . 12    goes both ways.
13  . 14  . 15  . 16  .
 . 17  . 18  . 19  . 20    A player who can capture must, and must go on jumping for as long
21  . 22  . 23  . 24  .    as the piece can. A man that reaches the far row is crowned, which
 . 25  . 26  . 27  . 28    ends the move. Whoever cannot move has lost, and the third time
29  . 30  . 31  . 32  .    that a position occurs the game is drawn.
"""

import re
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

import gamesearch as gs

BLACK, WHITE = 0, 1
EMPTY = "."
MEN, KINGS = ("b", "w"), ("B", "W")
PIECES = ("bB", "wW")

# Squares count from 0 in the code, and from 1 in all that people read.
SQUARES = range(32)
PLACES = [(square // 4, 2 * (square % 4) + 1 - square // 4 % 2) for square in SQUARES]
CROWNING_ROW = (range(28, 32), range(4))
CENTRE = (9, 10, 13, 14, 17, 18, 21, 22)


def diagonals(square, piece, steps):
    """The squares that many steps away, in the directions in which the piece moves."""
    row, column = PLACES[square]
    ways = {"b": [1], "w": [-1]}.get(piece, [-1, 1])
    places = [(row + down * steps, column + side * steps) for down in ways for side in (-1, 1)]
    return [PLACES.index(place) for place in places if place in PLACES]


def between(start, end):
    (row, column), (end_row, end_column) = PLACES[start], PLACES[end]
    return PLACES.index(((row + end_row) // 2, (column + end_column) // 2))


def distance(start, end):
    (row, column), (end_row, end_column) = PLACES[start], PLACES[end]
    return max(abs(row - end_row), abs(column - end_column))


STEPS = {piece: [diagonals(square, piece, 1) for square in SQUARES] for piece in "bBwW"}
JUMPS = {
    piece: [[(between(at, to), to) for to in diagonals(at, piece, 2)] for at in SQUARES]
    for piece in "bBwW"
}
DISTANCES = [[distance(start, end) for end in SQUARES] for start in SQUARES]


class Position(NamedTuple):
    board: str
    """A character for each square: `b` and `w` are men, and `B` and `W` are kings."""
    player: int


class Move(NamedTuple):
    path: tuple[int, ...]
    """The square that the piece leaves, and each square that it lands on."""
    captured: tuple[int, ...]


@dataclass(frozen=True)
class Weights:
    """What the evaluator gives for each feature. A man is worth 100."""

    king: int = 140
    advance: int = 2
    """For each row that a man has gone forward."""
    back_row: int = 12
    """For a man that still guards the row on which the opponent is crowned."""
    centre: int = 6
    trade: int = 4
    """To the side with more pieces, for each piece that has left the board."""
    chase: int = 3
    """Against the side with more pieces, for each step from one of its kings to an enemy."""


def jumps_from(board, piece, enemies, path, captured):
    """All the ways to finish a capture that has gone along `path` so far.

    A man is still a man here, so it has no jump from the far row: crowning ends its move.
    """
    moves = []
    for over, to in JUMPS[piece][path[-1]]:
        # The piece has left its first square, so a king may come round to it again.
        if (
            board[over] in enemies
            and over not in captured
            and (board[to] == EMPTY or to == path[0])
        ):
            moves += jumps_from(board, piece, enemies, (*path, to), (*captured, over))
    if captured and not moves:
        moves.append(Move(path, captured))
    return moves


@dataclass
class Draughts:
    weights: Weights = Weights()

    jit = True
    draw_by_repetition = 3

    def initial(self):
        return Position("b" * 12 + EMPTY * 8 + "w" * 12, BLACK)

    def to_move(self, position):
        return position.player

    def moves(self, position):
        return self.captures(position) or self.steps(position)

    def captures(self, position):
        board, player = position
        mine, enemies = PIECES[player], PIECES[1 - player]
        moves = []
        for square, piece in enumerate(board):
            if piece in mine:
                moves += jumps_from(board, piece, enemies, (square,), ())
        return moves

    def steps(self, position):
        board, player = position
        return [
            Move((square, to), ())
            for square, piece in enumerate(board)
            if piece in PIECES[player]
            for to in STEPS[piece][square]
            if board[to] == EMPTY
        ]

    def play(self, position, move):
        board, player = list(position.board), position.player
        start, end = move.path[0], move.path[-1]
        piece = KINGS[player] if end in CROWNING_ROW[player] else board[start]
        board[start] = EMPTY
        for square in move.captured:
            board[square] = EMPTY
        board[end] = piece
        return Position("".join(board), 1 - player)

    def outcome(self, position):
        board, player = position
        for square, piece in enumerate(board):
            if piece in PIECES[player]:
                for to in STEPS[piece][square]:
                    if board[to] == EMPTY:
                        return None
        if self.captures(position):
            return None
        return gs.LOSS if player == BLACK else gs.WIN

    def noisy_moves(self, position):
        return self.captures(position)

    def evaluate(self, position):
        board, weights = position.board, self.weights
        scores, squares = [0, 0], ([], [])
        for square, piece in enumerate(board):
            if piece == EMPTY:
                continue
            player = BLACK if piece in PIECES[BLACK] else WHITE
            squares[player].append(square)
            if piece == KINGS[player]:
                scores[player] += weights.king
            else:
                rows = square // 4 if player == BLACK else 7 - square // 4
                scores[player] += 100 + (weights.advance * rows if rows else weights.back_row)
            if square in CENTRE:
                scores[player] += weights.centre

        # The side that is ahead wins by exchanging pieces, and must come close to do that.
        for player in BLACK, WHITE:
            mine, theirs = squares[player], squares[1 - player]
            if len(mine) > len(theirs) > 0:
                scores[player] += weights.trade * (24 - len(mine) - len(theirs))
                for square in mine:
                    if board[square] == KINGS[player]:
                        nearest = min(DISTANCES[square][enemy] for enemy in theirs)
                        scores[player] -= weights.chase * nearest
        return scores[BLACK] - scores[WHITE]

    def move_name(self, position, move):
        return ("x" if move.captured else "-").join(str(square + 1) for square in move.path)

    def render(self, position):
        """The board, with the squares' numbers beside it."""
        lines = []
        for row in range(8):
            squares = range(4 * row, 4 * row + 4)
            indent, padding = ("", "  ") if row % 2 else ("  ", "")
            pieces = "   ".join(position.board[square] for square in squares)
            numbers = "  ".join(f"{square + 1:2}" for square in squares)
            lines.append(f"{indent}{pieces}{padding}     {indent}{numbers}")
        return "\n".join([*lines, f"{('Black', 'White')[position.player]} to move"])

    def parse(self, text):
        """A position in PDN's FEN, as in `B:W18,K30:B1-3`, or moves, as in `1. 11-15 22-18`."""
        if ":" in text:
            return read_fen(text)
        position = self.initial()
        for name in re.sub(r"\d+\.+", " ", text).replace(",", " ").split():
            position = gs.replay(self, [self.full_name(position, name)], position)
        return position

    def full_name(self, position, name):
        """PDN may name a multiple jump by its two ends, if no other move has the same ends."""
        names = [self.move_name(position, move) for move in self.captures(position)]
        alike = [each for each in names if re.sub("x.*x", "x", each) == name]
        return alike[0] if len(alike) == 1 else name


def read_fen(text):
    fen = "".join(text.upper().split()).removeprefix("[FEN").strip('"].')
    turn, *sides = fen.split(":")
    if turn not in ("B", "W") or sorted(side[:1] for side in sides) != ["B", "W"]:
        raise gs.FormatError(f"{text!r} is not a FEN: it needs the turn and both sides' pieces")
    board = [EMPTY] * 32
    for side in sides:
        player = "BW".index(side[0])
        for item in filter(None, side[1:].split(",")):
            found = re.fullmatch(r"(K?)(\d+)(?:-(\d+))?", item)
            if not found or not 1 <= int(found[2]) <= int(found[3] or found[2]) <= 32:
                raise gs.FormatError(f"{item!r} is not a square from 1 to 32, or a range of them")
            for square in range(int(found[2]) - 1, int(found[3] or found[2])):
                if board[square] != EMPTY:
                    raise gs.FormatError(f"square {square + 1} has two pieces")
                if not found[1] and square in CROWNING_ROW[player]:
                    raise gs.FormatError(f"a man on {square + 1} is a king: write K{square + 1}")
                board[square] = KINGS[player] if found[1] else MEN[player]
    return Position("".join(board), "BW".index(turn))


def endings(most, pieces="bBwW"):
    """Every position with up to `most` of these pieces, in which both sides still have some."""
    for count in range(2, most + 1):
        for kinds in product(pieces, repeat=count):
            if {kind.lower() for kind in kinds} != set(MEN):
                continue
            for squares in combinations(SQUARES, count):
                board = [EMPTY] * 32
                for square, kind in zip(squares, kinds, strict=True):
                    board[square] = kind
                if "w" not in board[:4] and "b" not in board[28:]:  # They would be kings.
                    yield Position("".join(board), BLACK)
                    yield Position("".join(board), WHITE)


def main():
    game = Draughts()
    position = game.parse("B:WK32:BK15,K19")
    result = gs.solve(game, position)
    print(f"{game.render(position)}\n\nTwo kings beat one in {result.plies} plies:")
    for move in result.line:
        print(game.move_name(position, move), end=" ")
        position = game.play(position, move)

    print("\n\nA bot with a second for each game, against one that looks two plies ahead:")
    bot, novice = gs.SearchPlayer(gs.search, selective=True), gs.SearchPlayer(gs.search, depth=2)
    print(gs.match(game, bot, novice, games=2, clock=gs.Clock(1, 0.02), names=("bot", "novice")))


if __name__ == "__main__":
    main()
