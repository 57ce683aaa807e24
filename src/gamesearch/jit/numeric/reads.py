"""All that compiled rules take from outside their own code.

The compiler gets a global, an attribute or a default only through a `ReadLog`, which records how it
was reached and what was found. Each read is then a guard: the code is valid for any objects that
give the same answers to the same reads. So nothing can be folded into it that is not checked.
"""

import hashlib
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import call, eq
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, MethodType
from typing import Any, NamedTuple

import numpy as np

from gamesearch.introspection.bytecode import digest_of
from gamesearch.introspection.origin import Origin, is_foreign, origin_of
from gamesearch.introspection.versions import finish_imports, has_placeholder
from gamesearch.jit.numeric.data import NumericData, numeric_data
from gamesearch.jit.numeric.exact.forms import Form
from gamesearch.jit.readers import ABSENT, argument_of, default_of
from gamesearch.jit.shapes import is_tuple_class, look_at_classes_again
from gamesearch.jit.watchlist import Watchlist, same_value

UNSTEADY = object()
"""Takes the place of a value that differs, or might differ, from one read to the next."""

_Watch = Callable[[Callable[[], object]], Any]


class Read(NamedTuple):
    """One guard. It holds no live objects, so it can be stored, and checked in another process."""

    how: str
    """One of the keys of `_WAYS`."""
    holder: int
    """The number of the read that gave the object to read from."""
    what: Any
    expected: object
    """A summary of the value that the code was compiled for."""
    form: Form | None = None
    """The form of the value, if it is made of numbers."""
    is_variable: bool = False
    """Whether the numbers are passed at run time. If so, only the form must be the same."""


@dataclass(frozen=True)
class TupleField:
    """A NamedTuple's field, as a member of its class."""

    place: int


class ReadLog:
    """One pass of reads over live objects. It is valid for as long as its watchlist is current."""

    def __init__(self, roots: Sequence[object]) -> None:
        self.values: list[Any] = [roots]
        """What each read gave. The first read is number 1."""
        self.numbers: dict[int, int] = {}
        """The number of the first read that gave each object, by its `id`."""
        self.data: dict[int, NumericData] = {}
        self.words = array("q")
        """The numbers that the code loads at run time."""
        self.watchlist = Watchlist()

    @property
    def size(self) -> int:
        """About how many bytes it keeps alive."""
        arrays = sum(value.nbytes for value in self.values if isinstance(value, np.ndarray))
        return arrays + sum(48 * data.size for data in self.data.values())

    def take(self, how: str, holder: int, what: Any) -> object:
        """Make a read. Return a summary of the value, or its `NumericData` if it is numbers."""
        source = self.values[holder]
        if how == "class":
            source = self.data[holder].classes if holder in self.data else ()
        elif how == "super":
            what = self.values[what[0]], what[1]
        value = look_up(how, source, what, self.watchlist.watch)
        self.values.append(value)
        if how in ("identity", "overload"):
            return value
        if data := numeric_data(value):
            self.data[len(self.values) - 1] = data
            if data.watchlist:
                self.watchlist.include(data.watchlist)
            return data
        return self._summary(value)

    def differences(self, reads: Sequence[Read]) -> Iterator[int]:
        """Make the reads again, and give the number of each whose guard fails."""
        for number, read in enumerate(reads, 1):
            found = self.take(read.how, read.holder, read.what)
            if not isinstance(found, NumericData):
                is_same = found == read.expected
            elif read.form and read.is_variable:
                if is_same := found.fits(read.form):
                    self.words.extend(found.words(read.form))
            else:
                is_same = found.digest == read.expected
            if not is_same:
                yield number

    def _summary(self, value: Any) -> object:
        """All that the compiler may learn of a value without another read."""
        kind = type(value)
        if value is ABSENT or value is UNSTEADY:
            return "absent" if value is ABSENT else "unsteady"
        if kind is str:
            return "str", hashlib.sha256(value.encode(errors="surrogatepass")).digest()
        if kind in (bool, type(None), TupleField, slice):
            return repr(value)
        if kind is MethodType:
            return "method"
        if kind is list:
            self.watchlist.watch(partial(_length_is, value, len(value)))
        if kind is list or is_tuple_class(kind):
            return "list" if kind is list else "tuple", len(value)
        number = self.numbers.setdefault(id(value), len(self.values) - 1)
        if number != len(self.values) - 1:
            return "again", number
        if kind is FunctionType:
            code = self.watchlist.watch(partial(getattr, value, "__code__"))
            home = value.__module__ if origin_of(value) in (Origin.PYTHON, Origin.LIBRARY) else None
            return "function", digest_of(code), home
        if kind in (BuiltinFunctionType, MethodDescriptorType):
            return kind.__name__, getattr(value, "__module__", None), value.__qualname__
        return ("class", *self._of_class(value)) if kind is type else _name_of(kind)

    def _of_class(self, kind: Any) -> tuple[object, ...]:
        if kind is tuple or not issubclass(kind, tuple):
            return _name_of(kind)
        for each in _bases(self.watchlist.watch, kind)[:-2]:  # It may be given a special method.
            self.watchlist.watch(partial(eq, vars(each), dict(vars(each))))
        look_at_classes_again()
        return *_name_of(kind), is_tuple_class(kind), str(getattr(kind, "_fields", ""))


def _name_of(kind: type) -> tuple[object, ...]:
    """A user's module is left out, since it has another name in a worker process."""
    return kind.__module__ if is_foreign(kind) else None, kind.__qualname__


def _length_is(items: list[Any], length: int) -> bool:
    return len(items) == length


def look_up(how: str, holder: Any, what: Any, watch: _Watch | None = None) -> Any:
    """The value, or `ABSENT` where Python would raise an error."""
    try:
        value = _WAYS[how](watch or call, holder, what)
    except Exception:
        if watch:
            watch(lambda: look_up(how, holder, what) is ABSENT)
        return ABSENT
    # An object's `__index__` could give anything.
    ends = (value.start, value.stop, value.step) if type(value) is slice else ()
    return value if all(type(end) in (int, type(None)) for end in ends) else UNSTEADY


def _attribute(watch: _Watch, holder: Any, name: str) -> Any:
    """A property or `__getattr__` is run at each call of a searcher, and not at each node."""
    value = watch(partial(getattr, holder, name))
    if type(value) in (int, float, bool, str, type(None)) or isinstance(value, list | tuple):
        return value if same_value(getattr(holder, name), value) else UNSTEADY
    return value


def _global(watch: _Watch, function: Any, name: str) -> Any:
    finish_imports(function.__globals__, [name])
    value = watch(partial(function.__globals__.get, name, ABSENT))
    return watch(partial(function.__builtins__.get, name, ABSENT)) if value is ABSENT else value


def _bases(watch: _Watch, kind: type) -> Any:
    return watch(partial(getattr, kind, "__mro__"))


def _inherited(watch: _Watch, this: object, what: tuple[type, str]) -> Any:
    """`super(kind, this).name`. What comes after `kind` depends on the class of `this`."""
    kind, name = what
    watch(partial(type, this))
    return _attribute(watch, super(kind, this), name)


def _member(watch: _Watch, kind: type, name: str) -> Any:
    """A class's attribute as it is stored, and not as a descriptor would give it."""
    for each in _bases(watch, kind):
        value = watch(partial(vars(each).get, name, ABSENT))
        if value is not ABSENT:
            is_field = type(value).__name__ == "_tuplegetter"
            return TupleField(value.__reduce__()[1][0]) if is_field else value
    return ABSENT


def _special(watch: _Watch, holder: Any, name: str) -> Any:
    method = _member(watch, watch(partial(type, holder)), name)
    return None if method is ABSENT else method


def _presets(function: Any) -> str | None:
    """How many arguments a `partial` puts first, and then its keywords."""
    if has_placeholder(function.args):
        return None
    return " ".join([str(len(function.args)), *function.keywords])


def _dtype(items: Any) -> str | None:
    is_block = items.flags.c_contiguous and items.flags.aligned and items.dtype.isnative
    return str(items.dtype.str) if is_block and items.dtype.kind in "biuf" else None


def _extent(items: Any) -> tuple[int, ...]:
    return items.ctypes.data, *items.shape


_WAYS: dict[str, Callable[[_Watch, Any, Any], Any]] = {
    "attribute": _attribute,
    "global": _global,
    "member": _member,
    "special": _special,
    "cell": lambda watch, f, at: watch(partial(getattr, f.__closure__[at], "cell_contents")),
    "default": lambda watch, function, name: watch(partial(default_of, function, name)),
    "super": _inherited,
    "presets": lambda watch, function, _: watch(partial(_presets, function)),
    "preset": lambda watch, function, which: watch(partial(argument_of, function, which)),
    # What a value comes with. Only a list's items can change.
    "item": lambda watch, items, at: (
        watch(partial(items.__getitem__, at)) if type(items) is list else items[at]
    ),
    "class": lambda watch, classes, at: classes[at],
    "type": lambda watch, value, _: type(value),
    "method part": lambda watch, method, name: getattr(method, name),
    # For `@njit` helpers. No other process can tell what numba folded into those.
    "identity": lambda watch, helper, _: helper,
    "overload": lambda watch, helper, types: watch(lambda: helper.overloads[types].library),
    "dtype": lambda watch, items, _: watch(partial(_dtype, items)),
    "extent": lambda watch, items, _: watch(partial(_extent, items)),
}


def paths_of(reads: Sequence[Read]) -> list[object]:
    """For each read's number, a name for its place that holds from one compile to the next."""
    paths: list[object] = [()]
    for read in reads:
        paths.append((paths[read.holder], read.how, read.what))
    return paths
