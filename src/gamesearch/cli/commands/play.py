"""`gamesearch play`: the menus, for any game."""

import argparse
from typing import Any

from gamesearch.cli import arguments
from gamesearch.cli.interactive.menu import Menu
from gamesearch.cli.searchers import (
    LIMITS,
    add_search,
    make_searcher,
    read_search,
    takes,
    usual_algorithm,
)
from gamesearch.cli.table_file import kept_table
from gamesearch.errors import OptionError
from gamesearch.games.tictactoe import TicTacToe
from gamesearch.players.searcher import Searcher

_LEVELS = {"easy": 2, "medium": 4, "hard": 8} | {str(level): level for level in range(1, 11)}
_DEFAULT_SECONDS = 1
_MOST_SECONDS_AT_A_LEVEL = 10


def add_parser(subparsers: arguments.Subparsers) -> None:
    parser = subparsers.add_parser(
        "play",
        help="play a game, against a person or the computer",
        description="Play a game. On your turn you can also type hint, undo, moves, help or q.",
    )
    arguments.add_game(parser)
    arguments.add_position(parser)
    parser.add_argument(
        "--level",
        type=_level,
        help="1 to 10, the plies that the computer looks ahead; or easy, medium or hard",
    )
    parser.add_argument("--coach", action="store_true", help="point out mistakes as you make them")
    arguments.add_clock(parser, "each player's time for the game")
    add_search(
        parser,
        algorithm="search, or one that handles the game's dice",
        seconds=f"the time for each move (default, with no other limit: {_DEFAULT_SECONDS})",
    )


def run(args: argparse.Namespace) -> int:
    game = arguments.load_game(args.game)
    start = arguments.load_history(game, args.position)
    opponent, adviser = _searchers(args, game)
    with kept_table(args.table, game, opponent):
        menu = Menu(
            start,
            opponent=opponent,
            adviser=adviser,
            seed=args.seed,
            coach=args.coach,
            clock=args.clock,
        )
        return menu.run()


def _searchers(args: argparse.Namespace, game: arguments.AnyGame) -> tuple[Searcher, Searcher]:
    """How the computer plays, and how it advises. A weak opponent still gives good hints."""
    usual = usual_algorithm(game, args)
    algorithm, options = read_search(args, game, usual)
    if args.level is not None:
        options |= _limits_of_level(args.level, algorithm, options)
    if args.clock:
        options["clock"] = args.clock
    shared = {"jit": args.jit}
    if "tablebase" in options and takes(usual, "tablebase"):
        shared["tablebase"] = options["tablebase"]
    if type(game) is TicTacToe:
        opponent = make_searcher(algorithm, options)
        # With a depth, the adviser shares the opponent's compiled search.
        adviser = make_searcher(usual, shared | {"depth": 9})
    else:
        opponent = make_searcher(algorithm, options, _DEFAULT_SECONDS)
        adviser = make_searcher(usual, shared, max(_DEFAULT_SECONDS, args.seconds or 0))
    return opponent, opponent if algorithm == "tabulate" else adviser


def _limits_of_level(level: int, algorithm: str, given: dict[str, Any]) -> dict[str, Any]:
    if algorithm in ("solve", "tabulate"):
        raise OptionError(f"--level does not apply to the algorithm {algorithm}")
    for limit in LIMITS:
        if limit != "seconds" and limit in given:
            raise OptionError(f"give --level or --{limit}, not both")
    effort = {"playouts": 5 * 3**level} if algorithm == "mcts" else {"depth": level}
    return effort | {"seconds": given.get("seconds", _MOST_SECONDS_AT_A_LEVEL)}


def _level(text: str) -> int:
    if text.strip().lower() not in _LEVELS:
        raise argparse.ArgumentTypeError(f"must be 1 to 10, easy, medium or hard, not {text!r}")
    return _LEVELS[text.strip().lower()]
