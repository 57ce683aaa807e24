"""Calling a kernel's machine code: its arguments as words, on a stack that is deep enough.

A kernel runs on the caller's own stack, and watches how much is left. If that runs out, the search
starts again. From then on, a caller whose stack is no larger runs the kernel on a helper thread
with a deep stack.
"""

import struct
from collections.abc import Callable
from ctypes import Array, addressof, c_int64
from functools import partial
from struct import Struct
from typing import Any

from gamesearch.errors import LimitError
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.machine_code import HEADER_WORDS, Failed, MachineCode
from gamesearch.jit.shapes import MISFIT, GameShapes, fits
from gamesearch.jit.structs import RecordStruct, annotated_shape, argument_shapes
from gamesearch.kernel.primitives import Words
from gamesearch.kernel.runner import Handover, Kernel, OutOfStack
from gamesearch.kernel.shape import BOOL, FLOAT, INT, Fields, Misfit, Shape
from gamesearch.kernel.thread_stack import STACK
from gamesearch.kernel.threads import LARGEST_STACK, MEGABYTE, Task
from gamesearch.score import MAX_PLY

_UNWATCHED_PLIES = 64
"""A kernel looks at the stack at least once in this many nodes."""
_BYTES_FOR_CALLBACKS = MEGABYTE // 4
_BYTES_FOR_OBJECT_RULES = MEGABYTE // 2
_FAILED = "The compiled search failed"
_FORMATS: dict[Shape, str] = {INT: "q", BOOL: "q", FLOAT: "d"}

_Leave = Callable[[Unsuitable], Exception]


class CompiledKernel:
    """A kernel's machine code. Its arguments are a state, if it takes one, and then numbers."""

    def __init__(
        self, kernel: Kernel, code: MachineCode, shapes: GameShapes, *, numeric: bool
    ) -> None:
        """`numeric` says that the game's rules are compiled in, for states of just these shapes."""
        self._code, self._is_numeric = code, numeric
        fields = shapes.state if isinstance(shapes.state, Fields) else None
        self._tuple_class, self._int_types = fields and fields.kind, fields and fields.int_types
        takes = argument_shapes(kernel, 2, shapes)
        names = kernel.__code__.co_varnames[2 : kernel.__code__.co_argcount]
        roles = [kernel.__annotations__[name].__name__ for name in names]
        self._first_number = int(roles[:1] == ["State"])
        if {"State", "Move"} & set(roles[self._first_number :]):
            raise TypeError(f"{kernel.__qualname__} may take only a State and then numbers")
        numbers = takes[self._first_number :]
        words = HEADER_WORDS + self._first_number * shapes.state.width
        self._words_in = Struct(f"{words}q{''.join(_FORMATS[shape] for shape in numbers)}")
        result = annotated_shape(kernel.__annotations__["return"], shapes)
        self._word_out = Struct("?" if result is BOOL else _FORMATS[result]) if result else None

        ply_bytes = 512 + 128 * (shapes.state.width + shapes.key.width)  # A generous guess.
        self._reserve = _UNWATCHED_PLIES * ply_bytes + _BYTES_FOR_CALLBACKS
        self._reserve += 0 if numeric else _BYTES_FOR_OBJECT_RULES
        self._too_small = self._reserve + _BYTES_FOR_CALLBACKS
        """The largest size of stack that is known to be too small."""
        megabytes = 64 * (1 + 4 * MAX_PLY * ply_bytes // (64 * MEGABYTE))
        self._deep_stack = min(megabytes * MEGABYTE, LARGEST_STACK)

    def bind(self, record: RecordStruct, game: int, leave: _Leave) -> Callable[..., Any]:
        """The kernel as a function of its other arguments. `leave` gives the error to raise."""
        return partial(self._call, record, self._new_words(), game, leave)

    def __call__(self, record: RecordStruct, game: int, arguments: tuple[Any, ...]) -> Any:
        """`game` is the address of the game's record, or 0 if its rules are compiled in."""
        return self._call(record, self._new_words(), game, None, *arguments)

    def _new_words(self) -> "Array[c_int64]":
        """Room for the arguments, and then for the result."""
        return (c_int64 * (self._words_in.size // 8))()

    def _call(
        self,
        record: RecordStruct,
        words: "Array[c_int64]",
        game: int,
        leave: _Leave | None,
        *arguments: Any,
    ) -> Any:
        try:
            if self._first_number:
                state, state_words = record._last_state
                if state is not arguments[0]:
                    state_words = self._packed(record, arguments[0])
                arguments = state_words + arguments[1:]
            try:
                self._words_in.pack_into(words, 0, game, STACK.end + self._reserve, *arguments)
            except struct.error:
                raise Unsuitable(MISFIT) from None
            if STACK.size <= self._too_small:
                self._call_on_deep_stack(record, words)
            elif self._code.entry(addressof(record), addressof(words)):
                raise Failed(_FAILED)
        except OutOfStack:
            self._too_small = max(self._too_small, STACK.size)
            raise Handover(lambda: None) from None
        except Unsuitable as reason:
            if leave is None:
                raise
            raise leave(reason) from None
        return self._word_out and self._word_out.unpack_from(words)[0]

    def _packed(self, record: RecordStruct, state: Any) -> Words:
        shape = record._shapes.state
        try:
            if not self._is_numeric:
                return shape.pack(state)
            # Packing alone would take 1.0 or True for 1, and any tuple class for another.
            kind: Any = type(state)
            if kind is self._tuple_class and tuple(map(type, state)) == self._int_types:
                words: Words = tuple(state)
            elif fits(shape, state):
                words = shape.pack(state)
            else:
                raise Misfit
        except Misfit:
            raise Unsuitable(MISFIT) from None
        # A numeric state cannot change, and most calls of a search start from one state.
        record._last_state = state, words
        return words

    def _call_on_deep_stack(self, record: RecordStruct, words: "Array[c_int64]") -> None:
        """The record's callbacks, and so `progress`, are still made on the caller's thread."""

        def work() -> None:
            words[1] = STACK.end + self._reserve
            if self._code.entry(addressof(record), addressof(words)):
                raise Failed(_FAILED)

        task = Task(work)
        record._relay = task.relay
        try:
            task.run(self._deep_stack)
        except OutOfStack:
            raise LimitError(
                "A line of play is too long for the stack, with rules this large. "
                "Search to a depth, or pass jit=False."
            ) from None
        finally:
            record._relay = None
