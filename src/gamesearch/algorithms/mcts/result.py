"""Reading the answer from a Monte Carlo tree."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, NamedTuple

from gamesearch.algorithms.mcts.tree import DICE, MAXIMISER, MINIMISER, ROOT, UctTree
from gamesearch.errors import GameError
from gamesearch.game import CHANCE, Game, Move, State, index_of, legal_moves
from gamesearch.introspection.freezer import equal
from gamesearch.kernel.keys import hashable
from gamesearch.kernel.move_references import in_former_order
from gamesearch.result import Bound, Move_co, Result, Stats, make_result, winning_side
from gamesearch.runtime.job import Job
from gamesearch.score import MAX_PLY, PAYOFF_LIMIT, delayed, is_forced, tidy


@dataclass(frozen=True)
class MoveStats(Generic[Move_co]):
    """What a Monte Carlo search found out about one move."""

    move: Move_co
    visits: int
    mean: float | None
    """The mean result for player 0; `None` for a move that was neither visited nor proven."""
    proven: float | None
    """The move's value if it is proven. Here `WIN - n` is a win in at most n plies."""


@dataclass(frozen=True, kw_only=True)
class MctsResult(Result[Move_co]):
    """A `Result` whose value, unless it is `solved`, is the mean result of its move."""

    playouts: int
    moves: tuple[MoveStats[Move_co], ...]
    """Every legal move: the best, and then the others by their visits."""

    def _verdict(self) -> str:
        if winning_side(self) is not None:
            return super()._verdict()
        if self.solved:
            return f"proven value {self.value:.10g}"
        return f"mean {self.value:.3f} after {self.playouts:,} playouts"


class _Step(NamedTuple):
    """A move of the best line, with the node and the state that it is made from."""

    node: int
    state: Any
    move: Any


def read_result(job: Job[State, Move], tree: UctTree) -> MctsResult[Move]:
    game, state, stats = job.game, job.state, job.stats()
    if not tree.children(ROOT):
        return _unsearched(game, state, tree, stats)

    steps, end = _best_line(job, tree)
    solved = tree.is_settled(ROOT)
    # A proof that comes back to the root's state holds a quicker one, which starts there.
    loop = _last_return(steps) if solved and is_forced(tree.settled_value(ROOT)) else 0
    line = tuple(step.move for step in steps[loop:])
    start = steps[loop].node if loop else ROOT
    children = zip(tree.children(ROOT), _moves_of(job, tree, ROOT, state), strict=True)
    others = [_stats(tree, child, move) for child, move in children]
    first, mean = [], _mean(tree, ROOT)
    if steps:
        best = best_child(tree, start)
        first, mean = (
            [others.pop(index_of(line[0], [each.move for each in others]) or 0)],
            _mean(tree, best),
        )
    value = tidy(delayed(tree.settled_value(start), -loop)) if solved else mean or 0
    if loop:
        first = [replace(first[0], mean=mean, proven=value)]

    bound = Bound.EXACT
    if solved and tree.low[ROOT] != tree.high[ROOT]:  # A quicker win has not been ruled out.
        bound = Bound.LOWER if value > 0 else Bound.UPPER
    result = make_result(line, value, stats, bound=bound, depth=len(line), proven=solved)
    if result.winner is not None and not is_forced(value):
        is_average = tree.chooser[end] == DICE
        if is_average or (hasattr(game, "chances") and not _is_sure(tree, result.winner)):
            result = replace(result, winner=None)
    return MctsResult(
        **vars(replace(result, solved=solved)),
        playouts=tree.visits[ROOT],
        moves=(*first, *sorted(others, key=lambda each: -each.visits)),
    )


def _unsearched(
    game: Game[State, Move], state: State, tree: UctTree, stats: Stats
) -> MctsResult[Move]:
    """The result if the game is over, or a limit came before the first playout."""
    moves = legal_moves(game, state)
    by_chance = bool(moves) and game.to_move(state) == CHANCE
    line = () if by_chance else tuple(moves[:1])
    result = make_result(line, 0 if moves else tree.low[ROOT], stats, depth=0, proven=not moves)
    unvisited = tuple(MoveStats(move, 0, None, None) for move in moves)
    return MctsResult(**vars(result), playouts=0, moves=unvisited)


def best_child(tree: UctTree, node: int) -> int:
    """The most visited open child, unless another is proven to be better than its mean."""
    maximising = tree.chooser[node] == MAXIMISER
    side = 1 if maximising else -1
    at_worst, at_best = (tree.low, tree.high) if maximising else (tree.high, tree.low)
    children = tree.children(node)
    if side * at_best[node] <= -PAYOFF_LIMIT:  # All is lost, so hold out for as long as possible.
        return max(children, key=lambda child: (side * at_best[child], side * at_worst[child]))
    safest = max(children, key=lambda child: side * at_worst[child])
    if tree.is_settled(node):
        return safest

    def promise(child: int) -> float:
        return side * (_mean(tree, child) or 0)

    favourite = max(
        (child for child in children if tree.is_open(node, child)),
        key=lambda child: (tree.visits[child], promise(child)),
    )
    return safest if side * at_worst[safest] > promise(favourite) else favourite


def _best_line(job: Job[State, Move], tree: UctTree) -> tuple[list[_Step], int]:
    """The best moves down to a leaf or to chance, and the node that they end at."""
    steps: list[_Step] = []
    node, state = ROOT, job.state
    while tree.children(node) and tree.chooser[node] != DICE and len(steps) < MAX_PLY:
        child = best_child(tree, node)
        move = _moves_of(job, tree, node, state)[child - tree.first_child[node]]
        steps.append(_Step(node, state, move))
        node, state = child, job.game.play(state, move)
    return steps, node


def _moves_of(job: Job[State, Move], tree: UctTree, node: int, state: State) -> list[Move]:
    """The moves that lead to the node's children, in their order."""
    hashes = [tree.move_hash[child] for child in tree.children(node)]
    return in_former_order(hashes, partial(legal_moves, job.game), state, job.runner.hash_move)


def _last_return(steps: list[_Step]) -> int:
    """The last ply at which the line is in the state that it began in."""
    returns = (ply for ply, step in enumerate(steps) if _is_same(step.state, steps[0].state))
    return max(returns, default=0)


def _is_same(first: Any, second: Any) -> bool:
    """An unhashable object's `==` is not trusted, as it may leave out part of the state."""
    try:
        return equal(hashable(first), hashable(second))
    except GameError:
        return type(first) in (list, tuple, dict) and equal(first, second)


def _is_sure(tree: UctTree, winner: int) -> bool:
    """Whether the winner's safest moves win whatever chance and the other side do."""
    side, chooser = (1, MAXIMISER) if winner == 0 else (-1, MINIMISER)
    at_worst = tree.low if winner == 0 else tree.high
    nodes = [ROOT]
    while nodes:
        node = nodes.pop()
        if side * at_worst[node] <= 0:
            return False
        children = [child for child in tree.children(node) if tree.probability[child] > 0]
        if children and tree.chooser[node] == chooser:
            children = [max(children, key=lambda child: side * at_worst[child])]
        nodes += children
    return True


def _mean(tree: UctTree, node: int) -> float | None:
    """The node's mean, corrected by whatever has been proven since its playouts."""
    if tree.is_settled(node):
        return tidy(tree.worth(tree.settled_value(node)))
    if tree.visits[node] == 0:
        return None
    return tidy(min(max(tree.mean(node), tree.low[node]), tree.high[node]))


def _stats(tree: UctTree, child: int, move: Move) -> MoveStats[Move]:
    proven = tidy(tree.settled_value(child)) if tree.is_settled(child) else None
    return MoveStats(move, tree.visits[child], _mean(tree, child), proven)
