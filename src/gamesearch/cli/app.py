"""From the arguments to a command, and from whatever goes wrong to a message and an exit code."""

import argparse
import os
import re
import sys
import traceback
from collections.abc import Sequence
from typing import Any

from gamesearch.cli import output
from gamesearch.cli.commands import analyze, check, compare, match, play, solve, tabulate, tree, uci
from gamesearch.cli.failures import (
    FAILED,
    INTERRUPTED,
    PIPE_CLOSED,
    USAGE,
    describe_failure,
    in_flags,
)
from gamesearch.errors import OptionError

_COMMANDS = (play, solve, analyze, match, tabulate, check, tree, compare, uci)
# A board such as --XO-X--- is not a flag.
_FLAG = re.compile(r"-(?![-XOxo._/]{3,}$)")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit code."""
    try:
        with output.notices():
            code = _run(sys.argv[1:] if argv is None else argv)
            sys.stdout.flush()
        return code
    except KeyboardInterrupt:
        output.note("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED


def _run(argv: Sequence[str]) -> int:
    try:
        args = _parse(argv)
    except SystemExit as stop:  # argparse has printed the help, the version or a usage error.
        return int(stop.code or 0)
    try:
        code: int = args.run(args)
    except BrokenPipeError:
        raise
    except Exception as error:
        if args.traceback:
            traceback.print_exc()
        output.note(f"error: {in_flags(describe_failure(error), vars(args))}")
        return USAGE if isinstance(error, OptionError) else FAILED
    return code


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="gamesearch",
        description="Play, solve and study games. With no command, it opens the tic-tac-toe menu.",
        epilog="`gamesearch COMMAND --help` tells more about a command.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        module.add_parser(subparsers)
        command = subparsers.choices[module.__name__.rpartition(".")[2]]
        command.add_argument("--traceback", action="store_true", help="show errors in full")
        command.set_defaults(run=module.run, usage_error=command.error)

    if argv and argv[0] == "help":
        argv = [*argv[1:2], "--help"]
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv = ["play", "tic-tac-toe", *argv]
    args, rest = parser.parse_known_args(argv)
    # A position may come after the options, and its moves need no quotes.
    rest = [word for word in rest if word != "--"]
    after_dashes = argv[argv.index("--") :] if "--" in argv else ()
    unknown = [word for word in rest if _FLAG.match(word) and word not in after_dashes]
    if rest and "position" in args and not unknown:
        args.position = " ".join([args.position or "", *rest]).strip()
    elif rest:
        args.usage_error(f"unrecognized arguments: {' '.join(rest)}")
    return args


class _Version(argparse.Action):
    """The action of `--version`. It looks the version up only when asked, as that is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        output.say(f"gamesearch {version('gamesearch')}")
        parser.exit()
