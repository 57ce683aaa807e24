"""Searching on a clock. Time is faked: it passes only when the game plays a move."""

import pytest

import gamesearch as gs
from gamesearch.games import ConnectFour
from gamesearch.runtime.time_control import Budget
from tests.support.graphs import Graph
from tests.support.wild_graphs import Pile

TICK = 1e-4
on_a_clock = pytest.mark.parametrize("searcher", [gs.search, gs.mcts])


class Time:
    now = 100.0

    def __call__(self):
        return self.now

    def slowing(self, game):
        """The same game, with a `play` that takes a tick."""

        def play(slow, state, move):
            self.now += TICK
            return type(game).play(slow, state, move)

        slow = object.__new__(type("Slow", (type(game),), {"play": play, "jit": False}))
        vars(slow).update(vars(game))
        return slow


@pytest.fixture
def time(monkeypatch):
    fake = Time()
    for module in "runtime.limits", "runtime.job", "runtime.counters", "engine.search.pace":
        monkeypatch.setattr(f"gamesearch.{module}.clock", fake)
    monkeypatch.setattr("gamesearch.algorithms.mcts.perf_counter", fake)
    return fake


@on_a_clock
@pytest.mark.parametrize(
    "control", [(3, 0, None), (0.2, 0.05, None), (1, 0, 8), (0.5, 0, 1)], ids=str
)
def test_the_flag_never_falls_and_the_time_is_used(searcher, control, time):
    game, (period, increment, moves) = time.slowing(Pile(10**6, 5)), control
    remaining, granted, started = period, period, time.now
    for move in range(24 if moves != 1 else 3):
        before, to_go = time.now, moves and moves - move % moves
        assert searcher(game, clock=gs.Clock(remaining, increment, to_go), **quick(searcher)).move
        remaining -= time.now - before
        assert remaining > 0
        more = increment + (period if to_go == 1 else 0)
        remaining, granted = remaining + more, granted + more
    assert time.now - started > granted / 5


def quick(searcher):
    return {"playout_plies": 5} if searcher is gs.mcts else {}


@on_a_clock
def test_an_only_move_is_made_at_once(searcher, time):
    game = time.slowing(Graph(((1,), (1, 1, 1)), (0, 1), (0, 0)))
    result = searcher(game, clock=gs.Clock(60), **quick(searcher))
    assert result.move == 0 and result.stats.seconds < 0.02


def test_no_pass_is_begun_only_to_be_thrown_away(time):
    game, wasted = time.slowing(ConnectFour()), []
    for remaining in 1, 2, 3, 5, 8, 13:
        passes = []
        result = gs.search(game, clock=gs.Clock(remaining), progress=passes.append)
        finished = next(each for each in passes if each.depth == result.depth)
        wasted.append(result.stats.nodes - finished.stats.nodes)
    assert wasted == [0] * 6


def test_it_thinks_longer_while_the_best_move_keeps_changing(time):
    class Tree(Pile):
        def initial(self):
            return ()

        def to_move(self, line):
            return len(line) % 2

        def moves(self, line):
            return range(3)

        def play(self, line, move):
            return (*line, move)

        def outcome(self, line):
            return None

    def steady(line):
        return line[0] == 0

    def wavering(line):
        return line[0] == len(line) % 2

    def seconds(evaluate):
        clocks = map(gs.Clock, (2, 3, 4, 5))
        return sum(gs.search(game, clock=each, evaluate=evaluate).stats.seconds for each in clocks)

    game = time.slowing(Tree())
    assert seconds(wavering) > 1.5 * seconds(steady)


@on_a_clock
def test_other_limits_still_hold_and_no_time_still_gives_a_move(searcher, jit):
    game = ConnectFour()
    assert searcher(game, clock=gs.Clock(1e6), nodes=500, jit=jit).stats.nodes == 500
    assert searcher(game, clock=gs.Clock(0), jit=jit).move in range(7)


def test_an_increment_is_not_spent_before_it_comes():
    assert Budget(gs.Clock(0.2, 60)).most < 0.1


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ((-1,), "remaining"),
        (("5",), "remaining"),
        ((1, float("inf")), "increment"),
        ((1, 0, 0), "moves_to_go"),
    ],
)
def test_a_clock_that_makes_no_sense_is_refused(arguments, name):
    with pytest.raises(gs.OptionError, match=name):
        gs.Clock(*arguments)


@on_a_clock
def test_a_number_is_not_a_clock(searcher):
    with pytest.raises(gs.OptionError, match=r"clock must be a gamesearch\.Clock"):
        searcher(Pile(), clock=60)
