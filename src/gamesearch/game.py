"""The Game protocol, and games as text: boards, move names and positions."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, Final, Protocol, TypeVar

import numpy as np

from gamesearch.errors import FormatError, GameError, IllegalMoveError
from gamesearch.introspection.attributes import attributes_of
from gamesearch.introspection.freezer import equal
from gamesearch.introspection.snapshot import snapshot
from gamesearch.introspection.versions import signature_of

State = TypeVar("State")
Move = TypeVar("Move")

CHANCE: Final = -1
"""What `to_move` returns where dice or cards decide."""

LARGEST_MOVE: Final = 20_000
"""The most parts of a move that are looked into, to tell it from another."""

REQUIRED_METHODS: Final = ("initial", "to_move", "moves", "play", "outcome")
OPTIONAL_METHODS: Final = (
    "key",
    "evaluate",
    "priority",
    "candidates",
    "bounds",
    "noisy_moves",
    "chances",
    "payoffs",
    "playout_weight",
    "banked_score",
    "without_score",
    "ordering_depth",
)
"""Those that a search may call."""
_ADDRESS = " object at 0x"
_required_methods = attrgetter(*REQUIRED_METHODS)


class Game(Protocol[State, Move]):
    """The rules of a game. Any class with these five methods is one; nothing is inherited.

    The optional members are `jit`, `evaluate`, `key`, `exact_key`, `priority`, `candidates`,
    `bounds`, `noisy_moves`, `chances`, `draw_by_repetition`, `payoffs`, `playout_weight`,
    `banked_score`, `without_score`, `ordering_depth`, `render`, `move_name` and `parse`.
    """

    def initial(self) -> State:
        """The state that a game starts in."""

    def to_move(self, state: State, /) -> int:
        """Whose turn it is. Player 0 maximises, and every other player minimises."""

    def moves(self, state: State, /) -> Iterable[Move]:
        """The legal moves, in any order; at least one until the game is over."""

    def play(self, state: State, move: Move, /) -> State:
        """The state after `move`. It must leave `state` as it was."""

    def outcome(self, state: State, /) -> float | None:
        """`None` while the game goes on; then `WIN`, `LOSS`, `DRAW` or player 0's payoff."""


def require_game(game: object) -> None:
    """Raise `GameError` unless `game` has the five methods."""
    if isinstance(game, type):
        raise GameError(f"{game.__name__} is a class: pass an instance, {game.__name__}()")
    try:
        if all(map(callable, _required_methods(game))):
            return
    except AttributeError:
        pass
    missing = [name for name in REQUIRED_METHODS if not callable(getattr(game, name, None))]
    raise GameError(
        f"{type(game).__name__} is not a game: it has no {', '.join(missing)}. "
        f"A game has the methods {', '.join(REQUIRED_METHODS)}."
    )


def repetition_limit(game: object) -> int | None:
    """How many times a key must occur for the game to be drawn, or `None` if it has no such rule.

    Anything but a count is taken to be some other member that happens to have the name.
    """
    limit = getattr(game, "draw_by_repetition", None)
    return int(limit) if isinstance(limit, int | np.integer) and limit > 1 else None


def method_of(game: object, name: str, arguments: int) -> Callable[..., Any] | None:
    """The game's method of this name, if it can be called with so many arguments.

    Anything else, such as a matrix of payoffs, is some other member that happens to have the name.
    A property is not even read.
    """
    if isinstance(getattr(type(game), name, None), property | cached_property):
        return None
    member = getattr(game, name, None)
    return member if callable(member) and accepts(member, arguments) else None


def accepts(method: Callable[..., Any], arguments: int) -> bool:
    try:
        signature = signature_of(method, follow_wrapped=False)
    except (TypeError, ValueError):  # Some built-in functions do not say.
        return True
    try:
        signature.bind(*range(arguments))
    except TypeError:
        return False
    return True


def render(game: Game[State, Any], state: State) -> str:
    """The state as people read it: the game's `render`, or `str`."""
    method = getattr(game, "render", None)
    return str(method(state) if method else state)


def move_name(game: Game[State, Move], state: State, move: Move) -> str:
    """The move as people write it: the game's `move_name`, or `str`."""
    method = getattr(game, "move_name", None)
    if method:
        return str(method(state, move))
    name = str(move)
    return described(move) if _ADDRESS in name else name


def described(value: Any, levels: int = 3) -> str:
    """Like `repr`, for objects whose own shows only an address, which no one could type again."""
    if _ADDRESS not in (text := repr(value)):
        return text
    if isinstance(value, tuple | list):
        return f"({', '.join(described(each, levels) for each in value)})"
    attributes = attributes_of(value).items() if levels else ()
    parts = (f"{name}={described(each, levels - 1)}" for name, each in attributes)
    return f"{type(value).__name__}({', '.join(parts)})"


def line_names(game: Game[State, Move], state: State, line: Iterable[Move]) -> list[str]:
    """The names of moves played one after another from `state`."""
    names = []
    for move in line:
        names.append(move_name(game, state, move))
        state = game.play(state, move)
    return names


def legal_moves(game: Game[State, Move], state: State) -> list[Move]:
    """All that can happen next, chance events included; nothing once the game is over."""
    if game.outcome(state) is not None:
        return []
    chances = getattr(game, "chances", None)
    if chances and game.to_move(state) == CHANCE:
        moves = [move for move, _ in chances(state)]
    else:
        moves = list(game.moves(state))
    if not moves:
        raise no_moves_error(state)
    return moves


def no_moves_error(state: object, member: str = "moves") -> GameError:
    return GameError(
        f"`{member}` gives no move, yet `outcome` is None, in the state {state!r}. "
        "Return an outcome there, or offer a pass as a move."
    )


def index_of(move: object, moves: Sequence[object]) -> int | None:
    """Where `move` is among `moves`. Moves that have no `==` of their own go by their contents."""
    for is_same in (_are_equal, _have_equal_attributes, _have_equal_contents):
        for index, each in enumerate(moves):
            if is_same(each, move):
                return index
    return None


def _are_equal(one: Any, other: Any) -> bool:
    if hasattr(one, "shape") or hasattr(other, "shape"):  # Arrays compare item by item.
        return bool(np.array_equal(one, other))
    return equal(one, other)


def _have_equal_attributes(one: object, other: object) -> bool:
    """This tells apart two moves of pieces that look alike, which their contents would not."""
    attributes = attributes_of(one) if type(one) is type(other) else {}
    return bool(attributes) and equal(attributes, attributes_of(other))


def _have_equal_contents(one: object, other: object) -> bool:
    contents = snapshot(one, LARGEST_MOVE) if type(one) is type(other) else None
    return contents is not None and contents == snapshot(other, LARGEST_MOVE)


def find_move(game: Game[State, Move], state: State, name: str | Move) -> Move:
    """The legal move that `name` names, or is. Case and spaces count only to tell moves apart."""
    moves = legal_moves(game, state)
    if not moves:
        raise IllegalMoveError(f"{name!r} cannot be played: the game is over")
    names = [move_name(game, state, move) for move in moves]
    if isinstance(name, str):
        if name.strip() in names:
            return moves[names.index(name.strip())]
        alike = [i for i, each in enumerate(names) if _fold(each) == _fold(name)]
        if len(alike) == 1:
            return moves[alike[0]]
    if (index := index_of(name, moves)) is not None:
        return moves[index]
    shown = ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")
    raise IllegalMoveError(f"{name!r} is not a legal move here; the legal moves are {shown}")


def replay(
    game: Game[State, Move], moves: str | Iterable[str | Move], state: State | None = None
) -> State:
    """The state after `moves`: a list of moves or their names, or names in one string.

    A game that `match` wrote will also do, as its line of JSON or as a dict.
    """
    require_game(game)
    if isinstance(moves, str) and moves.lstrip().startswith('{"'):
        try:
            moves = json.loads(moves)
        except ValueError as error:
            raise FormatError(f"this is not a whole line of JSON: {error}") from None
    if isinstance(moves, Mapping):
        if not isinstance(moves.get("moves"), list | tuple):
            raise FormatError('a recorded game needs a list under "moves"')
        moves = moves["moves"]
    if state is None:
        state = game.initial()
    names = _split_names(moves) if isinstance(moves, str) else moves
    for number, name in enumerate(names, start=1):
        try:
            move = find_move(game, state, name)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {number}: {error}") from None
        state = game.play(state, move)
    return state


def parse(game: Game[State, Any], text: str) -> State:
    """The state that `text` describes: by the game's `parse`, or as move names in order."""
    method = getattr(game, "parse", None)
    state: State = method(text) if method else replay(game, text)
    return state


def _split_names(text: str) -> list[str]:
    """Spaces and commas part names, but not inside brackets, so "(0, 1) (2, 2)" is two moves."""
    names, depth = [""], 0
    for character in text:
        depth = max(0, depth + (character in "([") - (character in ")]"))
        if depth == 0 and (character.isspace() or character == ","):
            names.append("")
        else:
            names[-1] += character
    if depth:  # A bracket that is never closed is only a part of a name.
        names[-1:] = names[-1].replace(",", " ").split()
    return [name for name in names if name]


def _fold(name: str) -> str:
    return "".join(name.split()).casefold()
