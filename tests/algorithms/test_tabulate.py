import enum
import itertools
import pickle
import threading
from dataclasses import astuple, dataclass
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch import LOSS, WIN
from gamesearch.games import ConnectFour, TicTacToe
from tests.support.graphs import Graph, oracle, winners
from tests.support.wild_graphs import (
    LOOPS,
    Disguised,
    Pile,
    cyclic_graph,
    endless_values,
    reachable,
)


@given(data=st.data())
def test_values_and_lines_on_graphs_with_cycles(jit, data):
    game = LOOPS if jit else cyclic_graph(data.draw(st.integers(0, 10**6)), 14)
    root = data.draw(st.integers(0, len(game.children) - 1))
    truth = endless_values(game, root)
    tablebase = gs.tabulate(game, root, jit=jit)
    assert len(tablebase) == len(truth)
    for state, value in truth.items():
        result = tablebase[state]
        assert result.value == tablebase.value(state) == value and result.solved
        assert result.winner in winners(game, value)
        assert (result.move is None) == (game.outcome(state) is not None)
        for move in result.line:
            state = game.play(state, move)
        if abs(value) > 10**9:
            assert len(result.line) == result.plies
            assert game.outcome(state) == (WIN if value > 0 else LOSS)
        else:
            assert (game.outcome(state) or 0) == value


@given(seed=st.integers(0, 10**6), rng=st.randoms())
def test_the_winner_gets_there_against_any_defence(seed, rng):
    game = cyclic_graph(seed, 14)
    tablebase, state = gs.tabulate(game), 0
    first = tablebase[state]
    if first.winner is None:
        return
    for _ in range(first.plies or 14 * 14):
        if game.outcome(state) is None:
            winners_turn = min(game.to_move(state), 1) == first.winner
            move = tablebase[state].move if winners_turn else rng.choice(game.moves(state))
            state = game.play(state, move)
    assert game.outcome(state) / first.value >= 1


def test_a_repetition_is_not_scored_on_one_path_and_reused_on_another():
    # R → A, C;  A → B, -1;  B → A;  C → B.
    game = Graph(((1, 3), (2, 4), (1,), (2,), ()), (0, 1, 0, 1, 0), (0, 0, 0, 0, -1))
    assert gs.tabulate(game)[0].value == -1


def test_tic_tac_toe(jit):
    game = TicTacToe()
    tablebase = gs.tabulate(game, jit=jit)
    assert len(tablebase) == 5478
    assert tablebase.stats == gs.Stats(nodes=5478, leaves=958)
    assert tablebase.nbytes < 20 * len(tablebase)
    truth = endless_values(game, game.initial())
    assert {state: tablebase.value(state) for state in truth} == truth
    assert len(tablebase[game.initial()].line) == 9


def test_symmetry_folds_states_yet_moves_are_for_the_state_asked():
    game = TicTacToe(symmetry=True)
    tablebase = gs.tabulate(game, jit=False)
    assert len(tablebase) == 765
    for state in sorted(reachable(game, gs.replay(game, "9 6"))):
        result = tablebase[state]
        assert (result.value, result.line) == oracle(game, state)


def test_a_game_far_longer_than_a_search_can_follow():
    result = gs.tabulate(Pile(5001, most=1))[5001, 0]
    assert (result.winner, result.plies, len(result.line)) == (0, 5001, 5001)


def test_the_searchers_point_here_on_a_cycle():
    game = Graph(((0, 1), ()), (0, 0), (0, LOSS))
    with pytest.raises(gs.LimitError, match="tabulate"):
        gs.alphabeta(game)
    assert (gs.tabulate(game)[0].value, gs.tabulate(game)[0].line) == (0, (0,))


@pytest.mark.parametrize(
    "key",
    [
        str,
        lambda state: frozenset({state[0], -1 - state[1]}),
        lambda state: (1 << 3 * state[0]) + state[1] * 3,
        lambda state: (0,) * state[0] + (state[1],),
        lambda state: (0x6B3D_A91C << 32) + state[0] * 2 if state[1] else str(state),
        lambda state: np.array(state),
        lambda state: ("pile", np.array(state)),
        lambda state: complex(*state),
    ],
)
def test_keys_of_any_kind(key):
    truth = endless_values(Pile(30), (30, 0))
    tablebase = gs.tabulate(Disguised(Pile(30), key))
    assert len(tablebase) == len(truth)
    assert {state: tablebase[state].value for state in truth} == truth
    assert (31, 0) not in tablebase


def test_a_state_that_it_does_not_hold():
    tablebase = pickle.loads(pickle.dumps(gs.tabulate(Pile())))
    assert (10, 0) in tablebase and (10, 1) not in tablebase and "pile" not in tablebase
    for error in KeyError, gs.GameSearchError:
        with pytest.raises(error, match=r"^The tablebase does not hold the state \(11, 0\)"):
            tablebase[11, 0]


def test_unhashable_keys():
    with pytest.raises(gs.GameError, match="`key"):
        gs.tabulate(Disguised(Pile(), list))


def test_a_key_that_folds_too_much():
    game = Graph(((1, 2), (3,), (4,), (), ()), (0, 1, 1, 0, 0), (0, 0, 0, 1, 2))
    tablebase = gs.tabulate(Disguised(game, lambda node: 1 if node == 2 else node))
    with pytest.raises(gs.GameError, match="`key` gives one key to states that differ"):
        tablebase[2]


@pytest.mark.parametrize("key", [lambda node: node % 3, lambda node: str(min(node, 2))])
def test_a_key_need_not_tell_finished_states_from_others(key):
    game = Graph(((3, 1, 2), (4, 5), (5, 6), (), (), (), ()), (0, 1, 1) + (0,) * 4, range(7))
    tablebase = gs.tabulate(Disguised(game, key))
    assert len(tablebase) == 3
    for node in range(7):
        assert (tablebase[node].value, tablebase[node].line) == oracle(game, node)


def test_exact_key_stands_in_for_a_key_that_folds_more_than_symmetries(tmp_path):
    game = Disguised(Pile(), lambda state: (state[0] % 4, state[1]))
    game.exact_key = tuple
    gs.tabulate(game).save(tmp_path / "saved")
    game.key = str
    tablebase, truth = gs.Tablebase.load(tmp_path / "saved", game), endless_values(game, (10, 0))
    assert {state: tablebase[state].value for state in truth} == truth


def test_connect_four_has_no_holes():
    game = ConnectFour(4, 3)
    tablebase, truth = gs.tabulate(game, jit=False), endless_values(game, game.initial())
    assert len(tablebase) == len(truth)
    assert {state: tablebase.value(state) for state in truth} == truth


def test_the_limit_on_states(jit):
    assert len(gs.tabulate(TicTacToe(), max_states=5478, jit=jit)) == 5478
    with pytest.raises(gs.LimitError, match=r"more than 5,477 states.*max_states"):
        gs.tabulate(TicTacToe(), max_states=5477, jit=jit)
    with pytest.raises(gs.OptionError, match="max_states"):
        gs.tabulate(TicTacToe(), max_states=0)


def test_progress_and_stop(jit):
    reports = []
    gs.tabulate(TicTacToe(), progress=reports.append, jit=jit)
    assert reports[0].stage == "finding"
    assert (reports[-1].stage, reports[-1].states, reports[-1].done) == ("solving", 5478, 5478)
    stop = threading.Event()
    stop.set()
    with pytest.raises(gs.LimitError, match="stopped"):
        gs.tabulate(TicTacToe(), stop=stop, jit=jit)


def test_a_state_with_no_moves():
    with pytest.raises(gs.GameError, match="no move"):
        gs.tabulate(Pile(most=0))


def test_many_roots(jit):
    roots = range(0, len(LOOPS.children), 5)
    truth = {}
    for root in roots:
        truth |= endless_values(LOOPS, root)
    tablebase = gs.tabulate(LOOPS, roots=(root for root in roots), jit=jit)
    assert len(tablebase) == tablebase.stats.nodes == len(truth)
    assert {state: tablebase.value(state) for state in truth} == truth


def test_no_root_is_lost_when_a_late_one_needs_another_route():
    class Countdown(Pile):
        def outcome(self, state):
            return None if state[0] % 10 else WIN if state[1] == 1 else LOSS

        def moves(self, state):
            return range(1, 2)

    roots = [(5, 0), (3, 0), (15, 1), (10**30 + 2, 0), (21, 0)]
    tablebase = gs.tabulate(Countdown(), roots=iter(roots), jit=True)
    assert tablebase.stats.route == "object" and len(tablebase) == 6 + 6 + 3 + 2
    values = [WIN - 5, WIN - 3, LOSS + 5, LOSS + 2, WIN - 1]
    assert [tablebase.value(root) for root in roots] == values


def test_bad_roots():
    def one_board():
        board = [0, 0]
        for board[0] in range(1, 5):
            yield board

    for options, message in [
        ({"roots": []}, "no states"),
        ({"roots": 3}, "iterable of states"),
        ({"roots": [(3, 0)], "state": (4, 0)}, "not both"),
        ({"roots": one_board()}, "Yield a copy"),
    ]:
        with pytest.raises(gs.OptionError, match=message):
            gs.tabulate(Disguised(Pile(), tuple), **options)


def test_roots_that_add_nothing_can_be_stopped(jit):
    stop = threading.Event()

    def for_ever():
        for count in itertools.count():
            if count == 100:
                stop.set()
            yield 0

    with pytest.raises(gs.LimitError, match="stopped"):
        gs.tabulate(LOOPS, roots=for_ever(), stop=stop, jit=jit)


class Side(enum.IntEnum):
    FIRST = 0
    SECOND = 1


class Turn(NamedTuple):
    stones: int
    player: int


@dataclass
class Heap:
    stones: int
    player: int


class Dressed:
    """`Pile`, with its states in another form."""

    def __init__(self, dress, undress):
        pile = Pile()
        self.initial = lambda: dress(*pile.initial())
        self.to_move = lambda state: pile.to_move(undress(state))
        self.moves = lambda state: pile.moves(undress(state))
        self.play = lambda state, move: dress(*pile.play(undress(state), move))
        self.outcome = lambda state: pile.outcome(undress(state))


FORMS = {
    "named": (Turn, tuple),
    "enum": (lambda n, p: (n, Side(p)), tuple),
    "bool": (lambda n, p: (float(n), p == 1, "pile"), lambda s: (int(s[0]), int(s[1]))),
    "array": (lambda *state: np.array(state, np.int8), lambda s: tuple(s.tolist())),
    "array and text": (
        lambda n, p: (np.array([n]), "ab"[p]),
        lambda s: (int(s[0][0]), "ab".find(s[1])),
    ),
    "set": (lambda n, p: frozenset({Turn(n, p)}), lambda s: tuple(*s)),
    "growing": (lambda n, p: (Turn(0, p),) * (n + 1), lambda s: (len(s) - 1, s[0].player)),
    "two classes": (lambda n, p: Turn(n, p) if p else (n, p), tuple),
    "list": (lambda *state: list(state), tuple),
    "object": (Heap, astuple),
}


@pytest.mark.parametrize("form", FORMS)
def test_iteration_gives_the_states_with_their_own_classes(form, tmp_path):
    dress, _ = FORMS[form]
    game, roots = Dressed(*FORMS[form]), [(10, 0), (12, 1)]
    states = reachable(Pile(), roots[0]) | reachable(Pile(), roots[1])
    wanted = sorted(repr(dress(*state)) for state in states)
    tablebase = gs.tabulate(game, roots=itertools.starmap(dress, roots))
    assert sorted(map(repr, tablebase)) == wanted
    assert all(state in tablebase for state in tablebase)
    if form not in ("list", "object"):
        tablebase.save(tmp_path / "saved")
        given = {"roots": itertools.starmap(dress, roots)} if form == "two classes" else {}
        assert sorted(map(repr, gs.Tablebase.load(tmp_path / "saved", game, **given))) == wanted


def test_iteration_with_a_key_of_the_games_own(jit, tmp_path):
    game, path = TicTacToe(symmetry=True), tmp_path / "saved"
    gs.tabulate(game, jit=jit).save(path)
    keys = sorted({game.key(state) for state in reachable(game, game.initial())})
    assert sorted(map(game.key, gs.Tablebase.load(path, game))) == keys

    roots = [gs.replay(game, "1 2 3"), gs.replay(game, "5 1")]
    keys = sorted({game.key(state) for root in roots for state in reachable(game, root)})
    tablebase = gs.tabulate(game, roots=roots, jit=jit)
    assert sorted(map(game.key, pickle.loads(pickle.dumps(tablebase)))) == keys
    tablebase.save(path)
    assert sorted(map(game.key, gs.Tablebase.load(path, game, roots=roots))) == keys
    with pytest.raises(gs.GameSearchError, match=r"reaches 0 of the .*`roots=`"):
        list(gs.Tablebase.load(path, game))


def test_iteration_after_many_roots():
    tablebase = gs.tabulate(Pile(), roots=((stones, 0) for stones in range(1500)))
    assert set(tablebase) == {(n, p) for n in range(1500) for p in (0, 1)} - {(1499, 1)}


@pytest.mark.parametrize("outcome", [0, WIN])
def test_a_finished_state_does_not_answer_for_another_with_its_key(outcome, tmp_path):
    graph = Graph(((1,), (), (3,), ()), (0, 0, 0, 0), (0, outcome, 0, LOSS))
    game = Disguised(graph, lambda node: 1 if node == 2 else node)
    gs.tabulate(game).save(tmp_path / "saved")
    tablebase = gs.Tablebase.load(tmp_path / "saved", game)
    assert tablebase.value(1) == outcome and 2 not in tablebase
