"""Finding the shapes of a game's states, moves and keys, from seeded games in Python."""

import copy
import random
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from gamesearch._portable.rules import Rules
from gamesearch._portable.shape import FLOAT, INT, Block, Fields, Number, Shape, shape_of
from gamesearch.errors import CompileError
from gamesearch.game import legal_moves

_GAMES = 4
_WIDEST_KEY = 512
_LONGEST_GAME = 400
_ALLOWED = {
    "state": "an int, a tuple or NamedTuple of numbers, or a NumPy array",
    "move": "an int or a tuple of ints",
    "key": "a number, a tuple of numbers, or a NumPy array",
}
_SOURCES = {"state": "play", "move": "moves", "key": "key"}


class Layout(NamedTuple):
    state: Shape
    move: Shape
    key: Shape

    def classes(self) -> list[type]:
        """The NamedTuple classes in these shapes."""
        return [shape.kind for shape in tuples_in(*self) if shape.kind is not tuple]


class Position(NamedTuple):
    state: Any
    moves: list[Any]
    start: Any
    line: tuple[Any, ...]
    """The moves from `start` that led here."""


def tuples_in(*shapes: Shape) -> Iterator[Fields]:
    for shape in shapes:
        if isinstance(shape, Fields):
            yield shape
            yield from tuples_in(*shape.items)


def seeded_games(rules: Rules[Any, Any], state: object, games: int) -> Iterator[Position]:
    """The positions of random games, from `state` and from the initial state by turns."""
    starts = [state]
    with suppress(Exception):
        initial = rules.game.initial()
        if _widened(shape_of(initial), shape_of(state)):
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
            yield Position(state, moves, start, tuple(line))
            try:
                line.append(choose(moves))
                state = rules.play(state, line[-1])
            except Exception:
                break


def find_layout(rules: Rules[Any, Any], state: object) -> Layout | None:
    """The shapes, or `None` if no move was met. A number that is ever a float is always one."""
    shapes: dict[str, Shape] = {}

    def meet(role: str, value: object) -> None:
        shape = shape_of(value)
        wider = _widened(shapes.get(role, shape), shape)
        if wider is None or (role != "key" and _holds_bytes(wider)):
            raise _unfit(rules, role, value, shapes.get(role))
        shapes[role] = wider

    for position in seeded_games(rules, state, _GAMES):
        meet("state", position.state)
        for move in position.moves[:2] + position.moves[-1:]:
            meet("move", move)
        if position.moves:
            meet("key", rules.key(position.state))
    if "move" not in shapes:
        return None
    if shapes["key"].width > _WIDEST_KEY:
        raise CompileError(
            f"{type(rules.game).__name__}'s keys take {8 * shapes['key'].width:,} bytes, and "
            f"compiled tables hold up to {8 * _WIDEST_KEY:,}. Give it a shorter `key`, such as "
            "its board as int8, or pass jit=False."
        )
    return Layout(**shapes)


def _widened(first: Shape | None, second: Shape | None) -> Shape | None:
    if isinstance(first, Number) and isinstance(second, Number):
        return FLOAT if FLOAT in (first, second) else INT
    if isinstance(first, Fields) and isinstance(second, Fields):
        items = [wide for wide in map(_widened, first.items, second.items) if wide]
        if len(items) == len(first.items) == len(second.items):
            return Fields(tuple(items), second.kind if first.kind is tuple else first.kind)
    return first if isinstance(first, Block) and first == second else None


def _holds_bytes(shape: Shape) -> bool:
    if isinstance(shape, Fields):
        return any(map(_holds_bytes, shape.items))
    return isinstance(shape, Block) and shape.is_bytes


def _unfit(rules: Rules[Any, Any], role: str, value: object, before: Shape | None) -> CompileError:
    name = type(rules.game).__name__
    if before and shape_of(value):
        problem = f"its {role}s change shape, from {before} to {shape_of(value)}"
        advice = f"Give every {role} the same length and type, padding it if need be"
    else:
        problem = f"{repr(value)[:80]} is not a {role} that compiles"
        advice = f"Make each {role} {_ALLOWED[role]}"
    method = _SOURCES[role] if before or role != "state" else "initial"
    where = ""
    if code := getattr(getattr(rules.game, method, None), "__code__", None):
        where = f"  {code.co_filename}, line {code.co_firstlineno}\n"
    return CompileError(
        f"{name}.{method} cannot be compiled: {problem}.\n{where}{advice}, or pass jit=False."
    )
