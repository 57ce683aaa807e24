"""Finding the shapes of a game's states, moves and keys, from seeded games in Python."""

import copy
import random
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from gamesearch.game import legal_moves
from gamesearch.jit.handover import Unsuitable
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.shape import BOOL, FLOAT, INT, Fields, Shape, shape_of

MAX_WIDTH = 512
"""The most numbers in a state, a move or a key."""

MISFIT = "its states differ in type or length, or outgrow 64 bits"

_GAMES = 4
_LONGEST_GAME = 400
_NUMBERS = {INT: int, FLOAT: float, BOOL: bool}
_HARMLESS = {
    *(
        "__doc__",
        "__module__",
        "__repr__",
        "__str__",
        "__format__",
        "__getnewargs__",
        "__replace__",
    ),
    *("__class_getitem__", "__init_subclass__", "__annotate__", "__annotate_func__"),
}


class GameShapes(NamedTuple):
    """How a game's states, moves and keys pack into words."""

    state: Shape
    move: Shape
    key: Shape
    exact_key: Shape = INT


class PlayoutStep(NamedTuple):
    """A state that was reached in a random game, and its legal moves."""

    state: Any
    moves: list[Any]
    start: Any
    line: tuple[Any, ...]
    """The moves from `start` that led here."""


_USUAL_MAKE = vars(GameShapes)["_make"].__func__.__code__


def classes_in(*shapes: Shape, plain_too: bool = False) -> list[type]:
    """The NamedTuple classes in these shapes, and `tuple` itself if asked."""
    return [shape.kind for shape in _tuples_in(*shapes) if plain_too or shape.kind is not tuple]


def _tuples_in(*shapes: Shape) -> Iterator[Fields]:
    for shape in shapes:
        if isinstance(shape, Fields):
            yield shape
            yield from _tuples_in(*shape.items)


def seeded_games(rules: Rules[Any, Any], state: object, games: int) -> Iterator[PlayoutStep]:
    """The positions of random games, from `state` and from the initial state by turns."""
    starts = [state]
    with suppress(Exception):
        initial = rules.game.initial()
        if (shape := shape_of(state)) and fits(shape, initial):
            starts.append(initial)
    for seed in range(games):
        choose = random.Random(seed).choice
        start = starts[seed % len(starts)]
        state = copy.deepcopy(start)
        line: list[Any] = []
        # If the rules raise, the game ends there. A search that goes that way reports the error.
        for _ in range(_LONGEST_GAME):
            moves = []
            with suppress(Exception):
                moves = legal_moves(rules.game, state)
            yield PlayoutStep(state, moves, start, tuple(line))
            try:
                line.append(choose(moves))
                state = rules.play(state, line[-1])
            except Exception:
                break


def find_shapes(rules: Rules[Any, Any], state: object) -> GameShapes | None:
    """The one shape that each role has, or `None` if no move was met."""
    shapes: dict[str, Shape] = {}

    def meet(role: str, value: object) -> None:
        if role in shapes:
            if not fits(shapes[role], value):
                raise Unsuitable(f"its {role}s differ in type or length, or outgrow 64 bits")
        elif (shape := shape_of(value)) and shape.width <= MAX_WIDTH and fits(shape, value):
            shapes[role] = shape
        else:
            raise Unsuitable(f"its {role}s are not small tuples of 64-bit ints, floats and bools")

    meet("state", state)
    for role in ("key", "exact_key"):
        meet(role, _key_of(rules, role, state))
    for position in seeded_games(rules, state, _GAMES):
        meet("state", position.state)
        for move in position.moves[:2] + position.moves[-1:]:
            meet("move", move)
    return GameShapes(**shapes) if "move" in shapes else None


def _key_of(rules: Rules[Any, Any], member: str, state: object) -> object:
    try:
        return getattr(rules, member)(state)
    except Exception:
        raise Unsuitable(f"`{member}` raises an error") from None


def fits(shape: Shape, value: Any) -> bool:
    """Whether `value` is the same, types and all, after it has been packed and unpacked."""
    kind = type(value)
    if isinstance(shape, Fields):
        if kind is not shape.kind or not is_tuple_class(kind):
            return False
        if tuple(map(type, value)) == shape.int_types:  # Every call of a searcher comes here.
            return bool(min(value) >= -(1 << 63) and max(value) < 1 << 63)
        return len(value) == len(shape.items) and all(map(fits, shape.items, value))
    if kind is int:
        return shape == INT and fits_word(value)
    return kind is _NUMBERS.get(shape) and value == value  # type: ignore[arg-type]


def fits_word(number: int) -> bool:
    return -(1 << 63) <= number < 1 << 63


def is_tuple_class(kind: Any) -> bool:
    """Whether it is `tuple`, or a NamedTuple that changes nothing of how a tuple behaves."""
    return kind is tuple or (tuple in kind.__mro__ and _is_plain_named_tuple(kind))


def look_at_classes_again() -> None:
    """Forget what `is_tuple_class` has found, since a class may have gained a special method."""
    _is_plain_named_tuple.cache_clear()


@lru_cache(maxsize=256)
def _is_plain_named_tuple(kind: Any) -> bool:
    if not hasattr(kind, "_fields") or type(kind) is not type or kind.__dictoffset__:
        return False
    maker = getattr(kind.__new__, "__module__", None) or ""
    return maker.startswith("namedtuple_") and not any(
        _changes_behaviour(name, member)
        for base in kind.__mro__
        if base not in (tuple, object)
        for name, member in vars(base).items()
        if not ("_fields" in vars(base) and name == "__new__")
    )


def _changes_behaviour(name: str, member: object) -> bool:
    if name == "_make":  # `_replace` calls it.
        return getattr(getattr(member, "__func__", None), "__code__", None) is not _USUAL_MAKE
    if not name.startswith("__") or name in _HARMLESS:
        return False
    return callable(member) or hasattr(member, "__get__") or hasattr(tuple, name)
