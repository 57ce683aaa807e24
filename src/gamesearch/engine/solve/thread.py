"""What one thread of `solve` keeps: the children of the nodes on its path, and its best line."""

from typing import Any

from gamesearch.bits import replace
from gamesearch.engine.solve.score_keeper import ScoreKeeper
from gamesearch.game import Move, State
from gamesearch.kernel.banked_score import plus
from gamesearch.kernel.move_references import NO_HASH, reference
from gamesearch.kernel.primitives import Words, pack_key, write_words
from gamesearch.kernel.record import Ints, Moves, States, in_python, ints
from gamesearch.kernel.rules import Rules
from gamesearch.runtime.limits import Limits
from gamesearch.score import MAX_PLY

WORK_MEMORY = 64
_NEAR_LEAVES_WORK = 12
_SECOND_PROBE_WORK = 256
# Until a solve has had this many nodes, its averages say little about where the leaves are.
_SETTLING_NODES = 4096


class ProofThread(ScoreKeeper):
    """The record of one thread of `solve`. It uses its history only if there is no `priority`."""

    children: States
    """The state that each move on the stack leads to."""
    child_keys: Ints
    key_width: int
    capacity: int
    work: Ints
    """For each ply, `WORK_MEMORY` times a moving average of the nodes in its subtrees."""
    line: Moves
    """The best move so far at each ply of the path."""
    line_references: Ints
    """The same moves as references to `candidates`. Only those up to `root` have their hashes."""
    root: int
    """The ply at which a move is wanted. The moves of `line` before it are final."""

    counts_states: bool
    """Whether the table's entries are taken for the states met, as in a game with cycles."""

    uses_plain_search: bool
    uses_prefetch: bool
    uses_child_probes: bool
    uses_forced_moves: bool

    def __init__(self, rules: Rules[Any, Any], limits: Limits, without: frozenset[str]) -> None:
        super().__init__(rules, limits)
        self.root, self.counts_states = 0, False
        if self.is_new:
            self.capacity = self.key_width = 0
            self.line = self.move_buffer(MAX_PLY + 1)
            self.line_references, self.work = ints(MAX_PLY + 1), ints(MAX_PLY + 1)
        self.uses_plain_search = "plain_search" not in without
        self.uses_prefetch = "prefetch" not in without
        self.uses_child_probes = "child_probes" not in without
        self.uses_forced_moves = "forced_moves" not in without
        self.uses_banked_score = "banked_score" not in without

    def fit_keys(self, width: int) -> None:
        """Make the buffers suit keys of that many words."""
        if width != self.key_width:
            self.key_width, self.capacity = width, self.stack.capacity
            self.children = self.state_buffer(self.capacity)
            self.child_keys = ints(self.capacity * width)

    def reset(self) -> bool:
        if self.stack.is_large():
            return False
        if not self.rules.has_priority:
            self.history.forget(self.cutoffs, 0)
        plies = min(self.nodes, MAX_PLY) + 1
        self.work[:plies] = ints(plies)
        self.counts_states = False
        return True

    def key_of(self, game: Rules[State, Move], state: State) -> Words:
        if game.has_banked_score and self.uses_banked_score:
            return pack_key(self.table_view, game.key(game.without_score(state)))
        return pack_key(self.table_view, game.key(state)) if game.keyed else (0,)

    def probe(
        self, game: Rules[State, Move], state: State, key: Words, ply: int
    ) -> tuple[float, int]:
        """The state's value and tag in the table. `key` is from `key_of`."""
        value, tag = self.table_view.probe_deepest(key)
        if game.has_banked_score and self.uses_banked_score:
            if tag:
                return plus(value, self.banked_score(game, state)), tag
            # Another searcher, or a solve without the hint, has kept the score in its keys.
            if self.nodes < _SETTLING_NODES or self.usual_work(ply) >= _SECOND_PROBE_WORK:
                return self.table_view.probe_deepest(pack_key(self.table_view, game.key(state)))
        return value, tag

    def usual_work(self, ply: int) -> int:
        """The nodes in a recent subtree at this ply, which tell how far away the leaves are."""
        work: int = self.work[ply] // WORK_MEMORY
        return work

    def note_work(self, ply: int, nodes: int) -> None:
        self.work[ply] += nodes - self.usual_work(ply)

    def is_near_leaves(self, ply: int) -> bool:
        """Whether the subtrees at this ply are small enough to be tried by a plain search."""
        return (
            self.nodes >= _SETTLING_NODES
            and 0 < self.work[ply] < _NEAR_LEAVES_WORK * WORK_MEMORY  # 0 if none has been seen.
            and self.uses_plain_search
            and not self.counts_states
        )

    def push(
        self,
        game: Rules[State, Move],
        state: State,
        move: Move,
        index: int,
        child: State,
        will_be_probed: bool,
    ) -> None:
        """Put a move on the stack, and prefetch its child's table bucket while it waits there."""
        key = self.key_of(game, child)
        if game.keyed and will_be_probed and self.uses_prefetch:
            self.table_view.prefetch(key)
        if game.has_priority:
            place = self.stack.push(move, index, self.priority(game, state, move), 0)
        else:
            number = game.number_move(self.history, move)
            merit = self.history.score(number, game.to_move(state) == 0)
            place = self.stack.push(move, index, 0.0, merit)
        if place >= self.capacity:
            self.grow()
        self.children[place] = child
        write_words(self.child_keys, place * len(key), key)

    def choose(self, game: Rules[State, Move], ply: int, move: Move, index: int) -> None:
        """Note the best move so far."""
        move_hash = game.hash_move(move) if ply == self.root else NO_HASH
        self.line[ply], self.line_references[ply] = move, reference(index, move_hash)

    def child_key(self, place: int, like: Words) -> Words:
        """`like` is any key, from which compiled code learns the width."""
        key = like
        for word in range(len(like)):
            key = replace(key, word, self.child_keys[place * len(like) + word])
        return key

    def ranks_on_stack(self) -> dict[Words, tuple[float, int]]:
        """After a search has been stopped: by key, how it ranked the children along its path."""
        stack, width, ranks = self.stack, self.key_width, {}
        for place in reversed(range(min(stack.top, self.capacity))):
            key = tuple(self.child_keys[place * width : (place + 1) * width])
            ranks[key] = stack.priorities[place], stack.merits[place]
        return ranks

    @in_python
    def grow(self) -> None:
        while self.capacity < self.stack.capacity:
            self.children *= 2
            self.child_keys *= 2
            self.capacity *= 2
