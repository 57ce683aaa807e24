"""`gamesearch solve`: who wins from here."""

import argparse
from functools import partial
from typing import Any

from gamesearch.cli import arguments, batch, output, results
from gamesearch.cli.position_lines import InputPosition
from gamesearch.cli.search_progress import SearchProgress
from gamesearch.cli.searchers import add_search, make_searcher, read_search
from gamesearch.cli.suite import SuiteScore
from gamesearch.cli.table_file import kept_table
from gamesearch.cli.workers import add_workers, open_executor, require_no_shared_table, workers_flag
from gamesearch.errors import OptionError
from gamesearch.game import render
from gamesearch.players.history import History
from gamesearch.players.searcher import Searcher
from gamesearch.result import Result, Stats, make_result
from gamesearch.runtime.checkpoint import USUAL_SECONDS, Checkpoint
from gamesearch.score import DRAW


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
    parser.add_argument(
        "--checkpoint-seconds",
        type=arguments.amount,
        metavar="S",
        help=f"save the --table every S seconds (default: {USUAL_SECONDS}), and on SIGTERM",
    )
    add_workers(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    game = arguments.load_game(args.game)
    written = arguments.as_written(game, args.zero_based)
    searcher = make_searcher(*read_search(args, game, "solve"))
    positions = batch.load_batch(args, written)
    if flag := workers_flag(args):
        if len(positions) > 1:
            require_no_shared_table(args)
        elif searcher.name != "solve":
            raise OptionError(
                f"only the algorithm solve can split one position; with {searcher.name}, {flag} "
                "needs a --file of several"
            )
    batch.note_unheeded_history(positions, written, searcher)
    score = SuiteScore[Result[Any]](written, positions, lambda result: result.line)

    def say(position: InputPosition, result: Result[Any]) -> None:
        verdict = score.verdict(position, result)
        if args.file is None:
            output.say_board(render(written, position.state) + "\n")
            results.say_result(written, position.state, result)
            if verdict:
                output.say(f"Test:      {verdict}")
        else:
            summary = results.summary(written, position.state, result)
            output.say(f"{position.label}: {summary}" + (f"; {verdict}" if verdict else ""))

    def as_json(position: InputPosition, result: Result[Any]) -> dict[str, Any]:
        return results.as_json(written, position.state, result)

    with (
        kept_table(args.table, game, searcher, args.checkpoint_seconds) as checkpoint,
        open_executor(args) as executor,
        SearchProgress(written) as progress,
    ):
        solve = partial(_solve, searcher, game)
        if executor and len(positions) > 1:
            answers = batch.answer_on_workers(
                positions, game, args.zero_based, solve, executor, progress
            )
        else:
            split = {"executor": executor} if executor else {}
            solve = partial(solve, checkpoint=checkpoint, **split)
            answers = batch.answer_in_turn(positions, written, solve, progress)
        return batch.report(answers, args, progress, score, say, as_json)


def _solve(
    searcher: Searcher,
    game: arguments.AnyGame,
    history: History[Any, Any],
    checkpoint: Checkpoint | None = None,
    **options: Any,
) -> Result[Any]:
    if checkpoint:  # A textbook searcher reports only after its first depth, if it has several.
        options["progress"] = checkpoint.progress(options["progress"], is_steady=searcher.is_engine)
    if history.is_repetition:
        return make_result((), DRAW, Stats(), depth=0, proven=True)
    return searcher(game, history.state, **options, **searcher.history_option(history))
