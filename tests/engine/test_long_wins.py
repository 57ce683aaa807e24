"""`solve` with cycles finds a long win, whatever its table, hints and threads."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import gamesearch as gs

LENGTH = 40
PLIES = 2 * LENGTH - 1


class Corridor:
    """Player 0 waits, or steps either way, and wins at the far end. Player 1 can only pass."""

    def initial(self):
        return 0, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return [0] if state[1] else [0, -1, 1]

    def play(self, state, step):
        return max(0, state[0] + step), 1 - state[1]

    def outcome(self, state):
        return gs.WIN if state[0] == LENGTH else None


class BoundedCorridor(Corridor):
    """A win takes at least a ply for each step."""

    def bounds(self, state):
        return gs.LOSS, gs.WIN - (LENGTH - state[0])


class ClosedCorridor(Corridor):
    def play(self, state, step):
        return min(max(0, state[0] + step), 3), 1 - state[1]


EARLIER_CALLS = {
    "stopped": lambda game, **options: gs.solve(game, nodes=7000, **options),
    "nearer": lambda game, **options: gs.solve(game, (10, 0), **options),
    "search": lambda game, **options: gs.search(game, depth=70, **options),
}


@pytest.mark.parametrize("jit", [False, True])
@pytest.mark.parametrize("earlier", EARLIER_CALLS)
def test_a_table_that_was_used_before_hides_no_win(earlier, jit):
    game, table = Corridor(), gs.Table(1)
    EARLIER_CALLS[earlier](game, table=table, jit=jit)
    result = gs.solve(game, table=table, jit=jit)
    assert (result.solved, result.plies, result.move) == (True, PLIES, 1)


def test_bounds_that_rule_out_a_quick_win_hide_no_slow_one():
    assert gs.solve(BoundedCorridor()).plies == PLIES


def test_threads_go_on_after_an_endless_line():
    for _ in range(20):  # Any of the threads may be the one that meets the line.
        assert gs.solve(Corridor(), threads=2, jit=True).plies == PLIES


def test_the_callers_own_work_is_counted_with_an_executor():
    with ThreadPoolExecutor(1) as executor:
        result = gs.solve(Corridor(), executor=executor)
    assert result.plies == PLIES < result.stats.nodes


def test_a_draw_is_still_given_up_with_a_used_table():
    game, table = ClosedCorridor(), gs.Table(1)
    for _ in range(2):
        with pytest.raises(gs.LimitError, match="tabulate"):
            gs.solve(game, table=table)
