"""Where the text of a function may be found."""

import linecache
import sys
from collections.abc import Iterator
from typing import Any

SENT_SOURCES: dict[str, list[str]] = {}
"""On an executor's worker: by file name, the texts that came with a game."""


def texts_of(path: str, names: dict[str, Any]) -> Iterator[str]:
    """Each text that may be the source file `path`, whose module has the globals `names`.

    Any of them may be out of date, or belong to other code of the same file name.
    """
    for name, texts in list(SENT_SOURCES.items()):
        if path in (name, "<dynamic-code>"):  # cloudpickle gives all code that file name.
            yield from texts
    if path.startswith("<frozen "):
        path = names.get("__file__", path)
    yield "".join(linecache.getlines(path, names))
    linecache.checkcache(path)
    yield "".join(linecache.getlines(path, names))
    # From Python 3.13 the prompt keeps what was typed, by file name, function and line.
    for key, entry in list(getattr(linecache, "_interactive_cache", {}).items()):
        if key[0] == path:
            yield "".join(entry[2])
    if path == "<string>":
        yield from sys.orig_argv[1:]  # As in `python -c`.
