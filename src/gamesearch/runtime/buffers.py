"""Buffers that grow large. The system backs their memory only as it is written."""

from typing import Any

import numpy as np


def zeros(code: str, length: int) -> Any:
    """A buffer of `Ints` (code "q"), `Floats` ("d") or `Tags` ("I")."""
    view: Any = np.zeros(length, code).data.cast("B")
    return view.cast(code)


def lengthened(buffer: Any, length: int) -> Any:
    """A copy of a buffer from `zeros`, with zeros added to make up `length`."""
    longer = zeros(buffer.format, length)
    longer[: len(buffer)] = buffer
    return longer
