"""What a table holds from one `clear` to the next."""

from threading import RLock
from typing import Any

from gamesearch.kernel.keys import SERIALS
from gamesearch.kernel.rules import Evaluator, Rules
from gamesearch.kernel.shape import Shape, shape_of
from gamesearch.table.buckets import Buckets
from gamesearch.table.guard import Owner
from gamesearch.table.saved_owners import SavedEvaluator
from gamesearch.table.tags import AGES

# A search may run for a day on what is left, at millions of new keys a second.
_SERIALS_IN_RESERVE = len(SERIALS) // 2


class Contents:
    """The entries, and the game and evaluator that they belong to.

    A search keeps to the contents that it began with. So `Table.clear` only has to put new ones in
    their place, and nothing that an earlier search writes can reach a later one.
    """

    buckets: Buckets | None = None
    game: Owner | None = None
    evaluator: Owner | None = None
    saved_evaluator: SavedEvaluator | None = None
    searches = 0
    """How many have used the entries."""

    def __init__(self, sizes: tuple[float, ...], *, is_private: bool = False) -> None:
        """No other game can reach private contents, so they have no owner to check."""
        self.sizes, self.is_private = sizes, is_private
        self._lock = RLock()

    @property
    def has_numbered_keys(self) -> bool:
        return bool((buckets := self.buckets) and buckets.numbers)

    def open(self, rules: Rules[Any, Any], state: object, compiled_shape: Shape | None) -> Buckets:
        """Begin a search from `state`. Compiled code can use keys of its own shape only."""
        with self._lock:
            buckets = self.buckets
            shape = compiled_shape or (buckets.shape if buckets else shape_of(rules.key(state)))
            self.admit(rules)
            if not buckets or not _will_do(buckets, shape):
                buckets = self.buckets = Buckets(shape, self.sizes)
            buckets.age = (buckets.age + 1) % AGES
            self.searches += 1
        return buckets

    def admit(self, rules: Rules[Any, Any]) -> None:
        """Raise `OptionError` if the entries belong to other rules."""
        if self.is_private:
            return
        with self._lock:
            if self.game:
                self.game.admit(rules.game)
            else:
                self.game = Owner("game", rules.game)
            if rules.estimating:
                self._admit_evaluator(rules.evaluate)

    def close(self) -> None:
        """After the rules have run in Python, and so may have filled their caches."""
        with self._lock:
            for owner in (self.game, self.evaluator):
                if owner:
                    owner.search_ended()

    def take_back(self) -> None:
        """Undo a search that is to start again, as far as can be, so that its counts repeat."""
        with self._lock:
            self.searches -= 1
            if self.searches == 0:
                self.buckets = self.game = self.evaluator = None
            elif self.buckets:
                self.buckets.age = (self.buckets.age - 1) % AGES

    def _admit_evaluator(self, evaluate: Evaluator[Any]) -> None:
        if self.evaluator:
            self.evaluator.admit(evaluate)
            return
        if self.saved_evaluator:
            try:
                self.saved_evaluator.require(evaluate)
            finally:
                self.close()
        self.evaluator, self.saved_evaluator = Owner("evaluator", evaluate), None


def _will_do(buckets: Buckets, shape: Shape | None) -> bool:
    if buckets.numbers and len(buckets.numbers._unused) < _SERIALS_IN_RESERVE:
        return False
    return shape is buckets.shape or shape == buckets.shape
