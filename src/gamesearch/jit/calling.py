"""Calling a kernel's machine code: its arguments as words, on a stack that is deep enough.

A kernel runs on the caller's own stack, and watches how much is left. Should that run out, the
search starts again, and from then on a thread with such a stack leaves the kernel to a deeper one.
"""

from collections.abc import Callable
from functools import partial
from struct import Struct
from typing import Any

from gamesearch._portable.primitives import Words
from gamesearch._portable.runner import Handover, Kernel, OutOfStack
from gamesearch._portable.shape import BOOL, FLOAT, Misfit
from gamesearch._portable.thread_stack import STACK
from gamesearch._portable.threads import LARGEST_STACK, MEGABYTE, Task
from gamesearch.errors import LimitError
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.layout import Layout, fits
from gamesearch.jit.machine_code import MachineCode
from gamesearch.jit.twins import annotated_shape, argument_shapes
from gamesearch.score import MAX_PLY

_UNWATCHED_PLIES = 64
"""A meter looks at the stack at least once in this many nodes."""
_BYTES_FOR_CALLBACKS = MEGABYTE // 4
_BYTES_FOR_OBJECT_RULES = MEGABYTE // 2
_WORD, _FLOAT = Struct("q"), Struct("d")


class CompiledKernel:
    """A kernel that takes a state or none, and then numbers."""

    def __init__(self, kernel: Kernel, code: MachineCode, layout: Layout, *, numeric: bool) -> None:
        """`numeric` says that the game's rules are compiled in, for states of just this layout."""
        self._code, self._is_numeric = code, numeric
        shapes = argument_shapes(kernel, 2, layout)
        names = kernel.__code__.co_varnames[2 : kernel.__code__.co_argcount]
        roles = [kernel.__annotations__[name].__name__ for name in names]
        self._first_number = int(roles[:1] == ["State"])
        if {"State", "Move"} & set(roles[self._first_number :]):
            raise TypeError(f"{kernel.__qualname__} may take only a State and then numbers")
        numbers = shapes[self._first_number :]
        self._numbers = Struct("".join("d" if shape == FLOAT else "q" for shape in numbers))
        self._words = Struct(f"{len(numbers)}q")
        self._result = annotated_shape(kernel.__annotations__["return"], layout)

        ply_bytes = 512 + 128 * (layout.state.width + layout.key.width)  # A generous guess.
        self._reserve = _UNWATCHED_PLIES * ply_bytes + _BYTES_FOR_CALLBACKS
        self._reserve += 0 if numeric else _BYTES_FOR_OBJECT_RULES
        self._too_small = self._reserve + _BYTES_FOR_CALLBACKS
        """The largest stack that is known not to do."""
        megabytes = 64 * (1 + 4 * MAX_PLY * ply_bytes // (64 * MEGABYTE))
        self._deep_stack = min(megabytes * MEGABYTE, LARGEST_STACK)

    def bind(
        self, record: Any, game: int, leave: Callable[[Unsuitable], Exception]
    ) -> Callable[..., Any]:
        """The kernel as a function of its other arguments. `leave` gives the error to raise."""
        return partial(self._attempt, record, game, leave)

    def _attempt(
        self, record: Any, game: int, leave: Callable[[Unsuitable], Exception], *arguments: Any
    ) -> Any:
        try:
            return self(record, game, arguments)
        except Unsuitable as reason:
            raise leave(reason) from None

    def __call__(self, record: Any, game: int, arguments: tuple[Any, ...]) -> Any:
        """`game` is the address of the game's record, or 0 if its rules are compiled in."""
        words = self._words.unpack(self._numbers.pack(*arguments[self._first_number :]))
        if self._first_number:
            state, state_words = record._last_state
            if state is not arguments[0]:
                state_words = self._packed(record, arguments[0])
            words = state_words + words
        if STACK.size <= self._too_small:
            word = self._call_on_deep_stack(record, game, words)
        else:
            try:
                word = self._code.call(record, game, words, STACK.end + self._reserve)
            except OutOfStack:
                self._too_small = max(self._too_small, STACK.size)
                raise Handover(lambda: None) from None
        if self._result is FLOAT:
            return _FLOAT.unpack(_WORD.pack(word))[0]
        return self._result and (bool(word) if self._result is BOOL else word)

    def _packed(self, record: Any, state: object) -> Words:
        shape = record._layout.state
        # Packing alone would take 1.0 or True for 1, and any tuple class for another.
        if self._is_numeric and not fits(shape, state):
            raise Unsuitable("its states differ in type or length, or outgrow 64 bits")
        try:
            words: Words = shape.pack(state)
        except Misfit:
            raise Unsuitable("a state does not fit the compiled rules") from None
        if self._is_numeric:  # It cannot change, and most calls of a search start from one state.
            record._last_state = state, words
        return words

    def _call_on_deep_stack(self, record: Any, game: int, words: Words) -> int:
        """The record's callbacks, and so `progress`, are still made on the caller's thread."""
        task = Task(lambda: self._code.call(record, game, words, STACK.end + self._reserve))
        record._relay = task.relay
        try:
            return task.run(self._deep_stack)
        except OutOfStack:
            raise LimitError(
                "A line of play is too long for the stack, with rules this large. "
                "Search to a depth, or pass jit=False."
            ) from None
        finally:
            record._relay = None
