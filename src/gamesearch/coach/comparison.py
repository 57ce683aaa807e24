"""Running every variant on one position, and measuring what each one saves."""

import random
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from gamesearch.algorithms.alphabeta import alphabeta
from gamesearch.algorithms.expectiminimax import expectiminimax
from gamesearch.algorithms.minimax import minimax
from gamesearch.algorithms.mtdf import mtdf
from gamesearch.algorithms.negamax import negamax
from gamesearch.algorithms.pvs import pvs
from gamesearch.engine.search import search
from gamesearch.engine.solve import solve
from gamesearch.errors import GameSearchError
from gamesearch.game import Game, State, legal_moves
from gamesearch.result import Result, Stats
from gamesearch.runtime.job import supervised
from gamesearch.runtime.limits import Limits, Stopped
from gamesearch.score import MAX_PLY
from gamesearch.table import Table

_SAMPLED_PLIES = 3000


@dataclass(frozen=True)
class Variant:
    name: str
    searcher: Callable[..., Result[Any]]
    options: dict[str, Any] = field(default_factory=dict)
    with_table: bool = False
    is_engine: bool = False
    """The engine keeps its own time, and returns what it has when that is up."""


@dataclass(frozen=True)
class Run:
    variant: Variant
    stats: Stats | None
    result: Result[Any] | None = None
    """`None` if the variant was cut off, or met the `error`."""
    error: GameSearchError | None = None


def variants(*, to_the_end: bool, with_chance: bool) -> list[Variant]:
    """The variants that suit the search. The first prunes nothing."""
    if with_chance:
        return [Variant("expectiminimax", expectiminimax)]
    return [
        Variant("minimax", minimax),
        Variant("negamax", negamax),
        Variant("alphabeta, fail-hard", alphabeta, {"fail": "hard"}),
        Variant("alphabeta, fail-soft", alphabeta),
        Variant("alphabeta, table", alphabeta, with_table=True),
        Variant("pvs", pvs),
        Variant("pvs, table", pvs, with_table=True),
        Variant("mtdf", mtdf, with_table=True),
        Variant("search", search, with_table=True, is_engine=True),
        *([Variant("solve", solve, with_table=True, is_engine=True)] if to_the_end else []),
    ]


def run_variant(
    variant: Variant,
    game: Game[State, Any],
    state: State,
    *,
    depth: int | None,
    seconds: float,
    jit: bool | None,
) -> Run:
    """Search for up to `seconds`, apart from compiling. No variant gains from another's table."""
    options = {**variant.options, "jit": jit}
    options |= {} if depth is None else {"depth": depth}
    options |= {"table": _ready_table(game, state)} if variant.with_table else {}
    options |= {"seconds": seconds} if variant.is_engine else {}
    try:
        with supervised(limits=Limits(seconds=seconds)):
            result = variant.searcher(game, state, **options)
    except Stopped as stop:
        return Run(variant, stop.stats)
    except GameSearchError as error:  # Such as states that a table cannot hold.
        return Run(variant, None, error=error)
    deep_enough = depth is not None and (result.depth or 0) >= depth
    finished = not variant.is_engine or result.solved or deep_enough
    return Run(variant, result.stats, result if finished else None)


def _ready_table(game: Game[State, Any], state: State) -> Table:
    """An empty table whose memory has been touched, which takes longer than a small search."""
    table = Table()
    with suppress(Stopped), supervised(limits=Limits(nodes=0)):
        alphabeta(game, state, table=table, jit=False)
    table.clear()
    return table


def height(game: Game[State, Any], state: State, depth: int | None, runs: Iterable[Run]) -> int:
    """The plies in the tree: its longest line among the best ones and some random ones."""
    last = MAX_PLY if depth is None else min(depth, MAX_PLY)
    longest = min(last, max((len(run.result.line) for run in runs if run.result), default=0))
    chooser = random.Random(0)
    node, plies = state, 0
    for _ in range(_SAMPLED_PLIES):
        if longest == last:
            break
        if moves := legal_moves(game, node):
            node, plies = game.play(node, chooser.choice(moves)), plies + 1
            longest = max(longest, plies)
        else:
            node, plies = state, 0
    return longest


def branching_factor(nodes: int, plies: int) -> float:
    """The b for which a uniform tree of `plies` has as many nodes: 1 + b + ... + b**plies."""
    low, high = 0.0, float(nodes ** (1 / plies))
    for _ in range(50):
        middle = (low + high) / 2
        if sum(middle**ply for ply in range(plies + 1)) < nodes:
            low = middle
        else:
            high = middle
    return high
