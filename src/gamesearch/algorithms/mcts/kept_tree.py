"""A tree that is kept from one search to the next.

A search works on a copy of the part that it can reach, and its tree takes the place of the old one
when it returns. So a search that fails or starts again leaves no trace, and threads need no lock.
"""

import heapq
import pickle
from dataclasses import dataclass
from operator import is_
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamesearch.algorithms.mcts.payoffs import PayoffTree
from gamesearch.algorithms.mcts.result import moves_of
from gamesearch.algorithms.mcts.sampler import Sampler
from gamesearch.algorithms.mcts.tree import ROOT, UctTree
from gamesearch.game import legal_moves
from gamesearch.introspection.dependencies import Dependencies
from gamesearch.introspection.freezer import equal
from gamesearch.introspection.snapshot import snapshot
from gamesearch.kernel.default_key import content_key_for
from gamesearch.kernel.move_references import NO_HASH
from gamesearch.runtime.job import Job
from gamesearch.score import PAYOFF_LIMIT
from gamesearch.table.guard import Guard

SHARE_OF_MEMORY = 0.4
"""Of `megabytes`, for each of the old tree and the new. The rest is for making the copy."""

_LARGEST_STATE = 1_000_000
# Looking for a state plays moves in Python, so it has to be cheap beside the search.
_MOVES_TO_TRY, _VISITS_FOR_ANOTHER_MOVE = 4096, 32
_SHARE_OF_TIME = 0.25

_Nodes = NDArray[np.int64]


class MctsTree:
    """Pass one to `mcts` as `tree=`, and each search starts with what the last found for its state.

    A search starts afresh if its state is not in the tree, or if the game, its rules, `evaluate`,
    `network` or `playout_plies` differ from the last search's. A copy or a pickle is empty.
    """

    _kept: "_Kept | None" = None

    def __len__(self) -> int:
        """The number of nodes."""
        kept = self._kept
        return kept.tree.size if kept else 0

    def __repr__(self) -> str:
        return f"<MctsTree of {len(self):,} nodes>"

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(self), ()

    def clear(self) -> None:
        """Forget everything, as is wise once the network has been trained."""
        self._kept = None


class PlayersTree(MctsTree):
    """A player's own. If it is asked about the same state again, then another game has begun."""


class _Source:
    """All that a tree's numbers rest on, apart from its root."""

    def __init__(self, job: Job[Any, Any], evaluate: object, settings: tuple[object, ...]) -> None:
        self._settings = settings
        self._game = Guard("game", job.game)
        self._evaluator = None if evaluate is None else Guard("evaluator", evaluate)
        # A table's guard does not follow these members.
        self._more_rules = Dependencies([type(job.game)], ("chances", "payoffs", "playout_weight"))

    def is_same(self, job: Job[Any, Any], evaluate: object, settings: tuple[object, ...]) -> bool:
        return (
            settings == self._settings
            and self._game.is_same(job.game)
            and not self._more_rules.changes()
            and (self._evaluator.is_same(evaluate) if self._evaluator else evaluate is None)
        )

    def search_ended(self, job: Job[Any, Any]) -> None:
        """The rules may have filled their caches, which is no change to them."""
        if self._game.subject is job.game:
            self._game.search_ended()
        if self._evaluator:
            self._evaluator.search_ended()


@dataclass(frozen=True)
class _Kept:
    """A finished search. Nothing writes to its tree again."""

    tree: UctTree
    source: _Source
    route: str
    root: object
    contents: object
    """Of the root, to tell whether the caller has since changed it in place."""
    has_met_player_2: bool


class Reuse:
    """One search's use of an `MctsTree`."""

    def __init__(
        self, holder: MctsTree, job: Job[Any, Any], search: Sampler, evaluate: object
    ) -> None:
        """Fill the search's empty tree with what `holder` knows of the job's state."""
        self._holder, self._job, self._search = holder, job, search
        # A network's weights are not looked into: that is slow, and no proof rests on them.
        network = _Identity(getattr(search, "network", None))
        settings = network, search.playout_plies, search.players, job.rules.extra_members
        kept = holder._kept
        if kept and kept.source.is_same(job, evaluate, settings):
            self._source = kept.source
            self._resume(kept)
        else:
            self._source = _Source(job, evaluate, settings)

    def keep(self) -> None:
        job, search = self._job, self._search
        self._source.search_ended(job)
        root = job.state, _contents(job, job.state)
        self._holder._kept = _Kept(
            search.tree, self._source, job.runner.route, *root, search.has_met_player_2
        )

    def _resume(self, kept: _Kept) -> None:
        routes, old, new = {kept.route, self._job.runner.route}, kept.tree, self._search.tree
        # Each route has its own hashes of moves. Numeric rules have a fixed order, and need none.
        keeps_hashes = len(routes) == 1
        if not keeps_hashes and "numeric" not in routes and _column(old, "move_hash").any():
            return
        found = self._find(kept, keeps_hashes)
        if found and old.child_count[found[0]] and _copy_subtree(old, *found, new):
            self._search.has_met_player_2 = kept.has_met_player_2
            if not keeps_hashes:
                _column(new, "move_hash")[:] = NO_HASH

    def _find(self, kept: _Kept, by_hash: bool) -> tuple[int, int] | None:
        """The node of the job's state, and its ply. The most visited nodes are tried first."""
        job, tree, limits = self._job, kept.tree, self._job.limits
        wanted = _contents(job, job.state)
        if wanted is None or not equal(_contents(job, kept.root), kept.contents):
            return None
        if equal(wanted, kept.contents) and _has_same_constants(job, kept.root):
            return None if isinstance(self._holder, PlayersTree) else (ROOT, 0)
        seconds = min(limits.seconds, limits.budget.usual) if limits.budget else limits.seconds
        deadline = perf_counter() + _SHARE_OF_TIME * seconds
        moves_left = _MOVES_TO_TRY + tree.visits[ROOT] // _VISITS_FOR_ANOTHER_MOVE
        frontier = [(0, ROOT, 0, kept.root)] if tree.child_count[ROOT] else []
        while frontier and moves_left > 0 and perf_counter() < deadline:
            _, node, ply, state = heapq.heappop(frontier)
            moves = moves_of(job, tree, node, state) if by_hash else legal_moves(job.game, state)
            moves_left -= len(moves)
            for child, move in zip(tree.children(node), moves, strict=True):
                after = job.game.play(state, move)
                if equal(_contents(job, after), wanted) and _has_same_constants(job, after):
                    return child, ply + 1
                if tree.child_count[child]:
                    heapq.heappush(frontier, (-tree.visits[child], child, ply + 1, after))
        return None


class _Identity:
    """Equal for the same function, or for the same method of the same object."""

    def __init__(self, function: object) -> None:
        self._parts = getattr(function, "__func__", function), getattr(function, "__self__", None)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and all(map(is_, self._parts, other._parts))

    __hash__ = None  # type: ignore[assignment]


def _contents(job: Job[Any, Any], state: object) -> object:
    """Equal only for states that are alike in every part. A `key` or an `==` may leave some out."""
    if contents := snapshot(state, _LARGEST_STATE, skip=job.game):
        return type(state), contents.form
    try:  # It is another library's, as OpenSpiel's are.
        return pickle.dumps(state)
    except Exception:
        return None


def _has_same_constants(job: Job[Any, Any], state: object) -> bool:
    """Two of a game's objects, such as its players, may be alike and be told apart by `is`."""
    contents = snapshot(state, _LARGEST_STATE, skip=job.game)
    key = content_key_for(job.game) if contents and not contents.plain else None
    return key is None or equal(key(state), key(job.state))


def _column(tree: UctTree, name: str) -> NDArray[Any]:
    """A view of a buffer, with a row for each node."""
    code, width = tree.columns[name]
    items = np.frombuffer(getattr(tree, name), code, tree.size * width)
    return items if width == 1 else items.reshape(-1, width)


def _copy_subtree(old: UctTree, root: int, ply: int, new: UctTree) -> bool:
    """Make `new` the part of `old` from `root` down. Return False if that does not fit."""
    nodes = _breadth_first(old, root)
    if len(nodes) > new.most:
        return False
    new.grow(len(nodes))
    new.size = len(nodes)
    for name in new.columns.keys() - {"parent", "first_child", "pending"}:
        _column(old, name).take(nodes, 0, _column(new, name), "clip")

    counts = _column(new, "child_count")
    _column(new, "first_child")[:] = 1 + counts.cumsum() - counts
    _column(new, "parent")[1:] = np.arange(new.size, dtype=np.uint32).repeat(counts)
    for name in new.columns.keys() & {"low", "high", "proven"}:
        values = _column(new, name)  # Wins and losses are that many plies nearer to the new root.
        values += ply * (values >= PAYOFF_LIMIT)
        values -= ply * (values <= -PAYOFF_LIMIT)
    new.lowest, new.highest, new.win = old.lowest, old.highest, old.win
    if isinstance(new, PayoffTree) and isinstance(old, PayoffTree):
        new.lowests, new.highests = old.lowests[:], old.highests[:]
    return True


def _breadth_first(tree: UctTree, root: int) -> _Nodes:
    """A node and all below it. In this order, each node's children still lie together."""
    first_child, child_count = _column(tree, "first_child"), _column(tree, "child_count")
    levels = [np.array([root], np.int64)]
    while len(level := levels[-1]):
        counts = child_count[level].astype(np.int64)
        children = (first_child[level] - counts.cumsum() + counts).repeat(counts)
        children += np.arange(len(children))
        levels.append(children)
    return np.concatenate(levels)
