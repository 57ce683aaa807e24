"""The bundled games' rules, against published counts, OpenSpiel and plain restatements."""

import copy
import dataclasses
import pickle
import random
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

import gamesearch as gs
from gamesearch.games import (
    MNK,
    Breakthrough,
    Gomoku,
    Kalah,
    Nim,
    Othello,
    Pig,
    Qubic,
    Spiral,
    TicTacToe,
)
from tests.support.playouts import playout, reachable


def sign(number):
    return (number > 0) - (number < 0)


@pytest.mark.parametrize(
    ("game", "counts"),
    [
        (TicTacToe(), [9, 72, 504, 3024, 15120, 54720]),
        (Othello(), [4, 12, 56, 244, 1396]),
        (Breakthrough(), [22, 484, 11132]),
        (Kalah(), [6, 35, 185, 942, 4690, 23233]),
        (Kalah(empty_capture=True), [6, 35, 185, 942, 4685, 23169]),
    ],
    ids=repr,
)
def test_perft(game, counts):
    assert [gs.perft(game, depth + 1, jit=False) for depth in range(len(counts))] == counts


def test_tic_tac_toe_has_its_known_positions_and_games():
    game, folded = TicTacToe(), TicTacToe(symmetry=True)
    states = reachable(game)
    assert all(game.key(state) == state for state in states)
    assert (len(states), len({folded.key(state) for state in states})) == (5478, 765)

    ways, endings = Counter([game.initial()]), Counter()
    for state in sorted(states, key=lambda state: sum(map(int.bit_count, state))):
        if game.outcome(state) is not None:
            endings[game.outcome(state)] += ways[state]
            continue
        for move in game.moves(state):
            ways[game.play(state, move)] += ways[state]
    assert endings == {gs.WIN: 131_184, gs.LOSS: 77_904, gs.DRAW: 46_080}


def breakthrough_name(name):
    """OpenSpiel's first player starts at the top, and its captures end in a star."""
    return f"{name[0]}{9 - int(name[1])}{name[2]}{9 - int(name[3])}"


@pytest.mark.parametrize(
    ("game", "spec", "translate", "games"),
    [
        (TicTacToe(), "tic_tac_toe", None, 30),
        (MNK(5, 4, 4), "mnk(m=5,n=4,k=4)", None, 20),
        (Gomoku(), "mnk(m=15,n=15,k=5)", None, 4),
        (Othello(), "othello", None, 15),
        (Kalah(), "mancala", lambda state, action: (action - 1) % 7, 60),
        (Breakthrough(), "breakthrough", "names", 5),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_open_spiel_agrees_on_turns_moves_and_winners(game, spec, translate, games):
    pyspiel = pytest.importorskip("pyspiel")
    rng = random.Random(1)
    for _ in range(games):
        theirs, ours = pyspiel.load_game(spec).new_initial_state(), game.initial()
        while not theirs.is_terminal():
            actions = theirs.legal_actions()
            if translate == "names":
                named = {game.move_name(ours, move): move for move in game.moves(ours)}
                moves = [named[breakthrough_name(theirs.action_to_string(a))] for a in actions]
            else:
                moves = [translate(theirs, a) if translate else a for a in actions]
            assert game.outcome(ours) is None
            assert game.to_move(ours) == theirs.current_player()
            assert list(game.moves(ours)) == sorted(moves)
            choice = rng.randrange(len(actions))
            theirs.apply_action(actions[choice])
            ours = game.play(ours, moves[choice])
        assert sign(game.outcome(ours)) == theirs.returns()[0]


@pytest.mark.parametrize(
    ("game", "count"),
    [
        (TicTacToe(), 8),
        (Qubic(), 76),
        (Spiral(), 84),
        (Spiral(4, 8), 56),
        (Spiral(4, 4), 16),
        (Gomoku(), 572),
        (MNK(4, 1, 3), 2),
        (MNK(2, 2, 1), 4),
    ],
    ids=repr,
)
def test_the_number_of_winning_lines(game, count):
    assert len(game.lines) == len(set(map(frozenset, game.lines))) == count


def test_qubic_lines_are_the_straight_ones():
    def straight(cells):
        axes = zip(*((cell // 16, cell // 4 % 4, cell % 4) for cell in cells), strict=True)
        return all(len(set(axis)) == 1 or axis in ((0, 1, 2, 3), (3, 2, 1, 0)) for axis in axes)

    assert all(map(straight, Qubic().lines))


@pytest.mark.parametrize(
    ("points", "wins"),
    [
        ("c1 c2 c3 c4", True),
        ("k2 l2 a2 b2", True),
        ("k1 l2 a3 b4", True),
        ("b1 a2 l3 k4", True),
        ("k1 l1 a2 b2", False),
        ("a3 b4 c1 d2", False),
    ],
)
def test_spiral_lines_wrap_round_but_not_outwards(points, wins):
    game = Spiral()
    moves = zip(points.split(), ["f1", "g3", "h1", ""], strict=True)
    state = game.parse(" ".join(name for pair in moves for name in pair))
    assert game.outcome(state) == (gs.WIN if wins else None)


def test_spiral_maps_cells_to_rings_and_spokes():
    game = Spiral(5, 7)
    places = [game.ring_and_spoke(cell) for cell in game.cells]
    assert places == list(product(range(5), range(7)))
    assert [game.cell(*place) for place in places] == list(game.cells)
    assert game.move_name(game.initial(), game.cell(1, 2)) == "c2"
    for call in (lambda: game.cell(0, 7), lambda: game.ring_and_spoke(35)):
        with pytest.raises(gs.OptionError, match="must be from 0 to"):
            call()


@pytest.mark.parametrize(
    "game", [TicTacToe(), MNK(4, 4, 4), MNK(13, 5, 4), MNK(2, 2, 1), Qubic(), Spiral()], ids=repr
)
def test_a_game_ends_at_its_first_full_line(game):
    for seed in range(4):
        marks = [set(), set()]
        for ply, state in enumerate(playout(game, seed)):
            owners = [game.owner(state, cell) for cell in game.cells]
            marks = [{cell for cell in game.cells if owners[cell] == each} for each in (0, 1)]
            assert [len(each) for each in marks] == [(ply + 1) // 2, ply // 2]
            full = [line for line in game.lines if any(set(line) <= each for each in marks)]
            if full:
                assert game.winning_line(state) in full
                assert game.outcome(state) == (gs.WIN, gs.LOSS)[owners[full[0][0]]]
            else:
                assert game.winning_line(state) is None
                assert game.outcome(state) == (None if None in owners else gs.DRAW)
    with pytest.raises(gs.OptionError, match="cell must be"):
        game.owner(game.initial(), len(game.cells))


def sow(board, pit, empty_capture):
    """One seed at a time. `board` is the mover's pits and store, then the other's pits."""
    store = len(board) // 2
    seeds, board[pit] = board[pit], 0
    for _ in range(seeds):
        pit = (pit + 1) % len(board)
        board[pit] += 1
    if pit < store and board[pit] == 1 and (board[-1 - pit] or empty_capture):
        board[store] += 1 + board[-1 - pit]
        board[pit] = board[-1 - pit] = 0
    return pit == store


@pytest.mark.parametrize("empty_capture", [False, True])
@pytest.mark.parametrize(("pits", "seeds"), [(1, 5), (2, 11), (4, 9), (6, 6), (8, 7), (11, 1)])
def test_kalah_sows_seed_by_seed(pits, seeds, empty_capture):
    game = Kalah(pits, seeds, empty_capture=empty_capture)
    for seed in range(3):
        *states, last = playout(game, seed)
        for state in states:
            mover = game.to_move(state)
            counts = game.side(state, mover)[:-1]
            assert game._filled(state.mover) == sum(map(bool, counts))
            assert game._extra_turns(state.mover) == sum(
                count == pits - pit for pit, count in enumerate(counts)
            )
            for pit in game.moves(state):
                *board, other_store = game.side(state, mover) + game.side(state, 1 - mover)
                again = sow(board, pit, empty_capture)
                after = game.play(state, pit)
                sides = game.side(after, mover) + game.side(after, 1 - mover)
                assert sides == (*board, other_store)
                assert (game.to_move(after) == mover) == again
        assert game.outcome(last) == sum(game.side(last, 0)) - sum(game.side(last, 1))


def test_a_pass_does_not_end_othello():
    game, moves = Othello(), "e6 f6 c4 c5 c6 d6 g7 f4 g4 g6 e7 h8 h6 g5 g8 f8"
    state = game.parse(moves)
    assert game.outcome(state) is None
    assert [game.move_name(state, move) for move in game.moves(state)] == ["pass"]
    state = game.play(state, 64)
    assert (game.to_move(state), len(list(game.moves(state)))) == (1, 3)
    reply = game.move_name(state, next(game.moves(state)))
    assert game.parse(f"{moves} {reply}") == game.parse(f"{moves} pass {reply}")


@pytest.mark.parametrize(
    ("diagram", "margin"),
    [
        ("..../.XX./.XX./....", 16),
        ("..../.OO./.OO./.... O", -16),
        ("XXXX/XXXX/OOOO/OOOO", 0),
        (".XXX/XXXX/XXXX/XOXX", 14),
    ],
)
def test_othello_gives_empty_squares_to_the_winner(diagram, margin):
    assert Othello(4).outcome(Othello(4).parse(diagram)) == margin


def test_taking_the_last_pawn_wins_breakthrough():
    game = Breakthrough(3, 5)
    state = game.parse(".../.../.O./X../...")
    assert game.outcome(gs.replay(game, "a2b3", state)) == gs.WIN
    assert game.outcome(gs.replay(game, "a2a3", state)) is None


def test_nim_is_won_as_bouton_says():
    game = Nim((2, 3, 3))
    for state in reachable(game):
        a, b, c = state.heaps
        winner = state.player if a ^ b ^ c else 1 - state.player
        assert gs.alphabeta(game, state, table=gs.Table(megabytes=1), jit=False).winner == winner


@pytest.mark.parametrize(
    ("moves", "scores", "at_stake", "to_move", "outcome"),
    [
        ("roll", (0, 0), 0, gs.CHANCE, None),
        ("roll 4 roll 5", (0, 0), 9, 0, None),
        ("roll 4 roll 5 hold", (9, 0), 0, 1, None),
        ("roll 4 roll 1", (0, 0), 0, 1, None),
        ("roll 4 hold roll 2 hold roll 6", (4, 2), 6, 0, 1),
        ("roll 1 roll 6 roll 6", (0, 0), 12, 1, -1),
    ],
)
def test_pig_turns(moves, scores, at_stake, to_move, outcome):
    game = Pig(10)
    state = game.parse(moves)
    assert (state.scores, state.at_stake) == (scores, at_stake)
    assert (game.to_move(state), game.outcome(state)) == (to_move, outcome)


def test_pig_rolls_a_fair_die_and_starts_each_turn_with_it():
    game = Pig()
    assert list(game.moves(game.initial())) == [Pig.ROLL]
    assert list(game.moves(game.parse("roll 2"))) == [Pig.ROLL, Pig.HOLD]
    rolling = game.parse("roll")
    assert list(game.chances(rolling)) == [(face, 1 / 6) for face in game.moves(rolling)]
    assert list(game.moves(rolling)) == [1, 2, 3, 4, 5, 6]


def test_games_are_values():
    games = [
        *(TicTacToe(), TicTacToe(symmetry=True), MNK(), MNK(4, 3, 3), MNK(3, 4, 3), Gomoku(7)),
        *(Qubic(), Spiral(), Spiral(4, 8), Kalah(), Kalah(empty_capture=True), Breakthrough()),
        *(Breakthrough(3, 5), Othello(), Othello(6), Nim(), Nim([1, 2]), Pig(), Pig(20)),
    ]
    assert all(a != b for a, b in combinations(games, 2))
    for game in games:
        remade = eval(repr(game)), dataclasses.replace(game)
        for twin in (pickle.loads(pickle.dumps(game)), copy.deepcopy(game), *remade):
            assert (twin, hash(twin)) == (game, hash(game))
            assert gs.perft(twin, 1, jit=False) == len(list(game.moves(game.initial())))
    with pytest.raises(dataclasses.FrozenInstanceError):
        Othello().size = 6


def test_numpy_sizes_become_plain_ints():
    assert repr(Breakthrough(np.int8(8), np.int64(8))) == repr(Breakthrough())
    assert repr(Nim(np.array([3, 4, 5]))) == repr(Nim())


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: TicTacToe(symmetry="yes"), "symmetry must be True or False"),
        (lambda: MNK(0, 3, 3), "m must be a whole number, 1 or more"),
        (lambda: MNK(3, 2.5, 3), "n must be a whole number"),
        (lambda: MNK(3, 3, 4), "4 in a row does not fit on a 3 by 3 board"),
        (lambda: MNK(10**9, 3, 3), "m must be at most 26"),
        (lambda: Gomoku(4), "five in a row"),
        (lambda: Spiral(3, 12), "along a spoke"),
        (lambda: Spiral(4, 3), "around a ring"),
        (lambda: Kalah(0, 4), "pits must be"),
        (lambda: Kalah(6, 0), "seeds must be"),
        (lambda: Kalah(1, 10**9), "seeds must be at most"),
        (lambda: Kalah(12, 4), "do not fit"),
        (lambda: Kalah(empty_capture=None), "empty_capture must be True or False"),
        (lambda: Breakthrough(1, 8), "width must be"),
        (lambda: Breakthrough(8, 3), "two rows of pawns"),
        (lambda: Breakthrough(9, 8), "64 bits"),
        (lambda: Othello(5), "4, 6 or 8"),
        (lambda: Othello(10), "64 bits"),
        (lambda: Nim(()), "1 to 26 heaps"),
        (lambda: Nim((3, -1)), "each of heaps must be"),
        (lambda: Nim("345"), "each of heaps must be"),
        (lambda: Nim((0, 0)), "stones in all"),
        (lambda: Pig(0), "goal must be"),
        (lambda: Pig(10**20), "goal must be at most"),
    ],
)
def test_a_senseless_size_is_refused_with_the_cause(make, cause):
    with pytest.raises(gs.OptionError, match=cause):
        make()
