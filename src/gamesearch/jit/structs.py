"""Records that compiled code can use: the same class, with its fields in a C struct."""

import ctypes
import inspect
import typing
from array import array
from collections.abc import Callable, Iterator
from functools import cache, partial
from types import new_class
from typing import Any, NamedTuple, Self

from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.shapes import MISFIT, GameShapes, fits
from gamesearch.kernel.primitives import Words
from gamesearch.kernel.record import Floats, Ints, Record, floats, ints
from gamesearch.kernel.shape import BOOL, FLOAT, INT, Fields, Number, Shape

_POOL_SIZE = 16
_SCALARS = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


class StructField(NamedTuple):
    """A field of a record, and its offset in bytes."""

    kind: type | str
    """`int`, `float`, `bool`, a record class, or the name of a buffer's item."""
    offset: int


@cache
def fields_of(kind: type) -> dict[str, StructField]:
    """A record's fields, of one word each. The word before them points to the Python object."""
    fields: dict[str, StructField] = {}
    for name, hint in typing.get_type_hints(kind, include_extras=True).items():
        if typing.get_origin(hint) is typing.Annotated:
            hint = hint.__metadata__[0]
        elif not (hint in _SCALARS or (inspect.isclass(hint) and issubclass(hint, Record))):
            continue
        fields[name] = StructField(hint, 8 * (len(fields) + 1))
    return fields


@cache
def callbacks_of(kind: type) -> list[str]:
    """The methods marked `in_python`. Compiled code calls one by its place in this list."""
    return [name for name in dir(kind) if getattr(getattr(kind, name), "in_python", False)]


def annotated_shape(annotation: object, shapes: GameShapes) -> Shape | None:
    """The shape that a kernel's annotation names, if it names one."""
    by_name = {"int": INT, "float": FLOAT, "bool": BOOL, "State": shapes.state, "Move": shapes.move}
    is_plain = isinstance(annotation, type | typing.TypeVar)
    return by_name.get(getattr(annotation, "__name__", "")) if is_plain else None


def argument_shapes(function: Any, skip: int, shapes: GameShapes) -> list[Shape]:
    """The shapes of a function's arguments after the first `skip`, by their annotations."""
    names = function.__code__.co_varnames[skip : function.__code__.co_argcount]
    found = [annotated_shape(function.__annotations__.get(name), shapes) for name in names]
    if None in found:
        raise TypeError(f"{function.__qualname__} may take only State, Move, int, float and bool")
    return [shape for shape in found if shape]


class PackedBuffer:
    """A buffer of states or moves as words, which Python can index like the list it stands for."""

    def __init__(self, shape: Shape, length: int) -> None:
        self.shape = shape
        self.words = ints(length * shape.width)

    def __len__(self) -> int:
        return len(self.words) // self.shape.width

    def __getitem__(self, index: int | slice) -> Any:
        if self.shape is INT:
            return self.words[index] if isinstance(index, int) else self.words[index].tolist()
        width = self.shape.width
        places = range(0, len(self.words), width)[index]
        if isinstance(places, int):
            return self.shape.unpack(iter(self.words[places : places + width]))
        return [self.shape.unpack(iter(self.words[at : at + width])) for at in places]

    def __setitem__(self, index: int, value: object) -> None:
        # Packing alone would take 1.0 or True for 1. On the object route any value has a word.
        if type(self.shape) in (Number, Fields) and not fits(self.shape, value):
            raise Unsuitable(MISFIT)
        start = range(len(self))[index] * self.shape.width
        self.words[start : start + self.shape.width] = array("q", self.shape.pack(value))

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __imul__(self, times: int) -> Self:
        self.words *= times
        return self


class RecordStruct(ctypes.Structure):
    """The base of a record class's compiled form. Python and machine code share its fields."""

    _shapes: GameShapes
    _kind: type
    _first_shapes: GameShapes
    """The shapes that it was made with. The object route changes `_shapes` afterwards."""
    _last_state: tuple[object, Words] = object(), ()
    """The state that a kernel last started from, and its words."""
    _relay: Callable[[Callable[[], object]], None] | None = None
    """While a kernel runs on another thread, this makes a call on the caller's thread."""

    def keep_as_spare(self) -> None:
        """Put it in the pool, for the next `new_struct` of its kind."""
        shapes = self._first_shapes
        vars(self).update(is_new=False, _shapes=shapes, rules=None, limits=None)
        if len(_pool) >= _POOL_SIZE:
            _pool.clear()
        _pool[self._kind, id(shapes)] = self

    def int_buffer(self, length: int) -> Ints:
        return ints(length)

    def float_buffer(self, length: int) -> Floats:
        return floats(length)

    def move_buffer(self, length: int) -> PackedBuffer:
        return PackedBuffer(self._shapes.move, length)

    def state_buffer(self, length: int) -> PackedBuffer:
        return PackedBuffer(self._shapes.state, length)

    def _called_back(self, number: int, address: int) -> None:
        """Machine code calls this to run an `in_python` method on the arguments at `address`."""
        method, int_words = _callback(self._kind, number)
        if int_words is not None:
            arguments = int_words.from_address(address)[:]
        else:
            takes = argument_shapes(method, 1, self._shapes)
            width = sum(shape.width for shape in takes)
            words = iter((ctypes.c_int64 * width).from_address(address))
            arguments = [shape.unpack(words) for shape in takes]
        if self._relay:
            self._relay(partial(method, self, *arguments))
        else:
            method(self, *arguments)


_pool: dict[tuple[type, int], RecordStruct] = {}


def new_struct(kind: Any, shapes: GameShapes, *arguments: Any) -> Any:
    """Like `kind(*arguments)`, but the record's fields lie in a C struct."""
    struct = _pool.pop((kind, id(shapes)), None)
    if struct is None:
        struct_class = _struct_class(kind)
        struct = struct_class.__new__(struct_class)
        struct._shapes = struct._first_shapes = shapes
        struct._object = id(struct)
        for name in _defaults(kind):
            setattr(struct, name, getattr(kind, name))
    if kind.__init__ is not object.__init__:
        kind.__init__(struct, *arguments)
    return struct


@cache
def _callback(kind: type, number: int) -> tuple[Any, Any]:
    """The method; and if it takes only ints, as the frequent ones do, the type of their array."""
    method = getattr(kind, callbacks_of(kind)[number])
    names = method.__code__.co_varnames[1 : method.__code__.co_argcount]
    takes_ints = all(method.__annotations__[name] is int for name in names)
    return method, ctypes.c_int64 * len(names) if takes_ints else None


@cache
def _defaults(kind: type) -> list[str]:
    return [name for name in fields_of(kind) if hasattr(kind, name)]


@cache
def _struct_class(kind: type) -> Any:
    members: dict[str, Any] = {"_kind": kind}
    struct: list[tuple[str, Any]] = [("_object", ctypes.c_int64)]
    for name, field in fields_of(kind).items():
        if field.kind is bool:
            struct += [(name, ctypes.c_bool), (f"_after_{name}", ctypes.c_char * 7)]
        elif field.kind in _SCALARS:
            struct.append((name, _SCALARS[field.kind]))
        else:
            struct.append((f"_{name}_address", ctypes.c_int64))
            members[name] = _Pointer(name)
    # Two threads' records must not share a cache line, or each write would stall the other.
    members["_fields_"] = [*struct, ("_padding", ctypes.c_char * 128)]
    return new_class(
        kind.__name__, (RecordStruct, kind), exec_body=lambda body: body.update(members)
    )


class _Pointer:
    """A field that holds a buffer or a record, and keeps its address in the struct.

    It has no `__get__`, so a read finds the object in the record's own `__dict__`.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.address = f"_{name}_address"

    def __set__(self, record: RecordStruct, value: Any) -> None:
        record.__dict__[self.name] = value
        setattr(record, self.address, _address(value))


def _address(value: Any) -> int:
    kind = type(value)
    if kind is memoryview and value:
        return ctypes.addressof(ctypes.c_char.from_buffer(value))
    if kind is array or kind is PackedBuffer:
        return int((value if kind is array else value.words).buffer_info()[0])
    if isinstance(value, RecordStruct):
        return ctypes.addressof(value)
    if value is None or len(value) == 0:
        return 0
    return ctypes.addressof(ctypes.c_char.from_buffer(value))
