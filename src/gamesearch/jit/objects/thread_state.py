"""One thread's use of a program: its arena, its context, and calls from Python."""

import ctypes
from itertools import count
from typing import Any, NamedTuple
from weakref import ref

from gamesearch.jit.cache import LruCache
from gamesearch.jit.native import word_at
from gamesearch.jit.objects.decoding import Decoder
from gamesearch.jit.objects.encoding import Encoder
from gamesearch.jit.objects.heap import Region, fields_of, words_at
from gamesearch.jit.objects.program import Program
from gamesearch.jit.objects.runtime import hashing, layout, stores
from gamesearch.jit.objects.translation.routine_table import Site

ARENA_BYTES = 1 << 34
_FIRST_CHUNK = 1 << 20
_SECRETS = (ctypes.c_int64 * 2).in_dll(ctypes.pythonapi, "_Py_HashSecret")
_serials = count(1)
_pool: LruCache[Program, tuple["ThreadState", "ref[object]"]] = LruCache(4)


class Store:
    """The memory of a `layout.Store`, which holds objects that must outlive the arena's."""

    def __init__(self, first_chunk: int = _FIRST_CHUNK) -> None:
        self.fields = fields_of(layout.Store)
        self.chunks: list[Region] = []
        self._first_chunk = first_chunk

    def add_room(self) -> None:
        size = self._first_chunk << min(len(self.chunks), 12)
        self.chunks.append(chunk := Region(size, is_filled=bool(self.chunks)))
        self.fields.top, self.fields.limit = chunk.start, chunk.end

    def clear(self) -> None:
        del self.chunks[1:]
        self.fields.recent = 0
        for chunk in self.chunks:
            self.fields.top, self.fields.limit = chunk.start, chunk.end


class ThreadState:
    """All that one thread changes as it runs a program: its arena, its context and its stores."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.arena = Region(ARENA_BYTES)
        self.kept: dict[int, Any] = {}
        self.moves, self.memos = Store(), Store(stores.MEMO_BYTES)
        self._text_hashes = (ctypes.c_int64 * (2 * hashing.TEXT_HASHES))()
        context = self.context = fields_of(layout.Context, more=len(program.table))
        self._table = words_at(context.address + 8 * layout.Context.WORDS, len(program.table))
        self._table[:] = program.table
        context.top = context.base = self.arena.start
        context.end = self.arena.end
        context.constants, context.constants_end = program.region.start, program.region.end
        shared = (program.first or program).region
        context.shared_constants, context.shared_constants_end = shared.start, shared.end
        context.classes, context.made_text = program.classes, program.has_uninterned_text
        context.next_identity = next(_serials) % (1 << 22) << 40
        context.none_hash, (context.secret0, context.secret1) = hash(None), _SECRETS
        context.text_hashes = ctypes.addressof(self._text_hashes)
        context.key_shape, context.empty_row = layout.NONE, program.empty_row
        context.exact_shape = layout.NONE
        context.moves, context.memos = self.moves.fields.address, self.memos.fields.address
        numbers_at = context.address + 8 * layout.Context.FIELDS["first_number"][0]
        self.numbers = (ctypes.c_double * 2).from_address(numbers_at)
        """Where a rule such as `evaluate` or `bounds` leaves its answer."""
        if program.world.has_memos:
            self.memos.add_room()

    @classmethod
    def borrow(cls, program: Program, user: object) -> "ThreadState":
        """The program's last state, if its user has gone, or else a new one.

        Making a new one takes longer than an easy search.
        """
        pooled = _pool.pop(program)
        thread = pooled[0]._emptied() if pooled and pooled[1]() is None else cls(program)
        _pool.keep(program, (thread, ref(user)), 1)
        return thread

    def retire(self) -> None:
        """Keep it from being borrowed again, since it may have much memory in use."""
        _pool.pop(self.program)

    def _emptied(self) -> "ThreadState":
        self.reset()
        self.moves.clear()
        self.memos.clear()
        self.context.may_reorder = False
        self.context.made_text = self.program.has_uninterned_text
        return self

    def reset(self) -> None:
        """Free every state and move."""
        context = self.context
        context.top, context.pin = context.base, 0
        self.kept.clear()

    def report_counts(self) -> None:
        """Add what compiled code has counted to the rules' real counter variables."""
        for place, add in self.program.counters.items():
            amount, self._table[place] = self._table[place], 0
            add(amount)

    def use_keys(self, shape: object, width: int) -> None:
        """Set the shape of keys, until the next `reset`.

        The store for serial numbers is attached only when compiled code first asks for it.
        """
        context = self.context
        context.key_shape, context.key_width, context.keys = self.encode(shape), width, 0
        context.key_words = self.encoder().reserve(width)

    def use_exact_keys(self, shape: object, width: int, rows: int) -> None:
        """As `use_keys`, for a tablebase. `rows` is the dict of the keys that do not pack, or 0."""
        context = self.context
        context.exact_shape, context.exact_width = self.encode(shape), width
        context.exact_words, context.exact_rows = self.encoder().reserve(width), rows

    def encoder(self) -> Encoder:
        return Encoder(self.program, self.arena, self.context, self.kept)

    def encode(self, value: object, encoder: Encoder | None = None) -> int:
        encoder = encoder or self.encoder()
        word = encoder.encode(value)
        self.context.made_text |= encoder.has_uninterned_text
        return word

    def decode(self, word: int) -> Any:
        return Decoder(self.program).decode(word)

    def call(self, name: str, first: int = layout.NONE, second: int = layout.NONE) -> int:
        """The answer of the compiled function with this name, or 0 if it gave up."""
        answer: int = self.program.entries[name](self.context.address, first, second)
        return answer

    def failure(self) -> "Failure":
        """Undo the last call, which gave up, and free its memory. Return why it gave up."""
        context = self.context
        reason = ctypes.string_at(context.reason).decode() if context.reason else ""
        error = None
        if context.error:
            error = self.program.constant_objects.get(context.error)
            error = error or self.program.world.classes[word_at(context.error) >> 8].kind
            reason = f"it raises {error.__name__}"
        site = self.program.world.sites[context.site - 1] if context.site else None
        failure = Failure(context.verdict, reason, context.culprit, site, error)
        self.call("undo")
        context.verdict = context.reason = context.culprit = context.error = context.site = 0
        context.top = context.floor
        return failure


class Failure(NamedTuple):
    """Why a compiled call gave up, and where."""

    verdict: int
    reason: str
    culprit: int
    """The word of the value at fault, if any. It lasts until the arena is next used."""
    site: Site | None
    error: type | None
