"""An algorithm with its options: one face for searchers that take different limits."""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from gamesearch.algorithms.mcts import MctsResult, MoveStats
from gamesearch.algorithms.tabulate import Tablebase, tabulate
from gamesearch.cli.arguments import AnyGame
from gamesearch.cli.search_arguments import LIMITS
from gamesearch.cli.searchers import (
    ALGORITHMS,
    BY_DEPTH,
    Searcher,
    find_searcher,
    inapplicable,
    takes,
)
from gamesearch.cli.specs import known_name
from gamesearch.coach.rating import DepthByDepth, best_first, one_move_earlier, total_work
from gamesearch.coach.sampling import has_chance, sample_states
from gamesearch.engine.analyze import analyze
from gamesearch.game import legal_moves
from gamesearch.players.basic import SearchPlayer
from gamesearch.result import Bound, Move_co, Result, make_result
from gamesearch.score import is_forced
from gamesearch.table import Table

_FLAGS = (*LIMITS, "max_states", "threads", "megabytes", "table", "weak", "jit")
_DEFAULT_PLAYOUTS = 10_000


def usual_algorithm(game: AnyGame) -> str:
    """What finds a good move in this game in a given time."""
    if not has_chance(game):
        return "search"
    evaluate = getattr(game, "evaluate", None)
    has_opinions = evaluate and any(map(evaluate, sample_states(game, game.initial())))
    return "expectiminimax" if has_opinions else "mcts"


def accepts(algorithm: str, flag: str) -> bool:
    if algorithm == "tabulate":
        return flag in ("max_states", "table", "jit")
    searcher = find_searcher(algorithm)
    if flag in ("seconds", "nodes"):
        return True
    return takes(searcher, flag) or (flag == "megabytes" and takes(searcher, "table"))


class Method:
    """`best` and `each_move` also take `stop` and `progress`, for the searchers that can."""

    def __init__(self, algorithm: str, **options: Any) -> None:
        self.algorithm = algorithm
        self.options = options
        self.tablebase: Tablebase[Any, Any] | None = None

    @classmethod
    def from_arguments(cls, args: argparse.Namespace, default: str) -> "Method":
        """`--table` is only checked here; `kept_table` reads it."""
        algorithm = known_name("algorithm", args.algorithm or default, ALGORITHMS)
        options = {flag: value for flag in _FLAGS if (value := vars(args).get(flag)) is not None}
        for flag in options:
            if not accepts(algorithm, flag):
                others = [each for each in ALGORITHMS if accepts(each, flag)]
                raise inapplicable(flag, algorithm, others)
        options.pop("table", None)
        if algorithm == "mcts" and args.seed is not None:
            options["seed"] = args.seed
        return cls(algorithm, **options)

    @property
    def is_limited(self) -> bool:
        return any(limit in self.options for limit in LIMITS)

    @property
    def is_exact(self) -> bool:
        return not self.is_limited and self.algorithm != "mcts"

    def limit_to(self, seconds: float) -> None:
        """Set a time limit, unless there is a limit already, or can be none."""
        if not self.is_limited and accepts(self.algorithm, "seconds"):
            self.options["seconds"] = seconds

    def best(self, game: AnyGame, state: Any, **more: Any) -> Result[Any]:
        result: Result[Any] = self._searcher()(game, state, **self._options() | more)
        return result

    def each_move(self, game: AnyGame, state: Any, **more: Any) -> list[Result[Any]]:
        """A result for each legal move, best first."""
        options = self._options() | more
        if self.algorithm == "search":
            return analyze(game, state, **options)
        if self.algorithm in BY_DEPTH:
            return DepthByDepth(find_searcher(self.algorithm), game, state, **options).each_move()
        if self.algorithm == "mcts":
            result = self._searcher()(game, state, **options)
            return [_sampled(result, stats) for stats in result.moves]
        if self.algorithm == "tabulate":
            self.best(game, state, **more)
        return self._solve_each_move(game, state, options)

    def player(self, seed: int) -> SearchPlayer:
        options = {name: value for name, value in self._options().items() if name != "seed"}
        return SearchPlayer(self._searcher(), seed=seed, **options)

    def _options(self) -> dict[str, Any]:
        if self.algorithm == "mcts":
            return (
                self.options if self.is_limited else {"playouts": _DEFAULT_PLAYOUTS} | self.options
            )
        if "megabytes" in self.options:  # Made this late so that each worker makes its own.
            self.options["table"] = Table(self.options.pop("megabytes"))
        return self.options

    def _searcher(self) -> Searcher:
        if self.algorithm == "tabulate":
            return self._look_up
        searcher = find_searcher(self.algorithm)
        return _with_limits(searcher) if self.algorithm in BY_DEPTH else searcher

    def _look_up(self, game: AnyGame, state: Any, **options: Any) -> Result[Any]:
        if self.tablebase is not None and state in self.tablebase:
            return self.tablebase[state]
        tablebase = tabulate(game, state, **options)
        if self.tablebase is None or len(tablebase) > len(self.tablebase):
            self.tablebase = tablebase
        return replace(tablebase[state], stats=tablebase.stats)

    def _solve_each_move(
        self, game: AnyGame, state: Any, options: dict[str, Any]
    ) -> list[Result[Any]]:
        moves, started = legal_moves(game, state), time.monotonic()
        progress: Callable[[Result[Any]], object] | None = options.pop("progress", None)
        if self.algorithm == "solve":
            options.setdefault("table", Table())
        results: list[Result[Any]] = []
        for move in moves:
            # Each move gets an equal share of what the earlier ones have left.
            work, waiting = total_work(results), len(moves) - len(results)
            share = dict(options)
            if "seconds" in options:
                spent = time.monotonic() - started - work.compile_seconds
                share["seconds"] = max(0, options["seconds"] - spent) / waiting
            if "nodes" in options:
                share["nodes"] = max(0, options["nodes"] - work.nodes) // waiting
            if progress:
                share["progress"] = lambda reply, move=move: progress(one_move_earlier(move, reply))
            reply = self._searcher()(game, game.play(state, move), **share)
            results.append(one_move_earlier(move, reply))
        work = self.tablebase.stats if self.tablebase else total_work(results)
        return [replace(each, stats=work) for each in best_first(results, game.to_move(state))]


def _with_limits(searcher: Searcher) -> Searcher:
    def limited(game: AnyGame, state: Any, depth: int | None = None, **options: Any) -> Result[Any]:
        return DepthByDepth(searcher, game, state, depth=depth, **options).best()

    return limited


@dataclass(frozen=True, kw_only=True)
class _Sampled(Result[Move_co]):
    visits: int


def _sampled(result: MctsResult[Any], stats: MoveStats[Any]) -> Result[Any]:
    line = result.line if stats.move == result.move else (stats.move,)
    value, bound = stats.mean or 0, Bound.EXACT
    if stats.proven is not None:
        value = stats.proven
        if is_forced(value):  # A quicker win has not been ruled out.
            bound = Bound.LOWER if value > 0 else Bound.UPPER
    rated = make_result(line, value, result.stats, bound=bound, proven=stats.proven is not None)
    return _Sampled(**vars(rated), visits=stats.visits)
