"""Monte Carlo tree search: UCT, with proven values backed up beside the means."""

from collections.abc import Callable
from contextlib import suppress
from math import inf, log, sqrt
from threading import Event

from gamesearch import options
from gamesearch.algorithms.mcts.result import MctsResult, MoveStats, read_result
from gamesearch.algorithms.mcts.sampler import Sampler
from gamesearch.algorithms.mcts.tree import DICE, MAXIMISER, ROOT, UctTree
from gamesearch.errors import OptionError
from gamesearch.game import Game, Move, State
from gamesearch.kernel.rules import Evaluator, Rules
from gamesearch.runtime.job import Job
from gamesearch.runtime.limits import NO_NODE_LIMIT, Limits, Stopped
from gamesearch.runtime.restart import restartable
from gamesearch.score import LOSS, WIN
from gamesearch.table.table import check_megabytes

__all__ = ["MctsResult", "MoveStats", "mcts"]

_DEFAULT_PLAYOUTS = 10_000
_DEFAULT_PLAYOUT_PLIES = 1000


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
    seed: int | None = 0,
    evaluate: Evaluator[State] | None = None,
    exploration: float = 1.0,
    playout_plies: int | None = None,
    megabytes: float = 256,
    jit: bool | None = None,
) -> MctsResult[Move]:
    """The move that random playouts favour. It needs no evaluator, and it handles chance.

    It ends at the first limit (10,000 playouts if there is none), or once the game is solved.
    A playout that lasts `playout_plies` is a draw. With `evaluate`, it is scored by that instead,
    and `playout_plies` is 0 unless given. Once the tree fills `megabytes` it stops growing, and
    the playouts go on. `exploration` is UCT's constant for results that range from -1 to 1.
    """
    limits = Limits(seconds, nodes, stop, progress)
    if playouts is None:
        has_limit = seconds is not None or nodes is not None or stop is not None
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
            return read_result(game, job.state, search.tree, job.stats())

        if (outcome := game.outcome(job.state)) is not None:
            search.nodes = 1
            search.tree.low[ROOT] = search.final_value(job.state, outcome, 0)
            return result()
        limits.best_so_far = result
        try:
            with suppress(Stopped):
                job.run(grow_tree, search, job.state, playouts)
        finally:
            limits.best_so_far = None  # A cycle would keep the tree until the next collection.
        final = result()
    if progress:
        progress(final)
    return final


def grow_tree(game: Rules[State, Move], search: Sampler, root: State, playouts: int) -> None:
    tree = search.tree
    search.count_node()
    expand(game, search, ROOT, root, 0)
    mark = game.mark()
    while tree.visits[ROOT] < playouts and not tree.is_settled(ROOT):
        game.release(mark)
        node, state, ply = ROOT, root, 0
        while tree.child_count[node] and not tree.is_settled(node):
            search.count_node()
            search.list_moves(game, state)
            if search.count != tree.child_count[node]:
                search.moves_changed(state)
            index = search.draw() if search.chooser == DICE else select(search, node)
            state = game.play(state, search.moves[index])
            node, ply = tree.first_child[node] + index, ply + 1
            # Most nodes are never reached again, so children wait for the second visit.
            if tree.visits[node] and not tree.child_count[node] and not tree.is_settled(node):
                expand(game, search, node, state, ply)

        if tree.is_settled(node):
            back_up(tree, node, tree.settled_value(node))
        else:
            back_up(tree, node, play_out(game, search, state))


def select(search: Sampler, node: int) -> int:
    """The index of the open child with the highest upper confidence bound, unvisited ones first."""
    tree = search.tree
    first, count = tree.first_child[node], search.count
    side = 1 if tree.chooser[node] == MAXIMISER else -1
    spread = (tree.highest - tree.lowest) / 2 if tree.highest > tree.lowest else 1.0
    doubt = search.exploration * spread * sqrt(log(max(tree.visits[node], 1)))

    best, best_score = 0, -inf
    index = search.random_below(count)  # Ties go to a random child.
    for _ in range(count):
        index = index + 1 if index + 1 < count else 0
        child = first + index
        if tree.is_open(node, child):
            if tree.visits[child] == 0:
                return index
            score = side * tree.mean(child) + doubt / sqrt(tree.visits[child])
            if score > best_score:
                best, best_score = index, score
    return best


def expand(game: Rules[State, Move], search: Sampler, node: int, state: State, ply: int) -> None:
    """Give a node its children, if there is room. Those that end the game are proven at once."""
    tree = search.tree
    search.list_moves(game, state)
    if not tree.has_room(node, search.count):
        return
    for index in range(search.count):
        search.count_node()
        child, after = tree.size + index, game.play(state, search.moves[index])
        tree.parent[child] = node
        tree.probability[child] = search.probabilities[index] if search.chooser == DICE else 1.0
        outcome = game.outcome(after)
        if outcome is None:
            tree.low[child], tree.high[child] = LOSS + ply + 2, WIN - ply - 2
        else:
            tree.low[child] = tree.high[child] = search.final_value(after, outcome, ply + 1)
    # Only now do they join the tree, since a limit may cut the loop short.
    tree.first_child[node], tree.child_count[node] = tree.size, search.count
    tree.chooser[node] = search.chooser
    tree.size += search.count
    while tree.tighten(node) and node != ROOT:
        node = tree.parent[node]


def play_out(game: Rules[State, Move], search: Sampler, state: State) -> float:
    """The result of random moves from a state where the game is not over."""
    for _ in range(search.playout_plies):
        search.count_node()
        search.list_moves(game, state)
        state = game.play(state, search.moves[search.draw()])
        outcome = game.outcome(state)
        if outcome is not None:
            return search.final_value(state, outcome, 0)
    return search.estimate(game, state)


def back_up(tree: UctTree, node: int, result: float) -> None:
    """Add a result to the means of a node and of all above it."""
    tree.widen_range(result)
    tree.record(node, result)
    while node != ROOT:
        mean, node = tree.mean(node), tree.parent[node]
        # A player who is sure of more than this move's mean would not really have played it.
        if tree.chooser[node] == MAXIMISER:
            result = tree.low[node] if tree.low[node] > mean else result
        elif tree.chooser[node] != DICE:
            result = tree.high[node] if tree.high[node] < mean else result
        tree.record(node, result)
