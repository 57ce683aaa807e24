"""Retrograde analysis: find every state, then work back from the ends of the game."""

from gamesearch.algorithms.tabulate.state_graph import MAXIMISER, MINIMISER, StateGraph
from gamesearch.game import Move, State
from gamesearch.kernel.rules import Rules


def find_states(game: Rules[State, Move], graph: StateGraph) -> None:
    """Number every state that play can reach, and note each move at the state it leads to."""
    mark = game.mark()
    graph.take_root()
    while graph.has_root:
        graph.keep_polling()
        graph.number(game, graph.root[0])
        expand_pending(game, graph)
        game.release(mark)
        graph.take_root()


def expand_pending(game: Rules[State, Move], graph: StateGraph) -> None:
    while graph.pending_size:
        graph.keep_polling()
        graph.pending_size -= 1
        state, number = graph.pending[graph.pending_size], graph.pending_numbers[graph.pending_size]
        game.release(graph.pending_marks[graph.pending_size])
        graph.mover[number] = MAXIMISER if graph.maximises(game, state) else MINIMISER
        for move in game.moves(state):
            mark, pending = game.mark(), graph.pending_size
            graph.link(number, graph.number(game, game.play(state, move)))
            if graph.pending_size == pending:  # The child is not needed again.
                game.release(mark)
        if graph.escapes[number] == 0:
            graph.no_moves(state)
        graph.done += 1


def work_back(game: Rules[State, Move], graph: StateGraph, endings: int) -> None:
    """Spread each outcome back from its endings, breadth first, the largest outcomes first.

    If the outcome favours a state's mover, the first move that is found to reach it settles the
    state: in this order, that move is the best and the quickest. If not, the state is settled only
    when the mover's last other move is gone, so by the mildest and slowest loss. A state that is
    never settled is a draw.
    """
    queued = taken = 0
    while taken < endings:
        size = abs(graph.values[graph.endings[taken]])
        while taken < endings and abs(graph.values[graph.endings[taken]]) == size:
            graph.queue[queued] = graph.endings[taken]
            queued, taken = queued + 1, taken + 1

        while graph.done < queued:
            graph.keep_polling()
            child = graph.queue[graph.done]
            value, edge = graph.values[child], graph.first_edge[child]
            while edge:
                parent, edge = graph.source[edge], graph.next_edge[edge]
                if graph.values[parent] == 0:
                    graph.escapes[parent] -= 1
                    is_favoured = (value > 0) == (graph.mover[parent] == MAXIMISER)
                    if is_favoured or graph.escapes[parent] == 0:
                        graph.values[parent] = value
                        graph.distances[parent] = graph.distances[child] + 1
                        graph.queue[queued] = parent
                        queued += 1
            graph.done += 1
