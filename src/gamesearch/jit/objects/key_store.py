"""Keys that are objects, in compiled form: a table's and a tablebase's. See `runtime/stores.py`."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from gamesearch.jit.objects.decoding import Decoder
from gamesearch.jit.objects.encoding import Encoder
from gamesearch.jit.objects.heap import Region, fields_of, words_at
from gamesearch.jit.objects.program import Program
from gamesearch.jit.objects.runtime import layout, stores
from gamesearch.jit.objects.thread_state import Store
from gamesearch.kernel.keys import ArrayKey, KeyNumbers
from gamesearch.kernel.shape import Block, Fields, Number, Shape
from gamesearch.kernel.tablebase_view import IndexedKeys

_Answer = TypeVar("_Answer")

_ADOPTED_BYTES = 1 << 34
_MOST_COPIES = 4
_encoding = threading.Lock()


class NumberedKeys:
    """A compiled dict from keys to bare numbers. It keeps alive all that it refers to."""

    def __init__(self, program: Program, numbered: dict[Hashable, int]) -> None:
        self._program, self._region = program, Region(_ADOPTED_BYTES)
        self._kept: dict[int, Any] = {}
        cursor = fields_of(layout.Store)
        cursor.top = self._region.start
        encoder = Encoder(program, self._region, cursor, self._kept)
        table = fields_of(layout.Dict, encoder.encode(dict.fromkeys(map(_compiled_form, numbered))))
        words_at(table.entries, 3 * table.used)[2::3] = list(numbered.values())
        self.address, self.has_uninterned_text = table.address, encoder.has_uninterned_text


def compiled_rows(program: Program, index: IndexedKeys) -> NumberedKeys | None:
    """A tablebase's keys that do not pack. One copy serves all programs of a translation."""
    if not index.object_rows:
        return None
    forms = index.compiled_forms
    with _encoding:
        rows = forms.pop(program.translation, None) or NumberedKeys(program, index.object_rows)
        forms[program.translation] = rows
        if len(forms) > _MOST_COPIES:
            del forms[next(iter(forms))]
    return rows


class KeyStore(Store):
    """The keys that have serial numbers, in compiled form. All threads on one table share it."""

    def __init__(self, program: Program, numbers: KeyNumbers) -> None:
        """Take over the keys that Python has numbered so far."""
        super().__init__()
        self.program = program
        self._older_chunks: list[Region] = []
        self._context = fields_of(layout.Context)
        self._lock = self.fields.word("lock")
        numbers.reclaim()
        self.fields.older = self._adopted(numbers.older, self._older_chunks)
        self.fields.recent = self._adopted(numbers.recent, self.chunks)
        self.fields.serial, self.fields.serials_left = numbers.serial, numbers.serials_left
        Store.add_room(self)
        numbers.hand_over(self)

    def _adopted(self, numbered: dict[Hashable, int], chunks: list[Any]) -> int:
        if not numbered:
            return 0
        chunks.append(adopted := NumberedKeys(self.program, numbered))
        return adopted.address

    def _locked(self, work: Callable[..., _Answer], *arguments: Any) -> _Answer:
        """Ctrl-C must not leave the lock held, so no Python code runs before it is released."""
        lock, word, context = self.program.entries["lock"], self._lock, self._context.address
        address = self.fields.address
        try:
            lock(context, address, 0)
            return work(*arguments)
        finally:
            word.value = 0

    def add_room(self) -> None:
        self._locked(super().add_room)

    def grant(self, numbers: KeyNumbers, key: int) -> None:
        """Allow more serial numbers. `key` is the word of the key that found none left."""
        sample = _python_form(Decoder(self.program, as_keys=True).decode(key))
        self._locked(self._grant, numbers, sample)

    def _grant(self, numbers: KeyNumbers, sample: Hashable) -> None:
        if self.fields.serials_left == 0:
            serials, is_new_generation = numbers.next_serials(sample)
            if is_new_generation:
                self.fields.older = self.fields.recent
                self.fields.recent = self.fields.limit = self.fields.top = 0
                self._older_chunks, self.chunks = self.chunks, []
                self._choose_survivors(numbers)
            self.fields.serial, self.fields.serials_left = serials.start, len(serials)

    def _choose_survivors(self, numbers: KeyNumbers) -> None:
        """Compiled code copies them, before it numbers another key."""
        self.fields.survivors_left = 0
        if self.fields.older:
            older = fields_of(layout.Dict, self.fields.older)
            serials = np.frombuffer(words_at(older.entries, 3 * older.used), np.int64)[2::3]
            wanted = list(numbers.surviving_serials(len(serials)))
            self._survivors = np.flatnonzero(np.isin(serials, wanted))
            self.fields.survivors = self._survivors.ctypes.data
            self.fields.survivors_left = len(self._survivors)

    def generations(self) -> tuple[dict[Hashable, int], dict[Hashable, int]]:
        return self._locked(lambda: (self._keys(self.fields.older), self._keys(self.fields.recent)))

    def _keys(self, table: int) -> dict[Hashable, int]:
        entries = Decoder(self.program, as_keys=True).entries(table) if table else []
        return {_python_form(key): serial for key, serial in entries}

    def give_up_serials(self) -> tuple[int, int]:
        return self._locked(self._give_up_serials)

    def _give_up_serials(self) -> tuple[int, int]:
        left, self.fields.serials_left = self.fields.serials_left, 0
        return self.fields.serial, left


def _compiled_form(key: Any) -> Any:
    if isinstance(key, ArrayKey):
        return stores.ARRAY_MARK, key.dtype, key.dimensions, key.data
    is_plain = type(key) is not tuple or not any(isinstance(each, tuple | ArrayKey) for each in key)
    return key if is_plain else tuple(map(_compiled_form, key))


def _python_form(key: Any) -> Any:
    if type(key) is not tuple:
        return key
    if len(key) == 4 and key[0] is stores.ARRAY_MARK:
        return ArrayKey(*key[1:])
    return tuple(map(_python_form, key)) if tuple in map(type, key) else key


def compiled_shape(shape: Shape | None) -> object:
    """A key's shape as the nested value that `stores.write_key` reads."""
    if isinstance(shape, Number):
        return ("int", "float", "bool").index(shape.kind)
    if isinstance(shape, Fields):
        return tuple(map(compiled_shape, shape.items))
    if isinstance(shape, Block):
        return [None if shape.is_bytes else shape.dtype, shape.dimensions]
    return None
