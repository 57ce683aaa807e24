"""What a table holds from one `clear` to the next."""

from collections.abc import Callable
from threading import RLock
from typing import Any
from weakref import ref

from gamesearch.kernel.keys import SERIALS
from gamesearch.kernel.rules import Evaluator, Rules
from gamesearch.kernel.shape import Shape, shape_of
from gamesearch.table.buckets import Buckets
from gamesearch.table.guard import Guard
from gamesearch.table.saved_guards import SavedEvaluator
from gamesearch.table.tags import AGES

# A search may run for a day on what is left, at millions of new keys a second.
_SERIALS_IN_RESERVE = len(SERIALS) // 2


class TableContents:
    """The entries, and the guards that tie them to one game and one evaluator.

    A search calls `open` before it starts and `close` when it ends, and keeps to the contents that
    it began with. So `Table.clear` only has to give the table new contents, and nothing that an
    earlier search writes can reach a later one.
    """

    buckets: Buckets | None = None
    game: Guard | None = None
    evaluator: Guard | None = None
    saved_evaluator: SavedEvaluator | None = None
    apart: tuple[Callable[[], object], Any] | None = None
    """A weak reference to a tablebase, and a `Table` of what searches have found with it."""
    searches = 0
    """How many searches have used the entries."""

    def __init__(self, sizes: tuple[float, ...], *, is_private: bool = False) -> None:
        """No other game can reach private contents, so they need no guards."""
        self.sizes, self.is_private = sizes, is_private
        self._lock = RLock()

    @property
    def has_numbered_keys(self) -> bool:
        return bool((buckets := self.buckets) and buckets.numbers)

    @property
    def guards(self) -> object:
        """Equal only for the very same guards. It keeps nothing alive."""
        return self.game and ref(self.game), self.evaluator and ref(self.evaluator)

    def open(
        self,
        rules: Rules[Any, Any],
        state: object,
        compiled_shape: Shape | None,
        win: float | None = None,
        passed: object = None,
    ) -> Buckets:
        """Begin a search from `state`. Compiled code can use keys of its own shape only.

        A search that averages over chance gives its `win`. Values that were found with another
        `win`, or with none, mean something else, so the search then gets buckets of its own.
        `passed` is `guards` as an earlier search left it, if the rules are sure to be unchanged.
        """
        with self._lock:
            buckets = self.buckets
            shape = compiled_shape or (buckets.shape if buckets else shape_of(rules.key(state)))
            if passed != self.guards:
                self.require_same_rules(rules)
            if buckets and buckets.win != win:
                buckets = Buckets(shape, self.sizes)
            elif not buckets or not _can_serve(buckets, shape):
                buckets = self.buckets = Buckets(shape, self.sizes)
            buckets.win = win
            buckets.age = (buckets.age + 1) % AGES
            self.searches += 1
        return buckets

    def require_same_rules(self, rules: Rules[Any, Any]) -> None:
        """Raise `OptionError` if the entries belong to other rules. The first rules claim them."""
        if self.is_private:
            return
        with self._lock:
            if self.game:
                self.game.require_same(rules.game)
            else:
                self.game = Guard("game", rules.game)
            if rules.estimating and not rules.has_ordering_depth:  # To order moves stores none.
                self._require_same_evaluator(rules.evaluate)

    def close(self) -> None:
        """End a search. The rules may have filled their caches, which is no change to them."""
        with self._lock:
            for guard in (self.game, self.evaluator):
                if guard:
                    guard.search_ended()

    def undo_open(self) -> None:
        """Forget a search that must start again, as far as can be, so that its counts repeat."""
        with self._lock:
            self.searches -= 1
            if self.searches == 0:
                self.buckets = self.game = self.evaluator = None
            elif self.buckets:
                self.buckets.age = (self.buckets.age - 1) % AGES

    def _require_same_evaluator(self, evaluate: Evaluator[Any]) -> None:
        if self.evaluator:
            self.evaluator.require_same(evaluate)
            return
        if self.saved_evaluator:
            try:
                self.saved_evaluator.require(evaluate)
            finally:
                self.close()
        self.evaluator, self.saved_evaluator = Guard("evaluator", evaluate), None


def _can_serve(buckets: Buckets, shape: Shape | None) -> bool:
    """Whether the buckets suit keys of this shape, and have serial numbers to spare."""
    if buckets.numbers and buckets.numbers.unused < _SERIALS_IN_RESERVE:
        return False
    return shape is buckets.shape or shape == buckets.shape
