"""UCT: select, expand, play out and back up. Proven values are backed up too, as in MCTS-Solver."""

from math import inf, log, sqrt

from gamesearch.algorithms.mcts.sampler import Sampler
from gamesearch.algorithms.mcts.tree import DICE, ROOT
from gamesearch.game import Move, State
from gamesearch.kernel.rules import Rules
from gamesearch.score import MAX_PLY

_LONG_LINE = 8


def grow_tree(game: Rules[State, Move], search: Sampler, root: State, visits: int) -> None:
    """Run playouts until the root has that many visits, or its value is proven."""
    tree = search.tree
    search.count_node()
    if tree.is_leaf(ROOT):
        expand(game, search, ROOT, root, 0)
    mark = game.mark()
    while tree.visits[ROOT] < visits and not tree.is_settled(ROOT):
        game.release(mark)  # Frees the last playout's states.
        node, state, ply, forced = ROOT, root, 0, 0
        while tree.child_count[node] and not tree.is_settled(node):
            child = search.draw_event(node) if tree.chooser[node] == DICE else select(search, node)
            node, state, ply = child, search.step(game, node, state, child), ply + 1
            # Most nodes are never reached again, so children wait for the second visit.
            if (tree.visits[node] or forced) and tree.is_leaf(node):
                is_forced = expand(game, search, node, state, ply)
                forced = forced + 1 if is_forced and may_follow(game, search, state, forced) else 0

        if tree.is_settled(node):
            tree.back_up_proof(node)
        else:
            tree.back_up(node, play_out(game, search, state))


def select(search: Sampler, node: int) -> int:
    """UCB1: the open child with the highest upper confidence bound.

    A child that has not been visited comes first. The bonus is scaled to the range of the results.
    """
    tree = search.tree
    first, count = tree.first_child[node], tree.child_count[node]
    exploration = search.exploration * tree.spread(node) * sqrt(log(max(tree.visits[node], 1)))

    best, best_score = first, -inf
    index = search.random_below(count)  # Ties go to a random child.
    for _ in range(count):
        index = index + 1 if index + 1 < count else 0
        child: int = first + index
        if tree.is_open(node, child):
            visits = tree.visits[child]
            if visits == 0:
                return child
            score = tree.gain(node, child) / visits + exploration / sqrt(visits)
            if score > best_score:
                best, best_score = child, score
    return int(best)


def expand(game: Rules[State, Move], search: Sampler, node: int, state: State, ply: int) -> bool:
    """Give a node its children, if there is room. Those that end the game are proven at once.

    Return whether play is forced, in that it goes on after only one of them.
    """
    tree = search.tree
    search.list_moves(game, state)
    if not tree.reserve(node, search.count):
        return False
    unfinished = 0
    for index in range(search.count):
        search.count_node()
        child, move = tree.size + index, search.moves[index]
        tree.parent[child], tree.move_hash[child] = node, game.hash_move(move)
        after = game.play(state, move)
        tree.probability[child] = search.probabilities[index] if search.chooser == DICE else 1.0
        outcome = game.outcome(after)
        if outcome is None:
            tree.goes_on(child, ply + 2)
            unfinished += 1
        else:
            tree.settle(child, search.ending(game, after, outcome, ply + 1))
    # Only now do they join the tree, since a limit may cut the loop short.
    tree.adopt(node, search.count, search.chooser)
    is_forced = unfinished == 1
    # That the end is one ply further off can wait for the last node of a forced line.
    if tree.tighten(node) and not (is_forced and tree.is_unknown(node)):
        tree.propagate(node)
    return is_forced


def may_follow(game: Rules[State, Move], search: Sampler, state: State, plies: int) -> bool:
    """Whether to go on expanding a line that has been forced for that many plies.

    It would otherwise take a playout for each ply. But one with no end would slow every playout.
    """
    if plies == _LONG_LINE and is_endless(game, search, state):
        search.has_endless_line = True
    return not search.has_endless_line


def is_endless(game: Rules[State, Move], search: Sampler, state: State) -> bool:
    for _ in range(MAX_PLY):
        search.count_node()
        search.list_moves(game, state)
        before, unfinished = state, 0
        for index in range(search.count):
            after = game.play(before, search.moves[index])
            if game.outcome(after) is None:
                state, unfinished = after, unfinished + 1
        if unfinished != 1:
            return False
    return True


def play_out(game: Rules[State, Move], search: Sampler, state: State) -> float:
    """The result of random moves from a state where the game is not over."""
    for _ in range(search.playout_plies):
        search.count_node()
        search.list_moves(game, state)
        state = game.play(state, search.moves[search.draw(game, state)])
        outcome = game.outcome(state)
        if outcome is not None:
            return search.ending(game, state, outcome, 0)
    return search.guess(game, state)
