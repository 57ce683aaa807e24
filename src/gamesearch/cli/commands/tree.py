"""`gamesearch tree`: draw what a search visits and prunes."""

import argparse
import re
import sys
from pathlib import Path
from typing import Any

from gamesearch.cli import arguments, output
from gamesearch.cli.progress import Progress
from gamesearch.cli.searchers import ALGORITHMS, BY_DEPTH, function_of, require_flags_apply, takes
from gamesearch.cli.specs import known_name
from gamesearch.cli.tree_argument import TREE_HELP, load_game_or_tree
from gamesearch.coach.sampling import has_chance
from gamesearch.errors import OptionError
from gamesearch.games.tree_text import leaf_value
from gamesearch.table import Table
from gamesearch.tracing.trace import MAX_NODES, draw, format_of, trace


def add_parser(subparsers: arguments.Subparsers) -> None:
    parser = subparsers.add_parser(
        "tree",
        help="draw what a search visits and prunes",
        description="Draw what a search visits and prunes, in a tree of your own or in any game.",
        epilog="example: gamesearch tree '[[3,12,8],[2,4,6],[14,5,2]]' -o steps.html",
    )
    # Otherwise argparse takes a window such as -5,5 or -inf for an option.
    parser._negative_number_matcher = re.compile(r"-(\.?\d|inf|∞)", re.IGNORECASE)
    parser.add_argument("game", metavar="TREE|FILE|GAME", help=TREE_HELP)
    arguments.add_position(parser)
    add = parser.add_argument
    add("--algorithm", metavar="NAME", help=f"{', '.join(BY_DEPTH)} (default: alphabeta)")
    add("--depth", type=arguments.whole, metavar="N", help="plies to search (default: to the end)")
    add("--fail", choices=("soft", "hard"), help="what alphabeta returns outside its window")
    add("--window", nargs="+", metavar="EDGE", help="alphabeta's first alpha and beta, as in -5,5")
    add("--guess", type=_edge, metavar="VALUE", help="mtdf's first guess (default: 0)")
    add("--table", action="store_true", help="use a transposition table")
    add("--root", choices=("max", "min"), help="who moves first in a tree (default: max)")
    add("-o", "--output", metavar="FILE", help="write a .txt, .svg, .html or .dot file")
    add("--format", choices=("text", "svg", "html", "dot"), help="default: by FILE, or text")
    add(
        "--sideways",
        action=argparse.BooleanOptionalAction,
        help="put a picture's root on the left (default: if the tree is wide)",
    )
    add(
        "--max-nodes",
        type=arguments.count,
        default=MAX_NODES,
        metavar="N",
        help="refuse a larger drawing (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    to_file = args.output not in (None, "-")
    kind = args.format or (format_of(args.output) if to_file else "text")
    window = _window(args)
    game = load_game_or_tree(args.game, args.root)
    state = arguments.load_position(game, args.position)
    default = "expectiminimax" if has_chance(game) else "alphabeta"
    algorithm = _traceable(args.algorithm or default)
    flags = {"depth": args.depth, "fail": args.fail, "window": window, "guess": args.guess}
    flags["table"] = Table() if args.table else None
    options = {name: value for name, value in flags.items() if value is not None}
    require_flags_apply(options, algorithm, BY_DEPTH, takes)
    if to_file and _same_file(args.output, args.game):
        raise OptionError(f"{args.output} holds the tree; write the drawing to another file")

    with Progress("drawing"):
        traced = trace(function_of(algorithm), game, state, max_nodes=args.max_nodes, **options)
        drawing = draw(traced, kind, args.sideways)

    if to_file:
        Path(args.output).expanduser().write_text(drawing, encoding="utf-8", newline="\n")
        output.say(traced.to_text().partition("\n\n")[0])
        output.say(f"Wrote {args.output}")
    elif kind == "text":
        output.say(traced.to_text(ascii=not _can_print("├≤≈∞ε…")))
    else:
        _say_as_utf8(drawing)
    return 0


def _traceable(name: str) -> str:
    if name in ALGORITHMS and name not in BY_DEPTH:
        raise OptionError(f"{name} cannot be drawn. Choose from {', '.join(BY_DEPTH)}.")
    return known_name("algorithm", name, BY_DEPTH)


def _window(args: argparse.Namespace) -> tuple[float, float] | None:
    """Two edges, as one word or two. Any words after them begin the position."""
    if args.window is None:
        return None
    words, edges = list(args.window), list[str]()
    while words and len(edges) < 2:
        edges += re.findall(r"[^][(),\s]+", words.pop(0))
    if words:
        args.position = " ".join([*words, args.position or ""])
    try:
        alpha, beta = map(_edge, edges)
    except (ValueError, argparse.ArgumentTypeError):
        given = " ".join(args.window)
        raise OptionError(
            f"--window takes two numbers, as in -5,5 or 0,inf, not {given!r}"
        ) from None
    return alpha, beta


def _edge(text: str) -> float:
    try:
        value = leaf_value(text)
        return float(text.replace("∞", "inf")) if value is None else value
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be a number, not {text!r}") from None


def _same_file(first: str, second: str) -> bool:
    try:
        return Path(first).expanduser().samefile(Path(second).expanduser())
    except (OSError, ValueError):
        return False


def _can_print(signs: str) -> bool:
    encoding = sys.stdout.encoding or "utf-8"
    return signs.encode(encoding, "replace").decode(encoding) == signs


def _say_as_utf8(document: str) -> None:
    """SVG, HTML and DOT are read as UTF-8, whatever the terminal's encoding is."""
    stream: Any = sys.stdout
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(encoding="utf-8")
    output.say(document.rstrip("\n"))
