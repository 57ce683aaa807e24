"""Telling whether a table is being used with the game and evaluator that filled it."""

import contextlib
import marshal
from functools import cached_property, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from gamesearch.errors import OptionError

_SCALARS = (int, float, str, bytes, type(None), type, ModuleType)
_DATA = (int, float, str, bytes, tuple, list, dict, np.ndarray, np.generic)
_DEEPEST = 50

Settings = dict[str, Any]


class Owner:
    """The game or the evaluator that a table belongs to.

    Another object will do if it is of the same kind and has equal settings. A setting that changes
    during a search, such as a counter or a cache, is taken to be no part of the rules.
    """

    def __init__(self, role: str, subject: object) -> None:
        self.subject: Any = subject
        self._role = role
        self._kind = _kind(subject)
        self._settings = _settings(subject)
        self.ignored: set[str] = set()

    def admit(self, subject: object) -> None:
        """Raise `OptionError` unless `subject` is the owner or its equal."""
        if _kind(subject) != self._kind:
            difference = f"it was filled by {_name(self.subject)}, and this is {_name(subject)}"
        elif changed := self._changes(subject):
            difference = f"this {_name(subject)} differs in {', '.join(sorted(changed))}"
        else:
            self.subject = subject
            return
        raise OptionError(
            f"This table belongs to another {self._role}: {difference}. "
            "Use a new Table, or call table.clear()."
        )

    def require_unchanged(self) -> None:
        """Before saving: a file must not pass for the work of what the owner has become."""
        if changed := self._changes(self.subject):
            raise OptionError(
                f"The {self._role} has changed since these results were found, in "
                f"{', '.join(sorted(changed))}. Change it back to save them."
            )

    def is_same(self, subject: object) -> bool:
        return _kind(subject) == self._kind and not self._changes(subject)

    def search_ended(self) -> None:
        self.ignored |= self._changes(self.subject)

    def _changes(self, subject: object) -> set[str]:
        now, then = _settings(subject, self.ignored), self._settings
        names = (now.keys() | then.keys()) - self.ignored
        return {name for name in names if not _equal(now.get(name), then.get(name))}


def _kind(subject: Any) -> object:
    if isinstance(subject, MethodType):
        return _kind(subject.__func__), type(subject.__self__)
    if isinstance(subject, FunctionType):
        return subject.__code__, id(subject.__globals__)
    if isinstance(subject, partial):
        return _kind(subject.func)
    if not hasattr(subject, "__dict__") and not hasattr(subject, "__slots__"):
        return subject  # Nothing inside it can be seen, so only its own equality can tell.
    return type(subject)


def _name(subject: object) -> str:
    return str(getattr(subject, "__qualname__", type(subject).__name__))


def parts_of(subject: Any) -> Settings:
    """The named values that make `subject` what it is."""
    if isinstance(subject, MethodType):
        return parts_of(subject.__self__)
    if isinstance(subject, partial):
        return {**parts_of(subject.func), "arguments": subject.args, **subject.keywords}
    if isinstance(subject, FunctionType):
        parts = {"defaults": (subject.__defaults__, subject.__kwdefaults__)}
        for name, cell in zip(subject.__code__.co_freevars, subject.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # An empty cell.
                parts[name] = cell.cell_contents
        return parts
    slots = (name for kind in type(subject).__mro__ for name in vars(kind).get("__slots__", ()))
    fields = {name: getattr(subject, name, None) for name in slots if not name.startswith("__")}
    return fields | {
        name: value
        for name, value in getattr(subject, "__dict__", {}).items()
        if not isinstance(getattr(type(subject), name, None), cached_property)
    }


def _globals_of(subject: object) -> Settings:
    """The data in its module that a function reads, such as an evaluator's weights."""
    if not isinstance(subject, FunctionType):
        return {}
    module = subject.__globals__
    names = _names_in(subject.__code__)
    return {name: module[name] for name in names if isinstance(module.get(name), _DATA)}


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


def _settings(subject: object, ignored: set[str] | frozenset[str] = frozenset()) -> Settings:
    return {
        name: _frozen(value, (id(subject),))
        for name, value in (_globals_of(subject) | parts_of(subject)).items()
        if name != "jit" and name not in ignored
    }


def _frozen(value: Any, within: tuple[int, ...]) -> object:
    """A copy of `value` that later changes to it do not reach, for comparing."""
    if isinstance(value, _SCALARS):
        return value
    if id(value) in within or len(within) > _DEEPEST:
        return type(value)
    within = (*within, id(value))
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, set | frozenset):
        return frozenset(value)
    if isinstance(value, tuple | list):
        with contextlib.suppress(ValueError):  # A game's large tables are plain, and this is quick.
            return marshal.dumps(value, 2)
        return [_frozen(item, within) for item in value]
    if isinstance(value, dict):
        return {name: _frozen(item, within) for name, item in value.items()}
    if parts := parts_of(value):
        return _kind(value), _frozen(parts, within)
    return _kind(value) if isinstance(value, FunctionType | MethodType) else value


def _equal(first: object, second: object) -> bool:
    try:
        return first is second or bool(first == second)
    except (TypeError, ValueError, RuntimeError):  # Array-like objects refuse to be one bool.
        return False
