"""`gamesearch check`: look for faults in a game's rules."""

import argparse
from dataclasses import asdict

from gamesearch.checking.check import DEFAULT_SECONDS, Findings, examine
from gamesearch.cli import arguments, output
from gamesearch.cli.failures import FAILED
from gamesearch.cli.progress import Progress
from gamesearch.errors import CompileError, GameError
from gamesearch.tracing.wording import counted


def add_parser(subparsers: arguments.Subparsers) -> None:
    parser = subparsers.add_parser(
        "check",
        help="look for faults in a game's rules",
        description="Look for faults in a game's rules, by random games and small exact searches. "
        "The exit code is 1 for a fault, and 0 if there are only warnings.",
    )
    arguments.add_game(parser)
    arguments.add_position(parser)
    parser.add_argument(
        "--seconds",
        type=arguments.amount,
        default=DEFAULT_SECONDS,
        metavar="S",
        help="how long to look, compiling apart (default: %(default)g)",
    )
    arguments.add_seed(parser, "choose other random games")
    arguments.add_jit(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    try:
        game = arguments.load_game(args.game)
        state = arguments.load_position(game, args.position) if args.position else None
        with Progress(f"checking {args.game}"):
            findings = examine(game, state, seed=args.seed or 0, seconds=args.seconds, jit=args.jit)
    except (GameError, CompileError) as error:
        if not args.json:
            raise
        output.say_json({"game": args.game, "passed": False, "fault": str(error)})
        return FAILED
    if args.json:
        output.say_json({"game": args.game, "passed": True, **asdict(findings)})
        return 0
    for warning in findings.warnings:
        output.note(f"warning: {warning}")
    output.say(f"{args.game}: {_summary(findings)}")
    return 0


def _summary(findings: Findings) -> str:
    states = counted(findings.states, "state")
    covered = f"the whole game, {states}" if findings.complete else states
    compiled = " The rules compile." if findings.compiled else ""
    return f"no fault found in {covered} ({findings.solved:,} solved exactly).{compiled}"
