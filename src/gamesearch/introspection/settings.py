"""What makes a game or an evaluator the one that it is: its code, and its settings."""

from contextlib import suppress
from functools import cached_property, lru_cache, partial
from types import FunctionType, MethodType, ModuleType
from typing import Any

from gamesearch.introspection.attributes import attributes_of, slot_names
from gamesearch.introspection.freezer import ATOMS, CONTAINERS, Freezer
from gamesearch.introspection.origin import Origin, origin_of
from gamesearch.introspection.versions import MAPPINGS

Settings = dict[str, Any]

_CALLABLES = (MethodType, partial, FunctionType)
_SETS = (set, frozenset)


def settings_of(subject: Any) -> Settings:
    """An object's attributes, a function's defaults and closure, or a `partial`'s arguments."""
    if not isinstance(subject, _CALLABLES):
        kind: Any = type(subject)
        settings = attributes_of(subject)
        for name in _not_settings(kind):
            settings.pop(name, None)
        return settings
    if isinstance(subject, MethodType):
        return settings_of(subject.__self__)
    if isinstance(subject, partial):
        return {**settings_of(subject.func), "arguments": subject.args, **subject.keywords}
    settings = {"defaults": (subject.__defaults__, subject.__kwdefaults__)}
    for name, cell in zip(subject.__code__.co_freevars, subject.__closure__ or (), strict=True):
        with suppress(ValueError):  # An empty cell.
            settings[name] = cell.cell_contents
    return settings


def kind_of(subject: Any) -> object:
    """Equal for two subjects that run the same code, whatever their settings."""
    if not isinstance(subject, _CALLABLES):
        # If nothing inside it can be seen, only its own equality can tell.
        is_open = hasattr(subject, "__dict__") or hasattr(subject, "__slots__")
        return type(subject) if is_open else subject
    if isinstance(subject, MethodType):
        return kind_of(subject.__func__), type(subject.__self__)
    if isinstance(subject, partial):
        return kind_of(subject.func)
    return subject.__code__, id(subject.__globals__)


class SettingsFreezer(Freezer):
    """Freezes an object as its kind and its settings, and collects the code that it meets."""

    def __init__(self, subject: object) -> None:
        super().__init__(subject)
        self.code: dict[object, Any] = {}
        """The classes, modules and functions that were met, one of each kind."""

    def shortcut(self, value: Any) -> Any:
        # Marshalled, two equal dicts would differ by the order of their keys.
        if isinstance(value, dict) or (isinstance(value, _SETS) and _has_objects(value)):
            return None
        return super().shortcut(value)

    def look_into(self, value: Any) -> Any:
        self.note_code(value)
        if isinstance(value, (type, ModuleType)):
            return value
        settings = {name: self.freeze(each) for name, each in settings_of(value).items()}
        if isinstance(value, _SETS):
            return self._members(value), settings
        if isinstance(value, MAPPINGS):
            entries = dict(zip(value, self.freeze_all(value.values()), strict=True))
            return entries, _has_objects(value) and self._members(value), settings
        if isinstance(value, CONTAINERS):
            return super().look_into(value), settings
        if settings or isinstance(value, MethodType):
            return kind_of(value), settings
        return value

    def note_code(self, value: Any) -> None:
        if isinstance(value, MethodType):
            self.note_code(value.__func__)
            self.note_code(value.__self__)
        elif isinstance(value, partial):
            self.note_code(value.func)
        elif isinstance(value, FunctionType):
            self.code[kind_of(value)] = value
        else:
            holder = value if isinstance(value, (type, ModuleType)) else type(value)
            self.code[holder] = holder

    def _members(self, members: Any) -> dict[object, Any]:
        return {member: self.freeze(member) for member in members}


def _has_objects(members: Any) -> bool:
    """Whether a set or a dict's keys hold an object hashed by identity, which is free to change."""
    kinds: set[Any] = set(map(type, members)) - ATOMS
    return any(kind.__hash__ is object.__hash__ for kind in kinds)


@lru_cache(maxsize=256)
def _not_settings(kind: Any) -> list[str]:
    """Cached properties, and the private slots in which an adapter keeps its starting position."""
    names = {name for base in kind.__mro__ for name in vars(base)}
    cached = [name for name in names if isinstance(getattr(kind, name, None), cached_property)]
    bundled = [base for base in kind.__mro__ if origin_of(base) is Origin.BUNDLED]
    return cached + [name for base in bundled for name in slot_names(base) if "__" in name]
