"""Best play from a state whose value was proved somewhere else."""

from gamesearch._portable.primitives import just_above
from gamesearch.engine.prover import Prover
from gamesearch.game import Move, State


def known_line(prover: Prover[State, Move], state: State, value: float) -> tuple[Move, ...]:
    """As `Prover.line`, for an open state. It raises `Stopped` if it cannot find a first move."""
    bracket = prover.bracket(state)
    bracket.low = bracket.high = value
    _, bracket.move = prover.test(state, value if bracket.maximising else just_above(value))
    return prover.line(state, bracket)
