"""Running every variant on one position, and measuring what each one saves."""

import random
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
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
from gamesearch.players.searcher import Searcher
from gamesearch.result import Result, Stats
from gamesearch.runtime.job import supervised
from gamesearch.runtime.limits import Limits, Stopped
from gamesearch.score import MAX_PLY
from gamesearch.table import Table

_SAMPLED_PLIES = 3000


@dataclass(frozen=True)
class Run:
    """How one variant fared."""

    name: str
    stats: Stats | None
    result: Result[Any] | None = None
    """`None` if the variant was cut off, or met the `error`."""
    error: GameSearchError | None = None


def variants(*, to_the_end: bool, with_chance: bool) -> dict[str, Searcher]:
    """The variants that suit the search, by name. The first prunes nothing."""
    if with_chance:
        return {"expectiminimax": Searcher(expectiminimax, {})}
    with_table = {"table": Table()}
    return {
        "minimax": Searcher(minimax, {}),
        "negamax": Searcher(negamax, {}),
        "alphabeta, fail-hard": Searcher(alphabeta, {"fail": "hard"}),
        "alphabeta, fail-soft": Searcher(alphabeta, {}),
        "alphabeta, table": Searcher(alphabeta, with_table),
        "pvs": Searcher(pvs, {}),
        "pvs, table": Searcher(pvs, with_table),
        "mtdf": Searcher(mtdf, with_table),
        "search": Searcher(search, with_table),
    } | ({"solve": Searcher(solve, with_table)} if to_the_end else {})


def run_variant(
    name: str,
    searcher: Searcher,
    game: Game[State, Any],
    state: State,
    *,
    depth: int | None,
    seconds: float,
    jit: bool | None,
) -> Run:
    """Search for up to `seconds`, apart from compiling. No variant gains from another's table."""
    options: dict[str, Any] = {"jit": jit}
    options |= {} if depth is None else {"depth": depth}
    options |= {"table": _ready_table(game, state)} if "table" in searcher.options else {}
    # The engine keeps its own time, and returns what it has when that is up.
    options |= {"seconds": seconds} if searcher.is_engine else {}
    try:
        with supervised(limits=Limits(seconds=seconds)):
            result = searcher(game, state, **options)
    except Stopped as stop:
        return Run(name, stop.stats)
    except GameSearchError as error:  # Such as states that a table cannot hold.
        return Run(name, None, error=error)
    deep_enough = depth is not None and (result.depth or 0) >= depth
    finished = not searcher.is_engine or result.solved or deep_enough
    return Run(name, result.stats, result if finished else None)


def _ready_table(game: Game[State, Any], state: State) -> Table:
    """An empty table whose memory has been touched, which takes longer than a small search."""
    table = Table()
    with suppress(Stopped), supervised(limits=Limits(nodes=0)):
        alphabeta(game, state, table=table, jit=False)
    table.clear()
    return table


def height(game: Game[State, Any], state: State, depth: int | None, runs: Iterable[Run]) -> int:
    """An estimate of the tree's height in plies: the longest of the best and some random lines."""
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
