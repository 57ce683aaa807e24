"""Reading attributes at compile time. Nothing is folded into the code that is not watched."""

from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any, TypeVar

from gamesearch.jit.objects.runtime.primitives import METHODS
from gamesearch.jit.objects.translation import classes, stand_ins
from gamesearch.jit.objects.translation.classes import Found
from gamesearch.jit.objects.translation.frame import ABSENT
from gamesearch.jit.watchlist import Watchlist

_Made = TypeVar("_Made")

NO_FORM = type(
    "NoCompiledForm", (), {"__slots__": (), "__getattribute__": object.__getattribute__}
)()
"""In place of a method that cannot be translated. Calling it gives up."""
_NOT_METHODS = (
    "__module__",
    "__doc__",
    "__dict__",
    "__weakref__",
    "__annotations__",
    "contents",
    "rebuild",
    "make",
    "SLOTS",
)


class Lookup:
    def __init__(self) -> None:
        self.watchlist = Watchlist()
        self._made: dict[tuple[object, ...], tuple[Any, object]] = {}

    def once(self, make: Callable[..., _Made], *arguments: Any) -> _Made:
        """`make(*arguments)`, remembered for these very objects."""
        key = make, *(each if isinstance(each, str) else id(each) for each in arguments)
        if key not in self._made:
            self._made[key] = make(*arguments), arguments
        made: _Made = self._made[key][0]
        return made

    def watch(self, read: Callable[[], object]) -> Any:
        return self.watchlist.watch(read)

    def watch_contents(self, container: Any) -> None:
        self.watchlist.watch_contents(container)

    def own_attribute(self, value: object, name: str) -> Any:
        def read() -> object:
            return classes.own_attributes(value).get(name, ABSENT)

        if type(value).__dictoffset__ and not hasattr(type(value), name):
            return self.once(self._attribute, value, name)
        return self.watch(read)

    def _attribute(self, value: object, name: str) -> Any:
        return self.watch(lambda: vars(value).get(name, ABSENT))

    def find(self, kind: type, name: str, after: type | None = None) -> Found | None:
        """A class's attribute, with a stand-in for what has no source."""
        return self.once(self._find, kind, name, after)

    def _find(self, kind: type, name: str, after: type | None) -> Found | None:
        bases = kind.__mro__
        for base in bases[bases.index(after) + 1 if after in bases else 0 :]:
            for methods in METHODS[base].__mro__[:-1] if base in METHODS else ():
                if name in vars(methods) and name not in _NOT_METHODS and vars(methods)[name]:
                    return Found(vars(methods)[name], base, is_stand_in=True)
            read = partial(vars(base).get, name, ABSENT)
            value = read() if classes.is_library_class(base) else self.watch(read)
            is_offered = value is not ABSENT or name in stand_ins.OF_DATACLASSES
            if is_offered and (stand_in := stand_ins.for_method(kind, base, name)):
                return Found(stand_in, base)
            if value is not ABSENT:
                is_replaced = base in METHODS and isinstance(value, FunctionType)
                return Found(NO_FORM if is_replaced else value, base)
        return None
