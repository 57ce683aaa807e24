"""A runner that watches the real searcher at work. The searchers hold no code for it."""

import copy
import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from gamesearch.engine.threads import SearchThread
from gamesearch.errors import LimitError, OptionError
from gamesearch.game import CHANCE, Game, move_name
from gamesearch.kernel.primitives import as_float
from gamesearch.kernel.record import Record
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.runner import Kernel, PythonRunner
from gamesearch.result import Bound
from gamesearch.runtime.counters import Counters
from gamesearch.runtime.depth_first import DepthFirstSearch
from gamesearch.runtime.vectors import VectorSearch
from gamesearch.score import tidy
from gamesearch.tracing.instrument import instrumented
from gamesearch.tracing.nodes import Kind, RootSearch, TraceNode

TRACEABLE = "minimax, negamax, alphabeta, pvs, mtdf and expectiminimax"


class Untraceable(OptionError):
    """The searcher does not walk one tree depth first."""


@dataclass
class _OpenVisit:
    """A node that the search is still in."""

    node: TraceNode
    moves: list[Any] = field(default_factory=list)
    probabilities: list[float] = field(default_factory=list)
    played: int = 0
    """How many of the moves have been played. The searchers take them in order."""
    searched: int = 0


class Recorder:
    """Collects the passes of one call of a searcher."""

    game: Game[Any, Any]

    def __init__(self, max_nodes: int) -> None:
        self.passes: list[RootSearch] = []
        self.size = 0
        self._max_nodes = max_nodes
        self._visits = 0
        self._path: list[_OpenVisit] = []
        self._counts = 0, 0

    def runner(self, rules: Rules[Any, Any]) -> PythonRunner:
        """What `supervised` calls for each search in its block."""
        if self.passes:
            raise Untraceable("it runs more than one search")
        self.game = rules.game
        return _WatchingRunner(self._watched_rules(rules), self)

    def observed(self, kernel: Kernel, counters: Record) -> Kernel:
        """A copy of the kernel that adds a node each time it is called."""
        names = list(inspect.signature(kernel).parameters)
        if not isinstance(counters, DepthFirstSearch) or isinstance(counters, SearchThread):
            raise Untraceable("it is not one of the depth-first textbook searchers")
        if isinstance(counters, VectorSearch):
            raise Untraceable("it has a value for each player, and a drawing shows only one")
        self._watch_counters(counters)

        def observe(function: Kernel) -> Kernel:
            def call(*values: Any) -> float:
                arguments = dict(zip(names, values, strict=True))
                self._enter(arguments, counters)
                value: float = function(*values)
                self._leave(value, arguments.get("side", 1), counters)
                return value

            return call

        return instrumented(kernel, observe)

    def _enter(self, arguments: dict[str, Any], counters: Counters) -> None:
        self._visits += 1
        node = TraceNode(state=arguments["state"], order=self._visits)
        if "alpha" in arguments:
            node.window = arguments["alpha"], arguments["beta"]
        self._count_node()
        if self._path:
            parent = self._path[-1]
            self._claim_counts(parent.node, counters)
            node.repeated, parent.searched = parent.searched == parent.played, parent.played
            self._attach(parent, node, parent.played - 1)
        else:
            self.passes.append(RootSearch(node, arguments.get("ply", 0), arguments["depth"]))
        self._path.append(_OpenVisit(node))

    def _leave(self, value: float, side: float, counters: Counters) -> None:
        visit = self._path.pop()
        node = visit.node
        self._claim_counts(node, counters)
        node.returned, node.negated = tidy(side * value), side < 0
        if node.value is None:  # A leaf already has its value.
            node.kind, node.value = kind_of_mover(self.game, node.state), node.returned
            if node.window and not node.window[0] < node.value < node.window[1]:
                node.bound = Bound.UPPER if node.value <= node.window[0] else Bound.LOWER
        for index in range(visit.played, len(visit.moves)):
            self._count_node()
            state = self.game.play(node.state, visit.moves[index])
            self._attach(visit, TraceNode(state=state), index)

    def _claim_counts(self, node: TraceNode, counters: Counters) -> None:
        """Whatever has been counted since the last call or return happened at `node`."""
        node.cutoff |= counters.cutoffs > self._counts[0]
        node.table_hit |= counters.table_hits > self._counts[1]
        self._counts = counters.cutoffs, counters.table_hits

    def _attach(self, parent: _OpenVisit, node: TraceNode, index: int) -> None:
        node.parent = parent.node
        node.move = move_name(self.game, parent.node.state, parent.moves[index])
        node.probability = parent.probabilities[index] if parent.probabilities else None
        parent.node.children.append(node)

    def _count_node(self) -> None:
        self.size += 1
        if self.size > self._max_nodes:
            raise LimitError(
                f"This search has more than {self._max_nodes:,} nodes, the limit for a drawing. "
                "Search to a small `depth`, start from a later position, or raise `max_nodes`."
            )

    def _watched_rules(self, rules: Rules[Any, Any]) -> Rules[Any, Any]:
        """A copy of the rules that notes which moves each node has, and how many are played."""

        # Every move is drawn, searched or pruned, so any past the limit would be refused anyway.
        def moves(state: Any) -> Iterable[Any]:
            self._path[-1].moves = list(islice(rules.moves(state), self._max_nodes))
            return self._path[-1].moves

        def chances(state: Any) -> Iterable[tuple[Any, float]]:
            pairs = list(rules.chances(state))
            possible = [(move, as_float(chance)) for move, chance in pairs if as_float(chance) > 0]
            self._path[-1].moves = [move for move, _ in possible]
            self._path[-1].probabilities = [chance for _, chance in possible]
            return pairs

        def play(state: Any, move: Any) -> Any:
            self._path[-1].played += 1
            return rules.play(state, move)

        watched = copy.copy(rules)
        watched.moves, watched.chances, watched.play = moves, chances, play
        return watched

    def _watch_counters(self, counters: Counters) -> None:
        """Wrap the methods by which a searcher reports a leaf, an estimate or a better move."""

        def after(name: str, note: Callable[[TraceNode, Any], None]) -> None:
            if method := getattr(counters, name, None):

                def watched(*arguments: Any) -> Any:
                    value = method(*arguments)
                    note(self._path[-1].node, value)
                    return value

                setattr(counters, name, watched)

        def reached_end(node: TraceNode, value: float) -> None:
            node.kind, node.value = "leaf", tidy(value)

        def estimated(node: TraceNode, value: float) -> None:
            node.kind, node.value = "estimate", tidy(value)

        def improved(node: TraceNode, _: None) -> None:
            node.children[-1].improved = True

        after("final_value", reached_end)
        after("estimate", estimated)
        after("new_best", improved)


class _WatchingRunner(PythonRunner):
    def __init__(self, rules: Rules[Any, Any], recorder: Recorder) -> None:
        super().__init__(rules)
        self._recorder = recorder

    def prepare(self, kernel: Kernel, record: Record) -> Callable[..., Any]:
        return super().prepare(self._recorder.observed(kernel, record), record)


def kind_of_mover(game: Game[Any, Any], state: Any) -> Kind:
    player = game.to_move(state)
    return "max" if player == 0 else "chance" if player == CHANCE else "min"
