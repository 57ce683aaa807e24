"""One game's compiled kernels: from memory, from the disk, or from the compiler."""

import logging
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from gamesearch._portable.record import Record
from gamesearch._portable.rules import Rules
from gamesearch._portable.runner import Kernel
from gamesearch._portable.shape import Misfit, Shape
from gamesearch.errors import CompileError
from gamesearch.jit import cache as disk
from gamesearch.jit.fingerprint import Fingerprint
from gamesearch.jit.layout import Layout
from gamesearch.jit.machine_code import MachineCode, ObjectCode, Raised
from gamesearch.jit.stack import call_with_stack, stack_needed
from gamesearch.jit.twins import annotated_shape, argument_shapes, fields_of, new_twin, pack_all
from gamesearch.jit.verify import Asked, Notes, ask, verify

if TYPE_CHECKING:
    from gamesearch.jit.numeric.build import Compiler

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")

_MOST_LOADED = 256
_loaded: dict[str, MachineCode] = {}


class Program:
    """It is good for as long as its fingerprint is current."""

    def __init__(self, rules: Rules[Any, Any], layout: Layout, fingerprint: Fingerprint) -> None:
        self.rules = rules
        self.layout = layout
        self.fingerprint = fingerprint
        self._kernels: dict[tuple[Kernel, type], CompiledKernel] = {}
        self._verified: set[str] = set()
        self._compiler: Compiler | None = None

    def kernel(self, kernel: Kernel, kind: type, state: object) -> "CompiledKernel":
        """The kernel for this kind of record. If it is new, it is checked from `state`."""
        if (kernel, kind) not in self._kernels:
            facts = self.fingerprint.digest, str(self.layout), _kernel_digest(kernel, kind)
            name = disk.name_for(*facts)
            code = _loaded.get(name)
            if code is None:
                object_code = disk.load(name)
                if object_code is None:
                    object_code, members = self._compile(kernel, kind)
                    self.verify(members, state)
                    disk.store(name, object_code)
                code = keep(_loaded, name, MachineCode(object_code), _MOST_LOADED)
            self._kernels[kernel, kind] = CompiledKernel(self, kernel, code)
        return self._kernels[kernel, kind]

    def verify(self, members: frozenset[str], state: object) -> None:
        members -= self._verified
        if members:
            code, _ = self._compile(ask, Notes, Asked(members))
            notes = new_twin(Notes, self.layout, self.layout)
            ask_compiled = partial(CompiledKernel(self, ask, MachineCode(code)).call_here, notes)
            verify(self.rules, self.layout, state, members, notes, ask_compiled)
            self._verified |= members

    def _compile(
        self, kernel: Kernel, kind: type, asked: Asked | None = None
    ) -> tuple[ObjectCode, frozenset[str]]:
        if kernel is not ask:
            name = type(self.rules.game).__name__
            logging.getLogger("gamesearch").info(
                "Compiling the search for %s. This takes a few seconds, the first time only.", name
            )
        from gamesearch.jit.numeric.build import Compiler

        # A compiler that was interrupted, or failed, is not used again.
        compiler, self._compiler = self._compiler or Compiler(self.rules, self.layout), None
        built = compiler.build(kernel, kind, asked)
        self._compiler = compiler
        return built


class CompiledKernel:
    def __init__(self, program: Program, kernel: Kernel, code: MachineCode) -> None:
        self._code = code
        self._exceptions = program.fingerprint.exceptions
        self._shapes = argument_shapes(kernel, 2, program.layout)
        self._result: Shape | None = annotated_shape(
            kernel.__annotations__["return"], program.layout
        )
        self._stack = stack_needed(program.layout)

    def __call__(self, record: Any, *arguments: Any) -> Any:
        call = partial(self._code.call, record, 0, self._pack(arguments))
        try:
            word = call_with_stack(call, self._stack, record)
        except Raised as raised:
            raise self._exception(*raised.args) from None
        return self._result.unpack(iter((word,))) if self._result else None

    def call_here(self, record: Any, *arguments: Any) -> None:
        """For a kernel that does not recurse."""
        self._code.call(record, 0, self._pack(arguments), 0)

    def _pack(self, arguments: tuple[Any, ...]) -> tuple[int, ...]:
        try:
            return pack_all(self._shapes, arguments)
        except Misfit:
            raise CompileError(
                f"A state or move in {arguments!r} does not fit the compiled rules, whose ints "
                "have 64 bits with a sign. See gamesearch.bits.wrap, or pass jit=False."
            ) from None

    def _exception(self, name: str, message: str | None, place: str) -> BaseException:
        kind = self._exceptions.get(name, AssertionError if name == "AssertionError" else Exception)
        error = kind.__new__(kind)
        error.args = (message or f"raised in {place}",)
        error.add_note(f"Raised in compiled {place}. For a full traceback, pass jit=False.")
        return error


def keep(memory: dict[_Key, _Value], key: _Key, value: _Value, most: int) -> _Value:
    """Remember `value`, and forget the oldest one if there are too many."""
    memory[key] = value
    if len(memory) > most:
        del memory[next(iter(memory))]
    return value


@cache
def _kernel_digest(kernel: Callable[..., Any], kind: type) -> str:
    kinds = [kind]
    for each in kinds:
        inner = (field.kind for field in fields_of(each).values())
        kinds += [one for one in inner if isinstance(one, type) and issubclass(one, Record)]
    return Fingerprint(
        kernel, *kinds, repr([(fields_of(each), dir(each)) for each in kinds])
    ).digest
