"""Counting lines of play, the usual check of a move generator."""

from gamesearch import options
from gamesearch.game import CHANCE, Game, Move, State
from gamesearch.kernel.rules import Rules
from gamesearch.runtime.counters import Counters
from gamesearch.runtime.job import Job
from gamesearch.runtime.restart import restartable
from gamesearch.score import MAX_PLY


@restartable
def perft(
    game: Game[State, Move], depth: int, state: State | None = None, *, jit: bool | None = None
) -> int:
    """The number of lines of exactly `depth` plies. A chance event counts as a ply."""
    depth = min(options.whole_number("depth", depth, 0), MAX_PLY + 1)
    with Job(game, state, jit=jit) as job:
        lines: int = job.run(count_lines, job.new(Counters), job.state, depth, 0)
        return lines


def count_lines(
    game: Rules[State, Move], meter: Counters, state: State, depth: int, ply: int
) -> int:
    if ply == depth:
        return 1
    meter.count_node()
    if game.outcome(state) is not None:
        return 0
    if ply == MAX_PLY:
        meter.line_too_long()
    lines = moves = 0
    if game.has_chances and game.to_move(state) == CHANCE:
        for event, _ in game.chances(state):
            lines += count_lines(game, meter, game.play(state, event), depth, ply + 1)
            moves += 1
    else:
        for move in game.moves(state):
            lines += count_lines(game, meter, game.play(state, move), depth, ply + 1)
            moves += 1
    if moves == 0:
        meter.no_moves(state)
    return lines
