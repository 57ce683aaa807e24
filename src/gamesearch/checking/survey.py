"""Exploring a game: its opening in full, random games, and the ends of those games in full."""

from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from random import Random
from typing import Any

from gamesearch.checking.checked_game import CheckedGame
from gamesearch.checking.fault import (
    BE_DETERMINISTIC,
    Fault,
    brief,
    changed_state,
)
from gamesearch.checking.graph import Answers, SeenState
from gamesearch.game import CHANCE
from gamesearch.kernel.primitives import clock
from gamesearch.score import LOSS, WIN

_OPENING_STATES = 100
_ENDING_STATES = 120
_UNFINISHED_ENDINGS = 3  # Going back through a game stops after this many searches give up.
_PLIES_IF_ENDLESS = 300
_TRIES_TO_GO_ON = 8  # The moves that a playout tries, to find one that does not end the game.
_TRIES_FOR_RANDOMNESS = 20
_STATES_FOR_EACH_TEXT = 16  # `render` and `move_name` are slow, so few states are shown.
_KEEP_ONE_ORDER = (
    "If only their order varies, a search is still right, but cannot be repeated. For variety, "
    "use SearchPlayer(seed=...)."
)


class BudgetSpent(Exception):
    """The survey has used up its states or its time."""


class Survey:
    """A graph of states, each checked as it is added. A wrong answer raises `Fault`.

    The order of the work depends on the seed alone. The clock only decides where it is cut off.
    """

    def __init__(self, checked: CheckedGame, start: Any, states: float, deadline: float) -> None:
        self.checked = checked
        self.most_states, self.deadline = states, deadline
        self.root = SeenState(start, checked.snapshot(start))
        self.states = self.playouts = 0
        self.complete = False
        """Whether every state that can be reached has been seen."""
        self._known: dict[Hashable, SeenState] = {}
        self._searched: set[SeenState] = set()
        self._longest_game = 0
        self._most_plies = states / 2
        self._takes_snapshots = self.root.snapshot is not None

    def explore(self, random: Random) -> None:
        """Go on until every state has been seen, or raise `BudgetSpent`."""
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
        self._add(self.root)
        seen, queue = {self.root}, deque([(self.root, 0)])
        while queue:
            node, depth = queue.popleft()
            for index in range(len(node.answers.moves)):
                yield depth
                if (child := self.child(node, index)) not in seen:
                    seen.add(child)
                    queue.append((child, depth + 1))

    def follow(self, line: Sequence[Any]) -> None:
        """Play the moves of `line` while they are legal, and then every move that is left."""
        node = self._add(self.root)
        for move in line:
            same = (self.checked.same_move(move, each) for each in node.answers.moves)
            index = next((index for index, found in enumerate(same) if found), None)
            if index is None:
                return
            node = self.child(node, index)
        for index in range(len(node.answers.moves)):
            self.child(node, index)

    def child(self, node: SeenState, index: int) -> SeenState:
        """The state after the move with that index, which is played and checked if it is new."""
        if self.states > 1 and (self.states >= self.most_states or clock() > self.deadline):
            raise BudgetSpent
        if index not in node.children:
            self._play(node, index)
        return node.children[index]

    def _playout(self, random: Random) -> list[SeenState]:
        """A random game. Every other one puts off its end, to reach the late states."""
        self.playouts += 1
        line = [self.root]
        plies_to_prolong = 2 * self._longest_game + 50 if self.playouts % 2 else 0
        while not (node := line[-1]).is_over:
            if len(line) > self._most_plies:
                self._most_plies = max(_PLIES_IF_ENDLESS, self._longest_game)
                return line
            count = len(node.answers.moves)
            tries = min(_TRIES_TO_GO_ON, count) if len(line) < plies_to_prolong else 1
            for index in random.sample(range(count), tries):
                if not (child := self.child(node, index)).is_over:
                    break
            line.append(child)
        if not plies_to_prolong or self.playouts == 1:
            self._longest_game = max(self._longest_game, len(line))
        return line

    def _search_ending(self, line: list[SeenState]) -> None:
        """Search from the last state of a game, then the one before, until that is too hard."""
        unfinished, goal = 0, self.states + _ENDING_STATES * (_UNFINISHED_ENDINGS + 1)
        for node in reversed(line):
            unfinished += not self._search(node)
            if unfinished == _UNFINISHED_ENDINGS or self.states >= goal:
                return

    def _search(self, start: SeenState) -> bool:
        """Add the states that decide the value of `start`, and say whether they were few enough."""
        goal = self.states + _ENDING_STATES
        seen, queue = {start}, deque([start])
        while queue:
            if self.states >= goal:
                return False
            node = queue.popleft()
            children = [self.child(node, index) for index in range(len(node.answers.moves))]
            best = WIN if node.answers.to_move == 0 else LOSS
            if node.answers.to_move != CHANCE and any(
                each.answers.outcome == best for each in children
            ):
                continue
            for child in children:
                if child not in seen and child not in self._searched:
                    seen.add(child)
                    queue.append(child)
        self._searched |= seen
        return True

    def _play(self, node: SeenState, index: int) -> None:
        """Play a move twice: `play` must leave its state alone, and give the same state again."""
        move = node.answers.moves[index]
        is_first = not node.children
        if is_first:
            self._ask_again(node)
            self.checked.check_hints(node)
            if node is self.root or self.states % _STATES_FOR_EACH_TEXT == 0:
                self.checked.check_text(node, move)

        child = self._after(node, move)
        if is_first or not self._is_unchanged(node):
            self._ask_after_play(node, move)
        if child.state is None:
            problem = f"`play`, for the move {brief(move)}, returns None."
            raise Fault("bad play", problem, "Return the new state.", [node])
        repeat = self._after(node, move)
        first, second = child.snapshot, repeat.snapshot
        if first and second and first.plain and second.plain and first != second:
            raise _nondeterministic_play(
                node, move, f"{brief(child.state)} and then {brief(repeat.state)}"
            )

        # The child is linked before it is checked, so that a fault in it has moves leading to it.
        child = node.children[index] = self._known.get(first.form, child) if first else child
        self._add(child)
        if first is not None and first == second:
            return
        # The snapshots cannot tell whether the two results are the same, so the answers must.
        if found := self.checked.difference(child.answers, self.checked.answers(repeat)):
            self._ask_again(child)
            raise _nondeterministic_play(node, move, f"states whose `{found[0]}` is {found[1]}")

    def _after(self, node: SeenState, move: Any) -> SeenState:
        state = self.checked.ask("play", node, move)
        taken = self.checked.snapshot(state) if self._takes_snapshots else None
        self._takes_snapshots = taken is not None  # A failure is slow, and likely to come again.
        return SeenState(state, taken, node, move)

    def _add(self, node: SeenState) -> SeenState:
        """Ask the game about a state, unless that has been done."""
        if not hasattr(node, "answers"):
            node.answers = self.checked.answers(node)
            self.states += 1
            if node.snapshot:
                self._known[node.snapshot.form] = node
            if node.is_over:
                self._ask_again(node)
        return node

    def _is_unchanged(self, node: SeenState) -> bool:
        """Whether it is sure that the state is as it was. `ask` has seen to that for plain data."""
        before = node.snapshot
        if before is None or before.plain:
            return before is not None
        node.snapshot = self.checked.snapshot(node.state)
        return node.snapshot == before

    def _ask_again(self, node: SeenState, expected: Answers | None = None) -> None:
        """The game must repeat its answers: the `expected` ones, or else those that it gave."""
        if found := self.checked.difference(expected or node.answers, self.checked.answers(node)):
            name, answers = found
            problem = f"`{name}` is not deterministic: for one state it gives {answers}."
            remedy = (
                f"{BE_DETERMINISTIC} {_KEEP_ONE_ORDER}" if name == "moves" else BE_DETERMINISTIC
            )
            raise Fault(f"nondeterministic {name}", problem, remedy, [node])

    def _ask_after_play(self, node: SeenState, move: Any) -> None:
        """Check that `play` has not changed the answers for its state. A cache in it may change."""
        try:
            found = self.checked.difference(node.answers, answers := self.checked.answers(node))
        except Fault:
            raise changed_state("play", node, move) from None
        if found is None:
            return
        # Random answers can agree once by luck, and are then no fault of `play`.
        for _ in range(_TRIES_FOR_RANDOMNESS):
            self._ask_again(node, answers)
        if not (node.snapshot and node.snapshot.plain):
            raise changed_state("play", node, move)
        problem = (
            f"`play`, for the move {brief(move)}, changes something outside the state, so the "
            f"rules are not deterministic: for one state `{found[0]}` gives {found[1]}."
        )
        raise Fault("play leaks", problem, BE_DETERMINISTIC, [node])


def _nondeterministic_play(node: SeenState, move: Any, results: str) -> Fault:
    problem = f"`play` is not deterministic: for the move {brief(move)} it gives {results}."
    return Fault("nondeterministic play", problem, BE_DETERMINISTIC, [node])
