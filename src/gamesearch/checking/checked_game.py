"""Calling a game's methods, and checking each answer by itself."""

import math
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

from gamesearch.checking.fault import (
    Fault,
    bad_answer,
    brief,
    changed_state,
    raised,
)
from gamesearch.checking.graph import Answers, SeenState
from gamesearch.checking.members import ARGUMENTS, misspelling
from gamesearch.game import CHANCE, method_of
from gamesearch.introspection.snapshot import Snapshot, snapshot
from gamesearch.kernel.primitives import as_float, numbers_in
from gamesearch.score import BEST_ESTIMATE, PAYOFF_LIMIT, WIN, as_outcome

_LARGEST_STATE = 2000
_MOST_MOVES = 100_000
_PROBABILITY_SLACK = 1e-6
_LISTS = ("moves", "chances", "candidates", "noisy_moves")


class CheckedGame:
    """A game whose every answer is checked. One that breaks the protocol raises `Fault`."""

    def __init__(self, game: Any) -> None:
        self.game = game
        self.methods = {name: method for name in ARGUMENTS if (method := getattr(game, name, None))}
        self._has_payoffs = method_of(game, "payoffs", 1) is not None

    def snapshot(self, value: object) -> Snapshot | None:
        return snapshot(value, _LARGEST_STATE, skip=self.game)

    def ask(self, name: str, node: SeenState, *move: Any) -> Any:
        """Call a method on the node's state, which it must leave as it was."""
        try:
            answer = self.methods[name](node.state, *move)
            if name in _LISTS and isinstance(answer, Iterable):
                answer = tuple(islice(answer, _MOST_MOVES + 1))
        except Exception as error:
            raise raised(name, error, [node], *move) from error
        before = node.snapshot
        if before and before.mutable and before.plain and self.snapshot(node.state) != before:
            raise changed_state(name, node, *move)
        return answer

    def answers(self, node: SeenState) -> Answers:
        """Ask the methods that a search calls on every state."""
        outcome, key = self._outcome(node), self._key("key", node)
        exact_key = self._key("exact_key", node) if "exact_key" in self.methods else None
        if outcome is not None:
            return Answers(outcome, key, exact_key)
        player = self._to_move(node)
        if player == CHANCE:
            (moves, chances), bounds = self._chances(node), None
        else:
            moves, chances, bounds = self._list("moves", node), (), self._bounds(node)
        return Answers(None, key, exact_key, player, moves, chances, self._estimate(node), bounds)

    def difference(self, first: Answers, second: Answers) -> tuple[str, str] | None:
        """The first method whose two answers differ, and those answers as text."""
        one: Any
        other: Any
        for name, one, other in zip(Answers._fields, first, second, strict=True):
            if name == "moves":
                same = len(one) == len(other) and all(map(self.same_move, one, other))
            elif name == "key" and "key" not in self.methods:
                continue
            else:
                same = one == other
            if not same:
                return name, f"{brief(one, 80)} and then {brief(other, 80)}"
        return None

    def same_move(self, one: object, other: object) -> bool:
        """False only for moves that surely differ: an object with no `==` cannot be told."""
        if one is other:
            return True
        if type(one).__eq__ is not object.__eq__:
            try:
                if one == other:
                    return True
            except ValueError:  # An array has no one truth value.
                pass
        first, second = self.snapshot(one), self.snapshot(other)
        if first and second and (first == second or (first.plain and second.plain)):
            return first == second
        return isinstance(one, tuple | list) or type(one).__eq__ is object.__eq__

    def check_hints(self, node: SeenState) -> None:
        """Ask the methods that a search calls only where it goes on from a state."""
        moves = node.answers.moves
        if node.answers.to_move != CHANCE:
            index_of = self._index_moves("moves", node, moves)
            if "candidates" in self.methods:
                node.candidates = self._hinted_moves("candidates", node, index_of)
            if "noisy_moves" in self.methods:
                self._hinted_moves("noisy_moves", node, index_of)
            if "priority" in self.methods:
                for move in moves:
                    answer = self.ask("priority", node, move)
                    if math.isnan(as_float(answer)):
                        raise bad_answer("priority", node, answer, "Return a number.", move)

    def check_text(self, node: SeenState, move: Any) -> None:
        for name, arguments in (("render", ()), ("move_name", (move,))):
            if name in self.methods and self.ask(name, node, *arguments) is None:
                raise bad_answer(name, node, None, "Return the text; do not print it.", *arguments)

    def _outcome(self, node: SeenState) -> float | None:
        answer = self.ask("outcome", node)
        if answer is None:
            return None
        value = as_outcome(as_float(answer))
        if isinstance(answer, bool | np.bool_) or not (
            abs(value) < PAYOFF_LIMIT or abs(value) == WIN
        ):
            remedy = (
                "Return None while the game goes on; then WIN, LOSS, DRAW, or player 0's payoff, "
                "a number below 10**9 in size."
            )
            raise bad_answer("outcome", node, answer, remedy)
        return value

    def _key(self, name: str, node: SeenState) -> Hashable:
        """The key in a form that can be hashed; `None` where there is nothing to check."""
        if name in self.methods:
            key = self.ask(name, node)
        elif node.snapshot and node.snapshot.plain:
            return None
        else:
            key = node.state  # A state's own `==` may merge states, just as a key can.
        if isinstance(key, np.ndarray) and not key.dtype.hasobject:
            return key.dtype.str, key.shape, key.tobytes()
        try:
            hash(key)
        except TypeError:
            if name not in self.methods:
                return None
            raise bad_answer(
                name, node, key, "Return something hashable, such as a tuple."
            ) from None
        if key is None or (isinstance(key, float) and math.isnan(key)):
            raise bad_answer(name, node, key, "Return a value that tells this state from others.")
        return key  # type: ignore[no-any-return]

    def _to_move(self, node: SeenState) -> int:
        answer = self.ask("to_move", node)
        if not isinstance(answer, int | Integral | np.bool_) or int(answer) < CHANCE:
            raise bad_answer("to_move", node, answer, "Number the players 0, 1, and so on.")
        if answer == CHANCE and "chances" not in self.methods:
            remedy = "Number the players 0 and 1, or add `chances(state)` if dice decide here."
            if wrong := misspelling(self.game, "chances"):
                remedy = f"Rename `{wrong}` to `chances`."
            problem = "`to_move` returns -1, which means CHANCE, but there is no `chances`."
            raise Fault("no chances", problem, remedy, [node])
        return int(answer)

    def _list(self, name: str, node: SeenState) -> tuple[Any, ...]:
        items = self.ask(name, node)
        if not isinstance(items, tuple):
            raise bad_answer(name, node, items, "Return a list, or yield the items one by one.")
        if len(items) > _MOST_MOVES:
            problem = f"`{name}` gives more than {_MOST_MOVES:,} moves."
            raise Fault(f"endless {name}", problem, "Make sure that its loop ends.", [node])
        if not items and name != "noisy_moves":
            remedy = "Return an outcome there, or offer a pass as a move."
            if name == "candidates":
                remedy = "Keep at least one move, even where all of them lose."
            problem = f"`{name}` gives no move, yet `outcome` is None."
            raise Fault(f"no {name}", problem, remedy, [node])
        return items

    def _chances(self, node: SeenState) -> tuple[tuple[Any, ...], tuple[float, ...]]:
        pairs = self._list("chances", node)
        if not all(map(_is_pair, pairs)):
            raise bad_answer("chances", node, pairs, "Give (move, probability) pairs.")
        chances = tuple(as_float(chance) for _, chance in pairs)
        if not (min(chances) >= 0 and abs(sum(chances) - 1) <= _PROBABILITY_SLACK):
            remedy = f"Probabilities must be 0 or more and sum to 1; these sum to {sum(chances):g}."
            raise bad_answer("chances", node, pairs, remedy)
        return tuple(move for move, _ in pairs), chances

    def _estimate(self, node: SeenState) -> float:
        if "evaluate" not in self.methods:
            return 0
        answer = self.ask("evaluate", node)
        values = (self._has_payoffs and list(numbers_in(answer))) or [as_float(answer)]
        if not all(abs(value) < PAYOFF_LIMIT or math.isinf(value) for value in values):
            remedy = "Return a number below 10**9 in size; only `outcome` may say WIN or LOSS."
            raise bad_answer("evaluate", node, answer, remedy)
        return min(max(values[0], -BEST_ESTIMATE), BEST_ESTIMATE)

    def _bounds(self, node: SeenState) -> tuple[float, float] | None:
        if "bounds" not in self.methods:
            return None
        answer = self.ask("bounds", node)
        if not _is_pair(answer) or not as_float(answer[0]) <= as_float(answer[1]):
            raise bad_answer(
                "bounds", node, answer, "Return two numbers (low, high), with low <= high."
            )
        return as_float(answer[0]), as_float(answer[1])

    def _index_moves(self, name: str, node: SeenState, moves: Sequence[Any]) -> dict[Hashable, int]:
        """Each move's index, by its frozen form. A move that is given twice is a fault."""
        index_of: dict[Hashable, int] = {}
        for index, move in enumerate(moves):
            taken = self.snapshot(move)
            if index_of.setdefault(taken.form if taken else object(), index) != index:
                problem = f"`{name}` gives the move {brief(move)} twice."
                raise Fault(f"duplicate {name}", problem, "Give each move once.", [node])
        return index_of

    def _hinted_moves(self, name: str, node: SeenState, index_of: dict[Hashable, int]) -> list[int]:
        """The indexes in `moves` of the moves that a hint gives."""
        chosen = self._list(name, node)
        indexes = []
        for form, at in self._index_moves(name, node, chosen).items():
            if form in index_of:
                indexes.append(index_of[form])
                continue
            alike = [
                i for i, move in enumerate(node.answers.moves) if self.same_move(move, chosen[at])
            ]
            if not alike:
                problem = f"`{name}` gives {brief(chosen[at])}, which is not among `moves`."
                raise Fault(f"illegal {name}", problem, "Give only legal moves.", [node])
            indexes += alike
        return indexes


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple | list | np.ndarray) and len(value) == 2
