"""`gamesearch tabulate`: make a tablebase, and save it."""

import argparse
from collections.abc import Iterable
from typing import Any

from gamesearch.algorithms.tabulate import tabulate
from gamesearch.cli import arguments, batch, output, user_files
from gamesearch.cli.search_progress import SearchProgress
from gamesearch.cli.specs import call_with_options
from gamesearch.cli.table_file import writable_path
from gamesearch.errors import FormatError, OptionError
from gamesearch.tracing.wording import counted


def add_parser(subparsers: arguments.Subparsers) -> None:
    parser = subparsers.add_parser(
        "tabulate",
        help="make a tablebase, such as an endgame database",
        description=(
            "Solve every state that can be reached from one position or many, and save them all "
            "for --tablebase."
        ),
    )
    arguments.add_game(parser)
    arguments.add_position(parser)
    arguments.add_file(parser)
    add = parser.add_argument
    add(
        "--roots",
        metavar="FUNCTION",
        help="start from the states that your file.py:function gives; options follow a colon",
    )
    add("--output", required=True, metavar="FILE", help="the file to write, which must be new")
    add("--max-states", type=arguments.count, metavar="N", help="the most states that it may hold")
    arguments.add_jit(parser)


def run(args: argparse.Namespace) -> int:
    game = arguments.load_game(args.game)
    path = writable_path("--output", args.output)
    if path.exists():
        raise OptionError(f"--output {args.output}: the file exists; remove it, or name another")
    roots = _roots(args, game)
    most = {} if args.max_states is None else {"max_states": args.max_states}
    with SearchProgress(game) as progress:
        tablebase = tabulate(game, roots=roots, jit=args.jit, **most, **progress.hooks(None))
    tablebase.save(path)
    work = f"{tablebase.stats.seconds:.3f} s"
    output.say(f"Solved {counted(len(tablebase), 'state')} in {work}, and saved them to {path}.")
    return 0


def _roots(args: argparse.Namespace, game: arguments.AnyGame) -> Iterable[Any]:
    if args.roots is None:
        positions = batch.load_batch(args, arguments.as_written(game, args.zero_based))
        # A tablebase that lacked some of its roots would look like a whole one.
        if bad := next((each for each in positions if each.error), None):
            raise FormatError(f"{batch.source(args)}, line {bad.line_number}: {bad.error}")
        return [position.state for position in positions]
    if args.position is not None or args.file is not None:
        raise OptionError("give only one of a POSITION, --file and --roots")
    path, name, options = user_files.split_file_spec(args.roots) or ("", "", "")
    if not name:
        raise OptionError(f"--roots must be file.py:function, not {args.roots!r}")
    member = user_files.load_member(path, name)
    roots: Iterable[Any] = call_with_options(name, member, options) if callable(member) else member
    return roots
