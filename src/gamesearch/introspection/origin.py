"""Whose code is this? The one place that tells by the names of modules and the paths of files."""

import inspect
import os
import sys
import sysconfig
import time
import warnings
from enum import Enum, auto
from types import ModuleType
from typing import Any

LIBRARY_FOLDER = os.path.dirname(os.path.dirname(__file__))
IMPORT_TIME = time.time()
"""When this process read the library from that folder."""

_LIBRARY = "gamesearch"
_BUNDLED_PACKAGES = ("games", "adapters")
_FOUNDATIONS = ("numpy", "numba")
_STANDARD_LIBRARY = (sysconfig.get_path("stdlib") + os.sep, "<frozen ")
_INSTALL_FOLDERS = ("site-packages", "dist-packages")
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8  # Only a class that is written in C is immutable.


class Origin(Enum):
    USER = auto()
    BUNDLED = auto()
    """A game or an adapter that comes with gamesearch."""
    LIBRARY = auto()
    """The rest of gamesearch."""
    PYTHON = auto()
    """The standard library, NumPy, numba, and any class that is written in C."""
    INSTALLED = auto()
    """Any other installed package."""


def origin_of(thing: Any) -> Origin:
    """Whose function, class or module this is."""
    if package := library_package_of(thing):
        return _origin_in_library(package)
    if package_of(thing) in _FOUNDATIONS:
        return Origin.PYTHON
    if isinstance(thing, type):
        return _origin_of_class(thing)
    if isinstance(thing, ModuleType):
        return _origin_of_module(thing)
    if thing.__module__ == "builtins":
        return Origin.PYTHON
    return origin_of_file(thing.__code__.co_filename)


def origin_of_file(path: str) -> Origin:
    """For code that is known only by its file. NumPy and numba count as installed packages."""
    if path.startswith(LIBRARY_FOLDER + os.sep):
        return _origin_in_library(path[len(LIBRARY_FOLDER) :].split(os.sep)[1])
    if any(folder in path for folder in _INSTALL_FOLDERS):
        return Origin.INSTALLED
    return Origin.PYTHON if path.startswith(_STANDARD_LIBRARY) else Origin.USER


def is_foreign(thing: Any) -> bool:
    """Whether a function, class or module is part of Python, NumPy or numba."""
    return origin_of(thing) is Origin.PYTHON


def is_written_in_c(kind: type) -> bool:
    # Of a class that pybind11 or Cython makes, only its own `__new__` tells.
    if getattr(vars(kind).get("__new__"), "__self__", None) is kind:
        return True
    return not kind.__flags__ & _HEAP_TYPE or bool(kind.__flags__ & _IMMUTABLE_TYPE)


def package_of(thing: object) -> str:
    """The top-level package that defines a function, class or module, such as "numpy"."""
    return _module_name(thing).partition(".")[0]


def library_package_of(thing: object) -> str | None:
    """The part of gamesearch that defines it, such as "engine". `None` for any other code."""
    package, _, inner = _module_name(thing).partition(".")
    return (inner.partition(".")[0] or "__init__") if package == _LIBRARY else None


def warn(message: str, category: type[Warning]) -> None:
    """Warn at the nearest line outside the library."""
    frame, level = inspect.currentframe(), 1
    while frame and origin_of_file(frame.f_code.co_filename) in (Origin.LIBRARY, Origin.BUNDLED):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def _module_name(thing: object) -> str:
    return str(getattr(thing, "__name__" if isinstance(thing, ModuleType) else "__module__", ""))


def _origin_in_library(package: str) -> Origin:
    return Origin.BUNDLED if package in _BUNDLED_PACKAGES else Origin.LIBRARY


def _origin_of_class(kind: type) -> Origin:
    if kind.__flags__ & _IMMUTABLE_TYPE:
        return Origin.PYTHON
    module = sys.modules.get(_module_name(kind))
    if not isinstance(module, ModuleType):
        return Origin.USER
    origin = _origin_of_module(module)
    # A class that a user makes with `exec` or `types.new_class` may name one of Python's modules.
    is_there = "." in kind.__qualname__ or vars(module).get(kind.__name__) is kind
    return Origin.USER if origin is Origin.PYTHON and not is_there else origin


def _origin_of_module(module: ModuleType) -> Origin:
    if _module_name(module) == "__main__":  # At a prompt, its file is that of the prompt itself.
        return Origin.USER
    if getattr(vars(module).get("__spec__"), "origin", None) in ("built-in", "frozen"):
        return Origin.PYTHON
    return origin_of_file(str(vars(module).get("__file__")))
