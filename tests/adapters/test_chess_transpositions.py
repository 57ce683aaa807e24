"""`search` on the Chess adapter keys its table without the past, and must still obey the draws."""

import random

import pytest

import gamesearch as gs
from gamesearch import DRAW
from gamesearch.adapters import Chess
from tests.support import ROOT

chess = pytest.importorskip("chess")

BLOCKED_PAWNS = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1"
ROOK_MATES_IN_TWO = "k7/8/2K5/8/8/8/8/7R w - - 0 1"
# White is two rooks down, but can check for ever.
PERPETUAL = "6k1/6p1/8/7Q/8/7K/1r6/qr6 w - - 0 1"


class WithItsPast(Chess):
    def key(self, board):
        return super().key(board)


def board_after(moves, fen):
    board = chess.Board(fen)
    for name in moves.split():
        board.push_san(name)
    return board


def white_mates_within(board, plies, is_root=True):
    """By brute force, with python-chess's own idea of the draws."""
    if board.is_checkmate():
        return board.turn == chess.BLACK
    is_claimed = not is_root and (board.is_repetition(3) or board.is_fifty_moves())
    if plies == 0 or is_claimed or board.is_game_over():
        return False

    def after(move):
        board.push(move)
        mates = white_mates_within(board, plies - 1, is_root=False)
        board.pop()
        return mates

    return (any if board.turn else all)(map(after, list(board.legal_moves)))


def shuffled(rng):
    """A board near a mate in two, whose players have gone along the mating line and back."""
    board = chess.Board(ROOK_MATES_IN_TWO)
    board.halfmove_clock = rng.choice([0, 0, 0, 86, 89, 90, 93, 94])
    loops = ["Kb6 Kb8 Kc6 Ka8", "Kc7 Ka7 Kc6 Ka8", "Rh2 Kb8 Rh1 Ka8"]
    names = " ".join(rng.choices(loops, k=rng.randrange(5))).split()
    for name in names[: len(names) - rng.choice([0, 0, 0, 1, 2])]:
        board.push_san(name)
    return board


def test_transpositions_save_most_of_the_nodes_in_an_ending():
    new, old = (gs.search(kind(BLOCKED_PAWNS), depth=9) for kind in (Chess, WithItsPast))
    assert new.value == old.value
    assert 3 * new.stats.nodes < old.stats.nodes
    *_, last = gs.deepen(Chess(BLOCKED_PAWNS), depth=9)
    assert 2 * last.stats.nodes < old.stats.nodes
    new, old = (gs.analyze(kind(BLOCKED_PAWNS), depth=8)[0] for kind in (Chess, WithItsPast))
    assert 2 * new.stats.nodes < old.stats.nodes


@pytest.mark.parametrize("seed", range(3))
def test_mates_are_real_whatever_a_shared_table_has_seen(seed):
    rng, table, game, answers = random.Random(seed), gs.Table(megabytes=4), Chess(), set()
    for _ in range(12):
        board = shuffled(rng)
        plies = next((n for n in range(5) if white_mates_within(board, n)), None)
        answers.add(plies)
        results = [gs.search(game, board, depth=4, table=table)]
        results += gs.analyze(game, board, depth=4, table=table)[:1]
        results.append(gs.alphabeta(game, board, depth=4, table=table))
        if plies:
            results += [gs.solve(game, board, table=table), gs.search(game, board, table=table)]
        for result in results:
            if plies:
                assert (result.winner, result.plies, result.solved) == (0, plies, True)
                assert game.outcome(gs.replay(game, result.line, board)) == gs.WIN
            elif result.plies:
                assert white_mates_within(board, result.plies)
    assert {None, 3} <= answers


def test_a_position_that_has_occurred_once_is_no_draw_and_twice_is():
    table = gs.Table(megabytes=1)
    for times, plies in (0, 3), (1, 3), (2, None), (0, 3):
        # Only Kb6 and Kc7 mate in two.
        moves = "Kb6 Kb8 Kc6 Ka8 Kc7 Ka7 Kc6 Ka8 " * times
        board = board_after(moves, ROOK_MATES_IN_TWO)
        assert white_mates_within(board, 3) == bool(plies)
        assert gs.search(Chess(board), depth=3, table=table).plies == plies


def test_a_repetition_is_seen_though_the_clock_has_moved_on():
    result = gs.search(Chess(PERPETUAL), depth=5)
    assert (result.move.uci(), result.value, result.solved) == ("h5e8", DRAW, False)


def test_a_search_with_no_limit_still_proves_a_draw():
    game, table = Chess("k7/8/8/p1p1p1p1/P1P1P1P1/8/8/K7 w - - 94 80"), gs.Table(megabytes=1)
    assert gs.search(game, depth=6, table=table).value == DRAW
    for result in gs.search(game), gs.search(game, table=table), gs.solve(game, table=table):
        assert (result.value, result.solved) == (DRAW, True)


def test_a_subclass_keeps_its_own_rules():
    class NoSecondVisit(Chess):
        def outcome(self, board):
            return gs.WIN if board.is_repetition(2) else super().outcome(board)

    board = board_after("Kb1 Kg8 Ka1", "7k/7p/8/8/8/8/7P/K7 w - - 0 1")
    values = {each.move.uci(): each.value for each in gs.analyze(NoSecondVisit(board), depth=1)}
    assert values["g8h8"] == gs.WIN - 1


def test_a_table_of_version_1_still_serves():
    game = Chess("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
    table = gs.Table.load(ROOT / "tests" / "storage" / "files" / "version-1-chess.table", game)
    result = gs.solve(game, table=table)
    assert result.plies == gs.search(game, depth=4, table=table).plies == 3
    assert 2 * result.stats.nodes < gs.solve(game).stats.nodes


def test_a_tablebase_answers_for_boards_with_their_past():
    ending = Chess("k7/8/2K5/8/8/8/8/7R w - - 97 80")
    tablebase = gs.tabulate(ending)
    rated = gs.analyze(ending, depth=1, tablebase=tablebase, table=gs.Table(megabytes=1))
    assert {each.move: each.value for each in rated} == {
        each.move: each.value for each in gs.analyze(ending)
    }


@pytest.mark.parametrize("selective", [False, True])
def test_players_that_break_ties_finish_a_match(selective):
    player = gs.SearchPlayer(gs.search, depth=2, selective=selective, seed=1)
    fortress = Chess("k7/8/8/p1p1p1p1/P1P1P1P1/8/8/K7 w - - 88 80")
    assert gs.match(fortress, player, player, games=2, seed=1).draws == 2
