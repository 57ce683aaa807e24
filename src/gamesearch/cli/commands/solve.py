"""`gamesearch solve`: who wins from here."""

import argparse
from functools import partial
from typing import Any

from gamesearch.cli import arguments, batch, output, results
from gamesearch.cli.position_file import InputPosition
from gamesearch.cli.search_progress import SearchProgress
from gamesearch.cli.searchers import add_search, make_searcher, read_search
from gamesearch.cli.table_file import kept_table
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
    positions = batch.load_batch(args, game)
    if args.jobs or args.scheduler:
        _check_workers(args, searcher.name, len(positions))

    def say(position: InputPosition, result: Result[Any]) -> None:
        if args.file is None:
            output.say_board(render(game, position.state) + "\n")
            results.say_result(game, position.state, result)
        else:
            output.say(f"{position.label}: {results.summary(game, position.state, result)}")

    def as_json(position: InputPosition, result: Result[Any]) -> dict[str, Any]:
        return results.as_json(game, position.state, result)

    with (
        kept_table(args.table, game, searcher),
        open_executor(args) as executor,
        SearchProgress(game) as progress,
    ):
        if executor and len(positions) > 1:
            answers = batch.solve_on_workers(positions, game, searcher, executor, progress)
        else:
            split = {"executor": executor} if executor else {}
            answers = batch.answer_in_turn(positions, partial(searcher, game, **split), progress)
        return batch.report(answers, args, progress, say, as_json)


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
