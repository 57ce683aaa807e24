"""Mates through the Chess adapter: each at the right distance, beside a plain python-chess search.

With GAMESEARCH_DATA it reads chess/mate1.fen to mate3.fen there, one FEN a line.
"""

import time

import chess
import pytest

import gamesearch as gs
from gamesearch.adapters import Chess

OWN_POSITIONS = {
    1: ["6k1/5ppp/8/8/8/1K4P1/7q/R4N2 w - - 0 1", "r4n2/7Q/1k4p1/8/8/8/5PPP/6K1 b - - 0 1"],
    2: ["k7/8/2K5/8/8/8/8/7R w - - 0 1"],
    3: ["1k6/8/8/2K5/8/8/8/7R w - - 0 1"],
}


def can_mate(board, moves):
    """Whether the side to move mates within so many of its moves, by python-chess alone."""
    for move in list(board.legal_moves):
        board.push(move)
        forced = is_mated(board, moves - 1)
        board.pop()
        if forced:
            return True
    return False


def is_mated(board, moves):
    """Whether the side to move is mated now, or within so many of the other's moves."""
    if moves == 0 or not any(board.legal_moves):
        return board.is_checkmate()
    for reply in list(board.legal_moves):
        board.push(reply)
        escaped = not can_mate(board, moves)
        board.pop()
        if escaped:
            return False
    return True


@pytest.mark.parametrize("moves", [1, 2, 3])
def test_mates(figures, data, moves):
    fens = OWN_POSITIONS[moves]
    if data:
        fens = (data / "chess" / f"mate{moves}.fen").read_text().strip().splitlines()

    def work():
        nodes = seconds = plain_seconds = 0
        for fen in fens:
            board = chess.Board(fen)
            started = time.perf_counter()
            shortest = next(count for count in range(1, moves + 1) if can_mate(board, count))
            plain_seconds += time.perf_counter() - started

            game = Chess(board)
            result = gs.search(game, depth=2 * moves - 1)
            assert (result.winner, result.plies) == (game.to_move(board), 2 * shortest - 1), fen
            assert gs.replay(game, result.line).is_checkmate(), fen
            board.push(result.move)
            assert is_mated(board, shortest - 1), fen
            nodes += result.stats.nodes
            seconds += result.stats.seconds
        yield {
            "mate in": moves,
            "positions": len(fens),
            "nodes": nodes,
            "search, s": seconds,
            "nodes a second": nodes / seconds,
            "mate-only search in python-chess, s": plain_seconds,
        }

    figures(work)
