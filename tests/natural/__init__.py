"""Games in the styles that public programs use, model-written with no thought for the compiler.

Each has a class `Game`, and a `DEPTH` at which a search takes about half a second in Python.
"""

import importlib
import pkgutil

NAMES = [module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg]
TYPICAL, UNUSUAL = (
    [module.name for module in pkgutil.iter_modules([f"{__path__[0]}/{folder}"], f"{folder}.")]
    for folder in ("typical", "unusual")
)


def load(name):
    return importlib.import_module(f"{__name__}.{name}")
