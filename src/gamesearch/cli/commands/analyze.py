"""`gamesearch analyze`: what each move is worth."""

import argparse
import math
from functools import partial
from typing import Any

from gamesearch.cli import arguments, batch, output, results
from gamesearch.cli.position_lines import InputPosition
from gamesearch.cli.search_progress import SearchProgress
from gamesearch.cli.searchers import add_search, make_searcher, read_search, usual_algorithm
from gamesearch.cli.suite import SuiteScore
from gamesearch.cli.table_file import kept_table
from gamesearch.cli.workers import add_workers, open_executor, require_no_shared_table, workers_flag
from gamesearch.coach.rating import rate_each_move
from gamesearch.errors import GameError, OptionError
from gamesearch.game import CHANCE, render
from gamesearch.players.history import History
from gamesearch.players.searcher import Searcher
from gamesearch.result import Result
from gamesearch.runtime.time_control import Budget

_DEFAULT_SECONDS = 3


def add_parser(subparsers: arguments.Subparsers) -> None:
    parser = subparsers.add_parser(
        "analyze",
        help="show what each move is worth",
        description="Rate every legal move, best first. Ctrl-C prints the ratings so far.",
    )
    arguments.add_game(parser)
    arguments.add_position(parser)
    arguments.add_file(parser)
    add_search(
        parser,
        algorithm="search, or one that handles the game's dice",
        seconds=f"the time for each position (default, with no other limit: {_DEFAULT_SECONDS})",
    )
    arguments.add_clock(parser, "take one move's share of the time that is left")
    add_workers(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    game = arguments.load_game(args.game)
    written = arguments.as_written(game, args.zero_based)
    algorithm, options = read_search(args, game, usual_algorithm(game, args))
    if args.selective:
        raise OptionError("analyze searches every move in full; --selective is for play and solve")
    if args.clock:
        options["seconds"] = min(Budget(args.clock).usual, options.get("seconds", math.inf))
    searcher = make_searcher(algorithm, options, None if algorithm == "solve" else _DEFAULT_SECONDS)
    positions = batch.load_batch(args, written)
    if flag := workers_flag(args):
        if args.file is None:
            raise OptionError(f"{flag} shares out the positions of a --file, so it needs one")
        require_no_shared_table(args)
    batch.note_unheeded_history(positions, written, searcher)
    score = SuiteScore[list[Result[Any]]](
        written, positions, lambda ratings: ratings[0].line if ratings else ()
    )

    def say(position: InputPosition, ratings: list[Result[Any]]) -> None:
        if len(positions) > 1:
            output.say(("" if position is positions[0] else "\n") + f"{position.label}:")
        output.say_board(render(written, position.state) + "\n")
        if ratings:
            results.say_ratings(written, position.state, ratings, lines=True)
            output.say("\n" + results.work_line(ratings))
        else:
            output.say(f"The game is over. {results.ending(written, position.state)}")
        if verdict := score.verdict(position, ratings):
            output.say(f"Test: {verdict}")

    def as_json(position: InputPosition, ratings: list[Result[Any]]) -> dict[str, Any]:
        return {
            "to_move": game.to_move(position.state) if ratings else None,
            "moves": [results.as_json(written, position.state, result) for result in ratings],
        }

    with (
        kept_table(args.table, game, searcher),
        open_executor(args) as executor,
        SearchProgress(written) as progress,
    ):
        rate = partial(_rate, searcher, game)
        if executor:
            answers = batch.answer_on_workers(
                positions, game, args.zero_based, rate, executor, progress
            )
        else:
            answers = batch.answer_in_turn(positions, written, rate, progress)
        return batch.report(answers, args, progress, score, say, as_json)


def _rate(
    searcher: Searcher, game: arguments.AnyGame, history: History[Any, Any], **hooks: Any
) -> list[Result[Any]]:
    state = history.state
    if history.is_over:
        return []
    if game.to_move(state) == CHANCE:
        raise GameError("chance decides next, so there are no moves to rate; add its event")
    return rate_each_move(searcher, game, state, **hooks, **searcher.history_option(history))
