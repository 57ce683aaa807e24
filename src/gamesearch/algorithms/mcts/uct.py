"""UCT: select, expand, play out and back up. Proven values are backed up too, as in MCTS-Solver."""

from math import inf, log, sqrt

from gamesearch.algorithms.mcts.sampler import Sampler
from gamesearch.algorithms.mcts.tree import DICE, MAXIMISER, ROOT, UctTree
from gamesearch.game import Move, State
from gamesearch.kernel.rules import Rules
from gamesearch.score import BEST_ESTIMATE, LOSS, WIN


def grow_tree(game: Rules[State, Move], search: Sampler, root: State, playouts: int) -> None:
    """Run playouts until there have been that many, or the root's value is proven."""
    tree = search.tree
    search.count_node()
    expand(game, search, ROOT, root, 0)
    mark = game.mark()
    while tree.visits[ROOT] < playouts and not tree.is_settled(ROOT):
        game.release(mark)  # Frees the last playout's states.
        node, state, ply = ROOT, root, 0
        while tree.child_count[node] and not tree.is_settled(node):
            node, state = descend(game, search, node, state)
            ply += 1
            # Most nodes are never reached again, so children wait for the second visit.
            if tree.visits[node] and not tree.child_count[node] and not tree.is_settled(node):
                expand(game, search, node, state, ply)

        if tree.is_settled(node):
            back_up(tree, node, tree.settled_value(node))
        else:
            back_up(tree, node, play_out(game, search, state))


def descend(
    game: Rules[State, Move], search: Sampler, node: int, state: State
) -> tuple[int, State]:
    """One step down the tree: the child that chance draws or the mover selects, and its state."""
    tree, first = search.tree, search.tree.first_child[node]
    search.count_node()
    search.list_moves(game, state)
    if search.count != tree.child_count[node]:
        search.moves_changed(state)
    is_chance = search.chooser == DICE
    index = search.draw_event(tree.probability, first) if is_chance else select(search, node)
    place = search.place_of(game, state, index, tree.move_hash[first + index])
    return first + index, game.play(state, search.moves[place])


def select(search: Sampler, node: int) -> int:
    """UCB1: the index of the open child with the highest upper confidence bound.

    A child that has not been visited comes first. The bonus is scaled to the range of the results.
    """
    tree = search.tree
    first, count = tree.first_child[node], search.count
    side = 1 if tree.chooser[node] == MAXIMISER else -1
    spread = (tree.highest - tree.lowest) / 2 if tree.highest > tree.lowest else 1.0
    exploration = search.exploration * spread * sqrt(log(max(tree.visits[node], 1)))

    best, best_score = 0, -inf
    index = search.random_below(count)  # Ties go to a random child.
    for _ in range(count):
        index = index + 1 if index + 1 < count else 0
        child = first + index
        if tree.is_open(node, child):
            if tree.visits[child] == 0:
                return index
            score = side * tree.mean(child) + exploration / sqrt(tree.visits[child])
            if score > best_score:
                best, best_score = index, score
    return best


def expand(game: Rules[State, Move], search: Sampler, node: int, state: State, ply: int) -> None:
    """Give a node its children, if there is room. Those that end the game are proven at once."""
    tree = search.tree
    search.list_moves(game, state)
    if not tree.reserve(node, search.count):
        return
    for index in range(search.count):
        search.count_node()
        child, move = tree.size + index, search.moves[index]
        tree.parent[child], tree.move_hash[child] = node, game.hash_move(move)
        after = game.play(state, move)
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
    estimate = search.estimate(game, state)
    if abs(estimate) == BEST_ESTIMATE:  # As a number, it would drown every other in the means.
        return WIN if estimate > 0 else LOSS
    return estimate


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
