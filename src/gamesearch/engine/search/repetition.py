"""`search` in a game that is drawn by repetition, with the position alone as the table's key.

A return to a state on the path or in the history is scored as a draw. That value depends on the
path, and yet the table passes it on to other paths: the graph history interaction problem. Three
rules keep it out of every proof.

- Such a draw counts as an estimate, so no entry that rests on it is proven. It can hide a win, but
  never make one. So a win is real. A search that scores no returns confirms its distance.
- A state that has occurred so often that one more visit ends the game is a *certain* draw, on every
  path. That is no estimate.
- Certain draws make this another game than the one that a shared table knows, and may spoil its
  wins. So if there are any, the search uses a table of its own.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from math import copysign, inf, isnan
from typing import Any, Self

from gamesearch.engine.job import can_be_keyed, techniques
from gamesearch.engine.search.deepening import Deepening, PassValue
from gamesearch.engine.search.pvs import PvsThread
from gamesearch.errors import GameError
from gamesearch.game import Game, Move, State, repetition_limit, require_game
from gamesearch.kernel.keys import hashable
from gamesearch.kernel.primitives import hash_words, holds_words, pack_key, write_words
from gamesearch.kernel.record import Ints, ints
from gamesearch.kernel.rules import Rules, key_function
from gamesearch.runtime.depth_first import Probe
from gamesearch.score import BEST_ESTIMATE, MAX_PLY, UNLIMITED, is_forced
from gamesearch.table.buckets import DEFAULT_MEGABYTES, GROWING, Buckets
from gamesearch.table.table import Table, contents_of

_FILTER_SIZE = 4096
_NODES_BETWEEN_REFRESHES = 50_000


class RepetitionThread(PvsThread):
    """Keeps a list of keys: the certain draws, the rest of the history, and then the path."""

    keys: Ints
    hashes: Ints
    certain: int
    """Where the certain draws end."""
    path: int
    """Where the path begins."""
    may_be_earlier: Ints
    """A filter by hash, which saves most nodes a look through the history."""
    scores_returns: bool
    uses_table: bool

    def note(self, game: Rules[State, Move], state: State, place: int) -> int:
        """Put the state's key in the list, and return the first place that has that key."""
        key = pack_key(self.table_view, game.key(state))
        code = self.hashes[place] = hash_words(key)
        write_words(self.keys, place * len(key), key)
        if place < self.path:
            self.may_be_earlier[code % _FILTER_SIZE] = 1
            return place
        for at in range(0 if self.may_be_earlier[code % _FILTER_SIZE] else self.path, place):
            if self.hashes[at] == code and holds_words(self.keys, at * len(key), key):
                return at
        return place

    def visit(self, game: Rules[State, Move], state: State, depth: int, ply: int) -> float | None:
        final = PvsThread.visit(self, game, state, depth, ply)
        if final is not None:
            return final
        first = self.note(game, state, self.path + ply)
        if ply == self.root or first == self.path + ply:
            return None
        if first >= self.certain:
            if not self.scores_returns:
                return None
            if game.has_tablebase and not isnan(self.tablebase.value_of(game, state)):
                return None  # Its value is known, and its best play repeats nothing.
            self.estimates += 1
        self.leaves += 1
        return 0.0

    def bounds(self, game: Rules[State, Move], state: State) -> tuple[float, float]:
        """The game's bounds know nothing of the history, which may allow a draw."""
        low, high = PvsThread.bounds(self, game, state)
        return (min(low, 0.0), max(high, 0.0)) if self.certain else (low, high)

    def store(self, game: Rules[State, Move], entry: Probe, ply: int, value: float) -> None:
        if self.uses_table:
            PvsThread.store(self, game, entry, ply, value)


def note_states(
    game: Rules[State, Move], search: RepetitionThread, states: State, first: int, count: int
) -> bool:
    """Note a tuple of states, from the place `first` on. Return whether the last one is new."""
    is_new = True
    for place in range(first, first + count):
        is_new = search.note(game, game.item(states, place - first), place) == place
    return is_new


class RepetitionDeepening(Deepening[State, Move]):
    """One call of `search`, `deepen` or `analyze`, for a game with `draw_by_repetition`."""

    RECORD = RepetitionThread
    ends_endless_play = may_miss_wins = True
    _set_aside: Buckets | None = None
    """Those of the user's table. Another route, or keys of another width, would mean a compile."""

    def __init__(
        self,
        game: Game[State, Move],
        state: State | None,
        *,
        history: Sequence[State],
        table: Table | None = None,
        without: Collection[str] = (),
        **options: Any,
    ) -> None:
        require_game(game)
        state = game.initial() if state is None else state
        if not can_be_keyed(game, state):
            raise GameError(
                "`draw_by_repetition` needs a way to tell when two states are the same. Give the "
                "game a `key(state)` method that returns something like a tuple or a string."
            )
        self._sort_history(game, state, history)
        # Even with no table to search with, keys become words by way of one.
        without = techniques(without, self.TECHNIQUES)
        self._uses_table = "table" not in without
        if self._uses_table or table is None:
            without -= {"table"}
        if self.certain_draws and self._uses_table and isinstance(table, Table):
            self._set_aside = contents_of(table).buckets
            table = None
        if self._is_drawn:
            options["tablebase"] = None
        super().__init__(game, state, table=table, without=without, **options)
        self._has_lost_a_draw = False
        self._refreshed_at = 0

    def _take_options(self, depth: int | None, table: Table | None) -> None:
        super()._take_options(depth, table)
        self._has_numbered_keys |= bool(self._set_aside and self._set_aside.numbers)

    def _give_table(self, thread: PvsThread) -> None:
        if self._set_aside and not self.buckets and self.runner.route == "object":
            sizes = GROWING if self.thread_count == 1 else (DEFAULT_MEGABYTES,)
            self.buckets = Buckets(self._set_aside.shape, sizes)
        super()._give_table(thread)

    def _sort_history(
        self, game: Game[State, Move], state: State, history: Sequence[State]
    ) -> None:
        key_of, limit = key_function(game), repetition_limit(game) or 0
        states = [*history, state]
        keys = [hashable(key_of(each)) for each in states]
        counts: Counter[Hashable] = Counter(keys)
        by_key = dict(zip(keys, states, strict=True))
        self.certain_draws = [by_key[key] for key in by_key if counts[key] >= limit - 1]
        self._others = [
            by_key[key] for key in by_key if counts[key] < limit - 1 and key != keys[-1]
        ]
        self._is_drawn = counts[keys[-1]] >= limit

    @property
    def _threads(self) -> list[Any]:
        return self.pool.threads

    def __enter__(self) -> Self:
        super().__enter__()
        try:
            for thread in self._threads:
                thread.certain = len(self.certain_draws)
                thread.path = thread.certain + len(self._others)
                thread.uses_table, thread.may_be_earlier = self._uses_table, ints(_FILTER_SIZE)
                thread.hashes = ints(thread.path + MAX_PLY + 2)
                thread.keys = ints(len(thread.hashes) * thread.table_view.buckets.key_width)
            self._note_history()
        except BaseException as error:
            self.__exit__(type(error), error, None)
            raise
        return self

    def reopen_table(self) -> None:
        super().reopen_table()
        self._note_history()

    def _note_history(self) -> None:
        self._refreshed_at = self.pool.main.nodes
        self._note([*self.certain_draws, *self._others], 0)

    def _note(self, states: Sequence[State], first: int) -> bool:
        """Run `note_states` for every thread."""
        is_new = True
        row: Any = tuple(states)
        for thread in self._threads:
            if self.runner.route == "numeric":  # Python makes the same words, with no compile.
                is_new = note_states(self.rules, thread, row, first, len(row))
            else:
                is_new = self.run(note_states, thread, row, first, len(row))
        return is_new

    def _refresh(self) -> None:
        """A table forgets the serial number of a key that it has not met for a long time."""
        main = self._threads[0]
        if not (self.buckets and self.buckets.numbers):
            return
        before = main.hashes[: main.certain]
        if main.nodes - self._refreshed_at > _NODES_BETWEEN_REFRESHES:
            self._note_history()
        elif self.certain_draws:
            self._note(self.certain_draws, 0)
        self._has_lost_a_draw |= main.hashes[: main.certain] != before

    def search_from(
        self, state: State, depth: int, ply: int, alpha: float, beta: float, root: int
    ) -> PassValue:
        for thread in self._threads:
            thread.scores_returns = depth != UNLIMITED
        if self._is_drawn:  # The game is over, though a caller may still want a move.
            references = (
                super().search_from(state, min(depth, 1 - ply), ply, -inf, inf, root).references
            )
            return PassValue(0.0, references[:1], True, False)
        found = super().search_from(state, depth, ply, alpha, beta, root)
        self._refresh()
        if not self._has_lost_a_draw:
            return found
        value = copysign(BEST_ESTIMATE, found.value) if is_forced(found.value) else found.value
        return found._replace(value=value, proven=False)

    def play_out(self, line: list[Move], state: State, moves: Iterable[Move]) -> State:
        for move in moves:
            self._note([state], self._threads[0].path + len(line))
            state = super().play_out(line, state, [move])
        return state

    def goes_on(self, line: list[Move], state: State) -> bool:
        if self._is_drawn or not super().goes_on(line, state) or len(line) > MAX_PLY:
            return False
        return self._note([state], self._threads[0].path + len(line)) or not line
