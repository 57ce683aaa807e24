"""What newer versions of Python add, in a form that serves on all of them."""

import builtins
import functools
import inspect
import sys
import types
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

MAPPINGS: tuple[type[Any], ...] = (
    dict,
    types.MappingProxyType,
    getattr(builtins, "frozendict", dict),
)
"""The built-in classes that have keys and values."""

_LAZY_IMPORT = getattr(types, "LazyImportType", None)
_PLACEHOLDER = getattr(functools, "Placeholder", object())


def signature_of(function: Callable[..., object], **options: Any) -> inspect.Signature:
    """From Python 3.14 an annotation may name what does not exist, as long as nothing asks."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        options["annotation_format"] = Format.FORWARDREF
    return inspect.signature(function, **options)


def annotations_of(kind: type) -> dict[str, Any]:
    """A class's own annotations, with no error for a name that does not exist."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        return get_annotations(kind, format=Format.FORWARDREF)
    return inspect.get_annotations(kind)


def finish_imports(space: dict[str, Any], names: Iterable[str]) -> None:
    """Do for these globals what the first use of a `lazy import` does, from Python 3.15."""
    for name in names:
        if type(value := space.get(name)) is _LAZY_IMPORT:
            with suppress(Exception):  # Python will raise it, if the name is ever used.
                space[name] = value.resolve()  # type: ignore[union-attr]


def has_placeholder(arguments: Iterable[object]) -> bool:
    """Whether a `partial`'s arguments hold a `functools.Placeholder`, from Python 3.14."""
    return any(each is _PLACEHOLDER for each in arguments)
