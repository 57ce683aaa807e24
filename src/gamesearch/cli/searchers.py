"""The searchers by name, and the flags that choose one and its limits."""

import argparse
import inspect
from collections.abc import Callable, Iterable
from typing import Any

import gamesearch
from gamesearch.cli import output
from gamesearch.cli.arguments import AnyGame, add_jit, add_seed, amount, count
from gamesearch.cli.specs import known_name
from gamesearch.cli.table_file import load_tablebase
from gamesearch.coach.sampling import has_chance, sample_states
from gamesearch.errors import OptionError
from gamesearch.players.searcher import DEPTH_FIRST, Searcher
from gamesearch.runtime.extras import evaluates_all, has_rival_opponents
from gamesearch.table import Table

BY_DEPTH = tuple(function.__name__ for function in DEPTH_FIRST)
BY_PAYOFFS = ("maxn", "mcts")
ALGORITHMS = ("search", "solve", *BY_DEPTH, *BY_PAYOFFS, "tabulate")
LIMITS = ("depth", "seconds", "nodes", "playouts")

_FLAGS = (
    *LIMITS,
    "max_states",
    "threads",
    "megabytes",
    "table",
    "weak",
    "selective",
    "tablebase",
    "jit",
)
_DEFAULT_PLAYOUTS = 10_000


def add_search(parser: argparse.ArgumentParser, *, algorithm: str, seconds: str) -> None:
    """`algorithm` and `seconds` are the help's words for this command's defaults."""
    add = parser.add_argument_group("the search").add_argument
    add("--algorithm", metavar="NAME", help=f"{', '.join(ALGORITHMS)} (default: {algorithm})")
    add("--seconds", type=amount, metavar="S", help=seconds)
    add("--depth", type=count, metavar="N", help="look N plies ahead")
    add("--nodes", type=count, metavar="N", help="stop after N nodes")
    add("--playouts", type=count, metavar="N", help="stop mcts after N playouts")
    add("--max-states", type=count, metavar="N", help="the most states that tabulate may hold")
    add("--threads", type=count, metavar="N", help="threads for search and solve")
    add("--selective", action="store_true", default=None, help="let search prune unlikely moves")
    add("--megabytes", type=amount, metavar="MB", help="memory for the table, or for mcts's tree")
    add("--table", metavar="FILE", help="load the table from FILE if it exists, and save it after")
    add("--tablebase", metavar="FILE", help="look exact values up in FILE, which tabulate made")
    add_seed(parser, "repeat the same random choices")
    add_jit(parser)


def read_search(
    args: argparse.Namespace, game: AnyGame, default: str
) -> tuple[str, dict[str, Any]]:
    """The algorithm and options that the flags ask for. `kept_table` deals with `--table`."""
    algorithm = known_name("algorithm", args.algorithm or default, ALGORITHMS)
    options = _flags_given(args)
    if not args.algorithm and algorithm not in BY_PAYOFFS and has_rival_opponents(game):
        output.note(
            f"The algorithm {algorithm} sets everyone against player 0. For each player to go by "
            f"their own `payoffs`, give --algorithm {' or '.join(BY_PAYOFFS)}."
        )
    require_flags_apply(options, algorithm, ALGORITHMS, _accepts_flag)
    options.pop("table", None)
    if "tablebase" in options:
        options["tablebase"] = load_tablebase(options["tablebase"], game)
    if vars(args).get("clock"):
        require_flags_apply(["clock"], algorithm, ALGORITHMS, _accepts_flag)
    if algorithm == "mcts" and args.seed is not None:
        options["seed"] = args.seed
    return algorithm, options


def make_searcher(
    algorithm: str, options: dict[str, Any], default_seconds: float | None = None
) -> Searcher:
    """`default_seconds` applies if the options set no limit, and the algorithm can take one."""
    options = dict(options)
    if not has_limit(options) and "clock" not in options:
        if default_seconds is not None and _accepts_flag(algorithm, "seconds"):
            options["seconds"] = default_seconds
        elif algorithm == "mcts":
            options["playouts"] = _DEFAULT_PLAYOUTS
    if "megabytes" in options and algorithm != "mcts":
        options["table"] = Table(options.pop("megabytes"))
    return Searcher(function_of(algorithm), options, extended=True)


def has_limit(options: dict[str, Any]) -> bool:
    return any(limit in options for limit in LIMITS)


def usual_algorithm(game: AnyGame, args: argparse.Namespace) -> str:
    """The algorithm that finds a good move in this game in a given time."""
    if evaluates_all(game, game.initial()):
        return "maxn"
    if has_rival_opponents(game):
        if args.algorithm in BY_PAYOFFS:
            return str(args.algorithm)
        if all(_accepts_flag("mcts", flag) for flag in _flags_given(args)):
            return "mcts"
    if not has_chance(game):
        return "search"
    evaluate = getattr(game, "evaluate", None)
    has_estimates = evaluate and any(map(evaluate, sample_states(game, game.initial())))
    return "expectiminimax" if has_estimates else "mcts"


def function_of(algorithm: str) -> Callable[..., Any]:
    function: Callable[..., Any] = getattr(gamesearch, algorithm)
    return function


def takes(algorithm: str, option: str) -> bool:
    return option in inspect.signature(function_of(algorithm)).parameters


def require_flags_apply(
    flags: Iterable[str],
    algorithm: str,
    choices: Iterable[str],
    accepts: Callable[[str, str], bool],
) -> None:
    """Refuse a flag that `algorithm` has no use for, and name those of `choices` that have."""
    for flag in flags:
        if not accepts(algorithm, flag):
            others = [each for each in choices if accepts(each, flag)]
            raise OptionError(
                f"--{flag.replace('_', '-')} does not apply to the algorithm {algorithm}; "
                f"it is for --algorithm {', '.join(others)}"
            )


def _flags_given(args: argparse.Namespace) -> dict[str, Any]:
    return {flag: value for flag in _FLAGS if (value := vars(args).get(flag)) is not None}


def _accepts_flag(algorithm: str, flag: str) -> bool:
    if algorithm == "tabulate":
        return flag in ("max_states", "table", "jit")
    if flag in ("seconds", "nodes", "clock"):
        return True
    return takes(algorithm, flag) or (flag == "megabytes" and takes(algorithm, "table"))
