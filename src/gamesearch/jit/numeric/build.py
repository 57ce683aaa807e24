"""Compiling a kernel, and linking it with a game's rules into object code with one entry point."""

from collections.abc import Sequence
from types import FunctionType
from typing import Any

from llvmlite import ir

from gamesearch.jit import machine_code, native
from gamesearch.jit.cache import LruCache
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.kernels import CompiledRules
from gamesearch.jit.machine_code import ENTRY, HEADER_WORDS, ObjectCode
from gamesearch.jit.numeric.exact import objects
from gamesearch.jit.numeric.exact.code import Code, Value, bundle, known
from gamesearch.jit.numeric.exact.forms import ADDRESS, INT, NONE, WORD, Form, form_of
from gamesearch.jit.numeric.exact.functions import Compiled, Functions, give_back
from gamesearch.jit.numeric.primitives import PRIMITIVES, load_key
from gamesearch.jit.numeric.records import (
    BYTE,
    HALF_WORD,
    NUMBERS,
    GameForm,
    RecordForm,
    RefusedMember,
    converted,
)
from gamesearch.jit.shapes import GameShapes
from gamesearch.jit.structs import annotated_shape, argument_shapes, callbacks_of, fields_of
from gamesearch.kernel.runner import Kernel
from gamesearch.kernel.shape import Fields, Shape
from gamesearch.kernel.threads import MEGABYTE

_BYTES_PER_INSTRUCTION = 1200

_recent: "LruCache[Form, KernelFunctions]" = LruCache(32 * MEGABYTE)
"""Kernels share functions, and new numbers in the rules leave a kernel's own code as it was."""


def build(game: CompiledRules | type, shapes: GameShapes, kernel: Kernel, kind: type) -> ObjectCode:
    """The object code of `kernel`, for records of the class `kind`.

    If `game` is compiled rules, they are linked in. If it is a record class, as on the object
    route, each call passes the address of such a record.
    """
    shapes = GameShapes(*map(_without_classes, shapes))
    form: Form
    if isinstance(game, type):
        form, bitcodes = RecordForm(game, shapes), []
    else:
        frames = tuple(each for unit in game.units for each in unit.frames.items())
        refusals = tuple(each for unit in game.units for each in unit.refusals.items())
        form = GameForm(shapes, tuple(game.flags.items()), frames, refusals)
        bitcodes = [unit.bitcode for unit in game.units]
    # Functions that were interrupted, or refused, are not used again.
    functions = _recent.pop(form) or KernelFunctions(shapes)
    try:
        entry = functions.entry(form, kernel, kind)
    except RefusedMember:
        raise
    except Unsuitable as reason:
        raise TypeError(f"{kernel.__name__} cannot be compiled: {reason}") from reason
    texts = str(functions.module), str(entry)
    _recent.keep(form, functions, _BYTES_PER_INSTRUCTION * texts[0].count("\n"))
    return machine_code.object_code(machine_code.parse(*texts, *bitcodes))


def _without_classes(shape: Shape) -> Shape:
    """Kernels never look inside a state, so games that differ only in classes can share them."""
    return Fields(tuple(map(_without_classes, shape.items))) if isinstance(shape, Fields) else shape


class KernelFunctions(Functions):
    """The module of a game's kernels, and of the library's functions that they call.

    Their annotations are exact, so the form of a recursive call is known before it is compiled.
    """

    is_trusted = True

    def __init__(self, shapes: GameShapes) -> None:
        super().__init__()
        self.shapes = shapes
        self._callbacks: dict[tuple[Form, FunctionType], Compiled] = {}
        self._recursive: set[FunctionType] = set()

    def call(
        self,
        code: Code,
        function: Any,
        given: Sequence[Value],
        named: dict[str, Value] | None = None,
    ) -> Value:
        if function is native.key_at:
            return load_key(code, self.shapes.key, *given)
        if function is native.exact_key_at:
            return load_key(code, self.shapes.exact_key, *given)
        if function in PRIMITIVES:
            return PRIMITIVES[function](code, *given)
        names, hints = function.__code__.co_varnames, function.__annotations__
        values = objects.bound(code, function, given, named or {})
        for place, value in enumerate(values):
            if shape := annotated_shape(hints.get(names[place]), self.shapes):
                values[place] = converted(code, value, form_of(shape))
        if "in_python" in vars(function):
            return self._callback(function, values).call(code, bundle(values).parts)
        if function not in self._active:
            return super().call(code, function, values)
        # A kernel that calls itself needs no state or move from that call once it has returned.
        self._recursive.add(function)
        mark = objects.call(code, objects.attribute(code, values[0], "mark"), [], {})
        value = super().call(code, function, values)
        objects.call(code, objects.attribute(code, values[0], "release"), [mark], {})
        return value

    def returned(self, code: Code, function: FunctionType, value: Value) -> Value:
        form = _result_of(function)
        return converted(code, value, form) if form else value

    def _declare(self, function: FunctionType, forms: tuple[Form, ...]) -> Compiled:
        compiled = Compiled(self.new_symbol(function.__name__), _result_of(function))
        self._compiled[function, forms] = compiled  # For its calls to itself.
        return compiled

    def _place(self, function: FunctionType, compiled: Compiled, code: Code) -> None:
        if "rarely" in vars(function):
            code.builder.function.attributes.add("noinline")
        elif function not in self._recursive:
            super()._place(function, compiled, code)

    def _callback(self, method: FunctionType, values: list[Value]) -> Compiled:
        """A function that calls `RecordStruct._called_back`, and fails if that raises an error."""
        record = values[0].form
        assert isinstance(record, RecordForm)
        if (record, method) in self._callbacks:
            return self._callbacks[record, method]
        compiled = Compiled(self.new_symbol(method.__name__), NONE)
        code, (this, *arguments) = self.define(compiled, [value.form for value in values])
        builder, given = code.builder, bundle(arguments)
        for attribute in ("cold", "noinline"):
            builder.function.attributes.add(attribute)
        words = builder.alloca(WORD, len(given.parts) + 1)
        code.store(given, words)
        number = WORD(callbacks_of(record.kind).index(method.__name__))
        struct = builder.inttoptr(builder.load(this.scalar), ADDRESS)
        fixed = struct, self._text("_called_back"), self._text("LL")
        kind = ir.FunctionType(ADDRESS, [each.type for each in fixed], var_arg=True)
        name = "PyObject_CallMethod"
        call_method = self.module.globals.get(name) or ir.Function(self.module, kind, name)

        state = code.call("PyGILState_Ensure", HALF_WORD)
        result = builder.call(call_method, [*fixed, number, builder.ptrtoint(words, WORD)])
        code.call("Py_DecRef", ir.VoidType(), result)
        code.call("PyGILState_Release", ir.VoidType(), state)
        code.fail_if(builder.icmp_unsigned("==", result, ADDRESS(None)))
        give_back(code, known(None))
        self._callbacks[record, method] = compiled
        return compiled

    def _text(self, text: str) -> Any:
        name, kind = f"text.{text}", ir.ArrayType(BYTE, len(text) + 1)
        if name not in self.module.globals:
            variable = ir.GlobalVariable(self.module, kind, name)
            variable.global_constant = True
            variable.initializer = kind(bytearray(f"{text}\0".encode()))
        return self.module.globals[name].bitcast(BYTE.as_pointer())

    def entry(self, game: Form, kernel: Kernel, kind: type) -> Any:
        """A module with `int entry(record, words)`, as `calling.py` expects it."""
        entry = ir.Function(ir.Module(), ir.FunctionType(HALF_WORD, [ADDRESS, ADDRESS]), ENTRY)
        builder, (address, header) = ir.IRBuilder(entry.append_basic_block()), entry.args
        data = builder.inttoptr(builder.load(header), ADDRESS)
        code = Code(self, builder, entry.append_basic_block(), data)
        thread = code.call("PyEval_SaveThread", ADDRESS)

        form = RecordForm(kind, self.shapes)
        record = Value(form, (address,))
        if "stack_floor" in fields_of(kind):
            form.set_attribute(code, record, "stack_floor", code.load(INT, code.at(header, 1)))
        takes = Fields(tuple(argument_shapes(kernel, 2, self.shapes)))
        arguments = code.load(form_of(takes), code.at(header, HEADER_WORDS)).items
        rules = Value(game, (data,)[: len(game.parts)])
        code.store(self.call(code, kernel, [rules, record, *arguments]), header)

        for status, block in enumerate((builder.block, code.failure)):
            builder.position_at_end(block)
            code.call("PyEval_RestoreThread", ir.VoidType(), thread)
            builder.ret(HALF_WORD(status))
        return entry.module


def _result_of(function: FunctionType) -> Form | None:
    """The form of a function's result, if its annotation is a number or `None`."""
    hint = function.__annotations__.get("return", Any)
    return NONE if hint is None else NUMBERS.get(hint)
