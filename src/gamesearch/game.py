"""The Game protocol, and games as text: boards, move names and positions."""

import json
import re
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, Final, Protocol, TypeVar

import numpy as np

from gamesearch.errors import FormatError, GameError, IllegalMoveError

State = TypeVar("State")
Move = TypeVar("Move")

CHANCE: Final = -1
"""What `to_move` returns where dice or cards decide."""

REQUIRED_METHODS: Final = ("initial", "to_move", "moves", "play", "outcome")
_required_methods = attrgetter(*REQUIRED_METHODS)


class Game(Protocol[State, Move]):
    """The rules of a game. Any class with these five methods is one; nothing is inherited.

    The optional members are `jit`, `evaluate`, `key`, `exact_key`, `priority`, `candidates`,
    `bounds`, `noisy_moves`, `chances`, `render`, `move_name` and `parse`.
    """

    def initial(self) -> State:
        """The state that a game starts in."""

    def to_move(self, state: State, /) -> int:
        """Whose turn it is. Player 0 maximises, and every other player minimises."""

    def moves(self, state: State, /) -> Iterable[Move]:
        """The legal moves, always in the same order; at least one until the game is over."""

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


def render(game: Game[State, Any], state: State) -> str:
    """The state as people read it: the game's `render`, or `str`."""
    method = getattr(game, "render", None)
    return str(method(state) if method else state)


def move_name(game: Game[State, Move], state: State, move: Move) -> str:
    """The move as people write it: the game's `move_name`, or `str`."""
    method = getattr(game, "move_name", None)
    return str(method(state, move) if method else move)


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


def same_move(one: Any, other: Any) -> bool:
    """`one == other`, for moves that may be arrays, which compare item by item."""
    if hasattr(one, "shape") or hasattr(other, "shape"):
        return bool(np.array_equal(one, other))
    return bool(one == other)


def index_of(move: Move, moves: Iterable[Move]) -> int:
    return next(index for index, each in enumerate(moves) if same_move(each, move))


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
    for move in moves:
        if same_move(move, name):
            return move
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
    # Spaces and commas part names, but not inside brackets, so "(0, 1) (2, 2)" is two moves.
    names = (
        re.findall(r"(?:[(\[][^)\]]*[)\]]+|[^\s,])+", moves) if isinstance(moves, str) else moves
    )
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


def _fold(name: str) -> str:
    return "".join(name.split()).casefold()
