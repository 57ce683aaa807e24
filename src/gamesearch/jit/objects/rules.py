"""A game on the object route, as the kernels see it. They are compiled once for all such games."""

from collections.abc import Iterator
from typing import Any

from gamesearch.jit.native import call_address, exact_key_at, float_at, key_at, word_at
from gamesearch.jit.objects.fallback import Fallback
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.runtime.stores import PACKED
from gamesearch.kernel.move_references import NO_HASH
from gamesearch.kernel.primitives import Words
from gamesearch.kernel.record import Floats, Ints, Record, in_python
from gamesearch.kernel.rules import EXTRA_MEMBERS, MEMBERS
from gamesearch.kernel.tablebase_view import TablebaseView

QUESTIONS = (*MEMBERS, "number_move", "hash_move", *EXTRA_MEMBERS)
OUTCOME, TO_MOVE, MOVES, PLAY, KEY, EVALUATE = map(QUESTIONS.index, MEMBERS[:6])
PRIORITY, CANDIDATES, BOUNDS, NOISY_MOVES, CHANCES, EXACT_KEY, NUMBER_MOVE, HASH_MOVE = range(6, 14)
PAYOFFS, EVALUATE_ALL, PLAYOUT_WEIGHT, BANKED_SCORE, WITHOUT_SCORE, ORDERING_DEPTH = range(14, 20)

_TOP, _PIN, _FIRST, _SECOND, _KEY_WORDS, _MAY_REORDER = (
    layout.Context.FIELDS[name][0]
    for name in ("top", "pin", "first_number", "second_number", "key_words", "may_reorder")
)
_EXACT_WORDS = layout.Context.FIELDS["exact_words"][0]
_LENGTH, _AT = (8 * layout.Tuple.FIELDS[name][0] for name in ("length", "at"))
_NONE = layout.NONE


class ObjectRules(Record):
    """One thread's game. A state or a move is one word, which only the rules look into."""

    context: Ints
    numbers: Floats
    """The context again, as floats."""
    addresses: Ints
    answer: int

    estimating: bool
    has_chances: bool
    has_priority: bool
    has_bounds: bool
    has_noisy_moves: bool
    has_payoffs: bool
    has_evaluate_all: bool
    has_playout_weight: bool
    has_banked_score: bool
    has_ordering_depth: bool

    keyed = has_tablebase = False
    fallback: Fallback

    def ask(self, question: int, first: int, second: int) -> int:
        """Call a compiled rule. If it gives up, have Python answer."""
        answer = call_address(self.addresses[question], self.context, first, second)
        if answer == 0:
            self.redo(question, first, second)
            return self.answer
        return answer

    @in_python
    def redo(self, question: int, first: int, second: int) -> None:
        self.answer = self.fallback.finish(QUESTIONS[question], first, second)

    @in_python
    def raise_deferred(self, row: int) -> None:
        raise self.fallback.deferred.pop(row)

    def number(self, question: int, state: int, move: int) -> float:
        self.ask(question, state, move)
        number: float = self.numbers[_FIRST]
        return number

    def item(self, row: int, place: int) -> int:
        """An item of a list of moves. If a generator raised an error, the list ends with 0."""
        item = word_at(word_at(row + _AT) + 8 * place)
        if item == 0:
            self.raise_deferred(row)
        return item

    def items(self, question: int, state: int) -> Iterator[int]:
        row = self.ask(question, state, 0)
        for place in range(word_at(row + _LENGTH)):
            yield self.item(row, place)

    def outcome(self, state: int) -> float | None:
        if self.ask(OUTCOME, state, 0) == _NONE:
            return None
        outcome: float = self.numbers[_FIRST]
        return outcome

    def to_move(self, state: int) -> float:
        return self.number(TO_MOVE, state, 0)

    def moves(self, state: int) -> Iterator[int]:
        return self.items(MOVES, state)

    def play(self, state: int, move: int) -> int:
        return self.ask(PLAY, state, move)

    def key(self, state: int) -> Words:
        self.ask(KEY, state, 0)
        return key_at(self.context[_KEY_WORDS])

    def exact_key(self, state: int) -> int:
        """What `stores.find_exact_key` says of the key, for `row_in` to finish with."""
        return self.ask(EXACT_KEY, state, 0) >> 1

    def row_in(self, tablebase: TablebaseView, found: int) -> int:
        if found == PACKED:
            return tablebase.row_of(exact_key_at(self.context[_EXACT_WORDS]))
        return found

    def evaluate(self, state: int) -> float:
        return self.number(EVALUATE, state, 0) if self.estimating else 0.0

    def priority(self, state: int, move: int) -> float:
        return self.number(PRIORITY, state, move)

    def candidates(self, state: int) -> Iterator[int]:
        return self.items(CANDIDATES, state)

    def bounds(self, state: int) -> tuple[float, float]:
        return self.number(BOUNDS, state, 0), self.numbers[_SECOND]

    def noisy_moves(self, state: int) -> Iterator[int]:
        return self.items(NOISY_MOVES, state)

    def chances(self, state: int) -> Iterator[tuple[int, float]]:
        row = self.ask(CHANCES, state, 0)
        for place in range(0, word_at(row + _LENGTH), 2):
            yield self.item(row, place), float_at(self.item(row, place + 1) + 8)

    def floats(self, question: int, state: int) -> Iterator[float]:
        row = self.ask(question, state, 0)
        for place in range(word_at(row + _LENGTH)):
            yield float_at(self.item(row, place) + 8)

    def payoffs(self, state: int) -> Iterator[float]:
        return self.floats(PAYOFFS, state)

    def evaluate_all(self, state: int) -> Iterator[float]:
        return self.floats(EVALUATE_ALL, state)

    def playout_weight(self, state: int, move: int) -> float:
        return self.number(PLAYOUT_WEIGHT, state, move)

    def banked_score(self, state: int) -> float:
        return self.number(BANKED_SCORE, state, 0)

    def without_score(self, state: int) -> int:
        return self.ask(WITHOUT_SCORE, state, 0)

    def ordering_depth(self, state: int) -> float:
        return self.number(ORDERING_DEPTH, state, 0)

    def number_move(self, history: Any, move: int) -> int:
        return self.ask(NUMBER_MOVE, move, 0) >> 1

    def hash_move(self, move: int) -> int:
        return self.ask(HASH_MOVE, move, 0) >> 1 if self.context[_MAY_REORDER] else NO_HASH

    def mark(self) -> int:
        """The top of the arena, for a later `release`."""
        top: int = self.context[_TOP]
        return top

    def release(self, mark: int) -> None:
        """Free the arena back to a mark, but for what is pinned.

        When Python changes an older object, a *pin* keeps the new parts alive as long as that
        object. It is two words: the address of the oldest such object, and that of the pin before.
        """
        pin = self.context[_PIN]
        while pin >= mark and word_at(pin) >= mark:
            pin = word_at(pin + 8)
        self.context[_PIN], self.context[_TOP] = pin, max(mark, pin + 16)


class KeyedObjectRules(ObjectRules):
    keyed = True


class TablebaseObjectRules(ObjectRules):
    has_tablebase = True


class KeyedTablebaseObjectRules(KeyedObjectRules):
    has_tablebase = True


KINDS = {
    (kind.keyed, kind.has_tablebase): kind
    for kind in (ObjectRules, KeyedObjectRules, TablebaseObjectRules, KeyedTablebaseObjectRules)
}
"""These two flags are constants in a kernel, so that a search does not pay for what it lacks."""
