"""`gamesearch match`: which of two players is stronger."""

import argparse
import math
from functools import partial
from typing import Any

from gamesearch.cli import arguments, output, user_files
from gamesearch.cli.failures import INTERRUPTED
from gamesearch.cli.progress import Progress
from gamesearch.cli.searchers import ALGORITHMS, function_of, takes
from gamesearch.cli.specs import call_with_options, known_name, parse_options
from gamesearch.cli.table_file import load_tablebase
from gamesearch.cli.workers import add_workers, open_executor
from gamesearch.errors import OptionError
from gamesearch.introspection.versions import signature_of
from gamesearch.matches.match import match
from gamesearch.matches.records import MatchResult
from gamesearch.players.basic import RandomPlayer, SearchPlayer
from gamesearch.players.rules import RulesPlayer
from gamesearch.table import Table

_PLAYERS: dict[str, Any] = {"random": RandomPlayer, "rules": RulesPlayer}


def add_parser(subparsers: arguments.Subparsers) -> None:
    parser = subparsers.add_parser(
        "match",
        help="play two players against each other",
        description="Play pairs of games, with sides swapped, from random openings.",
        epilog=(
            "A player is random, rules (for tic-tac-toe), your own file.py:function, or one of "
            f"{', '.join(ALGORITHMS)} with its options, as in search:seconds=0.1, "
            "mcts:playouts=1000 or alphabeta:depth=4,table=16,evaluate=mine.py:score. With no "
            "limit or clock, a search looks to the end of the game."
        ),
    )
    arguments.add_game(parser)
    parser.add_argument("a", metavar="A", help="the player that the figures are about")
    parser.add_argument("b", metavar="B", help="its opponent")
    add = parser.add_argument
    add("--games", type=arguments.count, default=100, metavar="N", help="how many (default: 100)")
    arguments.add_seed(parser, "repeat a match (default: a new one, which is shown)")
    add(
        "--opening",
        type=arguments.whole,
        metavar="PLIES",
        help="random moves at the start (default: just enough for the games to differ)",
    )
    add("--from", dest="start", metavar="POSITION", help="start every game from this position")
    add(
        "--max-plies",
        type=arguments.count,
        default=1000,
        metavar="N",
        help="a game this long is a draw (default: 1000)",
    )
    arguments.add_clock(parser, "each player's time for a game")
    add("--record", metavar="FILE", help="add each finished game to FILE, as a line of JSON")
    add_workers(parser)
    arguments.add_jit(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    game = arguments.load_game(args.game)
    start = arguments.load_history(game, args.start)
    a, b = _player(args.a, game, args.jit), _player(args.b, game, args.jit)
    try:
        with open_executor(args) as executor, Progress(f"0 of {args.games} games") as progress:
            result = match(
                game,
                a,
                b,
                games=args.games,
                seed=args.seed,
                state=start.state,
                history=start.earlier,
                clock=args.clock,
                opening=args.opening,
                max_plies=args.max_plies,
                names=(args.a, args.b),
                record=args.record,
                progress=lambda so_far: progress.show(_standing(so_far, args.games)),
                executor=executor,
            )
    except BaseException as error:
        finished = vars(error).get("result")
        if not (finished and finished.games):
            raise
        output.note(f"Stopped after {finished.games} of {args.games} games.")
        _report(finished, args)
        if isinstance(error, KeyboardInterrupt):
            return INTERRUPTED
        raise
    _report(result, args)
    return 0


def _player(spec: str, game: arguments.AnyGame, jit: bool | None) -> Any:
    if file_spec := user_files.split_file_spec(spec):
        return _users_player(*file_spec)
    name, _, text = spec.partition(":")
    name = known_name("player", name, (*_PLAYERS, *ALGORITHMS), ", or give file.py:function")
    if name in _PLAYERS:
        return call_with_options(name, _PLAYERS[name], text)

    options = _named_options(name, text)
    if "evaluate" in options:
        found = user_files.split_file_spec(str(options["evaluate"]))
        if not found or not found[1]:
            raise OptionError(f"evaluate must be file.py:function, not {options['evaluate']!r}")
        options["evaluate"] = user_files.load_member(found[0], found[1])
    if "clock" in options:
        try:
            options["clock"] = arguments.time_control(str(options["clock"]))
        except argparse.ArgumentTypeError as error:
            raise OptionError(f"clock {error}") from None
    if "tablebase" in options:
        options["tablebase"] = load_tablebase(str(options["tablebase"]), game)
    if "table" in options:
        options["table"] = Table() if options["table"] is True else Table(options["table"])
    if jit is not None and takes(name, "jit"):
        options.setdefault("jit", jit)
    return SearchPlayer(function_of(name), **options)


def _users_player(path: str, name: str, text: str) -> Any:
    if not name:
        raise OptionError(f"name the player in {path}, as in {path}:function")
    member = user_files.load_member(path, name)
    if isinstance(member, type):
        return call_with_options(name, member, text)
    if not callable(member):
        raise OptionError(f"{name} in {path} is not a function (game, state) -> move")
    options = _named_options(name, text)
    try:
        signature_of(member).bind("game", "state", **options)
    except TypeError as error:
        raise OptionError(f"{name}(game, state, ...) cannot be called so: {error}") from None
    return partial(member, **options) if options else member


def _named_options(name: str, text: str) -> dict[str, Any]:
    positional, named = parse_options(text)
    if positional:
        raise OptionError(f"each option of {name} needs a name, as in {name}:depth=4")
    return named


def _standing(result: MatchResult, games: int) -> str:
    counts = f"won {result.wins}, drawn {result.draws}, lost {result.losses}"
    return f"{result.games} of {games} games: {counts}"


def _report(result: MatchResult, args: argparse.Namespace) -> None:
    if not args.json:
        output.say(f"{result}\nSeed {result.seed}")
        return
    counts = ("games", "wins", "draws", "losses", "cut_off", "repeats", "score", "margin", "elo")
    rest = ("seconds_per_move", "nodes_per_move", "seed", "drawn_by_repetition", "lost_on_time")
    output.say_json(
        {"a": args.a, "b": args.b}
        | {name: getattr(result, name) for name in counts}
        | {"elo_interval": [end if math.isfinite(end) else None for end in result.elo_interval]}
        | {name: getattr(result, name) for name in rest}
    )
