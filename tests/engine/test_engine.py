"""The engine's limits, options and errors, and the faults that engines are known for."""

import threading
import time
from dataclasses import dataclass

import numpy as np
import pytest

import gamesearch as gs
from gamesearch.games import ConnectFour, TicTacToe
from tests.support.graphs import Graph, nested
from tests.support.wild_graphs import Pile, hinted_value

ENGINE = [gs.search, gs.solve]
FOUR = ConnectFour()


def first(searcher):
    """`deepen` and `analyze` as functions that return one result."""
    return lambda *arguments, **options: next(iter(searcher(*arguments, **options)))


ALL = [gs.search, gs.solve, first(gs.deepen), first(gs.analyze)]
NAMES = ["search", "solve", "deepen", "analyze"]


@pytest.mark.parametrize("searcher", ENGINE)
def test_known_traps(searcher):
    shared = [6, 9]
    game, *roots = nested(
        [[3], [3, 0]],
        [[5, shared], [shared], [7]],
        [(0, [1, 9]), 5],
        [[5, 0], [5]],
        [[0.1, 0.2], [0.2, 0.1000001]],
        [[1], [10**8]],
    )
    results = [searcher(game, root, table=gs.Table(1e-9)) for root in roots]
    expected = [(0, 3), (1, 9), (0, 9), (1, 5), (1, 0.1000001), (1, 10**8)]
    assert [(result.move, result.value) for result in results] == expected


@pytest.mark.parametrize("searcher", ENGINE)
def test_a_lost_game_is_drawn_out(searcher):
    game = TicTacToe()
    result = searcher(game, game.parse("XX.O....."), jit=False)
    assert (result.move, result.winner, result.plies) == (2, 0, 4)


@pytest.mark.parametrize("searcher", ENGINE)
def test_a_won_game_with_cycles_ends_when_it_said(searcher):
    game = Graph(((1, 2), (0,), (3,), (0, 4), ()), (0, 1, 1, 0, 1), (0, 0, 0, 0, gs.WIN))
    table, state = gs.Table(0.01), 0
    for plies in (3, 2, 1):
        result = searcher(game, state, table=table)
        assert result.plies == plies
        state = game.play(state, result.move)


@pytest.mark.parametrize("searcher", ENGINE)
def test_long_games(searcher):
    result = searcher(Pile(1500, most=1))
    assert (result.winner, result.plies, len(result.line)) == (1, 1500, 1500)
    result = searcher(Pile(1501, most=2))
    assert (result.move, result.plies, len(result.line)) == (1, 1001, 1001)
    with pytest.raises(gs.LimitError):
        searcher(Pile(10**6, most=1))


@pytest.mark.parametrize("searcher", ENGINE)
def test_a_line_too_long_to_give_does_not_cost_the_value(searcher):
    class Known(Pile):
        def bounds(self, state):
            value = gs.WIN - state[0] if sum(state) % 2 else gs.LOSS + state[0]
            return value, value

    result = searcher(Known(5001, most=1))
    assert (result.winner, result.plies, result.solved) == (0, 5001, True)


@pytest.mark.parametrize("searcher", ENGINE)
def test_an_endless_game_that_no_table_can_shrink_is_refused(searcher, monkeypatch):
    class Ring(Lists):
        def play(self, state, move):
            return [move[0] % 2]

        def moves(self, state):
            return ([number] for number in range(self.width))

    for module in ("solve.solver", "search.deepening"):
        monkeypatch.setattr(f"gamesearch.engine.{module}.ENDLESS_PLAY_NODES", 20_000)
    with pytest.raises(gs.LimitError):
        searcher(Ring(8))


def test_a_state_with_an_array_in_it_gets_a_table():
    class Held(Pile):
        def initial(self):
            return np.array(self.stones), 0

        def play(self, state, take):
            return np.array(state[0] - take), 1 - state[1]

    result = gs.solve(Held(61), nodes=5000)
    assert result.solved and result.stats.table_hits > 0


def test_a_limited_search_of_an_endless_game_gives_a_move():
    result = gs.search(Graph(((0,),), (0,), (1,)), nodes=10**6)
    assert (result.move, result.value, result.solved) == (0, 1, False)


@pytest.mark.parametrize("searcher", ALL, ids=NAMES)
@pytest.mark.parametrize("limit", [{"seconds": 0}, {"nodes": 0}, {"nodes": 1}], ids=str)
def test_with_no_time_there_is_still_a_move(searcher, limit, jit):
    result = searcher(FOUR, jit=jit, **limit)
    assert result.move in range(7) and not result.solved and result.winner is None


@pytest.mark.parametrize("searcher", ENGINE)
def test_a_finished_game_has_no_move(searcher):
    result = searcher(Pile(0), nodes=0)
    assert (result.move, result.value, result.solved, result.plies) == (None, gs.LOSS, True, 0)
    assert gs.analyze(Pile(0)) == gs.analyze(Pile(0), depth=2) == []


def test_pinned_node_count_of_solve():
    """A new count is no fault, but it should be meant: see what the benchmarks make of it."""
    result = gs.solve(FOUR, FOUR.parse("4453443322"))
    # BitBully scores this position -2, a loss at ply 40, and every move but the first column -16.
    assert (result.value, result.move, result.stats.nodes) == (gs.LOSS + 30, 0, 466_593)


def test_pinned_node_counts_of_search():
    shallow, deep = gs.search(FOUR, depth=5), gs.search(FOUR, depth=12)
    assert (shallow.value, shallow.stats.nodes) == (hinted_value(FOUR, FOUR.initial(), 5), 480)
    plain = gs.search(FOUR, depth=12, without=["table", "null_windows", "aspiration"])
    assert (deep.value, deep.stats.nodes) == (plain.value, 36_510)


@pytest.mark.parametrize(("moves", "depth"), [("", 6), ("4453", 6), ("445344332", 7)])
def test_with_only_a_depth_some_passes_are_left_out(moves, depth, jit):
    state = FOUR.parse(moves) if moves else FOUR.initial()
    direct = gs.search(FOUR, state, depth=depth, jit=jit)
    *passes, last = gs.deepen(FOUR, state, depth=depth, jit=jit)
    assert [each.depth for each in passes] == list(range(1, depth))
    assert direct.value == last.value
    assert direct.depth == len(direct.line) == depth and direct.stats != last.stats
    assert gs.search(FOUR, state, depth=depth, seconds=60, jit=jit) == last


@pytest.mark.parametrize("searcher", ENGINE)
def test_nodes_is_repeatable(searcher, jit):
    one, other = (searcher(FOUR, nodes=3000, jit=jit) for _ in range(2))
    assert one == other and one.stats.nodes == 3000


@pytest.mark.parametrize("searcher", ENGINE)
@pytest.mark.parametrize(("compiled", "threads"), [(False, 1), (True, 1), (True, 2)])
def test_stop_works_from_another_thread(searcher, compiled, threads):
    stop, running, before = threading.Event(), threading.Event(), threading.active_count()
    stopper = threading.Thread(target=lambda: running.wait() and stop.set())
    stopper.start()
    options = {"progress": lambda _: running.set(), "threads": threads, "jit": compiled}
    result = searcher(FOUR, stop=stop, **options)
    stopper.join()
    assert result.move in range(7) and not result.solved
    assert threading.active_count() == before


def test_progress_fires_during_a_long_iteration():
    stop, seen = threading.Event(), []

    def slow(state):
        time.sleep(0.04)
        return 0

    def progress(result):
        seen.append(result)
        stop.set()

    gs.search(FOUR, evaluate=slow, progress=progress, stop=stop, jit=False)
    assert seen[0].depth == 0 and seen[0].move in range(7) and seen[0].stats.nodes > 1


@pytest.mark.parametrize("searcher", ENGINE)
def test_an_interrupt_stops_every_thread(searcher):
    def interrupt(result):
        if result.stats.nodes > 100_000:
            raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        searcher(FOUR, progress=interrupt, threads=2)
    assert threading.active_count() == before


def test_threads_on_a_crowded_table_change_no_value():
    state = FOUR.parse("444333552")
    alone = gs.solve(FOUR, state)
    assert gs.solve(FOUR, state, threads=4, table=gs.Table(0.05)).value == alone.value
    alone = gs.search(FOUR, depth=12)
    assert gs.search(FOUR, depth=12, threads=4, table=gs.Table(0.01)).value == alone.value


def test_threads_that_cannot_help_are_said_not_to():
    with pytest.warns(RuntimeWarning, match="does not help on the Python path") as caught:
        assert gs.solve(Pile(), threads=2) == gs.solve(Pile())
    assert caught[0].filename == __file__
    with pytest.warns(RuntimeWarning, match="repeatable"):
        assert gs.search(FOUR, nodes=5000, threads=2) == gs.search(FOUR, nodes=5000)


def test_an_evaluator_that_raises_leaves_the_table_good():
    calls = []

    def evaluate(state):
        calls.append(state)
        if len(calls) % 97 == 0 and len(calls) < 300:
            raise ZeroDivisionError
        return FOUR.evaluate(state)

    options = {"depth": 5, "evaluate": evaluate, "table": gs.Table(1), "jit": False}
    for _ in range(3):
        with pytest.raises(ZeroDivisionError):
            gs.search(FOUR, **options)
    assert gs.search(FOUR, **options).value == gs.search(FOUR, depth=5, jit=False).value


def test_deepen_survives_what_the_caller_does_to_its_table():
    table, values = gs.Table(1), []
    for result in gs.deepen(FOUR, depth=5, table=table, jit=False):
        values.append(result.value)
        table.clear()
        gs.search(FOUR, FOUR.parse("1"), depth=2, table=table, jit=False)
    assert values == [result.value for result in gs.deepen(FOUR, depth=5, jit=False)]


def test_quiescence_sees_the_recapture_and_invents_no_win():
    class Noisy(Graph):
        def noisy_moves(self, node):
            return self.moves(node)[:1]

    # Move 0 looks better until the reply, and the reply to move 1 would lose but need not be made.
    game = Noisy(((1, 2), (3,), (4, 3), (), ()), (0, 1, 1, 0, 0), (0, 9, 2, -5, gs.WIN))
    result = gs.search(game, depth=1)
    assert (result.move, result.value, result.winner) == (1, 2, None)
    endless = Noisy(((0,),), (0,), (1,))
    assert gs.search(endless, depth=1).stats.nodes < 40


@dataclass
class Lists:
    """States and moves that cannot be hashed, and more moves than any buffer starts with."""

    width: int

    def initial(self):
        return []

    def to_move(self, state):
        return len(state)

    def moves(self, state):
        return ([number] for number in range(2 if state else self.width))

    def priority(self, state, move):
        return move[0] * 7919 % 1000

    def play(self, state, move):
        return state + move

    def outcome(self, state):
        return -abs(state[0] - 700) - state[1] if len(state) == 2 else None


@pytest.mark.parametrize("searcher", ENGINE)
def test_unhashable_states_and_long_lists_of_moves(searcher):
    result = searcher(Lists(1000))
    assert (result.line, result.value) == (([700], [1]), -1)
    assert searcher(Lists(3), table=gs.Table(1)).value == -699


@pytest.mark.parametrize("searcher", [gs.search, gs.solve, gs.analyze])
@pytest.mark.parametrize(
    ("member", "method", "message"),
    [
        ("moves", lambda self, state: [1] * (state[0] == 10), "`moves` gives no move"),
        ("candidates", lambda self, state: [], "`candidates` gives no move"),
        ("candidates", lambda self, state: [1] * (state[0] == 10), "`candidates` gives no move"),
        ("outcome", lambda self, state: None if state[0] == 10 else float("nan"), "`outcome`"),
        ("to_move", lambda self, state: gs.CHANCE, "chance"),
        ("priority", lambda self, state, move: (move, 1), "`priority`"),
        ("bounds", lambda self, state: (1, -1), "`bounds`"),
        ("bounds", lambda self, state: (float("nan"), 1), "`bounds`"),
    ],
)
def test_broken_rules_are_named(searcher, member, method, message):
    with pytest.raises(gs.GameError, match=message):
        searcher(type("Broken", (Pile,), {member: method})())


def test_bounds_that_contradict_the_search_are_named():
    class Wrong(Graph):
        def bounds(self, node):
            return -9, 3

    with pytest.raises(gs.GameError, match="at least 5 and at most 3"):
        gs.solve(Wrong(((1,), (2,), ()), (0, 1, 0), (0, 0, 5)))


@pytest.mark.parametrize("searcher", [gs.search, gs.deepen, gs.solve, gs.analyze])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("seconds", -1),
        ("seconds", float("nan")),
        ("nodes", 1.5),
        ("stop", True),
        ("progress", 3),
        ("table", 64),
        ("threads", 0),
        ("threads", 10**6),
        ("jit", "yes"),
        ("without", ["luck"]),
    ],
)
def test_a_bad_option_is_named(searcher, name, value):
    with pytest.raises(gs.OptionError, match=name):
        searcher(Pile(), **{name: value})
