"""Filling in the branches that a search never entered, so that a picture shows what it saved."""

from itertools import islice
from typing import Any

from gamesearch.game import Game, move_name
from gamesearch.kernel.primitives import as_float
from gamesearch.score import WIN, as_outcome, delayed, tidy
from gamesearch.tracing.nodes import RootSearch, TraceNode
from gamesearch.tracing.recorder import kind_of_mover

_MOST_NODES_TO_UNFOLD = 500


def describe_pruned(
    game: Game[Any, Any], passes: list[RootSearch], size: int, max_nodes: int
) -> None:
    """Draw the pruned branches down to their leaves if they are all short; else only their tops.

    `size` is the number of nodes so far. The evaluator is never called.
    """
    tops: list[tuple[TraceNode, int, int]] = []
    for each in passes:
        plies = {each.root: each.ply}
        for node in islice(each.root.walk(), 1, None):
            assert node.parent is not None
            plies[node] = plies[node.parent] + 1
            if node.pruned:
                _describe(game, node, plies[node])
                tops.append((node, plies[node], each.ply + each.depth))

    if not _unfold(game, list(tops), min(max_nodes, _MOST_NODES_TO_UNFOLD) - size):
        for node, _, _ in tops:
            node.children.clear()


def _unfold(game: Game[Any, Any], pending: list[tuple[TraceNode, int, int]], room: int) -> bool:
    """Add children until every line has ended. Return False if that cannot be done."""
    while pending:
        node, ply, last_ply = pending.pop()
        if node.kind == "leaf":
            continue
        if ply == last_ply or node.kind == "chance":
            return False
        for move in game.moves(node.state):
            room -= 1
            if room < 0:
                return False
            name = move_name(game, node.state, move)
            child = TraceNode(state=game.play(node.state, move), move=name, parent=node)
            _describe(game, child, ply + 1)
            node.children.append(child)
            pending.append((child, ply + 1, last_ply))
    return True


def _describe(game: Game[Any, Any], node: TraceNode, ply: int) -> None:
    outcome = game.outcome(node.state)
    if outcome is None:
        node.kind = kind_of_mover(game, node.state)
    elif abs(value := as_outcome(as_float(outcome))) <= WIN:
        node.value = tidy(delayed(value, ply))
