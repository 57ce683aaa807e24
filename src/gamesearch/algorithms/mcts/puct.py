"""PUCT, as in AlphaZero: a network's priors guide the selection, and its values replace playouts.

The network is asked about a batch of leaves at a time. Until it answers, each descent counts as a
*virtual loss* along its path, which sends the next descents elsewhere.
"""

from math import inf, log, sqrt

from gamesearch.algorithms.mcts.batch import Batch
from gamesearch.algorithms.mcts.tree import DICE, ROOT
from gamesearch.algorithms.mcts.uct import expand, may_follow
from gamesearch.game import Move, State
from gamesearch.kernel.rules import Rules
from gamesearch.score import MAX_PLY

# The paper's constants.
C_INIT = 1.25
C_BASE = 19652


def grow_tree_by_network(game: Rules[State, Move], search: Batch, root: State, visits: int) -> None:
    """Evaluate leaves until the root has that many visits, or its value is proven."""
    tree = search.tree
    search.count_node()
    open_root(game, search, root)
    mark = game.mark()
    while tree.visits[ROOT] < visits and not tree.is_settled(ROOT):
        game.release(mark)  # Frees the last batch's states.
        search.clear()
        # Some descents end at a leaf that is waiting already, so a batch may not fill.
        for _ in range(2 * search.most_leaves):
            descend(game, search, root)
            if tree.is_settled(ROOT):
                return
            if search.waiting >= min(search.most_leaves, visits - tree.visits[ROOT]):
                break

        if search.waiting:
            search.ask_network()
        for slot in range(search.waiting):
            add_children(search, slot)
            tree.back_up(search.leaf[slot], search.value_of(slot))
        for descent in range(search.descents):
            search.add_virtual_loss(search.ends[descent], -1)


def open_root(game: Rules[State, Move], search: Batch, root: State) -> None:
    """Give the root its children and their priors. No prior may hide a move that ends the game."""
    tree = search.tree
    if tree.is_leaf(ROOT):
        search.list_moves(game, root)
        if search.chooser == DICE or search.count == 1:
            expand(game, search, ROOT, root, 0)
        else:
            search.add_leaf(game, ROOT, root, 0)
            search.ask_network()
            add_children(search, 0)
    search.list_children(game, ROOT, root)
    for child in tree.children(ROOT):
        if tree.is_leaf(child):
            after = game.play(root, search.moves[search.place_of(game, ROOT, root, child)])
            prove_if_over(game, search, child, after, 1)
    tree.tighten(ROOT)
    if search.noise:
        search.draw_noise(search.count)


def descend(game: Rules[State, Move], search: Batch, root: State) -> None:
    """Go down to a leaf, and add it to the batch. If its value is known, back that up at once."""
    tree = search.tree
    node, state, ply, forced = ROOT, root, 0, 0
    while tree.child_count[node] and not tree.is_settled(node):
        child = search.draw_event(node) if tree.chooser[node] == DICE else select(search, node)
        node, state, ply = child, search.step(game, node, state, child), ply + 1
        if tree.is_leaf(node):
            if tree.pending[node]:
                search.wait_at(node)
                return
            if prove_if_over(game, search, node, state, ply):
                tree.propagate(node)
                break
            search.list_moves(game, state)
            # The network is asked only where a player has a choice.
            if search.chooser == DICE:
                if ply < MAX_PLY:
                    expand(game, search, node, state, ply)
            elif search.count == 1:
                if may_follow(game, search, state, forced):
                    expand(game, search, node, state, ply)
                else:
                    search.list_moves(game, state)
                forced += 1

    if tree.is_settled(node):
        tree.back_up_proof(node)
    elif search.chooser == DICE:
        roll_on(game, search, node, state)
    else:
        search.add_leaf(game, node, state, ply)
        search.wait_at(node)


def select(search: Batch, node: int) -> int:
    """The open child with the highest Q + U. One that has not been visited has a Q of 0."""
    tree = search.tree
    first, count = tree.first_child[node], tree.child_count[node]
    total = max(tree.visits[node] + tree.pending[node], 1)
    exploration = search.exploration * (log((total + C_BASE + 1) / C_BASE) + C_INIT) * sqrt(total)

    best, best_score = first, -inf
    index = search.random_below(count)  # Ties go to a random child.
    for _ in range(count):
        index = index + 1 if index + 1 < count else 0
        child = first + index
        if tree.is_open(node, child):
            prior = tree.probability[child]
            if node == ROOT and search.noise:
                prior = (1 - search.noise) * prior + search.noise * search.dirichlet[index]
            visits = tree.visits[child] + tree.pending[child]
            value = (tree.gain(node, child) / tree.win - tree.pending[child]) / max(visits, 1)
            score = value + exploration * prior / (1 + visits)
            if score > best_score:
                best, best_score = child, score
    return int(best)


def prove_if_over(
    game: Rules[State, Move], search: Batch, node: int, state: State, ply: int
) -> bool:
    outcome = game.outcome(state)
    if outcome is None:
        search.tree.goes_on(node, ply + 1)
        return False
    search.tree.settle(node, search.ending(game, state, outcome, ply))
    return True


def add_children(search: Batch, slot: int) -> None:
    """Expand a leaf of the batch with the network's priors, if there is room."""
    tree, node = search.tree, search.leaf[slot]
    first, count = search.first_move[slot], search.first_move[slot + 1] - search.first_move[slot]
    if search.ply[slot] < 0 or not tree.reserve(node, count):
        return
    for index in range(count):
        child = tree.size + index
        tree.parent[child], tree.move_hash[child] = node, search.hashes[first + index]
        tree.probability[child] = search.priors[first + index]
        tree.goes_on(child, search.ply[slot] + 1)
    tree.adopt(node, count, search.player[slot])


def roll_on(game: Rules[State, Move], search: Batch, node: int, state: State) -> None:
    """Chance decides at a leaf that cannot grow. Draw events until there is a value to be had."""
    for _ in range(MAX_PLY):
        search.count_node()
        state = game.play(state, search.moves[search.draw(game, state)])
        outcome = game.outcome(state)
        if outcome is not None:
            search.tree.back_up(node, search.ending(game, state, outcome, 0))
            return
        search.list_moves(game, state)
        if search.chooser != DICE:
            search.add_leaf(game, node, state, -1)
            search.wait_at(node)
            return
    search.tree.back_up(node, search.guess(game, state))
