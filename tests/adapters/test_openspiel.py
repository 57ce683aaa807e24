"""The OpenSpiel adapter, against OpenSpiel itself."""

import pickle
import random
from importlib import import_module

import pytest

import gamesearch as gs
from gamesearch import CHANCE, WIN
from gamesearch.adapters import OpenSpiel
from gamesearch.adapters.openspiel import _KEYED_BY_TEXT

pyspiel = pytest.importorskip("pyspiel")

pytestmark = pytest.mark.filterwarnings("error::gamesearch.checking.check.GameWarning")

SMALL = [
    "breakthrough(rows=5,columns=2)",
    "clobber(rows=3,columns=3)",
    "connect_four(rows=4,columns=4)",
    "dots_and_boxes(utility_margin=true)",
    "gomoku(size=3,connect=3)",
    "gomoku(size=2,dims=3,connect=2)",
    "hex(board_size=3,swap=true)",
    "mnk(m=3,n=4,k=3)",
    "nim(pile_sizes=2;3;4)",
    "othello",
    "pentago",
    "tic_tac_toe",
]


def test_tic_tac_toe_has_its_known_counts_and_values():
    game = OpenSpiel(pyspiel.load_game("tic_tac_toe"))
    assert len(gs.tabulate(game)) == 5478
    assert gs.solve(game).value == 0
    result = gs.solve(game, gs.replay(game, "x(0,0) o(0,1)"))
    assert (result.winner, result.plies) == (0, 5)


@pytest.mark.parametrize(
    "name", ["nim(pile_sizes=1;2;3)", "clobber(rows=2,columns=4)", "hex(board_size=3)"]
)
def test_the_winner_is_the_one_that_openspiels_own_search_finds(name):
    minimax = import_module("open_spiel.python.algorithms.minimax")
    value, _ = minimax.alpha_beta_search(pyspiel.load_game(name))
    assert gs.solve(OpenSpiel(name)).winner == {1: 0, -1: 1}[value]


@pytest.mark.parametrize("name", SMALL)
def test_where_text_is_the_key_it_merges_only_states_that_play_alike(name):
    game, rng, firsts, merged = OpenSpiel(name), random.Random(0), {}, 0
    for _ in range(150):
        state = game.initial()
        # Few choices make transpositions common.
        while not state.is_terminal() and state.move_number() < 12:
            state = state.child(rng.choice(state.legal_actions()[:3]))
            first = firsts.setdefault(game.key(state), state)
            if first.history() != state.history():
                merged += 1
                one, other = first.clone(), state.clone()
                while not one.is_terminal() and merged < 40:
                    assert one.legal_actions() == other.legal_actions()
                    action = rng.choice(one.legal_actions())
                    one.apply_action(action), other.apply_action(action)
                assert (one.is_terminal(), one.returns()) == (other.is_terminal(), other.returns())
    assert merged


def test_every_game_keyed_by_text_is_tested():
    assert {name.partition("(")[0] for name in SMALL} == _KEYED_BY_TEXT


def test_elsewhere_states_with_one_text_and_different_pasts_stay_apart():
    game = OpenSpiel("chess")
    one, other = gs.replay(game, "Nf3 Nf6 Ng1 Ng8"), gs.replay(game, "Nc3 Nc6 Nb1 Nb8")
    assert str(one) == str(other)
    assert game.key(one) != game.key(other)
    fens = ("k7/8/8/8/8/8/8/KR6 w - - 0 1", "k7/8/8/8/8/8/8/KQ6 w - - 0 1")
    assert len({game.key(game.game.new_initial_state(fen)) for fen in fens}) == 2


@pytest.mark.parametrize(
    "name",
    [
        *SMALL,
        *["go(board_size=3)", "checkers", "pig(winscore=8)", "pig(players=3,winscore=8)"],
        *["backgammon", "mancala", "catch", "2048"],
    ],
)
def test_it_passes_the_checker(name):
    assert gs.check_game(OpenSpiel(name), seconds=0.1) is None


def test_chance_nodes_give_openspiels_expected_return():
    def expected(state):
        if state.is_terminal():
            return state.returns()[0]
        if state.is_chance_node():
            return sum(p * expected(state.child(event)) for event, p in state.chance_outcomes())
        best = min if state.current_player() else max
        return best(expected(state.child(action)) for action in state.legal_actions())

    game = OpenSpiel("pig(winscore=4,diceoutcomes=3,horizon=5)")
    assert game.to_move(gs.replay(game, "roll")) == CHANCE
    assert gs.expectiminimax(game).value == pytest.approx(expected(game.initial()))
    assert 0 < expected(game.initial()) < 1
    with pytest.raises(gs.GameError, match="expectiminimax"):
        gs.alphabeta(game, depth=3)


def test_margins_stay_margins():
    plain, margin = (
        OpenSpiel(f"dots_and_boxes(num_rows=1,num_cols=2,utility_margin={flag})")
        for flag in ("false", "true")
    )
    sweep = [0, 1, 2, 3, 4, 6, 5]  # The last line closes both boxes.
    assert plain.outcome(gs.replay(plain, sweep)) == WIN
    assert margin.outcome(gs.replay(margin, sweep)) == 2


def test_a_game_written_in_python():
    import_module("open_spiel.python.games.tic_tac_toe")
    game = OpenSpiel("python_tic_tac_toe")
    assert gs.search(game, gs.replay(game, [0, 3, 1, 4]), depth=2).value == WIN - 1
    gs.check_game(game, seconds=0.1)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("kuhn_poker", "kuhn_poker has imperfect information"),
        ("goofspiel", "goofspiel has simultaneous moves"),
        ("matrix_rps", "matrix_rps has simultaneous moves and is a one-shot game"),
        ("mfg_crowd_modelling", "is a mean-field game"),
        ("stones_and_gems", "samples chance"),
        ("tiny_hanabi", "is cooperative"),
        ("sheriff", "is general-sum"),
    ],
)
def test_other_kinds_are_refused_by_name(name, words):
    with pytest.raises(gs.GameError, match=words):
        OpenSpiel(name)


@pytest.mark.parametrize(
    ("game", "words"),
    [("tictactoe", "Did you mean 'tic_tac_toe'"), ("hex(sise=3)", "sise"), (3, "pyspiel.Game")],
)
def test_bad_arguments(game, words):
    with pytest.raises(gs.OptionError, match=words):
        OpenSpiel(game)


def test_pickling_tables_and_the_callers_state():
    game, table = OpenSpiel("hex(board_size=3)"), gs.Table(megabytes=1)
    state = gs.replay(game, "b2 a1")
    twin, twin_state = pickle.loads(pickle.dumps((game, state)))
    first = gs.alphabeta(game, state, table=table)
    again = gs.alphabeta(twin, twin_state, table=table)
    assert again.value == first.value
    assert again.stats.nodes < first.stats.nodes
    assert len(state.history()) == 2
    assert repr(twin) == "OpenSpiel('hex(board_size=3)')"
    with pytest.raises(gs.OptionError, match="another game"):
        gs.alphabeta(OpenSpiel("hex(board_size=2)"), table=table)


def test_a_state_of_an_extension_class_is_refused_by_name():
    from open_spiel.python.games.tic_tac_toe import TicTacToeGame

    class Wrapped:
        def initial(self):
            return TicTacToeGame().new_initial_state()

        def to_move(self, state):
            return state.current_player()

        def moves(self, state):
            return state.legal_actions()

        def play(self, state, move):
            return state.child(move)

        def outcome(self, state):
            return state.returns()[0] if state.is_terminal() else None

    with pytest.raises(gs.CompileError, match="state is of the type TicTacToeState"):
        gs.alphabeta(Wrapped(), depth=2, jit=True)


def test_jit_is_refused_with_no_compile(caplog):
    caplog.set_level("INFO", "gamesearch")
    with pytest.raises(gs.CompileError, match=r"^OpenSpiel cannot be compiled: .* jit=False"):
        gs.search(OpenSpiel("tic_tac_toe"), depth=1, jit=True)
    assert not caplog.records
