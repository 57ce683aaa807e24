"""`check_game` on `key`, `bounds` and `candidates`, and its warnings."""

import warnings

import pytest
from hypothesis import given, settings

import gamesearch as gs
from gamesearch import LOSS, WIN, games
from tests.support.graphs import Graph, graphs, oracle
from tests.support.planted import (
    Dice,
    Heap,
    Nim,
    Noughts,
    Ring,
    Trail,
    check,
    fault_in,
    lines_in,
    nim_value,
    variant,
)

pytestmark = pytest.mark.filterwarnings("error::gamesearch.checking.check.GameWarning")


@pytest.mark.parametrize("base", [Nim, Ring, Dice])
def test_a_key_that_forgets_the_turn(base):
    game = variant(base, 6, key=lambda _, state: state[0])
    message = fault_in(game)
    assert "two states of different value" in message
    first, second = (gs.replay(game, line) for line in lines_in(message))
    assert first[0] == second[0]
    assert first[1] != second[1]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"exact_key": lambda _, state: state[0]}, "differ in whose turn it is"),
        ({"exact_key": lambda _, state: (state[0] % 4, state[1])}, "where their moves lead"),
        ({"exact_key": lambda _, state: list(state)}, "`exact_key` returns [6, 0]"),
        ({"exactkey": lambda _, state: state}, "is it `exact_key` misspelt?"),
    ],
)
def test_a_faulty_exact_key(members, message):
    assert message in fault_in(variant(Nim, 6, **members))


def test_an_exact_key_may_fold_symmetries():
    folded = games.TicTacToe(symmetry=True)
    assert check(variant(games.TicTacToe, exact_key=lambda _, state: folded.key(state))) is None


def test_an_equality_that_forgets_the_turn():
    class Careless(Heap):
        def __eq__(self, other):
            return self.stones == other.stones

        def __hash__(self):
            return self.stones

    game = variant(
        Nim,
        initial=lambda _: Careless(6, 0),
        play=lambda _, heap, take: Careless(heap.stones - take, 1 - heap.player),
    )
    assert "`==` holds for two states of different value" in fault_in(game)


def test_a_key_more_symmetric_than_the_evaluator():
    def key(self, board):
        return min(tuple(self.cells(board)), tuple(self.cells(board[::-1])))

    message = fault_in(variant(Noughts, key=key, evaluate=lambda _, board: board[0][0]))
    assert "two states that `evaluate` tells apart" in message
    assert lines_in(message) == [["0"], ["6"]]


def test_bounds_count_plies_from_their_own_state():
    def bounds(_, state):
        return (WIN, WIN) if state[0] <= 3 and state[1] == 0 else (LOSS, WIN)

    assert "gives (WIN, WIN), but the value is WIN - 1" in fault_in(variant(Nim, bounds=bounds))


def test_candidates_must_keep_the_slowest_loss():
    game = Graph(((1, 2), (), (1,)), (0, 1, 1), (0, LOSS, 0))
    hinted = variant(Graph, *vars(game).values(), candidates=lambda *_: [0])
    assert "1 is worth LOSS + 2, and the best that it keeps LOSS + 1" in fault_in(hinted)


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"bounds": lambda _, t: (1, 4) if len(t) == 37 else (0, 4)}, "but the value is 0"),
        ({"candidates": lambda _, t: [1, 2]}, "drops the best move: 0"),
        (
            {"key": lambda _, t: t[:38], "outcome": lambda _, t: t[-2] if len(t) == 40 else None},
            "two states of different value",
        ),
    ],
)
def test_hints_that_fail_only_near_the_end_of_a_large_game(members, words):
    game = variant(Trail, **members)
    message = fault_in(game, seconds=0.3)
    assert words in message
    assert len(lines_in(message)[0]) >= 37


def test_candidates_that_forget_to_block_in_a_game_too_large_to_solve():
    def candidates(self, state):
        return sorted(self.moves(state), key=lambda move: abs(move - 3))[:6]

    class Central:
        def __init__(self, game):
            for name in ("initial", "to_move", "moves", "play", "outcome"):
                setattr(self, name, getattr(game, name))

    game = variant(Central, games.ConnectFour(), candidates=candidates)
    assert "drops the best move" in fault_in(game, seconds=0.7)


@settings(max_examples=60)
@given(graphs())
def test_hints_are_refused_exactly_when_the_oracle_disagrees(graph):
    reached = {0}
    for node, children in enumerate(graph.children):
        reached.update(children if node in reached else ())
    live = [node for node in reached if graph.children[node]]
    value = {node: oracle(graph, node)[0] for node in reached}
    hints = {
        "bounds": (lambda _, node: (-1, WIN), all(value[node] >= -1 for node in live)),
        "candidates": (
            lambda _, node: [0],
            all(oracle(graph, node)[1][0] == 0 for node in live),
        ),
        "key": (
            lambda _, node: node // 2,
            all(value[node] == value[node ^ 1] for node in live if node ^ 1 in live),
        ),
    }
    for name, (method, is_sound) in hints.items():
        game = variant(Graph, *vars(graph).values(), evaluate=None, **{name: method})
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", gs.GameWarning)
            if is_sound:
                check(game)
            else:
                assert f"`{name}`" in fault_in(game)


def open_lines(self, board):
    return sum(total * abs(total) for total in self.sums(board))


@pytest.mark.parametrize(
    ("base", "evaluate"), [(Noughts, open_lines), (Nim, lambda _, s: nim_value(s) / WIN)]
)
def test_an_evaluator_from_the_movers_side(base, evaluate):
    def for_the_mover(self, state):
        return evaluate(self, state) * (1 - 2 * self.to_move(state))

    check(variant(base, evaluate=evaluate), seconds=0.5)
    with pytest.warns(gs.GameWarning, match="from the mover's side") as caught:
        check(variant(base, evaluate=for_the_mover), seconds=0.5)
    assert caught[0].filename == check.__code__.co_filename


@pytest.mark.parametrize("prize", [1, 100])
def test_an_evaluator_that_outranks_a_small_win(prize):
    def outcome(_, state):
        return None if state[0] else prize if state[1] else -prize

    check(variant(Nim, outcome=outcome, evaluate=lambda _, s: prize * s[0] / 21))
    with pytest.warns(gs.GameWarning, match=f"can outrank a win.*±{prize} "):
        check(variant(Nim, outcome=outcome, evaluate=lambda _, s: prize * s[0] / 20))


def test_players_numbered_from_one():
    with pytest.warns(gs.GameWarning, match="players 1, 2 and never 0"):
        check(variant(Nim, to_move=lambda _, state: state[1] + 1))


def test_an_outcome_of_zero_for_a_game_that_goes_on():
    with pytest.warns(gs.GameWarning, match="must return None, not 0"):
        check(variant(Nim, outcome=lambda self, state: Nim.outcome(self, state) or 0))
