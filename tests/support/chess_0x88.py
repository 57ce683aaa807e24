"""Chess on a 0x88 board, as a user might write it. Squares count from a1, and moves are tuples."""

from typing import NamedTuple

import gamesearch as gs

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
LETTERS = ".pnbrqk"
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(1, 7)
WORTH = (0, 100, 300, 320, 500, 900, 0)
SQUARES = tuple(square for square in range(128) if not square & 0x88)
DIAGONAL, STRAIGHT = (15, 17, -15, -17), (1, 16, -1, -16)
JUMPS = (14, 18, 31, 33, -14, -18, -31, -33)
STEPS = ((), (), JUMPS, DIAGONAL, STRAIGHT, DIAGONAL + STRAIGHT, DIAGONAL + STRAIGHT)
CORNERS = {"K": 7, "Q": 0, "k": 119, "q": 112}


class State(NamedTuple):
    board: tuple
    side: int
    rooks: tuple
    """The squares of the rooks that may still castle."""
    passed: int
    quiet: int


def name_of(square):
    return "abcdefgh"[square & 7] + str(square // 16 + 1)


def is_attacked(board, square, by):
    for step in (15, 17):
        origin = square - by * step
        if not origin & 0x88 and board[origin] == by * PAWN:
            return True
    for kind in (KNIGHT, BISHOP, ROOK, QUEEN, KING):
        for step in STEPS[kind]:
            at = square + step
            while not at & 0x88 and not board[at] and kind not in (KNIGHT, KING):
                at += step
            if not at & 0x88 and board[at] == by * kind:
                return True
    return False


def in_check(board, side):
    return is_attacked(board, board.index(side * KING), -side)


def pawn_moves(state, origin):
    board, side = state.board, state.side
    ahead = origin + 16 * side
    targets = [
        at
        for at in (ahead - 1, ahead + 1)
        if not at & 0x88 and (board[at] * side < 0 or at == state.passed)
    ]
    if not board[ahead]:
        targets.append(ahead)
        if origin // 16 == (1 if side > 0 else 6) and not board[ahead + 16 * side]:
            targets.append(ahead + 16 * side)
    kinds = (QUEEN, ROOK, BISHOP, KNIGHT) if ahead // 16 in (0, 7) else (0,)
    return [(origin, at, kind) for at in targets for kind in kinds]


def pseudo_legal_moves(state):
    board, side, moves = state.board, state.side, []
    for origin in SQUARES:
        kind = board[origin] * side
        if kind == PAWN:
            moves += pawn_moves(state, origin)
        for step in STEPS[max(kind, 0)]:
            at = origin + step
            while not at & 0x88 and board[at] * side <= 0:
                moves.append((origin, at, 0))
                if board[at] or kind in (KNIGHT, KING):
                    break
                at += step
    king = board.index(side * KING)
    for rook in state.rooks:
        step = 1 if rook > king else -1
        if (
            board[rook] == side * ROOK
            and not any(board[at] for at in range(king + step, rook, step))
            and not any(is_attacked(board, at, -side) for at in (king, king + step))
        ):
            moves.append((king, king + 2 * step, 0))
    return moves


class Chess88:
    draw_by_repetition = 3

    def initial(self):
        return self.parse(START)

    def parse(self, text):
        rows, turn, castling, passed, quiet, _ = text.split()
        board = [0] * 128
        for rank, row in enumerate(reversed(rows.split("/"))):
            letters = "".join("." * int(each) if each.isdigit() else each for each in row)
            for file, letter in enumerate(letters):
                kind = LETTERS.index(letter.lower())
                board[16 * rank + file] = kind if letter.isupper() else -kind
        rooks = tuple(CORNERS[letter] for letter in castling.strip("-"))
        target = next((square for square in SQUARES if name_of(square) == passed), -1)
        return State(tuple(board), 1 if turn == "w" else -1, rooks, target, int(quiet))

    def to_move(self, state):
        return 0 if state.side > 0 else 1

    def is_legal(self, state, move):
        return not in_check(self.play(state, move).board, state.side)

    def moves(self, state):
        return [move for move in pseudo_legal_moves(state) if self.is_legal(state, move)]

    def play(self, state, move):
        origin, target, promotion = move
        board, side, rooks = list(state.board), state.side, state.rooks
        kind = board[origin] * side
        quiet = 0 if kind == PAWN or board[target] else state.quiet + 1
        board[origin], board[target] = 0, side * (promotion or kind)
        if kind == PAWN and target == state.passed:
            board[target - 16 * side] = 0
        if kind == KING:
            rooks = tuple(rook for rook in rooks if board[rook] * side < 0)
            if abs(target - origin) == 2:
                board[origin + 3 if target > origin else origin - 4] = 0
                board[(origin + target) // 2] = side * ROOK
        rooks = tuple(rook for rook in rooks if rook not in (origin, target))
        passed = origin + 16 * side if kind == PAWN and abs(target - origin) == 32 else -1
        return State(tuple(board), -side, rooks, passed, quiet)

    def outcome(self, state):
        if any(self.is_legal(state, move) for move in pseudo_legal_moves(state)):
            return gs.DRAW if state.quiet >= 100 else None
        if not in_check(state.board, state.side):
            return gs.DRAW
        return gs.LOSS if state.side > 0 else gs.WIN

    def key(self, state):
        """The count of quiet moves matters only near its limit."""
        return state.board, state.side, state.rooks, state.passed, max(state.quiet, 80)

    def evaluate(self, state):
        return sum(WORTH[piece] if piece > 0 else -WORTH[-piece] for piece in state.board)

    def move_name(self, state, move):
        return name_of(move[0]) + name_of(move[1]) + LETTERS[move[2]].strip(".")
