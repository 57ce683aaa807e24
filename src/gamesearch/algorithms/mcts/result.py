"""Reading the answer from a Monte Carlo tree."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from random import Random
from typing import Any, Generic, NamedTuple

from gamesearch import options
from gamesearch.algorithms.mcts.payoffs import PayoffTree
from gamesearch.algorithms.mcts.tree import DICE, MAXIMISER, MINIMISER, ROOT, UctTree
from gamesearch.errors import GameError
from gamesearch.game import CHANCE, Game, Move, State, index_of, legal_moves
from gamesearch.introspection.freezer import equal
from gamesearch.kernel.keys import hashable
from gamesearch.kernel.move_references import in_former_order
from gamesearch.result import Bound, Move_co, Result, Stats, make_result, winning_side
from gamesearch.runtime.job import Job
from gamesearch.runtime.vectors import leader
from gamesearch.score import MAX_PLY, PAYOFF_LIMIT, delayed, is_forced, plies_to_end, tidy


@dataclass(frozen=True)
class MoveStats(Generic[Move_co]):
    """What a Monte Carlo search found out about one move."""

    move: Move_co
    visits: int
    mean: float | None
    """The mean result for player 0; `None` for a move that was neither visited nor proven."""
    proven: float | None
    """The move's value if it is proven. Here `WIN - n` is a win in at most n plies."""
    payoffs: tuple[float, ...] | None = field(default=None, repr=False)
    """In a game with `payoffs`, each player's mean result; or their payoffs, if it is proven."""


@dataclass(frozen=True, kw_only=True)
class MctsResult(Result[Move_co]):
    """A `Result` whose value, unless it is `solved`, is the mean result of its move."""

    playouts: int
    """Those of this search. With a kept tree, the visits count earlier ones too."""
    moves: tuple[MoveStats[Move_co], ...]
    """Every legal move: the best, and then the others by their visits."""

    def policy(self, temperature: float = 1.0) -> list[tuple[Move_co, float]]:
        """Each of `moves`, with a probability in proportion to `visits ** (1 / temperature)`.

        A proven move gets no more visits, so they say nothing of it. If the best move is proven,
        it shares everything with its equals; and if not, no proven move gets anything.
        The list is empty if no player is to move.
        """
        temperature = options.number("temperature", temperature, 0)
        if not self.line:
            return []
        best = self.moves[0]
        visits = [each.visits if each.proven is None else 0 for each in self.moves]
        weights = [1.0] + [0.0] * (len(visits) - 1)
        if temperature and best.proven is not None:
            worth = best.proven, best.payoffs
            weights = [float((each.proven, each.payoffs) == worth) for each in self.moves]
        elif temperature and (most := max(visits)):
            weights = [(each / most) ** (1 / temperature) if each else 0.0 for each in visits]
        total = sum(weights)
        return [(each.move, part / total) for each, part in zip(self.moves, weights, strict=True)]

    def _verdict(self) -> str:
        if self.payoffs is not None:
            shown = ", ".join(map(_shown, self.payoffs))
            if not self.solved:
                return f"mean payoffs ({shown}) after {self.playouts:,} playouts"
            return f"proven payoffs ({shown})"
        if winning_side(self) is not None:
            return super()._verdict()
        if self.solved:
            return f"proven value {self.value:.10g}"
        return f"mean {self.value:.3f} after {self.playouts:,} playouts"


def _shown(payoff: float) -> str:
    if is_forced(payoff):
        return f"{'WIN -' if payoff > 0 else 'LOSS +'} {plies_to_end(payoff)}"
    return f"{payoff:.3g}" if abs(payoff) < 100 else f"{payoff:,.0f}"


def with_drawn_move(
    result: MctsResult[Move], temperature: float, seed: int | None
) -> MctsResult[Move]:
    """The result for a move that is drawn from its policy. `moves` still begins with the best."""
    if result.solved or not result.line:
        return result
    weights = [probability for _, probability in result.policy(temperature)]
    [drawn] = Random(None if seed is None else f"move {seed}").choices(result.moves, weights)
    if drawn is result.moves[0]:
        return result
    move, value = drawn.move, drawn.mean or 0
    return replace(result, move=move, line=(move,), depth=1, value=value, payoffs=drawn.payoffs)


class _Step(NamedTuple):
    """A move of the best line, with the node and the state that it is made from."""

    node: int
    state: Any
    move: Any


def read_result(job: Job[State, Move], tree: UctTree, earlier_visits: int) -> MctsResult[Move]:
    if not tree.children(ROOT):
        result = _unsearched(job.game, job.state, tree, job.stats())
    else:
        result = _searched(job, tree, tree.visits[ROOT] - earlier_visits)
    if isinstance(tree, PayoffTree):
        return _with_payoffs(result, job, tree)
    return job.with_true_winner(result)


def _searched(job: Job[State, Move], tree: UctTree, playouts: int) -> MctsResult[Move]:
    game, state, stats = job.game, job.state, job.stats()
    steps, end = _best_line(job, tree)
    solved = tree.is_settled(ROOT)
    # A proof that comes back to the root's state holds a quicker one, which starts there.
    is_win = solved and is_forced(tree.settled_value(ROOT)) and not isinstance(tree, PayoffTree)
    loop = _last_return(steps) if is_win else 0
    line = tuple(step.move for step in steps[loop:])
    start = steps[loop].node if loop else ROOT
    children = zip(tree.children(ROOT), moves_of(job, tree, ROOT, state), strict=True)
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
        playouts=playouts,
        moves=(*first, *sorted(others, key=lambda each: -each.visits)),
    )


def _with_payoffs(
    result: MctsResult[Move], job: Job[State, Move], tree: PayoffTree
) -> MctsResult[Move]:
    """The winner is the player who is proven to get more than any other."""
    if not result.solved:
        means = _means(
            tree, best_child(tree, ROOT) if tree.children(ROOT) and result.line else ROOT
        )
        return replace(result, payoffs=means or (0,) * tree.players)
    payoffs = _proven_payoffs(tree, ROOT)
    is_average = tree.chooser[_best_line(job, tree)[1]] == DICE
    winner = leader(payoffs, needs_win=is_average or tree.players == 1)
    decisive = payoffs[winner or 0]
    plies = plies_to_end(decisive) if is_forced(decisive) else None
    return replace(result, payoffs=payoffs, winner=winner, plies=plies)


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
    if isinstance(tree, PayoffTree):
        return _best_for_mover(tree, node)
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

    favourite = _favourite(tree, node, promise)
    return safest if side * at_worst[safest] > promise(favourite) else favourite


def _favourite(tree: UctTree, node: int, promise: Callable[[int], float]) -> int:
    """The most visited open child. Ties go by `promise`, and then by the prior."""
    visits = tree.visits.__getitem__
    for _, equals in groupby(sorted(tree.children(node), key=visits, reverse=True), visits):
        if children := [child for child in equals if tree.is_open(node, child)]:
            break
    return max(children, key=lambda child: (promise(child), tree.probability[child]))


def _best_for_mover(tree: PayoffTree, node: int) -> int:
    if tree.is_settled(node):
        return tree.surest_child(node)

    def promise(child: int) -> float:
        return float(tree.gain(node, child) / max(tree.visits[child], 1))

    favourite = _favourite(tree, node, promise)
    surest = tree.surest_child(node)
    is_better = tree.surest[node] and tree.proven_for(surest, tree.chooser[node]) > promise(
        favourite
    )
    return surest if is_better else favourite


def _best_line(job: Job[State, Move], tree: UctTree) -> tuple[list[_Step], int]:
    """The best moves down to a leaf or to chance, and the node that they end at."""
    steps: list[_Step] = []
    node, state = ROOT, job.state
    while tree.children(node) and tree.chooser[node] != DICE and len(steps) < MAX_PLY:
        child = best_child(tree, node)
        move = moves_of(job, tree, node, state)[child - tree.first_child[node]]
        steps.append(_Step(node, state, move))
        node, state = child, job.game.play(state, move)
    return steps, node


def moves_of(job: Job[State, Move], tree: UctTree, node: int, state: State) -> list[Move]:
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
        children = [child for child in tree.children(node) if tree.can_happen(node, child)]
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
    payoffs = None
    if isinstance(tree, PayoffTree):
        payoffs = _means(tree, child) if proven is None else _proven_payoffs(tree, child)
    return MoveStats(move, tree.visits[child], _mean(tree, child), proven, payoffs)


def _proven_payoffs(tree: PayoffTree, node: int) -> tuple[float, ...]:
    return tuple(tidy(tree.proven_for(node, player)) for player in range(tree.players))


def _means(tree: PayoffTree, node: int) -> tuple[float, ...] | None:
    players, visits = range(tree.players), tree.visits[node]
    if tree.is_settled(node):
        return tuple(tidy(tree.worth(payoff)) for payoff in _proven_payoffs(tree, node))
    return (
        tuple(tidy(tree.total_for(node, player) / visits) for player in players) if visits else None
    )
