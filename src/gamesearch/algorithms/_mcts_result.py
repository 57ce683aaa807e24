"""Reading the answer from a Monte Carlo tree."""

from dataclasses import dataclass, replace
from typing import Generic

from gamesearch.algorithms._mcts_tree import DICE, MAXIMISER, ROOT, Tree
from gamesearch.game import CHANCE, Game, Move, State, legal_moves
from gamesearch.result import Bound, Move_co, Result, Stats, make_result
from gamesearch.score import MAX_PLY, is_forced, tidy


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
        if self.winner is not None:
            return super()._verdict()
        if self.solved:
            return f"proven value {self.value:.10g}"
        return f"mean {self.value:.3f} after {self.playouts:,} playouts"


def read_result(
    game: Game[State, Move], state: State, tree: Tree, stats: Stats
) -> MctsResult[Move]:
    moves = legal_moves(game, state)
    if not tree.children(ROOT):
        unvisited = tuple(MoveStats(move, 0, None, None) for move in moves)
        by_chance = bool(moves) and game.to_move(state) == CHANCE
        line = () if by_chance else tuple(moves[:1])
        value = 0 if moves else tree.low[ROOT]
        result = make_result(line, value, stats, depth=0, proven=not moves)
        return MctsResult(**vars(result), playouts=0, moves=unvisited)

    best = ROOT if tree.chooser[ROOT] == DICE else best_child(tree, ROOT)
    ranked = sorted(tree.children(ROOT), key=lambda child: (child != best, -tree.visits[child]))
    line, end = _best_line(game, state, tree)
    solved = tree.is_settled(ROOT)
    value = tree.settled_value(ROOT) if solved else _mean(tree, best) or 0
    bound = Bound.EXACT
    if solved and tree.low[ROOT] != tree.high[ROOT]:  # A quicker win has not been ruled out.
        bound = Bound.LOWER if value > 0 else Bound.UPPER
    result = make_result(line, value, stats, bound=bound, depth=len(line), proven=solved)
    if tree.chooser[end] == DICE and not is_forced(value):
        result = replace(result, winner=None)  # An average above 0 is no win.
    return MctsResult(
        **vars(replace(result, solved=solved)),
        playouts=tree.visits[ROOT],
        moves=tuple(_stats(tree, child, moves[child - tree.first_child[ROOT]]) for child in ranked),
    )


def best_child(tree: Tree, node: int) -> int:
    """The most visited open child, unless another is proven to be better than its mean."""
    maximising = tree.chooser[node] == MAXIMISER
    side = 1 if maximising else -1
    at_worst, at_best = (tree.low, tree.high) if maximising else (tree.high, tree.low)
    children = tree.children(node)
    if tree.is_settled(node):
        is_lost = side * tree.settled_value(node) < 0 and is_forced(tree.settled_value(node))
        bound = at_best if is_lost else at_worst
        return max(children, key=lambda child: side * bound[child])

    def promise(child: int) -> float:
        return side * (_mean(tree, child) or 0)

    favourite = max(
        (child for child in children if tree.is_open(node, child)),
        key=lambda child: (tree.visits[child], promise(child)),
    )
    safest = max(children, key=lambda child: side * at_worst[child])
    return safest if side * at_worst[safest] > promise(favourite) else favourite


def _best_line(game: Game[State, Move], state: State, tree: Tree) -> tuple[tuple[Move, ...], int]:
    """The best moves down to a leaf or to chance, and the node that they end at."""
    line: list[Move] = []
    node = ROOT
    while tree.children(node) and tree.chooser[node] != DICE and len(line) < MAX_PLY:
        child = best_child(tree, node)
        line.append(legal_moves(game, state)[child - tree.first_child[node]])
        node, state = child, game.play(state, line[-1])
    return tuple(line), node


def _mean(tree: Tree, node: int) -> float | None:
    """The node's mean, put right by whatever has been proven since its playouts."""
    if tree.is_settled(node):
        return tidy(tree.worth(tree.settled_value(node)))
    if tree.visits[node] == 0:
        return None
    return tidy(min(max(tree.mean(node), tree.low[node]), tree.high[node]))


def _stats(tree: Tree, child: int, move: Move) -> MoveStats[Move]:
    proven = tidy(tree.settled_value(child)) if tree.is_settled(child) else None
    return MoveStats(move, tree.visits[child], _mean(tree, child), proven)
