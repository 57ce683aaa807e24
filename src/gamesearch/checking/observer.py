"""Calling a game's methods, and checking each answer by itself."""

import math
import traceback
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

from gamesearch.checking.members import ARGUMENTS, misspelling
from gamesearch.checking.node import Answers, Fault, Node, brief
from gamesearch.game import CHANCE
from gamesearch.introspection.snapshot import Snapshot, snapshot
from gamesearch.kernel.primitives import as_float
from gamesearch.score import PAYOFF_LIMIT, WIN

_LARGEST_STATE = 2000
_MOST_MOVES = 100_000
_PROBABILITY_SLACK = 1e-6
_LISTS = ("moves", "chances", "candidates", "noisy_moves")

COPY_FIRST = "Copy the state, with any list or array inside it, and change only the copy."
BE_DETERMINISTIC = (
    "Make every answer depend on the state alone: keep no part of the position in the game "
    "object, and let dice be turns of CHANCE."
)


class Observer:
    """Each method raises `Fault` for an answer that breaks the protocol."""

    def __init__(self, game: Any) -> None:
        self.game = game
        self.methods = {name: method for name in ARGUMENTS if (method := getattr(game, name, None))}

    def snapshot(self, value: object) -> Snapshot | None:
        return snapshot(value, _LARGEST_STATE, skip=self.game)

    def ask(self, name: str, node: Node, *move: Any) -> Any:
        """Call a method on the node's state, which it must leave as it was."""
        try:
            answer = self.methods[name](node.state, *move)
            if name in _LISTS and isinstance(answer, Iterable):
                answer = tuple(islice(answer, _MOST_MOVES + 1))
        except Exception as error:
            raise raised(name, error, [node], *move) from error
        before = node.snapshot
        if before and before.mutable and before.plain and self.snapshot(node.state) != before:
            raise changed(name, node, *move)
        return answer

    def answers(self, node: Node) -> Answers:
        outcome, key = self._outcome(node), self._key("key", node)
        exact_key = self._key("exact_key", node) if "exact_key" in self.methods else None
        if outcome is not None:
            return Answers(outcome, key, exact_key)
        player = self._to_move(node)
        moves, chances = self._chances(node) if player == CHANCE else (self._moves(node), ())
        bounds = self._bounds(node) if player != CHANCE else None
        return Answers(None, key, exact_key, player, moves, chances, self._estimate(node), bounds)

    def difference(self, first: Answers, second: Answers) -> tuple[str, str] | None:
        """The first method whose two answers differ, and those answers as text."""
        for name, one, other in zip(Answers._fields, first, second, strict=True):
            if name == "moves":
                same = self._same_moves(first.moves, second.moves)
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

    def check_hints(self, node: Node) -> None:
        """Ask the methods that a search calls only where it goes on from a state."""
        moves = node.said.moves
        if node.said.to_move != CHANCE:
            places = self._places("moves", node, moves)
            if "candidates" in self.methods:
                node.candidates = self._subset("candidates", node, places)
            if "noisy_moves" in self.methods:
                self._subset("noisy_moves", node, places)
            if "priority" in self.methods:
                for move in moves:
                    answer = self.ask("priority", node, move)
                    if math.isnan(as_float(answer)):
                        raise _bad("priority", node, answer, "Return a number.", move)

    def check_text(self, node: Node, move: Any) -> None:
        for name, arguments in (("render", ()), ("move_name", (move,))):
            if name in self.methods and self.ask(name, node, *arguments) is None:
                raise _bad(name, node, None, "Return the text; do not print it.", *arguments)

    def _same_moves(self, first: Sequence[Any], second: Sequence[Any]) -> bool:
        return len(first) == len(second) and all(map(self.same_move, first, second))

    def _outcome(self, node: Node) -> float | None:
        answer = self.ask("outcome", node)
        if answer is None:
            return None
        value = as_float(answer)
        if isinstance(answer, bool | np.bool_) or not (
            abs(value) < PAYOFF_LIMIT or abs(value) == WIN
        ):
            remedy = (
                "Return None while the game goes on; then WIN, LOSS, DRAW, or player 0's payoff, "
                "a finite number below 10**9 in size."
            )
            raise _bad("outcome", node, answer, remedy)
        return value

    def _key(self, name: str, node: Node) -> Hashable:
        """The key in a form that can be hashed; `None` where there is nothing to check."""
        if name in self.methods:
            key = self.ask(name, node)
        elif node.snapshot and node.snapshot.plain:
            return None
        else:
            key = node.state  # Its own `==` may merge states, just as a key can.
        if isinstance(key, np.ndarray) and not key.dtype.hasobject:
            return key.dtype.str, key.shape, key.tobytes()
        try:
            hash(key)
        except TypeError:
            if name not in self.methods:
                return None
            raise _bad(name, node, key, "Return something hashable, such as a tuple.") from None
        if key is None or (isinstance(key, float) and math.isnan(key)):
            raise _bad(name, node, key, "Return a value that tells this state from others.")
        return key  # type: ignore[no-any-return]

    def _to_move(self, node: Node) -> int:
        answer = self.ask("to_move", node)
        if not isinstance(answer, int | Integral | np.bool_) or int(answer) < CHANCE:
            raise _bad("to_move", node, answer, "Number the players 0, 1, and so on.")
        if answer == CHANCE and "chances" not in self.methods:
            remedy = "Number the players 0 and 1, or add `chances(state)` if dice decide here."
            if wrong := misspelling(self.game, "chances"):
                remedy = f"Rename `{wrong}` to `chances`."
            problem = "`to_move` returns -1, which means CHANCE, but there is no `chances`."
            raise Fault("no chances", problem, remedy, [node])
        return int(answer)

    def _list(self, name: str, node: Node) -> tuple[Any, ...]:
        items = self.ask(name, node)
        if not isinstance(items, tuple):
            raise _bad(name, node, items, "Return a list, or yield the items one by one.")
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

    def _moves(self, node: Node) -> tuple[Any, ...]:
        return self._list("moves", node)

    def _chances(self, node: Node) -> tuple[tuple[Any, ...], tuple[float, ...]]:
        pairs = self._list("chances", node)
        if not all(map(_is_pair, pairs)):
            raise _bad("chances", node, pairs, "Give (move, probability) pairs.")
        chances = tuple(as_float(chance) for _, chance in pairs)
        if not (min(chances) >= 0 and abs(sum(chances) - 1) <= _PROBABILITY_SLACK):
            remedy = f"Probabilities must be 0 or more and sum to 1; these sum to {sum(chances):g}."
            raise _bad("chances", node, pairs, remedy)
        return tuple(move for move, _ in pairs), chances

    def _estimate(self, node: Node) -> float:
        if "evaluate" not in self.methods:
            return 0
        answer = self.ask("evaluate", node)
        if not abs(value := as_float(answer)) < PAYOFF_LIMIT:
            remedy = (
                "Return a finite number below 10**9 in size; only `outcome` may say WIN or LOSS."
            )
            raise _bad("evaluate", node, answer, remedy)
        return value

    def _bounds(self, node: Node) -> tuple[float, float] | None:
        if "bounds" not in self.methods:
            return None
        answer = self.ask("bounds", node)
        if not _is_pair(answer) or not as_float(answer[0]) <= as_float(answer[1]):
            raise _bad("bounds", node, answer, "Return two numbers (low, high), with low <= high.")
        return as_float(answer[0]), as_float(answer[1])

    def _places(self, name: str, node: Node, moves: Sequence[Any]) -> dict[Hashable, int]:
        """Each move's index, by its contents."""
        places: dict[Hashable, int] = {}
        for index, move in enumerate(moves):
            taken = self.snapshot(move)
            if places.setdefault(taken.form if taken else object(), index) != index:
                problem = f"`{name}` gives the move {brief(move)} twice."
                raise Fault(f"duplicate {name}", problem, "Give each move once.", [node])
        return places

    def _subset(self, name: str, node: Node, places: dict[Hashable, int]) -> list[int]:
        """The indexes in `moves` of the moves that a hint gives."""
        chosen = self._list(name, node)
        indexes = []
        for form, at in self._places(name, node, chosen).items():
            if form in places:
                indexes.append(places[form])
                continue
            alike = [
                i for i, move in enumerate(node.said.moves) if self.same_move(move, chosen[at])
            ]
            if not alike:
                problem = f"`{name}` gives {brief(chosen[at])}, which is not among `moves`."
                raise Fault(f"illegal {name}", problem, "Give only legal moves.", [node])
            indexes += alike
        return indexes


def raised(name: str, error: Exception, nodes: list[Node], *move: Any) -> Fault:
    last = traceback.extract_tb(error.__traceback__)[-1]
    summary = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    return Fault(
        f"{name} raises {type(error).__name__}",
        f"`{name}`{_given(move)} raises {summary}",
        f"See {last.filename}, line {last.lineno}, in {last.name}.",
        nodes,
    )


def changed(name: str, node: Node, *move: Any) -> Fault:
    problem = f"`{name}`{_given(move)} changes the state that it is given."
    return Fault(f"{name} changes", problem, COPY_FIRST, [node])


def _bad(name: str, node: Node, answer: object, remedy: str, *move: Any) -> Fault:
    shown = "NaN" if isinstance(answer, float | np.floating) and answer != answer else brief(answer)
    return Fault(f"bad {name}", f"`{name}`{_given(move)} returns {shown}.", remedy, [node])


def _given(move: tuple[Any, ...]) -> str:
    return f", for the move {brief(move[0])}," if move else ""


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple | list | np.ndarray) and len(value) == 2
