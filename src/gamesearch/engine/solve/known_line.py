"""Best play from a state whose value was proved somewhere else."""

from gamesearch.engine.solve.solver import Solver
from gamesearch.game import Move, State
from gamesearch.kernel.primitives import just_above


def known_line(solver: Solver[State, Move], state: State, value: float) -> tuple[Move, ...]:
    """As `Solver.line`, for an open state. It raises `Stopped` if it cannot find a first move."""
    interval = solver.interval(state)
    interval.low = interval.high = value
    _, interval.move = solver.test(state, value if interval.maximising else just_above(value))
    return solver.line(state, interval)
