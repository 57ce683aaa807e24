"""Records and their buffers in compiled code. Both are bare pointers into a twin's memory."""

import inspect
import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.extending import models, register_model

from gamesearch._portable.shape import Shape
from gamesearch.jit.numeric import words
from gamesearch.jit.numeric.calls import BYTES, WORD, Call, Out, Primitive, Type, Value
from gamesearch.jit.numeric.kinds import Own, binding, sessions
from gamesearch.jit.twins import argument_shapes, callbacks_of, fields_of

_LARGEST_IN_FRAME = 16
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}


class RecordType(Own):
    def __init__(self, kind: type) -> None:
        self.kind = kind
        super().__init__(kind.__name__)

    @property
    def key(self) -> Any:
        return self.kind

    def member(self, name: str) -> Call | None:
        if name in fields_of(self.kind):
            kind = self._field_type(name)
            return Call(
                kind,
                lambda out, it: out.context.unpack_value(
                    out.builder, kind, self.place(out, it, name)
                ),
            )
        found = None if name.startswith("__") else inspect.getattr_static(self.kind, name, None)
        if getattr(found, "in_python", False):
            return binding(_CALLBACKS.setdefault(found, _callback(found)), self)
        return sessions[-1].class_member(self, found)

    def assignment(self, name: str, given: Type) -> Call | None:
        if name not in fields_of(self.kind):
            return None
        kind = self._field_type(name)
        if isinstance(given, types.Float) and kind != types.float64:
            raise TypingError(f"the field {name} is no float")

        def emit(out: Out, record: Value, value: Value) -> None:
            value = out.cast(value, given, kind)
            out.context.pack_value(out.builder, kind, value, self.place(out, record, name))

        return Call(kind, emit)

    def place(self, out: Out, record: Value, name: str) -> Value:
        layout = out.context.get_data_type(self._field_type(name))
        return out.builder.bitcast(
            out.at(record, fields_of(self.kind)[name].offset), layout.as_pointer()
        )

    def _field_type(self, name: str) -> Type:
        kind = fields_of(self.kind)[name].kind
        if isinstance(kind, str):
            return Buffer(kind)
        return _SCALARS.get(kind) or RecordType(kind)


class Buffer(Own):
    def __init__(self, item: str) -> None:
        self.item = item
        super().__init__(f"buffer of {item}")

    @property
    def shape(self) -> Shape | None:
        shape: Shape | None = getattr(sessions[-1].layout, self.item, None)
        return shape

    def place(self, out: Out, buffer: Value, index: Value) -> Value:
        if self.shape:
            buffer = out.builder.bitcast(buffer, WORD.as_pointer())
            return out.at(buffer, out.builder.mul(index, WORD(self.shape.width)))
        layout = out.context.get_data_type(getattr(types, self.item))
        return out.at(out.builder.bitcast(buffer, layout.as_pointer()), index)

    def operation(self, function: Any, *given: Type) -> Call | None:
        if not given or not isinstance(given[0], types.Integer | types.Boolean):
            return None
        shape = self.shape
        stored = None if shape else getattr(types, self.item)
        wide = types.float64 if isinstance(stored, types.Float) else types.int64

        def place(out: Out, buffer: Value, index: Value) -> Value:
            return self.place(out, buffer, out.cast(index, given[0], types.int64))

        if function is operator.getitem:
            if shape:
                return Call(
                    words.type_of(shape), lambda out, *at: words.load(out, shape, place(out, *at))
                )
            return Call(
                wide, lambda out, *at: out.cast(out.builder.load(place(out, *at)), stored, wide)
            )

        store = shape and words.storing(given[1], shape)
        if shape and not store:
            raise sessions[-1].misfit(self.item, given[1])

        def assign(out: Out, buffer: Value, index: Value, value: Value) -> Value:
            if store:
                store(out, value, place(out, buffer, index))
            else:
                out.builder.store(out.cast(value, given[1], stored), place(out, buffer, index))
            return out.nothing()

        return Call(types.none, assign)


register_model(RecordType)(models.OpaqueModel)
register_model(Buffer)(models.OpaqueModel)

_CALLBACKS: dict[Any, Primitive] = {}


def _callback(method: Any) -> Primitive:
    def typed(session: Any, record: RecordType, *given: Type) -> Call:
        shapes = argument_shapes(method, 1, session.layout)
        stores = list(map(words.storing, given, shapes))
        if len(given) != len(shapes) or None in stores:
            raise TypingError(f"{method.__qualname__} cannot take {given}")

        def emit(out: Out, this: Value, *values: Value) -> Value:
            width = sum(shape.width for shape in shapes)
            # A large board takes stack only here, and not in every frame of the search.
            is_large = width > _LARGEST_IN_FRAME
            mark = is_large and out.c_call("llvm.stacksave.p0", BYTES)
            arguments = place = out.builder.alloca(WORD, width) if is_large else out.scratch(width)
            for store, shape, value in zip(stores, shapes, values, strict=True):
                store(out, value, place)
                place = out.at(place, shape.width)
            _call_python(out, this, callbacks_of(record.kind).index(method.__name__), arguments)
            if is_large:
                out.c_call("llvm.stackrestore.p0", ir.VoidType(), mark)
            return out.nothing()

        return Call(types.none, emit)

    return Primitive(typed)


def _call_python(out: Out, record: Value, number: int, arguments: Value) -> None:
    """Call `Twin._called_back`. If it raises, unwind with the error still pending."""
    builder, module = out.builder, out.builder.module
    twin = builder.load(builder.bitcast(record, BYTES.as_pointer()))
    name, layout = (
        out.context.insert_const_string(module, text) for text in ("_called_back", "LL")
    )
    state = out.c_call("PyGILState_Ensure", ir.IntType(32))
    module.get_global("PyGILState_Ensure").attributes.add("cold")
    address = builder.ptrtoint(arguments, WORD)
    result = out.c_call(
        "PyObject_CallMethod", BYTES, twin, name, layout, WORD(number), address, fixed=3
    )
    out.c_call("Py_DecRef", ir.VoidType(), result)
    out.c_call("PyGILState_Release", ir.VoidType(), state)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
        out.context.call_conv.return_exc(builder)
