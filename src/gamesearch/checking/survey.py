"""Exploring a game: its opening in full, random games, and the ends of those games in full."""

from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from random import Random
from typing import Any

from gamesearch.checking.node import Fault, Node, brief
from gamesearch.checking.observer import BE_DETERMINISTIC, Observer, changed
from gamesearch.game import CHANCE
from gamesearch.kernel.primitives import clock
from gamesearch.score import LOSS, WIN

_OPENING_STATES = 100
_ENDING_STATES = 120
_UNFINISHED_ENDINGS = 3
_PLIES_IF_ENDLESS = 300
_TRIES_TO_GO_ON = 8
_TRIES_FOR_RANDOMNESS = 20
_STATES_FOR_EACH_TEXT = 16


class Spent(Exception):
    """The survey has used its states or its time."""


class Survey:
    """A graph of states, each checked as it is added. A wrong answer raises `Fault`.

    The order of the work depends on the seed alone. The clock only decides where it is cut off.
    """

    def __init__(self, observer: Observer, start: Any, states: float, deadline: float) -> None:
        self.observer = observer
        self.most_states, self.deadline = states, deadline
        self.root = Node(start, observer.snapshot(start))
        self.states = self.playouts = 0
        self.complete = False
        """Whether every state that can be reached has been seen."""
        self._known: dict[Hashable, Node] = {}
        self._searched: set[Node] = set()
        self._longest_game = 0
        self._most_plies = states / 2
        self._takes_snapshots = self.root.snapshot is not None

    def explore(self, random: Random) -> None:
        """Go on until every state has been seen, or raise `Spent`."""
        opening = self.breadth_first()
        share = _OPENING_STATES
        while True:
            goal = self.states + share
            while self.states < goal:
                if next(opening, None) is None:
                    self.complete = True
                    return
            before = self.states
            self._search_ending(self._playout(random))
            share = max(_OPENING_STATES, (self.states - before) // 2)

    def breadth_first(self) -> Iterator[int]:
        """Play every move of every state, nearest first. Before each, yield the state's depth."""
        self._admit(self.root)
        seen, queue = {self.root}, deque([(self.root, 0)])
        while queue:
            node, depth = queue.popleft()
            for index in range(len(node.said.moves)):
                yield depth
                if (child := self.child(node, index)) not in seen:
                    seen.add(child)
                    queue.append((child, depth + 1))

    def follow(self, line: Sequence[Any]) -> None:
        """Play the moves of `line` while they are legal, and then every move that is left."""
        node = self._admit(self.root)
        for move in line:
            same = (self.observer.same_move(move, each) for each in node.said.moves)
            index = next((index for index, found in enumerate(same) if found), None)
            if index is None:
                return
            node = self.child(node, index)
        for index in range(len(node.said.moves)):
            self.child(node, index)

    def child(self, node: Node, index: int) -> Node:
        if self.states > 1 and (self.states >= self.most_states or clock() > self.deadline):
            raise Spent
        if index not in node.children:
            self._play(node, index)
        return node.children[index]

    def _playout(self, random: Random) -> list[Node]:
        """A random game. Every other one puts off its end, to reach the late states."""
        self.playouts += 1
        line = [self.root]
        lingering = 2 * self._longest_game + 50 if self.playouts % 2 else 0
        while not (node := line[-1]).is_over:
            if len(line) > self._most_plies:
                self._most_plies = max(_PLIES_IF_ENDLESS, self._longest_game)
                return line
            count = len(node.said.moves)
            tries = min(_TRIES_TO_GO_ON, count) if len(line) < lingering else 1
            for index in random.sample(range(count), tries):
                if not (child := self.child(node, index)).is_over:
                    break
            line.append(child)
        if not lingering or self.playouts == 1:
            self._longest_game = max(self._longest_game, len(line))
        return line

    def _search_ending(self, line: list[Node]) -> None:
        """Search from the last state of a game, then the one before, until that is too hard."""
        unfinished, goal = 0, self.states + _ENDING_STATES * (_UNFINISHED_ENDINGS + 1)
        for node in reversed(line):
            unfinished += not self._search(node)
            if unfinished == _UNFINISHED_ENDINGS or self.states >= goal:
                return

    def _search(self, start: Node) -> bool:
        """Add the states that decide the value of `start`, and say whether they were few enough."""
        goal = self.states + _ENDING_STATES
        seen, queue = {start}, deque([start])
        while queue:
            if self.states >= goal:
                return False
            node = queue.popleft()
            children = [self.child(node, index) for index in range(len(node.said.moves))]
            best = WIN if node.said.to_move == 0 else LOSS
            if node.said.to_move != CHANCE and any(each.said.outcome == best for each in children):
                continue
            for child in children:
                if child not in seen and child not in self._searched:
                    seen.add(child)
                    queue.append(child)
        self._searched |= seen
        return True

    def _play(self, node: Node, index: int) -> None:
        """Play a move twice: `play` must leave its state alone, and give the same state again."""
        observer, move = self.observer, node.said.moves[index]
        is_first = not node.children
        if is_first:
            self._ask_again(node)
            observer.check_hints(node)
            if node is self.root or self.states % _STATES_FOR_EACH_TEXT == 0:
                observer.check_text(node, move)

        child = self._after(node, move)
        if is_first or not self._is_unchanged(node):
            self._ask_after_play(node, move)
        if child.state is None:
            problem = f"`play`, for the move {brief(move)}, returns None."
            raise Fault("bad play", problem, "Return the new state.", [node])
        twin = self._after(node, move)
        first, second = child.snapshot, twin.snapshot
        if first and second and first.plain and second.plain and first != second:
            raise _unsteady_play(node, move, f"{brief(child.state)} and then {brief(twin.state)}")

        # It is linked first, so that a fault in it has a line.
        child = node.children[index] = self._known.get(first.form, child) if first else child
        self._admit(child)
        if first is None or first != second:
            self._compare_twins(node, move, child, twin)

    def _after(self, node: Node, move: Any) -> Node:
        state = self.observer.ask("play", node, move)
        taken = self.observer.snapshot(state) if self._takes_snapshots else None
        self._takes_snapshots = taken is not None  # A failure is slow, and likely to come again.
        return Node(state, taken, node, move)

    def _admit(self, node: Node) -> Node:
        if node.answers is None:
            node.answers = self.observer.answers(node)
            self.states += 1
            if node.snapshot:
                self._known[node.snapshot.form] = node
            if node.is_over:
                self._ask_again(node)
        return node

    def _is_unchanged(self, node: Node) -> bool:
        """Whether it is sure that the state is as it was. `ask` has seen to that for plain data."""
        before = node.snapshot
        if before is None or before.plain:
            return before is not None
        node.snapshot = self.observer.snapshot(node.state)
        return node.snapshot == before

    def _ask_again(self, node: Node) -> None:
        if found := self.observer.difference(node.said, self.observer.answers(node)):
            name, answers = found
            problem = f"`{name}` is not deterministic: for one state it gives {answers}."
            raise Fault(f"unsteady {name}", problem, BE_DETERMINISTIC, [node])

    def _ask_after_play(self, node: Node, move: Any) -> None:
        """An object is judged by the answers for it, as a cache inside it is free to change."""
        try:
            found = self.observer.difference(node.said, answers := self.observer.answers(node))
        except Fault:
            raise changed("play", node, move) from None
        if found is None:
            return
        # Random answers can agree once by luck, and are then no fault of `play`.
        settled = Node(node.state, node.snapshot, node.parent, node.move, answers)
        for _ in range(_TRIES_FOR_RANDOMNESS):
            self._ask_again(settled)
        if not (node.snapshot and node.snapshot.plain):
            raise changed("play", node, move)
        problem = (
            f"`play`, for the move {brief(move)}, changes something outside the state, so the "
            f"rules are not deterministic: for one state `{found[0]}` gives {found[1]}."
        )
        raise Fault("play leaks", problem, BE_DETERMINISTIC, [node])

    def _compare_twins(self, node: Node, move: Any, child: Node, twin: Node) -> None:
        if found := self.observer.difference(child.said, self.observer.answers(twin)):
            self._ask_again(child)
            raise _unsteady_play(node, move, f"states whose `{found[0]}` is {found[1]}")


def _unsteady_play(node: Node, move: Any, results: str) -> Fault:
    problem = f"`play` is not deterministic: for the move {brief(move)} it gives {results}."
    return Fault("unsteady play", problem, BE_DETERMINISTIC, [node])
