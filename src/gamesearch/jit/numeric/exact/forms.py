"""What is known of a value at compile time, and the LLVM scalars that hold the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from types import MethodType
from typing import TYPE_CHECKING, Any

from llvmlite import ir

from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.shapes import MAX_WIDTH, fits_word, is_tuple_class
from gamesearch.kernel import shape as shapes

if TYPE_CHECKING:
    from gamesearch.jit.numeric.exact.code import Code, Value

WORD, DOUBLE, BIT = ir.IntType(64), ir.DoubleType(), ir.IntType(1)
ADDRESS = WORD.as_pointer()

_MOST_OPTIONS = 6
_LONGEST_ROW = 8


class Form:
    """The type of a value at compile time."""

    @property
    def parts(self) -> tuple[Any, ...]:
        """The LLVM types of the scalars that hold such a value."""
        return ()

    @property
    def inner(self) -> tuple["Form", ...]:
        """The forms that it is made of."""
        return ()

    @property
    def is_iterator(self) -> bool:
        """Whether a loop uses it up. Values are copied, so no variable may hold an iterator."""
        return any(form.is_iterator for form in self.inner)

    @cached_property
    def size(self) -> int:
        return 1 + sum(form.size for form in self.inner)


@dataclass(frozen=True)
class Simple(Form):
    name: str
    scalars: tuple[Any, ...]

    @property
    def parts(self) -> tuple[Any, ...]:
        return self.scalars


INT, FLOAT, BOOL = Simple("int", (WORD,)), Simple("float", (DOUBLE,)), Simple("bool", (BIT,))
WIDE = Simple("int", (WORD, BIT))
"""An int's low 64 bits, and a flag that is set if they may not be all of it."""


@dataclass(frozen=True, eq=False)
class Known(Form):
    """A constant. It takes no scalars."""

    value: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Known) and _same(self.value, other.value)

    def __hash__(self) -> int:
        return id(type(self.value))


NONE = Known(None)


@dataclass(frozen=True)
class Tuple(Form):
    items: tuple[Form, ...]
    kind: type = tuple

    @property
    def inner(self) -> tuple[Form, ...]:
        return self.items

    @cached_property
    def parts(self) -> tuple[Any, ...]:
        return tuple(part for item in self.items for part in item.parts)


@dataclass(frozen=True)
class Range(Form):
    fields: Tuple
    """The start, the step and the length. Those that are constants take no room in a generator."""

    @property
    def parts(self) -> tuple[Any, ...]:
        return self.fields.parts


RANGE = Range(Tuple((INT, INT, INT)))


@dataclass(frozen=True)
class Table(Form):
    """A constant list or tuple: its address and length."""

    item: Form
    limits: tuple[tuple[int, int] | None, ...]
    """The range of each int in an item, if it is known. LLVM uses it to drop many checks."""

    @property
    def parts(self) -> tuple[Any, ...]:
        return ADDRESS, WORD


@dataclass(frozen=True)
class Either(Form):
    """A tagged union: the number of the option that it holds, and then room for each option."""

    options: tuple[Form, ...]

    @property
    def inner(self) -> tuple[Form, ...]:
        return self.options

    @cached_property
    def parts(self) -> tuple[Any, ...]:
        return WORD, *(part for option in self.options for part in option.parts)


@dataclass(frozen=True)
class Method(Form):
    """A bound method. Its scalars are those of the object that it is bound to."""

    function: Any
    owner: Form

    @property
    def parts(self) -> tuple[Any, ...]:
        return self.owner.parts


@dataclass(frozen=True)
class Cursor(Form):
    """An iterator over a tuple, table or range: the sequence, and the next index."""

    sequence: Form

    @property
    def parts(self) -> tuple[Any, ...]:
        return *self.sequence.parts, WORD

    @property
    def is_iterator(self) -> bool:
        return True


@dataclass(frozen=True)
class Generator(Form):
    """A generator: the function that resumes it, and a frame that holds its variables."""

    resume: Any
    frame: Tuple

    @property
    def parts(self) -> tuple[Any, ...]:
        return self.frame.parts

    @property
    def is_iterator(self) -> bool:
        return True


class Native(Form):
    """A form that only kernels use. Its methods emit the operations on it."""

    def attribute(self, code: "Code", this: "Value", name: str) -> "Value":
        raise TypeError(f"{self} has no attributes")

    def set_attribute(self, code: "Code", this: "Value", name: str, value: "Value") -> None:
        raise TypeError(f"{self} has no fields")

    def item(self, code: "Code", this: "Value", index: "Value") -> "Value":
        raise TypeError(f"{self} has no items")

    def set_item(self, code: "Code", this: "Value", index: "Value", value: "Value") -> None:
        raise TypeError(f"{self} has no items")

    def advance(self, code: "Code", this: "Value") -> "Value":
        raise TypeError(f"{self} is no iterator")


def form_of(shape: shapes.Shape) -> Form:
    if isinstance(shape, shapes.Fields):
        return Tuple(tuple(map(form_of, shape.items)), shape.kind)
    return {"int": INT, "float": FLOAT, "bool": BOOL}[str(shape)]


def general(form: Form) -> Form:
    """The form that a constant has at run time. An object has none, and stays as it is."""
    if not isinstance(form, Known):
        return form
    value = form.value
    if is_tuple_class(type(value)) and len(value) <= MAX_WIDTH:
        return Tuple(tuple(map(Known, value)), type(value))
    if type(value) is range:
        return Range(Tuple(tuple(map(Known, range_fields(value)))))
    if type(value) in (int, float, bool, list, tuple):
        return common_form([value])
    return form


def range_fields(value: range) -> list[int]:
    if not all(map(fits_word, (value.start, value.stop, value.step, value.stop - value.start))):
        raise Unsuitable("it uses a range of more than 64 bits")
    return [value.start, value.step, len(value)]


def common_form(values: list[Any]) -> Form:
    """One form for all of these constants, such as the items of a table."""
    kinds = dict.fromkeys(map(type, values))
    options: list[Form] = []
    rows: list[Any] = []
    for kind in kinds:
        alike: list[Any] = (
            values if len(kinds) == 1 else [each for each in values if type(each) is kind]
        )
        if kind is int:
            options.append(INT if fits_word(min(alike)) and fits_word(max(alike)) else WIDE)
        elif kind in _BY_TYPE:
            options.append(_BY_TYPE[kind])
        elif kind is list or (kind is tuple and not _are_short_and_even(alike)):
            rows += alike
        elif is_tuple_class(kind):
            columns = zip(*alike, strict=True)
            options.append(Tuple(tuple(common_form(list(each)) for each in columns), kind))
        else:
            raise Unsuitable(f"it reads a table of {kind.__name__}")
    if rows:
        options.append(table_of(list(chain.from_iterable(rows))))
    return _one_of(options or [INT])


_BY_TYPE: dict[type, Form] = {float: FLOAT, bool: BOOL, range: RANGE, type(None): NONE}


def table_of(items: list[Any]) -> Table:
    form = common_form(items)
    return Table(form, tuple(_limits(form, items)))


def _limits(form: Form, values: Sequence[Any]) -> list[tuple[int, int] | None]:
    if isinstance(form, Tuple):
        columns = zip(form.items, zip(*values, strict=True), strict=True)
        return [limit for column in columns for limit in _limits(*column)]
    if isinstance(form, Table):
        return [None, (min(map(len, values)), max(map(len, values)))]
    return [(min(values), max(values))] if form == INT and values else [None] * len(form.parts)


def _are_short_and_even(rows: list[Any]) -> bool:
    return len(set(map(len, rows))) == 1 and len(rows[0]) <= _LONGEST_ROW


def join(first: Form, second: Form) -> Form:
    """A form that holds the values of both, each with its own type."""
    if first == second:
        return first
    merged = {family(option): option for option in options_of(general(first))}
    for option in options_of(general(second)):
        before = merged.setdefault(family(option), option)
        if isinstance(before, Tuple) and isinstance(option, Tuple):
            merged[family(option)] = Tuple(
                tuple(map(join, before.items, option.items)), option.kind
            )
        elif isinstance(before, Table) and isinstance(option, Table) and before != option:
            merged[family(option)] = Table(option.item, (None,) * len(option.limits))
        elif isinstance(option, Range) and before != option:
            merged[RANGE] = RANGE
        elif option == WIDE:
            merged[family(option)] = WIDE
    return _one_of(list(merged.values()))


def family(form: Form) -> object:
    """Forms of one family share an option of an `Either`."""
    if isinstance(form, Tuple):
        return form.kind, len(form.items)
    if isinstance(form, Table):
        return Table, form.item
    if isinstance(form, Range):
        return RANGE
    return INT if form == WIDE else form


def options_of(form: Form) -> tuple[Form, ...]:
    return form.options if isinstance(form, Either) else (form,)


def _one_of(options: list[Form]) -> Form:
    if len(options) > _MOST_OPTIONS:
        raise Unsuitable("a value has too many types or lengths")
    return options[0] if len(options) == 1 else Either(tuple(options))


def is_plain(value: Any) -> bool:
    """Whether operators on this constant are Python's own, and cannot change it."""
    if is_tuple_class(type(value)):
        return all(map(is_plain, value))
    # What a tuple makes of a NaN depends on which object it is.
    return value is None or (type(value) in (int, float, bool, str) and value == value)


def name_of(form: Form) -> str:
    """The name of its Python type, for messages."""
    if isinstance(form, Known):
        return "None" if form == NONE else type(form.value).__name__
    if isinstance(form, Tuple):
        return form.kind.__name__
    if isinstance(form, Either):
        return " or ".join(map(name_of, form.options))
    return form.name if isinstance(form, Simple) else type(form).__name__.lower()


def _same(first: Any, second: Any) -> bool:
    kind = type(first)
    if first is second or kind is not type(second):
        return first is second
    if kind is list or is_tuple_class(kind):
        return len(first) == len(second) and all(map(_same, first, second))
    if kind is MethodType:
        return first.__func__ is second.__func__ and _same(first.__self__, second.__self__)
    if kind in (float, range, slice):
        return repr(first) == repr(second)  # 0.0 is not -0.0.
    return kind in (int, str) and bool(first == second)
