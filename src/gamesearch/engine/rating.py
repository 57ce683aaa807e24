"""Rating each legal move, whatever searcher does the work."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from gamesearch.game import Game, Move, State, legal_moves
from gamesearch.result import Result, Stats, value_to

Depth = TypeVar("Depth")


def rate_moves(
    game: Game[State, Move],
    state: State,
    rate: Callable[[Move, Depth, list[Result[Move]]], Result[Move]],
    depths: Iterable[Depth],
) -> Iterator[list[Result[Move]]]:
    """For each depth, a result for each legal move, best first. It ends when all are solved.

    `rate(move, depth, earlier)` gives one result. `earlier` has that move's results so far.
    """
    moves = legal_moves(game, state)
    histories: list[list[Result[Move]]] = [[] for _ in moves]
    for depth in depths:
        for move, earlier in zip(moves, histories, strict=True):
            earlier.append(rate(move, depth, earlier))
        results = [history[-1] for history in histories]
        player = int(game.to_move(state))
        yield sorted(results, key=lambda result: value_to(result, player), reverse=True)
        if all(result.solved for result in results):
            return


def with_stats(results: Iterable[Result[Move]], stats: Stats) -> list[Result[Move]]:
    """Each move's result reports the work that was done for all the moves."""
    return [replace(result, stats=stats) for result in results]
