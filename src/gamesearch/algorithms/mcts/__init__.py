"""Monte Carlo tree search. This file checks the options; `uct.py` and `puct.py` do the search."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from threading import Event
from time import perf_counter
from typing import Any

from gamesearch import options
from gamesearch.algorithms.mcts.batch import Batch
from gamesearch.algorithms.mcts.kept_tree import SHARE_OF_MEMORY, MctsTree, Reuse
from gamesearch.algorithms.mcts.network import Network
from gamesearch.algorithms.mcts.payoffs import PayoffBatch, PayoffSampler, PayoffTree
from gamesearch.algorithms.mcts.puct import grow_tree_by_network
from gamesearch.algorithms.mcts.result import MctsResult, MoveStats, read_result, with_drawn_move
from gamesearch.algorithms.mcts.sampler import Sampler
from gamesearch.algorithms.mcts.tree import COLUMNS, PENDING, ROOT, UctTree
from gamesearch.algorithms.mcts.uct import grow_tree
from gamesearch.errors import OptionError
from gamesearch.game import Game, Move, State
from gamesearch.kernel.runner import Kernel
from gamesearch.runtime.extras import extras_of
from gamesearch.runtime.job import Job
from gamesearch.runtime.limits import NO_NODE_LIMIT, Limits, Stopped
from gamesearch.runtime.restart import restartable
from gamesearch.runtime.time_control import Budget, Clock
from gamesearch.table.table import check_megabytes

__all__ = ["MctsResult", "MctsTree", "MoveStats", "mcts"]

_LARGEST_BATCH = 1 << 24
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
    evaluate: Callable[[State], float | Sequence[float]] | None = None,
    exploration: float = 1.0,
    playout_plies: int | None = None,
    megabytes: float = 256,
    network: Network[State, Move] | None = None,
    batch: int | None = None,
    noise: float = 0.0,
    noise_alpha: float | None = None,
    temperature: float = 0.0,
    tree: MctsTree | None = None,
    jit: bool | None = None,
) -> MctsResult[Move]:
    """The move that random playouts favour. It needs no evaluator, and it handles chance.

    It ends at the first limit (10,000 playouts if there is none), or once the game is solved.
    Given a `clock`, it chooses how much of that time to spend.
    A playout that lasts `playout_plies` is a draw. With `evaluate`, it is scored by that instead,
    and `playout_plies` is 0 unless given. Once the tree fills `megabytes` it stops growing, and
    the playouts go on. `exploration` is UCT's constant for results that range from -1 to 1.

    `network(states, moves) -> (values, priors)` takes the place of playouts, for up to `batch`
    states in a call. Selection is then AlphaZero's PUCT, whose constant `exploration` multiplies.
    `noise` is the share of the root's priors that goes to Dirichlet noise with `noise_alpha`.
    A `temperature` above 0 draws the move from `MctsResult.policy`. A `tree` is kept for the next
    search. If the game has `payoffs`, each player maximises their own.
    """
    limits = Limits(seconds, nodes, stop, progress, clock)
    if playouts is None:
        has_limit = any(each is not None for each in (seconds, nodes, stop, clock))
        playouts = NO_NODE_LIMIT if has_limit else _DEFAULT_PLAYOUTS
    if playout_plies is None:
        playout_plies = _DEFAULT_PLAYOUT_PLIES if evaluate is None and network is None else 0
    playouts = min(options.whole_number("playouts", playouts, 0), NO_NODE_LIMIT)
    playout_plies = min(options.whole_number("playout_plies", playout_plies, 0), NO_NODE_LIMIT)
    seed = None if seed is None else options.whole_number("seed", seed, 0)
    if options.number("exploration", exploration, 0) == inf:
        raise OptionError("exploration must be finite")
    check_megabytes(megabytes)
    options.function("evaluate", evaluate)
    options.number("temperature", temperature, 0)
    _check_network_options(network, batch, noise, noise_alpha, evaluate, playout_plies)
    check_tree(tree)

    estimating = evaluate is not None
    extras = extras_of(game, state, evaluate, estimating=estimating, weighted=playout_plies > 0)
    shared: dict[str, Any] = {"evaluate": evaluate, "limits": limits, "jit": jit}
    with Job(game, state, estimating=estimating, extras=extras, **shared) as job:
        share = 1 if tree is None else SHARE_OF_MEMORY
        search = _new_search(job, seed, share * options.number("megabytes", megabytes), network)
        search.exploration, search.playout_plies = float(exploration), playout_plies
        if isinstance(search, Batch):
            search.most_leaves = min(int(batch or 1), _LARGEST_BATCH)
            search.noise, search.noise_alpha = float(noise), noise_alpha

        if (outcome := game.outcome(job.state)) is not None:
            search.nodes = 1
            search.tree.settle(ROOT, search.ending(job.rules, job.state, outcome, 0))
            return read_result(job, search.tree, 0)
        kernel = grow_tree if network is None else grow_tree_by_network
        job.prepare(kernel, search)
        reuse = None if tree is None else Reuse(tree, job, search, evaluate)
        result = _run(job, kernel, search, playouts)
    if reuse:
        reuse.keep()
    if temperature:
        result = with_drawn_move(result, temperature, seed)
    if progress:
        progress(result)
    return result


def check_tree(tree: object) -> None:
    if tree is not None and not isinstance(tree, MctsTree):
        raise OptionError(f"tree must be a gamesearch.MctsTree(), not {tree!r}")


def _check_network_options(
    network: object,
    batch: int | None,
    noise: float,
    noise_alpha: float | None,
    evaluate: object,
    playout_plies: int,
) -> None:
    if batch is not None:
        options.whole_number("batch", batch, 1)
    if options.number("noise", noise, 0) > 1:
        raise OptionError(f"noise must be a share from 0 to 1, such as 0.25, not {noise!r}")
    if noise_alpha is not None and not 0 < options.number("noise_alpha", noise_alpha) < inf:
        raise OptionError(f"noise_alpha must be finite and above 0, not {noise_alpha!r}")
    if network is None:
        if batch is not None or noise or noise_alpha is not None:
            name = "batch" if batch is not None else "noise" if noise else "noise_alpha"
            raise OptionError(f"{name} is an option of the search with a network: pass network=")
        return
    options.function("network", network)
    if evaluate is not None or playout_plies:
        name = "playout_plies" if evaluate is None else "evaluate"
        raise OptionError(f"{name} cannot be used with network, which gives each leaf its value")


def _new_search(
    job: Job[Any, Any], seed: int | None, megabytes: float, network: Network[Any, Any] | None
) -> Sampler:
    search: Sampler
    if network is None:
        search, columns = (
            job.new(PayoffSampler if job.rules.has_payoffs else Sampler, seed),
            COLUMNS,
        )
    else:
        search = job.new(PayoffBatch if job.rules.has_payoffs else Batch, seed)
        search.network, search.root, columns = network, job.state, COLUMNS | PENDING
    if job.rules.has_payoffs:
        search.tree = job.runner.new(PayoffTree, megabytes, columns, search.payoffs)
    else:
        search.tree = job.runner.new(UctTree, megabytes, columns)
    return search


def _run(job: Job[State, Move], kernel: Kernel, search: Sampler, playouts: int) -> MctsResult[Move]:
    limits, tree = job.limits, search.tree
    earlier = tree.visits[ROOT]
    limits.best_so_far = partial(read_result, job, tree, earlier)
    if limits.budget:
        limits.is_time_to_move = partial(_is_time_to_move, tree, earlier, limits, limits.budget)
    try:
        with suppress(Stopped):
            job.run(kernel, search, job.state, earlier + playouts)
    finally:
        # A cycle would keep the tree until the next collection.
        limits.best_so_far = limits.is_time_to_move = None
    return read_result(job, tree, earlier)


def _is_time_to_move(tree: UctTree, earlier_visits: int, limits: Limits, budget: Budget) -> bool:
    """Whether the time is spent, or no other move could catch up with the most visited in it."""
    children = sorted(tree.children(ROOT), key=tree.visits.__getitem__, reverse=True)
    playouts = tree.visits[ROOT] - earlier_visits
    if len(children) < 2 or not playouts:
        return len(children) == 1
    spent = perf_counter() - limits.started
    budget.note_best(children[0], _STEPS_TO_A_MOVE * spent / budget.usual)
    lead = tree.visits[children[0]] - tree.visits[children[1]]
    return bool(lead * spent >= playouts * (budget.wanted - spent))
