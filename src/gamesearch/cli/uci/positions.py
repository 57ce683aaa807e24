"""Positions and moves in UCI's notation, for the chess adapter or for a user's own class."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from gamesearch.adapters import Chess
from gamesearch.adapters.chess_text import faults_of, set_position
from gamesearch.cli.arguments import AnyGame
from gamesearch.engine.job import can_be_keyed
from gamesearch.errors import FormatError, GameError, IllegalMoveError
from gamesearch.game import legal_moves, move_name, repetition_limit
from gamesearch.kernel.keys import hashable
from gamesearch.kernel.rules import key_function

NULL_MOVE = "0000"
MOVE = re.compile(r"[a-h][1-8][a-h][1-8][qrbn]?", re.IGNORECASE)
_FEN_FIELDS = 6


class Position(NamedTuple):
    state: Any
    history: tuple[Any, ...] = ()
    """The earlier states, if the search must be told of them."""


def require_chess(game: AnyGame) -> None:
    """Raise `GameError` unless the first moves have names in UCI's notation."""
    state = game.initial()
    for move in legal_moves(game, state):
        uci_name(game, state, move)


def uci_name(game: AnyGame, state: Any, move: Any) -> str:
    """The move as text, or else its `move_name`, which may be in another notation."""
    name = str(move) if MOVE.fullmatch(str(move)) else move_name(game, state, move)
    if not MOVE.fullmatch(name):
        raise GameError(
            f"{type(game).__name__} calls a move {name!r}. UCI is for chess, and needs `move_name` "
            "or `str(move)` to give names such as e2e4, e1g1 and e7e8q."
        )
    return name.lower()


def uci_line(game: AnyGame, state: Any, line: Iterable[Any]) -> list[str]:
    names = []
    for move in line:
        names.append(uci_name(game, state, move))
        state = game.play(state, move)
    return names


def playable_moves(game: AnyGame, state: Any) -> dict[str, Any]:
    """The moves by their names. A GUI may play on where the rules see a draw."""
    if game.outcome(state):
        return {}
    return {uci_name(game, state, move): move for move in game.moves(state)}


class PositionReader:
    """A GUI sends the whole game for each move, on the clock, so only its new moves are played."""

    def __init__(self, game: AnyGame) -> None:
        self._game = game
        self._steps: list[tuple[str | None, Any]] = []
        """The last position's FEN and moves, each with the state that it led to."""

    def read(self, words: list[str], *, chess960: bool) -> Position:
        """The position that the words after `position` describe."""
        end = words.index("moves") if "moves" in words else len(words)
        start, names = words[:end], words[end + 1 :]
        if "fen" in start:
            fen = " ".join(start[start.index("fen") + 1 :][:_FEN_FIELDS])
        elif "startpos" in start:
            fen = None
        else:
            raise FormatError("`position` needs `startpos` or `fen`")
        if isinstance(self._game, Chess):
            return Position(_board(self._game, fen, names, chess960))
        states = self._states(fen, names)
        return Position(states[-1], _history(self._game, states))

    def _states(self, fen: str | None, names: list[str]) -> list[Any]:
        game, steps = self._game, self._steps
        if not steps or steps[0][0] != fen:
            steps[:] = [(fen, game.initial() if fen is None else _parse(game, fen))]
        for number, name in enumerate(names, start=1):
            if number == len(steps) or steps[number][0] != name:
                state = steps[number - 1][1]
                moves = playable_moves(game, state)
                if name.lower() not in moves:
                    raise _illegal(number, name)
                steps[number:] = [(name, game.play(state, moves[name.lower()]))]
        return [state for _, state in steps[: len(names) + 1]]


def _history(game: AnyGame, states: list[Any]) -> tuple[Any, ...]:
    """All but the last state, less any visits to it that would already have drawn the game."""
    limit = repetition_limit(game)
    if limit is None or not can_be_keyed(game, states[-1]):
        return ()
    *keys, last = map(hashable, map(key_function(game), states))
    too_many = [index for index, key in enumerate(keys) if key == last][limit - 2 :]
    return tuple(state for index, state in enumerate(states[:-1]) if index not in too_many)


def _parse(game: AnyGame, fen: str) -> Any:
    parse = getattr(game, "parse", None)
    if parse is None:
        raise GameError(f"{type(game).__name__} needs a method `parse(text)` to read a FEN")
    return parse(fen)


def _board(game: Chess, fen: str | None, names: list[str], chess960: bool) -> Any:
    """The moves are pushed, since `play` would claim a draw that the players have not."""
    board = game.initial()
    board.chess960 = chess960
    set_position(board, board.starting_fen if fen is None else fen)
    for number, name in enumerate(names, start=1):
        try:
            board.push_uci(name.lower())
        except ValueError:
            raise _illegal(number, name) from None
        if name == NULL_MOVE and faults_of(board):
            raise _illegal(number, name)
    return board


def _illegal(number: int, name: str) -> IllegalMoveError:
    return IllegalMoveError(f"move {number} of the position, {name!r}, is not legal")
