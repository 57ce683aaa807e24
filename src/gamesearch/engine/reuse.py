"""Finished jobs, kept for the next call on their game, as setting up outlasts an easy search."""

from collections import OrderedDict
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from itertools import repeat
from types import FunctionType, MethodType, NoneType
from typing import Any, TypeVar
from weakref import ref

from gamesearch.engine.job import EngineJob
from gamesearch.kernel.rules import MEMBERS, Evaluator, Rules
from gamesearch.runtime.limits import Limits
from gamesearch.runtime.paths import wants_jit
from gamesearch.table import Table
from gamesearch.table.contents import TableContents

AnyJob = TypeVar("AnyJob", bound=EngineJob[Any, Any, Any])

_MOST_KEPT = 4
"""Each keeps its game alive."""
# A game's methods must be of these types. Any other callable could change and still be equal.
_COMPARABLE = {FunctionType, MethodType, NoneType}
_NONES = (None,) * len(MEMBERS)

_kept: OrderedDict[object, Any] = OrderedDict()


def job_for(
    kind: type[AnyJob],
    game: Any,
    state: Any,
    limits: Limits,
    depth: int | None = None,
    evaluate: Evaluator[Any] | None = None,
    table: Table | None = None,
    threads: int = 1,
    jit: bool | None = None,
    without: Collection[str] = (),
) -> AnyJob:
    """A job that does as a new one would. Nothing may use it after its `with` block."""
    key: object = None
    is_plain = type(threads) is int and threads == 1 and type(without) is tuple and not without
    if is_plain and wants_jit(game, jit):
        members = tuple(map(getattr, repeat(game), MEMBERS, _NONES))
        evaluator = evaluate if type(evaluate) is MethodType else id(evaluate)
        key = kind, id(game), evaluator, table is None
        job: AnyJob | None = _kept.pop(key, None)
        if job:
            state = game.initial() if state is None else state
            is_same = members == job.game_members
            if is_same and job.rules.extra_members:
                rules = Rules(game, keyed=job.rules.keyed, extras=job.extras_of(game))
                is_same = rules.extras == job.rules.extras
            if is_same and job.begin_again(state, depth, table, limits):
                return job
            job.give_up_record()
    job = kind(
        game,
        state,
        limits=limits,
        depth=depth,
        evaluate=evaluate,
        table=table,
        threads=threads,
        jit=jit,
        without=without,
    )
    if key and job.runner.route == "numeric" and set(map(type, members)) <= _COMPARABLE:
        job.game_members, job.keep = members, partial(_keep, key)
    return job


def _keep(key: object, job: EngineJob[Any, Any, Any], contents: TableContents | None) -> None:
    job.table_watch = contents and ref(contents, partial(_let_go_of_table, key))
    _kept[key] = job
    if len(_kept) > _MOST_KEPT:
        with suppress(KeyError):  # Other threads have taken them all.
            _kept.popitem(last=False)[1].give_up_record()


def _let_go_of_table(key: object, _: object) -> None:
    """The table was cleared or deleted, and a kept job must not keep its memory."""
    if job := _kept.pop(key, None):
        job.let_go_of_table()
        _kept[key] = job
