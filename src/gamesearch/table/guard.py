"""Telling whether a table is being used with the game and evaluator that filled it."""

from array import array
from collections.abc import Iterable
from functools import partial
from operator import is_
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from gamesearch.errors import OptionError
from gamesearch.introspection.dependencies import (
    Dependencies,
    is_mutable,
    plain_copy,
    written_fields,
)
from gamesearch.introspection.settings import Settings, parts_of
from gamesearch.introspection.versions import MAPPINGS
from gamesearch.kernel.keys import equal

# The members that a stored value rests on. The evaluator has an guard of its own.
_RULES = ("to_move", "moves", "play", "outcome", "key", "exact_key")
_HINTS = ("candidates", "bounds", "noisy_moves")
_SEARCHED = (*_RULES, *_HINTS, "evaluate", "priority")
_SCALARS = (int, float, str, bytes, type(None))
_DEEPEST = 50

Roots = dict[object, Any]
"""The classes, modules and functions that an object is made of, each under its kind."""


class Guard:
    """The game or the evaluator that a table belongs to.

    Another object will do if it is of the same kind and has equal settings, and the surroundings
    that its code reads are as they were. What that code writes, and whatever else changes during a
    search, is taken for a counter or a cache, and is no part of the rules.
    """

    def __init__(self, role: str, subject: object) -> None:
        self.subject: Any = subject
        self.ignored = {"jit"}
        self._role = role
        self._kind = _kind(subject)
        parts, roots = parts_of(subject), Roots()
        self._settings = {n: _frozen(part, (id(subject),), roots) for n, part in parts.items()}
        self._note_constants({n: part for n, part in parts.items() if _is_constant(part)})
        _note_code(subject, roots)
        self._roots = list(roots.values())
        self._dependencies = Dependencies(self._roots, _RULES + _HINTS if role == "game" else ())
        self._ignored_places: set[int] = set()
        self._unread = parts.keys() - self._dependencies.attributes

    def __getstate__(self) -> Settings:
        """Dependencies belong to one process, so a copy finds its own."""
        return {name: vars(self)[name] for name in ("subject", "ignored", "_role", "_settings")}

    def __setstate__(self, state: Settings) -> None:
        Guard.__init__(self, state["_role"], state["subject"])
        vars(self).update(state)
        self._note_constants({})

    def _note_constants(self, constants: Settings) -> None:
        self._constants = constants
        self._variables = self._settings.keys() - constants.keys()

    def require_same(self, subject: object) -> None:
        """Raise `OptionError` unless `subject` is the guard or its equal."""
        if _kind(subject) != self._kind:
            difference = f"it was filled by {_name(self.subject)}, and this is {_name(subject)}"
        elif changed := self._changes(subject):
            difference = f"this {_name(subject)} differs in {changed}"
        else:
            self.subject = subject
            return
        raise OptionError(
            f"This table belongs to another {self._role}: {difference}. "
            "Use a new Table, or call table.clear()."
        )

    def require_unchanged(self) -> None:
        """Before saving: a file must not pass for the work of what the guard has become."""
        if changed := self._changes(self.subject):
            raise OptionError(
                f"The {self._role} has changed since these results were found, in "
                f"{changed}. Change it back to save them."
            )

    def is_same(self, subject: object) -> bool:
        return _kind(subject) == self._kind and not self._changes(subject)

    def changes_to_rules(self) -> str:
        """The names of what has changed, less the settings that the rules are not seen to read."""
        return self._changes(self.subject, self._unread)

    def look_up_ended(self) -> None:
        """The counterpart of `changes_to_rules`, as `search_ended` is of `require_same`."""
        self._ignore_changes(self.ignored | self._unread)

    def search_ended(self) -> None:
        self._ignore_changes(self.ignored)

    def _ignore_changes(self, skipped: set[str]) -> None:
        self.ignored |= self._changed_settings(self.subject, skipped)
        self._ignored_places.update(self._changed_places())

    def _changes(self, subject: object, skipped: Iterable[str] = ()) -> str:
        settings = self._changed_settings(subject, self.ignored.union(skipped))
        places = self._changed_places()
        if settings:  # Another search, with another table, may have filled a cache.
            holder = subject.__self__ if isinstance(subject, MethodType) else subject
            self.ignored |= written_fields(self._roots, _SEARCHED, holder)
        elif not places:
            return ""
        return ", ".join(sorted({*(settings - self.ignored), *places.values()}))

    def _changed_places(self) -> dict[int, str]:
        return self._dependencies.changes(self._ignored_places)

    def _changed_settings(self, subject: object, skipped: set[str]) -> set[str]:
        now, then, constants = parts_of(subject), self._settings, self._constants
        if now.keys() == then.keys() and all(map(is_, map(now.get, constants), constants.values())):
            names = self._variables - skipped
        else:
            names = (now.keys() | then.keys()) - skipped
        if not names:
            return names
        return {
            name
            for name in names
            if not (name in constants and now.get(name) is constants[name])
            and not equal(_frozen(now.get(name), (id(subject),), {}), then.get(name))
        }


def _note_code(subject: Any, roots: Roots) -> None:
    if isinstance(subject, MethodType):
        _note_code(subject.__func__, roots)
        _note_code(subject.__self__, roots)
    elif isinstance(subject, partial):
        _note_code(subject.func, roots)
    elif isinstance(subject, FunctionType):
        roots[_kind(subject)] = subject
    else:
        root = subject if isinstance(subject, type | ModuleType) else type(subject)
        roots[root] = root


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


def _is_constant(value: object) -> bool:
    """Whether it is plain data that nothing can change, so that being the same object is enough."""
    return isinstance(value, _SCALARS) or bool(not is_mutable(value) and plain_copy(value))


def _frozen(value: Any, within: tuple[int, ...], roots: Roots) -> object:
    """A copy of `value` that later changes to it do not reach. The code in it joins `roots`."""
    if isinstance(value, _SCALARS):
        return value
    if id(value) in within or len(within) > _DEEPEST:
        return type(value)
    within = (*within, id(value))
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, bytearray | array):
        return bytes(value)
    if isinstance(value, set | frozenset):
        return frozenset(value)
    if isinstance(value, tuple | list):
        if copy := plain_copy(value):
            return copy
        _note_code(value, roots)
        return [_frozen(item, within, roots) for item in value]
    if isinstance(value, MAPPINGS):
        return {name: _frozen(item, within, roots) for name, item in value.items()}
    _note_code(value, roots)
    if isinstance(value, type | ModuleType):
        return value
    if parts := parts_of(value):
        return _kind(value), _frozen(parts, within, roots)
    return _kind(value) if isinstance(value, FunctionType | MethodType) else value


Owner = Guard
"""The name in pickles of version 1."""
