"""The arguments that choose a searcher and its limits, for `play`, `solve` and `analyze`."""

import argparse

from gamesearch.cli.arguments import add_jit, add_seed, amount, count
from gamesearch.cli.searchers import ALGORITHMS

LIMITS = ("depth", "seconds", "nodes", "playouts")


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
    add("--megabytes", type=amount, metavar="MB", help="memory for the table, or for mcts's tree")
    add("--table", metavar="FILE", help="load the table from FILE if it exists, and save it after")
    add_seed(parser, "repeat the same random choices")
    add_jit(parser)


def add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--file", metavar="FILE", help="read one position or many from FILE; - is standard input"
    )
