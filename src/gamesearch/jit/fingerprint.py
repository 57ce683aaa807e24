"""A digest of a kernel: the library's own functions and constants that it reaches.

These do not change while a process runs. Users' rules are known by `numeric/reads.py` instead.
"""

import hashlib
from types import FunctionType, ModuleType
from typing import Any

from gamesearch.introspection.bytecode import digest_of, names_in
from gamesearch.introspection.origin import is_foreign

_PLAIN = {type(None), bool, int, float, str, range}


class Fingerprint:
    """Follows functions to the globals that they name, and classes and modules to the attributes.

    It errs on the safe side: an attribute counts if any function that was reached uses its name.
    """

    def __init__(self, *roots: object) -> None:
        self._hash = hashlib.sha256()
        self._seen: dict[int, int] = {}
        self.names: set[str] = set()
        self._holders: list[tuple[object, set[str]]] = []
        self._visit_all("roots", *roots)
        while unread := [(holder, read) for holder, read in self._holders if read != self.names]:
            for holder, read in unread:
                names = sorted(self.names.intersection(vars(holder)) - read)
                read.update(self.names)
                self._note("attributes of", self._seen[id(holder)], names)
                self._visit_all("values", *map(vars(holder).get, names))
        self.digest = self._hash.hexdigest()

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def _visit_all(self, label: str, *values: object) -> None:
        self._note(label, len(values))
        for value in values:
            self._visit(value)

    def _visit(self, value: Any) -> None:
        if type(value) in _PLAIN:
            self._note(value)
        elif isinstance(value, tuple | list):
            self._visit_all("items", type(value), *value)
        elif isinstance(value, property):
            self._visit_all("property", value.fget)
        elif isinstance(value, staticmethod | classmethod):
            self._visit_all(type(value).__name__, value.__func__)
        elif not isinstance(value, type | ModuleType | FunctionType) or is_foreign(value):
            self._note(type(value).__name__, getattr(value, "__name__", None))
        elif id(value) in self._seen:
            self._note("again", self._seen[id(value)])
        else:
            self._seen[id(value)] = len(self._seen)
            if isinstance(value, FunctionType):
                self._visit_function(value)
                return
            self._holders.append((value, set()))
            if isinstance(value, type):
                fields = [
                    getattr(value, "_fields", ()),
                    *getattr(value, "_field_defaults", {}).items(),
                ]
                self._visit_all(value.__qualname__, fields, *value.__mro__[1:])

    def _visit_function(self, function: FunctionType) -> None:
        hints = [
            getattr(each, "__name__", each is None) for each in function.__annotations__.values()
        ]
        self._note(function.__name__, hints, sorted(vars(function)))
        if "in_python" in vars(function):
            return
        names = names_in(function.__code__, function.__qualname__)
        self.names |= names.attributes
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        defaults = function.__defaults__, *(function.__kwdefaults__ or {}).items()
        used = map(function.__globals__.get, sorted(names.globals))
        self._visit_all(digest_of(function.__code__), defaults, *cells, *used)
