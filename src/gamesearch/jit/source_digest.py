"""Naming the library's kernels and records in the cache, so that no old machine code is used.

Users' rules are known by `numeric/reads.py` instead.
"""

import hashlib
import os
import sys
import time
from functools import cache
from typing import Any
from uuid import uuid4

from gamesearch.introspection.origin import IMPORT_TIME, LIBRARY_FOLDER, library_package_of

# Imports point down, so no kernel from the other packages can reach code in these.
_ABOVE_THE_KERNELS = ("adapters", "cli", "coach", "games", "matches", "players", "tracing")


@cache
def version_of(code: Any) -> str:
    """A name for a function or a class that differs whenever anything that it reaches may differ.

    The library's source files decide that for its own code. Any other code, such as a test's,
    gets a name that no other process will use.
    """
    is_in_source = getattr(sys.modules.get(code.__module__), code.__name__, None) is code
    if is_in_source and library_package_of(code) not in (None, *_ABOVE_THE_KERNELS):
        return f"{code.__module__}.{code.__name__} {_digest_of_sources()}"
    return uuid4().hex


@cache
def _digest_of_sources() -> str:
    digest = hashlib.sha256()
    for folder, inner, files in os.walk(LIBRARY_FOLDER):
        skipped = ("__pycache__", *(_ABOVE_THE_KERNELS if folder == LIBRARY_FOLDER else ()))
        inner[:] = sorted(name for name in inner if name not in skipped)
        for name in sorted(name for name in files if name.endswith(".py")):
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                digest.update(f"{name}\0".encode() + file.read())
                if IMPORT_TIME < os.fstat(file.fileno()).st_mtime <= time.time():
                    return uuid4().hex  # The file may no longer hold the code that is running.
    return digest.hexdigest()
