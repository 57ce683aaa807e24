"""The arguments that commands share, and the game and the position that they name."""

import argparse
import math
import re
from contextlib import suppress
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from gamesearch import adapters, games
from gamesearch.checking.members import require_methods
from gamesearch.cli import user_files
from gamesearch.cli.history import history_of
from gamesearch.cli.specs import call_with_options, known_name
from gamesearch.errors import GameError, OptionError
from gamesearch.game import REQUIRED_METHODS, Game, parse
from gamesearch.games.notation import notation_of
from gamesearch.players.history import History
from gamesearch.runtime.time_control import Clock

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
AnyGame = Game[Any, Any]

BUNDLED: dict[str, type[Any]] = {
    "tic-tac-toe": games.TicTacToe,
    "mnk": games.MNK,
    "gomoku": games.Gomoku,
    "qubic": games.Qubic,
    "spiral": games.Spiral,
    "connect-four": games.ConnectFour,
    "kalah": games.Kalah,
    "breakthrough": games.Breakthrough,
    "othello": games.Othello,
    "nim": games.Nim,
    "pig": games.Pig,
}
GAME_HELP = (
    f"{', '.join(BUNDLED)}, chess, openspiel:NAME, or your own file.py:Class; options follow a "
    "colon, as in connect-four:width=6,height=5"
)


def add_game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=GAME_HELP)


def add_position(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "position",
        metavar="POSITION",
        nargs="?",
        help="the moves so far, or the game's own notation (default: the start)",
    )


def add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--file", metavar="FILE", help="read one position or many from FILE; - is standard input"
    )
    parser.add_argument(
        "--zero-based",
        action="store_true",
        help="count columns, cells or pits from 0, in the positions and in the answers",
    )


def add_jit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jit",
        action=argparse.BooleanOptionalAction,
        help="compile the search, or run it in Python (default: as the game says)",
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, for scripts")


def add_seed(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--seed", type=whole, metavar="N", help=purpose)


def add_clock(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--clock",
        type=time_control,
        metavar="TIME",
        help=f"{purpose}, in seconds: 60, or 60+0.5 with an increment, or 40/300 for each 40 moves",
    )


def time_control(text: str) -> Clock:
    """An argument type: MOVES/SECONDS+INCREMENT as in PGN, of which only the seconds are needed."""
    number = r"(\d+\.?\d*|\.\d+)"
    found = re.fullmatch(rf"(?:(\d+)/)?{number}(?:\+{number})?", text.strip())
    with suppress(OptionError):
        if found and float(found[2]) > 0:
            return Clock(float(found[2]), float(found[3] or 0), int(found[1]) if found[1] else None)
    raise argparse.ArgumentTypeError(
        f"must be seconds above 0, as in 60, 60+0.5 (an increment) or 40/300 (for each 40 moves), "
        f"not {text!r}"
    )


def whole(text: str, least: int = 0) -> int:
    """An argument type: a whole number, 0 or more."""
    with suppress(ValueError):
        if int(text) >= least:
            return int(text)
    raise argparse.ArgumentTypeError(f"must be a whole number, {least} or more, not {text!r}")


def count(text: str) -> int:
    """An argument type: a whole number, 1 or more."""
    return whole(text, least=1)


def amount(text: str) -> float:
    """An argument type: a finite number, 0 or more."""
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"must be a number, 0 or more, not {text!r}")


def load_game(spec: str) -> AnyGame:
    """The game that a GAME argument names."""
    if file_spec := user_files.split_file_spec(spec):
        game: AnyGame = _users_game(*file_spec)
    else:
        name, _, options = spec.partition(":")
        names = [*BUNDLED, "chess", "openspiel"]
        name = known_name("game", name, names, ", or give your own as file.py:Class")
        if name in BUNDLED:
            game = call_with_options(name, BUNDLED[name], options)
        else:
            game = _adapted_game(name, options)
    require_methods(game)
    return game


def as_written(game: AnyGame, zero_based: bool) -> AnyGame:
    """The game that reads and writes text. Searches and tables use `game` itself."""
    if not zero_based:
        return game
    renamed: AnyGame | None = notation_of(game).zero_based()
    if renamed is None:
        raise OptionError("--zero-based applies only to the bundled games that number their places")
    return renamed


def load_position(game: AnyGame, text: str | None) -> Any:
    """The state that a POSITION argument describes."""
    state = parse(game, text.strip()) if text and text.strip() else game.initial()
    player = game.to_move(state) if game.outcome(state) is None else 0
    # A search would take players named "X" and "O" for two minimisers, and give a wrong answer.
    if not isinstance(player, Integral | np.bool_):
        raise GameError(f"`to_move` returns {player!r}. Number the players 0, 1, and so on.")
    return state


def load_history(game: AnyGame, text: str | None) -> History[Any, Any]:
    """The state that a POSITION argument describes, with those that its moves went through."""
    return history_of(game, text, load_position(game, text))


def _users_game(path: str, name: str, options: str) -> Any:
    if not name:
        members = user_files.defined_in(user_files.load_file(path))
        classes = [each for each, kind in members.items() if isinstance(kind, type)]
        names = [each for each in classes if _looks_like_a_game(members[each])]
        if not names and len(classes) == 1:  # The error will then say what the class lacks.
            names = classes
        if len(names) != 1:
            found = f"has several games ({', '.join(names)})" if names else "has no game"
            raise OptionError(f"{path} {found}: name the class, as in {path}:Class")
        name = names[0]
    member = user_files.load_member(path, name)
    if isinstance(member, type) or (callable(member) and not _looks_like_a_game(member)):
        return call_with_options(name, member, options)
    if options:
        raise OptionError(f"{name} is not a class, so it takes no options")
    return member


def _looks_like_a_game(candidate: object) -> bool:
    """Whether this looks like a game. It may lack a method, so that an error can name that."""
    return sum(hasattr(candidate, method) for method in REQUIRED_METHODS) >= 3


def _adapted_game(name: str, options: str) -> Any:
    if name == "openspiel" and not options:
        raise OptionError("name one of OpenSpiel's games, as in openspiel:tic_tac_toe")
    if name == "chess" and options:
        raise OptionError("chess has no options; give a FEN or moves as the POSITION")
    return adapters.Chess() if name == "chess" else adapters.OpenSpiel(options)
