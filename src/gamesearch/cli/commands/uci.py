"""`gamesearch uci`: be a chess engine for a GUI."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from io import UnsupportedOperation
from typing import TextIO

from gamesearch.cli import arguments
from gamesearch.cli.uci.server import Server


def add_parser(subparsers: arguments.Subparsers) -> None:
    parser = subparsers.add_parser(
        "uci",
        help="be a chess engine for a GUI",
        description="Be a chess engine that speaks the Universal Chess Interface (UCI) on standard "
        "input and output.",
    )
    parser.add_argument(
        "game",
        metavar="GAME",
        nargs="?",
        default="chess",
        help="chess (the default), or your own chess class as file.py:Class",
    )
    arguments.add_jit(parser)


def run(args: argparse.Namespace) -> int:
    with _private_stdout() as stream:
        game = arguments.load_game(args.game)
        Server(game, stream, jit=args.jit, tracebacks=args.traceback).serve(sys.stdin)
    return 0


@contextmanager
def _private_stdout() -> Iterator[TextIO]:
    """Standard output. Whatever else is printed meanwhile, even from C, goes to standard error."""
    stream = sys.stdout
    with ExitStack() as stack:
        with suppress(UnsupportedOperation):  # A caller of `main` may have put any object there.
            out, error = stream.fileno(), sys.stderr.fileno()
            stream.flush()
            stream = stack.enter_context(open(os.dup(out), "w", encoding="utf-8", errors="replace"))
            os.dup2(error, out)
            stack.callback(os.dup2, stream.fileno(), out)
        stack.enter_context(redirect_stdout(sys.stderr))
        yield stream
