"""The packages that are written to be translated, and which of them some code belongs to."""

import importlib
import pkgutil
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from types import FunctionType, ModuleType

from gamesearch.jit.objects import arrays, library, runtime
from gamesearch.jit.objects.library import numpy as numpy_library


@dataclass(frozen=True, eq=False)
class Package:
    """Its code is in the dialect that `runtime/__init__.py` describes."""

    root: ModuleType
    is_shared: bool = False
    """Whether it is compiled once for all games, and not into each program that uses it."""
    needs_arrays: bool = False
    """Whether a program that calls it may meet NumPy's arrays and scalars."""

    @cached_property
    def modules(self) -> list[ModuleType]:
        found = pkgutil.iter_modules(self.root.__path__, f"{self.root.__name__}.")
        return [
            self.root,
            *(importlib.import_module(each.name) for each in found if not each.ispkg),
        ]


RUNTIME = Package(runtime, is_shared=True)
ARRAYS = Package(arrays, is_shared=True, needs_arrays=True)
LIBRARY = Package(library)
NUMPY_LIBRARY = Package(numpy_library, needs_arrays=True)


@cache
def load_packages() -> dict[int, Package]:
    """Import every module, which registers its substitutes. Give its package by its globals' `id`.

    A call takes the first substitute that fits, so the runtime's special cases are loaded first.
    """
    packages = RUNTIME, ARRAYS, LIBRARY, NUMPY_LIBRARY
    return {id(vars(module)): package for package in packages for module in package.modules}


def own_package_of(function: FunctionType) -> Package | None:
    """`None` for a user's function, and for any other that is ordinary Python."""
    return load_packages().get(id(function.__globals__))


def own_package_of_class(kind: type) -> Package | None:
    module = sys.modules.get(kind.__module__)
    return load_packages().get(id(getattr(module, "__dict__", None)))
