"""Synthetic functions: Python source for what Python makes without one, or writes in C."""

import copy
import dataclasses
import enum
import inspect
import operator
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from types import (
    BuiltinMethodType,
    FunctionType,
    MethodDescriptorType,
    MethodWrapperType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any, Protocol

import numpy as np

from gamesearch.introspection.versions import has_placeholder
from gamesearch.jit.objects.library import functional, records
from gamesearch.jit.objects.library.numpy import ufuncs
from gamesearch.jit.objects.library.objects import (
    new_object,
    new_tuple,
    new_wrapper,
    set_plainly,
    unlisted_member,
)
from gamesearch.jit.objects.runtime import values
from gamesearch.jit.objects.runtime.primitives import METHODS
from gamesearch.jit.objects.translation import wrappers
from gamesearch.jit.objects.translation.classes import is_cached_function
from gamesearch.jit.objects.translation.source import generated
from gamesearch.jit.readers import defaults_of

__all__ = ["new_object", "new_tuple", "set_plainly"]

OF_DATACLASSES = (records.FIELDS, records.VALUES, records.REPLACE)
NUMPY_FACTS = (np.iinfo, np.finfo, np.dtype)
_ORDERS = {"__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">=", "__eq__": "=="}
_MOST_FLAG_BITS = 12


class _Blank(Protocol): ...


@dataclasses.dataclass
class _WithFactory:
    field: int = dataclasses.field(default_factory=int)


_PROTOCOL_INIT = vars(_Blank).get("__init__", object())
_FROM_FACTORY = defaults_of(vars(_WithFactory)["__init__"])["field"]
"""The default that a dataclass's `__init__` has for a field with a `default_factory`."""


def for_callable(function: Any) -> FunctionType | None:
    """A function that does what this callable object does, or `None`."""
    if is_cached_function(function):
        names = {"cached": functional.cached, "inner": function.__wrapped__}
        typed = bool(function.cache_parameters()["typed"])
        text = f"def cache(*args, **kwargs): return cached(inner, args, kwargs, {typed})"
        return generated(text, **names)
    if type(function) is staticmethod:  # As under `functools.cache`.
        text = "def call(*args, **kwargs): return inner(*args, **kwargs)"
        return generated(text, inner=function.__func__)
    if isinstance(function, partial) and not has_placeholder(function.args):
        text = "def call(*args, **kwargs): return inner(*first, *args, **{**named, **kwargs})"
        return generated(text, inner=function.func, first=function.args, named=function.keywords)
    if isinstance(function, operator.itemgetter | operator.attrgetter):
        parts: Any = function.__reduce__()[1]
        if isinstance(function, operator.itemgetter):
            gets = [f"it[part{place}]" for place in range(len(parts))]
        else:
            gets = [f"it.{name}" for name in parts]
        names = {f"part{place}": part for place, part in enumerate(parts)}
        return generated(f"def get(it, /): return {', '.join(gets)}", **names)
    if (
        isinstance(function, operator.methodcaller)
        and function.__reduce__()[0] is operator.methodcaller
    ):
        recipe: Any = function.__reduce__()
        name, *given = recipe[1]
        return generated(f"def call(it, /): return it.{name}(*given)", given=tuple(given))
    if isinstance(function, BuiltinMethodType | MethodWrapperType):
        holder = function.__self__
        if isinstance(holder, np.ufunc):
            return ufuncs.METHODS.get((holder, function.__name__))
        if holder is not None and not isinstance(holder, ModuleType | np.dtype):
            return generated(
                f"def call(*args): return holder.{function.__name__}(*args)", holder=holder
            )
    if isinstance(function, MethodDescriptorType | WrapperDescriptorType):
        substitute = getattr(METHODS.get(function.__objclass__), function.__name__, None)
        if not isinstance(substitute, FunctionType):
            return None
        text = f"def call(*args): return kind.{function.__name__}(*args)"
        return generated(text, kind=function.__objclass__)
    return None


def plain_text(name: str) -> FunctionType:
    """`__str__` or `__repr__`, for a subclass of int, float or str."""
    return generated(f"def text(self): return {name.strip('_')}(plain(self))", plain=values.plain)


def constructor(kind: type) -> FunctionType:
    return generated("def make(*args, **kwargs): return kind(*args, **kwargs)", kind=kind)


def copier(kind: type, is_deep: bool, has_own_state: bool) -> FunctionType:
    """`copy` or `deepcopy`, step by step, for a class that has a say in some of the steps."""
    deepened = "deepcopy({}, memo)" if is_deep else "{}"
    state = "(vars(x).copy() or None)" if kind.__dictoffset__ else "None"
    given = "()"
    if isinstance(getattr(kind, "__getnewargs__", None), FunctionType):
        given = "x.__getnewargs__()"
    elif issubclass(kind, tuple | int | float | str):
        given = "(tuple(x),)" if issubclass(kind, tuple) else "(plain(x),)"
    lines = [
        "def copy(x, memo=None):",
        f"own = getattr(x, '__deepcopy__', None) if {is_deep} else None",
        "if own is not None: return own(memo)",
        f"made = kind.__new__(kind, *[{deepened.format('each')} for each in {given}])",
        "if memo is not None: memo[id(x)] = made",
        f"state = {'x.__getstate__()' if has_own_state else state}",
        "if state is None: return made",
        f"state = {deepened.format('state')}",
        "if hasattr(made, '__setstate__'): made.__setstate__(state)",
        "else: vars(made).update({**state})",
        "return made",
    ]
    return generated("\n    ".join(lines), kind=kind, deepcopy=copy.deepcopy, plain=values.plain)


def unbound_method(owner: type, method: FunctionType) -> FunctionType:
    """A method such as `str.upper`, with the check of `self` that its substitute leaves out."""
    receiver = "plain(self)" if owner in (int, float, str) else "self"
    text = (
        "def call(self, /, *args, **kwargs):\n"
        "    if not isinstance(self, owner): raise TypeError\n"
        f"    return method({receiver}, *args, **kwargs)"
    )
    return generated(text, owner=owner, method=method, plain=values.plain)


def member_finder(kind: type[enum.Enum]) -> FunctionType:
    """The function that does what calling an enum class does, as in `Colour(value)`."""
    members = {
        member._value_: member for member in enum_members(kind) if _is_hashable(member._value_)
    }
    is_closed = not issubclass(kind, enum.Flag) and len(members) == len(kind)
    if not is_closed:
        otherwise = "other()"
    elif kind._missing_.__module__ == "enum":
        otherwise = "None"
    else:
        otherwise = "kind._missing_(value)"
    text = (
        "def find(value):\n"
        "    member = value if isinstance(value, kind) else members.get(value)\n"
        "    if member is None:\n"
        f"        member = {otherwise}\n"
        "        if member is None: raise ValueError\n"
        "        if not isinstance(member, kind): other()\n"
        "    return member"
    )
    return generated(text, kind=kind, members=members, other=unlisted_member)


def enum_members(kind: type[enum.Enum]) -> list[enum.Enum]:
    """An enum's members, with the unions of flags, which Python makes only when they are needed."""
    members = list(kind.__members__.values())
    if issubclass(kind, enum.Flag) and members:
        every = 0
        for member in members:
            every |= member._value_
        for bits in range(every + 1 if 0 <= every < 1 << _MOST_FLAG_BITS else 0):
            with suppress(ValueError):
                members += [kind(bits), ~kind(bits)]
    return list({id(member): member for member in members}.values())


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def for_method(kind: type, owner: type, name: str) -> Any:
    """A synthetic form of a method that the standard library gave `owner`, or `None`."""
    found = vars(owner).get(name)
    if substitute := wrappers.for_descriptor(found):
        return substitute
    if owner in (int, float, str) and name == "__new__":
        text = "def new(kind, /, *args): return wrap(kind, owner(*args))"
        return staticmethod(generated(text, owner=owner, wrap=new_wrapper))
    if found is _PROTOCOL_INIT and inspect.getattr_static(kind, name) is not found:
        return generated("def init(self, /, *args, **kwargs): pass")
    if issubclass(kind, enum.Enum) and name in ("__str__", "__repr__", "__format__"):
        is_own = isinstance(found, FunctionType) and found.__module__ != "enum"
        return None if is_own else _enum_text(kind, name)
    function = _unwrapped(found)
    code = getattr(function, "__code__", None)
    if "_field_defaults" in vars(owner) and code:
        home = function.__globals__.get("__name__", "")
        if home == "collections" or home.startswith("namedtuple_"):
            return _of_named_tuple(kind, owner, name)
    if "__dataclass_fields__" in vars(owner):
        if name in OF_DATACLASSES:
            return _for_dataclasses_module(kind, name)
        if name == "__replace__" and getattr(found, "__module__", "") == "dataclasses":
            return _for_dataclasses_module(kind, records.REPLACE)
        if code and code.co_filename == "<string>" and code.co_qualname.startswith("__create_fn__"):
            return _of_dataclass(kind, owner, name)
    return None


def _unwrapped(member: Any) -> Any:
    member = getattr(member, "__func__", member)
    return getattr(member, "__wrapped__", member)


def _enum_text(kind: type[enum.Enum], name: str) -> FunctionType:
    write: Any = {"__str__": str, "__repr__": repr, "__format__": format}[name]
    texts = {member._name_: write(member) for member in enum_members(kind)}
    if name != "__format__":
        return generated("def text(self): return texts[self._name_]", texts=texts)
    other = "self._value_" if issubclass(kind, enum.ReprEnum) else "str(self)"
    text = f"def text(self, spec): return format({other}, spec) if spec else texts[self._name_]"
    return generated(text, texts=texts)


def _described(names: Iterable[str], title: str) -> FunctionType:
    inside = ", ".join(f"{name}={{self.{name}!r}}" for name in names)
    return generated(f"def text(self): return f'{{self.__class__.{title}}}({inside})'")


def _of_named_tuple(kind: type, owner: Any, name: str) -> Any:
    fields = owner._fields
    listed = "".join(f"{field}, " for field in fields)
    names = {"_new": new_tuple, "_kind": kind}
    if name == "__new__":
        function = generated(f"def new(_cls, {listed}): return _new(_cls, ({listed}))", **names)
        function.__defaults__ = owner.__new__.__defaults__
        return staticmethod(function)
    if name == "_make":
        text = (
            "def make(_cls, items):\n"
            "    items = tuple(items)\n"
            f"    if len(items) != {len(fields)}: raise TypeError\n"
            "    return _new(_cls, items)"
        )
        return classmethod(generated(text, **names))
    if name in ("_replace", "__replace__"):
        unset = "".join(f"{field}=..., " for field in fields)
        items = "".join(f"_self[{at}] if {f} is ... else {f}, " for at, f in enumerate(fields))
        return generated(
            f"def replace(_self, /, *, {unset}): return _new(_kind, ({items}))", **names
        )
    if name == "_asdict":
        return generated("def as_dict(self): return dict(zip(fields, self))", fields=fields)
    return _described(fields, "__name__") if name == "__repr__" else None


def _for_dataclasses_module(kind: type, name: str) -> Any:
    fields = dataclasses.fields(kind)
    if name == records.FIELDS:
        return staticmethod(generated("def fields(): return found", found=fields))
    if name == records.VALUES:
        pairs = "".join(f"({field.name!r}, self.{field.name}), " for field in fields)
        return generated(f"def values(self): return ({pairs})")
    return _replacer(kind, [field for field in fields if field.init])


def _replacer(kind: type, fields: list[dataclasses.Field[Any]]) -> FunctionType:
    unset = "".join(f", {field.name}=..." for field in fields)
    given = ", ".join(f"{n}=_self.{n} if {n} is ... else {n}" for n in (f.name for f in fields))
    return generated(
        f"def replace(_self, /{', *' if fields else ''}{unset}): return _kind({given})", _kind=kind
    )


def _of_dataclass(kind: type, owner: Any, name: str) -> FunctionType | None:
    fields = dataclasses.fields(owner)
    if name == "__init__":
        return _initialiser(owner)
    if name == "__repr__":
        return _described((field.name for field in fields if field.repr), "__qualname__")
    if name in ("__setattr__", "__delattr__"):
        if "__dataclass_fields__" in vars(kind):
            text = "def frozen(self, name, value=None): raise Frozen"
            return generated(text, Frozen=dataclasses.FrozenInstanceError)
        text = (
            "def frozen(self, name, *value):\n"
            "    if _class(self) is owner or name in fields: raise Frozen\n"
            f"    super(owner, self).{name}(name{', value[0]' if name == '__setattr__' else ''})"
        )
        names = {"owner": owner, "fields": tuple(field.name for field in fields)}
        return generated(
            text, Frozen=dataclasses.FrozenInstanceError, _class=values.class_of, **names
        )
    if name == "__hash__":
        hashed = [f for f in fields if (f.compare if f.hash is None else f.hash)]
        return generated(f"def code(self): return hash({_as_tuple('self', hashed)})")
    if name not in _ORDERS:
        return None
    compared = [field for field in fields if field.compare]
    answer = f"{_as_tuple('self', compared)} {_ORDERS[name]} {_as_tuple('other', compared)}"
    if name == "__eq__" and sys.version_info >= (3, 13):
        each = " and ".join(f"self.{field.name} == other.{field.name}" for field in compared)
        answer = f"self is other or ({each or True})"
    alike = "_class(other) == _class(self)"
    text = f"def compare(self, other): return ({answer}) if {alike} else NotImplemented"
    return generated(text, _class=values.class_number)


def _as_tuple(holder: str, fields: Iterable[dataclasses.Field[Any]]) -> str:
    return f"({''.join(f'{holder}.{field.name}, ' for field in fields)})"


def _initialiser(owner: Any) -> FunctionType:
    names: dict[str, Any] = {"_set": set_plainly if owner.__dataclass_params__.frozen else setattr}
    real = {field.name for field in dataclasses.fields(owner)}
    code = owner.__init__.__code__
    parameters = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
    defaults = defaults_of(owner.__init__)  # They need not be the fields' own.
    heading, lines = {}, ["pass"]
    for name, field in owner.__dataclass_fields__.items():
        value, has_factory = name, field.default_factory is not dataclasses.MISSING
        names |= {f"_default_{name}": field.default, f"_make_{name}": field.default_factory}
        has_default = field.default is not dataclasses.MISSING
        heading[name] = f"{name}=_given_{name}" if name in defaults else name
        default = defaults.get(name)
        names[f"_given_{name}"] = ... if default is _FROM_FACTORY else default
        if has_factory:
            value = (
                f"_make_{name}() if {name} is ... else {name}" if field.init else f"_make_{name}()"
            )
        elif not field.init:
            value = f"_default_{name}" if has_default and "__slots__" in vars(owner) else ""
        if name in real and value:
            lines.append(f"_set(_self, {name!r}, {value})")
    if hasattr(owner, "__post_init__"):
        passed = [
            name for name in owner.__dataclass_fields__ if name in parameters and name not in real
        ]
        lines.append(f"_self.__post_init__({', '.join(passed)})")
    listed = [heading[name] for name in parameters]
    if code.co_kwonlyargcount:
        listed.insert(code.co_argcount - 1, "*")
    return generated(f"def init(_self, {', '.join(listed)}):\n " + "\n ".join(lines), **names)
