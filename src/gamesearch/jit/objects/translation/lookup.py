"""Finding attributes at compile time."""

from types import FunctionType

from gamesearch.introspection.origin import is_foreign
from gamesearch.jit.objects.runtime.primitives import METHODS
from gamesearch.jit.objects.translation import classes, synthetic
from gamesearch.jit.objects.translation.classes import Found
from gamesearch.jit.objects.translation.packages import own_package_of_class
from gamesearch.jit.objects.translation.reads import Read, Reads
from gamesearch.jit.readers import ABSENT, attribute_of, entry_of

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


class Lookup(Reads):
    def __init__(self, folds_data: bool) -> None:
        super().__init__(folds_data)
        self._lacking: dict[type, set[str]] = {}

    def fold_what_classes_lack(self) -> None:
        """Add one guard to each class, for all the names that were looked for and not found."""
        for kind, names in self._lacking.items():
            self.fold(_lacks, kind, frozenset(names))

    def own_attribute(self, value: object, name: str) -> Read:
        """The read of an attribute that an object holds itself."""
        self.fold(type, value)
        is_in_dict = type(value).__dictoffset__ and not hasattr(type(value), name)
        return self.read(entry_of if is_in_dict else _own_attribute, value, name)

    def find(self, kind: type, name: str, after: type | None = None) -> Found | None:
        """A class's attribute, or a substitute for it. As with `super()`, start after `after`."""
        return self.once(self._find, kind, name, after)

    def _find(self, kind: type, name: str, after: type | None) -> Found | None:
        is_fixed = is_foreign(kind) or own_package_of_class(kind)
        bases = kind.__mro__ if is_fixed else self.fold(attribute_of, kind, "__mro__")
        for base in bases[bases.index(after) + 1 if after in bases else 0 :]:
            for methods in METHODS[base].__mro__[:-1] if base in METHODS else ():
                if name in vars(methods) and name not in _NOT_METHODS and vars(methods)[name]:
                    return Found(vars(methods)[name], base, is_substitute=True)
            value = entry_of(base, name)
            if not is_foreign(base):
                if value is ABSENT:
                    self._lacking.setdefault(base, set()).add(name)
                else:
                    self.read(entry_of, base, name)
            is_offered = value is not ABSENT or name in synthetic.OF_DATACLASSES
            if is_offered and (substitute := synthetic.for_method(kind, base, name)):
                replaced = getattr(value, "__func__", value)
                if isinstance(replaced, FunctionType) and name in ("__init__", "__new__"):
                    self.fold_function(replaced)
                return Found(substitute, base)
            if value is not ABSENT:
                is_replaced = base in METHODS and isinstance(value, FunctionType)
                return Found(NO_FORM if is_replaced else value, base)
        return None


def _own_attribute(value: object, name: str) -> object:
    return classes.own_attributes(value).get(name, ABSENT)


def _lacks(kind: type, names: frozenset[str]) -> bool:
    return names.isdisjoint(vars(kind))
