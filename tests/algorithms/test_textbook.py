"""The faults that people really hit, on every textbook searcher and both paths."""

import math
import pickle
from dataclasses import FrozenInstanceError, dataclass

import pytest

import gamesearch as gs
from gamesearch.games import TicTacToe
from tests.algorithms.test_textbook_graphs import NAMES, SEARCHERS, WITH_TABLE
from tests.support.graphs import nested, oracle

every_searcher = pytest.mark.parametrize("searcher", SEARCHERS, ids=NAMES)

SHARED = [6, 9]
WIN_BELOW = [[gs.WIN]]
TREES = {
    "tie": [[3], [3, 0]],
    "classic": [[3, 12, 8], [2, 4, 6], [14, 5, 2]],
    "shared": [[5, SHARED], [SHARED], [7]],
    "two depths": [[[[WIN_BELOW]]], [WIN_BELOW]],
    "extra turn": [(0, [1, 9]), 5],
    "floats": [[0.1], [0.1000001, 0.2], [0.1, 0.2]],
    "bound's move": [[5, 0], [5]],
    "far": [[leaf] for leaf in range(1, 200)] + [[10**8]],
    "deep": [[[[5, 6], [7, 4, 5]], [[3]]], [[[6], [6, 9]], [[7]]], [[[5]], [[9, 8], [6]]]],
    "nan": [[1], [math.nan]],
    "huge": [[10**9]],
}
GAME, *_roots = nested(*TREES.values())
ROOT = dict(zip(TREES, _roots, strict=True))
ANSWERS = {
    "tie": (3, 0),
    "classic": (3, 0),
    "shared": (9, 1),
    "two depths": (gs.WIN - 4, 1),
    "extra turn": (9, 0),
    "floats": (0.1000001, 1),
    "bound's move": (5, 1),
    "far": (10**8, 199),
    "deep": (6, 1),
}


@every_searcher
def test_small_trees(searcher, jit):
    for name, answer in ANSWERS.items():
        result = searcher(GAME, ROOT[name], jit=jit)
        assert (result.value, result.move) == answer, name


@pytest.mark.parametrize("searcher", WITH_TABLE, ids=NAMES[2:])
@pytest.mark.parametrize("megabytes", [1e-9, 1])
def test_small_trees_with_one_table(searcher, megabytes, jit):
    table = gs.Table(megabytes)
    for name, answer in [*ANSWERS.items()] * 2:
        result = searcher(GAME, ROOT[name], table=table, jit=jit)
        assert (result.value, result.move) == answer, name


def test_alphabeta_visits_the_leaves_that_the_books_do(jit):
    assert gs.alphabeta(GAME, ROOT["classic"], jit=jit).stats.leaves == 7
    assert gs.alphabeta(GAME, ROOT["deep"], jit=jit).stats.leaves == 9


def test_fail_hard_clamps_a_soft_value_from_the_table(jit):
    table = gs.Table(1)
    gs.alphabeta(GAME, ROOT["shared"], table=table, jit=jit)
    hard = gs.alphabeta(GAME, ROOT["shared"], table=table, window=(0, 5), fail="hard", jit=jit)
    assert (hard.value, hard.bound, hard.solved) == (5, gs.Bound.LOWER, False)


def test_mtdf_does_not_creep(jit):
    # One pass for each of the 200 leaves would be 20,000 leaves.
    assert gs.mtdf(GAME, ROOT["far"], table=gs.Table(1e-9), jit=jit).stats.leaves < 5000


@every_searcher
@pytest.mark.parametrize("name", ["nan", "huge"])
def test_an_outcome_that_is_no_payoff_is_an_error(searcher, name, jit):
    with pytest.raises(gs.GameError, match="`outcome` returned"):
        searcher(GAME, ROOT[name], jit=jit)


@dataclass
class Pile:
    """Take one stone. A pile of -1 has no move, one of -2 never ends, and at -3 chance decides."""

    def initial(self):
        return (3, 0)

    def to_move(self, state):
        return gs.CHANCE if state[0] == -3 else state[1]

    def moves(self, state):
        return range(0 if state[0] == -1 else 1)

    def play(self, state, move):
        return (state[0] - (state[0] > 0), 1 - state[1])

    def outcome(self, state):
        return None if state[0] else gs.WIN if state[1] else gs.LOSS


@every_searcher
def test_long_lines_work_and_longer_ones_are_refused(searcher, jit):
    for stones in (1500, 2000):
        result = searcher(Pile(), (stones, 0), jit=jit)
        assert (result.winner, result.plies, len(result.line)) == (1, stones, stones)
    for stones in (2001, 10**6, -2):
        with pytest.raises(gs.LimitError, match="tabulate"):
            searcher(Pile(), (stones, 0), jit=jit)


@every_searcher
def test_broken_and_unsuitable_states_are_named(searcher, jit):
    with pytest.raises(gs.GameError, match=r"no move.*\(-1, 0\)"):
        searcher(Pile(), (-1, 0), jit=jit)
    with pytest.raises(gs.GameError, match="expectiminimax"):
        searcher(Pile(), (-3, 0), jit=jit)


@every_searcher
def test_a_finished_game_has_a_value_and_no_move(searcher, jit):
    result = searcher(Pile(), (0, 1), jit=jit)
    assert (result.move, result.line, result.value, result.plies) == (None, (), gs.WIN, 0)
    assert result.solved


@pytest.mark.parametrize(
    ("searcher", "nodes"),
    list(zip(SEARCHERS, [549946, 549946, 20866, 20866, 18111, 5112], strict=True)),
    ids=NAMES,
)
def test_node_counts_on_tic_tac_toe_are_pinned(searcher, nodes, jit):
    result = searcher(TicTacToe(), jit=jit)
    assert (result.value, result.stats.nodes) == (0, nodes)


def test_all_5478_tic_tac_toe_positions(jit):
    game = TicTacToe()
    values = {}

    def value(state):
        if state not in values:
            values[state] = game.outcome(state)
            if values[state] is None:
                after = [value(game.play(state, move)) for move in game.moves(state)]
                best = (min if game.to_move(state) else max)(after)
                values[state] = best - (best > 0) + (best < 0)
        return values[state]

    value(game.initial())
    assert len(values) == 5478
    for searcher in [gs.minimax, gs.pvs] if jit else [gs.mtdf]:
        options = {"table": gs.Table(1)} if searcher in WITH_TABLE else {}
        for state, expected in values.items():
            assert searcher(game, state, jit=jit, **options).value == expected


@every_searcher
def test_a_lost_player_still_blocks(searcher, jit):
    game = TicTacToe()
    result = searcher(game, game.parse("XX.O....."), jit=jit)
    assert (result.move, result.winner) == (2, 0)


@pytest.mark.parametrize("searcher", WITH_TABLE, ids=NAMES[2:])
def test_an_evaluator_that_raises_leaves_the_table_good(searcher):
    game, calls = TicTacToe(), iter(range(10**6))

    def evaluate(state):
        if next(calls) in (0, 3, 10, 30, 60):
            raise KeyError("planted")
        return state[0] % 7 - state[1] % 5

    table = gs.Table(1)
    for _ in range(5):
        with pytest.raises(KeyError, match="planted"):
            searcher(game, depth=5, evaluate=evaluate, table=table, jit=False)
    result = searcher(game, depth=5, evaluate=evaluate, table=table, jit=False)
    assert (result.value, result.line) == oracle(game, game.initial(), 5, evaluate)


def test_a_result_is_frozen_picklable_and_readable():
    result = gs.alphabeta(Pile())
    assert pickle.loads(pickle.dumps(result)) == result
    assert str(result).startswith("move 0: player 0 wins in 3 plies (4 nodes")
    with pytest.raises(FrozenInstanceError):
        result.value = 1


@pytest.mark.parametrize(
    "options",
    [
        {"depth": -1},
        {"depth": 1.5},
        {"evaluate": 3},
        {"fail": "gently"},
        {"window": (1, 1)},
        {"window": (0, math.nan)},
        {"table": {}},
        {"jit": "yes"},
    ],
    ids=str,
)
def test_a_bad_option_is_named(options):
    with pytest.raises(gs.OptionError, match=next(iter(options))):
        gs.alphabeta(Pile(), **options)


def test_what_is_not_a_game_is_named():
    with pytest.raises(gs.GameError, match=r"Pile\(\)"):
        gs.minimax(Pile)
    with pytest.raises(gs.GameError, match="no initial, to_move"):
        gs.minimax(object())


def test_replay_takes_names_and_says_which_move_is_wrong():
    game = TicTacToe()
    assert gs.replay(game, "5, 1") == gs.replay(game, ["5", "1"]) == game.parse("O...X....")
    assert gs.replay(game, '{"moves": ["5", "1"]}') == gs.replay(game, "5 1")
    with pytest.raises(gs.IllegalMoveError, match="move 2: '5'"):
        gs.replay(game, "5 5")


def test_perft_counts_lines_of_exactly_that_length(jit):
    counts = [gs.perft(TicTacToe(), depth, jit=jit) for depth in range(7)]
    assert counts == [1, 9, 72, 504, 3024, 15120, 54720]


@pytest.mark.parametrize("searcher", [*SEARCHERS, gs.search, gs.solve, gs.mcts, gs.tabulate])
def test_a_player_that_is_no_number_is_named(searcher):
    class Lettered(Pile):
        def to_move(self, state):
            return "XO"[state[1]]

    with pytest.raises(gs.GameError, match="`to_move` returned 'X'"):
        searcher(Lettered())


def test_a_change_to_the_game_while_deepen_waits_is_still_noticed():
    game, table = Pile(), gs.Table(1)
    game.size = 1
    results = gs.deepen(game, table=table)
    next(results)
    game.size = 2
    results.close()
    with pytest.raises(gs.OptionError, match="size"):
        gs.solve(game, table=table)
