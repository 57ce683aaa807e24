"""Running kernels on the object route."""

import ctypes
import logging
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import compress, repeat
from operator import not_
from typing import Any

from gamesearch.errors import GameSearchError, GameWarning
from gamesearch.introspection.crawler import Crawler
from gamesearch.introspection.origin import is_foreign, warn
from gamesearch.jit.handover import OWN_FAULT, Unsuitable
from gamesearch.jit.kernels import CompiledKernel, Kernels
from gamesearch.jit.objects import refusals
from gamesearch.jit.objects.decoding import NoPythonForm
from gamesearch.jit.objects.fallback import Fallback
from gamesearch.jit.objects.game import CompiledGame
from gamesearch.jit.objects.key_store import NumberedKeys, compiled_rows, compiled_shape
from gamesearch.jit.objects.rules import KINDS, QUESTIONS, ObjectRules
from gamesearch.jit.objects.thread_state import ThreadState
from gamesearch.jit.shapes import GameShapes
from gamesearch.jit.structs import new_struct
from gamesearch.kernel.keys import width_of
from gamesearch.kernel.primitives import Words, clock
from gamesearch.kernel.record import Record
from gamesearch.kernel.rules import ALL_MEMBERS, EXTRA_MEMBERS, Rules
from gamesearch.kernel.runner import RECURSION, AnyRecord, Kernel
from gamesearch.kernel.shape import INT, Fields, Number, Shape

_FLAGS = (
    *("estimating", "has_chances", "has_priority", "has_bounds", "has_noisy_moves"),
    *(f"has_{name}" for name in EXTRA_MEMBERS if name != "without_score"),
)
_WORDS = GameShapes(INT, INT, INT)
_SHORT_SECONDS, _NOTICEABLE_SECONDS = 0.005, 0.2


@dataclass(frozen=True)
class _Reference(Number):
    """The shape of a state or a move in one thread's arena."""

    thread: ThreadState

    def pack(self, value: Any) -> Words:
        return (self.thread.encode(value),)

    def unpack(self, words: Iterator[int]) -> Any:
        try:
            return self.thread.decode(next(words))
        except NoPythonForm as error:
            raise Unsuitable(f"A state or a move holds {error}") from None


class ObjectRunner:
    """Runs kernels that call the game's compiled rules by address."""

    route = "object"
    key_shape: Shape | None = None

    def __init__(self, game: CompiledGame, rules: Rules[Any, Any], state: object) -> None:
        self._game, self._rules, self._state = game, rules, state
        self._program = game.program
        self._kind = KINDS[rules.keyed, rules.has_tablebase]
        self._threads: dict[int, Any] = {}
        self._exact_rows: NumberedKeys | None = None
        self._seconds, self._has_warned = 0.0, False

    def hash_move(self, move: Any) -> int:
        fallback = next(iter(self._threads.values())).fallback
        answer: int = fallback.ask("hash_move", fallback.thread.encode(move))
        return answer >> 1

    def new(self, kind: type[AnyRecord], *arguments: Any) -> AnyRecord:
        record: AnyRecord = new_struct(kind, _WORDS, *arguments)
        return record

    def prepare(self, kernel: Kernel, record: Record) -> Callable[..., Any]:
        struct: Any = record
        if not self._program.translation.is_loaded:
            self._load(partial(self._kernel, kernel, struct))
        self._game.try_out(self._members(_members_in(kernel, struct._kind)), self._state)
        if id(struct) not in self._threads:
            self._threads[id(struct)] = self._rules_for(struct)
        self._kernel(kernel, struct)
        return partial(self._run, kernel, struct)

    def _load(self, compile_kernel: Callable[[], object]) -> None:
        """The kernel does not depend on the rules' code, so the two are compiled side by side."""
        try:
            self._program.translation.load(compile_kernel)
        except (GameSearchError, Warning):
            raise
        except Exception:  # Python can still give the answer.
            logging.getLogger("gamesearch").debug("The compiler failed", exc_info=True)
            raise Unsuitable(OWN_FAULT) from None

    def _members(self, names: frozenset[str]) -> frozenset[str]:
        """The members among `names` that this search really calls."""
        rules = self._rules
        is_used = rules.estimating, rules.keyed, rules.has_noisy_moves, rules.has_tablebase
        optional = "evaluate", "key", "noisy_moves", "exact_key"
        return names.intersection(rules.members).difference(compress(optional, map(not_, is_used)))

    def _rules_for(self, record: Any) -> Any:
        """The `ObjectRules` for the thread that searches with this record."""
        thread = ThreadState.borrow(self._program, self)
        reference = _Reference("int", thread)
        record._shapes = GameShapes(reference, reference, INT)
        game = new_struct(self._kind, _WORDS)
        context = thread.context.memory()
        game.context, game.numbers = context.cast("q"), context.cast("d")
        game.addresses = array("q", map(self._program.addresses.get, QUESTIONS, repeat(0)))
        for flag in _FLAGS:
            setattr(game, flag, getattr(self._rules, flag))
        game.fallback = Fallback(thread, self._game.rules)
        game.fallback.keys = _keys_of(record)
        game.fallback.history = getattr(record, "history", None)
        if self._rules.has_tablebase:
            game.fallback.tablebase = record.tablebase.index
            self._exact_rows = compiled_rows(self._program, record.tablebase.index)
        return game

    def _kernel(self, kernel: Kernel, record: Any) -> CompiledKernel:
        width = width_of(_keys_of(record).shape) if self._rules.keyed else 1
        return _kernels(self._kind, width, width_of(self._rules.exact_shape)).get(
            kernel, record._kind
        )

    def _run(self, kernel: Kernel, record: Any, *arguments: Any) -> Any:
        game = self._threads[id(record)]
        fallback, thread = game.fallback, game.fallback.thread
        thread.reset()
        fallback.deferred.clear()
        if game.keyed:  # A table may have been cleared or reshaped since the last call.
            shape = fallback.keys.shape
            thread.use_keys(compiled_shape(shape), width_of(shape))
        if game.has_tablebase:
            shape, rows = self._rules.exact_shape, self._exact_rows
            thread.use_exact_keys(
                compiled_shape(shape), width_of(shape), rows.address if rows else 0
            )
            thread.context.made_text |= bool(rows and rows.has_uninterned_text)
        started = clock()
        try:
            with RECURSION.room():
                return self._kernel(kernel, record)(record, ctypes.addressof(game), arguments)
        finally:
            self._seconds += clock() - started
            if self._seconds > _SHORT_SECONDS:
                thread.retire()
            thread.report_counts()
            self._warn_if_slow(fallback)

    def _warn_if_slow(self, fallback: Fallback) -> None:
        limit = max(_NOTICEABLE_SECONDS, self._seconds / len(self._threads) / 4)
        if fallback.seconds > limit and not self._has_warned:
            self._has_warned = True
            (question, failure), calls = fallback.causes.most_common(1)[0]
            warn(refusals.often_python(self._game.rules, question, failure, calls), GameWarning)


def _keys_of(record: Any) -> Any:
    """The part of a kernel's record that knows the shape of keys, and numbers them."""
    return getattr(record, "table_view", record)


@cache
def _kernels(kind: type[ObjectRules], key_width: int, exact_width: int) -> Kernels:
    keys = Fields((INT,) * key_width), Fields((INT,) * exact_width)
    return Kernels(kind, GameShapes(INT, INT, *keys))


@cache
def _members_in(kernel: Kernel, kind: type) -> frozenset[str]:
    """The members of a game that a kernel's code names."""
    crawler = Crawler([kernel, kind], (), lambda code: not is_foreign(code))
    return frozenset(ALL_MEMBERS).intersection(crawler.attributes)
