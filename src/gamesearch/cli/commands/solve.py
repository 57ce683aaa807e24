"""`gamesearch solve`: who wins from here."""

import argparse
from functools import partial
from typing import Any

from gamesearch.cli import arguments, batch, output, results
from gamesearch.cli.position_file import Entry
from gamesearch.cli.searchers import add_search, make_searcher, read_search
from gamesearch.cli.table_file import kept_table
from gamesearch.cli.watch import watching
from gamesearch.cli.workers import add_workers, open_executor
from gamesearch.errors import OptionError
from gamesearch.game import render
from gamesearch.result import Result


def add_parser(subparsers: arguments.Subparsers) -> None:
    parser = subparsers.add_parser(
        "solve",
        help="find who wins, and how",
        description="Find who wins with best play. Ctrl-C prints what is proven so far.",
    )
    arguments.add_game(parser)
    arguments.add_position(parser)
    arguments.add_file(parser)
    parser.add_argument(
        "--weak", action="store_true", default=None, help="find only who wins, which is quicker"
    )
    add_search(parser, algorithm="solve", seconds="stop after S seconds for each position")
    add_workers(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    game = arguments.load_game(args.game)
    searcher = make_searcher(*read_search(args, "solve"))
    entries = batch.load_entries(args, game)
    if args.jobs or args.scheduler:
        _check_workers(args, searcher.name, len(entries))

    def say(entry: Entry, result: Result[Any]) -> None:
        if args.file is None:
            output.say_board(render(game, entry.state) + "\n")
            results.say_result(game, entry.state, result)
        else:
            output.say(f"{entry.label}: {results.summary(game, entry.state, result)}")

    def as_json(entry: Entry, result: Result[Any]) -> dict[str, Any]:
        return results.as_json(game, entry.state, result)

    with (
        kept_table(args.table, game, searcher),
        open_executor(args) as executor,
        watching(game) as watch,
    ):
        if executor and len(entries) > 1:
            answers = batch.spread(entries, game, searcher, executor, watch)
        else:
            split = {"executor": executor} if executor else {}
            answers = batch.in_turn(entries, partial(searcher, game, **split), watch)
        return batch.report(answers, args, watch, say, as_json)


def _check_workers(args: argparse.Namespace, algorithm: str, positions: int) -> None:
    flag = "--jobs" if args.jobs else "--scheduler"
    if args.table and positions > 1:
        raise OptionError(
            f"--table cannot be used while {flag} spreads a file, as each worker has its own table"
        )
    if positions == 1 and algorithm != "solve":
        raise OptionError(
            f"only the algorithm solve can split one position; with {algorithm}, {flag} needs a "
            "--file of several"
        )
