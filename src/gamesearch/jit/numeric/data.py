"""Numbers that the rules read, alone or in lists and tuples: to fold, or to pass at run time."""

import hashlib
import marshal
from collections.abc import Callable
from functools import cached_property, reduce
from itertools import chain
from typing import Any
from weakref import WeakValueDictionary

from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.numeric.exact import tables
from gamesearch.jit.numeric.exact.forms import (
    INT,
    WIDE,
    Either,
    Form,
    Table,
    Tuple,
    common_form,
    options_of,
)
from gamesearch.jit.shapes import is_tuple_class
from gamesearch.jit.watchlist import Watchlist

_LEAVES = {int, float, bool, type(None)}
_DEEPEST = 12
_MOST_ITEMS = 1 << 27
_MOST_FOLDED_ITEMS = 1 << 15


class NumericData:
    """A snapshot of a number, or of nested lists and tuples of numbers.

    It is valid for as long as its watchlist, if it has one, is current.
    """

    def __init__(self, value: Any) -> None:
        """Raises `Unsuitable` if there is anything in the value but numbers."""
        self.value = value
        self.classes: list[type] = []
        """Its NamedTuple classes. In a `form`, each goes by its place in this list."""
        self.size = 0
        self.watchlist: Watchlist | None = None
        self._packed: dict[Form, tuple[list[int], list[Any]]] = {}
        self._levels = [[value]]
        if type(value) not in _LEAVES:
            while rows := self._rows_in(self._levels[-1]):
                self.size += sum(map(len, rows))
                if self.size > _MOST_ITEMS or len(self._levels) > _DEEPEST:
                    raise Unsuitable("it reads a list that holds itself")
                self._levels.append(list(chain.from_iterable(rows)))
        if self.is_large:
            self._levels.clear()

    def _rows_in(self, level: list[Any]) -> list[Any]:
        kinds = [kind for kind in dict.fromkeys(map(type, level)) if kind not in _LEAVES]
        for kind in kinds:
            if kind not in (list, tuple, range, *self.classes):
                if not is_tuple_class(kind):
                    raise Unsuitable(f"it reads a table of {kind.__name__}")
                self.classes.append(kind)
        rows = [each for each in level if isinstance(each, list | tuple)] if kinds else []
        if list in kinds:
            self.watchlist = self.watchlist or Watchlist()
            for row in rows:
                if type(row) is list:
                    self.watchlist.watch_contents(row)
        return rows

    @property
    def is_large(self) -> bool:
        """Whether it is too large to fold. Such data is never hashed or stored."""
        return self.size > _MOST_FOLDED_ITEMS

    @cached_property
    def digest(self) -> bytes:
        if self.is_large:
            return b""
        tags = {kind: tag for tag, kind in enumerate((list, tuple, *self.classes))}

        def outline(each: Any) -> object:
            if type(each) is range:
                return each.start, each.stop, each.step
            return tags[type(each)], len(each)

        levels = [
            [each if type(each) in _LEAVES else outline(each) for each in level]
            for level in self._levels
        ]
        return hashlib.sha256(marshal.dumps(levels, 2)).digest()

    @cached_property
    def form(self) -> Form | None:
        """A form that suits other numbers too, or `None` if it has too many types."""
        try:
            form = _with_classes(common_form([self.value]), self.classes.index)
        except Unsuitable:
            return None
        return widest(form, form)

    def with_classes(self, form: Form) -> Form:
        """The form, with each place in `classes` replaced by that class."""
        return _with_classes(form, self.classes.__getitem__)

    def widened_form(self, earlier: Form | None) -> Form:
        """Its form, widened to hold the numbers that were in its place before."""
        assert self.form
        form = widest(earlier or self.form, self.form)
        try:
            self.with_classes(form)
        except IndexError:  # The earlier numbers had more NamedTuple classes.
            return self.form
        return form

    def fits(self, form: Form) -> bool:
        """Whether code that was compiled for `form` can take these numbers."""
        if self.form is None or form == self.form:
            return self.form is not None
        return form == self.widened_form(form)

    def words(self, form: Form) -> list[int]:
        """A word for each scalar. This object keeps alive the tables that they point to."""
        if form not in self._packed:
            words, kept = [], []
            for scalar in tables.scalars_of(self.with_classes(form), self.value):
                if type(scalar) is tuple:
                    kept.append(tables.words_of(*scalar))
                    scalar = kept[-1].buffer_info()[0]
                words.append(tables.as_word(scalar))
            self._packed.setdefault(form, (words, kept))  # Another thread may be using its own.
        return self._packed[form][0]


_in_use: "WeakValueDictionary[int, NumericData]" = WeakValueDictionary()


def numeric_data(value: Any) -> NumericData | None:
    """A snapshot of the value, or `None` unless it is made of numbers.

    A table that has not changed since its last snapshot is not read again.
    """
    if type(value) in (int, float):
        return NumericData(value)
    if type(value) not in (list, range) and not is_tuple_class(type(value)):
        return None
    data = _in_use.get(id(value))
    if data is None or (data.watchlist and not data.watchlist.is_current()):
        try:
            data = _in_use[id(value)] = NumericData(value)
        except Unsuitable:
            return None
    return data


def _with_classes(form: Form, swap: Callable[[Any], Any]) -> Form:
    if isinstance(form, Tuple):
        items = tuple(_with_classes(item, swap) for item in form.items)
        return Tuple(items, tuple if form.kind is tuple else swap(form.kind))
    if isinstance(form, Either):
        return Either(tuple(_with_classes(option, swap) for option in form.options))
    return _table(_with_classes(form.item, swap)) if isinstance(form, Table) else form


def _table(item: Form) -> Table:
    return Table(item, (None,) * len(item.parts))


def widest(first: Form, second: Form) -> Form:
    """A form for the values of both. Plain tuples of two lengths become a table."""
    merged: dict[object, Form] = {}
    for option in (*options_of(first), *options_of(second)):
        family: object = INT if option == WIDE else option
        if isinstance(option, Tuple | Table):
            is_named = isinstance(option, Tuple) and option.kind is not tuple
            family = (option.kind, len(option.items)) if is_named else tuple  # type: ignore[union-attr]
        merged[family] = _merge(merged.get(family, option), option)
    options = tuple(merged.values())
    return options[0] if len(options) == 1 else Either(options)


def _merge(first: Form, second: Form) -> Form:
    if not isinstance(first, Tuple | Table):
        return WIDE if second == WIDE else first
    are_tuples = isinstance(first, Tuple) and isinstance(second, Tuple)
    if are_tuples and len(first.inner) == len(second.inner):
        return Tuple(tuple(map(widest, first.inner, second.inner)), first.kind)  # type: ignore[union-attr]
    items = [
        item
        for form in (first, second)
        for item in ((form.item,) if isinstance(form, Table) else form.inner)
    ]
    return _table(reduce(widest, items, items[0]))
