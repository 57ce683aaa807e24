"""`gamesearch compare`: every variant on the same position, in one table."""

import argparse
import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from gamesearch.cli import arguments, output
from gamesearch.cli.progress import Progress
from gamesearch.cli.tree_argument import TREE_HELP, load_game_or_tree
from gamesearch.coach.comparison import Run, branching_factor, height, run_variant, variants
from gamesearch.coach.sampling import has_chance
from gamesearch.errors import LimitError
from gamesearch.game import line_names
from gamesearch.runtime.paths import wants_jit
from gamesearch.tracing import wording

_HEADERS = ("Variant", "Value", "Move", "Nodes", "Pruned", "Branching", "Seconds")
_Row = dict[str, Any]


def add_parser(subparsers: arguments.Subparsers) -> None:
    parser = subparsers.add_parser(
        "compare",
        help="run every variant on one position",
        description="Run every variant on one position, and show what each one saves.",
        epilog="example: gamesearch compare connect-four 4453 --depth 7",
    )
    parser.add_argument("game", metavar="GAME", help=TREE_HELP)
    arguments.add_position(parser)
    add = parser.add_argument
    add("--depth", type=arguments.count, metavar="N", help="plies to search (default: to the end)")
    add(
        "--seconds",
        type=arguments.amount,
        default=2.0,
        metavar="S",
        help="cut a variant off after this long, apart from compiling (default: 2)",
    )
    add("--root", choices=("max", "min"), help="who moves first in a tree (default: max)")
    arguments.add_jit(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    game = load_game_or_tree(args.game, args.root)
    state = arguments.load_position(game, args.position)
    settings = {"depth": args.depth, "seconds": args.seconds, "jit": args.jit}
    runs: list[Run] = []
    interrupted = False
    with Progress() as progress:
        try:
            searchers = variants(to_the_end=args.depth is None, with_chance=has_chance(game))
            for name, searcher in searchers.items():
                progress.show(name)
                runs.append(run_variant(name, searcher, game, state, **settings))
                if runs[0].error and not isinstance(runs[0].error, LimitError):
                    raise runs[0].error  # The plainest variant fails, so the game is at fault.
        except KeyboardInterrupt:
            if not runs:
                raise
            interrupted = True

    plies = height(game, state, args.depth, runs)
    rows = [_row(game, state, each, runs[0], plies) for each in runs]
    compiled = wants_jit(game, args.jit)
    if args.json:
        output.say_json({"compiled": compiled, "plies": plies, "variants": rows})
    else:
        output.say_table(_HEADERS, map(_cells, rows), align="<><>>>>")
        output.say()
        for note in _notes(runs, plies, compiled, args):
            output.say(note)
    if interrupted:
        raise KeyboardInterrupt
    return 0


def _row(game: arguments.AnyGame, state: Any, each: Run, unpruned: Run, plies: int) -> _Row:
    result = each.result
    row: _Row = dict.fromkeys(("variant", "value", "move", "pruned", "branching"))
    row |= {"variant": each.name, "cut_off": not (result or each.error)}
    row |= {"error": str(each.error) if each.error else None}
    row |= {"pruned_is_a_minimum": False, "stats": each.stats and asdict(each.stats)}
    if result:
        nodes = result.stats.nodes
        row["value"] = result.value
        row["move"] = line_names(game, state, result.line[:1])[0] if result.line else None
        row["branching"] = branching_factor(nodes, plies) if plies else None
        if unpruned.stats and (unpruned.result or nodes < unpruned.stats.nodes):
            row["pruned"] = 1 - nodes / unpruned.stats.nodes
            row["pruned_is_a_minimum"] = unpruned.result is None
    return row


def _cells(row: _Row) -> list[str]:
    stats = row["stats"]
    if stats is None:
        return [row["variant"], "failed", "", "", "", "", ""]
    nodes, seconds = f"{stats['nodes']:,}", f"{stats['seconds']:.4f}"
    if row["cut_off"]:
        return [row["variant"], "cut off", "", f">{nodes}", "", "", f">{seconds}"]
    return [
        row["variant"],
        wording.number(row["value"]),
        wording.printable(row["move"] or ""),
        nodes,
        _share(row["pruned"], row["pruned_is_a_minimum"]),
        "" if row["branching"] is None else f"{row['branching']:.2f}",
        seconds,
    ]


def _share(share: float | None, is_a_minimum: bool) -> str:
    if share is None:
        return ""
    if is_a_minimum or share > 0.999:  # Round down, so as never to claim too much.
        return f">{min(math.floor(1000 * share), 999) / 1000:.1%}"
    return f"{share:.1%}"


def _notes(runs: list[Run], plies: int, compiled: bool, args: argparse.Namespace) -> Iterator[str]:
    results = [each.result for each in runs if each.result]
    unpruned = runs[0]
    if results:
        wins = any(each.plies is not None for each in results)
        signs = ": Wn is a win in n plies, and Ln a loss" if wins else ""
        yield f"Values are from player 0's side{signs}."
        yield f"Pruned is the share of {unpruned.name}'s nodes that a variant saves."
    if unpruned.result and any(each.stats.nodes > unpruned.result.stats.nodes for each in results):
        yield "It is below 0 where searching nodes again costs more than pruning saves."
    if results and plies:
        span = wording.counted(plies, "ply", "plies")
        yield f"Branching is that of a uniform tree with as many nodes in {span}."
    if len({each.value for each in results}) > 1:
        yield "search also uses the game's hints and looks past the depth, so its value can differ."
    if unpruned.name != "minimax":
        yield "The other variants cannot handle chance."
    if compiled:
        compiling = sum(each.stats.compile_seconds for each in runs if each.stats)
        yield f"Compiled; the times leave out {compiling:.1f} s of compiling and loading."
    else:
        yield "Run in Python; --jit compiles the searches."
    if any(each.stats and not each.result for each in runs):
        depth = "a smaller --depth" if args.depth else "a --depth"
        yield f"A variant is cut off after {args.seconds:g} s. Give more --seconds, or {depth}."
    for cause in dict.fromkeys(str(each.error) for each in runs if each.error):
        yield f"Failed: {cause}"
