"""Monte Carlo tree search. This file checks the options; the algorithm is in `uct.py`."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from threading import Event
from time import perf_counter

from gamesearch import options
from gamesearch.algorithms.mcts.result import MctsResult, MoveStats, read_result
from gamesearch.algorithms.mcts.sampler import Sampler
from gamesearch.algorithms.mcts.tree import ROOT, UctTree
from gamesearch.algorithms.mcts.uct import grow_tree
from gamesearch.errors import OptionError
from gamesearch.game import Game, Move, State
from gamesearch.kernel.rules import Evaluator
from gamesearch.runtime.job import Job
from gamesearch.runtime.limits import NO_NODE_LIMIT, Limits, Stopped
from gamesearch.runtime.restart import restartable
from gamesearch.runtime.time_control import Budget, Clock
from gamesearch.table.table import check_megabytes

__all__ = ["DICE", "LOSS", "MAXIMISER", "WIN", "MctsResult", "MoveStats", "Rules", "mcts"]

_DEFAULT_PLAYOUTS = 10_000
_DEFAULT_PLAYOUT_PLIES = 1000
_STEPS_TO_A_MOVE = 4
"""A change of the best move is half forgotten in one such step of the usual time."""


@restartable
def mcts(
    game: Game[State, Move],
    state: State | None = None,
    *,
    playouts: int | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    stop: Event | None = None,
    progress: Callable[[MctsResult[Move]], object] | None = None,
    clock: Clock | None = None,
    seed: int | None = 0,
    evaluate: Evaluator[State] | None = None,
    exploration: float = 1.0,
    playout_plies: int | None = None,
    megabytes: float = 256,
    jit: bool | None = None,
) -> MctsResult[Move]:
    """The move that random playouts favour. It needs no evaluator, and it handles chance.

    It ends at the first limit (10,000 playouts if there is none), or once the game is solved.
    Given a `clock`, it chooses how much of that time to spend.
    A playout that lasts `playout_plies` is a draw. With `evaluate`, it is scored by that instead,
    and `playout_plies` is 0 unless given. Once the tree fills `megabytes` it stops growing, and
    the playouts go on. `exploration` is UCT's constant for results that range from -1 to 1.
    """
    limits = Limits(seconds, nodes, stop, progress, clock)
    if playouts is None:
        has_limit = any(each is not None for each in (seconds, nodes, stop, clock))
        playouts = NO_NODE_LIMIT if has_limit else _DEFAULT_PLAYOUTS
    if playout_plies is None:
        playout_plies = _DEFAULT_PLAYOUT_PLIES if evaluate is None else 0
    playouts = min(options.whole_number("playouts", playouts, 0), NO_NODE_LIMIT)
    playout_plies = min(options.whole_number("playout_plies", playout_plies, 0), NO_NODE_LIMIT)
    seed = None if seed is None else options.whole_number("seed", seed, 0)
    if options.number("exploration", exploration, 0) == inf:
        raise OptionError("exploration must be finite")
    check_megabytes(megabytes)

    estimating = evaluate is not None
    with Job(game, state, evaluate=evaluate, estimating=estimating, limits=limits, jit=jit) as job:
        search = job.new(Sampler, seed)
        search.tree = job.runner.new(UctTree, options.number("megabytes", megabytes))
        search.exploration, search.playout_plies = float(exploration), playout_plies

        def result() -> MctsResult[Move]:
            return job.with_true_winner(read_result(job, search.tree))

        if (outcome := game.outcome(job.state)) is not None:
            search.nodes = 1
            search.tree.low[ROOT] = search.final_value(job.state, outcome, 0)
            return result()
        limits.best_so_far = result
        if limits.budget:
            limits.is_time_to_move = partial(_is_time_to_move, search.tree, limits, limits.budget)
        try:
            with suppress(Stopped):
                job.run(grow_tree, search, job.state, playouts)
        finally:
            # A cycle would keep the tree until the next collection.
            limits.best_so_far = limits.is_time_to_move = None
        final = result()
    if progress:
        progress(final)
    return final


def _is_time_to_move(tree: UctTree, limits: Limits, budget: Budget) -> bool:
    """Whether the time is spent, or no other move could catch up with the most visited in it."""
    children = sorted(tree.children(ROOT), key=tree.visits.__getitem__, reverse=True)
    if len(children) < 2 or not tree.visits[ROOT]:
        return len(children) == 1
    spent = perf_counter() - limits.started
    budget.note_best(children[0], _STEPS_TO_A_MOVE * spent / budget.usual)
    lead = tree.visits[children[0]] - tree.visits[children[1]]
    return bool(lead * spent >= tree.visits[ROOT] * (budget.wanted - spent))
