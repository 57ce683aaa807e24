"""The Chess adapter, against python-chess itself."""

import pickle
import random

import pytest

import gamesearch as gs
from gamesearch import DRAW, LOSS, WIN
from gamesearch.adapters import Chess

chess = pytest.importorskip("chess")
variant = pytest.importorskip("chess.variant")

pytestmark = pytest.mark.filterwarnings("error::gamesearch.checking.check.GameWarning")

SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "
ROOK_MATES_IN_TWO = "k7/8/2K5/8/8/8/8/7R w - - {} 80"


def board_after(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for name in moves.split():
        board.push_san(name)
    return board


def lines(board, depth):
    if depth == 0 or board.is_game_over():
        return int(depth == 0)
    total = 0
    for move in list(board.legal_moves):
        board.push(move)
        total += lines(board, depth - 1)
        board.pop()
    return total


@pytest.mark.parametrize(
    "board",
    [
        chess.Board("r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1"),
        chess.Board.from_chess960_pos(7),
        variant.CrazyhouseBoard("k7/8/8/3p4/4P3/8/8/K7[n] w - - 0 1"),
        variant.AtomicBoard("k7/1p6/8/8/8/8/8/KR6 w - - 0 1"),
    ],
    ids=lambda board: board.fen(),
)
def test_perft_equals_a_count_by_push_and_pop(board):
    assert gs.perft(Chess(board), 2) == lines(board, 2)
    gs.check_game(Chess(board), seconds=0.15)


def test_perft_from_the_start():
    assert [gs.perft(Chess(), depth) for depth in (1, 2, 3)] == [20, 400, 8902]


@pytest.mark.parametrize("draw_rules", [True, False])
def test_it_passes_the_checker(draw_rules):
    assert gs.check_game(Chess(draw_rules=draw_rules), seconds=0.4) is None


@pytest.mark.parametrize("seed", range(12))
def test_random_games_end_exactly_when_python_chess_allows(seed):
    rng = random.Random(seed)
    board = chess.Board("r3k3/7p/8/8/8/8/P7/4K2R w Kq - 0 1")
    game = Chess(board)
    state = game.initial()
    while game.outcome(state) is None:
        assert not (board.is_game_over() or board.is_repetition(3) or board.is_fifty_moves())
        moves = game.moves(state)
        undoing = [m for m in moves if chess.Move(m.to_square, m.from_square) in board.move_stack]
        move = rng.choice(undoing if undoing and rng.random() < seed / 12 else moves)
        board.push(move)
        state = game.play(state, move)
        assert game.key(state)[:3] == game.key(board)[:3]
    assert state == board
    assert state.move_stack == board.move_stack
    if board.is_checkmate():
        assert game.outcome(state) == (LOSS if board.turn else WIN)
    else:
        assert game.outcome(state) == DRAW
        assert board.is_game_over() or board.is_repetition(3) or board.is_fifty_moves()


@pytest.mark.parametrize(
    ("fen", "san", "winner", "plies"),
    [
        ("6k1/5ppp/8/8/8/1K4P1/7q/R4N2 w - - 0 1", "Ra8#", 0, 1),  # Mate outranks the queen.
        ("r4n2/7Q/1k4p1/8/8/8/5PPP/6K1 b - - 0 1", "Ra1#", 1, 1),
        (ROOK_MATES_IN_TWO.format(0), None, 0, 3),
    ],
)
def test_mates_are_found_at_their_distance(fen, san, winner, plies):
    board = chess.Board(fen)
    for result in gs.search(Chess(board), depth=4), gs.alphabeta(Chess(board), depth=3):
        assert (result.winner, result.plies) == (winner, plies)
        assert san in (None, board.san(result.move))
        assert gs.replay(Chess(board), result.line).is_checkmate()


def test_quiescence_sees_the_recapture():
    game = Chess("4k3/8/2p5/3p4/8/8/3Q4/4K3 w - - 0 1")
    grab = chess.Move.from_uci("d2d5")
    assert gs.alphabeta(game, depth=1).move == grab
    assert gs.search(game, depth=1).move != grab


def test_noisy_moves_are_the_captures_and_the_best_comes_first():
    game = Chess("4k3/8/8/2qpP3/1P6/8/8/3RK3 w - d6 0 1")
    board = game.initial()
    ordered = sorted(game.noisy_moves(board), key=lambda move: -game.priority(board, move))
    assert [board.san(move) for move in ordered] == ["bxc5", "exd6", "Rxd5"]


def test_the_evaluator_is_from_whites_side():
    game, board = Chess(), board_after("e4 d5 exd5")
    assert game.evaluate(game.initial()) == 0
    assert game.evaluate(board) == -game.evaluate(board.mirror()) >= 100


class Untouchable(chess.Board):
    watched = False

    def push(self, move):
        assert not self.watched
        super().push(move)

    def pop(self):
        assert not self.watched
        return super().pop()


def test_the_callers_board_is_not_even_changed_and_put_back():
    board = Untouchable()
    for name in (SHUFFLE * 4).split()[:-1]:
        board.push_san(name)
    board.watched = True
    game = Chess(board)
    for state in (None, board):
        move = gs.search(game, state, depth=2).move
        assert game.move_name(board, move) == board.copy().san(move)


def test_states_share_nothing_that_a_move_changes():
    board = board_after("e4")
    game = Chess(board)
    board.push_san("e5")
    game.initial().push_san("c5")
    parent = game.initial()
    child = game.play(parent, chess.Move.from_uci("d7d5"))
    child.pop(), child.pop()
    assert (parent, parent.move_stack) == (board_after("e4"), board_after("e4").move_stack)


def test_the_third_occurrence_draws_counting_the_boards_own_past():
    board = board_after(SHUFFLE + "Nf3 Nf6 Ng1")
    with_past, without = Chess(board), Chess(board.fen())
    assert with_past.outcome(gs.replay(with_past, "Ng8")) == DRAW
    assert without.outcome(gs.replay(without, "Ng8")) is None
    assert with_past.key(board) != with_past.key(without.initial())
    ignoring = Chess(board, draw_rules=False)
    assert ignoring.outcome(gs.replay(ignoring, "Ng8")) is None
    assert ignoring.key(board) == ignoring.key(without.initial())


def test_the_losing_side_takes_a_repetition():
    board = board_after("Kb1 Kg8 Ka1 Kh8 Kb1 Kg8 Ka1", "7k/8/8/8/8/8/7P/K3R3 w - - 0 1")
    result = gs.search(Chess(board), depth=2)
    assert (board.san(result.move), result.value) == ("Kh8", DRAW)


def test_a_board_handed_in_is_over_only_if_python_chess_says_so():
    for board in (
        board_after(SHUFFLE * 2),
        board_after(SHUFFLE * 4),
        chess.Board(ROOK_MATES_IN_TWO.format(100)),
        chess.Board(ROOK_MATES_IN_TWO.format(150)),
    ):
        assert (gs.search(Chess(board), depth=1).move is None) == board.is_game_over()


def test_one_table_serves_every_board_and_keeps_the_clocks_apart():
    table = gs.Table(megabytes=1)
    plies = [
        gs.search(Chess(ROOK_MATES_IN_TWO.format(clock)), depth=3, table=table).plies
        for clock in (0, 98, 97, 98, 0)
    ]
    assert plies == [3, None, 3, None, 3]  # A mate on the hundredth half-move stands.
    for other in Chess(draw_rules=False), Chess(variant.AtomicBoard()):
        with pytest.raises(gs.OptionError, match="another game"):
            gs.search(other, depth=1, table=table)


def test_a_state_that_the_caller_moves_on_keeps_its_past():
    game = Chess()
    state = gs.replay(game, SHUFFLE + "Nf3")
    state.push_san("Nf6")
    assert game.outcome(gs.replay(game, "Ng1 Ng8", state)) == DRAW


def test_text():
    game = Chess()
    mate = board_after("f3 e5 g4 Qh4#")
    assert game.parse("1. f3 e5 2.g4?? {a blunder} 2... Qh4 0-1") == mate
    assert game.parse("f2f3, e7e5, g2g4, d8h4") == game.parse(f" {mate.fen()}\n") == mate
    assert game.parse("1. e4 1/2-1/2") == board_after("e4")
    assert game.render(mate).splitlines()[4] == "4  . . . . . . P q"
    assert repr(game) == f"Chess(Board('{chess.STARTING_FEN}'))"


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        ("e4 e4", gs.IllegalMoveError, "move 2: 'e4' names no single legal move"),
        ("e4 --", gs.IllegalMoveError, "move 2"),
        ("f3 e5 g4 Qh4 a3", gs.IllegalMoveError, "move 5: .* the game is over"),
        ("8/8/8 w", gs.FormatError, "not a FEN"),
        ("8/8/8/8/8/8/8/K7 w - - 0 1", gs.FormatError, "has no king"),
        ("k7/8/8/8/8/8/8/R6K w - - 0 1", gs.FormatError, "not to move is in check"),
    ],
)
def test_bad_text_is_refused_with_its_cause(text, error, words):
    with pytest.raises(error, match=words):
        Chess().parse(text)


def test_bad_arguments():
    with pytest.raises(gs.OptionError, match=r"chess\.Board or a FEN"):
        Chess(3)
    with pytest.raises(gs.OptionError, match="has no king"):
        Chess(chess.Board("8/8/8/8/8/8/8/K7"))
    with pytest.raises(gs.GameError, match=r"adapters\.Chess"):
        gs.check_game(chess.Board())


def test_games_and_states_survive_pickling():
    game = Chess(board_after("e4 e5"))
    drawn = gs.replay(game, SHUFFLE * 2)
    twin, state = pickle.loads(pickle.dumps((game, drawn)))
    assert twin.initial() == game.initial()
    assert (twin.outcome(state), twin.key(state)) == (DRAW, game.key(drawn))


def test_jit_is_refused_with_no_compile(caplog):
    caplog.set_level("INFO", "gamesearch")
    with pytest.raises(gs.CompileError, match=r"^Chess cannot be compiled: .* jit=False"):
        gs.search(Chess(), depth=1, jit=True)
    assert not caplog.records
