"""One pass of `search`: principal variation search to a depth, then quiescence.

The value of a state is that of its best candidate, or at the depth limit its estimate, and either
way it is clamped to the game's `bounds`. No window, table or order of moves changes that value,
unless the search is selective.
"""

from math import inf, isnan, log
from typing import Any

from gamesearch.engine.threads import SearchThread
from gamesearch.game import Move, State
from gamesearch.kernel.primitives import just_above, just_below
from gamesearch.kernel.rules import Rules
from gamesearch.runtime.depth_first import DepthFirstSearch
from gamesearch.runtime.limits import Limits
from gamesearch.score import LOSS, UNLIMITED, WIN, delayed
from gamesearch.table.tags import HINTED, NO_MOVE, SELECTIVE, TO_THE_END

QUIESCENCE_PLIES = 32
_ABDADA_DEPTH = 3
_MOST_KEPT_PLIES = 64
_UNREDUCED_MOVES = 2
_MOVES_TO_A_NODE = 8
_SOONEST_WIN, _SOONEST_LOSS = WIN - 1.0, LOSS + 1.0


class PvsThread(DepthFirstSearch, SearchThread):
    """The record of one thread of `search`. Its lines refer to `candidates`."""

    root_move: int
    """The root's best move in the last pass, which no table can lose."""

    horizon: int
    """The ply beyond which a selective search extends no line."""

    uses_table_move: bool
    uses_null_windows: bool
    uses_win_distance: bool

    def __init__(self, rules: Rules[Any, Any], limits: Limits, without: frozenset[str]) -> None:
        super().__init__(rules, limits)
        self.style = HINTED
        self.root_move = NO_MOVE
        self.uses_table_move = "table_move" not in without
        self.uses_null_windows = "null_windows" not in without
        self.uses_win_distance = "win_distance" not in without

    def reset(self) -> bool:
        if self.capacity > _MOST_KEPT_PLIES or self.stack.is_large():
            return False
        self.history.forget(self.cutoffs, self.capacity)
        self.root_move = NO_MOVE
        return True

    def range_of(self, game: Rules[State, Move], state: State, ply: int) -> tuple[float, float]:
        """The least and the most that an unfinished state can be worth (mate-distance pruning)."""
        least, most = (
            (ply + _SOONEST_LOSS, _SOONEST_WIN - ply) if self.uses_win_distance else (-inf, inf)
        )
        if not game.has_bounds:
            return least, most
        low, high = self.bounds(game, state)
        return max(least, delayed(low, ply)), min(most, delayed(high, ply))

    def count_move(self) -> None:
        """To rate a move, or to list a few, may take as long as a node, so it brings on a check."""
        self.check_at -= 1
        if self.nodes >= self.check_at:
            self.check_limits()

    def push_candidates(
        self, game: Rules[State, Move], state: State, ply: int, maximising: bool, table_move: int
    ) -> None:
        """The move that was best last time comes first; then by priority, killers and history."""
        stack, history, first = self.stack, self.history, self.stack.top
        for index, move in enumerate(game.candidates(state)):
            priority = self.priority(game, state, move) if game.has_priority else 0.0
            merit = history.merit(game.number_move(history, move), ply, maximising)
            stack.push(move, index, priority, merit)
            if game.has_priority or index % _MOVES_TO_A_NODE == _MOVES_TO_A_NODE - 1:
                self.count_move()
        if stack.top == first:
            self.no_candidates(state)
        if self.uses_table_move and 0 <= table_move < stack.top - first:
            stack.priorities[first + table_move] = inf

    def count_cutoff(
        self, game: Rules[State, Move], move: Move, depth: int, ply: int, maximising: bool
    ) -> None:
        """Also credit the move, for the killer and history heuristics."""
        self.cutoffs += 1
        weight = min(depth, 64) ** 2
        self.history.reward(game.number_move(self.history, move), ply, maximising, weight)


def search_value(
    game: Rules[State, Move],
    search: PvsThread,
    state: State,
    depth: int,
    ply: int,
    alpha: float,
    beta: float,
) -> float:
    """Fail-soft: at most `alpha` is an upper bound, and at least `beta` a lower bound."""
    if depth == 0:
        return quiescence_value(game, search, state, QUIESCENCE_PLIES, ply, alpha, beta)
    final = search.visit(game, state, depth, ply)
    if final is not None:
        return final
    at_root = ply == search.root
    if game.has_tablebase and not at_root and not isnan(known := search.look_up(game, state)):
        return delayed(known, ply)
    least, most = search.range_of(game, state, ply)
    if not at_root and (least >= beta or most <= alpha or least == most):
        return least if least >= beta else most
    entry = search.probe(game, state, depth, ply, alpha, beta)
    if entry.is_hit:
        return entry.value

    maximising = search.maximises(game, state)
    stack, first = search.stack, search.stack.top
    search.push_candidates(game, state, ply, maximising, entry.move if ply else search.root_move)
    scouts = search.uses_null_windows and (depth > 1 or game.has_noisy_moves)
    is_selective = search.style & SELECTIVE != 0 and depth < TO_THE_END
    below = depth - 1
    if is_selective and stack.top == first + 1 and ply + depth < search.horizon:
        below = depth  # The single-reply extension: an only move costs no depth.
    best, is_large = -inf if maximising else inf, depth >= _ABDADA_DEPTH
    for tried, (place, move_hash) in enumerate(
        search.abdada.in_order(stack, first, entry.key, ply, is_large)
    ):
        move = stack.moves[place]
        child = game.play(state, move)
        low, high = alpha, beta
        if scouts and tried:
            low, high = (alpha, just_above(alpha)) if maximising else (just_below(beta), beta)
        reduced = reduced_depth(below, tried, beta > just_above(alpha)) if is_selective else below
        value = search_value(game, search, child, reduced, ply + 1, low, high)
        if reduced < below and (value > alpha if maximising else value < beta):  # A surprise.
            value = search_value(game, search, child, below, ply + 1, low, high)
        if alpha < value < beta and not low < value < high:  # It is better: find by how much.
            value = search_value(game, search, child, below, ply + 1, alpha, beta)
        search.abdada.finish(move_hash)

        if value > best if maximising else value < best:
            best = value
            search.new_best(game, ply, stack.indexes[place], move)
            alpha, beta = (max(alpha, best), beta) if maximising else (alpha, min(beta, best))
            unbeatable = best >= most if maximising else best <= least
            if alpha >= beta or (unbeatable and not at_root):
                search.count_cutoff(game, move, depth, ply, maximising)
                break
    stack.top = first

    value = min(max(best, least), most) if game.has_bounds else best
    if not at_root or value == best:
        search.store(game, entry, ply, value)
    if at_root:
        return best
    if value != best:
        search.lengths[ply] = 0  # The value is the bound's, so the line does not lead to it.
    return value


def reduced_depth(depth: int, tried: int, is_principal: bool) -> int:
    """Late move reductions: the later a move comes in a good order, the less it is searched.

    Every move is still tried, so a win that is found is real.
    """
    if tried < _UNREDUCED_MOVES or depth <= 1:
        return depth
    plies = int(0.5 + log(depth + 1) * log(tried + 1) / 1.7) - is_principal
    return max(depth - max(plies, 0), 1)


def quiescence_value(
    game: Rules[State, Move],
    search: PvsThread,
    state: State,
    plies_left: int,
    ply: int,
    alpha: float,
    beta: float,
) -> float:
    """Past the depth limit, the mover may take the estimate ("stand pat") or play a noisy move.

    The loser could always have taken an estimate, so a win that is found here is real.
    """
    final = search.visit(game, state, UNLIMITED, ply)
    if final is not None:
        return final
    if game.has_tablebase and not isnan(known := search.look_up(game, state)):
        return delayed(known, ply)
    least, most = search.range_of(game, state, ply)
    if least >= beta or most <= alpha or least == most:
        return least if least >= beta else most

    best = search.estimate(game, state)
    if game.has_noisy_moves and plies_left > 0:
        maximising = search.maximises(game, state)
        if best < beta if maximising else best > alpha:
            stack = search.stack
            first = stack.top
            for index, move in enumerate(game.noisy_moves(state)):
                stack.push(move, index, search.priority(game, state, move), 0)
                search.count_move()
            for turn in range(first, stack.top):
                alpha, beta = (max(alpha, best), beta) if maximising else (alpha, min(beta, best))
                if alpha >= beta:
                    search.cutoffs += 1
                    break
                child = game.play(state, stack.moves[stack.take(first, turn)])
                value = quiescence_value(game, search, child, plies_left - 1, ply + 1, alpha, beta)
                best = max(best, value) if maximising else min(best, value)
            stack.top = first
    return min(max(best, least), most) if game.has_bounds else best
